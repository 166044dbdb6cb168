use glam::{Quat, Vec3};

use crate::error::{Error, bounded, fraction, non_negative, positive, require};
use crate::setters::setters;
use crate::{Material, Pose};

/// Names a ball of one [`World`](crate::World). Ids are ordered as the balls were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BallId(pub(crate) u64);

/// How a ball moves. The defaults are a lively arcade marble, one unit across, with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BallOptions {
    /// Half the ball's width. Default 0.5.
    pub radius: f32,
    /// Matters against balls and props, and for torques, forces and impulses. Default 1.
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

    setters! {
        with_radius => radius: f32,
        with_mass => mass: f32,
        with_gravity => gravity: Vec3,
        with_damping => damping: f32,
        with_brake_damping => brake_damping: f32,
        with_jump_speed => jump_speed: f32,
        with_jump_grace => jump_grace: f32,
        with_jump_buffer => jump_buffer: f32,
        with_max_slope => max_slope: f32,
        with_min_impact_speed => min_impact_speed: f32,
        with_material => material: Material,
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
    /// No tilt, torque or brake.
    pub const DEFAULT: Self = Self { tilt: Vec3::ZERO, torque: Vec3::ZERO, brake: 0.0 };

    setters! {
        with_tilt => tilt: Vec3,
        with_torque => torque: Vec3,
        with_brake => brake: f32,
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
    /// The ball's centre.
    pub position: Vec3,
    /// Its orientation, as a unit quaternion.
    pub rotation: Quat,
    /// The velocity of its centre, in units/s.
    pub velocity: Vec3,
    /// The axis of rotation, with a length in radians/s.
    pub spin: Vec3,
}

impl BallState {
    /// At rest at `position`.
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, velocity: Vec3::ZERO, spin: Vec3::ZERO }
    }

    setters! {
        with_rotation => rotation: Quat,
        with_velocity => velocity: Vec3,
        with_spin => spin: Vec3,
    }

    /// The part that is drawn.
    pub const fn pose(&self) -> Pose {
        Pose::new(self.position, self.rotation)
    }

    pub(crate) fn checked(&self) -> Result<parry3d::math::Pose, Error> {
        let pose = self.pose().checked()?;
        bounded(self.velocity, "velocity")?;
        bounded(self.spin, "spin")?;
        Ok(pose)
    }
}
