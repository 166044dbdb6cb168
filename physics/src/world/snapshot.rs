use super::engine::SavedEngine;
use super::{Ball, Contact, List, Patches, PlacedField, Prop, Surface, Touches, World};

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
    patches: Patches,
    rapier: SavedEngine,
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
            patches: self.patches.clone(),
            rapier: self.rapier.save(),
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
        self.patches.copy_from(&snapshot.patches);
        self.rapier.restore(&snapshot.rapier);
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("balls", &self.balls).finish_non_exhaustive()
    }
}
