//! The servers under load, each in a process of its own, which ends with its standard input.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use wwm_netproto::relay::{Limits, Relay, RelayOptions, Security};

use crate::process::Process;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Ours,
    /// Phones ask for the 50 ms filler, as browsers do.
    OursWithFiller,
    SocketIo,
}

pub(crate) fn start_relay(home: &Path) -> Relay {
    // Every client has one address here, and the idle ones send no pings.
    let limits =
        Limits::DEFAULT.with_connections_per_address(u32::MAX).with_idle_timeout(Duration::from_secs(600));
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
    pub(crate) fn start(kind: Kind, home: &Path) -> Self {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.arg("serve").arg(home);
        if kind == Kind::SocketIo {
            command = Command::new("node");
            command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/relay-load/socket-io.mjs"));
            command.arg(home.join("relay-certificate.json"));
        }
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next();
        Self {
            kind,
            port: line.expect("run this through scripts/load-relay").unwrap().parse().unwrap(),
            process: Process(process),
        }
    }
}
