use glam::Vec3;
use parry3d::shape::{Shape, SharedShape};

use crate::Pose;
use crate::error::{Error, is_bounded, require};

/// A shape that detects movers and never pushes them: a coin, a checkpoint, a goal, a pool of water.
#[derive(Clone)]
pub struct Ghost<T> {
    pub(super) shape: SharedShape,
    pub(super) pose: Pose,
    pub(super) tag: T,
    pub(super) is_one_shot: bool,
}

impl<T> Ghost<T> {
    /// A sphere. `tag` comes back in its events.
    pub fn sphere(center: Vec3, radius: f32, tag: T) -> Self {
        Self::convex(center, SharedShape::ball(radius), tag)
    }

    /// A box around `pose`, `size` from side to side.
    pub fn cuboid(pose: impl Into<Pose>, size: Vec3, tag: T) -> Self {
        Self::convex(pose, SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0), tag)
    }

    /// A cylinder around `pose`, `height` from end to end along its own y axis.
    pub fn cylinder(pose: impl Into<Pose>, height: f32, radius: f32, tag: T) -> Self {
        Self::convex(pose, SharedShape::cylinder(height / 2.0, radius), tag)
    }

    /// Any convex, bounded shape of parry's.
    pub fn convex(pose: impl Into<Pose>, shape: SharedShape, tag: T) -> Self {
        Self { shape, pose: pose.into(), tag, is_one_shot: false }
    }

    /// Makes the ghost vanish when it is first entered, so that only one mover gets it.
    #[must_use]
    pub fn one_shot(self) -> Self {
        Self { is_one_shot: true, ..self }
    }
}

pub(super) fn validate(shape: &dyn Shape) -> Result<(), Error> {
    let bounds = shape.compute_local_aabb();
    let is_finite =
        is_bounded(bounds.mins) && is_bounded(bounds.maxs) && bounds.mins.cmple(bounds.maxs).all();
    require(
        shape.is_convex() && is_finite,
        "a ghost's shape",
        "convex, with a finite size that is not negative",
    )
}

impl<T: std::fmt::Debug> std::fmt::Debug for Ghost<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Ghost")
            .field("shape", &self.shape.shape_type())
            .field("pose", &self.pose)
            .field("tag", &self.tag)
            .field("is_one_shot", &self.is_one_shot)
            .finish()
    }
}
