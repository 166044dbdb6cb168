use glam::Vec3;
use parry3d::query::{Ray, ShapeCastOptions};
use parry3d::shape::Ball;
use rapier3d::prelude::{ColliderHandle, QueryFilter};

use super::{Body, SurfaceId, World};
use crate::Pose;
use crate::error::{Error, bounded, positive};

/// The first surface on the way of a ray or a sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What was hit.
    pub surface: SurfaceId,
    /// How far the ray or the sphere's centre travelled.
    pub distance: f32,
    /// Where the surface was touched.
    pub point: Vec3,
    /// The unit normal there, on the side that the cast came from.
    pub normal: Vec3,
}

/// Casts see static meshes and platforms, and pass through balls.
impl World {
    /// Follows a straight line from `from` to `to`.
    ///
    /// # Errors
    /// If a point is out of range.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Result<Option<Hit>, Error> {
        let (direction, length) = span(from, to)?;
        let ray = Ray::new(from, direction);
        let found = self.rapier.cast_ray_and_get_normal(&ray, length, true, QueryFilter::exclude_dynamic());
        Ok(found.and_then(|(collider, hit)| {
            let normal = if hit.normal.dot(direction) > 0.0 { -hit.normal } else { hit.normal };
            self.hit(collider, hit.time_of_impact, ray.point_at(hit.time_of_impact), normal)
        }))
    }

    /// Moves a sphere from `from` to `to`: the way to keep a camera out of walls. A sphere that starts
    /// against a surface may leave it.
    ///
    /// # Errors
    /// If a point is out of range, or the radius is not positive.
    pub fn cast_sphere(&self, from: Vec3, to: Vec3, radius: f32) -> Result<Option<Hit>, Error> {
        positive(radius, "radius")?;
        let (direction, length) = span(from, to)?;
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(length)
        };
        let start = Pose::from(from).checked()?;
        let found = self.rapier.cast_shape(
            &start,
            direction,
            &Ball::new(radius),
            options,
            QueryFilter::exclude_dynamic(),
        );
        Ok(found
            .and_then(|(collider, hit)| self.hit(collider, hit.time_of_impact, hit.witness1, hit.normal1)))
    }

    fn hit(&self, collider: ColliderHandle, distance: f32, point: Vec3, normal: Vec3) -> Option<Hit> {
        let Body::Surface(surface) = Body::of(&self.rapier.colliders[collider]) else { return None };
        Some(Hit { surface, distance, point, normal })
    }
}

fn span(from: Vec3, to: Vec3) -> Result<(Vec3, f32), Error> {
    bounded(from, "from")?;
    bounded(to, "to")?;
    Ok((to - from).normalize_and_length())
}
