//! Puts a screen's frames on a window or a canvas.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use wgpu::CurrentSurfaceTexture as Current;
use wwm_maze_core::image::RgbaImage;
use wwm_render::{Governor, Offscreen, Quality, Stats};

use crate::flow::PlayPhase;
use crate::{Gpu, GraphicsError, Interface, Painter, Screen, scenery};

/// A frame that is ready for the display.
#[derive(Debug)]
#[non_exhaustive]
pub struct Shown {
    /// What it took to draw.
    pub stats: Stats,
    /// The governor's level; `None` if the player has fixed the quality.
    pub level: Option<usize>,
}

/// Everything that lives on the graphics device. If that is lost, make a new one.
///
/// Each frame: [`acquire`](Self::acquire), run the [`interface`](Self::interface), [`paint`](Self::paint).
#[derive(Debug)]
pub struct Presenter {
    painter: Painter,
    interface: Interface,
    target: Option<wgpu::SurfaceTexture>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    gpu: Gpu,
    is_lost: Arc<AtomicBool>,
    governor: Governor,
    /// When the last frame was painted, if the next was to follow at once.
    last_frame: Option<Duration>,
}

impl Presenter {
    /// `hertz` is the display's rate, if it is known. The `interface` must be new.
    pub fn new(
        gpu: Gpu,
        surface: wgpu::Surface<'static>,
        interface: Interface,
        hertz: Option<f32>,
    ) -> Result<Self, GraphicsError> {
        let mut configuration =
            surface.get_default_config(&gpu.adapter, 1, 1).ok_or(GraphicsError::Surface)?;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        configuration.format =
            formats.into_iter().find(|format| plain.contains(format)).unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        // With one, the processor waits for the graphics card in every frame, and a slow frame halves the rate.
        configuration.desired_maximum_frame_latency = 2;

        let is_lost = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&is_lost);
        gpu.device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));

        let mut governor =
            Governor::for_device_type(gpu.adapter.get_info().device_type).with_best(Quality::FINEST);
        governor.set_display_rate(hertz);
        Ok(Self {
            painter: Painter::new(&gpu.device, &gpu.queue, configuration.format),
            interface,
            target: None,
            surface,
            configuration,
            is_configured: false,
            gpu,
            is_lost,
            governor,
            last_frame: None,
        })
    }

    /// Tells the display's rate anew, as after the window has moved to another; `None` if it is unknown.
    pub fn set_display_rate(&mut self, hertz: Option<f32>) {
        self.governor.set_display_rate(hertz);
    }

    /// The menus and displays that it draws.
    pub fn interface(&mut self) -> &mut Interface {
        &mut self.interface
    }

    /// The longest side of a texture, which egui wants to know.
    pub fn max_texture_side(&self) -> usize {
        self.gpu.device.limits().max_texture_dimension_2d as usize
    }

    /// Whether the device or the surface is gone for good.
    pub fn is_lost(&self) -> bool {
        self.is_lost.load(Ordering::Relaxed)
    }

    /// Waits for a picture of this many pixels to draw into. A window that cannot be seen has none.
    pub fn acquire(&mut self, size: [u32; 2]) {
        self.target = None;
        let size = size.map(|side| side.min(self.max_texture_side() as u32));
        if size.contains(&0) {
            return;
        }
        if !self.is_configured || size != self.size() {
            [self.configuration.width, self.configuration.height] = size;
            self.surface.configure(&self.gpu.device, &self.configuration);
        }
        let current = self.surface.get_current_texture();
        self.is_configured =
            !matches!(current, Current::Suboptimal(_) | Current::Outdated | Current::Validation);
        self.is_lost.fetch_or(matches!(current, Current::Lost), Ordering::Relaxed);
        if let Current::Success(texture) | Current::Suboptimal(texture) = current {
            self.target = Some(texture);
        }
    }

    /// Draws and presents the acquired picture, if there is one. `now` is the time since any fixed moment.
    pub fn paint(
        &mut self,
        now: Duration,
        screen: &Screen,
        output: egui::FullOutput,
        before_present: impl FnOnce(),
    ) -> Result<Option<Shown>, GraphicsError> {
        let is_followed = screen.is_animating() && self.target.is_some();
        let last_frame = std::mem::replace(&mut self.last_frame, is_followed.then_some(now));
        let Some(texture) = self.target.take() else {
            self.painter.skip_interface(output);
            return Ok(None);
        };
        let governed =
            last_frame.map_or(self.governor.quality(), |last| self.governor.record(now.saturating_sub(last)));
        // The paused map stands still and is studied, so even a slow machine draws it at full size.
        let is_studied = screen.activity.phase() == Some(PlayPhase::Paused) && !screen.is_animating();
        let governed = if is_studied { governed.with_scale(1.0).with_fxaa(true) } else { governed };
        let view = texture.texture.create_view(&Default::default());
        let target = (&view, self.size());
        let quality = screen.fixed_quality().unwrap_or(governed);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        // A stage that fails to load is drawn all the same, which reports the failure.
        let ready = screen.view().filter(|view| self.painter.prepare(view).unwrap_or(true));
        self.interface.drawn_stage = Some(ready.map_or(Weak::new(), |view| Arc::downgrade(&view.loaded)));
        let stats = self.painter.draw_match(&mut encoder, target, ready, quality);
        self.painter.draw_interface(&mut encoder, target, self.interface.context(), output);
        self.gpu.queue.submit([encoder.finish()]);
        before_present();
        self.gpu.queue.present(texture);
        Ok(Some(Shown {
            stats: stats?,
            level: screen.fixed_quality().is_none().then(|| self.governor.level()),
        }))
    }

    /// Draws the frame that `output` belongs to at full quality, and reads it back. A browser cannot wait for that.
    pub fn photograph(
        &mut self,
        screen: &Screen,
        output: &mut egui::FullOutput,
    ) -> Result<RgbaImage, GraphicsError> {
        let Gpu { device, queue, .. } = &self.gpu;
        let size = self.size();
        let offscreen = Offscreen::with_format(device, queue, size, self.configuration.format)
            .map_err(scenery::Error::from)?;
        let target = (offscreen.view(), size);
        let mut encoder = device.create_command_encoder(&Default::default());
        self.painter.draw_match(&mut encoder, target, screen.view(), Quality::FULL)?;
        // The frame is painted after this, and still needs the textures that it frees.
        let mut own = egui::FullOutput {
            shapes: output.shapes.clone(),
            pixels_per_point: output.pixels_per_point,
            ..Default::default()
        };
        std::mem::swap(&mut own.textures_delta.set, &mut output.textures_delta.set);
        self.painter.draw_interface(&mut encoder, target, self.interface.context(), own);
        let mut picture =
            RgbaImage::from_raw(size[0], size[1], offscreen.finish(encoder).map_err(scenery::Error::from)?)
                .ok_or(GraphicsError::Surface)?;
        if self.configuration.format.remove_srgb_suffix() == wgpu::TextureFormat::Bgra8Unorm {
            for pixel in picture.pixels_mut() {
                pixel.0.swap(0, 2);
            }
        }
        Ok(picture)
    }

    fn size(&self) -> [u32; 2] {
        [self.configuration.width, self.configuration.height]
    }
}
