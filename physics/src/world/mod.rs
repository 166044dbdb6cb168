mod ball_manifolds;
mod ball_solver;
mod balls;
mod body;
mod cast;
mod confine;
mod contact;
mod direct;
mod engine;
mod events;
mod faces;
mod fields;
mod forces;
mod hooks;
mod lead;
mod list;
mod manifolds;
mod nearby;
mod patches;
mod planes;
mod platforms;
mod props;
mod queries;
mod rapier;
mod seams;
mod snapshot;
mod step;
mod surfaces;
#[cfg(test)]
mod tests;

use rapier3d::prelude::{ColliderHandle, RigidBodyHandle};

use self::balls::Ball;
pub use self::body::Body;
pub use self::cast::{BodyHit, Hit};
use self::confine::Confinement;
pub use self::contact::Contact;
use self::contact::SolvedContact;
use self::direct::DirectStep;
use self::engine::Engine;
use self::events::Touches;
pub use self::events::{ContactEvent, ContactPhase};
use self::fields::PlacedField;
use self::list::List;
use self::patches::{Patches, TriangleLists};
use self::planes::PlaneFinder;
use self::platforms::PlatformDrive;
use self::props::Prop;
pub use self::snapshot::Snapshot;
use self::surfaces::Surface;
pub use self::surfaces::SurfaceId;
use crate::error::{Error, step_rate};

/// Balls and props, the meshes and platforms that they move on, and force fields, advanced in fixed steps.
///
/// The same calls in the same order give the same bits and the same ids. No id is given out twice, unless
/// you ask for [repeatable ids](Self::with_repeatable_ids).
pub struct World {
    rapier: Engine,
    balls: List<Ball>,
    props: List<Prop>,
    surfaces: List<Surface>,
    fields: List<PlacedField>,
    contacts: Vec<Contact>,
    touches: Touches,
    patches: Patches,
    // From here to `confinement` are buffers and caches, which no snapshot needs.
    platform_drives: Vec<PlatformDrive>,
    planes: PlaneFinder,
    triangle_lists: TriangleLists,
    direct: DirectStep,
    solved: Vec<SolvedContact>,
    confinement: Confinement,
    next_id: u64,
    /// Whether a restore takes `next_id` back too.
    repeats_ids: bool,
}

impl World {
    /// An empty world that takes `steps_per_second` steps for a second. 120 suits the default ball.
    ///
    /// # Errors
    /// If the rate is not from 1 to 10,000.
    pub fn new(steps_per_second: u32) -> Result<Self, Error> {
        step_rate(steps_per_second)?;
        Ok(Self {
            rapier: Engine::new(1.0 / steps_per_second as f32),
            balls: List::new(),
            props: List::new(),
            surfaces: List::new(),
            fields: List::new(),
            contacts: Vec::new(),
            touches: Touches::default(),
            patches: Patches::default(),
            platform_drives: Vec::new(),
            planes: PlaneFinder::default(),
            triangle_lists: TriangleLists::default(),
            direct: DirectStep::default(),
            solved: Vec::new(),
            confinement: Confinement::default(),
            next_id: 0,
            repeats_ids: false,
        })
    }

    /// Makes [`restore`](Self::restore) take ids back too, so that a spawn that is replayed gets the id that
    /// it had the first time, on every peer, however often each has rolled back.
    ///
    /// The price: an id from after the saved moment is stale only until the next spawn takes it.
    #[must_use]
    pub fn with_repeatable_ids(self) -> Self {
        Self { repeats_ids: true, ..self }
    }

    /// The length of a step.
    pub fn step_seconds(&self) -> f32 {
        self.rapier.integration_parameters.dt
    }

    fn take_id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id
    }

    /// Moves a body at once, with its collider, so that casts and planes see it before the next step.
    fn put(&mut self, body: RigidBodyHandle, collider: ColliderHandle, pose: parry3d::math::Pose) {
        let rapier = self.rapier.edit();
        rapier.bodies[body].set_position(pose, true);
        rapier.colliders[collider].set_position(pose);
        self.publish_bounds(collider, 0.0);
    }

    /// Tells the broad phase where a collider is now, which it otherwise learns only after a step.
    fn publish_bounds(&mut self, collider: ColliderHandle, margin: f32) {
        let rapier = self.rapier.edit();
        rapier.set_bounds(collider, rapier.colliders[collider].compute_collision_aabb(margin));
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World")
            .field("balls", &self.balls)
            .field("props", &self.props)
            .field("surfaces", &self.surfaces)
            .field("fields", &self.fields)
            .finish_non_exhaustive()
    }
}
