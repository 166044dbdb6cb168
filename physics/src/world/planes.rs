//! Chooses the few planes that really confine a ball during one step.
//!
//! Left alone, a solver gets one contact for every triangle near the ball. The edge of the next
//! triangle of a flat floor then looks like a tiny ramp, and the ball hops. Here each triangle gives
//! its tangent plane at the moment the ball would meet it, and a triangle that lies behind a plane
//! already chosen gives none. That works across meshes, platforms and props, and because the whole
//! path is covered, nothing is fast enough to tunnel.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::query::PointQuery;
use parry3d::shape::Triangle;
use rapier3d::prelude::ColliderHandle;

use super::Body;
use super::balls::Ball;
use super::engine::Engine;
use super::list::List;
use super::nearby::{Nearby, NearbyTriangle, bounds_of};
use super::rapier::Rapier;
use super::surfaces::Surface;
use crate::approach::{Approach, approach};

/// How far beyond its path a ball looks, in radii: contacts may deflect it during the step.
pub(super) const MARGIN: f32 = 0.04;
/// A step up lower than this, in radii, is a seam.
pub(super) const SEAM: f32 = 0.004;
/// A prop may be knocked aside, so its plane hides only what is at most this far behind it, in radii.
const PROP_HIDES: f32 = 0.1;
/// The free path, and one more for each of the three planes that can turn it.
const MAX_SWEEPS: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub collider: ColliderHandle,
    /// 0 for a prop.
    pub triangle: u32,
    pub point: Vec3,
    /// Points at the ball.
    pub normal: Vec3,
    /// Between the plane and the ball as the step begins; negative if they overlap.
    pub gap: f32,
    /// Whether the plane can be trusted to stay, and so turns the ball and hides all that is behind it.
    is_firm: bool,
    /// When the ball touches the triangle, as a share of the step; infinite if it passes by.
    time: f32,
    /// From the ball's centre to `point` when they meet.
    distance: f32,
}

impl Plane {
    /// The points on a ball and on the plane that are nearest to each other as the step begins.
    pub(super) fn anchors(&self, centre: Vec3, radius: f32) -> (Vec3, Vec3) {
        let on_ball = centre - self.normal * radius;
        (on_ball, on_ball - self.normal * self.gap)
    }

    /// Whether `next`, whose point is `height` above this plane, is the same surface beyond a seam.
    fn continues_as(&self, next: &Self, height: f32, radius: f32) -> bool {
        height >= -PROP_HIDES * radius && self.normal.dot(next.normal) > 0.5 && next.time.is_infinite()
    }

    fn name(&self) -> ((u32, u32), u32) {
        (self.collider.into_raw_parts(), self.triangle)
    }
}

#[derive(Debug, Default)]
pub(super) struct PlaneFinder {
    chosen: Vec<Plane>,
    candidates: Vec<Plane>,
    /// One for each ball.
    nearby: Vec<Nearby>,
}

impl PlaneFinder {
    pub(super) fn find_all(
        &mut self,
        rapier: &Engine,
        surfaces: &List<Surface>,
        balls: &mut [Ball],
        obstacle_speed: f32,
    ) {
        self.chosen.clear();
        self.nearby.resize_with(balls.len(), Nearby::default);
        for (index, ball) in balls.iter_mut().enumerate() {
            ball.index = index;
            self.nearby[index].begin_step();
            self.find(rapier, surfaces, ball, obstacle_speed);
        }
    }

    pub(super) fn of(&self, ball: &Ball) -> &[Plane] {
        &self.chosen[ball.planes.clone()]
    }

    pub(super) fn chosen(&self, ball: &Ball, collider: ColliderHandle, triangle: u32) -> Option<&Plane> {
        self.of(ball).iter().find(|plane| plane.collider == collider && plane.triangle == triangle)
    }

    pub(super) fn nearby(&self, ball: &Ball) -> &Nearby {
        &self.nearby[ball.index]
    }

    /// Finds the planes of a ball that would move as it is driven.
    fn find(&mut self, rapier: &Engine, surfaces: &List<Surface>, ball: &mut Ball, obstacle_speed: f32) {
        let first = self.chosen.len();
        let mut velocity = ball.drive.velocity;
        let seconds = rapier.integration_parameters.dt;
        let radius = ball.options.radius;
        let seam = SEAM * radius;
        'sweep: for sweeps_left in (0..MAX_SWEEPS).rev() {
            self.collect_candidates(rapier, surfaces, ball, velocity, obstacle_speed);
            for candidate in &self.candidates {
                let hides = |plane: &Plane| {
                    let height = (candidate.point - plane.point).dot(plane.normal);
                    let is_behind =
                        height <= seam && (plane.is_firm || plane.continues_as(candidate, height, radius));
                    plane.name() == candidate.name()
                        || is_behind && closing_speed(rapier, candidate, plane) * seconds <= seam
                };
                if self.chosen[first..].iter().any(hides) {
                    continue;
                }
                let closing = velocity_at(rapier, candidate.collider, candidate.point) - velocity;
                let overshoot = closing.dot(candidate.normal) * seconds - candidate.gap.max(0.0);
                self.chosen.push(*candidate);
                if candidate.is_firm && overshoot > MARGIN * radius && sweeps_left > 0 {
                    // This plane turns the ball onto a path that may meet other triangles.
                    velocity += candidate.normal * (overshoot / seconds);
                    continue 'sweep;
                }
            }
            break;
        }
        ball.planes = first..self.chosen.len();
    }

    /// Lists the triangles and props within reach, in the order in which the ball meets them.
    fn collect_candidates(
        &mut self,
        rapier: &Engine,
        surfaces: &List<Surface>,
        ball: &Ball,
        velocity: Vec3,
        obstacle_speed: f32,
    ) {
        self.candidates.clear();
        let seconds = rapier.integration_parameters.dt;
        let radius = ball.options.radius;
        let around = |centre: Vec3, speed: f32| {
            Aabb::from_half_extents(centre, Vec3::splat(radius + speed * seconds)).loosened(MARGIN * radius)
        };
        // Stopping a seam short of the surface keeps a ball that skims it from meeting edges.
        let core = radius * (1.0 - SEAM);
        let groups = ball.attributes.groups.to_rapier();
        for (handle, collider) in rapier.colliders_near(around(ball.from, velocity.length() + obstacle_speed))
        {
            if matches!(Body::of(collider), Body::Ball(_)) || !collider.collision_groups().test(groups) {
                continue;
            }
            let pose = collider.position();
            let relative = velocity - velocity_at(rapier, handle, ball.from);
            let from = pose.inverse_transform_point(ball.from);
            let travel = pose.rotation.inverse() * relative * seconds;
            let reach = radius * (1.0 + MARGIN) + travel.length();
            let plane = |meeting: Approach, normal: Vec3, triangle: u32, is_firm: bool| Plane {
                collider: handle,
                triangle,
                point: pose.transform_point(meeting.point),
                normal: pose.rotation * normal,
                gap: (from - meeting.point).dot(normal) - radius,
                is_firm,
                time: if meeting.touches(core) { meeting.time } else { f32::INFINITY },
                distance: meeting.centre.distance(meeting.point),
            };
            let Body::Surface(id) = Body::of(collider) else {
                let nearest = |to| collider.shape().project_local_point(to, true).point;
                let meeting = approach(from, travel, core, SEAM * radius, nearest);
                if let Some(normal) = (meeting.centre - meeting.point).try_normalize() {
                    self.candidates.push(plane(meeting, normal, 0, false));
                } else {
                    // The centre is inside the prop, and leaves by the nearest way.
                    let point = collider.shape().project_local_point(from, false).point;
                    let normal = (point - from).normalize_or(Vec3::Y);
                    self.candidates.push(plane(
                        Approach { time: 0.0, centre: point, point },
                        normal,
                        0,
                        false,
                    ));
                }
                continue;
            };
            let Ok(surface) = surfaces.get(id) else { continue };
            let bounds = around(from, relative.length());
            for triangle in self.nearby[ball.index].triangles(&surface.mesh, bounds, radius) {
                let NearbyTriangle { bounds, index, shape } = triangle;
                if is_box_beyond(bounds, from, reach) {
                    continue;
                }
                let start = Approach { time: 0.0, centre: from, point: nearest_point(shape, from) };
                if start.point.distance_squared(from) > reach * reach {
                    continue;
                }
                let meeting = start.advance(travel, core, SEAM * radius, |to| nearest_point(shape, to));
                let Some(face) = shape.normal() else { continue };
                let normal = snap_to_face((meeting.centre - meeting.point).normalize_or(face), face);
                self.candidates.push(plane(meeting, normal, *index, true));
            }
        }
        // The name makes the order independent of the shape of the search trees.
        self.candidates.sort_unstable_by(|a, b| {
            a.time
                .total_cmp(&b.time)
                .then(a.distance.total_cmp(&b.distance))
                .then_with(|| a.name().cmp(&b.name()))
        });
    }
}

/// Rounding tilts a normal that is computed far from the origin; the face's own is exact.
pub(super) fn snap_to_face(normal: Vec3, face: Vec3) -> Vec3 {
    let along = normal.dot(face);
    if along.abs() > 0.999_99 { face * along.signum() } else { normal }
}

/// A quick test that is true of most triangles further than `reach` from a point, and of no nearer one.
pub(super) fn is_beyond(triangle: &Triangle, point: Vec3, reach: f32) -> bool {
    is_box_beyond(&bounds_of(triangle), point, reach)
}

fn is_box_beyond(bounds: &Aabb, point: Vec3, reach: f32) -> bool {
    let outside = (bounds.mins - point).max(point - bounds.maxs).max(Vec3::ZERO);
    // The margin is for rounding.
    outside.length_squared() > 1.05 * reach * reach
}

pub(super) fn nearest_point(triangle: &Triangle, to: Vec3) -> Vec3 {
    // Relative to the ball, coordinates are small and keep their precision.
    let local = Triangle::new(triangle.a - to, triangle.b - to, triangle.c - to);
    to + local.project_local_point(Vec3::ZERO, true).point
}

pub(super) fn velocity_at(rapier: &Rapier, collider: ColliderHandle, point: Vec3) -> Vec3 {
    rapier.colliders[collider]
        .parent()
        .map_or(Vec3::ZERO, |body| rapier.bodies[body].velocity_at_point(point))
}

/// How fast `candidate` comes out from behind `plane`, as a lift does that rises past a floor.
fn closing_speed(rapier: &Rapier, candidate: &Plane, plane: &Plane) -> f32 {
    if candidate.collider == plane.collider {
        return 0.0;
    }
    let velocity = |collider| velocity_at(rapier, collider, candidate.point);
    (velocity(candidate.collider) - velocity(plane.collider)).dot(plane.normal)
}
