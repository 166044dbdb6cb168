use glam::{Quat, Vec3};

use crate::error::{Error, bounded, fraction, non_negative, positive, require};
use crate::{Material, Pose};

/// Names a ball of one [`World`](crate::World). Never reused; ordered as the balls were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BallId(pub(crate) u64);

/// How a ball moves. The defaults are a lively arcade marble, one unit across, with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BallOptions {
    /// Default 0.5.
    pub radius: f32,
    /// Matters only between balls, and for [`Control::torque`]. Default 1.
    pub mass: f32,
    /// This ball's own gravity, in units/s². Its opposite is "up". Default 46 along -y.
    pub gravity: Vec3,
    /// The rate, per second, at which velocity and spin fade, in the air too. Default 1.2.
    pub damping: f32,
    /// The rate, per second, at which spin fades under full [`Control::brake`]. Default 4.6.
    pub brake_damping: f32,
    /// The upward speed that a jump gives, in units/s. Default 16.7, which rises about 2.3 units.
    pub jump_speed: f32,
    /// For how many seconds after leaving the ground a jump still works. Default 0.1.
    pub jump_grace: f32,
    /// For how many seconds a jump asked for in the air waits for a landing. Default 0.1.
    pub jump_buffer: f32,
    /// The steepest slope that counts as ground, in radians. Default 50°.
    pub max_slope: f32,
    /// Slower impacts, in units/s, neither bounce nor make a [`Contact`](crate::Contact). Default 1.
    pub min_impact_speed: f32,
    /// Friction and bounce against other balls: the two are averaged. Against a surface, the
    /// surface's material alone counts. Default: friction 0.2, bounce 0.6.
    pub material: Material,
}

impl BallOptions {
    /// The defaults listed on each field.
    pub const DEFAULT: Self = Self {
        radius: 0.5,
        mass: 1.0,
        gravity: Vec3::new(0.0, -46.0, 0.0),
        damping: 1.2,
        brake_damping: 4.6,
        jump_speed: 16.7,
        jump_grace: 0.1,
        jump_buffer: 0.1,
        max_slope: 50_f32.to_radians(),
        min_impact_speed: 1.0,
        material: Material::DEFAULT.with_friction(0.2).with_bounce(0.6),
    };

    /// Sets [`radius`](Self::radius).
    pub const fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets [`mass`](Self::mass).
    pub const fn with_mass(self, mass: f32) -> Self {
        Self { mass, ..self }
    }

    /// Sets [`gravity`](Self::gravity).
    pub const fn with_gravity(self, gravity: Vec3) -> Self {
        Self { gravity, ..self }
    }

    /// Sets [`damping`](Self::damping) and [`brake_damping`](Self::brake_damping).
    pub const fn with_damping(self, damping: f32, brake_damping: f32) -> Self {
        Self { damping, brake_damping, ..self }
    }

    /// Sets [`jump_speed`](Self::jump_speed), [`jump_grace`](Self::jump_grace) and
    /// [`jump_buffer`](Self::jump_buffer).
    pub const fn with_jump(self, speed: f32, grace: f32, buffer: f32) -> Self {
        Self { jump_speed: speed, jump_grace: grace, jump_buffer: buffer, ..self }
    }

    /// Sets [`max_slope`](Self::max_slope).
    pub const fn with_max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// Sets [`min_impact_speed`](Self::min_impact_speed).
    pub const fn with_min_impact_speed(self, min_impact_speed: f32) -> Self {
        Self { min_impact_speed, ..self }
    }

    /// Sets [`material`](Self::material).
    pub const fn with_material(self, material: Material) -> Self {
        Self { material, ..self }
    }

    pub(crate) fn up(&self) -> Vec3 {
        (-self.gravity).normalize_or(Vec3::Y)
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        positive(self.radius, "radius")?;
        positive(self.mass, "mass")?;
        bounded(self.gravity, "gravity")?;
        non_negative(self.damping, "damping")?;
        non_negative(self.brake_damping, "brake_damping")?;
        non_negative(self.jump_speed, "jump_speed")?;
        non_negative(self.jump_grace, "jump_grace")?;
        non_negative(self.jump_buffer, "jump_buffer")?;
        non_negative(self.min_impact_speed, "min_impact_speed")?;
        require((0.0..=std::f32::consts::PI).contains(&self.max_slope), "max_slope", "from 0 to π")?;
        self.material.validate()
    }
}

impl Default for BallOptions {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// What the player does to a ball. It stays in force until it is set again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Control {
    /// Turns gravity toward this world direction, by the vector's length in radians (a quarter turn
    /// at most). The part along gravity is ignored.
    pub tilt: Vec3,
    /// Spins the ball about this world axis, as a motor inside it would.
    pub torque: Vec3,
    /// From 0 to 1: how far the damping of spin moves to [`BallOptions::brake_damping`].
    pub brake: f32,
}

impl Control {
    /// Hands off.
    pub const DEFAULT: Self = Self { tilt: Vec3::ZERO, torque: Vec3::ZERO, brake: 0.0 };

    /// Sets [`tilt`](Self::tilt).
    pub const fn with_tilt(self, tilt: Vec3) -> Self {
        Self { tilt, ..self }
    }

    /// Sets [`torque`](Self::torque).
    pub const fn with_torque(self, torque: Vec3) -> Self {
        Self { torque, ..self }
    }

    /// Sets [`brake`](Self::brake).
    pub const fn with_brake(self, brake: f32) -> Self {
        Self { brake, ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        bounded(self.tilt, "tilt")?;
        bounded(self.torque, "torque")?;
        fraction(self.brake, "brake")
    }
}

/// Where a ball is and how it moves: plain data, fit for a network.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BallState {
    /// Its centre.
    pub position: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// In units/s.
    pub velocity: Vec3,
    /// The axis of rotation, with a length in radians/s.
    pub spin: Vec3,
}

impl BallState {
    /// At rest at `position`.
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, velocity: Vec3::ZERO, spin: Vec3::ZERO }
    }

    /// Sets [`rotation`](Self::rotation).
    pub const fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Sets [`velocity`](Self::velocity).
    pub const fn with_velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Sets [`spin`](Self::spin).
    pub const fn with_spin(self, spin: Vec3) -> Self {
        Self { spin, ..self }
    }

    /// The part that is drawn.
    pub const fn pose(&self) -> Pose {
        Pose::new(self.position, self.rotation)
    }
}
