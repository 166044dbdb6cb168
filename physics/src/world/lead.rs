//! The steps that balls and platforms have taken without rapier, and how rapier catches up with them.

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Pose;
use rapier3d::prelude::{ColliderHandle, RigidBodyHandle};

use super::balls::state_of;
use super::rapier::Rapier;
use crate::BallState;

/// How much rapier's broad phase widens a box that has to move, in its units of length.
const LEAF_MARGIN: f32 = 0.04;
/// The broad phase catches up after this many calls. Longer runs suit the cache, and make snapshots larger.
const MAX_MISSED_CALLS: usize = 64;

/// A ball or a moving platform.
#[derive(Clone, Copy, Debug)]
pub(super) struct LeadingBody {
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
    pub state: BallState,
    /// Its box in the broad phase, once that has caught up.
    pub leaf: Aabb,
    /// The surface that rapier knows a ball to be in contact with.
    pub surface: Option<ColliderHandle>,
}

impl LeadingBody {
    pub(super) fn new(rapier: &Rapier, body: RigidBodyHandle, collider: ColliderHandle) -> Option<Self> {
        let leaf = rapier.query_pipeline().bvh.leaf_node(slot_of(collider))?.aabb();
        Some(Self { body, collider, state: state_of(&rapier.bodies[body]), leaf, surface: None })
    }

    pub(super) fn pose(&self) -> Pose {
        Pose::from_parts(self.state.position, self.state.rotation)
    }

    /// The product changes no number, but can change the sign of a zero, as it does in rapier.
    pub(super) fn collider_pose(&self) -> Pose {
        self.pose() * Pose::IDENTITY
    }

    /// Moves its leaf as the broad phase will when it is given `bounds`, and returns the call if that is needed.
    pub(super) fn publish(&mut self, bounds: Aabb, length_unit: f32) -> Option<BroadPhaseCall> {
        if self.leaf.contains(&bounds) {
            return None;
        }
        self.leaf = bounds.loosened(LEAF_MARGIN * length_unit);
        Some(BroadPhaseCall::SetBounds(self.collider, bounds))
    }
}

/// A collider's leaf in the broad phase. Of a pair, the collider with the lower slot is the first.
pub(super) fn slot_of(collider: ColliderHandle) -> u32 {
    collider.into_raw_parts().0
}

#[derive(Clone, Copy, Debug)]
pub(super) enum BroadPhaseCall {
    SetBounds(ColliderHandle, Aabb),
    Update,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Lead {
    /// The world's balls in its order, then its moving platforms; or nothing while rapier is up to date.
    pub bodies: Vec<LeadingBody>,
    /// These make and end no pair. They shape the tree, which orders later pairs and so decides the last bits.
    pub missed_calls: Vec<BroadPhaseCall>,
    /// rapier's parameter for the last step, which it goes on using if every ball is removed. `None` until a
    /// step has been taken.
    pub normalized_prediction: Option<f32>,
}

impl Lead {
    pub(super) fn find(&self, collider: ColliderHandle) -> Option<&LeadingBody> {
        self.bodies.iter().find(|body| body.collider == collider)
    }

    pub(super) fn is_long(&self) -> bool {
        self.missed_calls.len() >= MAX_MISSED_CALLS
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.bodies.clone_from(&source.bodies);
        self.missed_calls.clone_from(&source.missed_calls);
        self.normalized_prediction = source.normalized_prediction;
    }

    /// Takes the broad phase through the steps that it has missed.
    pub(super) fn update_broad_phase(&mut self, rapier: &mut Rapier) {
        for call in self.missed_calls.drain(..) {
            match call {
                BroadPhaseCall::SetBounds(collider, bounds) => rapier.set_bounds(collider, bounds),
                BroadPhaseCall::Update => rapier.update_broad_phase(),
            }
        }
    }

    /// Leaves rapier as if it had taken every step itself.
    pub(super) fn hand_back(&mut self, rapier: &mut Rapier) {
        let Some(normalized_prediction) = self.normalized_prediction.take() else {
            return self.bodies.clear();
        };
        self.update_broad_phase(rapier);
        rapier.integration_parameters.normalized_prediction_distance = normalized_prediction;
        for leading in self.bodies.drain(..) {
            let body = &mut rapier.bodies[leading.body];
            body.set_position(leading.pose(), false);
            body.set_linvel(leading.state.velocity, false);
            body.set_angvel(leading.state.spin, false);
        }
        rapier.accept_moves();
    }
}
