//! How stage elements look, and where they are heard. Each kind has one file here.

pub(crate) mod lift;

use glam::Vec3;
use wwm_maze_core::Geometry;
use wwm_render::{Error, Mesh};

/// One rigid part of an element.
pub(super) struct Part {
    pub mesh: Mesh,
    pub center: Vec3,
    /// For a part that rises and sinks: which of the motion's values is its height, and its height in `mesh`.
    pub height: Option<(usize, f32)>,
    /// The feet of the rails that it has in practice.
    pub rails: Vec<[Vec3; 2]>,
}

/// The parts of all of a stage's elements.
pub(super) fn parts(geometry: &Geometry) -> Result<Vec<Part>, Error> {
    lift::parts(geometry)
}
