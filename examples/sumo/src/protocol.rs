//! What the host and the players tell each other. Besides this, the host sends a frame of all bodies.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use wwm_netproto::{Effect, Protocol, Serde};

pub(crate) const TICK_RATE: u32 = 60;
pub(crate) const SEATS: usize = 8;
/// An effect's kinds. The target of each is a seat.
pub(crate) const BUMPED: i32 = 1;
pub(crate) const FELL: i32 = 2;

pub(crate) struct Sumo;

impl Protocol for Sumo {
    const VERSION: u32 = 1;
    type State = Serde<Standings>;
    type Command = ();
    type Effect = Effect;
    type Object = ();
    type Input = Serde<Input>;
    type Feedback = Serde<Bout>;
}

/// Sent whenever it changes.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Standings {
    pub clients: [Option<u32>; SEATS],
    pub wins: [u32; SEATS],
    /// The seat that has won the current bout, once that is over.
    pub winner: Option<usize>,
}

impl Standings {
    /// Gives the first seat that holds `old` to `new`. An empty seat holds `None`.
    pub(crate) fn replace(&mut self, old: Option<u32>, new: Option<u32>) {
        if let Some(seat) = self.clients.iter().position(|&client| client == old) {
            self.clients[seat] = new;
            self.wins[seat] = 0;
        }
    }
}

/// Sent for every tick. Whole numbers leave a cheat nothing to gain.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Input {
    stick: [i8; 2],
    pub dash: bool,
}

impl Input {
    /// `stick` is toward the world's x and z, up to a length of 1.
    pub(crate) fn new(stick: Vec2, dash: bool) -> Self {
        Self { stick: (stick.clamp_length_max(1.0) * 127.0).as_i8vec2().into(), dash }
    }

    pub(crate) fn direction(self) -> Vec3 {
        (Vec3::new(self.stick[0].into(), 0.0, self.stick[1].into()) / 127.0).clamp_length_max(1.0)
    }
}

/// Sent with every frame: the rest of what a player needs to run the arena ahead.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Bout {
    /// The ticks at which the bout begins and ends. Outside them nothing moves.
    pub start: u32,
    pub end: u32,
    pub inputs: [Input; SEATS],
}

impl Bout {
    /// The bout's clock, which is negative during the countdown.
    pub(crate) fn seconds_at(&self, tick: u32) -> f32 {
        (f64::from(tick.min(self.end)) - f64::from(self.start)) as f32 / TICK_RATE as f32
    }
}
