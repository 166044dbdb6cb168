//! Guesses buttons, fields, code, tables and rules from the rectangles of flat colour on a page.

use std::ops::Range;

use super::{FeatureKind, Slice, area_of, difference, has_detail};
use crate::builder::CELL;
use crate::grid::{DisjointSets, Mask, Window, runs_of};
use crate::plane::Bounds;

/// Neighbouring pixels that differ by no more than this have one colour.
const SAME: u8 = 3;
const MOST_PANELS: usize = 400;
/// The shortest rule, in cells.
const SHORTEST_RULE: usize = 40;

/// A rectangle of one colour, with whatever is written on it.
struct Panel {
    area: Bounds,
    /// How much its colour differs from what is around it.
    contrast: u8,
}

/// The cells of one colour that hang together.
#[derive(Clone)]
struct Region {
    window: Window,
    cells: usize,
    /// How many of them are in its first row, and in its last.
    ends: [usize; 2],
    /// A pixel of it.
    sample: (usize, usize),
}

pub(super) fn find(slice: Slice<'_>) -> Vec<(FeatureKind, Bounds)> {
    let (regions, lines) = regions(slice);
    let panels: Vec<Panel> =
        regions.iter().filter_map(|region| panel(slice, region)).take(MOST_PANELS).collect();
    let mut found: Vec<(FeatureKind, Bounds)> = Vec::new();
    for panel in &panels {
        match classify(slice, panel, &panels) {
            Some(FeatureKind::Table) => add_table(&mut found, panel.area),
            kind => found.extend(kind.map(|kind| (kind, panel.area))),
        }
    }
    let is_border = |rule: &Bounds| {
        panels
            .iter()
            .any(|panel| panel.area.grown(8.0).overlaps(*rule) && rule.size().x <= panel.area.size().x + 16.0)
    };
    let rules: Vec<Bounds> = lines.into_iter().filter(|rule| !is_border(rule)).take(MOST_PANELS).collect();
    for rule in &rules {
        let is_next_row = |other: &&Bounds| {
            (other.min.x - rule.min.x).abs().max((other.max.x - rule.max.x).abs()) <= 8.0
                && (12.0..=200.0).contains(&(other.min.y - rule.min.y))
        };
        // Four rules close under one another part the rows of a table.
        match rules.iter().filter(is_next_row).nth(2) {
            Some(&last) => add_table(&mut found, rule.union(last)),
            None => found.push((FeatureKind::Rule, *rule)),
        }
    }
    found
}

/// Cells that touch are one table.
fn add_table(found: &mut Vec<(FeatureKind, Bounds)>, area: Bounds) {
    let touching =
        found.extract_if(.., |(kind, other)| *kind == FeatureKind::Table && other.grown(8.0).overlaps(area));
    let whole = touching.fold(area, |whole, (_, other)| whole.union(other));
    found.push((FeatureKind::Table, whole));
}

/// The regions of flat colour, and the thin level lines that part two cells of one colour.
fn regions(slice: Slice<'_>) -> (Vec<Region>, Vec<Bounds>) {
    // Every pixel between two cells' first ones is compared, so that a border of one pixel parts them.
    let is_flat = |x: usize, y: usize, dx: usize, dy: usize| {
        let first = slice.pixel(x * CELL, y * CELL);
        (1..=CELL).all(|step| {
            let pixel = slice.pixel(x * CELL + step * dx, y * CELL + step * dy);
            pixel == first || difference(pixel, first) <= SAME
        })
    };
    let [width, height] = [slice.weights.width, slice.weights.height];
    let mut runs: Vec<(usize, Range<usize>)> = Vec::new();
    let mut sets = DisjointSets::default();
    let mut run_above = vec![0; width];
    let mut lines = Mask::new(width, height, false);
    for y in 0..height {
        let mut joined = usize::MAX;
        for (x, above) in run_above.iter_mut().enumerate() {
            if x == 0 || !is_flat(x - 1, y, 1, 0) {
                runs.push((y, x..x));
                sets.add();
                joined = usize::MAX;
            }
            let run = runs.len() - 1;
            runs[run].1.end = x + 1;
            if y > 0 && joined != *above {
                if is_flat(x, y - 1, 0, 1) {
                    sets.join(run, *above);
                    joined = *above;
                } else if y > 1 && y + 1 < height && slice.weights[(x, y)] == 0 {
                    let [upper, lower] = [y - 2, y + 1].map(|row| slice.pixel(x * CELL, row * CELL));
                    lines[(x, y)] = difference(upper, lower) <= SAME;
                }
            }
            *above = run;
        }
    }
    let mut regions: Vec<Region> = Vec::new();
    let mut region_of = vec![0; runs.len()];
    for (id, (y, run)) in runs.into_iter().enumerate() {
        let root = sets.find(id);
        if root == id {
            region_of[id] = regions.len();
            let window = Window { x: run.clone(), y: y..y + 1 };
            regions.push(Region { window, cells: 0, ends: [0; 2], sample: (run.start * CELL, y * CELL) });
        }
        let Region { window, cells, ends, .. } = &mut regions[region_of[root]];
        if y >= window.y.end {
            ends[1] = 0;
        }
        *cells += run.len();
        ends[0] += if y == window.y.start { run.len() } else { 0 };
        ends[1] += run.len();
        *window =
            Window { x: window.x.start.min(run.start)..window.x.end.max(run.end), y: window.y.start..y + 1 };
    }
    let in_row = |y: usize| {
        let long = runs_of(lines.row(y)).filter(|run| run.len() >= SHORTEST_RULE);
        long.map(move |x| area_of(&Window { x, y: y - 1..y }))
    };
    (regions, (0..height).flat_map(in_row).collect())
}

fn panel(slice: Slice<'_>, Region { window, cells, ends, sample }: &Region) -> Option<Panel> {
    let [width, height] = [window.x.len(), window.y.len()];
    let is_rectangle = width >= 9
        && (5..=150).contains(&height)
        && cells * 10 >= window.area() * 4
        && ends.iter().all(|&count| count * 10 >= width * 6);
    let outside = if window.y.start >= 2 { window.y.start - 2 } else { window.y.end + 1 };
    (is_rectangle && outside < slice.weights.height).then(|| {
        let around = slice.pixel(window.x.start.midpoint(window.x.end) * CELL, outside * CELL);
        Panel { area: area_of(window), contrast: difference(slice.pixel(sample.0, sample.1), around) }
    })
}

fn classify(slice: Slice<'_>, panel: &Panel, all: &[Panel]) -> Option<FeatureKind> {
    let Panel { area, contrast } = *panel;
    let [width, height] = area.size().to_array();
    let ink = slice.share(area.grown(-4.0), has_detail);
    let is_near = |a: f32, b: f32| (a - b).abs() <= CELL as f32;
    let alike = all.iter().map(|other| other.area).filter(|other| is_near(other.size().x, width));
    let in_column = alike
        .clone()
        .filter(|other| is_near(other.min.x, area.min.x) && other.grown(4.0 * height).overlaps(area));
    let is_cell =
        in_column.clone().any(|other| is_near(other.min.y, area.max.y) || is_near(other.max.y, area.min.y));
    let in_row = alike.filter(|other| is_near(other.min.y, area.min.y) && is_near(other.size().y, height));
    let is_button = height <= 64.0 && (1.2 * height..=300.0).contains(&width) && ink >= 0.15;
    if is_button && contrast >= 40 {
        Some(FeatureKind::Button)
    } else if (ink > 0.0 || is_cell)
        && (height <= 100.0 && in_column.count() >= 4 || height > 72.0 && in_row.count() >= 3)
    {
        Some(FeatureKind::Table)
    } else if height <= 72.0 && width >= 140.0_f32.max(4.0 * height) && (ink < 0.3 || width > 600.0) {
        Some(FeatureKind::Field)
    } else if is_button {
        Some(FeatureKind::Button)
    } else if height >= 32.0 && (200.0..1200.0).contains(&width) && ink >= 0.08 && contrast > SAME {
        // A white card on a tinted page is only a part of the layout.
        let is_white =
            difference(slice.pixel(area.centre().x as usize, area.min.y as usize), [255; 4]) <= SAME;
        (!is_white).then_some(FeatureKind::Code)
    } else {
        None
    }
}
