//! Steps the balls without rapier, in a step in which rapier would do nothing but move them.
//!
//! rapier's results depend on its history: on the order in which it found pairs and saw them touch, and on when
//! platforms fell asleep. So it takes every step in which any of that could change. What is left is most of a
//! game: each ball flies, or rolls on one static mesh.

use parry3d::bounding_volume::BoundingVolume;
use rapier3d::prelude::{ColliderHandle, PhysicsWorld};

use super::ball_solver::{BallSolver, MeshContact};
use super::balls::{Ball, state_of};
use super::contact::SolvedContact;
use super::lead::{Lead, LeadingBall, Move};
use super::list::List;
use super::patches::{Encounter, Patches, TriangleLists};
use super::planes::PlaneFinder;
use super::step::Tolerances;
use super::surfaces::{Surface, belt_velocity};
use super::{Body, World};

/// Every two balls are compared in each step, and in a crowd some two are always close.
const MAX_BALLS: usize = 16;
/// rapier solves the contacts of this many balls together, and may then reorder those of one ball.
const SOLVER_LANES: usize = 4;

/// Buffers that last from step to step.
#[derive(Debug, Default)]
pub(super) struct DirectBuffers {
    solver: BallSolver,
    balls: Vec<LeadingBall>,
    moves: Vec<Move>,
}

struct DirectStep<'a> {
    rapier: &'a PhysicsWorld,
    balls: &'a List<Ball>,
    surfaces: &'a List<Surface>,
    planes: &'a PlaneFinder,
    patches: &'a mut Patches,
    lists: &'a mut TriangleLists,
    buffers: &'a mut DirectBuffers,
    solved: &'a mut Vec<SolvedContact>,
    tolerances: Tolerances,
}

impl World {
    /// Moves the balls and returns true, or finds that rapier must.
    pub(super) fn step_directly(&mut self, tolerances: Tolerances) -> bool {
        if !self.props.is_empty() || self.balls.len() > MAX_BALLS {
            return false;
        }
        let Some((lead, rapier)) = self.rapier.lead() else { return false };
        let mut step = DirectStep {
            rapier,
            balls: &self.balls,
            surfaces: &self.surfaces,
            planes: &self.planes,
            patches: &mut self.patches,
            lists: &mut self.triangle_lists,
            buffers: &mut self.direct,
            solved: &mut self.solved,
            tolerances,
        };
        let is_done = step.take(lead).is_some();
        self.rapier.limit_lead();
        is_done
    }
}

impl DirectStep<'_> {
    /// Adds a step to `lead`. Each `None` in this file leaves the step to rapier, and `lead` as it was.
    fn take(&mut self, lead: &mut Lead) -> Option<()> {
        self.buffers.balls.clone_from(&lead.balls);
        for ball in &self.balls[lead.balls.len()..] {
            let ball = self.take_over(ball)?;
            self.buffers.balls.push(ball);
        }
        let Tolerances { reach, length_unit, .. } = self.tolerances;
        self.buffers.moves.clear();
        for (index, ball) in self.balls.iter().enumerate() {
            let (earlier, rest) = self.buffers.balls.split_at_mut(index);
            let before = rest[0].publish_bounds(ball.options.radius, reach, length_unit);
            if earlier.iter().any(|other| other.leaf.intersects(&rest[0].leaf)) {
                return None;
            }
            self.buffers.moves.push(Move { before, after: before });
        }
        self.solved.clear();
        for index in 0..self.balls.len() {
            self.find_contacts(index)?;
            self.solve(index)?;
        }
        std::mem::swap(&mut lead.balls, &mut self.buffers.balls);
        lead.moves.extend_from_slice(&self.buffers.moves);
        lead.normalized_prediction = self.tolerances.normalized_prediction;
        Some(())
    }

    /// A ball as rapier left it, if it is paired only with surfaces and touches one static mesh at most.
    fn take_over(&self, ball: &Ball) -> Option<LeadingBall> {
        let mut pairs = 0;
        let mut surface = None;
        for pair in self.rapier.contact_pairs_with(ball.collider) {
            pairs += 1;
            if pair.has_any_active_contact() {
                // This also refuses a ball that is its pair's first collider, for which the sums round otherwise.
                if surface.is_some() || self.rapier.colliders[pair.collider1].parent().is_some() {
                    return None;
                }
                surface = Some(pair.collider1);
            }
        }
        if pairs != self.patches.count_of(ball.id) {
            return None;
        }
        let leaf = self.rapier.query_pipeline().bvh.leaf_node(slot_of(ball.collider))?.aabb();
        let state = state_of(&self.rapier.bodies[ball.body]);
        Some(LeadingBall { body: ball.body, collider: ball.collider, state, leaf, surface })
    }

    /// Gives the solver a ball's contacts, if it is near the same surfaces as before and touches the same one.
    fn find_contacts(&mut self, index: usize) -> Option<()> {
        let ball = &self.balls[index];
        let own = self.buffers.balls[index];
        let groups = ball.attributes.groups.to_rapier();
        let prediction = self.tolerances.prediction();
        let contacts = &mut self.buffers.solver.contacts;
        contacts.clear();
        let mut pairs = 0;
        for (handle, collider) in self.rapier.query_pipeline().intersect_aabb_conservative(own.leaf) {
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
            patch.follow(&encounter, self.lists);
            for &triangle in patch.chosen(&encounter, (self.planes.of(ball), handle), self.lists) {
                let Some(gap) = encounter.gap(triangle) else { continue };
                // At the very limit, rapier also asks how fast the two are closing.
                if own.surface != Some(handle) || gap >= prediction {
                    return None;
                }
                let plane = self.planes.chosen(ball, handle, triangle)?;
                let material = surface.material_of(surface.mesh.region_of(triangle));
                let bounce = ball.bounce_off(material, plane, glam::Vec3::ZERO);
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

    fn solve(&mut self, index: usize) -> Option<()> {
        let ball = &self.balls[index];
        let DirectBuffers { solver, balls, moves } = self.buffers;
        let own = &mut balls[index];
        let mass = &self.rapier.bodies[ball.body].mass_properties().local_mprops;
        own.state = solver.step(ball, &own.state, mass, &self.rapier.integration_parameters);
        let margin = self.tolerances.prediction() / 2.0;
        moves[index].after = own.publish_bounds(ball.options.radius, margin, self.tolerances.length_unit);
        self.solved.extend(solver.loads().map(|(plane, load)| SolvedContact {
            ball: index,
            other: plane.collider,
            triangle: plane.triangle,
            normal: plane.normal,
            gap: plane.gap,
            load,
        }));
        // rapier has its own way with a body that is lost.
        own.pose().is_finite().then_some(())
    }
}

/// A collider's leaf in the broad phase. Of a pair, the collider with the lower slot is the first.
fn slot_of(collider: ColliderHandle) -> u32 {
    collider.into_raw_parts().0
}
