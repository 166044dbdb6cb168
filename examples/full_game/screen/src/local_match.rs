//! The server's end of a match that a shell runs itself.

use std::sync::Arc;
use std::time::Duration;

use wwm_game_sim::{Error, LocalHost, PreparedStage, RecordedMatch, Setup, TICK_RATE};
use wwm_physics::FixedClock;

use crate::Event;

/// Carries out [`Request::StartMatch`](crate::Request::StartMatch) and the requests that follow it. A shell calls
/// [`step`](Self::step) from a thread with its own clock, or [`advance`](Self::advance) from a timer.
#[derive(Debug)]
pub struct LocalMatch {
    host: LocalHost,
    clock: FixedClock,
    last_advance: Option<Duration>,
    is_paused: bool,
    failure: Option<String>,
}

impl LocalMatch {
    /// A match that is paused.
    pub fn new(stage: Arc<PreparedStage>, setup: &Setup) -> Result<Self, Error> {
        let host = LocalHost::new(stage, setup)?;
        let clock = FixedClock::new(TICK_RATE)?;
        Ok(Self { host, clock, last_advance: None, is_paused: true, failure: None })
    }

    /// Stops or resumes the match's clock.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
        self.last_advance = None;
    }

    /// Takes a message from the screen.
    pub fn receive(&mut self, bytes: &[u8]) {
        if let Err(error) = self.host.receive(bytes) {
            self.failure = Some(error.to_string());
        }
    }

    /// Plays one tick, unless the match is paused. A failure pauses it.
    pub fn step(&mut self) {
        if !self.is_paused
            && let Err(error) = self.host.step()
        {
            self.is_paused = true;
            self.failure = Some(error.to_string());
        }
    }

    /// Plays the ticks that are due by `now`, the time since any fixed moment.
    pub fn advance(&mut self, now: Duration) {
        let elapsed = now.saturating_sub(self.last_advance.replace(now).unwrap_or(now));
        for _ in 0..self.clock.advance(elapsed) {
            self.step();
        }
    }

    /// The next thing to tell the screen.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.host.poll_transmit().map(Event::Received).or_else(|| self.failure.take().map(Event::Notice))
    }

    /// What there is to store; `None` if the balls were never free.
    pub fn recording(&self) -> Option<RecordedMatch> {
        let host = self.host.host();
        (host.game().tick() > host.game().state().start).then(|| host.recording())
    }
}
