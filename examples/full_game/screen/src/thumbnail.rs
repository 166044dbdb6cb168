//! Small pictures of pages.

use wwm_maze_core::image::{Rgba, RgbaImage};

const SIDE: usize = 320;

/// A page as a chooser shows it.
#[derive(Clone, Debug)]
pub struct Thumbnail {
    pub(crate) name: String,
    pub(crate) picture: RgbaImage,
}

impl Thumbnail {
    /// The thumbnail of the bundled page `name`, made from the top of its whole picture.
    pub fn new(name: &str, page: &RgbaImage) -> Self {
        Self { name: name.into(), picture: top_square(page) }
    }

    pub(crate) fn texture(&self, context: &egui::Context) -> egui::TextureHandle {
        let size = [self.picture.width() as usize, self.picture.height() as usize];
        let image = egui::ColorImage::from_rgba_unmultiplied(size, &self.picture);
        context.load_texture(&self.name, image, egui::TextureOptions::LINEAR)
    }
}

/// The square in the picture's top left, with each pixel the mean of sixteen evenly spread samples.
fn top_square(picture: &RgbaImage) -> RgbaImage {
    let width = picture.width() as usize;
    let side = width.min(picture.height() as usize);
    let pixels = picture.as_raw().as_chunks::<4>().0;
    RgbaImage::from_fn(SIDE as u32, SIDE as u32, |x, y| {
        let mut sum = [0_u16; 4];
        for sample in 0..16 {
            let [column, row] =
                [4 * x as usize + sample % 4, 4 * y as usize + sample / 4].map(|at| at * side / (4 * SIDE));
            let pixel = pixels.get(row * width + column).unwrap_or(&[0; 4]);
            sum = [0, 1, 2, 3].map(|channel| sum[channel] + u16::from(pixel[channel]));
        }
        Rgba(sum.map(|total| (total / 16) as u8))
    })
}
