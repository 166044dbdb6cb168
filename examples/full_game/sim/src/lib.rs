//! The authoritative match of wwm: commands in, effects and motion out.
//!
//! A [`Course`] is a stage made ready to play. A [`Match`] on it advances one tick at a time and owns no
//! clock, thread or socket. A [`Host`] puts it behind a `wwm-netproto` server, the [`Autopilot`] plays it
//! from what any client sees, and a [`Take`] records it.

mod arena;
mod autopilot;
mod command;
mod course;
mod error;
mod host;
mod lifts;
mod local;
mod r#match;
mod recording;
mod state;
mod trial;

mod messages {
    #![allow(missing_docs, reason = "prost documents messages, but not its helper methods")]
    include!(concat!(env!("OUT_DIR"), "/game.rs"));
}

pub use autopilot::Autopilot;
pub use command::{KEY_TILT, MAX_TILT};
pub use course::Course;
pub use error::Error;
pub use host::{Host, MazeProtocol};
pub use local::LocalHost;
pub use r#match::Match;
pub use messages::{
    Command, EffectKind, Entrant, Feedback, Mode, Obstacle, Phase, Player, Recording, Setup, State, Take,
    Trip,
};
pub use recording::{Reel, Verdict};
pub use trial::Trial;

/// Steps of the simulation in a second.
pub const TICK_RATE: u32 = 120;
/// The most players in a match.
pub const MAX_PLAYERS: usize = 8;
/// Raised whenever the same stage and commands could give another result. Scores and ghosts belong to it.
pub const SIMULATION_VERSION: u32 = 1;

/// A number of ticks as seconds.
pub fn seconds(ticks: u32) -> f32 {
    ticks as f32 / TICK_RATE as f32
}
