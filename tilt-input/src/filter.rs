//! Smoothing by elapsed time, so that it feels the same at any sample rate.

use core::f64::consts::TAU;
use core::time::Duration;

/// An exponential moving average.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ema {
    time_constant: Duration,
    value: Option<f64>,
}

impl Ema {
    /// A filter that covers 63% of a step in `time_constant`.
    pub const fn new(time_constant: Duration) -> Self {
        Self { time_constant, value: None }
    }

    /// Takes a value `elapsed` after the last, and returns the smooth one. One that is not finite is ignored.
    pub fn filter(&mut self, elapsed: Duration, value: f64) -> f64 {
        let share = 1.0 - libm::exp(-elapsed.div_duration_f64(self.time_constant));
        advance(&mut self.value, value, share)
    }
}

/// The 1€ filter of Casiez, Roussel and Vogel (CHI 2012): heavy smoothing at rest, little lag in motion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OneEuro {
    min_cutoff: f64,
    beta: f64,
    derivative_cutoff: f64,
    value: Option<f64>,
    speed: f64,
}

impl OneEuro {
    /// `min_cutoff`, in hertz, rules at rest: lower it against jitter. `beta` is the hertz added for each
    /// unit a second of speed: raise it against lag.
    pub const fn new(min_cutoff: f64, beta: f64) -> Self {
        Self { min_cutoff, beta, derivative_cutoff: 1.0, value: None, speed: 0.0 }
    }

    /// Sets the cutoff for the estimate of speed, in hertz. Default: 1.
    #[must_use]
    pub const fn with_derivative_cutoff(self, derivative_cutoff: f64) -> Self {
        Self { derivative_cutoff, ..self }
    }

    /// Takes a value `elapsed` after the last, and returns the smooth one. One that is not finite is ignored.
    pub fn filter(&mut self, elapsed: Duration, value: f64) -> f64 {
        let seconds = elapsed.as_secs_f64();
        let share = |cutoff: f64| 1.0 / (1.0 + 1.0 / (TAU * cutoff * seconds));
        if let Some(old) = self.value {
            self.speed =
                advance(&mut Some(self.speed), (value - old) / seconds, share(self.derivative_cutoff));
        }
        advance(&mut self.value, value, share(self.min_cutoff + self.beta * self.speed.abs()))
    }
}

/// Moves `state` by `share` of the way to `value`. The state stays finite whatever comes in.
fn advance(state: &mut Option<f64>, value: f64, share: f64) -> f64 {
    let share = if share.is_nan() { 1.0 } else { share.clamp(0.0, 1.0) };
    let next = state.map_or(value, |old| old * (1.0 - share) + value * share);
    if next.is_finite() {
        *state = Some(next);
    }
    state.unwrap_or(0.0)
}

/// A choice of filter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Filter {
    /// No smoothing.
    None,
    /// The same smoothing at any speed.
    Ema(Ema),
    /// Less smoothing in fast motion.
    OneEuro(OneEuro),
}

impl Filter {
    /// A 1€ filter tuned for a hand's tilt in degrees.
    pub const DEFAULT: Self = Self::OneEuro(OneEuro::new(1.0, 0.15));

    /// Takes a value `elapsed` after the last, and returns the smooth one.
    pub fn filter(&mut self, elapsed: Duration, value: f64) -> f64 {
        match self {
            Self::None => advance(&mut None, value, 1.0),
            Self::Ema(ema) => ema.filter(elapsed, value),
            Self::OneEuro(one_euro) => one_euro.filter(elapsed, value),
        }
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self::DEFAULT
    }
}
