//! Three hosts on one NATS behind nginx, on loopback. One is killed under load. Run `scripts/load-hosts`.

mod guest;
#[path = "../load/process.rs"]
#[expect(dead_code, reason = "only the ending of a process is needed here")]
mod process;

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use guest::Guest;
use process::Process;
use serde_json::Value;

const FRAME: Duration = Duration::from_millis(20);
const PATIENCE: Duration = Duration::from_secs(240);

fn free_address() -> String {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

fn start(command: &mut Command) -> Process {
    Process(command.stdin(Stdio::null()).spawn().unwrap_or_else(|error| panic!("{command:?}: {error}")))
}

struct Host {
    _process: Process,
    address: String,
    lines: mpsc::Receiver<Value>,
}

impl Host {
    fn start(home: &Path, nats: &str) -> Self {
        let address = free_address();
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["serve", "welcome", "--json", "--behind-proxy", "--rooms", "1000"]);
        command.args(["--listen", &address, "--nats", nats]).env("WWM_HOME", home);
        let mut process = start(command.stdout(Stdio::piped()).stderr(Stdio::null()));
        let printed = BufReader::new(process.0.stdout.take().unwrap()).lines().map_while(Result::ok);
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            printed.map(|line| serde_json::from_str(&line).unwrap()).try_for_each(|line| sender.send(line))
        });
        Self { _process: process, address, lines }
    }

    fn rooms(&self) -> u64 {
        self.lines.try_iter().filter_map(|line| line["rooms"].as_u64()).last().unwrap_or(0)
    }
}

/// Returns its address, and its certificate's fingerprint.
fn start_nginx(folder: &Path, hosts: &[Host]) -> (Process, String, String) {
    let openssl = |arguments: &str| {
        let output = Command::new("openssl").args(arguments.split(' ')).current_dir(folder).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    openssl("req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out certificate.pem");
    let fingerprint = openssl("x509 -in certificate.pem -noout -sha256 -fingerprint");
    let fingerprint = fingerprint.trim().rsplit('=').next().unwrap().replace(':', "").to_lowercase();
    let address = free_address();
    // All guests have one address here, so their paths stand in for it.
    let mut config = include_str!("nginx.conf").replace("LISTEN", &address).replace("CLIENT", "$request_uri");
    for (index, host) in hosts.iter().enumerate() {
        config = config.replace(&format!("HOST_{index}"), &host.address);
    }
    std::fs::write(folder.join("nginx.conf"), config).unwrap();
    (start(Command::new("nginx").arg("-p").arg(folder).args(["-c", "nginx.conf"])), address, fingerprint)
}

fn ranked_names(home: &Path) -> BTreeSet<String> {
    let database = rusqlite::Connection::open(home.join("host.sqlite")).unwrap();
    let mut names = database.prepare("SELECT name FROM times").unwrap();
    names.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

fn main() -> ExitCode {
    if std::env::args().nth(1).is_some_and(|command| command == "serve") {
        return wwm_game::run();
    }
    let count = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(90);
    let folder = tempfile::tempdir().unwrap();
    let home = |index: usize| folder.path().join(format!("host-{index}"));
    let nats = free_address();
    let mut command = Command::new("nats-server");
    command
        .args(["-js", "-a", "127.0.0.1", "-p", nats.rsplit(':').next().unwrap(), "-sd"])
        .arg(folder.path());
    let _nats = start(command.stderr(Stdio::null()));
    std::thread::sleep(Duration::from_secs(1));
    let mut hosts: Vec<_> =
        (0..3).map(|index| Host::start(&home(index), &format!("nats://{nats}"))).collect();
    let links = hosts.iter().map(|host| host.lines.recv_timeout(PATIENCE).expect("a host has not started"));
    let codes: BTreeSet<_> =
        links.map(|line| line["link"].as_str().unwrap().rsplit('/').next().unwrap().to_owned()).collect();
    assert_eq!(codes.len(), 1, "the hosts have different links");
    let (_nginx, address, fingerprint) = start_nginx(folder.path(), &hosts);
    let link = format!("https://{address}/play/{}#sha256={fingerprint}", codes.first().unwrap());

    let began = Instant::now();
    let mut guests = Vec::new();
    let play_until = |guests: &mut Vec<Guest>, is_done: &dyn Fn(&mut [Guest]) -> bool| {
        while !is_done(guests) {
            assert!(began.elapsed() < PATIENCE, "the guests are stuck");
            if guests.len() < count && began.elapsed() > Duration::from_millis(200) * guests.len() as u32 {
                guests.push(Guest::new(&link, guests.len()));
            }
            for guest in guests.iter_mut() {
                guest.update(began.elapsed());
            }
            std::thread::sleep(FRAME);
        }
    };
    // The others are about to finish, so that results are being ranked as the host dies.
    play_until(&mut guests, &|guests| guests.iter().filter(|guest| guest.is_ranked).count() >= count / 2);
    println!("{count} guests; rooms on each host: {:?}", hosts.iter().map(Host::rooms).collect::<Vec<_>>());
    drop(hosts.remove(0));
    let killed_at = began.elapsed();
    play_until(&mut guests, &|_| began.elapsed() > killed_at + Duration::from_secs(15));

    let mut waits: Vec<_> = guests.iter().filter_map(|guest| Some(guest.moved_at? - killed_at)).collect();
    waits.sort();
    let served = guests.iter_mut().map(|guest| guest.is_served(began.elapsed())).filter(|&is| is).count();
    println!(
        "{} guests lost their room, and were in a new one after {:.1?} in the median and {:.1?} at most; {served} are served",
        waits.len(),
        waits[waits.len() / 2],
        waits[waits.len() - 1]
    );
    println!("rooms on the other hosts: {:?}", hosts.iter().map(Host::rooms).collect::<Vec<_>>());
    let told: BTreeSet<_> =
        guests.iter().filter(|guest| guest.is_ranked).map(|guest| guest.name.clone()).collect();
    std::thread::sleep(Duration::from_secs(1));
    let lost = [1, 2].map(|index| told.difference(&ranked_names(&home(index))).count());
    println!("{} guests were told a place; missing on the other hosts: {lost:?}", told.len());
    if served == count && lost == [0, 0] { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
