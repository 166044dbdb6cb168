//! Cameras that frame a whole stage.

use std::f32::consts::{PI, TAU};

use glam::{BVec3, Quat, Vec2, Vec3, Vec3Swizzles};
use wwm_maze_core::Stage;
use wwm_render::Camera;

use super::opening::{self, DIVE, LYING_DOWN, ease, share};

const OVERVIEW_FOV: f32 = 40.0 * PI / 180.0;

/// How much of the world a stage takes up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    /// The page's size along x and z.
    pub(super) page: Vec2,
    /// The corners of the box around the islands' tops.
    pub(super) low: Vec3,
    pub(super) high: Vec3,
}

impl Extent {
    pub(super) fn of(stage: &Stage) -> Self {
        let page = stage.to_world(Vec2::new(stage.width as f32, stage.height as f32), 0.0);
        let coasts = (stage.islands.iter())
            .flat_map(|island| island.outline.iter().map(|&at| stage.to_world(at, island.height)));
        let low = coasts.clone().reduce(Vec3::min).unwrap_or(Vec3::ZERO);
        Self { page: page.xz(), low, high: coasts.reduce(Vec3::max).unwrap_or(page) }
    }
}

/// A camera as its place on a sphere around its target. These numbers blend into a smooth flight.
#[derive(Clone, Copy, Debug)]
struct Orbit {
    target: Vec3,
    /// 0 looks toward the top of the page.
    yaw: f32,
    /// Above the horizon.
    pitch: f32,
    distance: f32,
    fov: f32,
}

impl Orbit {
    fn of(camera: &Camera) -> Self {
        let back = camera.eye - camera.target;
        let yaw = back.x.atan2(back.z);
        let pitch = back.y.atan2(back.xz().length());
        Self { target: camera.target, yaw, pitch, distance: back.length().max(0.01), fov: camera.fov_y }
    }

    /// The nearest view of `target` from this direction that shows all the points, with a margin.
    fn framing(target: Vec3, points: impl Iterator<Item = Vec3>, yaw: f32, pitch: f32, aspect: f32) -> Self {
        let mut orbit = Self { target, yaw, pitch, distance: 1.0, fov: OVERVIEW_FOV };
        let half_view = Vec2::new(aspect.max(0.1), 1.0) * (OVERVIEW_FOV / 2.0).tan() * 0.93;
        for point in points {
            let seen = orbit.rotation().inverse() * (point - target);
            orbit.distance = orbit.distance.max(seen.z + (seen.xy().abs() / half_view).max_element());
        }
        orbit
    }

    fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch)
    }

    fn toward(self, other: Self, t: f32) -> Self {
        let mix = |a: f32, b: f32| a + (b - a) * t;
        let distance = mix(self.distance.ln(), other.distance.ln()).exp();
        // The target keeps pace with the distance, so the end of the flight never leaves the picture.
        let span = other.distance - self.distance;
        let travelled = if span.abs() > 1.0 { (distance - self.distance) / span } else { t };
        Self {
            target: self.target.lerp(other.target, travelled),
            yaw: self.yaw + ((other.yaw - self.yaw + PI).rem_euclid(TAU) - PI) * t,
            pitch: mix(self.pitch, other.pitch),
            distance,
            fov: mix(self.fov, other.fov),
        }
    }

    fn camera(&self) -> Camera {
        let eye = self.target + self.rotation() * Vec3::Z * self.distance;
        Camera::new(eye, self.target).with_fov_y(self.fov).with_near((self.distance * 0.02).max(0.1))
    }
}

fn corners(low: Vec3, high: Vec3) -> impl Iterator<Item = Vec3> {
    (0..8).map(move |i| Vec3::select(BVec3::new(i & 1 == 0, i & 2 == 0, i & 4 == 0), low, high))
}

/// Shows the whole stage from above, the top of the page uppermost, in a picture `aspect` times as wide as high.
pub(crate) fn map_camera(stage: &Stage, aspect: f32) -> Camera {
    let Extent { low, high, .. } = Extent::of(stage);
    // What is nearer looks larger, so the aim lies a little toward the camera.
    let target = low.midpoint(high) + Vec3::Z * (high.z - low.z) * 0.06;
    Orbit::framing(target, corners(low, high), 0.0, 68_f32.to_radians(), aspect).camera()
}

/// The camera at a point of the opening, from 0 to 1. It faces the upright page, rises as that lies down,
/// swings round the growing maze, and dives to `chase`.
pub(crate) fn opening_camera(stage: &Stage, aspect: f32, progress: f32, chase: &Camera) -> Camera {
    let dive = ease(share(progress, DIVE));
    if dive >= 1.0 {
        return *chase;
    }
    let extent = Extent::of(stage);
    let sheet = opening::sheet_transform(&extent, progress.min(LYING_DOWN.end));
    let half = Vec3::new(extent.page.x, 0.0, extent.page.y) / 2.0;
    let lying = ease(share(progress, LYING_DOWN));
    let swing = ease(share(progress, LYING_DOWN.start..DIVE.end));
    let mut overview = Orbit::framing(
        sheet.transform_point3(Vec3::Z * half.z * 0.2 * lying),
        corners(-half, half).map(|corner| sheet.transform_point3(corner)),
        0.5 * swing,
        (4.0 + 38.0 * lying).to_radians(),
        aspect,
    );
    overview.distance *= 1.0 - 0.32 * swing;
    let camera = overview.toward(Orbit::of(chase), dive).camera();
    camera.with_up(Vec3::Y.lerp(chase.up, dive.powi(4)))
}
