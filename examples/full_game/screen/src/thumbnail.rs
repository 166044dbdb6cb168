//! Small pictures of pages.

use wwm_maze_core::image::{Rgba, RgbaImage};

const SIDE: usize = 320;

/// A page as a chooser shows it.
#[derive(Clone, Debug)]
pub struct Thumbnail {
    pub(crate) name: String,
    pub(crate) picture: RgbaImage,
}

/// A page of the player's own, whose stages the shell has kept as they were played.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KeptPage {
    /// The shell's number for it, which stays with these stages.
    pub id: u64,
    /// The page's title.
    pub title: String,
    /// The address or path from which it can be taken afresh; empty if it cannot.
    pub source: String,
    /// The identities of its stages.
    pub stages: Vec<u64>,
    /// Its picture.
    pub thumbnail: Thumbnail,
}

impl KeptPage {
    /// How many pages a shell keeps: as many as the chooser shows.
    pub const MOST: usize = 6;

    /// A page with a picture of its top, and nothing else filled in.
    pub fn new(id: u64, picture: &RgbaImage) -> Self {
        let thumbnail = Thumbnail::new(&id.to_string(), picture);
        Self { id, title: String::new(), source: String::new(), stages: Vec::new(), thumbnail }
    }
}

impl Thumbnail {
    /// The thumbnail of the bundled page `name`, made from the top of its whole picture.
    pub fn new(name: &str, page: &RgbaImage) -> Self {
        Self { name: name.into(), picture: top_square(page) }
    }

    /// The small square picture. A thumbnail that is made from it is the same again.
    pub fn picture(&self) -> &RgbaImage {
        &self.picture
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
