//! The camera that follows a ball.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use wwm_physics::World;
use wwm_render::Camera;

use crate::settings::CameraMode;
use crate::{Settings, Steering};

const FIELD_OF_VIEW: f32 = 70_f32.to_radians();
/// The angles above the ball that are tried, in turn, until no island is in the way.
const ELEVATIONS: [f32; 4] =
    [35_f32.to_radians(), 50_f32.to_radians(), 66_f32.to_radians(), 82_f32.to_radians()];
/// Looking this far above the ball, for each unit of distance, keeps the horizon and the beacon in the picture.
const LOOK_ABOVE: f32 = 0.17;
/// The camera's own size, against walls.
const CLEARANCE: f32 = 0.3;
/// Radians a second: the most that the camera turns by itself, and how fast the player turns it.
const FOLLOW_RATE: f32 = 1.25;
const MANUAL_RATE: f32 = 2.4;
/// The share of the tilt that the horizon shows.
const LEAN: f32 = 0.2;

/// The share of the way that something which settles at `rate` thumbnails in `seconds`.
pub(crate) fn ease(rate: f32, seconds: f32) -> f32 {
    1.0 - (-rate * seconds).exp()
}

#[derive(Clone, Debug)]
pub(crate) struct Chase {
    focus: Vec3,
    /// The angle of the heading in the world's xz plane.
    yaw: f32,
    elevation: f32,
    distance: f32,
    /// The ball's velocity without its bounces.
    drift: Vec2,
    lean: Vec2,
    /// The seconds for which the player's own turning is respected.
    hold: f32,
}

impl Chase {
    pub(crate) fn new(ball: Vec3, heading: Vec2, settings: &Settings) -> Self {
        let heading = if settings.camera == CameraMode::Fixed { Vec2::NEG_Y } else { heading };

        Self {
            focus: ball,
            yaw: heading.to_angle(),
            elevation: ELEVATIONS[0],
            distance: resting_distance(settings),
            drift: Vec2::ZERO,
            lean: Vec2::ZERO,
            hold: 0.0,
        }
    }

    /// The way that the camera faces, as the world's x and z.
    pub(crate) fn heading(&self) -> Vec2 {
        Vec2::from_angle(self.yaw)
    }

    /// Whether the camera is aimed within a diameter of `ball`.
    pub(crate) fn is_at(&self, ball: Vec3) -> bool {
        self.focus.distance(ball) < 1.0
    }

    /// From right and forward to the world's x and z.
    pub(crate) fn to_world(&self, tilt: Vec2) -> Vec2 {
        self.heading().perp() * tilt.x + self.heading() * tilt.y
    }

    /// From the world to right and forward.
    pub(crate) fn to_view(&self, vector: Vec3) -> Vec2 {
        Vec2::new(vector.xz().dot(self.heading().perp()), vector.xz().dot(self.heading()))
    }

    pub(crate) fn steer(&mut self, seconds: f32, velocity: Vec3, input: Steering, settings: &Settings) {
        self.drift = self.drift.lerp(velocity.xz(), ease(2.5, seconds));
        self.hold = if input.turn == 0.0 { self.hold - seconds } else { 1.5 };
        self.yaw += input.turn * MANUAL_RATE * seconds;
        if self.hold <= 0.0 && settings.camera != CameraMode::Fixed {
            let error = (self.drift.to_angle() - self.yaw + PI).rem_euclid(TAU) - PI;
            // A slow ball says little about where it is going, and one that backs up wants no about-turn
            // until it has kept at it.
            let confidence = ((self.drift.length() - 1.5) / 5.0).clamp(0.0, 1.0);
            let is_reversing = error.abs() > 2.3 && self.drift.length() < 7.0;
            let rate = if is_reversing { 0.0 } else { (error * 1.7).clamp(-FOLLOW_RATE, FOLLOW_RATE) };
            self.yaw += rate * confidence * seconds;
        }
        let tilt = if input.power && !settings.reduced_motion { input.tilt } else { Vec2::ZERO };
        self.lean = self.lean.lerp(tilt * LEAN, ease(6.0, seconds));
    }

    pub(crate) fn follow(
        &mut self,
        seconds: f32,
        (ball, is_grounded): (Vec3, bool),
        obstacles: &World,
        settings: &Settings,
    ) {
        // A ball with nothing below it is watched from up here, not followed under the islands.
        let is_doomed = || obstacles.cast_ray(ball, ball - Vec3::Y * 40.0).is_ok_and(|hit| hit.is_none());
        if !is_grounded && ball.y < self.focus.y - 0.8 && is_doomed() {
            return;
        }
        // Height follows slowly, so that a jump shows as a jump and a bump not at all.
        let lag = (ball.y - self.focus.y).abs();
        let height =
            self.focus.y + (ball.y - self.focus.y) * ease(if lag > 1.3 { 14.0 } else { 6.0 }, seconds);
        self.focus = self.focus.lerp(ball, ease(18.0, seconds)).with_y(height);

        let wanted = resting_distance(settings) + 0.07 * self.drift.length();
        let room = |elevation: f32| {
            let hit = obstacles.cast_sphere(ball, self.focus + self.offset(elevation) * wanted, CLEARANCE);
            hit.ok().flatten().map(|hit| hit.distance)
        };
        let elevation =
            ELEVATIONS.into_iter().find(|&elevation| room(elevation).is_none()).unwrap_or(ELEVATIONS[0]);
        let eased = self.elevation
            + (elevation - self.elevation)
                * ease(if elevation > self.elevation { 7.0 } else { 1.5 }, seconds);
        let free = room(eased).map_or(wanted, |distance| distance.max(1.2));
        self.elevation = eased;
        self.distance +=
            (free - self.distance) * ease(if free < self.distance { 25.0 } else { 3.0 }, seconds);
    }

    fn offset(&self, elevation: f32) -> Vec3 {
        let back = -self.heading() * elevation.cos();
        Vec3::new(back.x, elevation.sin(), back.y)
    }

    pub(crate) fn camera(&self) -> Camera {
        let forward = Vec3::new(self.heading().x, 0.0, self.heading().y);
        let eye = self.focus + self.offset(self.elevation - self.lean.y * 0.5) * self.distance;
        let target =
            self.focus + Vec3::Y * (LOOK_ABOVE * self.distance * self.elevation.cos() / ELEVATIONS[0].cos());
        // The floor seems to dip on the side that the ball is sent to.
        let up = Quat::from_axis_angle(forward, -self.lean.x) * Vec3::Y;
        Camera::new(eye, target).with_up(up).with_fov_y(FIELD_OF_VIEW)
    }
}

fn resting_distance(settings: &Settings) -> f32 {
    if settings.camera == CameraMode::Follow { 4.9 } else { 7.5 }
}

/// The camera `share` of the way from one to another.
pub(crate) fn blend(from: &Camera, to: &Camera, share: f32) -> Camera {
    let share = share.clamp(0.0, 1.0);
    let share = share * share * (3.0 - 2.0 * share);
    Camera::new(from.eye.lerp(to.eye, share), from.target.lerp(to.target, share))
        .with_up(from.up.lerp(to.up, share).normalize_or(to.up))
        .with_fov_y(from.fov_y + (to.fov_y - from.fov_y) * share)
}
