//! A server's limits and rates.

use std::time::Duration;

use crate::MotionFormat;
use crate::setters::setters;

/// A [`Server`](crate::Server)'s limits and rates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ServerOptions {
    /// Sessions at once, counting those that may still come back. Default: 256.
    pub max_clients: usize,
    /// Bytes of unacknowledged packets kept for a client. Beyond it, it gets a snapshot. Default: 256 KiB.
    pub backlog: usize,
    /// Bytes of packets and snapshots on their way to a client before more must wait. Default: 64 KiB.
    pub window: usize,
    /// Motion frames on their way to a client before newer ones replace each other; 16 or more. Default: 64.
    pub motion_window: u32,
    /// The time between a client's motion frames. Default: 50 ms.
    pub motion_interval: Duration,
    /// The tick rate and precision of motion. Clients learn it when they connect.
    pub motion_format: MotionFormat,
    /// A connection that is silent for this long is closed. Default: 15 s.
    pub idle_timeout: Duration,
    /// How long a session waits for its client to come back. Default: 2 minutes.
    pub resume_window: Duration,
}

impl ServerOptions {
    /// For a network.
    pub const DEFAULT: Self = Self {
        max_clients: 256,
        backlog: 256 << 10,
        window: 64 << 10,
        motion_window: 64,
        motion_interval: Duration::from_millis(50),
        motion_format: MotionFormat::DEFAULT,
        idle_timeout: Duration::from_secs(15),
        resume_window: Duration::from_secs(120),
    };

    /// For a client in the same process: every frame at once, finely, and no timeouts.
    pub const LOCAL: Self = Self {
        motion_window: 1024,
        motion_interval: Duration::ZERO,
        motion_format: MotionFormat::FINE,
        idle_timeout: Duration::MAX,
        resume_window: Duration::MAX,
        ..Self::DEFAULT
    };

    setters! {
        with_max_clients => max_clients: usize,
        with_backlog => backlog: usize,
        with_window => window: usize,
        with_motion_window => motion_window: u32,
        with_motion_interval => motion_interval: Duration,
        with_motion_format => motion_format: MotionFormat,
        with_idle_timeout => idle_timeout: Duration,
        with_resume_window => resume_window: Duration,
    }

    /// Sets the ticks a second of [`motion_format`](Self::motion_format).
    #[must_use]
    pub const fn with_tick_rate(mut self, tick_rate: f32) -> Self {
        self.motion_format.tick_rate = tick_rate;
        self
    }
}

impl Default for ServerOptions {
    fn default() -> Self {
        Self::DEFAULT
    }
}
