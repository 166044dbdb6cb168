//! The lists behind a scene's handles.

use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Handle {
    pub(crate) owner: u32,
    pub(crate) index: usize,
    /// How many values the slot had held before this one.
    pub(crate) generation: u32,
}

#[derive(Debug)]
struct Slot<T> {
    generation: u32,
    /// How many other things of the scene need the value.
    users: usize,
    value: Option<T>,
}

/// Values whose places are used again, so that adding and removing leaves memory flat.
#[derive(Debug)]
pub(crate) struct Slots<T> {
    /// What errors call a value.
    what: &'static str,
    owner: u32,
    slots: Vec<Slot<T>>,
    free: Vec<usize>,
}

impl<T> Slots<T> {
    pub(crate) fn new(what: &'static str, owner: u32) -> Self {
        Self { what, owner, slots: Vec::new(), free: Vec::new() }
    }

    pub(crate) fn insert(&mut self, value: T) -> Handle {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot { generation: 0, users: 0, value: None });
            self.slots.len() - 1
        });
        self.slots[index].value = Some(value);
        Handle { owner: self.owner, index, generation: self.slots[index].generation }
    }

    pub(crate) fn get(&self, handle: Handle) -> Result<&T, Error> {
        self.slots[self.check(handle)?].value.as_ref().ok_or(Error::StaleHandle(self.what))
    }

    pub(crate) fn get_mut(&mut self, handle: Handle) -> Result<&mut T, Error> {
        let index = self.check(handle)?;
        self.slots[index].value.as_mut().ok_or(Error::StaleHandle(self.what))
    }

    pub(crate) fn remove(&mut self, handle: Handle) -> Result<T, Error> {
        let index = self.check(handle)?;
        let slot = &mut self.slots[index];
        if slot.users > 0 {
            return Err(Error::InUse { what: self.what, users: slot.users });
        }
        slot.generation = slot.generation.wrapping_add(1);
        self.free.push(index);
        slot.value.take().ok_or(Error::StaleHandle(self.what))
    }

    /// Keeps a value from being removed, until it is released. The handle must have been checked.
    pub(crate) fn retain(&mut self, handle: Handle) {
        self.slots[handle.index].users += 1;
    }

    pub(crate) fn release(&mut self, handle: Handle) {
        self.slots[handle.index].users -= 1;
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &T> {
        self.slots.iter().filter_map(|slot| slot.value.as_ref())
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.iter_mut().filter_map(|slot| slot.value.as_mut())
    }

    fn check(&self, handle: Handle) -> Result<usize, Error> {
        if handle.owner != self.owner {
            return Err(Error::ForeignHandle(self.what));
        }
        let is_current = self.slots[handle.index].generation == handle.generation;
        if is_current { Ok(handle.index) } else { Err(Error::StaleHandle(self.what)) }
    }
}

/// A number that no other scene or item set has.
pub(crate) fn new_owner() -> u32 {
    static NEXT: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
    NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed)
}
