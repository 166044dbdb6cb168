//! Step 1: find the text and pictures of a page.

use std::ops::Range;

use image::{GrayImage, Luma, RgbaImage};

use super::{CELL, COLUMNS, edges};
use crate::grid::{Blob, Grid, Mask, Window};
use crate::{BoxKind, Page, Stage};

/// What being in a picture adds to a cell's weight, which is otherwise its count of edge pixels, up to 9.
pub(super) const PICTURE_WEIGHT: u8 = 24;
/// Marks with fewer edge pixels are specks: bullets, the corners of borders, dust.
const SPECK: usize = 48;
/// A picture wider than this and taller than [`BACKDROP_ROWS`] is a backdrop, and only its detail counts.
const BACKDROP_COLUMNS: usize = COLUMNS * 9 / 10;
const BACKDROP_ROWS: usize = 110;
/// A flat colour that covers this many cells is a background.
const BACKGROUND_CELLS: usize = 5000;

/// Where a page has something to show: a weight for each square of 4 × 4 page pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Content {
    weights: Grid<u8>,
    height: u32,
}

impl Content {
    /// Finds text and detail by local contrast, whatever the background, and pictures by their boxes
    /// or as solid patches that differ from the page's backgrounds. Borders and rules are left out.
    pub fn find(page: &Page) -> Self {
        let picture = page.scaled();
        let mut weights = edges::count(&picture);
        let colours = colours(&picture);
        let mut pictures = solid_patches(&colours, &weights);
        mark_boxed_pictures(page, &colours, &weights, &mut pictures);
        weights
            .combine(&pictures, |weight, is_picture| weight.min(9) + PICTURE_WEIGHT * u8::from(is_picture));
        for blob in weights.map(|weight| weight > 0).closed(3, 2).blobs() {
            if blob.sum(&weights) < SPECK {
                blob.paint(&mut weights, 0);
            }
        }
        Self { weights, height: page.height() }
    }

    /// The rows of the page that become stages: at most [`Stage::MAX_HEIGHT`] each, of about equal height,
    /// and cut at gaps. They cover all of the content; a blank page has none.
    pub fn slices(&self) -> Vec<Range<u32>> {
        const MOST: usize = Stage::MAX_HEIGHT as usize / CELL;
        const MARGIN: usize = 30;
        let rows = self.weights.height;
        let ink: Vec<usize> =
            (0..rows).map(|y| self.weights.row(y).iter().map(|&w| usize::from(w.min(12))).sum()).collect();

        // Long blank stretches part the page into sections, which are cut one by one.
        let mut sections: Vec<Range<usize>> = Vec::new();
        for y in (0..rows).filter(|&y| ink[y] > 0) {
            match sections.last_mut() {
                Some(section) if rows <= MOST || y - section.end < MOST / 2 => section.end = y + 1,
                _ => sections.push(y..y + 1),
            }
        }
        let margin = if rows <= MOST { MOST } else { MARGIN };
        let with_margin =
            |section: Range<usize>| section.start.saturating_sub(margin)..rows.min(section.end + margin);
        let slices = sections.into_iter().flat_map(|section| cut_evenly(with_margin(section), &ink, MOST));
        slices
            .filter(|slice| ink[slice.clone()].iter().sum::<usize>() >= SPECK)
            .map(|slice| (slice.start * CELL) as u32..self.height.min((slice.end * CELL) as u32))
            .collect()
    }

    /// The weights as a picture with one pixel for each square: white is nothing, black a picture.
    pub fn draw(&self) -> GrayImage {
        GrayImage::from_fn(COLUMNS as u32, self.weights.height as u32, |x, y| {
            Luma([255_u8.saturating_sub(self.weights[(x as usize, y as usize)].saturating_mul(20))])
        })
    }

    /// The weights of the whole cells in a stage. Those below the page's end are 0.
    pub(super) fn under(&self, stage: &Stage) -> Grid<u8> {
        let (top, rows) = (stage.top as usize / CELL, stage.height.min(Stage::MAX_HEIGHT) as usize / CELL);
        let mut weights = self.weights.crop(&Window { x: 0..COLUMNS, y: top..top + rows });
        weights.cells.resize(COLUMNS * rows, 0);
        Grid { height: rows, ..weights }
    }
}

/// The fewest even parts, or one more where that avoids cutting through content.
fn cut_evenly(rows: Range<usize>, ink: &[usize], most: usize) -> Vec<Range<usize>> {
    const LEEWAY: usize = 60;
    let cut = |parts: usize| {
        let (mut cuts, mut harm) = (vec![rows.start], 0);
        for left in (1..parts).rev() {
            let last = cuts[cuts.len() - 1];
            let even = last + (rows.end - last) / (left + 1);
            let first = rows.end.saturating_sub(left * most).max(even.saturating_sub(LEEWAY)).max(last + 1);
            let near =
                |y: usize, by: usize| ink[y.saturating_sub(by)..rows.end.min(y + by)].iter().sum::<usize>();
            let cost = |y: usize| 8 * near(y, 1) + near(y, 4) + y.abs_diff(even);
            let best = (first..=(last + most).min(even + LEEWAY)).min_by_key(|&y| cost(y)).unwrap_or(even);
            harm += near(best, 1);
            cuts.push(best);
        }
        cuts.push(rows.end);
        (cuts, harm)
    };
    let fewest = rows.len().div_ceil(most);
    if fewest == 1 {
        return vec![rows];
    }
    let (tight, loose) = (cut(fewest), cut(fewest + 1));
    let (cuts, _) = if tight.1 > 2 * loose.1 + 1500 { loose } else { tight };
    cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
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

/// The cells whose colour is none of the page's backgrounds.
fn foreground(colours: &Grid<u16>, edges: &Grid<u8>) -> Mask {
    let mut flat = vec![0_u32; 1 << 15];
    colours
        .cells
        .iter()
        .zip(&edges.cells)
        .for_each(|(&c, &edges)| flat[usize::from(c)] += u32::from(edges == 0));
    let common = BACKGROUND_CELLS.min(colours.cells.len() / 8) as u32;
    colours.map(|colour| flat[usize::from(colour)] < common)
}

/// Photographs, drawings and coloured buttons: foreground that is solid, has some detail and is no
/// gradient behind the page.
fn solid_patches(colours: &Grid<u16>, edges: &Grid<u8>) -> Mask {
    let mut patches = Mask::new(COLUMNS, edges.height, false);
    for blob in foreground(colours, edges).opened(7, 7).closed(3, 3).blobs() {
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
        let steps = |shift: u16| (a >> shift & 31).abs_diff(b >> shift & 31);
        a != b && edges[(x - 1, y)] == 0 && steps(0).max(steps(5)).max(steps(10)) > 1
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
        let around = colours.get(window.x.start.wrapping_sub(2), window.y.start.saturating_sub(2));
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
            let first = colours[(shown.x.start, shown.y.start)];
            if filled * 5 >= shown.area() && colours.crop(&shown).cells.iter().any(|&colour| colour != first)
            {
                pictures.fill(&shown, true);
            }
        }
    }
}
