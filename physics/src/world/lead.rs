//! The steps that the balls have taken without rapier, and how rapier catches up with them.

use std::cell::RefCell;

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Pose;
use rapier3d::prelude::{
    BroadPhaseBvh, ColliderHandle, NarrowPhase, PairFilterContext, PhysicsHooks, PhysicsWorld,
    RigidBodyHandle, SolverFlags,
};

use crate::BallState;

/// How much rapier's broad phase widens a box that has to move, in its units of length.
const LEAF_MARGIN: f32 = 0.04;
/// The broad phase catches up after this many moves. Longer runs suit the cache, and make snapshots larger.
const MAX_MOVES: usize = 32;

thread_local! {
    /// A world without bodies, whose step does nothing but update a broad phase that is lent to it. No public
    /// call of the broad phase itself rebalances its tree at the same moment as a step does.
    static EMPTY_WORLD: RefCell<PhysicsWorld> = RefCell::new(PhysicsWorld::new());
}

#[derive(Clone, Copy, Debug)]
pub(super) struct LeadingBall {
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
    pub state: BallState,
    /// Its box in the broad phase, once that has caught up.
    pub leaf: Aabb,
    /// The surface that rapier knows it to be in contact with.
    pub surface: Option<ColliderHandle>,
}

impl LeadingBall {
    pub(super) fn pose(&self) -> Pose {
        Pose::from_parts(self.state.position, self.state.rotation)
    }

    /// Returns the ball's box with a `margin`, and moves its leaf as the broad phase will when it is told.
    pub(super) fn publish_bounds(&mut self, radius: f32, margin: f32, length_unit: f32) -> Aabb {
        let bounds = Aabb::from_half_extents(self.state.position, Vec3::splat(radius)).loosened(margin);
        if !self.leaf.contains(&bounds) {
            self.leaf = bounds.loosened(LEAF_MARGIN * length_unit);
        }
        bounds
    }
}

/// The boxes that the broad phase is given for one ball in one step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub before: Aabb,
    pub after: Aabb,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Lead {
    /// All of the world's balls in its order, or none while rapier is up to date.
    pub balls: Vec<LeadingBall>,
    /// One for each ball, for each step that the broad phase has missed. They made and ended no pair, but they
    /// shape its tree, which orders later pairs and so decides the last bits.
    pub moves: Vec<Move>,
    /// rapier's parameter of the last step, which it goes on using if every ball is removed.
    pub normalized_prediction: f32,
}

impl Lead {
    pub(super) fn state_of(&self, body: RigidBodyHandle) -> Option<BallState> {
        self.balls.iter().find(|ball| ball.body == body).map(|ball| ball.state)
    }

    pub(super) fn is_long(&self) -> bool {
        self.moves.len() >= MAX_MOVES
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.balls.clone_from(&source.balls);
        self.moves.clone_from(&source.moves);
        self.normalized_prediction = source.normalized_prediction;
    }

    /// Takes the broad phase through the steps that it has missed.
    pub(super) fn update_broad_phase(&mut self, rapier: &mut PhysicsWorld) {
        let exchange = |rapier: &mut PhysicsWorld, empty: &mut PhysicsWorld| {
            std::mem::swap(&mut rapier.broad_phase, &mut empty.broad_phase);
            std::mem::swap(&mut rapier.colliders, &mut empty.colliders);
        };
        EMPTY_WORLD.with_borrow_mut(|empty| {
            let parameters = rapier.integration_parameters;
            empty.integration_parameters = parameters;
            exchange(rapier, empty);
            for moves in self.moves.chunks(self.balls.len()) {
                let moves = self.balls.iter().zip(moves);
                for (ball, moved) in moves.clone() {
                    empty.broad_phase.set_aabb(&parameters, ball.collider, moved.before);
                }
                empty.step();
                for body in rapier.islands.active_bodies() {
                    if let Some((ball, moved)) = moves.clone().find(|(ball, _)| ball.body == body) {
                        empty.broad_phase.set_aabb(&parameters, ball.collider, moved.after);
                    }
                }
            }
            exchange(rapier, empty);
        });
        self.moves.clear();
    }

    /// Leaves rapier as if it had taken every step itself.
    pub(super) fn hand_back(&mut self, rapier: &mut PhysicsWorld) {
        if self.balls.is_empty() {
            return;
        }
        self.update_broad_phase(rapier);
        rapier.integration_parameters.normalized_prediction_distance = self.normalized_prediction;
        for ball in self.balls.drain(..) {
            let body = &mut rapier.bodies[ball.body];
            body.set_position(ball.pose(), false);
            body.set_linvel(ball.state.velocity, false);
            body.set_angvel(ball.state.spin, false);
        }
        // rapier would take these for teleports, and wake the platforms nearby. A search for collisions whose
        // results are thrown away moves the colliders, and leaves nothing marked as changed.
        let PhysicsWorld { collision_pipeline, islands, bodies, colliders, .. } = rapier;
        let broad_phase = &mut BroadPhaseBvh::new();
        let narrow_phase = &mut NarrowPhase::new();
        collision_pipeline.step(0.0, islands, broad_phase, narrow_phase, bodies, colliders, &NoContacts, &());
    }
}

/// Keeps a search for collisions from joining rapier's islands.
struct NoContacts;

impl PhysicsHooks for NoContacts {
    fn filter_contact_pair(&self, _: &PairFilterContext<'_>) -> Option<SolverFlags> {
        None
    }
}
