use wwm_netproto::{Effect, Interpolator, Motion, MotionDecoder};

use super::motion_format;
use crate::messages::TickEffects;
use crate::{Error, RecordedMatch, State, TICK_RATE};

/// Plays what a spectator of a [`RecordedMatch`] saw, forward, without simulating. So it outlives any tuning.
#[derive(Debug)]
pub struct ReplayPlayer {
    first: State,
    moments: std::iter::Peekable<std::vec::IntoIter<TickEffects>>,
    frames: std::vec::IntoIter<Vec<u8>>,
    decoder: MotionDecoder,
    earlier: Motion,
    later: Motion,
    shown: Motion,
    ticks: u32,
}

impl ReplayPlayer {
    /// A player at the beginning of the match.
    pub fn new(recorded: &RecordedMatch) -> Result<Self, Error> {
        recorded.check()?;
        let mut decoder = MotionDecoder::new(motion_format());
        let mut later = Motion::default();
        let mut frames = recorded.motion.clone().into_iter();
        let first_frame = frames.next().unwrap_or_default();
        decoder
            .decode(&first_frame, &mut later)
            .map_err(|error| Error::DamagedRecording(error.to_string()))?;
        Ok(Self {
            first: recorded.first.clone().unwrap_or_default(),
            moments: recorded.moments.clone().into_iter().peekable(),
            frames,
            decoder,
            earlier: later.clone(),
            shown: later.clone(),
            later,
            ticks: recorded.ticks,
        })
    }

    /// The state before any effect.
    pub fn first_state(&self) -> &State {
        &self.first
    }

    /// How long the match lasts.
    pub fn seconds(&self) -> f32 {
        crate::seconds(self.ticks)
    }

    /// The next effects that are due by `seconds`, with their tick. Call it until it returns `None`.
    pub fn poll(&mut self, seconds: f32) -> Option<(u32, Vec<Effect>)> {
        let due = self.moments.next_if(|due| crate::seconds(due.tick) <= seconds)?;
        Some((due.tick, due.effects))
    }

    /// The motion at `seconds`. After the last frame that can be read, everything stands still.
    pub fn motion(&mut self, seconds: f32) -> &Motion {
        let tick = seconds * TICK_RATE as f32;
        while (self.later.tick as f32) < tick
            && let Some(frame) = self.frames.next()
        {
            self.earlier.clone_from(&self.later);
            if self.decoder.decode(&frame, &mut self.later).is_err() {
                self.frames = Vec::new().into_iter();
            }
        }
        Interpolator::new(TICK_RATE as f32).blend(&self.earlier, &self.later, tick.into(), &mut self.shown);
        &self.shown
    }
}
