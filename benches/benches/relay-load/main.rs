//! The relay under load on loopback, beside Socket.IO: both over TLS, on one thread. Run `scripts/load-relay`.

mod client;
#[path = "../load/process.rs"]
mod process;
mod server;
#[path = "../load/tls.rs"]
mod tls;

use std::time::Duration;

use client::Client;
use server::{Kind, Server};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until, timeout_at};
use tokio_rustls::TlsConnector;

const RATE: u64 = 30;
/// Not measured, so that Node has compiled its hot code.
const WARM_UP: u64 = 2;
const SECONDS: u64 = 8;
const IDLE_CONNECTIONS: usize = 10_000;

/// Every phone sends to its screen. Returns the messages for each second of the server's processor time.
async fn load(server: &Server, tls: &TlsConnector, pairs: usize) -> f64 {
    let mut clients = Vec::new();
    for number in 0..pairs {
        let (screen, room) = Client::screen(server, tls, number).await;
        clients.push((screen, Client::phone(server, tls, &room).await));
    }
    let (began, count) = (Instant::now(), (WARM_UP + SECONDS) * RATE);
    let measured_from = began + Duration::from_secs(WARM_UP);
    let deadline = measured_from + Duration::from_secs(4 * SECONDS);
    let (mut phones, mut screens) = (JoinSet::new(), JoinSet::new());
    for (index, (mut screen, mut phone)) in clients.into_iter().enumerate() {
        let due = move |sequence: u64| (sequence * 1_000_000 + (index * 1_000_000 / pairs) as u64) / RATE;
        phones.spawn(async move {
            for sequence in 0..count {
                sleep_until(began + Duration::from_micros(due(sequence))).await;
                // Stamped with when it was due, so that a sender who is held up does not flatter the server.
                phone.send(sequence, due(sequence)).await;
            }
            phone
        });
        screens.spawn(async move {
            let (mut latencies, mut received, mut reordered) = (Vec::new(), 0, 0);
            while received < count {
                let Ok((sequence, sent)) = timeout_at(deadline, screen.receive()).await else { break };
                reordered += u64::from(sequence != received);
                received += 1;
                if Instant::now() >= measured_from {
                    latencies.push(began.elapsed().as_micros() as u64 - sent);
                }
            }
            (screen, latencies, count - received, reordered)
        });
    }
    sleep_until(measured_from).await;
    let cpu_before = server.process.cpu_seconds();
    let results = screens.join_all().await;
    let cpu = server.process.cpu_seconds() - cpu_before;

    let mut latencies: Vec<_> = results.iter().flat_map(|result| result.1.iter().copied()).collect();
    latencies.sort_unstable();
    let (lost, reordered) =
        results.iter().fold((0, 0), |sums, result| (sums.0 + result.2, sums.1 + result.3));
    let [p50, p99] = [50, 99].map(|percent| latencies[latencies.len() * percent / 100] as f64 / 1000.0);
    let rate = latencies.len() as f64 / cpu;
    println!(
        "{:?}, {pairs} pairs: {rate:.0} messages a CPU-second, p50 {p50:.1} ms, p99 {p99:.1} ms, {lost} lost, {reordered} reordered",
        server.kind
    );
    rate
}

/// Each in a room of its own, which is the dearest case.
async fn idle(server: &Server, tls: &TlsConnector) {
    let (before, mut clients) = (server.process.resident_bytes(), Vec::new());
    for number in 0..IDLE_CONNECTIONS {
        clients.push(Client::screen(server, tls, number).await);
    }
    sleep(Duration::from_secs(1)).await;
    let each = (server.process.resident_bytes() - before) / IDLE_CONNECTIONS as f64;
    println!("{:?}, {IDLE_CONNECTIONS} idle connections: {:.1} KB each", server.kind, each / 1000.0);
}

fn main() {
    if let [_, mode, home] = &std::env::args().collect::<Vec<_>>()[..]
        && mode == "serve"
    {
        return server::serve(home.as_ref());
    }
    let home = tempfile::tempdir().unwrap();
    drop(server::start_relay(home.path()));
    let (tls, start) = (tls::connector(home.path()), |kind| Server::start(kind, home.path()));
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        for pairs in [250, 1000] {
            let theirs = load(&start(Kind::SocketIo), &tls, pairs).await;
            for kind in [Kind::Ours, Kind::OursWithFiller] {
                println!("    {:.1} times Socket.IO", load(&start(kind), &tls, pairs).await / theirs);
            }
        }
        for kind in [Kind::SocketIo, Kind::Ours] {
            idle(&start(kind), &tls).await;
        }
    });
}
