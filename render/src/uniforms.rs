//! The `View` of `common.wgsl`, once for each view and reflection face of a frame.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec3Swizzles};

use crate::context::Context;
use crate::{Frame, View, gpu};

const SLOTS: usize = Frame::MAX_VIEWS + 6;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct ViewUniform {
    view_projection: [[f32; 4]; 4],
    eye: [f32; 3],
    time: f32,
    right: [f32; 3],
    pixel: f32,
    up: [f32; 3],
    shadow_count: u32,
    sun: [f32; 3],
    fog_start: f32,
    sky: [f32; 4],
    sea: [f32; 4],
    sea_center: [f32; 2],
    sea_colors: f32,
    fog_rate: f32,
    sea_haze: f32,
    alignment: [f32; 3],
    shadows: [[f32; 4]; 8],
    palette: [[f32; 4]; 8],
    /// Up to a multiple of 256 bytes, the strictest alignment that a device may ask of an offset.
    padding: [[f32; 4]; 4],
}

const _: () = assert!(size_of::<ViewUniform>() == 512);

#[derive(Debug)]
pub(crate) struct Uniforms {
    slots: Vec<ViewUniform>,
    buffer: wgpu::Buffer,
    /// The group, and the anisotropy of its sampler.
    group: (wgpu::BindGroup, u16),
}

impl Uniforms {
    pub(crate) fn new(context: &Context) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffer =
            gpu::empty_buffer(&context.device, "views", (SLOTS * size_of::<ViewUniform>()) as u64, usage);
        Self { slots: Vec::new(), group: (group(context, &buffer, 1), 1), buffer }
    }

    /// Takes the frame's next slot, for a picture of this many pixels.
    pub(crate) fn push(&mut self, frame: &Frame<'_>, view: &View, [width, height]: [u32; 2]) {
        let View { camera, environment, .. } = view;
        let [right, up, forward] = camera.axes();
        let height = height.max(1) as f32;
        let mut uniform = ViewUniform {
            view_projection: camera.view_projection(width.max(1) as f32 / height).to_cols_array_2d(),
            eye: camera.eye.into(),
            time: frame.time,
            right: right.into(),
            pixel: 2.0 * (camera.fov() / 2.0).tan() / height,
            up: up.into(),
            sun: environment.sun.normalize_or(Vec3::Y).into(),
            sky: environment.sky.to_floats(),
            ..Zeroable::zeroed()
        };
        if let Some(fog) = environment.fog {
            uniform.fog_start = fog.start;
            uniform.fog_rate = 1.0 / (fog.end - fog.start).max(1e-6);
        }
        if let Some(sea) = environment.sea {
            uniform.sea = [sea.level, sea.facet, sea.wave_height, sea.cells() as f32];
            // Little of the sea behind the camera can be seen, so the disc lies mostly ahead.
            uniform.sea_center = (camera.eye + forward * sea.reach * 0.4).xz().into();
            uniform.sea_haze = sea.haze;
            uniform.sea_colors = sea.palette().len() as f32;
            for (slot, color) in uniform.palette.iter_mut().zip(sea.palette()) {
                *slot = color.to_floats();
            }
        }
        for (slot, ball) in uniform.shadows.iter_mut().zip(frame.balls.iter().filter(|ball| ball.is_solid()))
        {
            *slot = ball.position.extend(ball.radius).into();
            uniform.shadow_count += 1;
        }
        self.slots.push(uniform);
    }

    /// Sends the slots to the device, and starts the next frame's.
    pub(crate) fn upload(&mut self, context: &Context, anisotropy: u16) {
        context.queue.write_buffer(&self.buffer, 0, bytemuck::cast_slice(&self.slots));
        self.slots.clear();
        let anisotropy = anisotropy.clamp(1, 16);
        if self.group.1 != anisotropy {
            self.group = (group(context, &self.buffer, anisotropy), anisotropy);
        }
    }

    pub(crate) fn bind(&self, pass: &mut wgpu::RenderPass<'_>, slot: usize) {
        pass.set_bind_group(0, &self.group.0, &[(slot * size_of::<ViewUniform>()) as u32]);
    }
}

fn group(context: &Context, buffer: &wgpu::Buffer, anisotropy_clamp: u16) -> wgpu::BindGroup {
    let sampler = context.device.create_sampler(&wgpu::SamplerDescriptor {
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        anisotropy_clamp,
        ..gpu::bilinear("material")
    });
    let slot = wgpu::BufferBinding {
        buffer,
        offset: 0,
        size: wgpu::BufferSize::new(size_of::<ViewUniform>() as u64),
    };
    let resources = [wgpu::BindingResource::Buffer(slot), wgpu::BindingResource::Sampler(&sampler)];
    gpu::group(&context.device, "views", &context.layouts.view, resources)
}
