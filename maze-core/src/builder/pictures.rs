//! Finding the pictures on a page, which stay land even where they have no detail.

use std::ops::Range;

use image::RgbaImage;

use super::content::SPECK;
use super::{CELL, COLUMNS};
use crate::grid::{Blob, Grid, Mask, Window};
use crate::{BoxKind, Page};

/// A picture wider than this and taller than [`BACKDROP_ROWS`] is a backdrop, and only its detail counts.
const BACKDROP_COLUMNS: usize = COLUMNS * 9 / 10;
const BACKDROP_ROWS: usize = 110;
/// A flat colour that covers this many cells is a background.
const BACKGROUND_CELLS: usize = 5000;

/// The cells that are in a picture. `picture` is the scaled page, and `edges` its edge pixels by cell.
pub(super) fn find(page: &Page, picture: &RgbaImage, edges: &Grid<u8>) -> Mask {
    let colours = colours(picture);
    let mut flat = vec![0_u32; 1 << 15];
    colours
        .cells
        .iter()
        .zip(&edges.cells)
        .for_each(|(&c, &edges)| flat[usize::from(c)] += u32::from(edges == 0));
    let common = BACKGROUND_CELLS.min(colours.cells.len() / 8) as u32;
    let commonest = (0..flat.len()).max_by_key(|&colour| flat[colour]).unwrap_or(0) as u16;

    let mut pictures =
        solid_patches(&colours.map(|colour| flat[usize::from(colour)] < common), &colours, edges);
    mark_plain_shapes(&colours.map(|colour| difference(colour, commonest) >= 8), &mut pictures);
    mark_boxed_pictures(page, &colours, edges, &mut pictures);
    pictures
}

/// The greatest difference in any channel, from 0 to 31.
fn difference(a: u16, b: u16) -> u16 {
    let steps = |shift: u16| (a >> shift & 31).abs_diff(b >> shift & 31);
    steps(0).max(steps(5)).max(steps(10))
}

/// Marks bars, blocks and discs that stand out and have nothing written on them. Their outlines pass for
/// rules, and they may be many enough to pass for a background.
fn mark_plain_shapes(stands_out: &Mask, pictures: &mut Mask) {
    for blob in stands_out.opened(4, 2).blobs() {
        let is_compact = blob.area * 4 >= blob.window.area() * 3;
        let is_at_the_edge = blob.window.x.start == 0 || blob.window.x.end == COLUMNS;
        if is_compact && !is_at_the_edge && blob.mask.closed(8, 8) == blob.mask {
            blob.paint(pictures, true);
        }
    }
}

/// The colour of each cell's first pixel, at five bits a channel.
fn colours(picture: &RgbaImage) -> Grid<u16> {
    let mut colours = Grid::new(COLUMNS, (picture.height() as usize).div_ceil(CELL), 0);
    for (y, row) in picture.chunks_exact(COLUMNS * CELL * 4).step_by(CELL).enumerate() {
        for (colour, [r, g, b, ..]) in colours.row_mut(y).iter_mut().zip(row.as_chunks::<{ CELL * 4 }>().0) {
            *colour = u16::from(r >> 3) << 10 | u16::from(g >> 3) << 5 | u16::from(b >> 3);
        }
    }
    colours
}

/// Photographs, drawings and coloured buttons: `foreground`, whose colour is none of the page's backgrounds,
/// where it is solid, has some detail and is no gradient behind the page.
fn solid_patches(foreground: &Mask, colours: &Grid<u16>, edges: &Grid<u8>) -> Mask {
    let mut patches = Mask::new(COLUMNS, edges.height, false);
    // Text is too thin to stay. Where it was written on a patch, the patch closes over it again.
    let mut solid = foreground.opened(3, 3);
    for mut blob in solid.blobs().into_iter().filter(|blob| blob.area >= 100) {
        blob.mask = blob.mask.closed(12, 12);
        blob.paint(&mut solid, true);
    }
    for blob in solid.opened(7, 7).blobs() {
        let detail = blob.sum(edges);
        let is_band = blob.window.x.len() > COLUMNS * 6 / 10 || blob.window.y.len() > 200;
        if detail >= SPECK
            && detail * 12 >= blob.area
            && (!is_band || shading(&blob, colours, edges) * 16 >= blob.area)
        {
            blob.paint(&mut patches, true);
            // What is nearly a rectangle is one, with round corners or a corner in the background's colour.
            if blob.area * 100 >= blob.window.area() * 88 {
                patches.fill(&blob.window, true);
            }
        }
    }
    patches
}

/// How many of a patch's cells change colour softly but clearly. Photographs do so all over;
/// gradients change too slowly, and text too sharply.
fn shading(patch: &Blob, colours: &Grid<u16>, edges: &Grid<u8>) -> usize {
    let Window { x: columns, y: rows } = &patch.window;
    let shades = |x: usize, y: usize| {
        let (a, b) = (colours[(x - 1, y)], colours[(x, y)]);
        a != b && edges[(x - 1, y)] == 0 && difference(a, b) > 1
    };
    rows.clone().map(|y| columns.clone().skip(1).filter(|&x| shades(x, y)).count()).sum()
}

/// Marks what shows of each picture's box: it may have a wide clear margin, or be hidden altogether.
fn mark_boxed_pictures(page: &Page, colours: &Grid<u16>, edges: &Grid<u8>, pictures: &mut Mask) {
    // Boxes may be piled up without end; a page's worth of looking, a few times over, is enough.
    let mut budget = 8 * pictures.cells.len();
    for area in page.boxes().iter().filter(|area| area.kind == BoxKind::Image) {
        let cells = |from: f32, size: f32| {
            (from / CELL as f32 + 0.5) as usize..((from + size) / CELL as f32 + 0.5) as usize
        };
        let window = pictures.clip(&Window { x: cells(area.x, area.width), y: cells(area.y, area.height) });
        if (window.x.len() > BACKDROP_COLUMNS && window.y.len() > BACKDROP_ROWS) || window.area() > budget {
            continue;
        }
        budget -= window.area();
        let beside = window.x.start.checked_sub(2).unwrap_or(window.x.end + 1);
        let around = colours.get(beside, window.y.start.saturating_sub(2));
        let shows = |x: usize, y: usize| Some(colours[(x, y)]) != around || edges[(x, y)] > 0;
        let extent = |range: &Range<usize>, shows: &dyn Fn(usize) -> bool| {
            Some(range.clone().find(|&n| shows(n))?..range.clone().rfind(|&n| shows(n))? + 1)
        };
        let x = extent(&window.x, &|x| window.y.clone().any(|y| shows(x, y)));
        let y = extent(&window.y, &|y| window.x.clone().any(|x| shows(x, y)));
        if let (Some(x), Some(y)) = (x, y) {
            let shown = Window { x, y };
            let filled: usize =
                shown.y.clone().map(|y| shown.x.clone().filter(|&x| shows(x, y)).count()).sum();
            // A thin line drawing, such as a chart, makes better land than its empty box.
            if filled * 5 >= shown.area() {
                pictures.fill(&shown, true);
            }
        }
    }
}
