use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3};

use crate::setters::setters;

/// A perspective camera in a right-handed world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where it stands.
    pub eye: Vec3,
    /// What it looks at.
    pub target: Vec3,
    /// Roughly the direction of the picture's top. Default +y.
    pub up: Vec3,
    /// The vertical field of view in radians. Default 60°.
    pub fov_y: f32,
    /// Nothing nearer is drawn; there is no far limit. Default 0.1.
    pub near: f32,
}

impl Camera {
    /// An upright camera. Looking straight down, it has −z at the top of the picture.
    pub const fn new(eye: Vec3, target: Vec3) -> Self {
        Self { eye, target, up: Vec3::Y, fov_y: std::f32::consts::FRAC_PI_3, near: 0.1 }
    }

    setters!(with_up => up: Vec3, with_fov_y => fov_y: f32, with_near => near: f32);

    /// From world to clip space, for a picture `aspect` times as wide as high.
    /// Depth is reversed: 1 at `near`, and 0 infinitely far away.
    pub fn view_projection(&self, aspect: f32) -> Mat4 {
        let [_, up, forward] = self.axes();
        directx::perspective_infinite_reverse(self.fov(), aspect, self.near.max(1e-4))
            * view::look_to_mat4(self.eye, forward, up)
    }

    pub(crate) fn fov(&self) -> f32 {
        self.fov_y.clamp(1e-3, 3.1)
    }

    /// Right, up and forward: at right angles even if the fields leave them open.
    pub(crate) fn axes(&self) -> [Vec3; 3] {
        let forward = (self.target - self.eye).normalize_or(Vec3::NEG_Z);
        let right =
            [self.up, Vec3::NEG_Z, Vec3::Y].into_iter().find_map(|up| forward.cross(up).try_normalize());
        let right = right.unwrap_or(Vec3::X);
        [right, right.cross(forward), forward]
    }

    pub(crate) fn is_finite(&self) -> bool {
        (self.eye + self.target + self.up + self.fov_y + self.near).is_finite()
    }
}
