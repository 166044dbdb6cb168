//! A client's choices.

use std::time::Duration;

use crate::PlaybackOptions;
use crate::setters::setters;

/// A [`Client`](crate::Client)'s choices.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClientOptions {
    /// How effects catch up.
    pub playback: PlaybackOptions,
    /// Whether motion passes through a [`MotionBuffer`](crate::MotionBuffer). Default: true.
    pub buffer_motion: bool,
    /// Whether a packet waits until [`Client::motion`](crate::Client::motion) shows its tick, for a second at most,
    /// so that a coin vanishes when the ball is seen to reach it. Default: false.
    pub effects_follow_motion: bool,
    /// See [`MotionBuffer::with_teleport_distance`](crate::MotionBuffer::with_teleport_distance). Default: 2.
    pub teleport_distance: f32,
    /// The time between pings, which keep the connection open and measure it. Default: 1 s.
    pub ping_interval: Duration,
    /// A server that is silent for this long counts as lost. Default: 5 s.
    pub timeout: Duration,
    /// Commands that may wait for the server. Default: 4096.
    pub max_pending: usize,
}

impl ClientOptions {
    /// For a network.
    pub const DEFAULT: Self = Self {
        playback: PlaybackOptions::DEFAULT,
        buffer_motion: true,
        effects_follow_motion: false,
        teleport_distance: 2.0,
        ping_interval: Duration::from_secs(1),
        timeout: Duration::from_secs(5),
        max_pending: 4096,
    };

    /// For a server in the same process: the newest motion at once, and no timeout.
    pub const LOCAL: Self =
        Self { buffer_motion: false, ping_interval: Duration::MAX, timeout: Duration::MAX, ..Self::DEFAULT };

    setters! {
        with_playback => playback: PlaybackOptions,
        with_buffer_motion => buffer_motion: bool,
        with_effects_follow_motion => effects_follow_motion: bool,
        with_teleport_distance => teleport_distance: f32,
        with_ping_interval => ping_interval: Duration,
        with_timeout => timeout: Duration,
        with_max_pending => max_pending: usize,
    }
}

impl Default for ClientOptions {
    fn default() -> Self {
        Self::DEFAULT
    }
}
