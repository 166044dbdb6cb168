//! Pictures as files. Each encoder is named, since choosing one by its format would compile all of them.

use anyhow::Result;
use image::buffer::ConvertBuffer;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::imageops::{self, FilterType};
use image::{RgbImage, RgbaImage};
use wwm_maze_core::TexturedStage;

/// Text stays sharp at this quality.
const JPEG_QUALITY: u8 = 72;
/// A larger texture is sent at a lower resolution, though never below that of its page.
const TEXTURE_BUDGET: usize = 500_000;

/// Guests may pay for every byte. PNG is smaller for flat colours, and JPEG for photographs and small print.
pub(crate) fn smallest_texture(textured: &TexturedStage) -> Result<Vec<u8>> {
    let png = textured.texture_png()?;
    let opaque: RgbImage = textured.texture.convert();
    let full = encode_jpeg(&opaque, JPEG_QUALITY)?;
    let smallest = if full.len() < png.len() { full } else { png };
    if smallest.len() <= TEXTURE_BUDGET || opaque.width() <= textured.stage.width {
        return Ok(smallest);
    }
    // A page's file grows with about the 1.5th power of its width.
    let scale = (TEXTURE_BUDGET as f32 / smallest.len() as f32).powf(1.0 / 1.5);
    let width = ((opaque.width() as f32 * scale) as u32).max(textured.stage.width);
    let height = (opaque.height() * width / opaque.width()).max(1);
    let reduced = encode_jpeg(&imageops::resize(&opaque, width, height, FilterType::Triangle), JPEG_QUALITY)?;
    Ok(if reduced.len() < smallest.len() { reduced } else { smallest })
}

pub(crate) fn opaque_png(picture: &RgbaImage) -> Result<Vec<u8>> {
    let opaque: RgbImage = picture.convert();
    let mut file = Vec::new();
    opaque.write_with_encoder(PngEncoder::new(&mut file))?;
    Ok(file)
}

pub(crate) fn encode_jpeg(picture: &RgbImage, quality: u8) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    JpegEncoder::new_with_quality(&mut file, quality).encode_image(picture)?;
    Ok(file)
}
