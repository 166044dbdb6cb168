//! Finding out how the player holds the phone.

use core::time::Duration;

use crate::Gravity;
use crate::setters::setters;

/// How far calibration has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Calibration {
    /// Waiting for the phone to be held still. The progress, from 0 to 1, starts again when it moves.
    Running(f32),
    /// The neutral pose is known.
    Done,
    /// The time limit has passed: offer other controls. The stick rests until calibration is begun again.
    TimedOut,
}

/// What counts as holding still.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CalibrationOptions {
    /// For how long the phone must be still. Default: 1 s.
    pub hold: Duration,
    /// How many degrees it may stray from its mean pose. Default: 4.
    pub tolerance: f64,
    /// When to give up, counted from the first sample that is no heartbeat. Default: 15 s.
    pub time_limit: Duration,
}

impl CalibrationOptions {
    /// The defaults.
    pub const DEFAULT: Self =
        Self { hold: Duration::from_secs(1), tolerance: 4.0, time_limit: Duration::from_secs(15) };

    setters! {
        with_hold => hold: Duration,
        with_tolerance => tolerance: f64,
        with_time_limit => time_limit: Duration,
    }
}

impl Default for CalibrationOptions {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// One attempt. It averages over time, not over samples: a phone at rest may send none.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Calibrator {
    began: Option<Duration>,
    still_since: Option<Duration>,
    sum: [f64; 3],
}

impl Calibrator {
    /// Takes the pose at `now`, or `None` while it is unknown.
    pub(crate) fn update(
        &mut self,
        now: Duration,
        elapsed: Duration,
        gravity: Option<Gravity>,
        options: &CalibrationOptions,
    ) -> Calibration {
        let began = *self.began.get_or_insert(now);
        match gravity {
            Some(gravity)
                if self.mean().is_some_and(|mean| mean.degrees_to(gravity) <= options.tolerance) =>
            {
                self.add(gravity, elapsed.as_secs_f64());
            }
            _ => {
                self.still_since = gravity.map(|_| now);
                self.sum = [0.0; 3];
                if let Some(gravity) = gravity {
                    self.add(gravity, 1e-3);
                }
            }
        }
        match self.still_since.map(|since| now.saturating_sub(since)) {
            Some(held) if held >= options.hold => Calibration::Done,
            _ if now.saturating_sub(began) >= options.time_limit => Calibration::TimedOut,
            held => Calibration::Running(held.map_or(0.0, |held| held.div_duration_f32(options.hold))),
        }
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.began.is_some()
    }

    pub(crate) fn mean(&self) -> Option<Gravity> {
        Gravity::new(self.sum)
    }

    fn add(&mut self, gravity: Gravity, weight: f64) {
        for (sum, part) in self.sum.iter_mut().zip(gravity.to_array()) {
            *sum += part * weight;
        }
    }
}
