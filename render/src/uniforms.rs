//! The `View` of `common.wgsl`, once for each view, shadow tile and reflection face of a frame.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec3Swizzles};

use crate::context::Context;
use crate::shadow::{ShadowMap, Tile};
use crate::{Frame, View, gpu};

const SLOTS: usize = 2 * Frame::MAX_VIEWS + 6;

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
    orthographic: f32,
    half_size: [f32; 2],
    shadows: [[f32; 4]; 8],
    palette: [[f32; 4]; 8],
    sun_projection: [[f32; 4]; 4],
    shadow_tile: [f32; 4],
    shade: [f32; 3],
    shadow_offset: f32,
    zenith: [f32; 4],
    nadir: [f32; 4],
    forward: [f32; 4],
    /// Up to a multiple of 256 bytes, the strictest alignment that a device may ask of an offset.
    padding: [[f32; 4]; 11],
}

const _: () = assert!(size_of::<ViewUniform>() == 768);

#[derive(Debug)]
pub(crate) struct Uniforms {
    slots: Vec<ViewUniform>,
    buffer: wgpu::Buffer,
    anisotropy: u16,
    /// A single texel, to be bound while the real map is drawn or there is none.
    no_shadows: ShadowMap,
    pub(crate) shadows: Option<ShadowMap>,
    /// The group without the shadow map, and with it.
    groups: [wgpu::BindGroup; 2],
}

impl Uniforms {
    pub(crate) fn new(context: &Context) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffer =
            gpu::empty_buffer(&context.device, "views", (SLOTS * size_of::<ViewUniform>()) as u64, usage);
        let no_shadows = ShadowMap::new(&context.device, 1);
        let group = group(context, &buffer, 1, &no_shadows);
        Self {
            slots: Vec::new(),
            buffer,
            anisotropy: 1,
            no_shadows,
            shadows: None,
            groups: [group.clone(), group],
        }
    }

    /// Takes the frame's next slot, for a picture of this many pixels.
    pub(crate) fn push(
        &mut self,
        frame: &Frame<'_>,
        view: &View,
        [width, height]: [u32; 2],
        tile: Option<&Tile>,
    ) {
        let View { camera, environment, .. } = view;
        let [right, up, forward] = camera.axes();
        let height = height.max(1) as f32;
        let aspect = width.max(1) as f32 / height;
        let mut uniform = ViewUniform {
            view_projection: camera.view_projection(aspect).to_cols_array_2d(),
            eye: camera.eye.into(),
            time: frame.time,
            right: right.into(),
            pixel: 2.0 * camera.half_size(aspect).y / height,
            orthographic: camera.orthographic.is_some().into(),
            half_size: camera.with_orthographic(None).half_size(aspect).into(),
            forward: forward.extend(0.0).into(),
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
        if let Some(gradient) = environment.gradient {
            uniform.zenith = gradient.zenith.to_floats();
            uniform.nadir = gradient.nadir.to_floats();
        }
        if let Some(tile) = tile {
            let [x, y] = tile.corner.map(|corner| corner as f32 + tile.side as f32 / 2.0);
            let [red, green, blue, _] = environment.shade.to_floats();
            uniform.sun_projection = tile.view_projection().to_cols_array_2d();
            uniform.shadow_tile =
                [x, y, tile.side as f32 / 2.0, 1.0].map(|texels| texels / tile.map_side as f32);
            uniform.shade = [red, green, blue];
            uniform.shadow_offset = 2.0 * tile.camera.half_size(1.0).y / tile.side as f32;
        }
        let casters = frame.balls.iter().filter(|ball| ball.is_solid() && tile.is_none());
        for (slot, ball) in uniform.shadows.iter_mut().zip(casters) {
            *slot = ball.position.extend(ball.radius).into();
            uniform.shadow_count += 1;
        }
        self.slots.push(uniform);
    }

    /// Sends the slots to the device, and starts the next frame's.
    pub(crate) fn upload(&mut self, context: &Context, anisotropy: u16, shadow_side: u32) {
        context.queue.write_buffer(&self.buffer, 0, bytemuck::cast_slice(&self.slots));
        self.slots.clear();
        let anisotropy = anisotropy.clamp(1, 16);
        let is_resized = self.shadows.as_ref().map_or(0, |map| map.side) != shadow_side;
        if is_resized {
            self.shadows = (shadow_side > 0).then(|| ShadowMap::new(&context.device, shadow_side));
        }
        if std::mem::replace(&mut self.anisotropy, anisotropy) != anisotropy || is_resized {
            let maps = [&self.no_shadows, self.shadows.as_ref().unwrap_or(&self.no_shadows)];
            self.groups = maps.map(|map| group(context, &self.buffer, anisotropy, map));
        }
    }

    pub(crate) fn bind(&self, pass: &mut wgpu::RenderPass<'_>, slot: usize, reads_shadows: bool) {
        pass.set_bind_group(
            0,
            &self.groups[usize::from(reads_shadows)],
            &[(slot * size_of::<ViewUniform>()) as u32],
        );
    }
}

fn group(
    context: &Context,
    buffer: &wgpu::Buffer,
    anisotropy_clamp: u16,
    shadows: &ShadowMap,
) -> wgpu::BindGroup {
    let [clamping, repeating] = [wgpu::AddressMode::ClampToEdge, wgpu::AddressMode::Repeat].map(|mode| {
        context.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: mode,
            address_mode_v: mode,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            anisotropy_clamp,
            ..gpu::bilinear("material")
        })
    });
    let compare = Some(wgpu::CompareFunction::GreaterEqual);
    let comparing =
        context.device.create_sampler(&wgpu::SamplerDescriptor { compare, ..gpu::bilinear("shadows") });
    let slot = wgpu::BufferBinding {
        buffer,
        offset: 0,
        size: wgpu::BufferSize::new(size_of::<ViewUniform>() as u64),
    };
    let resources = [
        wgpu::BindingResource::Buffer(slot),
        wgpu::BindingResource::Sampler(&clamping),
        wgpu::BindingResource::Sampler(&repeating),
        wgpu::BindingResource::TextureView(&shadows.view),
        wgpu::BindingResource::Sampler(&comparing),
    ];
    gpu::group(&context.device, "views", &context.layouts.view, resources)
}
