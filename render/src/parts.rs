use std::ops::Range;

use glam::Vec3;

use crate::context::Context;
use crate::error::{check_finite, check_index, check_limit};
use crate::setters::setters;
use crate::{Error, PartId, gpu};

/// Poses live in a texture because WebGL2 has no storage buffers. `surface.wgsl` knows this width.
const ROW: usize = 256;

/// Where a part of the static geometry stands, relative to where it was merged.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PartPose {
    /// How far it has moved.
    pub offset: Vec3,
    /// Its size, about its centre. 0 hides it.
    pub scale: f32,
}

impl PartPose {
    /// As it was merged.
    pub const REST: Self = Self { offset: Vec3::ZERO, scale: 1.0 };
    /// The pose of a part that is not drawn.
    pub const HIDDEN: Self = Self::REST.with_scale(0.0);

    /// Moved straight up.
    pub const fn raised(height: f32) -> Self {
        Self::REST.with_offset(Vec3::new(0.0, height, 0.0))
    }

    setters!(with_offset => offset: Vec3, with_scale => scale: f32);
}

impl Default for PartPose {
    fn default() -> Self {
        Self::REST
    }
}

#[derive(Debug)]
pub(crate) struct Parts {
    centers: Vec<Vec3>,
    texels: Vec<[f32; 4]>,
    changed_rows: Option<Range<usize>>,
    texture: wgpu::Texture,
    pub(crate) group: wgpu::BindGroup,
}

impl Parts {
    pub(crate) fn new(context: &Context, centers: &[Vec3]) -> Result<Self, Error> {
        let device = &context.device;
        check_limit(
            "parts",
            centers.len(),
            ROW as u64 * u64::from(device.limits().max_texture_dimension_2d),
        )?;
        let rows = centers.len().div_ceil(ROW).max(1);
        let texture = device.create_texture(&gpu::texture_descriptor(
            "part poses",
            [ROW as u32, rows as u32],
            wgpu::TextureFormat::Rgba32Float,
            wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        ));
        let view = texture.create_view(&Default::default());
        Ok(Self {
            centers: centers.to_vec(),
            texels: vec![[0.0, 0.0, 0.0, 1.0]; rows * ROW],
            changed_rows: Some(0..rows),
            group: gpu::group(
                device,
                "part poses",
                &context.layouts.parts,
                [wgpu::BindingResource::TextureView(&view)],
            ),
            texture,
        })
    }

    /// Returns whether the part has moved.
    pub(crate) fn set(&mut self, part: PartId, pose: PartPose) -> Result<bool, Error> {
        let index = part.index();
        check_index("part", index, self.centers.len())?;
        check_finite("pose", [pose.offset.is_finite() && pose.scale.is_finite()])?;
        let texel = (pose.offset + self.centers[index] * (1.0 - pose.scale)).extend(pose.scale).to_array();
        let has_moved = std::mem::replace(&mut self.texels[index], texel) != texel;
        if has_moved {
            let row = index / ROW;
            let rows = self.changed_rows.get_or_insert(row..row);
            *rows = rows.start.min(row)..rows.end.max(row + 1);
        }
        Ok(has_moved)
    }

    /// Where a point of the part with this index is now; `None` if the part is hidden.
    pub(crate) fn place(&self, index: usize, point: Vec3) -> Option<Vec3> {
        let [x, y, z, scale] = self.texels[index];
        (scale != 0.0).then(|| point * scale + Vec3::new(x, y, z))
    }

    pub(crate) fn flush(&mut self, queue: &wgpu::Queue) {
        if let Some(Range { start, end }) = self.changed_rows.take() {
            let bytes = bytemuck::cast_slice(&self.texels[start * ROW..end * ROW]);
            gpu::write_rows(queue, &self.texture, 0, start as u32..end as u32, bytes);
        }
    }
}
