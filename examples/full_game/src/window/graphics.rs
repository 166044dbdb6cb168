//! Everything that lives on the graphics device, and is made again if that is lost.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use wgpu::CurrentSurfaceTexture as Current;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;
use wwm_game_screen::{Interface, Painter, Screen};
use wwm_render::{Governor, Stats};

use super::fonts::SystemFonts;
use crate::gpu::{self, Gpu};

/// A frame that reached the display.
#[derive(Debug)]
pub(super) struct Shown {
    pub stats: Stats,
    /// The governor's level; `None` if the player has fixed the quality.
    pub level: Option<usize>,
}

pub(super) struct Graphics {
    painter: Painter,
    interface: Interface,
    input: egui_winit::State,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    gpu: Gpu,
    is_lost: Arc<AtomicBool>,
    governor: Governor,
    /// When the last frame was painted, if the next was to follow at once.
    last_frame: Option<Instant>,
    /// A little under the display's own interval.
    pub shortest_frame: Duration,
}

impl Graphics {
    pub(super) fn new(event_loop: &ActiveEventLoop, window: &Arc<Window>) -> Result<Self> {
        let instance = gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle(Box::new(
            event_loop.owned_display_handle(),
        )));
        let surface = instance
            .create_surface(Arc::clone(window))
            .context("no graphics driver can draw to this display")?;
        let gpu = Gpu::new(&instance, Some(&surface))?;
        let mut configuration = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .context("the graphics adapter cannot draw to this display")?;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        configuration.format =
            formats.into_iter().find(|format| plain.contains(format)).unwrap_or(configuration.format);
        (configuration.present_mode, configuration.desired_maximum_frame_latency) =
            (wgpu::PresentMode::AutoVsync, 1);

        let is_lost = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&is_lost);
        gpu.device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));

        let hertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        let hertz = hertz.map(|millihertz| millihertz as f32 / 1000.0).filter(|&hertz| hertz >= 20.0);
        let mut governor = Governor::for_device_type(gpu.adapter.get_info().device_type);
        governor.set_display_rate(hertz);

        let interface = Interface::default();
        interface.context().add_font_provider(Arc::new(SystemFonts::default()));
        let side = gpu.device.limits().max_texture_dimension_2d as usize;
        let input = egui_winit::State::new(
            interface.context().clone(),
            egui::ViewportId::ROOT,
            window,
            None,
            None,
            Some(side),
        );
        Ok(Self {
            painter: Painter::new(&gpu.device, &gpu.queue, configuration.format),
            shortest_frame: Duration::from_secs_f32(0.8 / hertz.unwrap_or(120.0)),
            interface,
            input,
            surface,
            configuration,
            is_configured: false,
            gpu,
            is_lost,
            governor,
            last_frame: None,
        })
    }

    pub(super) fn is_lost(&self) -> bool {
        self.is_lost.load(Ordering::Relaxed)
    }

    pub(super) fn note(&mut self, window: &Window, event: &WindowEvent) {
        _ = self.input.on_window_event(window, event);
    }

    /// The next picture to draw into, unless the window has no size or cannot be seen.
    pub(super) fn acquire(&mut self, window: &Window) -> Option<wgpu::SurfaceTexture> {
        let (size, most) = (window.inner_size(), self.gpu.device.limits().max_texture_dimension_2d);
        let size = (size.width.min(most), size.height.min(most));
        if size.0 == 0 || size.1 == 0 {
            return None;
        }
        if !self.is_configured || size != (self.configuration.width, self.configuration.height) {
            (self.configuration.width, self.configuration.height) = size;
            self.surface.configure(&self.gpu.device, &self.configuration);
        }
        let current = self.surface.get_current_texture();
        self.is_configured =
            !matches!(current, Current::Suboptimal(_) | Current::Outdated | Current::Validation);
        self.is_lost.fetch_or(matches!(current, Current::Lost), Ordering::Relaxed);
        if let Current::Success(texture) | Current::Suboptimal(texture) = current {
            Some(texture)
        } else {
            None
        }
    }

    pub(super) fn lay_out(
        &mut self,
        window: &Window,
        screen: &mut Screen,
        now: Duration,
        figures: &[String],
    ) -> egui::FullOutput {
        let _span = tracing::debug_span!("interface").entered();
        let size = window.inner_size().to_logical(window.scale_factor());
        self.interface.fit(size.width, size.height);
        let mut output = self.interface.run(self.input.take_egui_input(window), screen, now, figures);
        self.input.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        output
    }

    pub(super) fn paint(
        &mut self,
        window: &Window,
        target: Option<wgpu::SurfaceTexture>,
        screen: &Screen,
        output: egui::FullOutput,
    ) -> Result<Option<Shown>> {
        let now = Instant::now();
        let last_frame = std::mem::replace(
            &mut self.last_frame,
            (screen.is_animating() && target.is_some()).then_some(now),
        );
        let Some(texture) = target else {
            self.painter.skip_interface(output);
            return Ok(None);
        };
        let governed = last_frame.map_or(self.governor.quality(), |last| self.governor.record(now - last));
        // The paused map stands still and is studied, so even a slow machine draws it at full size.
        let is_studied = screen.place() == "paused" && !screen.is_animating();
        let governed = if is_studied { governed.with_scale(1.0).with_fxaa(true) } else { governed };
        let view = texture.texture.create_view(&Default::default());
        let target = (&view, [self.configuration.width, self.configuration.height]);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let stats = self.painter.draw_show(
            &mut encoder,
            target,
            screen.show(),
            screen.fixed_quality().unwrap_or(governed),
        );
        self.painter.draw_interface(&mut encoder, target, self.interface.context(), output);
        let _span = tracing::debug_span!("present").entered();
        self.gpu.queue.submit([encoder.finish()]);
        window.pre_present_notify();
        self.gpu.queue.present(texture);
        Ok(Some(Shown {
            stats: stats?,
            level: screen.fixed_quality().is_none().then(|| self.governor.level()),
        }))
    }
}
