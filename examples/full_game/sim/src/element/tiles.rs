//! Tiles that drop away soon after a ball has been on them, and come back.

use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};
use wwm_maze_core::Tile;
use wwm_netproto::Effect;
use wwm_physics::{Groups, Mesh, SurfaceId, World};

use super::{Element, Step};
use crate::prepared_stage::{BALL_RADIUS, FLOOR};
use crate::{EffectKind, Error, PreparedStage, State, seconds};

/// The seconds after its loosening in which a tile is gone.
pub const TILE_GONE: Range<f32> = 1.0..3.2;

#[derive(Debug)]
struct Tiles(Vec<(usize, Tile, SurfaceId)>);

pub(super) fn create(
    element: usize,
    prepared: &PreparedStage,
    world: &mut World,
) -> Result<Box<dyn Element>, Error> {
    let mut tiles = Vec::new();
    for (index, &tile) in prepared.tiles().iter().enumerate().filter(|(_, tile)| tile.element == element) {
        let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]];
        let corners = corners.map(|[x, z]| Vec3::new(x * tile.size.x, 0.0, z * tile.size.y) / 2.0);
        let surface = world.add_static(&Mesh::new(&corners, &[[0, 1, 2], [0, 2, 3]])?, tile.center, FLOOR)?;
        tiles.push((index, tile, surface));
    }
    Ok(Box::new(Tiles(tiles)))
}

/// The seconds since the tile was loosened; `None` if it never was.
fn age(state: &State, tile: usize, tick: u32) -> Option<f32> {
    Some(seconds(tick.saturating_sub(state.tiles.get(tile)?.checked_sub(1)?)))
}

fn groups(age: Option<f32>) -> Groups {
    if age.is_some_and(|age| TILE_GONE.contains(&age)) { Groups::NONE } else { Groups::default() }
}

impl Element for Tiles {
    fn before_physics(&self, step: &mut Step<'_>) -> Result<(), Error> {
        for &(index, tile, surface) in &self.0 {
            let age = age(step.state, index, step.tick);
            if age.is_some() {
                step.world.set_groups(surface, groups(age))?;
            }
            let carries = |ball: &crate::simulation::Ball| {
                let offset = (ball.state.position - tile.center - Vec3::Y * BALL_RADIUS).abs();
                ball.id.is_some() && offset.y < 0.1 && offset.xz().cmple(tile.size / 2.0).all()
            };
            if age.is_none_or(|age| age >= TILE_GONE.end)
                && let Some(player) = step.balls.iter().position(carries)
            {
                let touched = Effect::new(EffectKind::TileTouched).with_target(player as i32);
                step.emit(touched.with_place(index as i32).with_value(step.tick as i32));
            }
        }
        Ok(())
    }

    fn rewind(&self, tick: u32, state: &State, world: &mut World) -> Result<(), Error> {
        for &(index, _, surface) in &self.0 {
            world.set_groups(surface, groups(age(state, index, tick)))?;
        }
        Ok(())
    }
}
