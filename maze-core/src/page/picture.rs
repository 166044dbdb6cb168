//! Decoding and encoding pictures.

use std::io::Cursor;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbImage, RgbaImage};

use super::{Format, Page};
use crate::Error;

/// Longer than any page. Scaling takes memory by the row and the column, so a thin strip could cost gigabytes.
const MAX_SIDE: u32 = 100_000;

/// Decodes a picture by its content, not its name, and turns it as its EXIF data says.
pub(crate) fn decode(bytes: &[u8]) -> Result<RgbaImage, Error> {
    decode_within(bytes, check_pixels)
}

/// `check_size` is given the upright width and height before any memory is spent on them.
pub(super) fn decode_within(
    bytes: &[u8],
    check_size: fn(u32, u32) -> Result<(), Error>,
) -> Result<RgbaImage, Error> {
    let damaged = |error: ImageError| match error {
        ImageError::Unsupported(_) => Format::refusal("a picture in a rare form of its format"),
        _ => Error::DamagedPicture(crate::text::printable(&error.to_string())),
    };
    let format = match Format::of(bytes) {
        Some(Format::Raster(format)) => format,
        Some(Format::Unsupported(kind)) => return Err(Format::refusal(kind)),
        Some(Format::Pdf) | None => return Err(Error::NotAPicture),
    };
    // The JPEG decoder paints what is missing grey instead of failing.
    if format == ImageFormat::Jpeg && !jpeg_is_complete(bytes) {
        return Err(Error::DamagedPicture("the file ends early".into()));
    }
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    match orientation {
        Orientation::Rotate90
        | Orientation::Rotate270
        | Orientation::Rotate90FlipH
        | Orientation::Rotate270FlipH => {
            check_size(height, width)?;
        }
        _ => check_size(width, height)?,
    }
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    Ok(match picture {
        DynamicImage::ImageRgb8(opaque) => add_alpha(opaque),
        other => other.into_rgba8(),
    })
}

/// In the same buffer, because a second one would nearly double the memory that a large picture takes.
fn add_alpha(opaque: RgbImage) -> RgbaImage {
    let (width, height) = opaque.dimensions();
    let pixels = width as usize * height as usize;
    let mut bytes = opaque.into_raw();
    bytes.reserve_exact((4 * pixels).saturating_sub(bytes.len()));
    bytes.resize(4 * pixels, 0);
    for pixel in (0..pixels).rev() {
        let colour = [bytes[3 * pixel], bytes[3 * pixel + 1], bytes[3 * pixel + 2], 255];
        bytes[4 * pixel..][..4].copy_from_slice(&colour);
    }
    RgbaImage::from_raw(width, height, bytes).expect("it has four bytes a pixel")
}

/// Walks the markers to the end of the image. Segments are skipped whole: a thumbnail has its own end.
fn jpeg_is_complete(mut bytes: &[u8]) -> bool {
    loop {
        bytes = match bytes {
            [] => return false,
            [0xff, 0xd9, ..] => return true,
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                bytes.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, rest @ ..] => rest,
        }
    }
}

pub(super) fn check_pixels(width: u32, height: u32) -> Result<(), Error> {
    let problem = match u64::from(width) * u64::from(height) {
        0 => "is empty".into(),
        1..=Page::MAX_PIXELS if width.max(height) > MAX_SIDE => {
            format!("is over the limit of {MAX_SIDE} a side")
        }
        1..=Page::MAX_PIXELS => return Ok(()),
        _ => {
            format!("is over the limit of {} million; crop it or scale it down", Page::MAX_PIXELS / 1_000_000)
        }
    };
    Err(Error::PictureSize { width, height, problem })
}

pub(crate) fn encode_png(picture: &RgbaImage) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Up);
    picture.write_with_encoder(encoder).map_err(std::io::Error::other)?;
    Ok(bytes)
}

/// Lays a picture with transparency on white, or on near black if what it shows is itself nearly white.
pub(super) fn flatten(picture: &mut RgbaImage) {
    let pixels = picture.as_chunks_mut::<4>().0;
    if pixels.chunks(1024).all(|chunk| chunk.iter().fold(255, |alpha, pixel| alpha & pixel[3]) == 255) {
        return;
    }
    let mut shown = 0;
    let mut pale = 0;
    for &mut [r, g, b, alpha] in &mut *pixels {
        shown += u64::from(alpha);
        pale += u64::from(alpha) * u64::from(r.min(g).min(b) > 215);
    }
    let backdrop = if pale * 100 > shown * 99 { 32 } else { 255 };
    for pixel in pixels {
        let alpha = u32::from(pixel[3]);
        *pixel = pixel.map(|value| ((u32::from(value) * alpha + backdrop * (255 - alpha) + 127) / 255) as u8);
        pixel[3] = 255;
    }
}
