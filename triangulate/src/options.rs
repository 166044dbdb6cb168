use crate::{Error, Shape};

/// The rule that decides which areas are inside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FillRule {
    /// Fills the areas within an odd number of rings. The rings' directions do not matter.
    #[default]
    EvenOdd,
    /// Fills the areas that the rings wind round at all, as in fonts. A hole runs against its outline.
    NonZero,
    /// Fills the areas that more rings wind round counter-clockwise than clockwise, with y up. Outlines add, and
    /// reversed rings subtract, even where they overlap each other or reach outside.
    Positive,
    /// The same as `Positive`, for outlines that run clockwise.
    Negative,
}

impl FillRule {
    pub(crate) fn fills(self, winding_number: i32) -> bool {
        match self {
            Self::EvenOdd => winding_number & 1 != 0,
            Self::NonZero => winding_number != 0,
            Self::Positive => winding_number > 0,
            Self::Negative => winding_number < 0,
        }
    }
}

/// The order of each triangle's corners, seen with x to the right and y up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Winding {
    /// Positive signed area.
    #[default]
    CounterClockwise,
    /// Negative signed area, which looks counter-clockwise where y points down.
    Clockwise,
}

/// What to make of a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FillOptions {
    /// Even-odd by default.
    pub fill_rule: FillRule,
    /// Counter-clockwise by default.
    pub winding: Winding,
    /// Whether to fill in [`Triangulation::neighbors`](crate::Triangulation::neighbors). Off by default.
    pub neighbors: bool,
    /// Add vertices until no angle is below this many degrees (0 to 33), except at sharper corners of the input.
    pub min_angle: Option<f64>,
    /// Add vertices until no triangle has more than this area.
    pub max_area: Option<f64>,
    /// How many vertices crossings and refinement may add together: a million by default.
    /// Beyond it, crossings are an error and refinement stops early.
    pub max_added_vertices: usize,
    /// Whether later versions of this crate must give the same triangles in the same order, as stored replays of
    /// a simulation need. It forgoes the fastest method for clean rings, and does not cover curves or
    /// refinement. Off by default.
    pub stable_order: bool,
}

impl FillOptions {
    /// Even-odd, counter-clockwise, no neighbours and no refinement.
    pub const DEFAULT: Self = Self {
        fill_rule: FillRule::EvenOdd,
        winding: Winding::CounterClockwise,
        neighbors: false,
        min_angle: None,
        max_area: None,
        max_added_vertices: 1_000_000,
        stable_order: false,
    };

    /// Sets [`fill_rule`](Self::fill_rule).
    #[must_use]
    pub const fn with_fill_rule(self, fill_rule: FillRule) -> Self {
        Self { fill_rule, ..self }
    }

    /// Sets [`winding`](Self::winding).
    #[must_use]
    pub const fn with_winding(self, winding: Winding) -> Self {
        Self { winding, ..self }
    }

    /// Sets [`neighbors`](Self::neighbors).
    #[must_use]
    pub const fn with_neighbors(self, neighbors: bool) -> Self {
        Self { neighbors, ..self }
    }

    /// Sets [`min_angle`](Self::min_angle).
    #[must_use]
    pub const fn with_min_angle(self, degrees: f64) -> Self {
        Self { min_angle: Some(degrees), ..self }
    }

    /// Sets [`max_area`](Self::max_area).
    #[must_use]
    pub const fn with_max_area(self, area: f64) -> Self {
        Self { max_area: Some(area), ..self }
    }

    /// Sets [`max_added_vertices`](Self::max_added_vertices).
    #[must_use]
    pub const fn with_max_added_vertices(self, max_added_vertices: usize) -> Self {
        Self { max_added_vertices, ..self }
    }

    /// Sets [`stable_order`](Self::stable_order).
    #[must_use]
    pub const fn with_stable_order(self, stable_order: bool) -> Self {
        Self { stable_order, ..self }
    }

    pub(crate) fn refines(&self) -> bool {
        self.min_angle.is_some() || self.max_area.is_some()
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let reachable = |angle| (0.0..=33.0).contains(&angle);
        Error::check_option(self.min_angle.is_none_or(reachable), "min_angle", "from 0 to 33 degrees")?;
        Error::check_option(self.max_area.is_none_or(|area| area > 0.0), "max_area", "above 0")?;
        let indexable = self.max_added_vertices <= Shape::MAX_VERTICES;
        Error::check_option(indexable, "max_added_vertices", "at most Shape::MAX_VERTICES")
    }
}

impl Default for FillOptions {
    fn default() -> Self {
        Self::DEFAULT
    }
}
