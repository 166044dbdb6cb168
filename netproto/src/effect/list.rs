//! Lists of effects that compose.

use std::ops::{Add, AddAssign, Deref};

use super::Effect;

/// An ordered list of effects. Game functions return one, and their callers chain them.
///
/// An empty list allocates nothing, and chaining onto one moves the other list's storage.
///
/// ```
/// use wwm_netproto::{Effect, Effects};
///
/// fn hurt(unit: i32, damage: i32) -> Effects {
///     if damage == 0 { Effects::new() } else { Effect::new(1).with_target(unit).with_value(-damage).into() }
/// }
/// let turn = hurt(0, 5).then(hurt(1, 0)).then(Effect::new(2));
/// assert_eq!(turn.len(), 2);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use = "clients fall out of step unless these effects are published"]
pub struct Effects<E = Effect>(Vec<E>);

impl<E> Effects<E> {
    /// The empty list.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// Adds one effect at the end.
    pub fn push(&mut self, effect: E) {
        self.0.push(effect);
    }

    /// This list followed by `next`: an effect or another list. `+` and `+=` do the same.
    pub fn then(mut self, next: impl Into<Self>) -> Self {
        self += next;
        self
    }

    /// The effects as a vector, without copying.
    pub fn into_vec(self) -> Vec<E> {
        self.0
    }
}

impl<E> Default for Effects<E> {
    fn default() -> Self {
        Self::new()
    }
}

impl<E> Deref for Effects<E> {
    type Target = [E];

    fn deref(&self) -> &[E] {
        &self.0
    }
}

impl<E> From<E> for Effects<E> {
    fn from(effect: E) -> Self {
        Self(vec![effect])
    }
}

impl<E, T: Into<Effects<E>>> AddAssign<T> for Effects<E> {
    fn add_assign(&mut self, next: T) {
        let mut next = next.into();
        if self.0.capacity() == 0 {
            *self = next;
        } else {
            self.0.append(&mut next.0);
        }
    }
}

impl<E, T: Into<Effects<E>>> Add<T> for Effects<E> {
    type Output = Self;

    fn add(self, next: T) -> Self {
        self.then(next)
    }
}

impl<E> Extend<E> for Effects<E> {
    fn extend<I: IntoIterator<Item = E>>(&mut self, effects: I) {
        self.0.extend(effects);
    }
}

impl<E> FromIterator<E> for Effects<E> {
    fn from_iter<I: IntoIterator<Item = E>>(effects: I) -> Self {
        Self(Vec::from_iter(effects))
    }
}

impl<E> FromIterator<Effects<E>> for Effects<E> {
    fn from_iter<I: IntoIterator<Item = Self>>(lists: I) -> Self {
        lists.into_iter().fold(Self::new(), Self::then)
    }
}

impl<E> IntoIterator for Effects<E> {
    type Item = E;
    type IntoIter = std::vec::IntoIter<E>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, E> IntoIterator for &'a Effects<E> {
    type Item = &'a E;
    type IntoIter = std::slice::Iter<'a, E>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}
