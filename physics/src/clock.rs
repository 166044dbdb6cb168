use std::time::Duration;

use crate::error::{Error, step_rate};

const NANOS_PER_SECOND: u128 = 1_000_000_000;

/// Turns the time that passes into whole steps, for stepping by hand. It reads no clock itself.
///
/// ```
/// # use std::time::Duration;
/// let mut clock = wwm_physics::FixedClock::new(120)?;
/// assert_eq!(clock.advance(Duration::from_millis(20)), 2);
/// assert!((clock.share() - 0.4).abs() < 1e-6); // draw this far between the last two steps
/// assert_eq!(clock.advance(Duration::from_secs(60)), 1); // a long pause is not caught up
/// # Ok::<(), wwm_physics::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct FixedClock {
    steps_per_second: u32,
    longest_stall: Duration,
    /// Nanoseconds times the rate: whole numbers, so the clock never drifts.
    owed: u128,
}

impl FixedClock {
    /// A clock that makes `steps_per_second` steps of each second.
    ///
    /// # Errors
    /// If the rate is not from 1 to 10,000.
    pub fn new(steps_per_second: u32) -> Result<Self, Error> {
        step_rate(steps_per_second)?;
        let longest_stall = Duration::from_millis(250).max(Duration::from_secs(2) / steps_per_second);
        Ok(Self { steps_per_second, longest_stall, owed: 0 })
    }

    /// Sets the longest wait that is caught up. A longer one is a pause, and yields one step.
    /// Default: 250 ms, or two steps if that is longer.
    #[must_use]
    pub fn with_longest_stall(self, longest_stall: Duration) -> Self {
        Self { longest_stall, ..self }
    }

    /// Takes the time since the last call, and returns how many steps are due.
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        if elapsed > self.longest_stall {
            return 1;
        }
        self.owed += elapsed.as_nanos() * u128::from(self.steps_per_second);
        let steps = self.owed / NANOS_PER_SECOND;
        self.owed %= NANOS_PER_SECOND;
        steps.try_into().unwrap_or(u32::MAX)
    }

    /// How much of the next step has passed, from 0 to 1: the share for [`Interpolate`](crate::Interpolate).
    pub fn share(&self) -> f32 {
        self.owed as f32 / NANOS_PER_SECOND as f32
    }

    /// The time until the next step is due.
    pub fn until_next_step(&self) -> Duration {
        Duration::from_nanos((NANOS_PER_SECOND - self.owed).div_ceil(self.steps_per_second.into()) as u64)
    }

    /// The length of a step.
    pub fn step_duration(&self) -> Duration {
        Duration::from_secs(1) / self.steps_per_second
    }
}
