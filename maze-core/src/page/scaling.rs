//! Scaling pictures.

use std::borrow::Cow;
use std::ops::Range;

use image::RgbaImage;

/// Scales a picture with arithmetic that is the same on every platform.
pub(crate) fn resize(picture: &RgbaImage, width: u32, height: u32) -> RgbaImage {
    let bytes = resize_rows(picture, width, height, 0..height).into_owned();
    RgbaImage::from_raw(width, height, bytes).expect("every row was made")
}

/// The same as [`resize`], to a size that is no larger either way, and in the picture's own buffer.
pub(crate) fn shrink(mut picture: RgbaImage, width: u32, height: u32) -> RgbaImage {
    const BLOCK_ROWS: u32 = 128;
    if picture.dimensions() == (width, height) {
        return picture;
    }
    // A block reads from the rows just above it, so each is written only after the next has been made.
    let mut written = 0;
    let mut waiting = Vec::new();
    for top in (0..height).step_by(BLOCK_ROWS as usize) {
        let block = resize_rows(&picture, width, height, top..height.min(top + BLOCK_ROWS)).into_owned();
        (*picture)[written..][..waiting.len()].copy_from_slice(&waiting);
        written += waiting.len();
        waiting = block;
    }
    let mut bytes = picture.into_raw();
    bytes.truncate(written);
    bytes.extend(waiting);
    bytes.shrink_to_fit();
    RgbaImage::from_raw(width, height, bytes).expect("every row was made")
}

/// The bytes of some rows of what [`resize`] gives.
pub(super) fn resize_rows(picture: &RgbaImage, width: u32, height: u32, rows: Range<u32>) -> Cow<'_, [u8]> {
    let stride = picture.width() as usize * 4;
    let source = |factor: usize| {
        &picture.as_raw()[factor * rows.start as usize * stride..factor * rows.end as usize * stride]
    };
    if picture.dimensions() == (width, height) {
        source(1).into()
    } else if picture.width() == 2 * width && picture.height() / 2 == height {
        halve(source(2), stride).into()
    } else {
        resample(picture, width, height, rows).into()
    }
}

fn halve(picture: &[u8], stride: usize) -> Vec<u8> {
    let mut half = vec![0; picture.len() / 4];
    let mean = |a: u32, b: u32| (a & b) + (((a ^ b) & 0xfefe_fefe) >> 1);
    let across = |pair: &[u8; 8]| {
        let pair = u64::from_le_bytes(*pair);
        mean(pair as u32, (pair >> 32) as u32)
    };
    for (out, rows) in half.chunks_exact_mut(stride / 2).zip(picture.chunks_exact(2 * stride)) {
        let (upper, lower) = rows.as_chunks::<8>().0.split_at(stride / 8);
        for (out, (upper, lower)) in out.as_chunks_mut::<4>().0.iter_mut().zip(upper.iter().zip(lower)) {
            *out = mean(across(upper), across(lower)).to_le_bytes();
        }
    }
    half
}

/// A triangle filter, one row at a time. `image` gives the same pixels, but first holds all rows as floats.
fn resample(picture: &RgbaImage, width: u32, height: u32, rows: Range<u32>) -> Vec<u8> {
    let mut scaled = vec![0; rows.len() * width as usize * 4];
    if picture.is_empty() || scaled.is_empty() {
        return scaled;
    }
    let stride = picture.width() as usize * 4;
    let columns: Vec<_> = (0..width).map(|x| taps(x, picture.width(), width)).collect();
    let mut blend = vec![0.0; stride];
    for (y, out) in rows.zip(scaled.chunks_exact_mut(width as usize * 4)) {
        let (top, weights) = taps(y, picture.height(), height);
        blend.fill(0.0);
        for (row, weight) in picture.chunks_exact(stride).skip(top).zip(weights) {
            for (sum, &value) in blend.iter_mut().zip(row) {
                *sum += f32::from(value) * weight;
            }
        }
        for (out, (left, weights)) in out.as_chunks_mut::<4>().0.iter_mut().zip(&columns) {
            let pixels = blend.as_chunks::<4>().0[*left..].iter().zip(weights);
            let sum = pixels.fold([0.0f32; 4], |sum, (pixel, weight)| {
                std::array::from_fn(|channel| sum[channel] + pixel[channel] * weight)
            });
            *out = sum.map(|value| value.round() as u8);
        }
    }
    scaled
}

/// The first of the pixels that make up pixel `index` when `from` of them become `to`, and their weights.
fn taps(index: u32, from: u32, to: u32) -> (usize, Vec<f32>) {
    let step = from as f32 / to as f32;
    let reach = step.max(1.0);
    let middle = (index as f32 + 0.5) * step;
    let first = ((middle - reach).floor() as u32).min(from - 1);
    let end = ((middle + reach).ceil() as u32).clamp(first + 1, from);
    let weight = |pixel: u32| (1.0 - ((pixel as f32 - (middle - 0.5)) / reach).abs()).max(0.0);
    let total: f32 = (first..end).map(weight).sum();
    (first as usize, (first..end).map(|pixel| weight(pixel) / total).collect())
}

#[cfg(test)]
mod tests {
    use image::imageops::{self, FilterType};

    use super::*;

    fn noise(x: u32, y: u32) -> image::Rgba<u8> {
        (x * 7919 + y * 104_729).wrapping_mul(2_654_435_761).to_le_bytes().into()
    }

    #[test]
    fn shrinking_in_place_gives_the_same_pixels() {
        let picture = RgbaImage::from_fn(40, 1001, noise);
        for (width, height) in [(40, 1001), (39, 1000), (40, 1000), (39, 1001), (20, 500), (7, 256), (1, 1)] {
            assert!(
                shrink(picture.clone(), width, height) == resize(&picture, width, height),
                "{width}x{height}"
            );
        }
    }

    /// A page's seed comes from its pixels, so any difference would change its maze.
    #[test]
    fn it_gives_the_same_pixels_as_image() {
        for (from, to) in [
            ((301, 97), (128, 41)),
            ((50, 70), (128, 179)),
            ((999, 3), (10, 1)),
            ((1, 1), (7, 5)),
            ((64, 64), (63, 65)),
        ] {
            let picture = RgbaImage::from_fn(from.0, from.1, noise);
            assert!(
                resize(&picture, to.0, to.1) == imageops::resize(&picture, to.0, to.1, FilterType::Triangle),
                "{from:?}"
            );
        }
    }
}
