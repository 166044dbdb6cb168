//! A post that kicks the ball away.

use glam::Vec3;
use wwm_maze_core::ElementPart;
use wwm_physics::{Shape, World};

use crate::Error;
use crate::prepared_stage::RAIL;

const HEIGHT: f32 = 0.8;
/// In diameters a second. Nearly a third of it goes into spin at once.
const KICK: f32 = 13.0;

pub(super) fn create(part: &ElementPart, world: &mut World) -> Result<(), Error> {
    let mesh = Shape::cylinder(HEIGHT, part.size.x / 2.0)?.to_mesh()?;
    world.add_static(&mesh, part.center + Vec3::Y * (HEIGHT / 2.0), RAIL.with_bounce(0.7).with_kick(KICK))?;
    Ok(())
}
