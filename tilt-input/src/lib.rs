#![doc = include_str!("../README.md")]
#![no_std]

mod calibration;
mod filter;
mod gravity;
#[cfg(feature = "serde")]
mod message;
mod neutral;
mod quirks;
mod sample;
mod setters;
mod stick;
mod tilt;

pub use calibration::{Calibration, CalibrationOptions};
pub use filter::{Ema, Filter, OneEuro};
pub use gravity::Gravity;
#[cfg(feature = "serde")]
pub use message::Message;
pub use neutral::Neutral;
pub use quirks::Quirks;
pub use sample::{Reading, Sample, ScreenAngle};
pub use stick::{Keys, Response, Stick};
pub use tilt::{Health, Tilt, TiltOptions};

/// The source of an ES module that gathers samples in a browser: permission, fallback and heartbeat.
/// Serve it as `text/javascript`.
pub const SENSOR_JS: &str = include_str!("../js/sensor.js");
