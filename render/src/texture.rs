//! Uploads an image with its mipmaps.

use std::borrow::Cow;

use crate::Error;
use crate::gpu::{COLOR_FORMAT, extent, texture_descriptor, write_rows};

pub(crate) fn upload(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    mut size: [u32; 2],
    rgba: &[u8],
) -> Result<wgpu::TextureView, Error> {
    let [width, height] = size;
    if rgba.is_empty() || rgba.len() as u128 != u128::from(width) * u128::from(height) * 4 {
        return Err(Error::ImageSize { width, height, bytes: rgba.len() });
    }
    let _span = tracing::debug_span!("upload texture", width, height).entered();
    let limit = device.limits().max_texture_dimension_2d;
    let mut pixels = Cow::Borrowed(rgba);
    while size.iter().any(|&side| side > limit) {
        let smaller = size.map(|side| side.min(limit).max(if side > limit { side / 2 } else { 0 }));
        (pixels, size) = (shrink(&pixels, size, smaller).into(), smaller);
    }
    let mip_level_count = extent(size).max_mips(wgpu::TextureDimension::D2);
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        mip_level_count,
        ..texture_descriptor("material texture", size, COLOR_FORMAT, usage)
    });
    for level in 0..mip_level_count {
        if level > 0 {
            let smaller = size.map(|side| (side / 2).max(1));
            (pixels, size) = (shrink(&pixels, size, smaller).into(), smaller);
        }
        write_rows(queue, &texture, level, 0..size[1], &pixels);
    }
    Ok(texture.create_view(&Default::default()))
}

/// Bilinear resampling to no less than about half the size, where it equals a box filter.
/// It averages encoded values, as browsers do, which keeps small dark lettering dark.
fn shrink(rgba: &[u8], from: [u32; 2], to: [u32; 2]) -> Vec<u8> {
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
    let mut output = Vec::with_capacity(to[0] as usize * to[1] as usize * 4);
    for (upper, lower, down) in taps(1) {
        let (upper, lower) = (row(upper), row(lower));
        for &(left, right, across) in &columns {
            let blend =
                |row: &[[u8; 4]]| mix(u32::from_ne_bytes(row[left]), u32::from_ne_bytes(row[right]), across);
            output.extend_from_slice(&mix(blend(upper), blend(lower), down).to_ne_bytes());
        }
    }
    output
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
    use super::shrink;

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
