//! rapier's world, and the bodies that have run ahead of it.

use std::sync::{Arc, OnceLock};

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Pose;
use rapier3d::prelude::{Collider, ColliderHandle, PhysicsHooks, RigidBodyHandle};

use super::balls::{Ball, state_of};
use super::lead::{Lead, LeadingBody, slot_of};
use super::rapier::Rapier;
use crate::BallState;

/// A platform that is ready to sleep makes rapier split its island, and the next split then waits for 16 of
/// rapier's own steps. No step may be skipped while such a wait could be running.
const CALM_STEPS: u32 = 20;

/// Reading goes straight to rapier, whose balls and moving platforms may be out of date: the methods here know
/// where those are. Writing goes through [`edit`](Self::edit).
pub(super) struct Engine {
    rapier: Rapier,
    /// The copy that snapshots share until rapier changes.
    saved: OnceLock<Arc<Rapier>>,
    lead: Lead,
    /// Whether rapier has changes that it has not stepped over.
    is_edited: bool,
    /// For how many of rapier's steps no body has been awake and ready to sleep.
    calm_steps: u32,
}

#[derive(Clone)]
pub(super) struct SavedEngine {
    rapier: Arc<Rapier>,
    lead: Lead,
    is_edited: bool,
    calm_steps: u32,
}

impl Engine {
    pub(super) fn new(step_seconds: f32) -> Self {
        let rapier = Rapier::new(step_seconds);
        Self { rapier, saved: OnceLock::new(), lead: Lead::default(), is_edited: true, calm_steps: 0 }
    }

    pub(super) fn ball(&self, ball: &Ball) -> BallState {
        self.lead
            .find(ball.collider)
            .map_or_else(|| state_of(&self.rapier.bodies[ball.body]), |own| own.state)
    }

    pub(super) fn body_pose(&self, body: RigidBodyHandle) -> Pose {
        let leading = self.lead.bodies.iter().find(|own| own.body == body);
        leading.map_or_else(|| *self.rapier.bodies[body].position(), LeadingBody::pose)
    }

    pub(super) fn collider_pose(&self, collider: ColliderHandle) -> Pose {
        self.lead
            .find(collider)
            .map_or_else(|| *self.rapier.colliders[collider].position(), LeadingBody::collider_pose)
    }

    /// The colliders that may meet `bounds`, but for those in the lead.
    pub(super) fn colliders_near(&self, bounds: Aabb) -> impl Iterator<Item = (ColliderHandle, &Collider)> {
        let slots = self.rapier.query_pipeline().bvh.leaves(move |node| node.aabb().intersects(&bounds));
        slots
            .filter(|&slot| self.lead.bodies.iter().all(|body| slot_of(body.collider) != slot))
            .filter_map(|slot| self.rapier.colliders.get_unknown_gen(slot))
            .map(|(collider, handle)| (handle, collider))
    }

    pub(super) fn lead(&self) -> &Lead {
        &self.lead
    }

    /// Brings rapier up to date, and leaves the next step to it.
    pub(super) fn edit(&mut self) -> &mut Rapier {
        if !self.is_edited {
            self.is_edited = true;
            self.lead.hand_back(&mut self.rapier);
        }
        self.saved.take();
        &mut self.rapier
    }

    pub(super) fn step(&mut self, hooks: &dyn PhysicsHooks) {
        self.edit().step(hooks);
        self.is_edited = false;
        let mut awake = self.rapier.islands.active_bodies();
        let is_calm = !awake.any(|body| self.rapier.bodies[body].activation().is_eligible_for_sleep());
        self.calm_steps = if is_calm { CALM_STEPS.min(self.calm_steps + 1) } else { 0 };
    }

    /// The lead, unless rapier has something to attend to in the next step.
    pub(super) fn lead_mut(&mut self) -> Option<(&mut Lead, &Rapier)> {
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
        let rapier = self.saved.get_or_init(|| Arc::new(self.rapier.clone()));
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
            self.rapier.clone_from(saved);
            self.saved = OnceLock::from(Arc::clone(saved));
        }
        self.lead.copy_from(&source.lead);
        self.is_edited = source.is_edited;
        self.calm_steps = source.calm_steps;
    }
}

impl std::ops::Deref for Engine {
    type Target = Rapier;

    fn deref(&self) -> &Rapier {
        &self.rapier
    }
}
