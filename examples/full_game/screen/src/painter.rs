//! Puts a show and the interface into a target.

use std::sync::Arc;

use wwm_game_sim::Mode;
use wwm_render::{Camera, Quality, Stats};

use crate::scenery::{Error, Frame, ItemSize, Scenery, Viewport};
use crate::show::DRAW_IN_SECONDS;
use crate::{GraphicsError, Show};

/// What the scenery has been told of the show so far. The rest is found by comparing, so a new painter can
/// take over at any moment, as after a lost device.
#[derive(Debug)]
struct Staged {
    identity: Arc<()>,
    level: Arc<crate::Level>,
    is_practice: bool,
    taken: [Vec<bool>; 2],
    /// For each player, when their last fireworks and splash began.
    bursts: Vec<[Option<f32>; 2]>,
}

/// Owns everything on the graphics device. If the device is lost, make a new one.
pub struct Painter {
    device: wgpu::Device,
    queue: wgpu::Queue,
    format: wgpu::TextureFormat,
    scenery: Scenery,
    interface: Option<egui_wgpu::Renderer>,
    staged: Option<Staged>,
}

impl Painter {
    /// Draws to targets of this format, which should not be an `Srgb` one.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let scenery = Scenery::new(device, queue, format);
        Self { device: device.clone(), queue: queue.clone(), format, scenery, interface: None, staged: None }
    }

    /// Replaces all of `target`, which is `size` pixels, with a show, or with the bare sea.
    pub fn draw_show(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (target, size): (&wgpu::TextureView, [u32; 2]),
        show: Option<&Show>,
        quality: Quality,
    ) -> Result<Stats, GraphicsError> {
        let Some(show) = show else {
            if self.staged.take().is_some() {
                self.scenery.unload();
            }
            let viewports =
                [Viewport::chase(Camera::new(glam::Vec3::new(0.0, 4.0, 20.0), glam::Vec3::Y * -8.0))];
            return Ok(self.scenery.draw(
                encoder,
                target,
                size,
                &Frame { quality, viewports: &viewports, ..Frame::default() },
            )?);
        };
        self.stage(show)?;
        let frame = Frame {
            time: show.time,
            quality,
            viewports: &show.viewports(size[0] as f32 / size[1].max(1) as f32),
            balls: &show.balls(),
            lifts: &show.motion.values,
            opening: show.opening,
            shows_portals: show.has_portals(),
        };
        Ok(self.scenery.draw(encoder, target, size, &frame)?)
    }

    /// Draws a pass of egui's over what is in `target`.
    pub(crate) fn draw_interface(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (target, size): (&wgpu::TextureView, [u32; 2]),
        context: &egui::Context,
        mut output: egui::FullOutput,
    ) {
        self.upload(&mut output);
        let Some(interface) = &mut self.interface else { return };
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: size, pixels_per_point: output.pixels_per_point };
        let primitives = context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        interface.update_buffers(&self.device, &self.queue, encoder, &primitives, &screen);
        let attachment = wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
        };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("interface"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        interface.render(&mut pass.forget_lifetime(), &primitives, &screen);
        output.textures_delta.free.drain().for_each(|id| interface.free_texture(&id));
    }

    /// Takes a pass of egui's that will not be seen. Later ones rely on its textures.
    pub(crate) fn skip_interface(&mut self, mut output: egui::FullOutput) {
        self.upload(&mut output);
        for id in output.textures_delta.free.drain() {
            self.interface.iter_mut().for_each(|interface| interface.free_texture(&id));
        }
    }

    fn upload(&mut self, output: &mut egui::FullOutput) {
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let interface = self
            .interface
            .get_or_insert_with(|| egui_wgpu::Renderer::new(&self.device, self.format, options));
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| interface.update_texture(&self.device, &self.queue, id, delta));
        }
    }

    fn stage(&mut self, show: &Show) -> Result<(), Error> {
        let is_practice = show.state.mode() == Mode::Practice;
        let is_loaded =
            |staged: &Staged| Arc::ptr_eq(&staged.level, &show.level) && staged.is_practice == is_practice;
        if !self.staged.as_ref().is_some_and(is_loaded) {
            self.scenery.load(show.level.course.stage(), show.level.texture(), is_practice)?;
            self.staged = None;
        }
        self.staged.take_if(|staged| !Arc::ptr_eq(&staged.identity, &show.identity));
        let is_new = self.staged.is_none();
        let staged = self.staged.get_or_insert_with(|| {
            self.scenery.reset_items();
            let (identity, level) = (Arc::clone(&show.identity), Arc::clone(&show.level));
            Staged { identity, level, is_practice, taken: Default::default(), bursts: Vec::new() }
        });

        let lists = [(ItemSize::Small, &show.state.small_taken), (ItemSize::Large, &show.state.large_taken)];
        for ((size, taken), known) in lists.into_iter().zip(&mut staged.taken) {
            for index in (0..taken.len()).filter(|&index| taken[index] && known.get(index) != Some(&true)) {
                self.scenery.take_item(size, index, if is_new { f32::NEG_INFINITY } else { show.time });
            }
            known.clone_from(taken);
        }
        staged.bursts.resize(show.actors.len(), [None; 2]);
        for (actor, [fireworks, splash]) in show.actors.iter().zip(&mut staged.bursts) {
            if let Some(time) = actor.finished_at.filter(|&time| fireworks.replace(time) != Some(time)) {
                let stage = show.level.course.stage();
                self.scenery.fireworks(stage.floor_at(stage.goal), time + DRAW_IN_SECONDS);
            }
            if let Some((place, time)) = actor.splash.filter(|&(_, time)| splash.replace(time) != Some(time))
            {
                self.scenery.splash(place, time);
            }
        }
        Ok(())
    }
}

impl std::fmt::Debug for Painter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Painter").field("format", &self.format).finish_non_exhaustive()
    }
}
