use rapier3d::prelude::{BroadPhaseBvh, ColliderSet, IslandManager, NarrowPhase, RigidBodySet};

use super::{Ball, Contact, List, PlacedField, Prop, Surface, Touches, World};

/// A [`World`] at one moment. It shares the meshes, so its cost does not depend on their size.
#[derive(Clone)]
pub struct Snapshot {
    balls: List<Ball>,
    props: List<Prop>,
    surfaces: List<Surface>,
    fields: List<PlacedField>,
    touches: Touches,
    contacts: Vec<Contact>,
    next_id: u64,
    step_seconds: f32,
    bodies: RigidBodySet,
    colliders: ColliderSet,
    // The order in which contacts are solved lives in these three, and it decides the last bits.
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    narrow_phase: NarrowPhase,
}

impl World {
    /// Saves everything, for prediction, rollback or a checkpoint.
    pub fn save(&self) -> Snapshot {
        Snapshot {
            balls: self.balls.clone(),
            props: self.props.clone(),
            surfaces: self.surfaces.clone(),
            fields: self.fields.clone(),
            touches: self.touches.clone(),
            contacts: self.contacts.clone(),
            next_id: self.next_id,
            step_seconds: self.step_seconds(),
            bodies: self.rapier.bodies.clone(),
            colliders: self.rapier.colliders.clone(),
            islands: self.rapier.islands.clone(),
            broad_phase: self.rapier.broad_phase.clone(),
            narrow_phase: self.rapier.narrow_phase.clone(),
        }
    }

    /// Goes back to a saved moment. The same calls then give the same bits as they did after
    /// [`save`](Self::save). Ids of bodies added since become stale; for rollback, where a replayed spawn
    /// must get the same id, make the world [`with_repeatable_ids`](Self::with_repeatable_ids).
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.balls.clone_from(&snapshot.balls);
        self.props.clone_from(&snapshot.props);
        self.surfaces.clone_from(&snapshot.surfaces);
        self.fields.clone_from(&snapshot.fields);
        self.touches.clone_from(&snapshot.touches);
        self.contacts.clone_from(&snapshot.contacts);
        self.next_id = if self.repeats_ids { snapshot.next_id } else { self.next_id.max(snapshot.next_id) };
        self.rapier.integration_parameters.dt = snapshot.step_seconds;
        self.rapier.bodies.clone_from(&snapshot.bodies);
        self.rapier.colliders.clone_from(&snapshot.colliders);
        self.rapier.islands.clone_from(&snapshot.islands);
        self.rapier.broad_phase.clone_from(&snapshot.broad_phase);
        self.rapier.narrow_phase.clone_from(&snapshot.narrow_phase);
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("balls", &self.balls).finish_non_exhaustive()
    }
}
