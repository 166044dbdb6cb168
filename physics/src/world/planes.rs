//! Chooses the few planes that really confine a ball during one step.
//!
//! Left alone, a solver gets one contact for every triangle near the ball. The edge of the next
//! triangle of a flat floor then looks like a tiny ramp, and the ball hops. Here each triangle gives
//! its tangent plane at the moment the ball would meet it, and a triangle that lies behind a plane
//! already chosen gives none. That works across separate meshes and platforms, and because the whole
//! path is covered, nothing is fast enough to tunnel.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::query::PointQuery;
use parry3d::shape::Triangle;
use rapier3d::prelude::{ColliderHandle, PhysicsWorld};

use super::balls::Ball;
use crate::approach::approach;

/// How far beyond its path a ball looks, in radii: contacts may deflect it during the step.
pub(super) const MARGIN: f32 = 0.04;
/// A step up lower than this, in radii, is a seam.
const SEAM: f32 = 0.004;
/// The free path, and one more for each of the three planes that can turn it.
const MAX_SWEEPS: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub surface: ColliderHandle,
    pub triangle: u32,
    pub point: Vec3,
    /// Points at the ball.
    pub normal: Vec3,
    /// Between the plane and the ball as the step begins; negative if they overlap.
    pub gap: f32,
    /// When the ball touches the triangle, as a share of the step; infinite if it passes by.
    time: f32,
    /// From the ball's centre to `point` when they meet.
    distance: f32,
}

impl Plane {
    fn name(&self) -> ((u32, u32), u32) {
        (self.surface.into_raw_parts(), self.triangle)
    }
}

#[derive(Debug, Default)]
pub(super) struct PlaneFinder {
    chosen: Vec<Plane>,
    candidates: Vec<Plane>,
}

impl PlaneFinder {
    pub(super) fn clear(&mut self) {
        self.chosen.clear();
    }

    pub(super) fn of(&self, ball: &Ball) -> &[Plane] {
        &self.chosen[ball.planes.clone()]
    }

    /// Finds the planes of a ball that would move at `velocity`.
    pub(super) fn find(
        &mut self,
        rapier: &PhysicsWorld,
        ball: &mut Ball,
        mut velocity: Vec3,
        platform_speed: f32,
    ) {
        let (first, seconds) = (self.chosen.len(), rapier.integration_parameters.dt);
        let (seam, margin) = (SEAM * ball.options.radius, MARGIN * ball.options.radius);
        'sweep: for sweeps_left in (0..MAX_SWEEPS).rev() {
            self.collect_candidates(rapier, ball, velocity, platform_speed);
            for candidate in &self.candidates {
                let hides = |plane: &Plane| {
                    let is_behind = (candidate.point - plane.point).dot(plane.normal) <= seam;
                    plane.name() == candidate.name()
                        || is_behind && closing_speed(rapier, candidate, plane) * seconds <= seam
                };
                if self.chosen[first..].iter().any(hides) {
                    continue;
                }
                self.chosen.push(*candidate);
                let closing = velocity_at(rapier, candidate.surface, candidate.point) - velocity;
                let overshoot = closing.dot(candidate.normal) * seconds - candidate.gap.max(0.0);
                if overshoot > margin && sweeps_left > 0 {
                    // This plane turns the ball onto a path that may meet other triangles.
                    velocity += candidate.normal * (overshoot / seconds);
                    continue 'sweep;
                }
            }
            break;
        }
        ball.planes = first..self.chosen.len();
    }

    /// Lists the triangles within reach, in the order in which the ball meets them.
    fn collect_candidates(
        &mut self,
        rapier: &PhysicsWorld,
        ball: &Ball,
        velocity: Vec3,
        platform_speed: f32,
    ) {
        self.candidates.clear();
        let seconds = rapier.integration_parameters.dt;
        let (centre, radius) = (ball.from, ball.options.radius);
        let around = |centre: Vec3, speed: f32| {
            Aabb::from_half_extents(centre, Vec3::splat(radius + speed * seconds)).loosened(MARGIN * radius)
        };
        let queries = rapier.query_pipeline();
        for (surface, collider) in
            queries.intersect_aabb_conservative(around(centre, velocity.length() + platform_speed))
        {
            let Some(mesh) = collider.shape().as_trimesh() else { continue };
            let pose = collider.position();
            let relative = velocity - velocity_at(rapier, surface, centre);
            let from = pose.inverse_transform_point(centre);
            let travel = pose.rotation.inverse() * relative * seconds;
            let reach = radius * (1.0 + MARGIN) + travel.length();
            for triangle in mesh.bvh().intersect_aabb(&around(from, relative.length())) {
                let shape = mesh.triangle(triangle);
                if nearest_point(&shape, from).distance_squared(from) > reach * reach {
                    continue;
                }
                // Stopping a seam short of the surface keeps a ball that skims it from meeting edges.
                let core = radius * (1.0 - SEAM);
                let meeting = approach(from, travel, core, SEAM * radius, |to| nearest_point(&shape, to));
                let Some(face) = shape.normal() else { continue };
                let normal = snap_to_face((meeting.centre - meeting.point).normalize_or(face), face);
                self.candidates.push(Plane {
                    surface,
                    triangle,
                    point: pose.transform_point(meeting.point),
                    normal: pose.rotation * normal,
                    gap: (from - meeting.point).dot(normal) - radius,
                    time: if meeting.touches(core) { meeting.time } else { f32::INFINITY },
                    distance: meeting.centre.distance(meeting.point),
                });
            }
        }
        // The name makes the order independent of the shape of the search trees.
        self.candidates.sort_unstable_by(|a, b| {
            a.time.total_cmp(&b.time).then(a.distance.total_cmp(&b.distance)).then(a.name().cmp(&b.name()))
        });
    }
}

/// Rounding tilts a normal that is computed far from the origin; the face's own is exact.
fn snap_to_face(normal: Vec3, face: Vec3) -> Vec3 {
    let along = normal.dot(face);
    if along.abs() > 0.999_99 { face * along.signum() } else { normal }
}

fn nearest_point(triangle: &Triangle, to: Vec3) -> Vec3 {
    // Relative to the ball, coordinates are small and keep their precision.
    let local = Triangle::new(triangle.a - to, triangle.b - to, triangle.c - to);
    to + local.project_local_point(Vec3::ZERO, true).point
}

pub(super) fn velocity_at(rapier: &PhysicsWorld, collider: ColliderHandle, point: Vec3) -> Vec3 {
    rapier.colliders[collider]
        .parent()
        .map_or(Vec3::ZERO, |body| rapier.bodies[body].velocity_at_point(point))
}

/// How fast `candidate` comes out from behind `plane`, as a lift does that rises past a floor.
fn closing_speed(rapier: &PhysicsWorld, candidate: &Plane, plane: &Plane) -> f32 {
    if candidate.surface == plane.surface {
        return 0.0;
    }
    let velocity = |surface| velocity_at(rapier, surface, candidate.point);
    (velocity(candidate.surface) - velocity(plane.surface)).dot(plane.normal)
}
