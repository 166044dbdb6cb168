/// Why a call was refused. The scene, mesh or renderer is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN or infinite.
    #[error("{what} {index} has a number that is not finite")]
    NotFinite {
        /// The kind of thing that holds the number.
        what: &'static str,
        /// The index of that thing.
        index: usize,
    },
    /// A list of indices does not divide into triangles.
    #[error("{0} indices do not make whole triangles")]
    PartialTriangle(usize),
    /// An index points past the end of a list.
    #[error("there is no {what} {index}: there are only {count}")]
    BadIndex {
        /// What the list holds.
        what: &'static str,
        /// The index that was given.
        index: usize,
        /// The length of the list.
        count: usize,
    },
    /// More than the device or the library can hold.
    #[error("{size} {what} are too many: the limit is {limit}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many were given.
        size: u64,
        /// How many there may be.
        limit: u64,
    },
    /// An image is empty, or its bytes do not match its size.
    #[error("{bytes} bytes are not an RGBA image of {width}×{height} pixels")]
    ImageSize {
        /// The stated width.
        width: u32,
        /// The stated height.
        height: u32,
        /// The number of bytes given.
        bytes: usize,
    },
    /// A handle was used with a scene that did not issue it.
    #[error("this {0} belongs to another scene")]
    ForeignHandle(&'static str),
    /// A scene was drawn by a renderer that it was not made for.
    #[error("this scene was made for another renderer; after losing a device, build the scene again")]
    ForeignScene,
    /// A material's WGSL does not compile. The message is the compiler's.
    #[error("the material's WGSL does not compile:\n{0}")]
    Shader(String),
    /// lyon could not tessellate a shape.
    #[error("the shape cannot be tessellated: {0}")]
    Tessellation(String),
    /// An image could not be copied back from the device.
    #[error("the image cannot be read from the device: {0}")]
    Readback(String),
    /// A handle was used after what it named had been removed.
    #[error("this {0} has been removed")]
    StaleHandle(&'static str),
    /// A texture or a material cannot be removed while other things of the scene need it.
    #[error("this {what} is still used by {users} other things; remove those first")]
    InUse {
        /// The kind of thing that was to be removed.
        what: &'static str,
        /// How many materials, models or batches of static geometry need it.
        users: usize,
    },
    /// The adapter cannot draw to a window's surface.
    #[error("the graphics adapter cannot draw to this window")]
    Surface,
}

pub(crate) fn check_limit(what: &'static str, size: usize, limit: u64) -> Result<(), Error> {
    let size = size as u64;
    if size <= limit { Ok(()) } else { Err(Error::TooLarge { what, size, limit }) }
}

pub(crate) fn check_index(what: &'static str, index: usize, count: usize) -> Result<(), Error> {
    if index < count { Ok(()) } else { Err(Error::BadIndex { what, index, count }) }
}

/// Finds the first of a list of things that is not finite.
pub(crate) fn check_finite(what: &'static str, finite: impl IntoIterator<Item = bool>) -> Result<(), Error> {
    finite
        .into_iter()
        .position(|finite| !finite)
        .map_or(Ok(()), |index| Err(Error::NotFinite { what, index }))
}
