//! What each command does.

mod files;
mod overwrite;
mod runs;
mod scores;
mod serve;
mod shot;
mod windowless;

use std::ffi::{OsStr, OsString};

use anyhow::{Context, Result};
use serde_json::json;
use url::Url;
use wwm_game_screen::{PageStages, Problem, Progress};
use wwm_maze_core::capture::{Cancel, stop_all_browsers};

use crate::cli::{Cli, Command, Options};
use crate::pages::{Opener, ProgressSink};
use crate::pairing::site;
use crate::storage::Home;
use crate::terminal::{note, try_say};
use crate::trace::{self, Trace};
use crate::window::{self, Ending, Opening};

/// What shells report for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

pub(crate) fn run(Cli { page, options, command }: Cli) -> Result<()> {
    overwrite::check(page.as_deref(), command.as_ref(), &options)?;
    let trace = trace::start(options.trace.as_deref())?;
    let outcome = dispatch(page, command, options);
    let traced = trace.map_or(Ok(()), Trace::finish);
    outcome.and(traced)
}

fn dispatch(page: Option<OsString>, command: Option<Command>, options: Options) -> Result<()> {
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
    let builds_stages = matches!(
        command,
        Command::Build(_) | Command::Autoplay { .. } | Command::Shot(_) | Command::Serve(_)
    );
    for (option, is_given) in
        [("--seed", options.seed.is_some()), ("--difficulty", options.difficulty.is_some())]
    {
        if is_given && !builds_stages {
            note(format_args!("warning: {option} does not apply, because this command builds no stage"));
        }
    }
    if !matches!(command, Command::Relay | Command::Replay { .. }) {
        exit_on_interrupt();
    }
    match command {
        Command::Capture(job) => files::capture(&job, &options),
        Command::Build(job) => files::build(&job, &options),
        Command::Autoplay { page, record, pilot } => {
            runs::autoplay(&page, record.as_deref(), pilot.into(), &options)
        }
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

fn join(link: &str, room: Option<&str>, options: &Options) -> Result<()> {
    // cmd.exe passes single quotes on.
    let url = Url::parse(link.trim().trim_matches('\'')).ok().filter(|url| url.path().contains("/play/"));
    let mut url = url.with_context(|| {
        format!("{link} leads to no room; use the whole link that `full_game serve` printed")
    })?;
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().extend(room);
    }
    match window::run(options, Opening::Room(url.as_str().parse()?))? {
        Ending::Closed => Ok(()),
        Ending::NoWindow(reason) => anyhow::bail!("there is no window to race in, because {reason}"),
    }
}

/// Prints the relay's addresses, and serves the phone page until Ctrl-C.
fn relay(options: &Options) -> Result<()> {
    let (stop, stopped) = std::sync::mpsc::channel();
    crate::interrupt::on_interrupt(move || _ = stop.send(()));
    let relay = options.for_phones(&Home::find()).start_relay(site())?;
    let urls = relay.urls();
    let lines = match options.json {
        true => vec![json!({"address": urls[0], "addresses": urls, "relay": relay.pinned_url()}).to_string()],
        false => urls,
    };
    // Whoever wants only the best address may close the pipe after it.
    try_say(&lines[0]).context("cannot write to standard output")?;
    for line in &lines[1..] {
        crate::terminal::say(line);
    }
    if let Some(url) = relay.pinned_url() {
        note("Phones open the address above. Start a game that uses this relay with:");
        note(format_args!("  full_game --relay \"{url}\""));
    }
    _ = stopped.recv();
    Ok(())
}

/// Tells standard error how a page is coming along.
struct StderrProgress;

impl ProgressSink for StderrProgress {
    fn progress(&self, progress: Progress) {
        if let Progress::Capturing(share) = progress {
            note(format_args!("capturing the page: {:.0}%", share * 100.0));
        }
    }

    fn warn(&self, _: Problem, warning: String) {
        note(format_args!("warning: {warning}"));
    }
}

fn open_stages(page: &OsStr, options: &Options) -> Result<PageStages> {
    Opener::new(&Cancel::default())
        .cached_in(&Home::find())
        .open(page, &StderrProgress)?
        .into_stages(options.recipe())
}
