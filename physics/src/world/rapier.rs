//! The parts of rapier that a world has for itself, and those that all worlds on a thread share.

use std::cell::RefCell;

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use rapier3d::prelude::{
    BroadPhaseBvh, ColliderBuilder, ColliderHandle, ColliderSet, IntegrationParameters, IslandManager,
    NarrowPhase, PairFilterContext, PhysicsHooks, PhysicsWorld, QueryFilter, QueryPipeline, RigidBodyBuilder,
    RigidBodyHandle, RigidBodySet, SolverFlags,
};

use super::manifolds::Dispatcher;

thread_local! {
    /// A world without bodies. It lends the solver's buffers, and the empty sets of joints that rapier asks for,
    /// which so stay in the cache when many worlds take turns.
    static EMPTY: RefCell<PhysicsWorld> = RefCell::new(PhysicsWorld::new());
}

#[derive(Clone)]
pub(super) struct Rapier {
    pub integration_parameters: IntegrationParameters,
    pub bodies: RigidBodySet,
    pub colliders: ColliderSet,
    // The order in which contacts are solved lives in these three, and it decides the last bits.
    pub islands: IslandManager,
    pub broad_phase: BroadPhaseBvh,
    pub narrow_phase: NarrowPhase,
}

impl Rapier {
    pub(super) fn new(step_seconds: f32) -> Self {
        let integration_parameters = IntegrationParameters {
            dt: step_seconds,
            // `planes` sweeps every ball and picks its contacts, which replaces these three.
            max_ccd_substeps: 0,
            contact_clustering: false,
            contact_recycling: false,
            // Between substeps rapier turns a contact's anchor with its body, which reads a spinning
            // ball as lifting off. One substep, iterated more often, has no such error.
            num_solver_iterations: 1,
            num_internal_stabilization_iterations: 0,
            friction_in_bias_pass: true,
            normalized_max_linear_velocity: f32::MAX,
            ..IntegrationParameters::default()
        };
        Self {
            integration_parameters,
            bodies: RigidBodySet::new(),
            colliders: ColliderSet::new(),
            islands: IslandManager::new(),
            broad_phase: BroadPhaseBvh::new(),
            narrow_phase: NarrowPhase::with_query_dispatcher(Dispatcher),
        }
    }

    pub(super) fn insert(
        &mut self,
        body: RigidBodyBuilder,
        collider: ColliderBuilder,
    ) -> (RigidBodyHandle, ColliderHandle) {
        let body = self.bodies.insert(body);
        (body, self.colliders.insert_with_parent(collider, body, &mut self.bodies))
    }

    pub(super) fn remove_body(&mut self, body: RigidBodyHandle) {
        EMPTY.with_borrow_mut(|PhysicsWorld { impulse_joints, multibody_joints, soft_bodies, .. }| {
            let Self { bodies, islands, colliders, .. } = self;
            bodies.remove(body, islands, colliders, impulse_joints, multibody_joints, soft_bodies, true);
        });
    }

    pub(super) fn remove_collider(&mut self, collider: ColliderHandle) {
        EMPTY.with_borrow_mut(|empty| {
            self.colliders.remove(
                collider,
                &mut self.islands,
                &mut self.bodies,
                &mut empty.soft_bodies,
                true,
            );
        });
    }

    pub(super) fn set_bounds(&mut self, collider: ColliderHandle, bounds: Aabb) {
        self.broad_phase.set_aabb(&self.integration_parameters, collider, bounds);
    }

    pub(super) fn query_pipeline(&self) -> QueryPipeline<'_> {
        let dispatcher = self.narrow_phase.query_dispatcher();
        self.broad_phase.as_query_pipeline(dispatcher, &self.bodies, &self.colliders, QueryFilter::default())
    }

    pub(super) fn step(&mut self, hooks: &dyn PhysicsHooks) {
        EMPTY.with_borrow_mut(|empty| {
            empty.physics_pipeline.step(
                Vec3::ZERO, // each body brings its own gravity
                &self.integration_parameters,
                &mut self.islands,
                &mut self.broad_phase,
                &mut self.narrow_phase,
                &mut self.bodies,
                &mut self.colliders,
                &mut empty.impulse_joints,
                &mut empty.multibody_joints,
                &mut empty.soft_bodies,
                &mut empty.ccd_solver,
                hooks,
                &(),
            );
        });
    }

    /// Does to the broad phase what a step does, if that makes and ends no pair. It takes a step without bodies,
    /// because no public call of the broad phase rebalances its tree at the same moment.
    pub(super) fn update_broad_phase(&mut self) {
        EMPTY.with_borrow_mut(|empty| {
            empty.physics_pipeline.step(
                Vec3::ZERO,
                &self.integration_parameters,
                &mut empty.islands,
                &mut self.broad_phase,
                &mut empty.narrow_phase,
                &mut empty.bodies,
                &mut self.colliders,
                &mut empty.impulse_joints,
                &mut empty.multibody_joints,
                &mut empty.soft_bodies,
                &mut empty.ccd_solver,
                &(),
                &(),
            );
        });
    }

    /// Makes balls and platforms that have been put somewhere count as having moved there in a step. rapier would
    /// take them for teleported, and wake the platforms nearby.
    ///
    /// A search for collisions, whose results are thrown away, moves the colliders and clears the marks of change.
    pub(super) fn accept_moves(&mut self) {
        let Self { islands, bodies, colliders, .. } = self;
        let broad_phase = &mut BroadPhaseBvh::new();
        let narrow_phase = &mut NarrowPhase::new();
        EMPTY.with_borrow_mut(|PhysicsWorld { collision_pipeline, .. }| {
            collision_pipeline.step(
                0.0,
                islands,
                broad_phase,
                narrow_phase,
                bodies,
                colliders,
                &NoContacts,
                &(),
            );
        });
    }
}

/// Keeps a search for collisions from joining rapier's islands.
struct NoContacts;

impl PhysicsHooks for NoContacts {
    fn filter_contact_pair(&self, _: &PairFilterContext<'_>) -> Option<SolverFlags> {
        None
    }
}
