use glam::Vec3;

use crate::Color;
use crate::instances::Instance;
use crate::setters::setters;

/// A shower of sparks, flown wholly by the vertex shader. All live bursts share one draw call.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Burst {
    /// Where it starts.
    pub position: Vec3,
    /// When it starts, on the clock of [`Frame::time`](crate::Frame::time). It may lie ahead.
    pub start: f32,
    /// The colours of the outer sparks and of the slower inner ones.
    pub colors: [Color; 2],
    /// The number of sparks, up to [`Burst::MAX_SPARKS`].
    pub sparks: u32,
    /// Their speed at the start, in units a second.
    pub speed: f32,
    /// Upward speed added to all, as a share of `speed`: 0 makes a sphere, 1 or more a fountain.
    pub lift: f32,
    /// Downward acceleration.
    pub gravity: f32,
    /// The rate at which air slows them, per second.
    pub drag: f32,
    /// Seconds until the last has faded.
    pub lifetime: f32,
    /// A spark's radius.
    pub size: f32,
    /// The length of its streak, in seconds of flight.
    pub trail: f32,
    /// From 0 to 1.
    pub glow: f32,
}

impl Burst {
    /// The most sparks in one burst.
    pub const MAX_SPARKS: u32 = 1024;

    /// A firework shell about 10 units across.
    pub const fn firework(position: Vec3, start: f32, colors: [Color; 2]) -> Self {
        Self {
            position,
            start,
            colors,
            sparks: 180,
            speed: 13.0,
            lift: 0.0,
            gravity: 3.5,
            drag: 2.4,
            lifetime: 1.9,
            size: 0.085,
            trail: 0.22,
            glow: 0.8,
        }
    }

    /// A fountain of drops about 6 units high.
    pub const fn splash(position: Vec3, start: f32, colors: [Color; 2]) -> Self {
        let shell = Self::firework(position, start, colors);
        Self {
            speed: 8.0,
            lift: 1.6,
            gravity: 26.0,
            drag: 0.6,
            lifetime: 1.5,
            size: 0.2,
            trail: 0.03,
            glow: 0.0,
            ..shell
        }
    }

    setters!(
        with_sparks => sparks: u32,
        with_speed => speed: f32,
        with_lift => lift: f32,
        with_gravity => gravity: f32,
        with_drag => drag: f32,
        with_lifetime => lifetime: f32,
        with_size => size: f32,
        with_trail => trail: f32,
        with_glow => glow: f32,
    );

    pub(crate) fn spark_count(&self) -> u32 {
        self.sparks.min(Self::MAX_SPARKS)
    }

    pub(crate) fn instance(&self, time: f32) -> Instance {
        let seed = (self.start.to_bits() ^ self.position.x.to_bits()) % 1021;
        let [[r, g, b, _], [inner_r, inner_g, inner_b, _]] = self.colors.map(Color::to_floats);
        [
            self.position.extend(time - self.start).into(),
            // The shader divides by the drag.
            [self.speed, self.gravity, self.drag.max(0.01), self.lifetime],
            [self.size, self.lift, seed as f32, self.spark_count() as f32],
            [r, g, b, self.glow],
            [inner_r, inner_g, inner_b, self.trail],
        ]
    }
}
