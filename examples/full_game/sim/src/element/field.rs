//! Boost strips and fans: force fields.

use glam::Vec3;
use wwm_maze_core::{ElementKind, ElementPart};
use wwm_physics::{Field, Shape, World};

use super::under_centre;
use crate::Error;

const BOOST: f32 = 75.0;
/// Rails are made to hold a ball of this speed.
const BOOST_SPEED: f32 = 19.0;
/// Weaker than the arrow keys, so that a player can roll against it.
const WIND: f32 = 11.0;

pub(super) fn create(part: &ElementPart, world: &mut World) -> Result<(), Error> {
    let (height, field) = match part.kind {
        ElementKind::Boost => (0.6, Field::along(part.direction * BOOST).with_top_speed(BOOST_SPEED)),
        _ => (3.0, Field::along(part.direction * WIND)),
    };
    world.add_field(
        &Shape::cuboid(under_centre(part, height))?,
        part.center + Vec3::Y * (height / 2.0),
        field,
    )?;
    Ok(())
}
