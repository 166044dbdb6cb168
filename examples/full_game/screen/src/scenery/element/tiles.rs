//! Tiles: loose pieces of the page, which tremble, drop and grow back.

use glam::{Vec2, Vec3, Vec3Swizzles};
use wwm_game_sim::TILE_GONE;
use wwm_maze_core::{Geometry, Stage};
use wwm_render::{Mesh, PartPose};

use super::super::opening::overshoot;
use super::super::palette;
use super::floor::rim;
use super::paint::{Pattern, painted};
use super::{Movement, Part};

/// The slit between two tiles, through which the sea shows.
const SLIT: f32 = 0.12;
const THICKNESS: f32 = 0.22;
const REGROW_SECONDS: f32 = 0.3;

pub(super) fn parts(stage: &Stage, geometry: &Geometry) -> Vec<Part> {
    let page_size = stage.to_world(Vec2::new(stage.width as f32, stage.height as f32), 0.0).xz();
    let part = |(index, tile): (usize, &wwm_maze_core::Tile)| {
        let size = (tile.size - SLIT).max(Vec2::splat(0.2));
        let mut page = Mesh::plane(size).translated(tile.center);
        for vertex in &mut page.vertices {
            vertex.uv = (Vec3::from(vertex.position).xz() / page_size).to_array();
        }
        let slab = Mesh::cuboid(Vec3::new(size.x, THICKNESS, size.y)).with_color(palette::TILE);
        let mut plastic = slab.translated(tile.center - Vec3::Y * (THICKNESS / 2.0 + 0.03));
        plastic.append(&rim(tile.center - Vec3::Y * 0.01, size, 0.07, palette::TILE));
        let paint = painted(Pattern::Cracks, tile.center, Vec3::X, size, palette::TILE);
        Part { plastic, page, paint, center: tile.center, movement: Movement::Tile(index), ..Part::default() }
    };
    geometry.tiles.iter().enumerate().map(part).collect()
}

pub(super) fn pose(age: Option<f32>) -> PartPose {
    let Some(age) = age.filter(|age| (0.0..TILE_GONE.end).contains(age)) else { return PartPose::REST };
    let falling = age - TILE_GONE.start;
    let until_back = TILE_GONE.end - age;
    if falling < 0.0 {
        let unrest = age / TILE_GONE.start;
        PartPose::REST.with_offset(Vec3::new((age * 53.0).sin(), -1.5, (age * 41.0).cos()) * 0.05 * unrest)
    } else if until_back > REGROW_SECONDS {
        PartPose::raised(-0.08 - 24.0 * falling * falling).with_scale((1.0 - falling * falling).max(0.0))
    } else {
        PartPose::REST.with_scale(overshoot(1.0 - until_back / REGROW_SECONDS))
    }
}
