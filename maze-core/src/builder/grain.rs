//! Removing film grain, which would pass for detail all over a page.

use super::view::STRIDE;
use crate::Page;

/// Grain is judged in bands of this many rows, and each band in tiles of this many columns.
pub(super) const BAND: usize = 64;
const TILE: usize = 64;
const TILES: usize = Page::WIDTH as usize / TILE;
/// How many of a band's tiles may be free of grain, or hide it under their content.
const MOST_CLEAN_TILES: usize = TILES / 4;
/// Fewer grainy bands near one another are a row of photographs.
const FEWEST_BANDS: usize = 3;
/// The rows above and below a band that decide what becomes of it.
pub(super) const CONTEXT: usize = FEWEST_BANDS * BAND;
/// The strengths that count as grain. Weaker grain makes no edges, and stronger noise is a picture.
const STRENGTHS: std::ops::RangeInclusive<u8> = 6..=90;
/// Pixels are compared with those this far away, since a grain may be larger than one.
const SPACING: usize = 3;
/// A pixel is averaged with this many on each side.
const REACH: usize = 4;

/// A copy of RGBA rows that are [`Page::WIDTH`] wide with their grain smoothed away; `None` if they have none.
pub(super) fn removed(picture: &[u8]) -> Option<Vec<u8>> {
    let measured: Vec<Option<u8>> = picture.chunks(BAND * STRIDE).map(strength).collect();
    let mut smooth = None;
    for band in 0..measured.len() {
        let around =
            |by: usize| measured[band.saturating_sub(by)..measured.len().min(band + by + 1)].iter().flatten();
        // Text, or the end of a grainy section, hides the grain in a band beside those that show it.
        if let Some(strength) = measured[band].or(around(1).copied().min())
            && around(FEWEST_BANDS).count() >= FEWEST_BANDS.min(measured.len())
        {
            smooth_band(picture, band, strength, smooth.get_or_insert_with(|| picture.to_vec()));
        }
    }
    smooth
}

/// The difference between nearby pixels that a tenth of them exceed, if a band is grainy.
fn strength(band: &[u8]) -> Option<u8> {
    let mut strengths = Vec::new();
    for tile in 0..TILES {
        strengths.extend(strength_of_tile(band, tile));
        if tile + 1 - strengths.len() > MOST_CLEAN_TILES {
            return None;
        }
    }
    // The detail of a photograph varies from place to place far more than grain does.
    strengths.sort_unstable();
    let weak = strengths[strengths.len() / 8];
    let typical = strengths[strengths.len() / 2];
    (typical - weak <= typical / 3).then_some(typical)
}

/// Measures the calmest of a few rows, which lies between the lines of any text.
fn strength_of_tile(band: &[u8], tile: usize) -> Option<u8> {
    let mut calmest = [u8::MAX; 2];
    for row in band.chunks_exact(STRIDE).step_by(7) {
        let pixels = &row.as_chunks::<4>().0[tile * TILE..][..TILE];
        let mut differences: [u8; TILE - SPACING] =
            std::array::from_fn(|x| difference(pixels[x], pixels[x + SPACING]));
        let high = *differences.select_nth_unstable(TILE * 85 / 100).1;
        if high < *STRENGTHS.start() {
            return None;
        }
        calmest = calmest.min([high, *differences.select_nth_unstable(TILE / 2).1]);
    }
    let [high, median] = calmest;
    // Grain is everywhere alike. A pattern is sharp edges on a flat ground, and has a median near zero.
    (STRENGTHS.contains(&high) && high / 8 < median).then_some(high)
}

fn difference(a: [u8; 4], b: [u8; 4]) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

/// A sigma filter (Lee, 1983), across and then down: each pixel becomes the mean of those around it that
/// differ by no more than grain does. Stronger edges stay sharp.
fn smooth_band(picture: &[u8], band: usize, strength: u8, smooth: &mut [u8]) {
    const WIDTH: usize = Page::WIDTH as usize;
    let height = picture.len() / STRIDE;
    let rows = band * BAND..height.min((band + 1) * BAND);
    let top = rows.start.saturating_sub(REACH);
    let source = &picture.as_chunks::<4>().0[top * WIDTH..height.min(rows.end + REACH) * WIDTH];
    let around = |at: usize, end: usize| at.saturating_sub(REACH)..end.min(at + REACH + 1);

    let mut across = Vec::with_capacity(source.len());
    for row in source.chunks_exact(WIDTH) {
        for (x, &pixel) in row.iter().enumerate() {
            across.push(mean_of_similar(pixel, row[around(x, WIDTH)].iter(), strength.saturating_mul(4)));
        }
    }
    let out = smooth.as_chunks_mut::<4>().0;
    for y in rows {
        for x in 0..WIDTH {
            let column = around(y, height).map(|row| &across[(row - top) * WIDTH + x]);
            let tolerance = strength.saturating_mul(2);
            out[y * WIDTH + x] = mean_of_similar(across[(y - top) * WIDTH + x], column, tolerance);
        }
    }
}

/// `around` includes `centre`.
fn mean_of_similar<'a>(centre: [u8; 4], around: impl Iterator<Item = &'a [u8; 4]>, tolerance: u8) -> [u8; 4] {
    let mut sums = [0_u32; 4];
    let mut count = 0;
    for pixel in around.filter(|&&pixel| difference(pixel, centre) <= tolerance) {
        for (sum, &value) in sums.iter_mut().zip(pixel) {
            *sum += u32::from(value);
        }
        count += 1;
    }
    sums.map(|sum| ((sum + count / 2) / count) as u8)
}
