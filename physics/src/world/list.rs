use crate::Error;

pub(super) trait HasId {
    type Id: Copy + Ord;

    fn id(&self) -> Self::Id;
}

/// The bodies of one kind. Ids only grow, so adding at the end keeps them sorted for a binary search.
#[derive(Debug)]
pub(super) struct List<T>(Vec<T>);

impl<T: HasId> List<T> {
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    pub(super) fn push(&mut self, item: T) {
        self.0.push(item);
    }

    pub(super) fn get(&self, id: T::Id) -> Result<&T, Error> {
        Ok(&self.0[self.index_of(id)?])
    }

    pub(super) fn get_mut(&mut self, id: T::Id) -> Result<&mut T, Error> {
        let index = self.index_of(id)?;
        Ok(&mut self.0[index])
    }

    pub(super) fn remove(&mut self, id: T::Id) -> Result<T, Error> {
        Ok(self.0.remove(self.index_of(id)?))
    }

    fn index_of(&self, id: T::Id) -> Result<usize, Error> {
        self.0.binary_search_by_key(&id, T::id).map_err(|_| Error::StaleHandle)
    }
}

/// Written out because the derived `clone_from` would not reuse the allocation.
impl<T: Clone> Clone for List<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl<T> std::ops::Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> std::ops::DerefMut for List<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
