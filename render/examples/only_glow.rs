//! Adds only the glow to a plain wgpu program. The neon shines, the bright pillars do not, and they hide it.
//!
//! `cargo run -p wwm-render --example only_glow -- only_glow.png`

mod common;

use wgpu::TextureFormat::{Depth32Float, Rgba8Unorm};
use wwm_render::{Glow, GlowBlend, GlowOptions, Offscreen};

const SIZE: [u32; 2] = [1280, 720];

fn texture(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

fn cleared(view: &wgpu::TextureView, color: wgpu::Color) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(color), store: wgpu::StoreOp::Store };
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
}

fn own_pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("only_glow.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(Rgba8Unorm.into()), Some(Rgba8Unorm.into())],
        }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: Depth32Float,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (device, queue) = common::open_device()?;
    let target = Offscreen::new(&device, &queue, SIZE)?;

    // 1. Make the glow, and a texture for what shines.
    let options = GlowOptions::DEFAULT.with_blend(GlowBlend::Add).with_strength(3.5);
    let mut glow = Glow::new(&device, Rgba8Unorm, options);
    let emission = texture(&device, Rgba8Unorm);

    // 2. Draw as before, with that texture as a second attachment.
    let mut encoder = device.create_command_encoder(&Default::default());
    let night = wgpu::Color { r: 0.04, g: 0.04, b: 0.1, a: 1.0 };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[cleared(target.view(), night), cleared(&emission, wgpu::Color::BLACK)],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &texture(&device, Depth32Float),
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(1.0),
                store: wgpu::StoreOp::Discard,
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    pass.set_pipeline(&own_pipeline(&device));
    pass.draw(0..1202, 0..4);
    drop(pass);

    // 3. Add it.
    glow.encode(&mut encoder, &emission, target.view());

    common::save("only_glow.png", SIZE, &target.finish(encoder)?)
}
