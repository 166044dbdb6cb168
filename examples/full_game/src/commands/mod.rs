//! What each command does.

mod files;
mod runs;
mod scores;
mod serve;
mod shot;
mod windowless;

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result};
use tracing_subscriber::layer::SubscriberExt;
use wwm_game_screen::Progress;
use wwm_maze_core::capture::{Cancel, stop_all_browsers};
use wwm_netproto::relay::Security;

use crate::cli::{Cli, Command, Options};
use crate::pages::{Book, Opener, Watcher};
use crate::pairing::{PhoneOptions, run_relay};
use crate::storage::Home;
use crate::terminal::note;
use crate::window::{self, Ending, Opening};

/// What shells report for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

pub(crate) fn run(Cli { page, options, command }: Cli) -> Result<()> {
    let _trace = options.trace.as_deref().map(start_trace).transpose()?;
    let Some(command) = command else {
        page.as_deref().map(crate::pages::check).transpose()?;
        return match window::run(&options, page.clone().map_or(Opening::Title, Opening::Page))? {
            Ending::Closed => Ok(()),
            Ending::NoWindow(reason) => {
                exit_on_interrupt();
                windowless::run(&reason, page.as_deref(), &options)
            }
        };
    };
    if page.is_some() {
        let message = "a PAGE to play cannot be followed by a command; put the command first";
        <Cli as clap::CommandFactory>::command()
            .error(clap::error::ErrorKind::ArgumentConflict, message)
            .exit();
    }
    if !matches!(command, Command::Relay | Command::Replay { .. }) {
        exit_on_interrupt();
    }
    match command {
        Command::Capture(job) => files::capture(&job, &options),
        Command::Build(job) => files::build(&job, &options),
        Command::Autoplay { page, record } => runs::autoplay(&page, record.as_deref(), &options),
        Command::Replay { file, watch } => runs::replay(&file, watch, &options),
        Command::Shot(job) => shot::run(&job, &options),
        Command::Scores { export, out } => scores::run(export.zip(out), &options),
        Command::Serve(job) => serve::run(&job, &options),
        Command::Join { url, room } => join(&url, room.as_deref(), &options),
        Command::Relay => relay(&options),
    }
}

/// While a window is open, it has its own way of answering Ctrl-C, and can store the match first.
fn exit_on_interrupt() {
    crate::interrupt::on_interrupt(|| {
        stop_all_browsers();
        std::process::exit(INTERRUPTED);
    });
}

fn start_trace(path: &Path) -> Result<tracing_chrome::FlushGuard> {
    let file =
        std::fs::File::create(path).with_context(|| format!("cannot write the trace {}", path.display()))?;
    let (layer, guard) =
        tracing_chrome::ChromeLayerBuilder::new().writer(std::io::BufWriter::new(file)).build();
    tracing::subscriber::set_global_default(tracing_subscriber::registry().with(layer))?;
    Ok(guard)
}

pub(crate) fn phone_options(options: &Options, home: &Home) -> PhoneOptions {
    let Options { listen, relay, nats, certificate, key, behind_proxy, .. } = options.clone();
    let security = match certificate.zip(key) {
        Some((certificate, key)) => Security::Supplied { certificate, key },
        None if behind_proxy => Security::Plain,
        None => Security::Kept(home.folder().into()),
    };
    PhoneOptions { listen, relay, nats, security }
}

fn join(link: &str, room: Option<&str>, options: &Options) -> Result<()> {
    let (address, pin) = link.trim().split_at(link.trim().find('#').unwrap_or(link.trim().len()));
    anyhow::ensure!(
        address.contains("/play/"),
        "{link} leads to no room; use the whole link that `full_game serve` printed"
    );
    let endpoint = format!(
        "{}{}{pin}",
        address.trim_end_matches('/'),
        room.map_or(String::new(), |name| format!("/{name}"))
    );
    match window::run(options, Opening::Room(endpoint.parse()?))? {
        Ending::Closed => Ok(()),
        Ending::NoWindow(reason) => anyhow::bail!("there is no window to race in, because {reason}"),
    }
}

fn relay(options: &Options) -> Result<()> {
    let (stop, stopped) = std::sync::mpsc::channel();
    crate::interrupt::on_interrupt(move || _ = stop.send(()));
    Ok(run_relay(&phone_options(options, &Home::find()), || _ = stopped.recv())?)
}

/// Tells standard error how a page is coming along.
struct Narrator;

impl Watcher for Narrator {
    fn progress(&self, progress: Progress) {
        if let Progress::Capturing(share) = progress {
            note(format_args!("capturing the page: {:.0}%", share * 100.0));
        }
    }

    fn warn(&self, warning: String) {
        note(format_args!("warning: {warning}"));
    }
}

fn open_book(page: &OsStr, options: &Options) -> Result<Book> {
    Book::new(Opener::new(&Cancel::default()).cached_in(&Home::find()).open(page, &Narrator)?, options.seed)
}
