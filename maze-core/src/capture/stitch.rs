//! Joins the pictures of a window that was scrolled into one of the whole page.

use std::collections::BTreeMap;
use std::ops::Range;

use image::RgbaImage;
use serde::Deserialize;

use crate::Error;
use crate::page::picture;
use crate::random::Hash;

/// Where a window belongs in the whole picture, as `look` in the page's script says. In CSS pixels.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    /// How far the content has moved up since the first window.
    pub(super) offset: f64,
    /// The window's rows above this one add nothing.
    pub(super) from: f64,
    // The part of the window that scrolls.
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) top: f64,
    pub(super) bottom: f64,
    /// Whether it shows a frame or a canvas, whose drawing the script cannot follow.
    pub(super) draws_unseen: bool,
}

pub(super) struct Screenshot {
    pub(super) view: View,
    pub(super) png: Vec<u8>,
}

/// From CSS pixels to those of a window's picture.
#[derive(Clone, Copy)]
struct Density(f64);

impl Density {
    fn of(window: &RgbaImage, window_width: u32) -> Self {
        Self(f64::from(window.width()) / f64::from(window_width))
    }

    fn pixels(self, length: f64) -> usize {
        (length * self.0).round() as usize
    }

    fn range(self, from: f64, to: f64, limit: u32) -> Range<usize> {
        let end = self.pixels(to).min(limit as usize);
        self.pixels(from).min(end)..end
    }
}

/// What lies above and beside the part that scrolls shows once, at the top, and what lies below it once, at the end.
pub(super) fn stitch(screenshots: &[Screenshot], window_width: u32) -> Result<RgbaImage, Error> {
    let [first, later @ ..] = screenshots else { return Err(Error::NotAPicture) };
    let window = picture::decode(&first.png)?;
    let (width, height) = window.dimensions();
    let density = Density::of(&window, window_width);
    let stride = width as usize * 4;
    let backdrop = column_colours(&window, density.range(first.view.top, first.view.bottom, height));

    let mut whole = window.into_raw();
    whole.reserve_exact(later.last().map_or(0, |last| density.pixels(last.view.offset)) * stride);
    let mut last_offset = 0;
    for Screenshot { view, png } in later {
        let window = picture::decode(png)?;
        if window.dimensions() != (width, height) {
            return Err(Error::DamagedPicture("the window changed its size".into()));
        }
        let offset = density.pixels(view.offset).max(last_offset);
        let rows = density.range(view.from, view.bottom, height);
        let columns = density.range(view.left, view.right, width);
        let bytes = 4 * columns.start..4 * columns.end;

        whole.truncate((last_offset + rows.end) * stride);
        for _ in last_offset..offset {
            whole.extend_from_slice(&backdrop);
        }
        for row in rows.clone() {
            let source = &window.as_raw()[row * stride..][bytes.clone()];
            whole[(offset + row) * stride..][bytes.clone()].copy_from_slice(source);
        }
        whole.extend_from_slice(&window.as_raw()[rows.end * stride..]);
        last_offset = offset;
    }
    Ok(RgbaImage::from_raw(width, (whole.len() / stride) as u32, whole).expect("whole rows were added"))
}

/// A row with each column's most common colour, which continues a sidebar without its content.
fn column_colours(window: &RgbaImage, rows: Range<usize>) -> Vec<u8> {
    let commonest = |x| {
        let mut counts = BTreeMap::new();
        for y in rows.clone().step_by(32) {
            *counts.entry(window.get_pixel(x, y as u32).0).or_insert(0) += 1;
        }
        counts.into_iter().max_by_key(|&(_, count)| count).map_or([255; 4], |(colour, _)| colour)
    };
    (0..window.width()).flat_map(commonest).collect()
}

/// How far the part that scrolls has moved up between two pictures, in CSS pixels: at most `most`, and 0 if it has
/// not moved. `None` if the pictures have too little in common to tell.
pub(super) fn find_shift(
    before: &Screenshot,
    after: &[u8],
    window_width: u32,
    most: f64,
) -> Result<Option<f64>, Error> {
    let old = picture::decode(&before.png)?;
    let new = picture::decode(after)?;
    if old.dimensions() != new.dimensions() {
        return Ok(None);
    }
    let density = Density::of(&old, window_width);
    let rows = density.range(before.view.top, before.view.bottom, old.height());
    let columns = density.range(before.view.left, before.view.right, old.width());

    // Narrow strips are compared one by one, so that a sidebar or a video spoils only its own.
    const STRIP: usize = 160;
    let strips: Vec<_> = columns
        .clone()
        .step_by(STRIP)
        .map(|left| [&old, &new].map(|window| row_hashes(window, &rows, left..columns.end.min(left + STRIP))))
        .filter(|[old, new]| old != new)
        .collect();
    if strips.is_empty() {
        return Ok(Some(0.0));
    }
    // Returns how many rows agree and how many do not. Only edges count, and none in a bar that has not moved.
    let compare = |shift: usize| {
        let mut same = 0i32;
        let mut different = 0i32;
        for [old, new] in &strips {
            let has_changed = |&y: &usize| old[y] != new[y];
            let first = (1..rows.len()).find(has_changed).unwrap_or(1);
            let last = (1..rows.len()).rfind(has_changed).unwrap_or(0);
            for y in first..(last + 1).saturating_sub(shift) {
                if new[y] != new[y - 1] || old[y + shift] != old[y + shift - 1] {
                    *(if new[y] == old[y + shift] { &mut same } else { &mut different }) += 1;
                }
            }
        }
        (same, different)
    };
    // Only at the end does a frame move less than the wheel was turned, so that wins among repeating content.
    let most = density.pixels(most);
    let (same, different) = compare(most);
    if same > 50 * different {
        return Ok(Some(most as f64 / density.0));
    }
    let scored = (1..=most)
        .map(|shift| (shift, compare(shift)))
        .filter(|&(_, (same, different))| same > 2 * different);
    let best = scored.max_by_key(|&(_, (same, different))| same - different).map(|(shift, _)| shift);
    // A blank overlap says nothing against the wheel's distance.
    Ok(best.or((different == 0).then_some(most)).map(|shift| shift as f64 / density.0))
}

fn row_hashes(window: &RgbaImage, rows: &Range<usize>, columns: Range<usize>) -> Vec<u64> {
    let hash_of = |row: usize| {
        let mut hash = Hash::default();
        hash.add_bytes(
            &window.as_raw()[row * window.width() as usize * 4..][4 * columns.start..4 * columns.end],
        );
        hash.finish()
    };
    rows.clone().map(hash_of).collect()
}
