//! The chase camera, as the settings and the stage make it.

use glam::{Vec2, Vec3};
use wwm_physics::World;
use wwm_render::{ChaseCamera, ChaseOptions};

use super::{BallView, Seat};
use crate::Settings;
use crate::settings::CameraMode;

/// How fast the player turns the camera, in radians a second.
const TURN_RATE: f32 = 2.4;
/// The share of the tilt that the horizon shows.
const LEAN: f32 = 0.2;

pub(super) fn behind(ball: Vec3, heading: Vec2, settings: &Settings) -> ChaseCamera {
    let heading = if settings.camera == CameraMode::Fixed { Vec2::NEG_Y } else { heading };
    ChaseCamera::new(ball, heading, options(settings))
}

fn options(settings: &Settings) -> ChaseOptions {
    let options = match settings.camera {
        CameraMode::Follow => ChaseOptions::DEFAULT,
        CameraMode::Far => ChaseOptions::DEFAULT.with_distance(7.5),
        CameraMode::Fixed => ChaseOptions::DEFAULT.with_distance(7.5).with_follow_rate(0.0),
    };
    options
        .with_distance(options.distance * settings.camera_distance)
        .with_fov_y(settings.field_of_view.to_radians())
}

impl Seat {
    pub(super) fn follow(
        &mut self,
        seconds: f32,
        ball: &BallView,
        is_grounded: bool,
        obstacles: &World,
        settings: &Settings,
    ) {
        let Self { chase, steering, .. } = self;
        chase.options = options(settings);
        // A ball that rolls toward the camera is seen from higher and further, so that the ground before it shows.
        let approach = ((-chase.to_view(ball.velocity).y - 1.0) / 5.0).clamp(0.0, 1.0);
        chase.options.elevation += approach * 25_f32.to_radians();
        chase.options.distance += approach * 3.5;
        chase.steer(seconds, ball.velocity, steering.turn * TURN_RATE);
        chase.lean(
            seconds,
            steering.tilt * if steering.power && !settings.reduced_motion { LEAN } else { 0.0 },
        );
        // A ball with nothing below it is watched from up here, not followed under the islands.
        let at = ball.position;
        let is_over_sea = || obstacles.cast_ray(at, at - Vec3::Y * 40.0).is_ok_and(|hit| hit.is_none());
        if is_grounded || at.y >= chase.focus().y - 0.8 || !is_over_sea() {
            chase.follow(seconds, at, |to, radius| {
                Some(obstacles.cast_sphere(at, to, radius).ok()??.distance)
            });
        }
    }
}
