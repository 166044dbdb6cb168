//! A predictor's choices.

use std::time::Duration;

use crate::setters::setters;

/// A [`Predictor`](crate::Predictor)'s choices.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PredictorOptions {
    /// How far prediction runs beyond the server's newest frame before it stops and waits. This bounds the steps
    /// in one update. Default: 1 s.
    pub max_ahead: Duration,
    /// The time in which half of a correction is shown. Zero shows it at once. Default: 80 ms.
    pub half_life: Duration,
    /// A greater correction is a teleport, and is shown at once. Default: 4.
    pub snap_distance: f32,
}

impl PredictorOptions {
    /// For bodies about one unit wide.
    pub const DEFAULT: Self =
        Self { max_ahead: Duration::from_secs(1), half_life: Duration::from_millis(80), snap_distance: 4.0 };

    setters! {
        with_max_ahead => max_ahead: Duration,
        with_half_life => half_life: Duration,
        with_snap_distance => snap_distance: f32,
    }
}

impl Default for PredictorOptions {
    fn default() -> Self {
        Self::DEFAULT
    }
}
