//! Pages made up for the tests.

use wwm_maze_core::image::{Rgba, RgbaImage};
use wwm_maze_core::{BuildOptions, Page, Stage, build};

pub(crate) const WHITE: [u8; 3] = [255; 3];
pub(crate) const BLACK: [u8; 3] = [20; 3];

/// Left, top, width and height.
pub(crate) type Area = [u32; 4];

pub(crate) fn noise(x: u32, y: u32) -> u32 {
    let mixed = (x.wrapping_mul(0x9e37_79b1) ^ y.wrapping_mul(0x85eb_ca6b)).wrapping_mul(0xc2b2_ae35);
    (mixed ^ mixed >> 15).wrapping_mul(0x27d4_eb2f) >> 8
}

#[derive(Clone)]
pub(crate) struct Sheet(pub(crate) RgbaImage);

impl Sheet {
    pub(crate) fn new(height: u32, [r, g, b]: [u8; 3]) -> Self {
        Self(RgbaImage::from_pixel(Page::WIDTH, height, Rgba([r, g, b, 255])))
    }

    pub(crate) fn paint(
        mut self,
        [left, top, width, height]: Area,
        colour: impl Fn(u32, u32) -> Option<[u8; 3]>,
    ) -> Self {
        for y in top..(top + height).min(self.0.height()) {
            for x in left..(left + width).min(self.0.width()) {
                if let Some([r, g, b]) = colour(x - left, y - top) {
                    self.0.put_pixel(x, y, Rgba([r, g, b, 255]));
                }
            }
        }
        self
    }

    pub(crate) fn fill(self, area: Area, colour: [u8; 3]) -> Self {
        self.paint(area, |_, _| Some(colour))
    }

    /// Lines of scribbled words.
    pub(crate) fn text(self, area: Area, ink: [u8; 3]) -> Self {
        let in_letter = |x: u32, y: u32| y % 20 < 12 && x % 8 < 6 && !noise(x / 8, y / 20).is_multiple_of(7);
        self.paint(area, |x, y| (in_letter(x, y) && noise(x / 2, y / 2).is_multiple_of(2)).then_some(ink))
    }

    pub(crate) fn photo(self, area: Area) -> Self {
        self.paint(area, |x, y| Some([(x / 2) as u8, (y / 2) as u8, 60 + (noise(x / 9, y / 9) % 120) as u8]))
    }

    /// Four columns of paragraphs down the whole sheet; see [`paragraphs`].
    pub(crate) fn columns(self, ink: [u8; 3]) -> Self {
        paragraphs(self.0.height()).fold(self, |sheet, area| sheet.text(area, ink))
    }

    pub(crate) fn page(self) -> Page {
        Page::from_picture(self.0).unwrap()
    }
}

pub(crate) fn paragraphs(height: u32) -> impl Iterator<Item = Area> {
    (0..(height - 20) / 150)
        .flat_map(|row| (0..4).map(move |column| [50 + column * 304, 40 + row * 150, 250, 92]))
}

pub(crate) fn plain_page() -> Page {
    Sheet::new(800, WHITE).columns(BLACK).page()
}

pub(crate) fn first_stage(page: &Page) -> Stage {
    build(page, &BuildOptions::DEFAULT.with_seed(1)).unwrap().remove(0)
}
