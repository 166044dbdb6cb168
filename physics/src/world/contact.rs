//! Learns from the solver's impulses what each ball and prop touched.

use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, ContactManifold, ContactPair, SolverContact};

use super::events::Touch;
use super::patches::Load;
use super::planes::{MARGIN, velocity_at};
use super::surfaces::belt_velocity;
use super::{Body, World};
use crate::drive::{Footing, Support};
use crate::{BallId, Material};

/// A ball hit something: the cue for a sound or a vibration.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The ball. Two balls that meet get a contact each.
    pub ball: BallId,
    /// The body that the ball hit.
    pub other: Body,
    /// The point where the two touch.
    pub point: Vec3,
    /// The unit normal, pointing at the ball.
    pub normal: Vec3,
    /// The strength: how fast they were closing, in units/s.
    pub speed: f32,
}

/// A contact of a ball after the solver has dealt with it.
#[derive(Clone, Copy, Debug)]
pub(super) struct SolvedContact {
    /// The ball's place among the world's balls.
    pub ball: usize,
    pub other: ColliderHandle,
    /// 0 unless `other` is a mesh.
    pub triangle: u32,
    /// Points at the ball.
    pub normal: Vec3,
    /// Between the two as the step began.
    pub gap: f32,
    pub load: Load,
}

/// The far side of a contact manifold.
struct Other<'a> {
    body: Body,
    collider: ColliderHandle,
    tag: u64,
    region: u32,
    material: &'a Material,
    /// The velocity of the touched point before the solver changed it.
    velocity: Vec3,
}

impl Other<'_> {
    fn touch(&self, body: Body, tag: u64, point: Vec3, normal: Vec3, velocity: Vec3, impulse: f32) -> Touch {
        Touch {
            body,
            other: self.body,
            tag,
            other_tag: self.tag,
            region: self.region,
            point,
            normal,
            speed: (self.velocity - velocity).dot(normal),
            impulse,
            kick: self.material.kick,
            other_velocity: self.velocity,
        }
    }
}

fn solved_manifolds(pair: &ContactPair) -> impl Iterator<Item = &ContactManifold> {
    pair.manifolds().iter().filter(|manifold| !manifold.data.solver_contacts.is_empty())
}

/// The collider on the far side of a manifold, and the triangle if it is a mesh.
fn far_side(pair: &ContactPair, manifold: &ContactManifold, is_first: bool) -> (ColliderHandle, u32) {
    if is_first { (pair.collider2, manifold.subshape2) } else { (pair.collider1, manifold.subshape1) }
}

/// Whether two sides that began the step `gap` apart end it no further apart than `margin`.
fn stays_close(gap: f32, closing: f32, margin: f32) -> bool {
    gap - closing.min(0.0) <= margin
}

impl World {
    /// The balls' impacts in the last step, ordered by ball and then by what it hit. Rolling and resting
    /// make none; see [`BallOptions::min_impact_speed`](crate::BallOptions::min_impact_speed).
    /// [`contact_events`](Self::contact_events) has every contact, of props too.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// Lists the balls' contacts that rapier has just solved. Each has a single point.
    pub(super) fn list_solved_contacts(&mut self) {
        self.solved.clear();
        for (index, ball) in self.balls.iter().enumerate() {
            for pair in self.rapier.narrow_phase.contact_pairs_with(ball.collider) {
                let is_first = pair.collider1 == ball.collider;
                for manifold in solved_manifolds(pair) {
                    let (other, triangle) = far_side(pair, manifold, is_first);
                    let point = &manifold.points[0].data;
                    self.solved.push(SolvedContact {
                        ball: index,
                        other,
                        triangle,
                        normal: if is_first { -manifold.data.normal } else { manifold.data.normal },
                        gap: manifold.data.solver_contacts[0].dist,
                        load: Load { normal: point.impulse, friction: point.warmstart_tangent_world },
                    });
                }
            }
        }
    }

    pub(super) fn read_touches(&mut self) {
        let solved = std::mem::take(&mut self.solved);
        let mut rest = &solved[..];
        for index in 0..self.balls.len() {
            let (own, later) = rest.split_at(rest.partition_point(|contact| contact.ball == index));
            self.keep_loads(own);
            self.read_ball(index, own);
            rest = later;
        }
        self.solved = solved;
        for index in 0..self.props.len() {
            self.read_prop(index);
        }
    }

    /// Lists the balls' impacts, and lets bumpers kick what touched them.
    pub(super) fn answer_touches(&mut self) {
        self.contacts.clear();
        for touch in self.touches.current.iter().filter(|touch| touch.impulse > 0.0) {
            let Touch { other, point, normal, speed, .. } = *touch;
            if let Body::Ball(ball) = touch.body
                && self.balls.get(ball).is_ok_and(|ball| speed >= ball.options.min_impact_speed)
            {
                self.contacts.push(Contact { ball, other, point, normal, speed });
            }
            if touch.kick > 0.0
                && let Ok(mover) = self.mover(touch.body)
            {
                let body = &mut self.rapier.edit().bodies[mover.body];
                let leaving = (body.linvel() - touch.other_velocity).dot(normal);
                body.set_linvel(body.linvel() + normal * (touch.kick - leaving).max(0.0), true);
            }
        }
        self.contacts.sort_unstable_by(|a, b| {
            (a.ball, a.other).cmp(&(b.ball, b.other)).then(b.speed.total_cmp(&a.speed))
        });
        self.contacts.dedup_by_key(|contact| (contact.ball, contact.other));
    }

    fn keep_loads(&mut self, solved: &[SolvedContact]) {
        for contact in solved {
            if let Body::Surface(surface) = Body::of(&self.rapier.colliders[contact.other])
                && let Some(patch) = self.patches.get_mut(self.balls[contact.ball].id, surface)
            {
                patch.set_load(contact.triangle, contact.load);
            }
        }
    }

    /// Records a ball's touches, and finds what it stands on and what bears its load.
    fn read_ball(&mut self, index: usize, solved: &[SolvedContact]) {
        let mut touches = std::mem::take(&mut self.touches);
        let ball = &self.balls[index];
        let seconds = self.step_seconds();
        let centre = self.rapier.ball(ball).position;
        let mut level = ball.min_ground_level;
        let mut support = None::<Support>;
        let mut footing = None::<Footing>;
        for solved in solved {
            let SolvedContact { normal, gap, load: Load { normal: impulse, .. }, .. } = *solved;
            let point = centre - normal * ball.options.radius;
            let Some(other) = self.other_side(solved.other, solved.triangle, point) else { continue };
            let touch =
                other.touch(Body::Ball(ball.id), ball.attributes.tag, point, normal, ball.launch, impulse);
            if impulse <= 0.0 {
                if stays_close(gap, touch.speed * seconds, MARGIN * ball.options.radius) {
                    touches.prolong(touch);
                }
                continue;
            }
            touches.record(touch);
            let collider = &self.rapier.colliders[other.collider];
            if normal.dot(ball.up) >= level {
                level = normal.dot(ball.up);
                let has_belt = matches!(other.body, Body::Surface(_));
                footing = Some(Footing {
                    ground: other.body,
                    rise: other.velocity.dot(ball.up),
                    traction: other.material.traction,
                    belt: if has_belt { belt_velocity(other.material, collider, normal) } else { Vec3::ZERO },
                });
            }
            let load = impulse / seconds;
            if !matches!(other.body, Body::Ball(_)) && support.is_none_or(|support| load > support.load) {
                support = Some(Support {
                    normal,
                    load,
                    surface_spin: collider
                        .parent()
                        .map_or(Vec3::ZERO, |body| self.rapier.bodies[body].angvel()),
                    rolling_resistance: other.material.rolling_resistance,
                    spin_resistance: other.material.spin_resistance,
                });
            }
        }
        self.touches = touches;
        let ball = &mut self.balls[index];
        ball.support = support;
        ball.footing = footing;
        if let Some(footing) = footing {
            ball.jump.touch_ground(footing.rise);
        }
    }

    fn read_prop(&mut self, index: usize) {
        let mut touches = std::mem::take(&mut self.touches);
        let prop = &self.props[index];
        let body = &self.rapier.bodies[prop.body];
        let margin = MARGIN * prop.shape.outer_radius;
        let mut is_on_belt = false;
        for pair in self.rapier.narrow_phase.contact_pairs_with(prop.collider) {
            let is_first = pair.collider1 == prop.collider;
            for manifold in solved_manifolds(pair) {
                let mut impulse = 0.0;
                let mut weighted = Vec3::ZERO;
                for point in &manifold.points {
                    impulse += point.data.impulse;
                    weighted += if is_first { point.local_p1 } else { point.local_p2 } * point.data.impulse;
                }
                let Some(first) = manifold.points.first() else { continue };
                let unloaded = if is_first { first.local_p1 } else { first.local_p2 };
                let point = body.position().transform_point(if impulse > 0.0 {
                    weighted / impulse
                } else {
                    unloaded
                });
                let normal = if is_first { -manifold.data.normal } else { manifold.data.normal };
                let (collider, triangle) = far_side(pair, manifold, is_first);
                let Some(other) = self.other_side(collider, triangle, point) else { continue };
                let velocity = prop.start_velocity_at(point - body.center_of_mass());
                let mut touch =
                    other.touch(Body::Prop(prop.id), prop.attributes.tag, point, normal, velocity, impulse);
                let bounce = prop.options.material.bounce.midpoint(other.material.bounce);
                if !other.body.is_dynamic() && bounce > 0.0 && touch.speed >= prop.options.min_impact_speed {
                    // A bounce is a kick that makes the touching point leave at its share of the speed.
                    let turning = (body.velocity_at_point(point) - body.linvel()).dot(normal);
                    touch.kick = touch.kick.max(bounce * touch.speed - turning);
                }
                let closing = touch.speed * self.step_seconds();
                let is_close = |contact: &SolverContact| stays_close(contact.dist, closing, margin);
                if impulse > 0.0 {
                    touches.record(touch);
                    is_on_belt |= other.material.conveyor != Vec3::ZERO;
                } else if manifold.data.solver_contacts.iter().any(is_close) {
                    touches.prolong(touch);
                }
            }
        }
        self.touches = touches;
        if is_on_belt {
            // A slow belt would otherwise let its load fall asleep.
            self.rapier.edit().bodies[self.props[index].body].wake_up(true);
        }
    }

    fn other_side(&self, collider: ColliderHandle, triangle: u32, point: Vec3) -> Option<Other<'_>> {
        let body = Body::of(&self.rapier.colliders[collider]);
        match body {
            Body::Surface(id) => {
                let surface = self.surfaces.get(id).ok()?;
                let region = surface.mesh.region_of(triangle);
                let material = surface.material_of(region);
                let velocity = velocity_at(&self.rapier, collider, point);
                Some(Other { body, collider, tag: surface.attributes.tag, region, material, velocity })
            }
            Body::Ball(id) => {
                let ball = self.balls.get(id).ok()?;
                let material = &ball.options.material;
                Some(Other {
                    body,
                    collider,
                    tag: ball.attributes.tag,
                    region: 0,
                    material,
                    velocity: ball.launch,
                })
            }
            Body::Prop(id) => {
                let prop = self.props.get(id).ok()?;
                let material = &prop.options.material;
                let velocity = prop.start_velocity_at(point - self.rapier.bodies[prop.body].center_of_mass());
                Some(Other { body, collider, tag: prop.attributes.tag, region: 0, material, velocity })
            }
            Body::Field(_) => None,
        }
    }
}
