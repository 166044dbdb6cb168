//! The page as the builder looks at it: one pixel for each page pixel, and without grain.

use std::borrow::Cow;
use std::ops::Range;

use super::grain;
use crate::Page;

/// The bytes of one row.
pub(super) const STRIDE: usize = Page::WIDTH as usize * 4;
/// A page up to this height, as every capture is, is scaled once and kept.
const STRIP_ROWS: u32 = 6400;
/// The rows above and below those asked for in which a [`Strip`] equals the whole page. Rules are found within them.
const CONTEXT: u32 = 128;

/// Gives a tall page strip by strip, since a scaled copy of all of it can take 330 MB.
pub(super) struct View<'a> {
    pub(super) page: &'a Page,
    strip_rows: u32,
    whole: Option<Cow<'a, [u8]>>,
}

/// Whole rows of a [`View`] in RGBA, beginning at a boundary between cells.
pub(super) struct Strip<'a> {
    pub(super) top: u32,
    pub(super) bytes: Cow<'a, [u8]>,
}

impl<'a> View<'a> {
    pub(super) fn new(page: &'a Page) -> Self {
        Self::with_strip_rows(page, STRIP_ROWS)
    }

    fn with_strip_rows(page: &'a Page, strip_rows: u32) -> Self {
        let whole = (page.height() <= strip_rows).then(|| without_grain(page, 0..page.height()));
        Self { page, strip_rows, whole }
    }

    /// Ranges of rows that make up the page, from its top. Each begins at a boundary between cells.
    pub(super) fn parts(&self) -> impl Iterator<Item = Range<u32>> {
        let height = self.page.height();
        (0..height).step_by(self.strip_rows as usize).map(move |top| top..height.min(top + self.strip_rows))
    }

    /// A strip that holds `rows` and their [`CONTEXT`].
    pub(super) fn around(&self, rows: Range<u32>) -> Strip<'_> {
        if let Some(whole) = &self.whole {
            return Strip { top: 0, bytes: Cow::Borrowed(whole) };
        }
        let band = grain::BAND as u32;
        let margin = CONTEXT + grain::CONTEXT as u32;
        let top = rows.start.saturating_sub(margin) / band * band;
        let bottom = (rows.end + margin).next_multiple_of(band).min(self.page.height());
        Strip { top, bytes: without_grain(self.page, top..bottom) }
    }
}

fn without_grain(page: &Page, rows: Range<u32>) -> Cow<'_, [u8]> {
    let scaled = page.scaled_rows(rows);
    grain::removed(&scaled).map_or(scaled, Cow::Owned)
}

#[cfg(test)]
mod tests {
    use image::{Rgba, RgbaImage};

    use super::*;
    use crate::builder::Content;

    /// Text, coloured blocks, upright rules of many lengths, and grainy sections of one to six bands.
    fn varied_page(width: u32) -> Page {
        let pixel = |x: u32, y: u32| {
            let noise =
                ((x * 7919 + y * 104_729).wrapping_mul(2_654_435_761).rotate_left(x % 13) >> 27) as u8;
            let (x, y) = (x * Page::WIDTH / width, y * Page::WIDTH / width);
            if x % 97 == 0 && y % (60 + x / 10) > 8 {
                Rgba([0, 0, 0, 255])
            } else if x % 400 < 90 && y % 230 < 70 {
                Rgba([200, 40, (x / 3 + y / 3) as u8 % 2 * 200, 255])
            } else {
                let grey = if y % 640 < 64 * (2 + y / 640 * 2) { 220 + noise } else { 235 };
                Rgba([grey, grey, grey, 255])
            }
        };
        Page::from_picture(RgbaImage::from_fn(width, width * 3 / 2 + 7, pixel)).unwrap()
    }

    #[test]
    fn strips_show_what_the_whole_page_does() {
        for width in [1000, 1280, 1700, 2560] {
            let page = varied_page(width);
            let whole = View::new(&page);
            let all = whole.around(0..page.height()).bytes;
            assert!(all != page.scaled_rows(0..page.height()), "no grain was found at {width}");

            let parted = View::with_strip_rows(&page, 388);
            for rows in parted.parts() {
                let strip = parted.around(rows.clone());
                let first = rows.start.saturating_sub(CONTEXT) as usize;
                let count = page.height().min(rows.end + CONTEXT) as usize - first;
                let own = &strip.bytes[(first - strip.top as usize) * STRIDE..][..count * STRIDE];
                assert!(own == &all[first * STRIDE..][..count * STRIDE], "{rows:?} at {width}");
            }
            assert!(Content::of(&parted) == Content::of(&whole), "at {width}");
        }
    }
}
