use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use crate::Camera;
use crate::setters::setters;

/// The steeper angles that are tried, in turn, until nothing is in the way.
const STEEPER: [f32; 3] = [50_f32.to_radians(), 66_f32.to_radians(), 82_f32.to_radians()];
/// Looking this far above the subject, for each unit of distance, keeps the horizon in the picture.
const LOOK_ABOVE: f32 = 0.17;
/// The camera's own radius, against walls.
const CLEARANCE: f32 = 0.3;
/// The seconds for which the player's own turning is respected.
const HOLD_SECONDS: f32 = 1.5;

/// How a [`ChaseCamera`] follows. Lengths and speeds suit a subject that is about one unit across.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChaseOptions {
    /// How far it is from a subject at rest. Default 4.9.
    pub distance: f32,
    /// The angle above the subject, in radians, while nothing is in the way. Default 35°.
    pub elevation: f32,
    /// The vertical field of view in radians. Default 70°.
    pub fov_y: f32,
    /// The most radians a second by which it turns to get behind a moving subject; 0 never turns it. Default 1.25.
    pub follow_rate: f32,
}

impl ChaseOptions {
    /// Close behind a rolling ball.
    pub const DEFAULT: Self =
        Self { distance: 4.9, elevation: 35_f32.to_radians(), fov_y: 70_f32.to_radians(), follow_rate: 1.25 };

    setters!(
        with_distance => distance: f32,
        with_elevation => elevation: f32,
        with_fov_y => fov_y: f32,
        with_follow_rate => follow_rate: f32,
    );
}

impl Default for ChaseOptions {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// A camera that follows something from behind, the same at any frame rate. It ignores bumps, turns only for motion
/// that lasts, and rises or closes in when a wall is in the way.
///
/// ```
/// use wwm_render::glam::{Vec2, Vec3};
/// use wwm_render::{ChaseCamera, ChaseOptions};
///
/// let mut chase = ChaseCamera::new(Vec3::ZERO, Vec2::NEG_Y, ChaseOptions::DEFAULT);
/// let velocity = Vec3::X * 8.0;
/// for frame in 0..300 {
///     chase.steer(1.0 / 60.0, velocity, 0.0);
///     chase.follow(1.0 / 60.0, velocity * frame as f32 / 60.0, |_to, _radius| None);
/// }
/// assert!(chase.heading().x > 0.99 && chase.camera().eye.x < chase.focus().x);
/// ```
#[derive(Clone, Debug)]
pub struct ChaseCamera {
    /// How it follows. They may be changed at any time.
    pub options: ChaseOptions,
    focus: Vec3,
    /// The angle of the heading in the world's xz plane.
    yaw: f32,
    elevation: f32,
    distance: f32,
    /// The subject's velocity without its bounces.
    drift: Vec2,
    lean: Vec2,
    /// The seconds until it turns by itself again.
    hold: f32,
}

impl ChaseCamera {
    /// A camera at rest behind `subject`, facing `heading`: the world's x and z.
    pub fn new(subject: Vec3, heading: Vec2, options: ChaseOptions) -> Self {
        let ChaseOptions { elevation, distance, .. } = options;
        Self {
            options,
            focus: subject,
            yaw: heading.to_angle(),
            elevation,
            distance,
            drift: Vec2::ZERO,
            lean: Vec2::ZERO,
            hold: 0.0,
        }
    }

    /// The point that it follows, which lags a little behind the subject.
    pub fn focus(&self) -> Vec3 {
        self.focus
    }

    /// The way that it faces, as the world's x and z.
    pub fn heading(&self) -> Vec2 {
        Vec2::from_angle(self.yaw)
    }

    /// Turns a stick's right and forward into the world's x and z.
    pub fn to_world(&self, stick: Vec2) -> Vec2 {
        self.heading().perp() * stick.x + self.heading() * stick.y
    }

    /// Turns a vector of the world into right and forward.
    pub fn to_view(&self, vector: Vec3) -> Vec2 {
        Vec2::new(vector.xz().dot(self.heading().perp()), vector.xz().dot(self.heading()))
    }

    /// Turns toward the subject's `velocity` for `seconds`, or by the player's `turn`: radians a second to the right.
    pub fn steer(&mut self, seconds: f32, velocity: Vec3, turn: f32) {
        self.drift = self.drift.lerp(velocity.xz(), ease(2.5, seconds));
        self.hold = if turn == 0.0 { self.hold - seconds } else { HOLD_SECONDS };
        self.yaw += turn * seconds;
        let error = (self.drift.to_angle() - self.yaw + PI).rem_euclid(TAU) - PI;
        // A slow subject says little about where it is going, and one that backs up wants no about-turn until it
        // has kept at it.
        let confidence = ((self.drift.length() - 1.5) / 5.0).clamp(0.0, 1.0);
        let is_reversing = error.abs() > 2.3 && self.drift.length() < 7.0;
        if self.hold <= 0.0 && !is_reversing {
            let most = self.options.follow_rate.max(0.0);
            self.yaw += (error * 1.7).clamp(-most, most) * confidence * seconds;
        }
    }

    /// Eases toward a tilt of the horizon, in radians to the right and forward, as if the floor dipped that way.
    pub fn lean(&mut self, seconds: f32, tilt: Vec2) {
        self.lean = self.lean.lerp(tilt, ease(6.0, seconds));
    }

    /// Moves after `subject` for `seconds`. `cast` sweeps a sphere of the given radius from the subject to the given
    /// point, and returns how far it got if it hit a wall.
    pub fn follow(&mut self, seconds: f32, subject: Vec3, mut cast: impl FnMut(Vec3, f32) -> Option<f32>) {
        // Height follows slowly, so that a jump shows as a jump and a bump not at all.
        let rise = subject.y - self.focus.y;
        let height = self.focus.y + rise * ease(if rise.abs() > 1.3 { 14.0 } else { 6.0 }, seconds);
        self.focus = self.focus.lerp(subject, ease(18.0, seconds)).with_y(height);

        let wanted = self.options.distance + 0.07 * self.drift.length();
        let mut room = |elevation: f32| cast(self.focus + self.offset(elevation) * wanted, CLEARANCE);
        let resting = self.options.elevation;
        let mut tried = [resting].into_iter().chain(STEEPER.into_iter().filter(|&angle| angle > resting));
        let clear = tried.find(|&elevation| room(elevation).is_none()).unwrap_or(resting);
        let elevation = self.elevation
            + (clear - self.elevation) * ease(if clear > self.elevation { 7.0 } else { 1.5 }, seconds);
        let free = room(elevation).map_or(wanted, |distance| distance.max(1.2));
        self.elevation = elevation;
        self.distance +=
            (free - self.distance) * ease(if free < self.distance { 25.0 } else { 3.0 }, seconds);
    }

    /// The camera to draw with.
    pub fn camera(&self) -> Camera {
        let forward = Vec3::new(self.heading().x, 0.0, self.heading().y);
        let eye = self.focus + self.offset(self.elevation - self.lean.y * 0.5) * self.distance;
        let above = LOOK_ABOVE * self.distance * self.elevation.cos() / ChaseOptions::DEFAULT.elevation.cos();
        let up = Quat::from_axis_angle(forward, -self.lean.x) * Vec3::Y;
        Camera::new(eye, self.focus + Vec3::Y * above).with_up(up).with_fov_y(self.options.fov_y)
    }

    fn offset(&self, elevation: f32) -> Vec3 {
        let back = -self.heading() * elevation.cos();
        Vec3::new(back.x, elevation.sin(), back.y)
    }
}

/// The share of the way that something which settles at `rate` covers in `seconds`.
fn ease(rate: f32, seconds: f32) -> f32 {
    1.0 - (-rate * seconds).exp()
}
