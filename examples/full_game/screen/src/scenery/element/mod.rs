//! How stage elements look, and where they are heard. Each kind has one file here.

mod bumper;
mod ferry;
mod floor;
mod letters;
pub(crate) mod lift;
mod machine;
mod paint;
mod shortcut;
mod spring;
mod tiles;

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use wwm_maze_core::{ElementKind, Ferry, Geometry, Stage};
use wwm_render::{Error, Mesh, PartPose};

pub(super) use self::machine::Machines;
use super::{Frame, Theme};

/// An element further away than this, in diameters, is not heard.
pub(crate) const EARSHOT: f32 = 8.0;

/// One rigid part of an element.
#[derive(Default)]
pub(super) struct Part {
    pub plastic: Mesh,
    /// What shows the page.
    pub page: Mesh,
    /// The patterns that `paint.wgsl` draws over the page.
    pub paint: Mesh,
    pub center: Vec3,
    pub movement: Movement,
    /// The feet of the rails that it has in practice.
    pub rails: Vec<[Vec3; 2]>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Movement {
    #[default]
    Still,
    /// Which of the motion's values is its height, and its height in its mesh.
    Lift {
        value: usize,
        rest: f32,
    },
    Ferry(Ferry),
    /// With the tile's index.
    Tile(usize),
    /// With the element's index.
    Bumper(usize),
    Spring(usize),
}

impl Movement {
    pub(super) fn pose(&self, frame: &Frame<'_>) -> PartPose {
        let since_touch =
            |element: usize| frame.touches.get(element).map_or(f32::MAX, |then| frame.time - then);
        match *self {
            Self::Still => PartPose::REST,
            Self::Lift { value, rest } => {
                PartPose::raised(frame.values.get(value).map_or(0.0, |top| top - rest))
            }
            Self::Ferry(ferry) => PartPose::REST.with_offset(ferry.center_at(frame.clock) - ferry.docks[0]),
            Self::Tile(tile) => tiles::pose(frame.tile_ages.get(tile).copied().flatten()),
            Self::Bumper(element) => bumper::pose(since_touch(element)),
            Self::Spring(element) => spring::pose(since_touch(element), frame.time),
        }
    }
}

/// The parts of all of a stage's elements, but for those that turn.
pub(super) fn parts(stage: &Stage, geometry: &Geometry, theme: &Theme) -> Result<Vec<Part>, Error> {
    let mut parts = lift::parts(geometry)?;
    parts.extend(geometry.ferries.iter().flat_map(ferry::parts));
    parts.extend(shortcut::markings(stage));
    parts.extend(tiles::parts(stage, geometry));
    for (index, element) in geometry.elements.iter().enumerate() {
        match element.kind {
            ElementKind::Spring => parts.extend(spring::parts(stage, index, element)),
            ElementKind::Bumper => parts.push(bumper::part(index, element)),
            ElementKind::Letters => parts.push(letters::part(element, theme)),
            ElementKind::Sweeper => parts.push(machine::sweeper_base(element)),
            ElementKind::Fan => parts.extend([floor::part(element), machine::fan_stands(element)]),
            ElementKind::Tiles => {}
            _ => parts.push(floor::part(element)),
        }
    }
    Ok(parts)
}

/// A smooth surface round the y axis, from (radius, height) points that run from bottom to top.
fn turned(profile: &[[f32; 2]], sides: u32) -> Mesh {
    Mesh::lathe(&profile.iter().copied().map(Vec2::from).collect::<Vec<_>>(), sides)
}

/// A level ring, of a quarter of the triangles of [`Mesh::torus`].
fn ring(radius: f32, tube: f32) -> Mesh {
    let point = |step: u8| Vec2::X * radius + Vec2::from_angle((f32::from(step) / 5.0 - 0.5) * TAU) * tube;
    Mesh::lathe(&[0, 1, 2, 3, 4, 5].map(point), 20)
}

/// A jolt that begins at once and has died away after half a second.
fn jolt(seconds: f32) -> f32 {
    if (0.0..0.6).contains(&seconds) { (-9.0 * seconds).exp() * (26.0 * seconds).cos() } else { 0.0 }
}
