//! The servers under load, each in a process of its own, which ends with its standard input.

use std::fmt;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use wwm_netproto::relay::{Limits, Relay, RelayOptions, Security};

use crate::process::Process;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Program {
    Ours,
    SocketIo,
    Bun,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kind {
    pub(crate) program: Program,
    /// Whether phones ask for a frame every 50 ms, as browsers do.
    pub(crate) filler: bool,
}

impl Kind {
    pub(crate) const OURS: Self = Self { program: Program::Ours, filler: false };
    pub(crate) const OURS_WITH_FILLER: Self = Self { program: Program::Ours, filler: true };
    pub(crate) const SOCKET_IO: Self = Self { program: Program::SocketIo, filler: false };
    pub(crate) const BUN: Self = Self { program: Program::Bun, filler: false };
    pub(crate) const BUN_WITH_FILLER: Self = Self { program: Program::Bun, filler: true };
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}{}", self.program, if self.filler { " with the filler" } else { "" })
    }
}

pub(crate) fn start_relay(home: &Path) -> Relay {
    // Idle clients send no pings here.
    let limits = Limits::DEFAULT.with_idle_timeout(Duration::from_secs(600));
    let options = RelayOptions::default().with_listen(([127, 0, 0, 1], 0).into()).with_limits(limits);
    Relay::start(options.with_security(Security::Kept(home.into()))).unwrap()
}

pub(crate) fn serve(home: &Path) {
    let relay = start_relay(home);
    println!("{}", relay.local_address().port());
    std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
}

pub(crate) struct Server {
    pub(crate) kind: Kind,
    pub(crate) port: u16,
    pub(crate) process: Process,
}

impl Server {
    /// Runs on core 0.
    pub(crate) fn start(kind: Kind, home: &Path) -> Self {
        let folder = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/relay-load"));
        let certificate = home.join("relay-certificate.json");
        let mut command = Command::new("taskset");
        command.args(["--cpu-list", "0"]);
        match kind.program {
            Program::Ours => command.arg(std::env::current_exe().unwrap()).arg("serve").arg(home),
            Program::SocketIo => command.arg("node").arg(folder.join("socket-io.mjs")).arg(certificate),
            Program::Bun => {
                command.arg(folder.join("node_modules/.bin/bun")).arg(folder.join("bun.mjs")).arg(certificate)
            }
        };
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next();
        Self {
            kind,
            port: line.expect("run this through scripts/load-relay").unwrap().parse().unwrap(),
            process: Process(process),
        }
    }
}
