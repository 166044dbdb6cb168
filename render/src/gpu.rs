//! Short forms of wgpu's descriptors.

use std::ops::Range;

use crate::Error;
use crate::error::check_limit;

/// Holds sRGB-encoded values without converting them: pictures keep their exact colours,
/// and a software rasteriser is spared two conversions a pixel.
pub(crate) const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub(crate) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// The one count beyond 1 that every device has.
pub(crate) const MSAA_SAMPLES: u32 = 4;

pub(crate) fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}

pub(crate) fn texture_descriptor(
    label: &str,
    size: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: extent(size),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

pub(crate) const DRAW_AND_SAMPLE: wgpu::TextureUsages =
    wgpu::TextureUsages::RENDER_ATTACHMENT.union(wgpu::TextureUsages::TEXTURE_BINDING);

/// A texture to draw into and then sample.
pub(crate) fn attachment(
    device: &wgpu::Device,
    label: &str,
    size: [u32; 2],
    format: wgpu::TextureFormat,
) -> wgpu::TextureView {
    let texture = device.create_texture(&texture_descriptor(label, size, format, DRAW_AND_SAMPLE));
    texture.create_view(&Default::default())
}

/// A texture of several samples a pixel, to draw into. WebGL2 cannot sample one.
pub(crate) fn multisampled(
    device: &wgpu::Device,
    label: &str,
    size: [u32; 2],
    format: wgpu::TextureFormat,
) -> wgpu::TextureView {
    let descriptor = texture_descriptor(label, size, format, wgpu::TextureUsages::RENDER_ATTACHMENT);
    device
        .create_texture(&wgpu::TextureDescriptor { sample_count: MSAA_SAMPLES, ..descriptor })
        .create_view(&Default::default())
}

/// Replaces whole rows of one mipmap level.
pub(crate) fn write_rows(
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
    level: u32,
    rows: Range<u32>,
    bytes: &[u8],
) {
    let origin = wgpu::Origin3d { x: 0, y: rows.start, z: 0 };
    let bytes_per_row = Some((bytes.len() / rows.len()) as u32);
    queue.write_texture(
        wgpu::TexelCopyTextureInfo { mip_level: level, origin, ..texture.as_image_copy() },
        bytes,
        wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() },
        extent([(texture.width() >> level).max(1), rows.len() as u32]),
    );
}

pub(crate) fn empty_buffer(
    device: &wgpu::Device,
    label: &str,
    size: u64,
    usage: wgpu::BufferUsages,
) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// Filled through the queue, because mapping a new buffer panics once the device is lost.
pub(crate) fn filled_buffer<T: bytemuck::Pod>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    label: &str,
    contents: &[T],
    usage: wgpu::BufferUsages,
) -> Result<wgpu::Buffer, Error> {
    let contents: &[u8] = bytemuck::cast_slice(contents);
    check_limit("bytes in one buffer", contents.len(), device.limits().max_buffer_size)?;
    let buffer =
        empty_buffer(device, label, contents.len().max(4) as u64, usage | wgpu::BufferUsages::COPY_DST);
    queue.write_buffer(&buffer, 0, contents);
    Ok(buffer)
}

pub(crate) fn bilinear_sampler(device: &wgpu::Device) -> wgpu::Sampler {
    device.create_sampler(&bilinear("bilinear"))
}

pub(crate) fn bilinear(label: &str) -> wgpu::SamplerDescriptor<'_> {
    let linear = wgpu::FilterMode::Linear;
    wgpu::SamplerDescriptor {
        label: Some(label),
        mag_filter: linear,
        min_filter: linear,
        ..Default::default()
    }
}

pub(crate) const SAMPLER: wgpu::BindingType = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

pub(crate) const fn texture_binding(
    view_dimension: wgpu::TextureViewDimension,
    filterable: bool,
) -> wgpu::BindingType {
    let sample_type = wgpu::TextureSampleType::Float { filterable };
    wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

pub(crate) const fn uniform_binding(has_dynamic_offset: bool) -> wgpu::BindingType {
    wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset,
        min_binding_size: None,
    }
}

/// Bindings are numbered in order.
pub(crate) fn group_layout(
    device: &wgpu::Device,
    label: &str,
    types: &[wgpu::BindingType],
) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entries: Vec<_> = (0..)
        .zip(types)
        .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}

pub(crate) fn group<const N: usize>(
    device: &wgpu::Device,
    label: &str,
    layout: &wgpu::BindGroupLayout,
    resources: [wgpu::BindingResource<'_>; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
}

pub(crate) fn pipeline_layout(
    device: &wgpu::Device,
    label: &str,
    groups: &[&wgpu::BindGroupLayout],
) -> wgpu::PipelineLayout {
    let groups: Vec<_> = groups.iter().copied().map(Some).collect();
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some(label),
        bind_group_layouts: &groups,
        immediate_size: 0,
    })
}

pub(crate) fn shader(device: &wgpu::Device, label: &str, source: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(source.into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
}

/// Cleared to the colour if there is one, and otherwise kept.
pub(crate) fn color_attachment(
    view: &wgpu::TextureView,
    clear: Option<wgpu::Color>,
) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    let ops = wgpu::Operations {
        load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
        store: wgpu::StoreOp::Store,
    };
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
}

/// Depth is reversed: it is cleared to 0, which is infinitely far.
pub(crate) fn depth_attachment(
    view: &wgpu::TextureView,
) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store });
    Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}
