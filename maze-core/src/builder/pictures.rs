//! Finding the pictures on a page, which stay land even where they have no detail.

use std::ops::Range;

use super::content::SPECK;
use super::islands::THICKNESS;
use super::view::STRIDE;
use super::{CELL, COLUMNS};
use crate::grid::{Blob, Grid, Mask, Window};
use crate::{BoxKind, Page};

/// A picture wider than this and taller than [`BACKDROP_ROWS`] is a backdrop, and only its detail counts.
const BACKDROP_COLUMNS: usize = COLUMNS * 9 / 10;
const BACKDROP_ROWS: usize = 110;
/// A flat colour that covers this many cells is a background.
const BACKGROUND_CELLS: usize = 5000;
/// A plain shape that is not compact has at least this many cells that are far from any detail.
const LEAST_SHAPE: usize = 150;
/// Colours that differ by this many steps of 31 from one cell to the next meet in an edge.
const SHARP: u16 = 7;
/// A shadow is at least this many cells long.
const SHORTEST_SHADOW: usize = 60;

/// The cells that are in a picture. `colours` are the page's [`colours`], and `edges` its edge pixels by cell.
pub(super) fn find(page: &Page, colours: Grid<u16>, edges: &Grid<u8>) -> Mask {
    let mut flat = vec![0_u32; 1 << 15];
    for (&c, &edges) in colours.cells.iter().zip(&edges.cells) {
        flat[usize::from(c)] += u32::from(edges == 0);
    }
    let common = BACKGROUND_CELLS.min(colours.cells.len() / 8) as u32;
    let commonest = (0..flat.len()).max_by_key(|&colour| flat[colour]).unwrap_or(0) as u16;

    let mut pictures =
        solid_patches(&colours.map(|colour| flat[usize::from(colour)] < common), &colours, edges);
    mark_boxed_pictures(page, &colours, edges, &mut pictures);
    let stands_out = colours.map(|colour| difference(colour, commonest) >= 8);
    mark_plain_shapes(&stands_out, &colours, edges, &mut pictures);
    pictures
}

/// The greatest difference in any channel, from 0 to 31.
fn difference(a: u16, b: u16) -> u16 {
    let steps = |shift: u16| (a >> shift & 31).abs_diff(b >> shift & 31);
    steps(0).max(steps(5)).max(steps(10))
}

/// Marks bars, blocks, discs and other solid shapes that stand out and have nothing written on them. Their
/// outlines pass for rules, and they may be many enough to pass for a background.
fn mark_plain_shapes(stands_out: &Mask, colours: &Grid<u16>, edges: &Grid<u8>, pictures: &mut Mask) {
    for blob in stands_out.opened(4, 2).blobs() {
        let is_at_the_edge = blob.window.x.start == 0 || blob.window.x.end == COLUMNS;
        if is_at_the_edge {
            continue;
        }
        let is_compact = blob.area * 4 >= blob.window.area() * 3;
        let is_plain =
            (is_compact && blob.mask.closed(8, 8) == blob.mask) || is_blank_inside(&blob, edges, pictures);
        if is_plain && !is_shadow(&blob, colours) {
            blob.paint(pictures, true);
        }
    }
}

/// Whether a broad shape of any outline has no detail but its edge, and would mostly be lost with only that.
/// Large letters are not such shapes: their edges make enough land.
fn is_blank_inside(shape: &Blob, edges: &Grid<u8>, pictures: &Mask) -> bool {
    if shape.area < LEAST_SHAPE {
        return false;
    }
    let detail = edges.crop(&shape.window).map(|count| count > 0);
    let outside = shape.mask.padded(1, 1).map(|inside| !inside).dilated(2);
    let rim = outside.crop(&Window { x: 1..shape.mask.width + 1, y: 1..shape.mask.height + 1 });
    let mut marks = detail.clone();
    marks.combine(&rim, |is_detail, is_rim| is_detail && !is_rim);
    let mut lost = shape.mask.clone();
    lost.combine(&detail.dilated(2), |is_inside, is_near_detail| is_inside && !is_near_detail);
    lost.combine(&pictures.crop(&shape.window), |is_lost, is_picture| is_lost && !is_picture);
    let is_broad = shape.mask.opened(THICKNESS, THICKNESS).count() * 2 >= shape.area;
    is_broad && marks.count() * 200 <= shape.area && lost.count() >= LEAST_SHAPE.max(shape.area / 3)
}

/// Whether a long shape fades out along much of its outline, as the shadow of a window or a card does.
fn is_shadow(shape: &Blob, colours: &Grid<u16>) -> bool {
    if shape.mask.width.max(shape.mask.height) < SHORTEST_SHADOW {
        return false;
    }
    let mut outline = 0;
    let mut fading = 0;
    for (row, y) in shape.window.y.clone().enumerate() {
        for (column, x) in shape.window.x.clone().enumerate().filter(|&(column, _)| shape.mask[(column, row)])
        {
            for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
                if shape.mask.get(column.wrapping_add_signed(dx), row.wrapping_add_signed(dy)) == Some(true) {
                    continue;
                }
                let outward = |cells: isize| {
                    colours.get(x.wrapping_add_signed(cells * dx), y.wrapping_add_signed(cells * dy))
                };
                outline += 1;
                if let [Some(inner), Some(last), Some(first), Some(outer)] = [-2, 0, 1, 3].map(outward) {
                    fading += usize::from(inner != last && difference(last, first) < SHARP && first != outer);
                }
            }
        }
    }
    fading * 5 >= outline * 2
}

/// The colour of each cell's first pixel, at five bits a channel.
pub(super) fn colours(picture: &[u8]) -> Grid<u16> {
    let mut colours = Grid::new(COLUMNS, (picture.len() / STRIDE).div_ceil(CELL), 0);
    for (y, row) in picture.chunks_exact(STRIDE).step_by(CELL).enumerate() {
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
        let a = colours[(x - 1, y)];
        let b = colours[(x, y)];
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
