//! Step 2: turn content into islands.
//!
//! Every island is a union of squares, [`THICKNESS`] cells wide, that can slide into one another.
//! So a ball can roll wherever there is land, and behind every coast there is room to line up.

use glam::Vec2;

use super::content::PICTURE_WEIGHT;
use super::split::Cuts;
use super::{CELL, Content, outline, split};
use crate::grid::{Blob, Grid, Mask, Window};
use crate::random::SplitMix64;
use crate::{Island, Stage};

/// The narrowest land, in cells: two diameters.
pub(super) const THICKNESS: usize = 6;
/// The narrowest water between islands, in cells.
pub(super) const GAP: usize = 2;
/// Land reaches this many cells beyond its content.
const MARGIN: usize = 2;
/// Smaller lakes are filled, in cells.
const LEAST_LAKE: usize = 200;
/// Necks that are narrower from corner to corner are widened or cut, in cells.
const LEAST_NECK: usize = 5;
const STONE: usize = 9;

/// Replaces the stage's islands with ones that carry the content, and have square corners for now.
///
/// `fineness` is 1 for most pages; 4 makes islands about a quarter as large. Below 1 they grow, and near ones join.
pub fn shape_islands(stage: &mut Stage, content: &Content, fineness: f32) {
    stage.islands = shape(&content.under(stage.top, stage.height), fineness, Cuts::Anywhere);
}

pub(super) fn shape(weights: &Grid<u8>, fineness: f32, cuts: Cuts) -> Vec<Island> {
    let fineness = fineness.clamp(0.02, 1000.0);
    let pieces = grow_land(weights, (1.0 / fineness) as usize).blobs().into_iter();
    let mut pieces: Vec<Blob> =
        pieces.flat_map(|piece| split::split(piece, weights, fineness, cuts)).collect();
    straighten(&mut pieces, weights);
    settle(pieces, weights).iter().map(outline::trace).collect()
}

/// The parts of a mask that a ball can roll on, with water between them.
pub(super) fn rollable_parts(land: &Mask) -> Vec<Blob> {
    settle(land.opened(THICKNESS, THICKNESS).blobs(), &land.map(u8::from))
}

/// Joins letters into lines and lines into paragraphs, gives them a margin, and closes the water
/// between them that is at most `join` cells wide.
fn grow_land(weights: &Grid<u8>, join: usize) -> Mask {
    // A picture needs no margin: its edge is the coast.
    let pictures = weights.map(|weight| weight >= PICTURE_WEIGHT).opened(THICKNESS + 2, THICKNESS + 2);
    let mut text = weights.map(|weight| weight > 0);
    text.combine(&pictures.dilated(MARGIN), |content, in_picture| content & !in_picture);
    let mut land = text.closed(6, 1).dilated(MARGIN);
    land.combine(&pictures, |text, picture| text | picture);
    let mut land = land.closed(join.max(2) + 1, join.max(1) + 1).opened(THICKNESS, THICKNESS);
    for neck in necks(&land) {
        land.fill(&neck.grown(THICKNESS / 2), true);
    }
    let mut sea = land.map(|land| !land);
    for lake in sea.blobs().iter().filter(|lake| lake.area < LEAST_LAKE) {
        lake.paint(&mut sea, false);
    }
    sea.map(|sea| !sea)
}

/// Fills each piece's own bays and slits, which leaves straight coasts for the bridges.
fn straighten(pieces: &mut [Blob], weights: &Grid<u8>) {
    let mut land = weights.map(|_| false);
    for piece in pieces.iter() {
        piece.paint(&mut land, true);
    }
    for piece in pieces {
        let mut others = land.crop(&piece.window);
        others.combine(&piece.mask, |land, own| land & !own);
        let mut filled = piece.mask.closed(14, 1).closed(1, 5);
        filled.combine(&others.dilated(GAP), |filled, near_other| filled & !near_other);
        piece.mask.combine(&filled, |own, filled| own | filled);
    }
}

/// Lets the pieces claim their ground, largest first, each keeping only what a ball can roll on.
/// The islands come in reading order.
fn settle(mut pending: Vec<Blob>, weights: &Grid<u8>) -> Vec<Blob> {
    let mut taken = Mask::new(weights.width, weights.height, false);
    let mut islands = Vec::new();
    pending.sort_by_key(|piece| piece.area);
    while let Some(piece) = pending.pop() {
        let mut free = piece.mask.clone();
        free.combine(&taken.crop(&piece.window), |own, taken| own & !taken);
        let Some(core) = free.fits(THICKNESS, THICKNESS).blobs().into_iter().max_by_key(|core| core.area)
        else {
            continue;
        };
        let mut land = Mask::new(free.width, free.height, false);
        core.paint(&mut land, true);
        let land = land.stamped(THICKNESS, THICKNESS);

        let necks = necks(&land);
        for neck in necks.iter() {
            free.fill(&neck.grown(1), false);
        }
        if necks.is_empty() {
            for island in piece.parts_of(&land) {
                reserve(&island, &mut taken);
                if island.sum(weights) > 0 {
                    islands.push(island);
                }
            }
            free.combine(&land, |free, used| free & !used);
        }
        for rest in piece.parts_of(&free).into_iter().filter(|rest| rest.area >= THICKNESS * THICKNESS) {
            pending.insert(pending.partition_point(|other| other.area < rest.area), rest);
        }
    }
    islands.sort_by_key(|island| (island.window.y.start, island.window.x.start));
    islands
}

/// Marks an island and the water that must stay around it.
fn reserve(island: &Blob, taken: &mut Mask) {
    for (row, y) in island.window.y.clone().enumerate() {
        for run in crate::grid::runs_of(island.mask.row(row)) {
            let left = island.window.x.start;
            taken.fill(&Window { x: left + run.start..left + run.end, y: y..y + 1 }.grown(GAP), true);
        }
    }
}

/// The places where two inner corners of the coast face each other across too little land.
fn necks(land: &Mask) -> Vec<Window> {
    let mut necks = Vec::new();
    for y in 1..land.height {
        let above = land.row(y - 1);
        let below = land.row(y);
        if above == below {
            continue;
        }
        for x in 1..land.width {
            // An inner corner with its water above, and the land that goes on diagonally below it.
            let side: isize = match (above[x - 1], above[x]) {
                (false, true) if below[x - 1] => 1,
                (true, false) if below[x] => -1,
                _ => continue,
            };
            let offsets = (0..LEAST_NECK).flat_map(|dy| (0..LEAST_NECK).map(move |dx| (dx, dy)));
            let water =
                offsets.filter(|(dx, dy)| dx * dx + dy * dy < LEAST_NECK * LEAST_NECK).find(|&(dx, dy)| {
                    let column = if side > 0 { x + dx } else { (x - 1).wrapping_sub(dx) };
                    land.get(column, y + dy) == Some(false)
                });
            if let Some((dx, dy)) = water {
                necks.push(Window { x: if side > 0 { x..x + dx } else { x - dx..x }, y: y..y + dy });
            }
        }
    }
    necks
}

/// Adds up to `count` small islands in the water around the others, for a page that is too bare for a maze.
pub fn add_stepping_stones(stage: &mut Stage, count: usize) {
    const PITCH: usize = STONE + 9;
    const CLEAR: f32 = 20.0;
    let mut random = SplitMix64::new(stage.seed, "stones");
    let size = (STONE * CELL) as f32;
    let pitch = (PITCH * CELL) as f32;
    let coast: Vec<_> = stage.islands.iter().flat_map(Island::coast).collect();
    let extent = Vec2::new(stage.width as f32, stage.height as f32);
    let slots = ((extent + pitch - size) / pitch).as_uvec2();
    let first = ((extent + pitch - size - slots.as_vec2() * pitch) / (2 * CELL) as f32).floor() * CELL as f32;

    let mut sites: Vec<(f32, Vec2)> = Vec::new();
    for corner in
        (0..slots.y).flat_map(|y| (0..slots.x).map(move |x| first + Vec2::new(x as f32, y as f32) * pitch))
    {
        let centre = corner + size / 2.0;
        let to_coast = coast.iter().map(|edge| (edge.nearest(centre) - centre).abs().max_element());
        let room =
            to_coast.reduce(f32::min).unwrap_or(CLEAR + size + centre.distance(extent / 2.0)) - size / 2.0;
        if room >= CLEAR && !stage.islands.iter().any(|island| island.contains(centre)) {
            sites.push((room + random.between(0.0, 1.5 * pitch), corner));
        }
    }
    sites.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, corner) in sites.into_iter().take(count) {
        let square = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|unit| corner + unit * size);
        stage.islands.push(Island::new(square.into(), Vec::new()));
    }
}
