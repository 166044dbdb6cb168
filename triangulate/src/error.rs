/// Why a shape could not be triangulated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A coordinate is NaN or infinite.
    #[error("vertex {vertex} of ring {ring} is not a finite number")]
    NotFinite {
        /// Counts rings, regions, lines and sets of points alike, in the order given.
        ring: usize,
        /// The position within that ring.
        vertex: usize,
    },
    /// The input has more than [`Shape::MAX_VERTICES`](crate::Shape::MAX_VERTICES).
    #[error("the shape has more than {} vertices", crate::Shape::MAX_VERTICES)]
    TooManyVertices,
    /// Edges cross more often than [`FillOptions::max_added_vertices`](crate::FillOptions::max_added_vertices)
    /// allows, or run over vertices 8 times as often as that and the shape's size together.
    #[error("edges cross or overlap too often for max_added_vertices = {limit}")]
    TooManyCrossings {
        /// The limit in force.
        limit: usize,
    },
    /// A setting is outside its range.
    #[error("{name} must be {expected}")]
    OutOfRange {
        /// The name of the setting.
        name: &'static str,
        /// The setting's range, in words.
        expected: &'static str,
    },
}

impl Error {
    pub(crate) fn check_option(valid: bool, name: &'static str, expected: &'static str) -> Result<(), Self> {
        if valid { Ok(()) } else { Err(Self::OutOfRange { name, expected }) }
    }
}
