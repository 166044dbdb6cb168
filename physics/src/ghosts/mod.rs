mod event;
mod ghost;
mod layout;

use std::sync::Arc;

pub use self::event::{Crossing, GhostEvent, GhostId, Sweep};
pub use self::ghost::Ghost;
use self::layout::{Layout, Volume};
use crate::error::{Error, bounded, non_negative};
use crate::path::{Outline, Path};
use crate::{BallId, Body, Pose, World};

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
///
/// A clone copies the tags, and shares the shapes and their search tree until it adds or moves a ghost. So a set that has
/// been [updated](Self::update) once is cheap to clone for each match on a level, or for each saved state.
#[derive(Clone, Debug)]
pub struct Ghosts<T, M = BallId> {
    /// While it is shared, it also keeps the ghosts that have been removed.
    layout: Arc<Layout>,
    /// By slot. A ghost exists as long as its tag does.
    tags: Vec<Option<T>>,
    free_slots: Vec<u32>,
    next_serial: u64,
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
            layout: Arc::default(),
            tags: Vec::new(),
            free_slots: Vec::new(),
            next_serial: 0,
            visits: Vec::new(),
            next_visits: Vec::new(),
            settled: Vec::new(),
            events: Vec::new(),
        }
    }
}

impl<T: Clone, M: Copy + Ord> Ghosts<T, M> {
    /// A set with no ghosts.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many ghosts there are.
    pub fn len(&self) -> usize {
        self.tags.len() - self.free_slots.len()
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
        let Ghost { shape, pose, tag, is_one_shot } = ghost;
        let volume = Volume { serial: self.next_serial, shape, pose: pose.checked()?, is_one_shot };
        self.next_serial += 1;
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.tags.push(None);
            self.tags.len() as u32 - 1
        });
        let id = GhostId { serial: volume.serial, slot };
        Arc::make_mut(&mut self.layout).put(slot, volume);
        self.tags[slot as usize] = Some(tag);
        Ok(id)
    }

    /// Removes a ghost and returns its tag. Movers inside leave it in the next update.
    ///
    /// # Errors
    /// If it is already gone, as a one-shot ghost is once entered.
    pub fn remove(&mut self, ghost: GhostId) -> Result<T, Error> {
        self.volume(ghost)?;
        if let Some(layout) = Arc::get_mut(&mut self.layout) {
            layout.remove(ghost.slot);
        }
        self.free_slots.push(ghost.slot);
        self.tags[ghost.slot as usize].take().ok_or(Error::StaleHandle)
    }

    /// Puts a ghost somewhere else. Only movers are swept: the ghost jumps.
    ///
    /// # Errors
    /// If the ghost is gone or the pose is not finite.
    pub fn set_pose(&mut self, ghost: GhostId, pose: impl Into<Pose>) -> Result<(), Error> {
        let volume = Volume { pose: pose.into().checked()?, ..self.volume(ghost)?.clone() };
        Arc::make_mut(&mut self.layout).put(ghost.slot, volume);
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
        self.begin_update();
        for Sweep { mover, from, to, radius } in sweeps {
            bounded(from, "from")?;
            bounded(to, "to")?;
            non_negative(radius, "radius")?;
            self.follow(mover, &Path { from, to, outline: Outline::Sphere { radius } });
        }
        Ok(self.end_update())
    }

    fn begin_update(&mut self) {
        self.events.clear();
        self.next_visits.clear();
        self.settled.clear();
        self.settled.resize(self.visits.len(), false);
        if self.layout.needs_rebuild() {
            Arc::make_mut(&mut self.layout).rebuild();
        }
    }

    fn end_update(&mut self) -> &[GhostEvent<T, M>] {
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
        &self.events
    }

    fn follow(&mut self, mover: M, path: &Path<'_>) {
        for (slot, volume) in self.layout.near(&path.bounds()) {
            let Some(tag) = &self.tags[slot as usize] else { continue };
            let Some(enter) = path.first_touch(&*volume.shape, &volume.pose) else { continue };
            let ghost = GhostId { serial: volume.serial, slot };
            let event = |crossing, time| GhostEvent { crossing, ghost, tag: tag.clone(), mover, time };
            match self.visits.binary_search_by_key(&(mover, ghost), |visit| (visit.mover, visit.ghost)) {
                Ok(visit) if enter == 0.0 => self.settled[visit] = true,
                _ => self.events.push(event(Crossing::Enter, enter)),
            }
            if volume.is_one_shot {
                continue;
            }
            match path.last_touch(&*volume.shape, &volume.pose) {
                Some(1.0) => self.next_visits.push(Visit { mover, ghost, tag: tag.clone() }),
                leave => {
                    self.events.push(event(Crossing::Leave, leave.map_or(enter, |time| time.max(enter))))
                }
            }
        }
    }

    /// Removes the one-shot ghosts that were entered, and the events of those who came second.
    fn award_one_shots(&mut self) {
        let mut events = std::mem::take(&mut self.events);
        events.retain(|event| {
            let is_lasting = self.volume(event.ghost).is_ok_and(|volume| !volume.is_one_shot);
            event.crossing == Crossing::Leave || is_lasting || self.remove(event.ghost).is_ok()
        });
        self.events = events;
    }

    fn volume(&self, ghost: GhostId) -> Result<&Volume, Error> {
        let exists =
            |volume: &&Volume| volume.serial == ghost.serial && self.tags[ghost.slot as usize].is_some();
        self.layout.get(ghost.slot).filter(exists).ok_or(Error::StaleHandle)
    }
}

impl<T: Clone> Ghosts<T, Body> {
    /// Does what [`update`](Self::update) does, for every ball and prop of `world` after a step. A prop is
    /// swept in its true shape, turned as it is at the end of the step.
    pub fn update_from(&mut self, world: &World) -> &[GhostEvent<T, Body>] {
        self.begin_update();
        for (mover, path) in world.paths() {
            self.follow(mover, &path);
        }
        self.end_update()
    }
}
