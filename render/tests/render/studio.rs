//! A device, a renderer, and ways to look at what it draws.

use std::ops::Range;

use image::RgbaImage;
use wwm_render::glam::{Vec2, Vec3};
use wwm_render::{
    Camera, Color, Environment, Frame, Material, Merger, Mesh, Offscreen, PartId, Renderer, Scene, Stats,
    View,
};

pub(crate) const SIZE: [u32; 2] = [192, 128];
pub(crate) const RED: Color = Color::hex(0xff0000);
pub(crate) const GREEN: Color = Color::hex(0x00ff00);

pub(crate) struct Studio {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) renderer: Renderer,
    pub(crate) scene: Scene,
    pub(crate) stats: Stats,
}

impl Studio {
    pub(crate) fn new() -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).expect("an adapter");
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits::downlevel_webgl2_defaults(),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            ..Default::default()
        }))
        .unwrap();
        let renderer = Renderer::new(&device, &queue, Offscreen::FORMAT);
        Self { scene: Scene::new(&renderer), device, queue, renderer, stats: Stats::default() }
    }

    /// Makes each mesh a part of the static geometry.
    pub(crate) fn build(&mut self, meshes: &[(Material<'_>, Mesh)]) -> Vec<PartId> {
        let mut merger = Merger::new();
        let parts = meshes.iter().map(|(material, mesh)| {
            let part = merger.new_part();
            merger.add(part, self.scene.add_material(*material).unwrap(), mesh).unwrap();
            part
        });
        let parts = parts.collect();
        self.scene.set_static(&merger.finish()).unwrap();
        parts
    }

    pub(crate) fn page(&mut self, image: &RgbaImage) -> Material<'static> {
        Material::picture(self.scene.add_texture(image.dimensions().into(), image).unwrap())
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub(crate) fn target(&self, size: [u32; 2]) -> Offscreen {
        Offscreen::new(&self.device, &self.queue, size).unwrap()
    }

    pub(crate) fn shoot(&mut self, frame: Frame<'_>) -> RgbaImage {
        let (target, mut encoder) = (self.target(frame.size), self.encoder());
        self.stats = self.renderer.render(&mut encoder, target.view(), &mut self.scene, &frame).unwrap();
        develop(&target, encoder)
    }
}

pub(crate) fn develop(target: &Offscreen, encoder: wgpu::CommandEncoder) -> RgbaImage {
    let [width, height] = target.size();
    RgbaImage::from_raw(width, height, target.finish(encoder).unwrap()).unwrap()
}

/// Looks straight down from 10 above the origin, which makes a unit on the floor 8 pixels.
pub(crate) fn from_above(sky: Color) -> [View; 1] {
    let camera = Camera::new(Vec3::Y * 10.0, Vec3::ZERO).with_fov_y(2.0 * 0.8_f32.atan());
    [View::new(camera).with_environment(Environment::DEFAULT.with_sky(sky))]
}

pub(crate) fn tile(size: f32, center: Vec3, color: Color) -> (Material<'static>, Mesh) {
    (Material::PLASTIC, Mesh::plane(Vec2::splat(size)).translated(center).with_color(color))
}

pub(crate) fn lamp(size: f32, center: Vec3, color: Color) -> (Material<'static>, Mesh) {
    let (material, mesh) = tile(size, center, color);
    (material, mesh.with_glow(1.0))
}

pub(crate) fn pixels_in(image: &RgbaImage, xs: Range<u32>, ys: Range<u32>) -> impl Iterator<Item = [u8; 4]> {
    ys.flat_map(move |y| xs.clone().map(move |x| image[(x, y)].0))
}

pub(crate) fn largest_difference(a: &[u8], b: &[u8]) -> u8 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}
