use glam::Vec3;

/// Names a ghost of one [`Ghosts`](super::Ghosts). Never reused; ordered as the ghosts were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GhostId {
    pub(super) serial: u64,
    pub(super) slot: u32,
}

/// The straight path of a sphere during one step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sweep<M> {
    /// The name of the sphere that moved.
    pub mover: M,
    /// The sphere's centre before the step.
    pub from: Vec3,
    /// The sphere's centre after the step.
    pub to: Vec3,
    /// The sphere's radius, which is zero for a point.
    pub radius: f32,
}

impl<M> Sweep<M> {
    /// The path of `mover` from `from` to `to`.
    pub const fn new(mover: M, from: Vec3, to: Vec3, radius: f32) -> Self {
        Self { mover, from, to, radius }
    }
}

/// Which way a mover crossed a ghost's surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Crossing {
    /// The mover began to touch the ghost.
    Enter,
    /// The mover stopped touching a lasting ghost, or one of the two was removed.
    Leave,
}

/// A mover entered or left a ghost.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GhostEvent<T, M> {
    /// Whether the mover entered or left.
    pub crossing: Crossing,
    /// The ghost that was entered or left.
    pub ghost: GhostId,
    /// The tag that the ghost was given.
    pub tag: T,
    /// The mover that entered or left.
    pub mover: M,
    /// The moment of the crossing, as a share of the step from 0 to 1.
    pub time: f32,
}
