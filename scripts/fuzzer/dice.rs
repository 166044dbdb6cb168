//! The choices of a mutation, which follow from libFuzzer's seed.

use std::hash::{DefaultHasher, Hasher};

pub(crate) struct Dice(pub u64);

impl Dice {
    /// Zero if `count` is.
    pub(crate) fn below(&mut self, count: usize) -> usize {
        let mut hasher = DefaultHasher::new();
        hasher.write_u64(self.0);
        self.0 = hasher.finish();
        self.0 as usize % count.max(1)
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Removes, repeats or swaps entries.
    pub(crate) fn rearrange<T: Clone>(&mut self, list: &mut Vec<T>) {
        let [a, b] = [self.below(list.len()), self.below(list.len())];
        match self.below(5) {
            _ if list.is_empty() => {}
            0 => drop(list.remove(a)),
            1 => list.insert(a, list[b].clone()),
            2 => list.swap(a, b),
            3 => list.truncate(a),
            _ => list.reverse(),
        }
    }
}
