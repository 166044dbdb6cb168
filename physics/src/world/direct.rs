//! Steps balls and platforms without rapier, in a step in which rapier would do nothing but move them.
//!
//! rapier's results depend on its history: on the order in which it found pairs and saw them touch, and on when
//! platforms fell asleep. So it takes every step in which any of that could change. In the rest, each ball flies
//! or rolls on one static mesh, away from other balls and from moving platforms.
//!
//! Each `None` in this file leaves the step to rapier, with no body moved.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};

use super::ball_solver::{BallSolver, MeshContact, moved};
use super::balls::Ball;
use super::contact::SolvedContact;
use super::lead::{BroadPhaseCall, LeadingBody, slot_of};
use super::patches::{Encounter, Patches};
use super::platforms::PlatformDrive;
use super::rapier::Rapier;
use super::step::Tolerances;
use super::surfaces::belt_velocity;
use super::{Body, World};
use crate::BallState;

/// Each ball is compared with every other body that moves, which does not suit a crowd.
const MAX_BODIES: usize = 48;
/// rapier solves the contacts of this many balls together, and may then reorder those of one ball.
const SOLVER_LANES: usize = 4;
/// rapier slows a platform that turns by more than 45° in a step. This is safely less, in radians.
const MAX_TURN: f32 = 0.75;

/// What a step has found before it is known to be direct. The buffers last from step to step.
#[derive(Debug, Default)]
pub(super) struct DirectStep {
    solver: BallSolver,
    states: Vec<BallState>,
    calls: Vec<BroadPhaseCall>,
}

impl World {
    /// Takes the bodies from rapier if it still has them, and checks that each ball is clear of the others.
    pub(super) fn begin_direct_step(&mut self, tolerances: Tolerances) -> Option<()> {
        let seconds = self.step_seconds();
        let count = self.balls.len() + self.platform_drives.len();
        let keeps_moving = |drive: &PlatformDrive| {
            let is_still = drive.velocity.length_squared() == 0.0 && drive.spin.length_squared() == 0.0;
            !is_still && drive.spin.length() * seconds < MAX_TURN
        };
        if !self.props.is_empty() || count > MAX_BODIES || !self.platform_drives.iter().all(keeps_moving) {
            return None;
        }
        let (lead, rapier) = self.rapier.lead_mut()?;
        if lead.bodies.is_empty() {
            if rapier.islands.num_active_bodies() != count {
                return None;
            }
            for ball in self.balls.iter() {
                lead.bodies.push(take_ball(rapier, ball, &self.patches)?);
            }
            for drive in &self.platform_drives {
                lead.bodies.push(take_platform(rapier, drive)?);
            }
        }
        let platforms = lead.bodies[self.balls.len()..].iter().map(|platform| platform.body);
        if !platforms.eq(self.platform_drives.iter().map(|drive| drive.body)) {
            return None;
        }
        self.direct.calls.clear();
        for (ball, own) in self.balls.iter().zip(&mut lead.bodies) {
            let bounds = bounds_of(ball, own.state.position).loosened(tolerances.reach);
            self.direct.calls.extend(own.publish(bounds, tolerances.length_unit));
        }
        let is_clear = |index: usize| {
            // The ball's planes are sought within its leaf, but for rounding.
            let leaf = lead.bodies[index].leaf.loosened(tolerances.reach);
            lead.bodies[index + 1..].iter().all(|other| !other.leaf.intersects(&leaf))
        };
        (0..self.balls.len()).all(is_clear).then_some(())
    }

    /// Moves the bodies, once the balls have their planes.
    pub(super) fn finish_direct_step(&mut self, tolerances: Tolerances) -> Option<()> {
        self.solved.clear();
        self.direct.states.clear();
        for index in 0..self.balls.len() {
            self.find_mesh_contacts(index, tolerances.prediction())?;
            self.solve_ball(index)?;
        }
        let seconds = self.step_seconds();
        let (lead, rapier) = self.rapier.lead_mut()?;
        let (balls, platforms) = lead.bodies.split_at_mut(self.balls.len());
        for (ball, state) in balls.iter_mut().zip(&self.direct.states) {
            ball.state = *state;
        }
        for (platform, drive) in platforms.iter_mut().zip(self.platform_drives.drain(..)) {
            // rapier adds a force of zero, which turns -0 into 0.
            platform.state =
                moved(&platform.state, drive.velocity + Vec3::ZERO, drive.spin + Vec3::ZERO, seconds);
        }
        lead.missed_calls.append(&mut self.direct.calls);
        lead.missed_calls.push(BroadPhaseCall::Update);
        for body in rapier.islands.active_bodies() {
            let Some(index) = lead.bodies.iter().position(|own| own.body == body) else { continue };
            let own = &mut lead.bodies[index];
            let bounds = match self.balls[..].get(index) {
                Some(ball) => bounds_of(ball, own.state.position),
                None => rapier.colliders[own.collider].shape().compute_aabb(&own.collider_pose()),
            };
            let call = own.publish(bounds.loosened(tolerances.prediction() / 2.0), tolerances.length_unit);
            lead.missed_calls.extend(call);
        }
        lead.normalized_prediction = Some(tolerances.normalized_prediction);
        self.rapier.limit_lead();
        Some(())
    }

    /// Gives the solver a ball's contacts, if it is near the same surfaces as before and touches the same one.
    fn find_mesh_contacts(&mut self, index: usize, prediction: f32) -> Option<()> {
        let ball = &self.balls[index];
        let own = &self.rapier.lead().bodies[index];
        let groups = ball.attributes.groups.to_rapier();
        let contacts = &mut self.direct.solver.contacts;
        contacts.clear();
        let mut pairs = 0;
        for (handle, collider) in self.rapier.colliders_near(own.leaf) {
            let Body::Surface(id) = Body::of(collider) else { continue };
            if !collider.collision_groups().test(groups) {
                continue;
            }
            pairs += 1;
            let surface = self.surfaces.get(id).ok()?;
            let patch = self.patches.get_mut(ball.id, id)?;
            let ball_is_first = slot_of(ball.collider) < slot_of(handle);
            let pose = if ball_is_first {
                own.pose().inv_mul(collider.position())
            } else {
                collider.position().inv_mul(&own.pose())
            };
            let mesh = (&surface.mesh, self.planes.nearby(ball));
            let encounter = Encounter::new(mesh, pose, ball_is_first, ball.options.radius, prediction);
            patch.follow(&encounter, &mut self.triangle_lists);
            for &triangle in
                patch.chosen(&encounter, (self.planes.of(ball), handle), &mut self.triangle_lists)
            {
                let Some(gap) = encounter.gap(triangle) else { continue };
                // At the very limit, rapier also asks how fast the two are closing.
                if own.surface != Some(handle) || gap >= prediction {
                    return None;
                }
                let plane = self.planes.chosen(ball, handle, triangle)?;
                let material = surface.material_of(surface.mesh.region_of(triangle));
                let bounce = ball.bounce_off(material, plane, Vec3::ZERO);
                contacts.push(MeshContact {
                    plane: *plane,
                    friction: material.friction,
                    // A contact that already bore a load rests, unless it gives back all that it takes.
                    bounce: if patch.load(triangle).normal == 0.0 || bounce >= 1.0 { bounce } else { 0.0 },
                    belt: belt_velocity(material, collider, plane.normal),
                });
            }
        }
        let is_unchanged =
            pairs == self.patches.count_of(ball.id) && contacts.is_empty() == own.surface.is_none();
        let is_in_order = contacts.len() <= 1 || self.balls.len() < SOLVER_LANES;
        (is_unchanged && is_in_order).then_some(())
    }

    fn solve_ball(&mut self, index: usize) -> Option<()> {
        let ball = &self.balls[index];
        let DirectStep { solver, states, .. } = &mut self.direct;
        let state = &self.rapier.lead().bodies[index].state;
        let mass = &self.rapier.bodies[ball.body].mass_properties().local_mprops;
        let state = solver.step(ball, state, mass, &self.rapier.integration_parameters);
        states.push(state);
        self.solved.extend(solver.loads().map(|(plane, load)| SolvedContact {
            ball: index,
            other: plane.collider,
            triangle: plane.triangle,
            normal: plane.normal,
            gap: plane.gap,
            load,
        }));
        // rapier has its own way with a body that is lost.
        (state.position + state.velocity + state.spin + state.rotation.xyz()).is_finite().then_some(())
    }
}

/// A ball as rapier left it, if it is paired only with surfaces and touches one static mesh at most.
fn take_ball(rapier: &Rapier, ball: &Ball, patches: &Patches) -> Option<LeadingBody> {
    let mut pairs = 0;
    let mut surface = None;
    for pair in rapier.narrow_phase.contact_pairs_with(ball.collider) {
        pairs += 1;
        if pair.has_any_active_contact() {
            // This also refuses a ball that is its pair's first collider, for which the sums round otherwise.
            if surface.is_some() || rapier.colliders[pair.collider1].parent().is_some() {
                return None;
            }
            surface = Some(pair.collider1);
        }
    }
    if pairs != patches.count_of(ball.id) {
        return None;
    }
    Some(LeadingBody { surface, ..LeadingBody::new(rapier, ball.body, ball.collider)? })
}

/// A platform as rapier left it, if it was already moving.
fn take_platform(rapier: &Rapier, drive: &PlatformDrive) -> Option<LeadingBody> {
    let activation = rapier.bodies[drive.body].activation();
    if activation.sleeping || activation.time_since_can_sleep > 0.0 {
        return None;
    }
    LeadingBody::new(rapier, drive.body, drive.collider)
}

fn bounds_of(ball: &Ball, centre: Vec3) -> Aabb {
    Aabb::from_half_extents(centre, Vec3::splat(ball.options.radius))
}
