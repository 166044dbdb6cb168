//! What changes every tick: quantised, delta-coded and interpolated.

mod bits;
mod buffer;
mod codec;
mod frame;
mod frame_codec;
mod interpolate;
pub(crate) mod rotation;
pub(crate) mod vector;

pub use buffer::MotionBuffer;
pub(crate) use codec::assert_within_limits;
pub use codec::{MAX_BODIES, MAX_VALUES, MotionDecoder, MotionEncoder};
pub use frame::{Frame, RigidBody};
pub(crate) use frame_codec::{FrameDecoder, FrameEncoder};
pub use interpolate::Interpolator;

use crate::setters::setters;

/// One moving thing. Lengths are in the game's own unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// The place of the body's centre.
    pub position: [f32; 3],
    /// Units a second.
    pub velocity: [f32; 3],
    /// A unit quaternion: x, y, z, w.
    pub rotation: [f32; 4],
}

impl Default for Body {
    fn default() -> Self {
        Self { position: [0.0; 3], velocity: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0] }
    }
}

/// Everything that moves, at one tick. A thing is known by its index; for things that come and go, use a [`Frame`].
#[derive(Debug, Default, PartialEq)]
pub struct Motion {
    /// The tick that it shows. A tick lower than the one before starts a new timeline.
    pub tick: u32,
    /// At most [`MAX_BODIES`]. One at rest costs a bit.
    pub bodies: Vec<Body>,
    /// Single numbers, such as the heights of lifts: at most [`MAX_VALUES`]. An unchanged one costs a bit.
    pub values: Vec<f32>,
}

impl Clone for Motion {
    fn clone(&self) -> Self {
        Self { tick: self.tick, bodies: self.bodies.clone(), values: self.values.clone() }
    }

    /// Keeps the allocations: this runs every tick.
    fn clone_from(&mut self, source: &Self) {
        self.tick = source.tick;
        self.bodies.clone_from(&source.bodies);
        self.values.clone_from(&source.values);
    }
}

/// The precision of packed motion. Numbers beyond 2³¹ steps saturate, and NaN becomes zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MotionFormat {
    /// Ticks a second. A server that runs at another rate measures it, and tells its clients. Default: 60.
    pub tick_rate: f32,
    /// The grid of positions. Default: 0.01.
    pub position_step: f32,
    /// The grid of velocities. Default: 0.01.
    pub velocity_step: f32,
    /// The grid of single values. Default: 0.01.
    pub value_step: f32,
    /// Bits for each of three quaternion components, 4 to 20. Default: 9, which is within 0.6°.
    pub rotation_bits: u32,
}

impl MotionFormat {
    /// A precision that suits networks, for bodies about one unit wide.
    pub const DEFAULT: Self = Self {
        tick_rate: 60.0,
        position_step: 0.01,
        velocity_step: 0.01,
        value_step: 0.01,
        rotation_bits: 9,
    };

    /// Finer than any eye, for links where bytes are free.
    pub const FINE: Self = Self {
        position_step: 1e-4,
        velocity_step: 1e-4,
        value_step: 1e-4,
        rotation_bits: 16,
        ..Self::DEFAULT
    };

    setters! {
        with_tick_rate => tick_rate: f32,
        with_position_step => position_step: f32,
        with_velocity_step => velocity_step: f32,
        with_value_step => value_step: f32,
        with_rotation_bits => rotation_bits: u32,
    }

    /// Whether the rate and steps lie between 10⁻⁹ and 10⁹, and the bits are in range.
    pub fn is_valid(&self) -> bool {
        let numbers = [self.tick_rate, self.position_step, self.velocity_step, self.value_step];
        numbers.iter().all(|number| (1e-9..=1e9).contains(number)) && (4..=20).contains(&self.rotation_bits)
    }
}

impl Default for MotionFormat {
    fn default() -> Self {
        Self::DEFAULT
    }
}
