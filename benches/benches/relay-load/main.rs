//! The relay under load on loopback, beside Socket.IO and Bun: all over TLS, on one core. Run `scripts/load-relay`.

mod client;
#[path = "../load/process.rs"]
mod process;
mod server;
#[path = "../load/tls.rs"]
mod tls;

use std::path::Path;
use std::time::Duration;

use client::Client;
use server::{Kind, Server};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until, timeout_at};
use tokio_rustls::TlsConnector;

const RATE: u64 = 30;
/// Not measured, so that Node has compiled its hot code.
const WARM_UP: u64 = 2;
const SECONDS: u64 = 5;
const IDLE_CONNECTIONS: usize = 10_000;
/// The machine's speed drifts, so the servers take turns, and each has its median round reported.
const ROUNDS: usize = 3;
const KINDS: [Kind; 5] =
    [Kind::SOCKET_IO, Kind::BUN, Kind::BUN_WITH_FILLER, Kind::OURS, Kind::OURS_WITH_FILLER];

#[derive(Clone, Copy)]
struct Figures {
    /// Messages for each second of the server's processor time.
    rate: f64,
    /// The median and the 99th percentile, in milliseconds.
    latency: [f64; 2],
    lost: u64,
    reordered: u64,
}

/// Every phone sends to its screen.
async fn load(server: &Server, tls: &TlsConnector, pairs: usize) -> Figures {
    let mut clients = Vec::new();
    for number in 0..pairs {
        let (screen, room) = Client::screen(server, tls, number).await;
        clients.push((screen, Client::phone(server, tls, &room).await));
    }
    let (began, count) = (Instant::now(), (WARM_UP + SECONDS) * RATE);
    let measured_from = began + Duration::from_secs(WARM_UP);
    let deadline = measured_from + Duration::from_secs(6 * SECONDS);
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
    let latency = [50, 99].map(|percent| latencies[latencies.len() * percent / 100] as f64 / 1000.0);
    Figures { rate: latencies.len() as f64 / cpu, latency, lost, reordered }
}

async fn compare(home: &Path, tls: &TlsConnector, pairs: usize) {
    let mut rounds = KINDS.map(|_| Vec::new());
    for _ in 0..ROUNDS {
        for (kind, figures) in KINDS.into_iter().zip(&mut rounds) {
            figures.push(load(&Server::start(kind, home), tls, pairs).await);
        }
    }
    for figures in &mut rounds {
        figures.sort_by(|a, b| a.rate.total_cmp(&b.rate));
    }
    let [socket_io, bun, bun_with_filler, ..] = rounds.each_ref().map(|figures| figures[ROUNDS / 2].rate);
    for (kind, figures) in KINDS.into_iter().zip(&rounds) {
        let Figures { rate, latency: [p50, p99], .. } = figures[ROUNDS / 2];
        println!(
            "{kind}, {pairs} pairs: {rate:.0} messages a CPU-second ({:.0} to {:.0}), {:.2} of Socket.IO, {:.2} of Bun; \
             p50 {p50:.1} ms, p99 {p99:.1} ms; {} lost, {} reordered",
            figures[0].rate,
            figures[ROUNDS - 1].rate,
            rate / socket_io,
            rate / if kind.filler { bun_with_filler } else { bun },
            figures.iter().map(|round| round.lost).sum::<u64>(),
            figures.iter().map(|round| round.reordered).sum::<u64>(),
        );
    }
}

/// Each in a room of its own, which is the dearest case.
async fn idle(server: &Server, tls: &TlsConnector) {
    let (before, mut clients) = (server.process.resident_bytes(), Vec::new());
    for number in 0..IDLE_CONNECTIONS {
        clients.push(Client::screen(server, tls, number).await);
    }
    sleep(Duration::from_secs(1)).await;
    let each = (server.process.resident_bytes() - before) / IDLE_CONNECTIONS as f64;
    println!("{}, {IDLE_CONNECTIONS} idle connections: {:.1} KB each", server.kind, each / 1000.0);
}

fn main() {
    if let [_, mode, home] = &std::env::args().collect::<Vec<_>>()[..]
        && mode == "serve"
    {
        return server::serve(home.as_ref());
    }
    let home = tempfile::tempdir().unwrap();
    drop(server::start_relay(home.path()));
    let tls = tls::connector(home.path());
    let asked: Vec<usize> = std::env::args().filter_map(|pairs| pairs.parse().ok()).collect();
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        for &pairs in if asked.is_empty() { &[250, 1000][..] } else { &asked } {
            compare(home.path(), &tls, pairs).await;
        }
        if asked.is_empty() {
            for kind in [Kind::SOCKET_IO, Kind::BUN, Kind::OURS] {
                idle(&Server::start(kind, home.path()), &tls).await;
            }
        }
    });
}
