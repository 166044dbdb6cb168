//! Where the ghosts are. Clones of a set share this until one of them adds or moves a ghost.

use parry3d::bounding_volume::Aabb;
use parry3d::math::Pose;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::shape::SharedShape;

/// A ghost without its tag.
#[derive(Clone, Debug)]
pub(super) struct Volume {
    pub serial: u64,
    pub shape: SharedShape,
    pub pose: Pose,
    pub is_one_shot: bool,
}

impl Volume {
    fn bounds(&self) -> Aabb {
        self.shape.compute_aabb(&self.pose)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    slots: Vec<Option<Volume>>,
    tree: Bvh,
    /// Insertions unbalance the tree. After this many more it is rebuilt, which keeps each one cheap.
    insertions_left: usize,
}

impl Layout {
    pub(super) fn get(&self, slot: u32) -> Option<&Volume> {
        self.slots.get(slot as usize)?.as_ref()
    }

    /// The volumes whose boxes meet `bounds`, with their slots.
    pub(super) fn near<'a>(&'a self, bounds: &'a Aabb) -> impl Iterator<Item = (u32, &'a Volume)> {
        self.tree.intersect_aabb(bounds).filter_map(|slot| Some((slot, self.get(slot)?)))
    }

    /// Replaces whatever is in `slot`.
    pub(super) fn put(&mut self, slot: u32, volume: Volume) {
        self.remove(slot);
        self.insertions_left = self.insertions_left.saturating_sub(1);
        // A tree that is about to be rebuilt need not learn of the volume.
        if !self.needs_rebuild() {
            self.tree.insert(volume.bounds(), slot);
        }
        self.slots.resize(self.slots.len().max(slot as usize + 1), None);
        self.slots[slot as usize] = Some(volume);
    }

    pub(super) fn remove(&mut self, slot: u32) {
        if self.slots.get_mut(slot as usize).and_then(Option::take).is_some() {
            self.tree.remove(slot);
        }
    }

    pub(super) fn needs_rebuild(&self) -> bool {
        self.insertions_left == 0
    }

    pub(super) fn rebuild(&mut self) {
        let leaves = self.slots.iter().enumerate();
        let leaves = leaves.filter_map(|(slot, volume)| Some((slot, volume.as_ref()?.bounds())));
        self.tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
        self.insertions_left = 64 + self.tree.leaf_count() as usize / 4;
    }
}
