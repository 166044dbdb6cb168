//! Puts a match and the interface into a target.

use std::sync::Arc;

use wwm_game_sim::Mode;
use wwm_render::{Camera, Quality, Stats};

use crate::scenery::{Frame, ItemSize, Loader, Scenery, Viewport};
use crate::view::DRAW_IN_SECONDS;
use crate::{GraphicsError, LoadedStage, MatchView};

/// What the scenery has been told of the match so far. The rest is found by comparing, so a new painter can
/// take over at any moment, as after a lost device.
#[derive(Debug)]
struct Drawn {
    identity: Arc<()>,

    taken: [Vec<bool>; 2],
    /// For each player, when their last fireworks, splash and sparks began.
    bursts: Vec<[Option<f32>; 3]>,
}

/// Owns everything on the graphics device. If the device is lost, make a new one.
pub struct Painter {
    device: wgpu::Device,
    queue: wgpu::Queue,
    format: wgpu::TextureFormat,
    scenery: Scenery,
    interface: Option<egui_wgpu::Renderer>,
    /// The stage that is on the device, whether it has the rails of practice, and the work left if it is still loading.
    stage: Option<(Arc<LoadedStage>, bool, Option<Loader>)>,
    drawn: Option<Drawn>,
}

impl Painter {
    /// Draws to targets of this format, which should not be an `Srgb` one.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let scenery = Scenery::new(device, queue, format);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            format,
            scenery,
            interface: None,
            stage: None,
            drawn: None,
        }
    }

    /// Replaces all of `target`, which is `size` pixels, with a match, or with the bare sea.
    pub fn draw_match(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (target, size): (&wgpu::TextureView, [u32; 2]),
        view: Option<&MatchView>,
        quality: Quality,
    ) -> Result<Stats, GraphicsError> {
        let Some(view) = view else {
            if self.stage.take_if(|(.., loader)| loader.is_none()).is_some() {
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
        if !self.has_stage_of(view) || self.stage.as_ref().is_some_and(|(.., loader)| loader.is_some()) {
            self.scenery.load(view.stage(), view.loaded.texture(), view.loaded.theme, is_practice(view))?;
            self.stage = Some((Arc::clone(&view.loaded), is_practice(view), None));
            self.drawn = None;
        }
        self.follow(view);
        let prepared = &view.loaded.prepared;
        let clock = prepared.clock(view.motion());
        let tile_ages: Vec<_> =
            (0..prepared.tiles().len()).map(|tile| view.session.tile_age(tile, clock)).collect();
        let frame = Frame {
            clock,
            tile_ages: &tile_ages,
            touches: &view.touches,
            time: view.time,
            quality,
            viewports: &view.viewports(size[0] as f32 / size[1].max(1) as f32),
            balls: &view.drawn_balls(),
            values: &view.motion().values,
            opening: view.opening,
            shows_portals: view.has_portals,
            is_race: view.state().mode() == Mode::Race,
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
        for id in output.textures_delta.free.drain() {
            interface.free_texture(&id);
        }
    }

    /// Takes a pass of egui's that will not be seen. Later ones rely on its textures.
    pub(crate) fn skip_interface(&mut self, mut output: egui::FullOutput) {
        self.upload(&mut output);
        for id in output.textures_delta.free.drain() {
            if let Some(interface) = &mut self.interface {
                interface.free_texture(&id);
            }
        }
    }

    fn upload(&mut self, output: &mut egui::FullOutput) {
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let interface = self
            .interface
            .get_or_insert_with(|| egui_wgpu::Renderer::new(&self.device, self.format, options));
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in deltas.iter() {
                interface.update_texture(&self.device, &self.queue, id, delta);
            }
        }
    }

    fn has_stage_of(&self, view: &MatchView) -> bool {
        self.stage.as_ref().is_some_and(|(stage, has_rails, _)| {
            Arc::ptr_eq(stage, &view.loaded) && *has_rails == is_practice(view)
        })
    }

    /// Loads a little more of the view's stage, and returns whether it was ready to be drawn.
    pub(crate) fn prepare(&mut self, view: &MatchView) -> Result<bool, GraphicsError> {
        let _span = tracing::debug_span!("load stage").entered();
        let texture = view.loaded.texture();
        if !self.has_stage_of(view) {
            self.scenery.unload();
            let loader =
                self.scenery.begin_load(view.stage(), texture, view.loaded.theme, is_practice(view))?;
            self.stage = Some((Arc::clone(&view.loaded), is_practice(view), Some(loader)));
            self.drawn = None;
            return Ok(false);
        }
        let Some((.., slot @ Some(_))) = &mut self.stage else { return Ok(true) };
        if slot.as_mut().map(|loader| loader.advance(texture)).transpose()? == Some(true)
            && let Some(loader) = slot.take()
        {
            self.scenery.finish_load(loader, view.stage())?;
            return Ok(true);
        }
        Ok(false)
    }

    /// Tells the scenery of the items, fireworks, splashes and sparks that are new in the view.
    fn follow(&mut self, view: &MatchView) {
        self.drawn.take_if(|drawn| !Arc::ptr_eq(&drawn.identity, &view.identity));
        let is_new = self.drawn.is_none();
        let drawn = self.drawn.get_or_insert_with(|| {
            self.scenery.reset_items();
            Drawn { identity: Arc::clone(&view.identity), taken: Default::default(), bursts: Vec::new() }
        });

        let lists =
            [(ItemSize::Small, &view.state().small_taken), (ItemSize::Large, &view.state().large_taken)];
        for ((size, taken), known) in lists.into_iter().zip(&mut drawn.taken) {
            for index in (0..taken.len()).filter(|&index| taken[index] && known.get(index) != Some(&true)) {
                self.scenery.take_item(size, index, if is_new { f32::NEG_INFINITY } else { view.time });
            }
            known.clone_from(taken);
        }
        drawn.bursts.resize(view.balls.len(), [None; 3]);
        for (ball, [fireworks, splash, sparks]) in view.balls.iter().zip(&mut drawn.bursts) {
            if let Some(time) = ball.finished_at.filter(|&time| fireworks.replace(time) != Some(time)) {
                let stage = view.stage();
                self.scenery.fireworks(stage.floor_at(stage.goal), time + DRAW_IN_SECONDS);
            }
            if let Some((place, time)) = ball.splash.filter(|&(_, time)| splash.replace(time) != Some(time)) {
                self.scenery.splash(place, time);
            }
            if let Some((place, time)) = ball.sparks.filter(|&(_, time)| sparks.replace(time) != Some(time)) {
                self.scenery.sparks(place, time);
            }
        }
    }
}

fn is_practice(view: &MatchView) -> bool {
    view.state().mode() == Mode::Practice
}

impl std::fmt::Debug for Painter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Painter").field("format", &self.format).finish_non_exhaustive()
    }
}
