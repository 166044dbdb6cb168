//! Runs a relay by itself.

use std::error::Error;
use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use wwm_netproto::relay::{Limits, Relay, RelayOptions, Security, Site};

/// Pairs phones with games by a six-digit code, and serves the page that makes a phone a controller.
#[derive(Debug, Parser)]
#[command(name = "wwm-relay", version)]
struct Arguments {
    /// Where to listen; port 0 picks one
    #[arg(long, value_name = "ADDRESS", default_value_t = RelayOptions::default().listen)]
    listen: SocketAddr,
    /// Serve this folder instead of the ready-made tilt-and-buttons page
    #[arg(long, value_name = "FOLDER")]
    site: Option<PathBuf>,
    /// A PEM certificate chain [default: a self-signed certificate, kept under WWM_HOME]
    #[arg(long, value_name = "FILE", requires = "key")]
    certificate: Option<PathBuf>,
    /// The certificate's PEM key
    #[arg(long, value_name = "FILE", requires = "certificate")]
    key: Option<PathBuf>,
    /// Speak plain HTTP, behind a proxy that does the TLS
    #[arg(long, conflicts_with = "certificate")]
    plain: bool,
    /// Take each client's address from the proxy's X-Forwarded-For
    #[arg(long)]
    behind_proxy: bool,
    /// Let pages of another origin use the relay; may be repeated
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<String>,
    /// Act as one with the other relays on this NATS server
    #[arg(long, value_name = "URL")]
    nats: Option<String>,
    /// Open connections in all
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.connections)]
    max_connections: usize,
    /// Open connections from one address
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.connections_per_address)]
    max_connections_per_address: u32,
    /// Threads for the connections
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    threads: u8,
}

impl Arguments {
    fn into_options(self) -> Result<RelayOptions, Box<dyn Error>> {
        let security = match self.certificate.zip(self.key) {
            Some((certificate, key)) => Security::Supplied { certificate, key },
            None if self.plain => Security::Plain,
            None => home().map_or(Security::Temporary, Security::Kept),
        };
        let site = match self.site {
            Some(folder) if folder.join("index.html").is_file() => Site::new().with_folder(folder),
            Some(folder) => return Err(format!("{folder:?} is not a folder with an index.html").into()),
            None => Site::controller(),
        };
        let limits = Limits::DEFAULT
            .with_connections(self.max_connections)
            .with_connections_per_address(self.max_connections_per_address);
        let mut options = RelayOptions::default()
            .with_listen(self.listen)
            .with_security(security)
            .with_site(site)
            .with_limits(limits)
            .with_behind_proxy(self.behind_proxy)
            .with_threads(self.threads.into());
        options.allowed_origins = self.allow_origin;
        options.nats = self.nats;
        Ok(options)
    }
}

fn home() -> Option<PathBuf> {
    let default = || Some(directories::ProjectDirs::from("", "", "wwm")?.data_dir().to_owned());
    std::env::var_os("WWM_HOME").filter(|home| !home.is_empty()).map(PathBuf::from).or_else(default)
}

fn run(arguments: Arguments) -> Result<(), Box<dyn Error>> {
    let (stop, stopped) = std::sync::mpsc::channel();
    ctrlc::set_handler(move || stop.send(()).unwrap_or_default())?;
    let relay = Relay::start(arguments.into_options()?)?;
    // Whoever reads the address may close the pipe afterwards.
    writeln!(std::io::stdout(), "{}", relay.urls().join("\n")).ok();
    if let Some(url) = relay.pinned_url() {
        eprintln!("Phones open the address above. Games reach this relay at {url}");
    }
    Ok(stopped.recv()?)
}

fn main() -> ExitCode {
    tracing_subscriber::fmt().with_max_level(tracing::Level::WARN).with_writer(std::io::stderr).init();
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("wwm-relay: {error}");
            ExitCode::FAILURE
        }
    }
}
