mod event;
mod ghost;

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

pub use self::event::{Crossing, GhostEvent, GhostId, Sweep};
pub use self::ghost::Ghost;
use crate::approach::approach;
use crate::error::{Error, bounded, non_negative};
use crate::{BallId, Pose};

/// Crossings are timed to this share of a path's length.
const TIME_TOLERANCE: f32 = 1.0e-6;

#[derive(Clone, Debug)]
struct Entry<T> {
    serial: u64,
    ghost: Ghost<T>,
    pose: parry3d::math::Pose,
}

impl<T> Entry<T> {
    fn bounds(&self) -> Aabb {
        self.ghost.shape.compute_aabb(&self.pose)
    }

    /// When, if at all, a sphere on this path first touches the ghost.
    fn first_touch(&self, from: glam::Vec3, to: glam::Vec3, radius: f32) -> Option<f32> {
        let (from, to) = (self.pose.inverse_transform_point(from), self.pose.inverse_transform_point(to));
        let nearest = |point| self.ghost.shape.project_local_point(point, true).point;
        let meeting = approach(from, to - from, radius, TIME_TOLERANCE * from.distance(to), nearest);
        meeting.touches(radius).then_some(meeting.time)
    }
}

/// A mover that touches a ghost. It keeps the tag for the day that the ghost is gone.
#[derive(Clone, Debug)]
struct Visit<T, M> {
    mover: M,
    ghost: GhostId,
    tag: T,
}

/// A set of [`Ghost`]s, tagged with `T`, that detects movers named by `M`.
///
/// It tests each mover's whole path, so nothing is missed at any speed. It needs no [`World`](crate::World)
/// and cannot disturb one: any program that knows where its movers were and are can use it.
#[derive(Clone, Debug)]
pub struct Ghosts<T, M = BallId> {
    slots: Vec<Option<Entry<T>>>,
    free_slots: Vec<u32>,
    next_serial: u64,
    tree: Bvh,
    /// Insertions unbalance the tree. After this many more it is rebuilt, which keeps each one cheap.
    insertions_left: usize,
    /// Sorted by mover, then ghost.
    visits: Vec<Visit<T, M>>,
    next_visits: Vec<Visit<T, M>>,
    /// For each of `visits`, whether this update has dealt with it.
    settled: Vec<bool>,
    events: Vec<GhostEvent<T, M>>,
}

impl<T, M> Default for Ghosts<T, M> {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            free_slots: Vec::new(),
            next_serial: 0,
            tree: Bvh::new(),
            insertions_left: 0,
            visits: Vec::new(),
            next_visits: Vec::new(),
            settled: Vec::new(),
            events: Vec::new(),
        }
    }
}

impl<T: Clone, M: Copy + Ord> Ghosts<T, M> {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many ghosts there are.
    pub fn len(&self) -> usize {
        self.slots.len() - self.free_slots.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds a ghost. A mover that is already inside enters it in the next update.
    ///
    /// # Errors
    /// If its pose is not finite, or its shape is not convex and bounded.
    pub fn add(&mut self, ghost: Ghost<T>) -> Result<GhostId, Error> {
        ghost::validate(&*ghost.shape)?;
        let entry = Entry { serial: self.next_serial, pose: ghost.pose.checked()?, ghost };
        self.next_serial += 1;
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        let id = GhostId { serial: entry.serial, slot };
        self.index(entry.bounds(), slot);
        self.slots[slot as usize] = Some(entry);
        Ok(id)
    }

    /// Removes a ghost and returns its tag. Movers inside leave it in the next update.
    ///
    /// # Errors
    /// If it is already gone, as a one-shot ghost is once entered.
    pub fn remove(&mut self, ghost: GhostId) -> Result<T, Error> {
        let slot = self.slots.get_mut(ghost.slot as usize).ok_or(Error::StaleHandle)?;
        let entry = slot.take_if(|entry| entry.serial == ghost.serial).ok_or(Error::StaleHandle)?;
        self.tree.remove(ghost.slot);
        self.free_slots.push(ghost.slot);
        Ok(entry.ghost.tag)
    }

    /// Puts a ghost somewhere else. Only movers are swept: the ghost jumps.
    ///
    /// # Errors
    /// If the ghost is gone or the pose is not finite.
    pub fn set_pose(&mut self, ghost: GhostId, pose: impl Into<Pose>) -> Result<(), Error> {
        let pose = pose.into().checked()?;
        let entry = self.slots.get_mut(ghost.slot as usize).and_then(Option::as_mut);
        let entry = entry.filter(|entry| entry.serial == ghost.serial).ok_or(Error::StaleHandle)?;
        (entry.pose, entry.ghost.pose) = (pose, Pose::of(&pose));
        let bounds = entry.bounds();
        self.tree.remove(ghost.slot);
        self.index(bounds, ghost.slot);
        Ok(())
    }

    /// The ghosts that a mover touched at the end of the last update.
    pub fn touching(&self, mover: M) -> impl Iterator<Item = (GhostId, &T)> {
        self.visits.iter().filter(move |visit| visit.mover == mover).map(|visit| (visit.ghost, &visit.tag))
    }

    /// Takes one step's paths, one for each mover, and returns what happened.
    ///
    /// Events are ordered by time, then mover, then ghost; an enter comes before its leave. A one-shot
    /// ghost goes to whoever reaches it first, and has no leave. A mover without a path leaves all its
    /// ghosts. Once its buffers have grown this allocates nothing, unless cloning a tag does.
    ///
    /// # Errors
    /// If a path is not finite or a radius is negative. Nothing has changed then.
    pub fn update(
        &mut self,
        sweeps: impl IntoIterator<Item = Sweep<M>>,
    ) -> Result<&[GhostEvent<T, M>], Error> {
        self.events.clear();
        self.next_visits.clear();
        self.settled.clear();
        self.settled.resize(self.visits.len(), false);
        self.rebuild_if_worn();
        for sweep in sweeps {
            bounded(sweep.from, "from")?;
            bounded(sweep.to, "to")?;
            non_negative(sweep.radius, "radius")?;
            self.follow(&sweep);
        }
        for (visit, _) in self.visits.drain(..).zip(&self.settled).filter(|(_, settled)| !**settled) {
            let Visit { mover, ghost, tag } = visit;
            self.events.push(GhostEvent { crossing: Crossing::Leave, ghost, tag, mover, time: 0.0 });
        }
        std::mem::swap(&mut self.visits, &mut self.next_visits);
        self.visits.sort_unstable_by_key(|visit| (visit.mover, visit.ghost));
        self.events.sort_unstable_by(|a, b| {
            let name = |event: &GhostEvent<T, M>| (event.mover, event.ghost, event.crossing);
            a.time.total_cmp(&b.time).then_with(|| name(a).cmp(&name(b)))
        });
        self.award_one_shots();
        Ok(&self.events)
    }

    fn follow(&mut self, &Sweep { mover, from, to, radius }: &Sweep<M>) {
        for slot in self.tree.intersect_aabb(&Aabb::new(from.min(to), from.max(to)).loosened(radius)) {
            let Some(entry) = &self.slots[slot as usize] else { continue };
            let Some(enter) = entry.first_touch(from, to, radius) else { continue };
            let (ghost, tag) = (GhostId { serial: entry.serial, slot }, &entry.ghost.tag);
            let event = |crossing, time| GhostEvent { crossing, ghost, tag: tag.clone(), mover, time };
            match self.visits.binary_search_by_key(&(mover, ghost), |visit| (visit.mover, visit.ghost)) {
                Ok(visit) if enter == 0.0 => self.settled[visit] = true,
                _ => self.events.push(event(Crossing::Enter, enter)),
            }
            if entry.ghost.is_one_shot {
                continue;
            }
            // A convex shape is left once, and that is where the reversed path first touches it.
            match entry.first_touch(to, from, radius) {
                Some(0.0) => self.next_visits.push(Visit { mover, ghost, tag: tag.clone() }),
                back => {
                    self.events.push(event(Crossing::Leave, back.map_or(enter, |t| (1.0 - t).max(enter))))
                }
            }
        }
    }

    /// Removes the one-shot ghosts that were entered, and the events of those who came second.
    fn award_one_shots(&mut self) {
        let mut events = std::mem::take(&mut self.events);
        events.retain(|event| {
            let entry = self.slots[event.ghost.slot as usize].as_ref();
            let is_lasting = entry.is_some_and(|entry| !entry.ghost.is_one_shot);
            event.crossing == Crossing::Leave || is_lasting || self.remove(event.ghost).is_ok()
        });
        self.events = events;
    }

    fn index(&mut self, bounds: Aabb, slot: u32) {
        self.insertions_left = self.insertions_left.saturating_sub(1);
        // A tree that is about to be rebuilt need not learn of the ghost.
        if self.insertions_left > 0 {
            self.tree.insert(bounds, slot);
        }
    }

    fn rebuild_if_worn(&mut self) {
        if self.insertions_left == 0 {
            let leaves = self.slots.iter().enumerate();
            let leaves = leaves.filter_map(|(slot, entry)| Some((slot, entry.as_ref()?.bounds())));
            self.tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
            self.insertions_left = 64 + self.len() / 4;
        }
    }
}
