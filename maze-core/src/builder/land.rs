//! Stages from the user's own polygons or mask.

use glam::Vec2;
use image::GrayImage;

use super::bridges::Network;
use super::{
    BuildOptions, CELL, DropReason, Dropped, course, heights, islands, items, loops, outline, piers, rails,
};
use crate::grid::{Grid, Mask, Window};
use crate::stage::ground::Ground;
use crate::stage::validate::RADII;
use crate::{Difficulty, Error, Island, Stage, Strictness};

/// Land is judged for a ball of this radius, so that the real one passes with room to spare.
const CAUTIOUS_RADIUS: f32 = 1.25 * Stage::BALL_RADIUS;

/// Rounding makes up to five points of a corner. A mask with more keeps them square, to stay within the limits.
const MOST_ROUNDED_CORNERS: usize = 6000;

/// A stage that was built from a mask or from polygons, and what did not become part of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Built {
    /// The stage, in the units of the input. It is [`Strictness::Playable`].
    pub stage: Stage,
    /// The land that was left out.
    pub dropped: Vec<Dropped>,
}

/// Joins your own polygons by bridges, and adds heights, rails, items and a goal.
///
/// The polygons keep their order and their shape, but for a short pier wherever a bridge meets a curved or
/// slanting coast. Their coordinates begin at zero, and are in the units of [`BuildOptions::ball_radius`].
/// Where a polygon narrows to less than about 1.5 diameters, only its largest part gets bridges and items.
///
/// ```
/// use wwm_maze_core::{BuildOptions, Island, build_from_polygons};
///
/// let room = |x: f32, size: f32| Island::from_points([[x, 0.0], [x + size, 0.0], [x + size / 2.0, size]]);
/// let rooms = [room(0.0, 10.0), room(12.0, 1.0), room(16.0, 10.0)];
/// let built = build_from_polygons(&rooms, &BuildOptions::DEFAULT.with_ball_radius(0.5))?;
/// assert_eq!(built.stage.bridges.len(), 1);
/// assert_eq!(built.dropped[0].index, Some(1)); // too narrow for the ball
/// # Ok::<(), wwm_maze_core::Error>(())
/// ```
///
/// # Errors
/// [`Error::BadOption`]; [`Error::NoLand`]; or [`Error::Unplayable`] if a polygon crosses itself or touches
/// another, or the land is beyond the limits of [`Strictness::Sound`].
pub fn build_from_polygons(polygons: &[Island], options: &BuildOptions) -> Result<Built, Error> {
    options.check(RADII)?;
    if polygons.is_empty() {
        return Err(Error::NoLand);
    }
    let corners = polygons.iter().flat_map(|polygon| &polygon.outline);
    let size = corners.copied().fold(Vec2::ONE, Vec2::max).ceil().as_uvec2().to_array();
    let mut given = empty_stage(size, options);
    given.islands = polygons.iter().map(|polygon| Island { height: 0.0, ..polygon.clone() }).collect();
    given.check_land()?;
    let working_size = size.map(|side| (side as f32 / options.scale()).ceil() as u32);
    finish(given.rescaled(Stage::BALL_RADIUS, working_size), size, options)
}

/// Makes an island of each connected part of a mask, and goes on as [`build_from_polygons`] does.
///
/// Pixels of 128 or more are land. The stage has the mask's size, and [`BuildOptions::ball_radius`] is in
/// its pixels: for a map of tiles, 0.25 makes a corridor of one tile two diameters wide. Coasts follow the mask
/// to within a third of a diameter, and up to 6,000 corners are rounded. Land narrower than two diameters is left out.
///
/// # Errors
/// [`Error::BadOption`]; [`Error::NoLand`]; or [`Error::Unplayable`] if the mask is beyond the limits of
/// [`Strictness::Sound`].
pub fn build_from_mask(mask: &GrayImage, options: &BuildOptions) -> Result<Built, Error> {
    options.check(RADII)?;
    let size = [mask.width(), mask.height()];
    empty_stage(size, options).check_dimensions()?;
    let cell = CELL as f32 * options.scale();
    let coverage = coverage(mask, cell);
    // Only whole cells can be land. The margin keeps rounding from losing the last one.
    let [columns, rows] = size.map(|side| (side as f32 / cell + 0.001) as usize);
    let whole_cells = coverage.crop(&Window { x: 0..columns, y: 0..rows });
    let land = islands::rollable_parts(&whole_cells.map(|share| share >= 128));

    let mut kept = Mask::new(coverage.width, coverage.height, false);
    for island in &land {
        island.paint(&mut kept, true);
    }
    let mut lost = coverage.map(|share| share > 0);
    lost.combine(&kept.dilated(1), |is_land, is_near_coast| is_land && !is_near_coast);
    let corner = |x: usize, y: usize| Vec2::new(x as f32, y as f32) * CELL as f32;
    let too_narrow = lost.blobs().into_iter().map(|blob| Dropped {
        reason: DropReason::TooNarrow,
        index: None,
        min: corner(blob.window.x.start, blob.window.y.start),
        max: corner(blob.window.x.end, blob.window.y.end),
        area: (blob.sum(&coverage) * CELL * CELL) as f32 / 255.0,
    });

    let working_size = [columns, rows].map(|cells| (cells * CELL) as u32);
    let mut stage = Stage { ball_radius: Stage::BALL_RADIUS, ..empty_stage(working_size, options) };
    stage.islands = land.iter().map(outline::trace).collect();
    if stage.islands.is_empty() {
        return Err(Error::NoLand);
    }
    if stage.islands.iter().flat_map(Island::coast).count() <= MOST_ROUNDED_CORNERS {
        outline::smooth_coasts(&mut stage);
    }
    stage.check_land()?;
    let mut built = finish(stage, size, options)?;
    for dropped in &mut built.dropped {
        dropped.index = None;
    }
    built.dropped.extend(too_narrow.map(|dropped| dropped.scaled(options.scale())));
    Ok(built)
}

fn empty_stage([width, height]: [u32; 2], options: &BuildOptions) -> Stage {
    Stage {
        width,
        ball_radius: options.ball_radius,
        seed: options.seed.unwrap_or(0),
        ..Stage::empty(0, height)
    }
}

/// The share of land, from 0 to 255, in each cell of `cell` pixels. Any land at all counts as 1.
fn coverage(mask: &GrayImage, cell: f32) -> Grid<u8> {
    // The pixels whose centres are in a cell, or else the pixel that holds the cell's centre.
    let pixels = |index: usize, count: u32| {
        let first = (index as f32 * cell).round() as u32;
        let end = count.min(((index + 1) as f32 * cell).round() as u32);
        let middle = (count - 1).min(((index as f32 + 0.5) * cell) as u32);
        if cell >= 1.0 && first < end { first..end } else { middle..middle + 1 }
    };
    let cells = |side: u32| (side as f32 / cell).ceil() as usize;
    let mut coverage = Grid::new(cells(mask.width()), cells(mask.height()), 0);
    for y in 0..coverage.height {
        let rows = pixels(y, mask.height());
        for x in 0..coverage.width {
            let columns = pixels(x, mask.width());
            let in_row =
                |row| columns.clone().filter(|&column| mask.get_pixel(column, row)[0] >= 128).count();
            let land: usize = rows.clone().map(in_row).sum();
            coverage[(x, y)] = (land * 255).div_ceil(rows.len() * columns.len()) as u8;
        }
    }
    coverage
}

/// Takes sound islands for the default ball, and gives a stage of `size` for the ball that was asked for.
fn finish(mut stage: Stage, size: [u32; 2], options: &BuildOptions) -> Result<Built, Error> {
    let mut grounds = rollable_grounds(&stage);
    let mut dropped = Vec::new();
    let mut kept = Vec::new();
    for (index, island) in std::mem::take(&mut stage.islands).into_iter().enumerate() {
        if grounds[index].has_room() {
            kept.push(index);
            stage.islands.push(island);
        } else {
            dropped.push(Dropped::island(DropReason::TooNarrow, index, &island));
        }
    }
    grounds.retain(Ground::has_room);
    if stage.islands.is_empty() {
        return Err(Error::NoLand);
    }

    let mut network = Network::new(&stage, options, Some(grounds));
    network.add_forest();
    network.add_forest_with_piers(&stage.islands);
    network.add_neighbours();
    network.add_neighbours_with_piers(&stage.islands);
    for unreachable in network.finish(&mut stage) {
        dropped.push(Dropped { index: unreachable.index.map(|index| kept[index]), ..unreachable });
    }

    let mut spare = super::carve(&mut stage, &[], options);
    heights::raise(&mut stage, options);
    loops::add(&mut stage, &mut spare, options.loops);
    piers::build_all(&mut stage);
    let grounds = rollable_grounds(&stage);
    items::place_on(&mut stage, &grounds);
    if stage.start.island == stage.goal.island
        && stage.start.at.distance(stage.goal.at) < 4.0 * stage.ball_radius
    {
        return Err(Error::NoLand);
    }
    if options.difficulty == Difficulty::Classic {
        rails::run(&mut stage, options.rails)?;
    } else {
        // Spare bridges have no piers, so every shortcut is a spring.
        let savings = course::add_crossings(&mut stage, Vec::new(), &[], options.difficulty);
        course::furnish(&mut stage, grounds, &[], savings, |_| {})?;
    }

    let stage = stage.rescaled(options.ball_radius, size);
    stage.check(Strictness::Playable)?;
    Ok(Built { stage, dropped: dropped.iter().map(|dropped| dropped.scaled(options.scale())).collect() })
}

/// For each island, the largest part within which the ball can roll everywhere.
pub(super) fn rollable_grounds(stage: &Stage) -> Vec<Ground> {
    stage.islands.iter().map(|island| Ground::new(island, CAUTIOUS_RADIUS).largest_part()).collect()
}
