//! Step 1: find the text and pictures of a page.

use std::ops::Range;

use image::{GrayImage, Luma};

use super::view::View;
use super::{CELL, COLUMNS, edges, pictures};
use crate::grid::{Grid, Window};
use crate::{Page, Stage};

/// What being in a picture adds to a cell's weight, which is otherwise its count of edge pixels, up to 9.
pub(super) const PICTURE_WEIGHT: u8 = 24;
/// Marks with fewer edge pixels are specks: bullets, the corners of borders, dust.
pub(super) const SPECK: usize = 48;

/// Where a page has something to show: a weight for each square of 4 × 4 page pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Content {
    weights: Grid<u8>,
    height: u32,
}

impl Content {
    /// Finds text and detail by local contrast, whatever the background, and pictures by their boxes
    /// or as solid patches that differ from the page's backgrounds. Borders, rules, shadows and film grain
    /// are left out.
    pub fn find(page: &Page) -> Self {
        Self::of(&View::new(page))
    }

    pub(super) fn of(view: &View<'_>) -> Self {
        let page = view.page;
        let height = (page.height() as usize).div_ceil(CELL);
        let mut weights = Grid::new(COLUMNS, height, 0);
        let mut colours = Grid::new(COLUMNS, height, 0);
        let cells = |rows: Range<u32>| {
            rows.start as usize / CELL * COLUMNS..(rows.end as usize).div_ceil(CELL) * COLUMNS
        };
        for rows in view.parts() {
            let strip = view.around(rows.clone());
            let in_strip = cells(rows.start - strip.top..rows.end - strip.top);
            let in_page = cells(rows);
            weights.cells[in_page.clone()]
                .copy_from_slice(&edges::count(&strip.bytes).cells[in_strip.clone()]);
            colours.cells[in_page].copy_from_slice(&pictures::colours(&strip.bytes).cells[in_strip]);
        }
        let pictures = pictures::find(page, colours, &weights);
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

    /// The weights of the whole cells in some rows of the page. Those below the page's end are 0.
    pub(super) fn under(&self, top: u32, height: u32) -> Grid<u8> {
        let top = top as usize / CELL;
        let rows = height.min(Stage::MAX_HEIGHT) as usize / CELL;
        let mut weights = self.weights.crop(&Window { x: 0..COLUMNS, y: top..top + rows });
        weights.cells.resize(COLUMNS * rows, 0);
        Grid { height: rows, ..weights }
    }
}

/// Weights in cells that are `scale` times as large. Each has the greatest weight that it overlaps.
pub(super) fn resampled(weights: Grid<u8>, scale: f32) -> Grid<u8> {
    if scale == 1.0 {
        return weights;
    }
    let cells = |count: usize| (count as f32 / scale) as usize;
    let covered = |cell: usize| (cell as f32 * scale) as usize..((cell + 1) as f32 * scale).ceil() as usize;
    let mut resampled = Grid::new(cells(weights.width), cells(weights.height), 0);
    for y in 0..resampled.height {
        for x in 0..resampled.width {
            let sources = covered(y).flat_map(|row| covered(x).map(move |column| (column, row)));
            resampled[(x, y)] = sources.filter_map(|(x, y)| weights.get(x, y)).max().unwrap_or(0);
        }
    }
    resampled
}

/// The fewest even parts, or one more where that avoids cutting through content.
fn cut_evenly(rows: Range<usize>, ink: &[usize], most: usize) -> Vec<Range<usize>> {
    const LEEWAY: usize = 60;
    let cut = |parts: usize| {
        let mut cuts = vec![rows.start];
        let mut harm = 0;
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
    let tight = cut(fewest);
    let loose = cut(fewest + 1);
    let (cuts, _) = if tight.1 > 2 * loose.1 + 1500 { loose } else { tight };
    cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}
