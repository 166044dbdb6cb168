//! The command line.

use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use wwm_game_sim::Skill;
use wwm_maze_core::Difficulty;
use wwm_netproto::relay::Security;

use crate::pages::Recipe;
use crate::pairing::PhoneOptions;
use crate::storage::Home;

const MAX_ROOM_NAME: usize = wwm_game_sim::RoomServer::MAX_ROOM_NAME;
const MAX_SHOT_SIDE: u32 = 8192;

const PAGE_HELP: &str = "\
PAGE is an address (example.org will do), an HTML or MHTML file, a screenshot, a PDF, a shortcut, a folder written by `capture` or \
`build`, a stage file, or a bundled page: welcome, news, shop, dashboard, article.

WWM_HOME names the folder for scores, settings, cache and certificate. WWM_BROWSER names the browser.";

/// Turns any web page into a 3D maze. Roll through it with the keys, a gamepad, or the tilt of your phone.
#[derive(Debug, Parser)]
#[command(name = "full_game", version, after_help = PAGE_HELP)]
pub(crate) struct Cli {
    /// The page to play; without one, the title screen
    pub page: Option<OsString>,
    #[command(flatten)]
    pub options: Options,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Clone, Debug, Default, Args)]
pub(crate) struct Options {
    /// The maze's seed [default: derived from the page]
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// The game that a page is built for [default: classic; in a window, the last choice or normal]
    #[arg(long, global = true, value_name = "classic|normal|hard", value_parser = difficulty)]
    pub difficulty: Option<Difficulty>,
    /// Print results as JSON, one object a line
    #[arg(long, global = true)]
    pub json: bool,
    /// The language: en, ja, de or ru [default: the system's]
    #[arg(long, global = true, value_name = "CODE", value_parser = language)]
    pub lang: Option<String>,
    /// Where phones connect, such as 0.0.0.0:8443; port 0 picks a free one
    #[arg(long, global = true, value_name = "ADDRESS", value_parser = socket_address)]
    pub listen: Option<SocketAddr>,
    /// Pair phones through a relay elsewhere
    #[arg(long, global = true, value_name = "URL", conflicts_with = "listen")]
    pub relay: Option<String>,
    /// Join other relays and hosts through this NATS server
    #[arg(long, global = true, value_name = "URL")]
    pub nats: Option<String>,
    /// A certificate that browsers trust, as PEM, in place of the game's own
    #[arg(long, global = true, value_name = "FILE", requires = "key", conflicts_with = "relay")]
    pub certificate: Option<PathBuf>,
    /// Its private key
    #[arg(long, global = true, value_name = "FILE", requires = "certificate")]
    pub key: Option<PathBuf>,
    /// Speak plain HTTP, to a proxy that does the TLS and sets X-Forwarded-For
    #[arg(long, global = true, conflicts_with_all = ["relay", "certificate"])]
    pub behind_proxy: bool,
    /// Let a site on this origin, such as https://example.org, pair phones through this relay
    #[arg(long, global = true, value_name = "ORIGIN", conflicts_with = "relay")]
    pub allow_origin: Vec<String>,
    /// Write a Chrome trace of the frames
    #[arg(long, global = true, value_name = "FILE")]
    pub trace: Option<PathBuf>,
}

impl Options {
    pub(crate) fn recipe(&self) -> Recipe {
        Recipe { seed: self.seed, difficulty: self.difficulty, usual_difficulty: Difficulty::Classic }
    }

    pub(crate) fn for_phones(&self, home: &Home) -> PhoneOptions {
        let Self { listen, relay, nats, certificate, key, behind_proxy, allow_origin, .. } = self.clone();
        let security = match certificate.zip(key) {
            Some((certificate, key)) => Security::Supplied { certificate, key },
            None if behind_proxy => Security::Plain,
            None => Security::Kept(home.folder().into()),
        };
        PhoneOptions { listen, relay, nats, security, allowed_origins: allow_origin }
    }
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Write a page's picture and boxes: page.png and page.json
    Capture(ToFolder),
    /// Write a page's stages: stage-N.json, its texture, and plan-N.png
    Build(ToFolder),
    /// Let the autopilot play every stage, without a window
    Autoplay {
        page: OsString,
        /// Write a recording
        #[arg(long, value_name = "FILE")]
        record: Option<PathBuf>,
        /// Who plays
        #[arg(long, value_enum, default_value_t = Pilot::Safe)]
        pilot: Pilot,
    },
    /// Simulate a recording again, and report its result
    Replay {
        file: PathBuf,
        /// Then watch it in a window
        #[arg(long)]
        watch: bool,
    },
    /// Render one frame of the autopilot's run, without a window
    Shot(Shot),
    /// Print the ranking
    Scores {
        /// Write the recording of the run with this rank, instead
        #[arg(long, value_name = "RANK", requires = "out", value_parser = clap::value_parser!(u32).range(1..))]
        export: Option<u32>,
        /// The file for --export
        #[arg(long, value_name = "FILE", requires = "export")]
        out: Option<PathBuf>,
    },
    /// Host races for other machines, without a window
    Serve(Serve),
    /// Join a host, by the link that `serve` printed
    Join {
        url: String,
        /// A room of this name, opened if need be, in place of the host's main room
        #[arg(long, value_name = "NAME", value_parser = room_name)]
        room: Option<String>,
    },
    /// Run only the relay and the phone page
    Relay,
}

#[derive(Debug, Args)]
pub(crate) struct ToFolder {
    pub page: OsString,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
}

#[derive(Debug, Args)]
pub(crate) struct Serve {
    /// The page to race on; without one, the bundled pages
    pub page: Option<OsString>,
    /// The most rooms at once
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u16).range(1..))]
    pub rooms: u16,
    /// Let guests have public web addresses captured
    #[arg(long)]
    pub allow_capture: bool,
    /// Let guests play and offer screenshots of their own
    #[arg(long)]
    pub allow_screenshots: bool,
    /// Make a new link, so that the old one no longer works
    #[arg(long)]
    pub new_link: bool,
    /// Build the browser version without asking, if it is missing or out of date
    #[arg(long)]
    pub build_web: bool,
    /// The browser build, which scripts/web writes [default: `site` beside the program, or else `web` in the game's home folder]
    #[arg(long, value_name = "DIR")]
    pub web: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct Shot {
    pub page: OsString,
    /// The PNG or JPEG file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// How far into the run; later stages follow on from earlier ones
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = seconds)]
    pub at: f32,
    /// From behind the ball, or the whole stage from above
    #[arg(long, value_enum, default_value_t = View::Chase)]
    pub view: View,
    /// Everything on, or what the slowest machines get
    #[arg(long, value_enum, default_value_t = Fidelity::Full)]
    pub quality: Fidelity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum View {
    Chase,
    Map,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Fidelity {
    Full,
    Lowest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Pilot {
    /// Takes the safe way carefully
    Safe,
    /// Takes every shortcut that pays, fast
    Expert,
    /// Has only the arrow keys, and reacts late
    Novice,
}

impl From<Pilot> for Skill {
    fn from(pilot: Pilot) -> Self {
        match pilot {
            Pilot::Safe => Self::Safe,
            Pilot::Expert => Self::Expert,
            Pilot::Novice => Self::Novice,
        }
    }
}

fn difficulty(text: &str) -> Result<Difficulty, &'static str> {
    let named = Difficulty::ALL.iter().find(|difficulty| difficulty.name() == text);
    named.copied().ok_or("expected classic, normal or hard")
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=MAX_SHOT_SIDE).contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or(format!("expected WIDTHxHEIGHT, each from 1 to {MAX_SHOT_SIDE}, such as 1920x1080"))
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds: &f32| seconds.is_finite() && *seconds >= 0.0)
        .ok_or("expected seconds from 0, such as 12.5")
}

fn language(text: &str) -> Result<String, &'static str> {
    wwm_game_screen::language_for(text).map(String::from).ok_or("the game speaks en, ja, de and ru")
}

fn room_name(text: &str) -> Result<String, String> {
    let is_plain = (1..=MAX_ROOM_NAME).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    is_plain
        .then(|| text.to_ascii_lowercase())
        .ok_or(format!("expected up to {MAX_ROOM_NAME} Latin letters, digits and hyphens"))
}

/// Also takes a port alone, and `localhost`.
fn socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    let port_alone = text.trim_start_matches(':').parse().map(|port| SocketAddr::from(([0, 0, 0, 0], port)));
    let full = || text.replacen("localhost:", "127.0.0.1:", 1).parse();
    port_alone
        .or_else(|_| full())
        .map_err(|_| "expected an IP address and a port, such as 0.0.0.0:8443 or 127.0.0.1:0")
}
