use glam::Vec3;

use crate::error::{Error, bounded, non_negative, positive};
use crate::setters::setters;
use crate::{BallOptions, BallState, Material};

/// Names a prop of one [`World`](crate::World): a convex body that is pushed, tips and stacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PropId(pub(crate) u64);

/// Where a prop is and how it moves. `position` is its shape's origin, and `velocity` that of its
/// centre of mass; they are different points only for a hull.
pub type PropState = BallState;

/// How a prop moves. The defaults are a crate that the default ball can push along.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PropOptions {
    /// Spread evenly through the shape. Default 0.5.
    pub mass: f32,
    /// This prop's own gravity, in units/s². Default 46 along -y, as for a ball.
    pub gravity: Vec3,
    /// The rate, per second, at which velocity fades. Default 0.1.
    pub damping: f32,
    /// The rate, per second, at which spin fades, which also stops a rolling barrel. Default 0.5.
    pub spin_damping: f32,
    /// Slower impacts, in units/s, do not bounce. Default 2.
    pub min_impact_speed: f32,
    /// Where a prop touches anything, the lesser friction counts and the bounces are averaged.
    /// Default: friction 0.4, no bounce.
    pub material: Material,
}

impl PropOptions {
    /// The defaults listed on each field.
    pub const DEFAULT: Self = Self {
        mass: 0.5,
        gravity: BallOptions::DEFAULT.gravity,
        damping: 0.1,
        spin_damping: 0.5,
        min_impact_speed: 2.0,
        material: Material::DEFAULT.with_friction(0.4).with_bounce(0.0),
    };

    setters! {
        with_mass => mass: f32,
        with_gravity => gravity: Vec3,
        with_damping => damping: f32,
        with_spin_damping => spin_damping: f32,
        with_min_impact_speed => min_impact_speed: f32,
        with_material => material: Material,
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        positive(self.mass, "mass")?;
        bounded(self.gravity, "gravity")?;
        non_negative(self.damping, "damping")?;
        non_negative(self.spin_damping, "spin_damping")?;
        non_negative(self.min_impact_speed, "min_impact_speed")?;
        self.material.validate()
    }
}

impl Default for PropOptions {
    fn default() -> Self {
        Self::DEFAULT
    }
}
