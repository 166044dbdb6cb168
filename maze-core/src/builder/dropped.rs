use glam::Vec2;

use crate::Island;
use crate::plane::Bounds;

/// A piece of land that the builder left out, in the units that it was given in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dropped {
    /// Why it was left out.
    pub reason: DropReason,
    /// Its index among the polygons or islands that were given; `None` for a part of a mask.
    pub index: Option<usize>,
    /// The top left corner of its bounding box.
    pub min: Vec2,
    /// The bottom right corner of its bounding box.
    pub max: Vec2,
    /// The area of the land that was lost.
    pub area: f32,
}

/// Why land was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DropReason {
    /// The ball has no room on it.
    TooNarrow,
    /// No bridge could join it to the largest group of islands.
    Unreachable,
}

impl Dropped {
    pub(super) fn island(reason: DropReason, index: usize, island: &Island) -> Self {
        let Bounds { min, max } = Bounds::of(&island.outline);
        Self { reason, index: Some(index), min, max, area: island.area() }
    }

    pub(super) fn scaled(self, factor: f32) -> Self {
        Self { min: self.min * factor, max: self.max * factor, area: self.area * factor * factor, ..self }
    }
}

impl std::fmt::Display for Dropped {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let why = match self.reason {
            DropReason::TooNarrow => "is too narrow for the ball",
            DropReason::Unreachable => "cannot be reached by a bridge",
        };
        write!(f, "the land from {:.1} to {:.1} {why}", self.min, self.max)
    }
}
