//! `full_game serve` on one core, with autopilots in its rooms over TLS on loopback. Run `scripts/load-rooms`.

mod player;
#[path = "../load/process.rs"]
mod process;
#[path = "../load/tls.rs"]
mod tls;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use player::Crowd;
use process::Process;
use serde_json::Value;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

/// The host reports every five seconds.
const REPORTS: usize = 4;
const PATIENCE: Duration = Duration::from_secs(90);

/// Runs on core 0. Returns its lines of JSON too.
fn start_host(home: &Path) -> (Process, mpsc::Receiver<Value>) {
    let mut command = Command::new("taskset");
    command.args(["--cpu-list", "0"]).arg(std::env::current_exe().unwrap());
    command.args(["serve", "news", "--listen", "127.0.0.1:0", "--rooms", "5000", "--json"]);
    command.env("WWM_HOME", home).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().expect("this benchmark needs Linux and taskset");
    let (lines, (sender, receiver)) = (BufReader::new(child.stdout.take().unwrap()).lines(), mpsc::channel());
    std::thread::spawn(move || {
        lines.map_while(Result::ok).try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
    });
    (Process(child), receiver)
}

async fn next(lines: &mpsc::Receiver<Value>) -> Value {
    let began = Instant::now();
    loop {
        match lines.try_recv() {
            Ok(line) => return line,
            Err(_) if began.elapsed() < PATIENCE => sleep(Duration::from_millis(10)).await,
            Err(_) => panic!("the host is silent"),
        }
    }
}

async fn load(rooms: usize, racers: usize) {
    let home = tempfile::tempdir().unwrap();
    let (host, lines) = start_host(home.path());
    let link = next(&lines).await["link"].as_str().unwrap().split('#').next().unwrap().to_owned();
    let (crowd, mut players) = (Arc::new(Crowd::new(tls::connector(home.path()))), JoinSet::new());
    let (empty, began) = (host.resident_bytes(), Instant::now());
    for number in 0..rooms * racers {
        players.spawn(player::play(Arc::clone(&crowd), format!("{link}/{}", number / racers), number));
        // Each fetches the stage, a few at a time.
        while crowd.seated.load(Relaxed) + 4 <= number
            || number + 1 == rooms * racers && crowd.seated.load(Relaxed) <= number
        {
            assert!(began.elapsed() < PATIENCE, "only {number} players got in");
            sleep(Duration::from_millis(2)).await;
        }
    }
    // Starts are spread out, as are those of real rooms.
    for started in 1..=rooms {
        crowd.started.store(started * racers, Relaxed);
        sleep(Duration::from_secs(4) / rooms as u32).await;
    }
    sleep(Duration::from_secs(4)).await; // the countdown
    lines.try_iter().for_each(drop);
    next(&lines).await;

    let counts = || [&crowd.received, &crowd.sent].map(|count| count.load(Relaxed) as f64);
    let (began, cpu, before) = (Instant::now(), host.cpu_seconds(), counts());
    let (mut ticks, mut late, mut busy, mut batch, mut playing) = (0, 0, 0.0, 0, rooms as u64);
    crowd.frame_gaps.lock().unwrap().clear();
    for _ in 0..REPORTS {
        let report = next(&lines).await;
        playing = playing.min(report["matches"].as_u64().unwrap());
        batch = batch.max(report["batch_ticks"].as_u64().unwrap());
        ticks += report["ticks"].as_u64().unwrap();
        late += report["late_ticks"].as_u64().unwrap();
        busy += report["busy"].as_f64().unwrap() / REPORTS as f64;
    }
    let seconds = began.elapsed().as_secs_f64();
    let [bytes, sent] = [0, 1].map(|at| (counts()[at] - before[at]) / seconds / (rooms * racers) as f64);
    assert!(players.try_join_next().is_none(), "a player has lost its connection");
    let mut gaps = std::mem::take(&mut *crowd.frame_gaps.lock().unwrap());
    gaps.sort_unstable();
    let [median_gap, long_gap] = [50, 99].map(|percent| gaps[gaps.len() * percent / 100].as_millis());
    println!(
        "{rooms} rooms of {racers}, {playing} playing to the end: {late} of {ticks} steps late, in batches of {batch}; \
         frames {median_gap} ms apart, p99 {long_gap}; {:.0}% of the core, {:.0}% in rooms; \
         {:.0} KB a room; each player gets {bytes:.0} B/s and sends {sent:.0} messages/s",
        (host.cpu_seconds() - cpu) / seconds * 100.0,
        busy * 100.0,
        (host.resident_bytes() - empty) / rooms as f64 / 1000.0,
    );
    players.shutdown().await;
}

fn main() -> ExitCode {
    if std::env::args().nth(1).is_some_and(|command| command == "serve") {
        return wwm_game::run();
    }
    let read = |text: String| {
        text.split_once('x').and_then(|(rooms, racers)| rooms.parse().ok().zip(racers.parse().ok()))
    };
    let mut loads: Vec<_> = std::env::args().filter_map(read).collect();
    if loads.is_empty() {
        loads = vec![(100, 1), (200, 1), (300, 1), (400, 1), (50, 8)];
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    loads.into_iter().for_each(|(rooms, racers)| runtime.block_on(load(rooms, racers)));
    ExitCode::SUCCESS
}
