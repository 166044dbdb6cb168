//! From a player's control to forces: tilt, brake, resistance and the timing of jumps.

use glam::Vec3;

use crate::{BallOptions, BallState, Body, Control};

/// A solid sphere's moment of inertia, over mass times radius squared.
pub(crate) const INERTIA_SHARE: f32 = 2.0 / 5.0;

/// The contact that bore most of a ball's load in the last step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Support {
    pub normal: Vec3,
    /// The force along the normal.
    pub load: f32,
    pub surface_spin: Vec3,
    pub rolling_resistance: f32,
    pub spin_resistance: f32,
}

/// The most level contact that a ball stood on in the last step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footing {
    pub ground: Body,
    /// How fast the ground was rising.
    pub rise: f32,
    pub traction: f32,
    /// The velocity of a conveyor's belt, or zero.
    pub belt: Vec3,
}

pub(crate) fn tilted_gravity(options: &BallOptions, up: Vec3, tilt: Vec3) -> Vec3 {
    let (toward, angle) = tilt.reject_from_normalized(up).normalize_and_length();
    let (sin, cos) = libm::sincosf(angle.min(std::f32::consts::FRAC_PI_2));
    options.gravity * cos + toward * (options.gravity.length() * sin)
}

/// Lets a velocity fade toward the belt's. By friction alone a ball would mostly spin on a conveyor, and
/// travel at only 2/7 of its speed.
pub(crate) fn damped(velocity: Vec3, belt: Vec3, fade: f32) -> Vec3 {
    if belt == Vec3::ZERO { velocity / (1.0 + fade) } else { belt + (velocity - belt) / (1.0 + fade) }
}

pub(crate) fn spin_damping(options: &BallOptions, control: &Control) -> f32 {
    options.damping + (options.brake_damping - options.damping) * control.brake
}

/// The torque with which a surface resists rolling and spinning: the one that would stop the ball
/// within this step, as far as the material allows. A ball therefore rests on a slight slope, and
/// does not creep.
pub(crate) fn resistance(
    options: &BallOptions,
    state: &BallState,
    support: &Support,
    (force, torque): (Vec3, Vec3),
    seconds: f32,
) -> Vec3 {
    let Support { normal, load, .. } = *support;
    let mass_moment = options.mass * options.radius * options.radius;
    let spin = state.spin - support.surface_spin;
    // A rolling ball turns about its point of contact.
    let rolling = (spin * ((1.0 + INERTIA_SHARE) * mass_moment / seconds) + torque)
        .reject_from_normalized(normal)
        + (normal * options.radius).cross(force);
    let spinning = (spin * (INERTIA_SHARE * mass_moment / seconds) + torque).project_onto_normalized(normal);
    let lever = load * options.radius;
    -rolling.clamp_length_max(support.rolling_resistance * lever)
        - spinning.clamp_length_max(support.spin_resistance * lever)
}

/// Forgives a jump that is asked for slightly too late or too early.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JumpTimer {
    seconds_since_ground: Option<f32>,
    seconds_since_request: Option<f32>,
    /// How fast the ground was rising: a jump off a lift adds to that.
    ground_rise: f32,
}

impl JumpTimer {
    pub(crate) fn request(&mut self) {
        self.seconds_since_request = Some(0.0);
    }

    pub(crate) fn touch_ground(&mut self, rise: f32) {
        self.seconds_since_ground = Some(0.0);
        self.ground_rise = rise.max(0.0);
    }

    /// Returns the upward speed if the ball jumps in this step.
    pub(crate) fn step(&mut self, options: &BallOptions, seconds: f32) -> Option<f32> {
        if self.seconds_since_ground.is_some() && self.seconds_since_request.is_some() {
            return Some(options.jump_speed + std::mem::take(self).ground_rise);
        }
        let age = |since: Option<f32>, limit: f32| since.map(|s| s + seconds).filter(|&s| s <= limit);
        self.seconds_since_ground = age(self.seconds_since_ground, options.jump_grace);
        self.seconds_since_request = age(self.seconds_since_request, options.jump_buffer);
        None
    }
}
