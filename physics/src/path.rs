//! A body's straight path during one step, against a volume that it may pass through.

use glam::{Quat, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Pose;
use parry3d::query::{ClosestPoints, closest_points};
use parry3d::shape::Shape;

use crate::approach::approach;

/// Crossings are timed to this share of a path's length.
const TIME_TOLERANCE: f32 = 1.0e-6;

/// The shape that moves along a [`Path`].
#[derive(Clone, Copy)]
pub(crate) enum Outline<'a> {
    Sphere {
        radius: f32,
    },
    /// A convex shape, which keeps one rotation along the whole path.
    Convex {
        shape: &'a dyn Shape,
        rotation: Quat,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Path<'a> {
    pub from: Vec3,
    pub to: Vec3,
    pub outline: Outline<'a>,
}

impl Path<'_> {
    pub(crate) fn bounds(&self) -> Aabb {
        let line = Aabb::new(self.from.min(self.to), self.from.max(self.to));
        match self.outline {
            Outline::Sphere { radius } => line.loosened(radius),
            Outline::Convex { shape, rotation } => {
                let own = shape.compute_aabb(&Pose::from_parts(Vec3::ZERO, rotation));
                Aabb::new(line.mins + own.mins, line.maxs + own.maxs)
            }
        }
    }

    /// When, as a share of the path, the body first touches a convex `volume`.
    pub(crate) fn first_touch(&self, volume: &dyn Shape, pose: &Pose) -> Option<f32> {
        let from = pose.inverse_transform_point(self.from);
        let to = pose.inverse_transform_point(self.to);
        let tolerance = TIME_TOLERANCE * from.distance(to);
        match self.outline {
            Outline::Sphere { radius } => {
                let nearest = |point| volume.project_local_point(point, true).point;
                let meeting = approach(from, to - from, radius, tolerance, nearest);
                meeting.touches(radius).then_some(meeting.time)
            }
            Outline::Convex { shape, rotation } => {
                // The body's origin is a point that moves against the Minkowski difference of the two.
                let rotation = pose.rotation.inverse() * rotation;
                let nearest = |origin| {
                    let own = Pose::from_parts(origin, rotation);
                    match closest_points(&own, shape, &Pose::IDENTITY, volume, f32::MAX) {
                        Ok(ClosestPoints::WithinMargin(on_body, on_volume)) => origin + (on_volume - on_body),
                        Ok(ClosestPoints::Intersecting) => origin,
                        // parry cannot measure a user's own kind of shape, but can project onto it.
                        _ => volume.project_local_point(origin, true).point,
                    }
                };
                let meeting = approach(from, to - from, 0.0, tolerance, nearest);
                meeting.touches(0.0).then_some(meeting.time)
            }
        }
    }

    /// When the body last touches `volume`; 1 if it still does at the end. A convex volume is left once,
    /// and that is where the reversed path first touches it.
    pub(crate) fn last_touch(&self, volume: &dyn Shape, pose: &Pose) -> Option<f32> {
        let reversed = Self { from: self.to, to: self.from, outline: self.outline };
        reversed.first_touch(volume, pose).map(|time| 1.0 - time)
    }
}
