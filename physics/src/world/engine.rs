//! rapier's world, and the balls that have run ahead of it.

use std::sync::{Arc, OnceLock};

use rapier3d::prelude::{
    BroadPhaseBvh, ColliderSet, IntegrationParameters, IslandManager, NarrowPhase, PhysicsHooks,
    PhysicsWorld, RigidBodySet,
};

use super::balls::{Ball, state_of};
use super::lead::Lead;
use crate::BallState;

/// rapier waits up to 16 of its own steps before it lets a platform that a ball has left fall asleep again.
/// No step may be skipped while such a wait could be running.
const CALM_STEPS: u32 = 20;

/// Reading goes straight to rapier, whose balls may be out of date: [`ball`](Self::ball) has their state.
/// Writing goes through [`edit`](Self::edit).
pub(super) struct Engine {
    rapier: PhysicsWorld,
    /// The copy that snapshots share until rapier changes.
    saved: OnceLock<Arc<SavedRapier>>,
    lead: Lead,
    /// Whether rapier has changes that it has not stepped over.
    is_edited: bool,
    /// For how many of rapier's steps nothing but balls has been awake.
    calm_steps: u32,
}

struct SavedRapier {
    parameters: IntegrationParameters,
    bodies: RigidBodySet,
    colliders: ColliderSet,
    // The order in which contacts are solved lives in these three, and it decides the last bits.
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    narrow_phase: NarrowPhase,
}

#[derive(Clone)]
pub(super) struct SavedEngine {
    rapier: Arc<SavedRapier>,
    lead: Lead,
    is_edited: bool,
    calm_steps: u32,
}

impl Engine {
    pub(super) fn new(rapier: PhysicsWorld) -> Self {
        Self { rapier, saved: OnceLock::new(), lead: Lead::default(), is_edited: true, calm_steps: 0 }
    }

    pub(super) fn ball(&self, ball: &Ball) -> BallState {
        self.lead.state_of(ball.body).unwrap_or_else(|| state_of(&self.rapier.bodies[ball.body]))
    }

    /// Brings rapier up to date, and leaves the next step to it.
    pub(super) fn edit(&mut self) -> &mut PhysicsWorld {
        if !self.is_edited {
            self.is_edited = true;
            self.lead.hand_back(&mut self.rapier);
        }
        self.saved.take();
        &mut self.rapier
    }

    pub(super) fn step(&mut self, hooks: &dyn PhysicsHooks, ball_count: usize) {
        self.edit().step_with_events(hooks, &());
        self.is_edited = false;
        let is_calm = self.rapier.islands.num_active_bodies() == ball_count;
        self.calm_steps = if is_calm { CALM_STEPS.min(self.calm_steps + 1) } else { 0 };
    }

    /// The balls' lead, if rapier has nothing to do in the next step but move them.
    pub(super) fn lead(&mut self) -> Option<(&mut Lead, &PhysicsWorld)> {
        (!self.is_edited && self.calm_steps == CALM_STEPS).then_some((&mut self.lead, &self.rapier))
    }

    /// Keeps the steps that rapier's broad phase has missed from piling up.
    pub(super) fn limit_lead(&mut self) {
        if self.lead.is_long() {
            self.saved.take();
            self.lead.update_broad_phase(&mut self.rapier);
        }
    }

    pub(super) fn save(&self) -> SavedEngine {
        let rapier = self.saved.get_or_init(|| {
            Arc::new(SavedRapier {
                parameters: self.rapier.integration_parameters,
                bodies: self.rapier.bodies.clone(),
                colliders: self.rapier.colliders.clone(),
                islands: self.rapier.islands.clone(),
                broad_phase: self.rapier.broad_phase.clone(),
                narrow_phase: self.rapier.narrow_phase.clone(),
            })
        });
        SavedEngine {
            rapier: Arc::clone(rapier),
            lead: self.lead.clone(),
            is_edited: self.is_edited,
            calm_steps: self.calm_steps,
        }
    }

    pub(super) fn restore(&mut self, source: &SavedEngine) {
        let saved = &source.rapier;
        if !self.saved.get().is_some_and(|own| Arc::ptr_eq(own, saved)) {
            self.rapier.integration_parameters = saved.parameters;
            self.rapier.bodies.clone_from(&saved.bodies);
            self.rapier.colliders.clone_from(&saved.colliders);
            self.rapier.islands.clone_from(&saved.islands);
            self.rapier.broad_phase.clone_from(&saved.broad_phase);
            self.rapier.narrow_phase.clone_from(&saved.narrow_phase);
            self.saved = OnceLock::from(Arc::clone(saved));
        }
        self.lead.copy_from(&source.lead);
        self.is_edited = source.is_edited;
        self.calm_steps = source.calm_steps;
    }
}

impl std::ops::Deref for Engine {
    type Target = PhysicsWorld;

    fn deref(&self) -> &PhysicsWorld {
        &self.rapier
    }
}
