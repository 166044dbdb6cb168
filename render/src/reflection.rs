//! The cube map that balls mirror. It holds only solid things; the ball's shader paints the rest.

use glam::Vec3;

use crate::context::Context;
use crate::gpu::{self, COLOR_FORMAT, DEPTH_FORMAT};
use crate::{Ball, Camera};

pub(crate) const SIZE: [u32; 2] = [128; 2];

/// Forward and up for each face. Cube maps are left-handed, so z is mirrored here and in the lookup.
const FACES: [(Vec3, Vec3); 6] = [
    (Vec3::X, Vec3::Y),
    (Vec3::NEG_X, Vec3::Y),
    (Vec3::Y, Vec3::Z),
    (Vec3::NEG_Y, Vec3::NEG_Z),
    (Vec3::NEG_Z, Vec3::Y),
    (Vec3::Z, Vec3::Y),
];

/// The floor is nearest and changes fastest, so its face comes round three times as often as the others.
const ROTA: [usize; 8] = [3, 0, 4, 3, 1, 5, 3, 2];

#[derive(Debug)]
pub(crate) struct Reflection {
    faces: [wgpu::TextureView; 6],
    depth: wgpu::TextureView,
    turn: usize,
    /// The serial number of the scene that it shows.
    pub(crate) scene: Option<u32>,
    pub(crate) group: wgpu::BindGroup,
}

impl Reflection {
    pub(crate) fn new(context: &Context) -> Self {
        let device = &context.device;
        let mut descriptor = gpu::texture_descriptor("reflection", SIZE, COLOR_FORMAT, gpu::DRAW_AND_SAMPLE);
        descriptor.size.depth_or_array_layers = 6;
        let texture = device.create_texture(&descriptor);
        let view = |dimension, base_array_layer, layers| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(dimension),
                base_array_layer,
                array_layer_count: Some(layers),
                ..Default::default()
            })
        };
        let (cube, sampler) = (view(wgpu::TextureViewDimension::Cube, 0, 6), gpu::bilinear_sampler(device));
        let resources = [wgpu::BindingResource::TextureView(&cube), wgpu::BindingResource::Sampler(&sampler)];
        Self {
            faces: std::array::from_fn(|face| view(wgpu::TextureViewDimension::D2, face as u32, 1)),
            depth: gpu::attachment(device, "reflection depth", SIZE, DEPTH_FORMAT),
            turn: 0,
            scene: None,
            group: gpu::group(device, "reflection", &context.layouts.cube, resources),
        }
    }

    /// The faces to draw in this frame: all of them for a new scene.
    pub(crate) fn due_faces(&mut self, scene: u32, refresh: bool) -> &'static [usize] {
        if self.scene.replace(scene) != Some(scene) {
            &[0, 1, 2, 3, 4, 5]
        } else if refresh {
            self.turn = (self.turn + 1) % ROTA.len();
            &ROTA[self.turn..=self.turn]
        } else {
            &[]
        }
    }

    pub(crate) fn camera(face: usize, ball: &Ball) -> Camera {
        let (forward, up) = FACES[face];
        Camera::new(ball.position, ball.position + forward)
            .with_up(up)
            .with_fov_y(std::f32::consts::FRAC_PI_2)
            .with_near(ball.radius * 0.2)
    }

    pub(crate) fn begin_face<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        face: usize,
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites<'_>>,
    ) -> wgpu::RenderPass<'a> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("reflection"),
            color_attachments: &[gpu::color_attachment(&self.faces[face], Some(wgpu::Color::TRANSPARENT))],
            depth_stencil_attachment: gpu::depth_attachment(&self.depth),
            timestamp_writes,
            ..Default::default()
        })
    }
}
