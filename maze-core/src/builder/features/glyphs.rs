//! Finds large lettering, and traces the outlines of its letters.

use glam::Vec2;

use super::{Slice, area_of, difference, has_detail};
use crate::Page;
use crate::builder::CELL;
use crate::grid::Grid;
use crate::plane::{self, Bounds, Segment};

/// The stems of a headline's letters are at least this long, in pixels. Those of running text are shorter.
const STEM: u16 = 15;
/// Letters differ from their background by at least this much.
const LEAST_CONTRAST: u8 = 70;
/// An outline keeps this near to the true edge, in pixels.
const TOLERANCE: f32 = 0.3;
/// The most pixels of one headline.
const MOST_PIXELS: usize = 200_000;

/// The areas that look like large lettering on a plain background.
pub(super) fn guess_headlines(slice: Slice<'_>) -> impl Iterator<Item = Bounds> {
    let lines =
        slice.weights.map(has_detail).closed(6, 1).blobs().into_iter().map(|blob| area_of(&blob.window));
    let mut lines: Vec<Bounds> = lines
        .filter(|area| (20.0..=180.0).contains(&area.size().y) && area.size().x >= 1.2 * area.size().y)
        .collect();
    lines.retain(|area| {
        let beginning = Bounds { min: area.min, max: area.max.min(area.min + Vec2::new(140.0, 80.0)) };
        ink(slice, beginning).is_some_and(|(_, ink)| has_long_stems(&ink))
    });
    lines.sort_by(|a, b| b.size().y.min(60.0).total_cmp(&a.size().y.min(60.0)));
    lines.into_iter()
}

/// How much of each pixel of an area, and of a rim around it, is ink, from 0 to 255; and where the first lies.
/// `None` unless the area has two tones, of which the background is the commoner.
fn ink(slice: Slice<'_>, area: Bounds) -> Option<(Vec2, Grid<u8>)> {
    let limit = Vec2::new(Page::WIDTH as f32, (slice.weights.height * CELL) as f32);
    let first = (area.min - 3.0).clamp(Vec2::ZERO, limit).as_usizevec2();
    let size = (area.max + 3.0).clamp(Vec2::ZERO, limit).as_usizevec2().saturating_sub(first);
    if size.min_element() < 8 || size.element_product() > MOST_PIXELS {
        return None;
    }
    let mut top_row: Vec<[u8; 4]> =
        (0..size.x).step_by(4).map(|x| slice.pixel(first.x + x, first.y)).collect();
    top_row.sort_unstable();
    let background = top_row[top_row.len() / 2];
    let mut ink = Grid::new(size.x + 2, size.y + 2, 0);
    let mut histogram = [0_usize; 256];
    for y in 0..size.y {
        let pixels = &slice.pixels[(first.y + y) * Page::WIDTH as usize + first.x..][..size.x];
        // Most pixels are the background itself, and counting those one by one would be most of the work.
        for (value, &pixel) in ink.row_mut(y + 1)[1..].iter_mut().zip(pixels) {
            if pixel != background {
                *value = difference(pixel, background);
                histogram[usize::from(*value)] += 1;
            }
        }
    }
    histogram[0] += size.element_product() - histogram.iter().sum::<usize>();
    let count = |from: usize, to: usize| histogram[from..to].iter().sum::<usize>();
    let strong = count(LEAST_CONTRAST.into(), 256);
    let full = (usize::from(LEAST_CONTRAST)..256).rfind(|&level| count(level, 256) * 3 >= strong.max(1))?;
    let is_two_tone = count(full / 4, full * 3 / 4) < count(full * 3 / 4, 256);
    (is_two_tone && count(0, full / 4) * 20 >= size.element_product() * 11).then(|| {
        let scaled: [u8; 256] = std::array::from_fn(|value| (value * 255 / full).min(255) as u8);
        (first.as_vec2() - 0.5, ink.map(|value| scaled[usize::from(value)]))
    })
}

fn has_long_stems(ink: &Grid<u8>) -> bool {
    let mut runs = vec![0_u16; ink.width];
    let mut in_stems = 0;
    let mut all = 0;
    for y in 0..ink.height {
        // Without branches, so that it is vectorised.
        for (run, &value) in runs.iter_mut().zip(ink.row(y)) {
            let ended = if value >= 128 { 0 } else { *run };
            *run = if value >= 128 { run.saturating_add(1) } else { 0 };
            all += u32::from(ended);
            in_stems += u32::from(if ended >= STEM { ended } else { 0 });
        }
    }
    in_stems * 5 > all
}

/// The outlines of the letters in an area; `None` if it holds something else.
pub(super) fn trace(slice: Slice<'_>, area: Bounds) -> Option<Vec<Vec<Vec2>>> {
    let (origin, ink) = ink(slice, area).filter(|(_, ink)| has_long_stems(ink))?;
    let inner = Bounds { min: Vec2::splat(1.2), max: Vec2::new(ink.width as f32, ink.height as f32) - 2.2 };
    let mut rings = contours(&ink);
    // What the area's border cuts belongs to something else, and a long flat shape is an underline.
    rings.retain(|ring| {
        let bounds = Bounds::of(ring);
        inner.contains(bounds.min) && inner.contains(bounds.max) && bounds.size().x < 8.0 * bounds.size().y
    });
    let placed = |ring: &Vec<Vec2>| {
        let mut ring: Vec<Vec2> =
            simplified(ring).into_iter().map(|at| ((at + origin) * 8.0).round() / 8.0).collect();
        ring.dedup();
        ring
    };
    let mut rings: Vec<Vec<Vec2>> = rings.iter().map(placed).collect();
    rings.retain(|ring| plane::signed_area(ring).abs() >= 2.0);
    (2..=160).contains(&rings.len()).then_some(rings)
}

/// The lines on which the ink is half, by marching squares. The grid's rim must be blank.
fn contours(ink: &Grid<u8>) -> Vec<Vec<Vec2>> {
    const NONE: u32 = u32::MAX;
    let width = ink.width;
    // The edge from a sample to the next on its right has twice that sample's index, and the one downward one more.
    let mut next = vec![NONE; 2 * ink.cells.len()];
    let mut crossed = Vec::new();
    for y in 0..ink.height - 1 {
        let squares = ink.row(y).windows(2).zip(ink.row(y + 1).windows(2));
        for (first, (upper, lower)) in (y * width..).zip(squares) {
            let inside = [upper[0] >= 128, upper[1] >= 128, lower[1] >= 128, lower[0] >= 128];
            if inside == [inside[0]; 4] {
                continue;
            }
            let edges = [2 * first, 2 * first + 3, 2 * (first + width), 2 * first + 1];
            for side in (0..4).filter(|&side| inside[side] && !inside[(side + 1) % 4]) {
                let entry = (1..4).map(|step| (side + step) % 4).find(|&other| inside[(other + 1) % 4]);
                next[edges[side]] = entry.map_or(NONE, |entry| edges[entry] as u32);
                crossed.push(edges[side]);
            }
        }
    }
    crossed.sort_unstable();
    let point = |edge: usize| {
        let sample = edge / 2;
        let (other, direction) =
            if edge.is_multiple_of(2) { (sample + 1, Vec2::X) } else { (sample + width, Vec2::Y) };
        let from = f32::from(ink.cells[sample]);
        let to = f32::from(ink.cells[other]);
        Vec2::new((sample % width) as f32, (sample / width) as f32)
            + direction * ((127.5 - from) / (to - from))
    };
    let mut rings = Vec::new();
    for first in crossed {
        let mut ring = Vec::new();
        let mut edge = first;
        while next[edge] != NONE {
            ring.push(point(edge));
            edge = std::mem::replace(&mut next[edge], NONE) as usize;
        }
        if ring.len() > 2 {
            rings.push(ring);
        }
    }
    rings
}

/// Drops the points that the ring keeps its shape without (Douglas and Peucker).
fn simplified(ring: &[Vec2]) -> Vec<Vec2> {
    let mut kept = Vec::new();
    let mut pending = vec![(ring.len() / 2, ring.len()), (0, ring.len() / 2)];
    while let Some((first, last)) = pending.pop() {
        let chord = Segment { a: ring[first], b: ring[last % ring.len()] };
        let furthest = (first + 1..last)
            .map(|index| (chord.distance(ring[index]), index))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        match furthest {
            Some((distance, index)) if distance > TOLERANCE => {
                pending.extend([(index, last), (first, index)])
            }
            _ => kept.push(ring[first]),
        }
    }
    kept
}
