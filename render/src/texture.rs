//! Uploads an image with its mipmaps.

use std::ops::Range;

use crate::Error;
use crate::gpu::{COLOR_FORMAT, extent, texture_descriptor, write_rows};

/// The rest of the work of [`Scene::begin_texture`](crate::Scene::begin_texture).
#[derive(Debug)]
#[must_use = "the texture stays empty until the upload has been advanced to its end"]
pub struct TextureUpload {
    queue: wgpu::Queue,
    pub(crate) texture: wgpu::Texture,
    /// The image's size, then ever smaller ones. The texture's levels are the last of them.
    sizes: Vec<[u32; 2]>,
    /// The index of the size that is being made, and its next row.
    next: (usize, u32),
    /// The pixels of the size before that one, unless it is the image's own.
    source: Vec<u8>,
    made: Vec<u8>,
}

impl TextureUpload {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue, mut size: [u32; 2]) -> Self {
        let limit = device.limits().max_texture_dimension_2d;
        let mut sizes = vec![size];
        while size.iter().any(|&side| side > limit) {
            size = size.map(|side| side.min(limit).max(if side > limit { side / 2 } else { 0 }));
            sizes.push(size);
        }
        let mip_level_count = extent(size).max_mips(wgpu::TextureDimension::D2);
        sizes.extend((1..mip_level_count).map(|level| size.map(|side| (side >> level).max(1))));
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            mip_level_count,
            ..texture_descriptor("material texture", size, COLOR_FORMAT, usage)
        });
        Self { queue: queue.clone(), texture, sizes, next: (0, 0), source: Vec::new(), made: Vec::new() }
    }

    /// Makes and uploads about `pixels` more pixels, at least one row, and returns whether the texture is complete.
    /// Give it the same image each time: rows of RGBA bytes from the top.
    ///
    /// # Errors
    /// If the bytes do not match the size that the upload began with.
    pub fn advance(&mut self, rgba: &[u8], mut pixels: usize) -> Result<bool, Error> {
        check_size(self.sizes[0], rgba.len())?;
        let _span = tracing::debug_span!("upload texture").entered();
        while let Some(&[width, height]) = self.sizes.get(self.next.0) {
            let (index, row) = self.next;
            let count = (pixels / width as usize).clamp(1, (height - row) as usize);
            let rows = row..row + count as u32;
            let bytes = 4 * width as usize * row as usize..4 * width as usize * rows.end as usize;
            if index > 0 {
                let source = if index == 1 { rgba } else { &self.source };
                shrink(source, self.sizes[index - 1], [width, height], rows.clone(), &mut self.made);
            }
            let unused = self.sizes.len() - self.texture.mip_level_count() as usize;
            if let Some(level) = index.checked_sub(unused) {
                let whole = if index == 0 { rgba } else { &self.made };
                write_rows(&self.queue, &self.texture, level as u32, rows.clone(), &whole[bytes]);
            }
            self.next = if rows.end < height { (index, rows.end) } else { (index + 1, 0) };
            if rows.end == height {
                self.source = std::mem::take(&mut self.made);
            }
            pixels = pixels.saturating_sub(count * width as usize);
            if pixels < width as usize {
                break;
            }
        }
        Ok(self.next.0 == self.sizes.len())
    }
}

pub(crate) fn check_size([width, height]: [u32; 2], bytes: usize) -> Result<(), Error> {
    if bytes == 0 || bytes as u128 != u128::from(width) * u128::from(height) * 4 {
        return Err(Error::ImageSize { width, height, bytes });
    }
    Ok(())
}

/// Appends `rows` of a bilinear resampling to no less than about half the size, where it equals a box filter.
/// It averages encoded values, as browsers do, which keeps small dark lettering dark.
fn shrink(rgba: &[u8], from: [u32; 2], to: [u32; 2], rows: Range<u32>, output: &mut Vec<u8>) {
    let taps = |axis: usize| {
        let (from, to) = (u64::from(from[axis]), u64::from(to[axis]));
        (0..to).map(move |i| {
            let at = (2 * i + 1) * from * 128 / to - 128;
            ((at >> 8) as usize, ((at >> 8) + 1).min(from - 1) as usize, (at & 255) as u32)
        })
    };
    let (pixels, _) = rgba.as_chunks::<4>();
    let row = |y: usize| &pixels[y * from[0] as usize..][..from[0] as usize];
    let columns: Vec<_> = taps(0).collect();
    output.reserve_exact(to[0] as usize * (to[1] - rows.start) as usize * 4);
    for (upper, lower, down) in taps(1).skip(rows.start as usize).take(rows.len()) {
        let (upper, lower) = (row(upper), row(lower));
        for &(left, right, across) in &columns {
            let blend =
                |row: &[[u8; 4]]| mix(u32::from_ne_bytes(row[left]), u32::from_ne_bytes(row[right]), across);
            output.extend_from_slice(&mix(blend(upper), blend(lower), down).to_ne_bytes());
        }
    }
}

/// Blends four channels, two at a time; `share` is that of `b`, out of 256.
#[inline]
fn mix(a: u32, b: u32, share: u32) -> u32 {
    const EVEN: u32 = 0x00ff_00ff;
    let pair = |a: u32, b: u32| (((a & EVEN) * (256 - share) + (b & EVEN) * share + 0x0080_0080) >> 8) & EVEN;
    pair(a, b) | pair(a >> 8, b >> 8) << 8
}

#[cfg(test)]
mod tests {
    /// Row by row, as a slow upload does.
    fn shrink(rgba: &[u8], from: [u32; 2], to: [u32; 2]) -> Vec<u8> {
        let mut output = Vec::new();
        for row in 0..to[1] {
            super::shrink(rgba, from, to, row..row + 1, &mut output);
        }
        output
    }

    #[test]
    fn halving_averages_each_channel_apart() {
        let pixels = [[0, 255, 8, 255], [100, 255, 8, 255], [200, 255, 0, 255], [100, 255, 0, 255]];
        assert_eq!(shrink(pixels.as_flattened(), [2, 2], [1, 1]), [100, 255, 4, 255]);
    }

    #[test]
    fn a_flat_colour_survives_any_size() {
        for (from, to) in [([7, 1], [3, 1]), ([1, 9], [1, 4]), ([33, 21], [32, 21]), ([3, 3], [1, 1])] {
            let flat = |[width, height]: [u32; 2]| [1, 254, 77, 255].repeat((width * height) as usize);
            assert_eq!(shrink(&flat(from), from, to), flat(to));
        }
    }
}
