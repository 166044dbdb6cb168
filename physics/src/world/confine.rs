//! Keeps a body that another body or a turning platform has shoved on its own side of every surface.
//!
//! The solver knows only the planes on a ball's own path, and a few iterations cannot hold a light body
//! against a heavy one. So after the step each shoved body's real path is swept against the surfaces. One
//! that went too deep is put back, and then counts as immovable for whatever pushed it, and so on down the
//! chain. That is shock propagation (Guendelman, Bridson and Fedkiw, 2003), and mass ratios do not matter.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Pose;

use super::body::Mover;
use super::events::Touch;
use super::planes::{SEAM, nearest_point, snap_to_face, velocity_at};
use super::surfaces::Surface;
use super::{Body, World};
use crate::approach::approach;

/// How deep a shoved body may sink into a surface, in radii.
const MAX_DEPTH: f32 = 0.06;
/// The same between balls of one mass that meet at less than a radius a step. The solver undoes such an
/// overlap by itself within a few steps, so only the centre needs keeping from the surface.
const MAX_GENTLE_DEPTH: f32 = 0.75;
/// A path is turned by at most this many surfaces. If it is still blocked, the body stays where it was.
const MAX_TURNS: u32 = 6;
/// How many pushers may be held back in a step, for each ball and prop. It ends a squeeze from both sides.
const MAX_HOLDS: usize = 8;

/// The first triangle on a path.
struct Obstacle<'a> {
    surface: &'a Surface,
    triangle: u32,
    time: f32,
    point: Vec3,
    normal: Vec3,
}

/// Buffers that last from step to step.
#[derive(Debug, Default)]
pub(super) struct Confinement {
    /// The bodies to sweep, each with the depth that it may reach.
    suspects: Vec<(Body, f32)>,
    /// The touches in which a ball or a prop pushed another, sorted by the one that was pushed.
    shoves: Vec<Touch>,
    /// The bodies that have been moved back, and by how much.
    moved: Vec<(Body, Vec3)>,
}

impl World {
    pub(super) fn confine(&mut self) {
        let may_shove = |touch: &Touch| touch.other.is_dynamic() || self.is_turning(touch.other);
        if self.props.is_empty() && !self.touches.current.iter().any(may_shove) {
            return;
        }
        let mut work = std::mem::take(&mut self.confinement);
        self.find_suspects(&mut work);
        work.moved.clear();
        for &(body, depth) in &work.suspects {
            let shift = self.shift_within_surfaces(body, Vec3::ZERO, depth);
            if shift != Vec3::ZERO {
                work.moved.push((body, shift));
            }
        }
        let limit = MAX_HOLDS * (self.balls.len() + self.props.len());
        let mut next = 0;
        while next < work.moved.len().min(limit) {
            let (body, shift) = work.moved[next];
            next += 1;
            let first = work.shoves.partition_point(|shove| shove.body < body);
            for shove in work.shoves[first..].iter().take_while(|shove| shove.body == body) {
                if let Some(held) = self.hold_back(shove, shift) {
                    work.moved.push((shove.other, held));
                }
            }
        }
        self.confinement = work;
    }

    fn find_suspects(&self, work: &mut Confinement) {
        work.suspects.clear();
        work.shoves.clear();
        for touch in &self.touches.current {
            if touch.impulse > 0.0
                && touch.other.is_dynamic()
                && let Ok(own) = self.mover(touch.body)
                && let Ok(other) = self.mover(touch.other)
            {
                let is_gentle = matches!((touch.body, touch.other), (Body::Ball(_), Body::Ball(_)))
                    && own.mass == other.mass
                    && touch.speed * self.step_seconds() < own.inner_radius;
                work.suspects.push((touch.body, if is_gentle { MAX_GENTLE_DEPTH } else { MAX_DEPTH }));
                work.shoves.push(*touch);
            } else if self.is_turning(touch.other) {
                // The solver takes a platform to move in a straight line.
                work.suspects.push((touch.body, MAX_DEPTH));
            }
        }
        // A prop's contacts are not swept as a ball's are, so a fast one is a suspect by itself.
        for prop in self.props.iter() {
            let travel = self.rapier.bodies[prop.body].translation().distance(prop.start.position);
            if travel > 0.5 * prop.shape.inner_radius {
                work.suspects.push((Body::Prop(prop.id), MAX_DEPTH));
            }
        }
        work.suspects.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        work.suspects.dedup_by_key(|suspect| suspect.0);
        work.shoves.sort_unstable_by_key(|shove| (shove.body, shove.other));
    }

    /// Moves a pusher back as far as the body that it pushed has been, and lets it bounce off that body.
    fn hold_back(&mut self, shove: &Touch, shift: Vec3) -> Option<Vec3> {
        let pushed = self.mover(shove.body).ok()?;
        let pusher = self.mover(shove.other).ok()?;
        let overlap = -shift.dot(shove.normal);
        if overlap <= 0.0 {
            return None;
        }
        let velocity = self.rapier.bodies[pusher.body].linvel();
        let closing = (velocity - self.rapier.bodies[pushed.body].linvel()).dot(shove.normal);
        if closing > 0.0 {
            let is_impact = closing >= pusher.min_impact_speed.max(pushed.min_impact_speed);
            let bounce =
                if is_impact { pusher.material.bounce.midpoint(pushed.material.bounce) } else { 0.0 };
            let rebound = velocity - shove.normal * (closing * (1.0 + bounce));
            self.rapier.edit().bodies[pusher.body].set_linvel(rebound, false);
        }
        Some(self.shift_within_surfaces(shove.other, -shove.normal * overlap, MAX_DEPTH))
    }

    /// Moves a body by `shift`, and then as needed to clear its path of surfaces. Returns the whole move.
    fn shift_within_surfaces(&mut self, body: Body, shift: Vec3, depth: f32) -> Vec3 {
        let Ok(mover) = self.mover(body) else { return Vec3::ZERO };
        let rigid = &self.rapier.bodies[mover.body];
        let pose = *rigid.position();
        let centre = rigid.center_of_mass();
        let mut velocity = rigid.linvel();
        let mut to = centre + shift;
        let core = mover.inner_radius * (1.0 - depth);
        for turns in 0..=MAX_TURNS {
            let Some(obstacle) = self.first_obstacle(&mover, to, core) else { break };
            if turns == MAX_TURNS {
                to = mover.from;
                break;
            }
            let Obstacle { surface, point, normal, .. } = obstacle;
            let clearance = core + SEAM * mover.inner_radius;
            to += normal * (clearance - (to - point).dot(normal));
            let other_velocity = velocity_at(&self.rapier, surface.collider, point);
            let speed = (other_velocity - velocity).dot(normal).max(0.0);
            velocity += normal * speed;
            let region = surface.mesh.region_of(obstacle.triangle);
            let touch = Touch {
                body,
                other: Body::Surface(surface.id),
                tag: mover.attributes.tag,
                other_tag: surface.attributes.tag,
                region,
                // The shift below takes this point onto the surface, with the body's other touches.
                point: centre - normal * clearance,
                normal,
                speed,
                impulse: speed * mover.mass,
                kick: surface.material_of(region).kick,
                other_velocity,
            };
            self.touches.record(touch);
        }
        let shift = to - centre;
        if shift != Vec3::ZERO {
            self.rapier.edit().bodies[mover.body].set_linvel(velocity, false);
            self.put(mover.body, mover.collider, Pose::from_parts(pose.translation + shift, pose.rotation));
            for touch in self.touches.current.iter_mut().filter(|touch| touch.body == body) {
                touch.point += shift;
            }
        }
        shift
    }

    /// The first triangle that a sphere of radius `core` runs into, from where the body began to `to`.
    fn first_obstacle(&self, mover: &Mover, to: Vec3, core: f32) -> Option<Obstacle<'_>> {
        let around = |from: Vec3, to: Vec3| Aabb::new(from.min(to), from.max(to)).loosened(core);
        let tolerance = SEAM * mover.inner_radius;
        let mut first = None::<Obstacle<'_>>;
        let queries = self.rapier.query_pipeline();
        for (handle, collider) in queries.intersect_aabb_conservative(around(mover.from, to)) {
            let Body::Surface(id) = Body::of(collider) else { continue };
            let Ok(surface) = self.surfaces.get(id) else { continue };
            if !surface.attributes.groups.meets(mover.attributes.groups) {
                continue;
            }
            // The path as a platform saw it, which has moved too.
            let pose = collider.position();
            let carried = velocity_at(&self.rapier, handle, mover.from) * self.step_seconds();
            let from = pose.inverse_transform_point(mover.from + carried);
            let end = pose.inverse_transform_point(to);
            let mesh = surface.mesh.trimesh();
            for triangle in mesh.bvh().intersect_aabb(&around(from, end)) {
                let shape = mesh.triangle(triangle);
                let meeting = approach(from, end - from, core, tolerance, |to| nearest_point(&shape, to));
                let Some(face) = shape.normal() else { continue };
                let normal = snap_to_face((meeting.centre - meeting.point).normalize_or(face), face);
                let goes_deeper = (end - from).dot(normal) < 0.0 && (end - meeting.point).dot(normal) < core;
                let is_first = first.as_ref().is_none_or(|first| {
                    (meeting.time, id, triangle) < (first.time, first.surface.id, first.triangle)
                });
                if meeting.touches(core) && goes_deeper && is_first {
                    first = Some(Obstacle {
                        surface,
                        triangle,
                        time: meeting.time,
                        point: pose.transform_point(meeting.point),
                        normal: pose.rotation * normal,
                    });
                }
            }
        }
        first
    }
}
