//! The sun's shadow map: one square tile for each view, around what its camera looks at.

use glam::{Mat4, Vec3};

use crate::gpu::{self, DEPTH_FORMAT};
use crate::{Camera, View};

/// Things cast shadows from up to this many times the reach toward the sun.
const HEIGHT: f32 = 8.0;

/// One view's part of the map.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile {
    /// The sun's view.
    pub(crate) camera: Camera,
    /// Left and top in the map, in texels.
    pub(crate) corner: [u32; 2],
    pub(crate) side: u32,
    pub(crate) map_side: u32,
}

impl Tile {
    pub(crate) fn new(views: &[View], index: usize, map_side: u32) -> Self {
        let across = (views.len() as f32).sqrt().ceil() as u32;
        let side = (map_side / across).max(1);
        let View { camera, environment, .. } = views[index];
        let reach = environment.shadow_reach.max(1e-3);
        let sun = environment.sun.normalize_or(Vec3::Y);
        let [right, up, _] = Camera::new(sun, Vec3::ZERO).axes();
        // The tile moves in whole texels and never turns, so edges stay where they are while the camera moves.
        let texel = 2.0 * reach / side as f32;
        let snapped = |axis: Vec3| axis * (camera.target.dot(axis) / texel).round() * texel;
        let center = snapped(right) + snapped(up) + snapped(sun);
        let camera = Camera::new(center + sun * reach * HEIGHT, center)
            .with_up(up)
            .with_orthographic(Some(2.0 * reach));
        Self { camera, corner: [index as u32 % across * side, index as u32 / across * side], side, map_side }
    }

    pub(crate) fn view_projection(&self) -> Mat4 {
        self.camera.view_projection(1.0)
    }
}

#[derive(Debug)]
pub(crate) struct ShadowMap {
    pub(crate) view: wgpu::TextureView,
    pub(crate) side: u32,
}

impl ShadowMap {
    pub(crate) fn new(device: &wgpu::Device, side: u32) -> Self {
        Self { view: gpu::attachment(device, "shadow map", [side; 2], DEPTH_FORMAT), side }
    }

    pub(crate) fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites<'_>>,
    ) -> wgpu::RenderPass<'a> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("shadows"),
            depth_stencil_attachment: gpu::depth_attachment(&self.view),
            timestamp_writes,
            ..Default::default()
        })
    }
}
