use glam::Vec3;

/// Coordinates beyond this are refused: `f32` has long lost the precision that contacts need.
pub(crate) const MAX_MAGNITUDE: f32 = 1.0e6;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value is NaN, infinite, or outside its documented range. No number may exceed a million.
    #[error("{name} must be {expected}")]
    OutOfRange {
        /// The argument or field.
        name: &'static str,
        /// What it may be.
        expected: &'static str,
    },
    /// A mesh has no triangles.
    #[error("the mesh has no triangles")]
    EmptyMesh,
    /// No triangle of a mesh has any area.
    #[error("every triangle of the mesh is a line or a point")]
    DegenerateMesh,
    /// A mesh vertex is NaN, infinite, or over a million units from the origin.
    #[error("mesh vertex {vertex} is not finite, or is over a million units from the origin")]
    BadVertex {
        /// The index of the vertex.
        vertex: usize,
    },
    /// A triangle names a vertex that does not exist.
    #[error("mesh triangle {triangle} names a vertex that does not exist")]
    BadIndex {
        /// The index of the triangle.
        triangle: usize,
    },
    /// The body or ghost has been removed.
    #[error("the handle is stale: its object has been removed")]
    StaleHandle,
    /// Only a surface added as a platform can move.
    #[error("the surface is static: add it with `add_platform` to move it")]
    NotAPlatform,
    /// Only balls and props take impulses and forces.
    #[error("the body is a surface or a field: only balls and props can be pushed")]
    NotDynamic,
    /// A hull's points enclose no volume.
    #[error("the hull is flat: it needs four points that are not in one plane")]
    FlatHull,
}

pub(crate) fn require(holds: bool, name: &'static str, expected: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::OutOfRange { name, expected }) }
}

pub(crate) fn is_bounded(vector: Vec3) -> bool {
    vector.abs().cmple(Vec3::splat(MAX_MAGNITUDE)).all()
}

pub(crate) fn bounded(vector: Vec3, name: &'static str) -> Result<(), Error> {
    require(is_bounded(vector), name, "finite, and at most a million on each axis")
}

pub(crate) fn positive(value: f32, name: &'static str) -> Result<(), Error> {
    require((1.0 / MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(&value), name, "from a millionth to a million")
}

pub(crate) fn non_negative(value: f32, name: &'static str) -> Result<(), Error> {
    require((0.0..=MAX_MAGNITUDE).contains(&value), name, "from zero to a million")
}

pub(crate) fn fraction(value: f32, name: &'static str) -> Result<(), Error> {
    require((0.0..=1.0).contains(&value), name, "from 0 to 1")
}

pub(crate) fn step_rate(steps_per_second: u32) -> Result<(), Error> {
    require((1..=10_000).contains(&steps_per_second), "steps_per_second", "from 1 to 10,000")
}
