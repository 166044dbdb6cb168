mod balls;
mod cast;
mod contact;
mod planes;
mod snapshot;
mod step;
mod surfaces;

use rapier3d::prelude::{Collider, ColliderHandle, PhysicsWorld};

use self::{balls::Ball, planes::PlaneFinder, surfaces::Surface};
pub use self::{cast::Hit, contact::Contact, snapshot::Snapshot, surfaces::SurfaceId};
use crate::BallId;
use crate::error::{Error, step_rate};

/// Something in a [`World`] that a ball can hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Body {
    /// A static mesh or a platform.
    Surface(SurfaceId),
    /// A ball.
    Ball(BallId),
}

impl Body {
    const BALL_BIT: u128 = 1 << 64;

    fn user_data(self) -> u128 {
        match self {
            Self::Surface(SurfaceId(id)) => id.into(),
            Self::Ball(BallId(id)) => u128::from(id) | Self::BALL_BIT,
        }
    }

    fn of(collider: &Collider) -> Self {
        let id = collider.user_data as u64;
        if collider.user_data & Self::BALL_BIT == 0 {
            Self::Surface(SurfaceId(id))
        } else {
            Self::Ball(BallId(id))
        }
    }
}

/// Balls, the meshes that they roll on, and moving platforms, advanced in fixed steps.
///
/// The same calls in the same order give the same bits.
pub struct World {
    rapier: PhysicsWorld,
    /// Sorted by id, as `surfaces` is.
    balls: Vec<Ball>,
    surfaces: Vec<Surface>,
    contacts: Vec<Contact>,
    planes: PlaneFinder,
    /// Survives a restore, so that no id is ever given out twice.
    next_id: u64,
}

impl World {
    /// An empty world that takes `steps_per_second` steps for a second. 120 suits the default ball.
    ///
    /// # Errors
    /// If the rate is not from 1 to 10,000.
    pub fn new(steps_per_second: u32) -> Result<Self, Error> {
        step_rate(steps_per_second)?;
        let mut rapier = PhysicsWorld::new();
        rapier.gravity = glam::Vec3::ZERO; // each ball brings its own
        let parameters = &mut rapier.integration_parameters;
        parameters.dt = 1.0 / steps_per_second as f32;
        // `planes` sweeps every ball and picks its contacts, which replaces these three.
        parameters.max_ccd_substeps = 0;
        parameters.contact_clustering = false;
        parameters.contact_recycling = false;
        // Between substeps rapier turns a contact's anchor with its body, which reads a spinning
        // ball as lifting off. One substep, iterated more often, has no such error.
        parameters.num_solver_iterations = 1;
        parameters.num_internal_pgs_iterations = 4;
        parameters.num_internal_stabilization_iterations = 0;
        parameters.friction_in_bias_pass = true;
        // A rolling ball changes triangles all the time, so old impulses would belong to other contacts.
        parameters.warmstart_coefficient = 0.0;
        parameters.normalized_max_linear_velocity = f32::MAX;
        Ok(Self {
            rapier,
            balls: Vec::new(),
            surfaces: Vec::new(),
            contacts: Vec::new(),
            planes: PlaneFinder::default(),
            next_id: 0,
        })
    }

    /// The length of a step.
    pub fn step_seconds(&self) -> f32 {
        self.rapier.integration_parameters.dt
    }

    fn take_id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id
    }

    /// Tells the broad phase where a collider is now, which it otherwise learns only after a step.
    fn publish_bounds(&mut self, collider: ColliderHandle, margin: f32) {
        let PhysicsWorld { broad_phase, colliders, integration_parameters, .. } = &mut self.rapier;
        broad_phase.set_aabb(
            integration_parameters,
            collider,
            colliders[collider].compute_collision_aabb(margin),
        );
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World")
            .field("balls", &self.balls)
            .field("surfaces", &self.surfaces)
            .finish_non_exhaustive()
    }
}
