use glam::Vec3;
use parry3d::query::{DefaultQueryDispatcher, QueryDispatcher, Ray, ShapeCastOptions};
use parry3d::shape::Ball;
use rapier3d::prelude::{Collider, ColliderHandle, QueryFilter};

use super::{Body, SurfaceId, World};
use crate::approach::approach;
use crate::error::{Error, bounded, non_negative, positive};
use crate::{Groups, Pose};

/// The radius of a ray against a ball or a prop, in radii of that body.
const SKIN: f32 = 0.002;

/// The first surface on the way of a ray or a sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The surface that was hit.
    pub surface: SurfaceId,
    /// How far the ray or the sphere's centre travelled.
    pub distance: f32,
    /// Where the surface was touched.
    pub point: Vec3,
    /// The unit normal there, on the side that the cast came from.
    pub normal: Vec3,
}

/// The first surface, ball or prop on the way of a ray or a sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyHit {
    /// The body that was hit.
    pub body: Body,
    /// How far the ray or the sphere's centre travelled.
    pub distance: f32,
    /// Where the body was touched.
    pub point: Vec3,
    /// The unit normal there, on the side that the cast came from.
    pub normal: Vec3,
}

/// Casts.
impl World {
    /// Follows a straight line from `from` to `to`. It sees static meshes and platforms only.
    ///
    /// # Errors
    /// If a point is out of range.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Result<Option<Hit>, Error> {
        self.cast_at_surfaces(from, to, 0.0, Groups::ALL)
    }

    /// Moves a sphere from `from` to `to`: the way to keep a camera out of walls. It sees static meshes and
    /// platforms only. A sphere that starts against a surface may leave it.
    ///
    /// # Errors
    /// If a point is out of range, or the radius is not positive.
    pub fn cast_sphere(&self, from: Vec3, to: Vec3, radius: f32) -> Result<Option<Hit>, Error> {
        positive(radius, "radius")?;
        self.cast_at_surfaces(from, to, radius, Groups::ALL)
    }

    /// Moves a sphere, or a ray if `radius` is zero, against every surface, ball and prop that meets
    /// `groups`. A ball or a prop that holds `from` is passed over, so a cast can start at a ball's centre.
    ///
    /// # Errors
    /// If a point is out of range, or the radius is negative.
    pub fn cast(&self, from: Vec3, to: Vec3, radius: f32, groups: Groups) -> Result<Option<BodyHit>, Error> {
        non_negative(radius, "radius")?;
        let mut first = self.cast_at_surfaces(from, to, radius, groups)?.map(|hit| {
            let Hit { surface, distance, point, normal } = hit;
            BodyHit { body: Body::Surface(surface), distance, point, normal }
        });
        let length = from.distance(to);
        for body in self.bodies() {
            let Ok(mover) = self.mover(body) else { continue };
            let state = self.state(body)?;
            let pose = parry3d::math::Pose::from_parts(state.position, state.rotation);
            let shape = self.rapier.colliders[mover.collider].shape();
            let start = pose.inverse_transform_point(from);
            if !mover.attributes.groups.meets(groups) || shape.contains_local_point(start) {
                continue;
            }
            // A ray is given a little width, so that it stops outside and has a normal.
            let skin = SKIN * mover.inner_radius;
            let travel = pose.rotation.inverse() * (to - from);
            let nearest = |point| shape.project_local_point(point, true).point;
            let meeting = approach(start, travel, radius.max(skin), skin / 4.0, nearest);
            let normal = (meeting.centre - meeting.point).normalize_or(-travel.normalize_or_zero());
            let distance = meeting.time * length;
            let is_hit = meeting.touches(radius.max(skin)) && normal.dot(travel) < 0.0;
            if is_hit && first.is_none_or(|first| distance < first.distance) {
                let point = pose.transform_point(meeting.point);
                first = Some(BodyHit { body, distance, point, normal: pose.rotation * normal });
            }
        }
        Ok(first)
    }

    fn cast_at_surfaces(
        &self,
        from: Vec3,
        to: Vec3,
        radius: f32,
        groups: Groups,
    ) -> Result<Option<Hit>, Error> {
        let (direction, length) = span(from, to)?;
        // The broad phase does not know where the platforms in the lead are, so each of those is tried by itself.
        let lead = self.rapier.lead();
        let is_current = |handle, _: &Collider| lead.find(handle).is_none();
        let filter = QueryFilter::exclude_dynamic().groups(groups.to_rapier());
        let leading = lead.bodies.iter().filter_map(|own| {
            let collider = &self.rapier.colliders[own.collider];
            let is_seen = filter.test(&self.rapier.bodies, own.collider, collider);
            is_seen.then(|| (own.collider, collider.shape(), own.collider_pose()))
        });
        let queries = self.rapier.query_pipeline().with_filter(filter.predicate(&is_current));
        let nearer = |a: &Hit, b: &Hit| a.distance.total_cmp(&b.distance);
        if radius == 0.0 {
            let ray = Ray::new(from, direction);
            let on_leading = leading.filter_map(|(collider, shape, pose)| {
                Some((collider, shape.cast_ray_and_get_normal(&pose, &ray, length, true)?))
            });
            let found = queries.cast_ray_and_get_normal(&ray, length, true);
            let hits = found.into_iter().chain(on_leading).filter_map(|(collider, hit)| {
                let normal = if hit.normal.dot(direction) > 0.0 { -hit.normal } else { hit.normal };
                self.hit(collider, hit.time_of_impact, ray.point_at(hit.time_of_impact), normal)
            });
            return Ok(hits.min_by(nearer));
        }
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(length)
        };
        let start = Pose::from(from).checked()?;
        let sphere = Ball::new(radius);
        let on_leading = leading.filter_map(|(collider, shape, pose)| {
            let direction = pose.rotation.inverse() * direction;
            let hit =
                DefaultQueryDispatcher.cast_shapes(&pose.inv_mul(&start), direction, shape, &sphere, options);
            Some((collider, hit.ok()??.transform1_by(&pose)))
        });
        let found = queries.cast_shape(&start, direction, &sphere, options);
        let hits = found.into_iter().chain(on_leading);
        Ok(hits
            .filter_map(|(collider, hit)| self.hit(collider, hit.time_of_impact, hit.witness1, hit.normal1))
            .min_by(nearer))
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
