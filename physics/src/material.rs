use glam::Vec3;

use crate::error::{Error, bounded, fraction, non_negative, require};
use crate::setters::setters;

/// How a surface treats what touches it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Coulomb friction. Default 0.9. Give walls about 0.1, or a spinning ball climbs them.
    pub friction: f32,
    /// The share of the approach speed that a bounce gives back, from 0 to less than 2. Above 1 it makes
    /// a bumper that answers a hard hit with a harder one. Default 0.25.
    pub bounce: f32,
    /// The steepest gradient on which a ball stays at rest: about 0.02 for wood, 0.1 for carpet and
    /// 0.3 for sand. Default 0.
    pub rolling_resistance: f32,
    /// The same for a ball that spins like a top: the torque against it, over radius times load. Default 0.
    pub spin_resistance: f32,
    /// From 0 to 1: how much of its tilt, torque, brake and damping acts on a ball that stands here. With
    /// 0.25 a ball has about the same top speed, and takes four times as long to reach or lose it. Default 1.
    pub traction: f32,
    /// The least speed, in units/s along the normal, with which a ball or a prop leaves after even the
    /// softest touch: a bumper on a wall, a spring on a floor. Default 0.
    pub kick: f32,
    /// The velocity of a conveyor's belt, along the surface's own axes. Only static meshes and platforms
    /// have belts. Default zero.
    pub conveyor: Vec3,
}

impl Material {
    /// A hard floor with good grip.
    pub const DEFAULT: Self = Self {
        friction: 0.9,
        bounce: 0.25,
        rolling_resistance: 0.0,
        spin_resistance: 0.0,
        traction: 1.0,
        kick: 0.0,
        conveyor: Vec3::ZERO,
    };

    /// A floor on which props slide, and balls are slow to start, turn and stop.
    pub const ICE: Self = Self::DEFAULT.with_friction(0.03).with_traction(0.25);

    setters! {
        with_friction => friction: f32,
        with_bounce => bounce: f32,
        with_rolling_resistance => rolling_resistance: f32,
        with_spin_resistance => spin_resistance: f32,
        with_traction => traction: f32,
        with_kick => kick: f32,
        with_conveyor => conveyor: Vec3,
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        non_negative(self.friction, "friction")?;
        require((0.0..2.0).contains(&self.bounce), "bounce", "from 0 to less than 2")?;
        non_negative(self.rolling_resistance, "rolling_resistance")?;
        non_negative(self.spin_resistance, "spin_resistance")?;
        fraction(self.traction, "traction")?;
        non_negative(self.kick, "kick")?;
        bounded(self.conveyor, "conveyor")
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::DEFAULT
    }
}
