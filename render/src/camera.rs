use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec2, Vec3};

use crate::setters::setters;

/// A half-line, such as what a pixel sees.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Where it begins.
    pub origin: Vec3,
    /// Its direction, of unit length.
    pub direction: Vec3,
}

impl Ray {
    /// Where it meets the level plane at `y`, if it does.
    pub fn at_height(&self, y: f32) -> Option<Vec3> {
        let distance = (y - self.origin.y) / self.direction.y;
        (distance >= 0.0 && distance.is_finite()).then(|| self.origin + self.direction * distance)
    }
}

/// A perspective or orthographic camera in a right-handed world.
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
    /// Nothing nearer is drawn. In perspective there is no far limit. Default 0.1.
    pub near: f32,
    /// For a picture without perspective: how many units it is high. It is a hundred times as deep. Default none.
    pub orthographic: Option<f32>,
}

impl Camera {
    /// An upright camera. Looking straight down, it has −z at the top of the picture.
    pub const fn new(eye: Vec3, target: Vec3) -> Self {
        Self { eye, target, up: Vec3::Y, fov_y: std::f32::consts::FRAC_PI_3, near: 0.1, orthographic: None }
    }

    setters!(
        with_up => up: Vec3,
        with_fov_y => fov_y: f32,
        with_near => near: f32,
        with_orthographic => orthographic: Option<f32>,
    );

    /// From world to clip space, for a picture `aspect` times as wide as high.
    /// Depth is reversed: 1 at `near`, and 0 at the far end.
    pub fn view_projection(&self, aspect: f32) -> Mat4 {
        let [_, up, forward] = self.axes();
        let near = self.near.max(1e-4);
        let projection = if self.orthographic.is_some() {
            let Vec2 { x, y } = self.half_size(aspect);
            directx::orthographic(-x, x, -y, y, near + 200.0 * y, near)
        } else {
            directx::perspective_infinite_reverse(self.fov(), aspect, near)
        };
        projection * view::look_to_mat4(self.eye, forward, up)
    }

    /// Where a point appears in a picture of `size`, in the same unit and from its top left; it may lie outside.
    /// `None` if it is behind the camera.
    pub fn project(&self, point: Vec3, size: Vec2) -> Option<Vec2> {
        let [right, up, forward] = self.axes();
        let offset = point - self.eye;
        let depth = offset.dot(forward);
        let half_size =
            self.half_size(size.x / size.y) * if self.orthographic.is_some() { 1.0 } else { depth };
        (depth > 0.0).then(|| (Vec2::new(offset.dot(right), -offset.dot(up)) / half_size + 1.0) * size / 2.0)
    }

    /// What is seen at `pixel`, measured from the top left of a picture of `size`.
    pub fn unproject(&self, pixel: Vec2, size: Vec2) -> Ray {
        let [right, up, forward] = self.axes();
        let across = (2.0 * pixel / size - 1.0) * self.half_size(size.x / size.y);
        let offset = right * across.x - up * across.y;
        match self.orthographic {
            Some(_) => Ray { origin: self.eye + offset, direction: forward },
            None => Ray { origin: self.eye, direction: (forward + offset).normalize_or(forward) },
        }
    }

    /// The camera `share` of the way to `other`, easing in and out. It has this one's kind of projection.
    #[must_use]
    pub fn blend(&self, other: &Self, share: f32) -> Self {
        let share = share.clamp(0.0, 1.0);
        let share = share * share * (3.0 - 2.0 * share);
        let mix = |from: f32, to: f32| from + (to - from) * share;
        Self {
            eye: self.eye.lerp(other.eye, share),
            target: self.target.lerp(other.target, share),
            up: self.up.lerp(other.up, share).normalize_or(other.up),
            fov_y: mix(self.fov_y, other.fov_y),
            near: mix(self.near, other.near),
            orthographic: self.orthographic.map(|height| mix(height, other.orthographic.unwrap_or(height))),
        }
    }

    /// Half of the picture's width and height, one unit in front of the eye.
    pub(crate) fn half_size(&self, aspect: f32) -> Vec2 {
        Vec2::new(aspect, 1.0)
            * self.orthographic.map_or((self.fov() / 2.0).tan(), |height| height.max(1e-4) / 2.0)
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
        (self.eye + self.target + self.up + self.fov_y + self.near + self.orthographic.unwrap_or(0.0))
            .is_finite()
    }
}
