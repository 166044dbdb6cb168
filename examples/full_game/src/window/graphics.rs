//! Connects the window to the screen's presenter. It is made again if the graphics device is lost.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;
use wwm_game_screen::{Interface, Presenter, Screen};

use super::fonts::SystemFonts;
use crate::gpu;

pub(super) struct Graphics {
    pub presenter: Presenter,
    input: egui_winit::State,
    /// The display's rate, if it is known, and when it was last asked for.
    rate: (Option<f32>, Instant),
}

impl Graphics {
    pub(super) fn new(event_loop: &ActiveEventLoop, window: &Arc<Window>) -> Result<Self> {
        let instance = gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle(Box::new(
            event_loop.owned_display_handle(),
        )));
        let surface = instance
            .create_surface(Arc::clone(window))
            .context("no graphics driver can draw to this display")?;
        let hertz = display_rate(window);

        let interface = Interface::default();
        let context = interface.context().clone();
        context.add_font_provider(Arc::new(SystemFonts::default()));
        let presenter = Presenter::new(gpu::open(&instance, Some(&surface))?, surface, interface, hertz)?;
        let side = Some(presenter.max_texture_side());
        let input = egui_winit::State::new(context, egui::ViewportId::ROOT, window, None, None, side);
        Ok(Self { presenter, input, rate: (hertz, Instant::now()) })
    }

    /// A little under the display's own interval. The rate is read anew each second: a window can move to another
    /// display, and on Wayland it has none until its first frame.
    pub(super) fn shortest_frame(&mut self, window: &Window) -> Duration {
        if self.rate.1.elapsed() > Duration::from_secs(1) {
            let hertz = display_rate(window);
            if hertz != self.rate.0 {
                self.presenter.set_display_rate(hertz);
            }
            self.rate = (hertz, Instant::now());
        }
        Duration::from_secs_f32(0.8 / self.rate.0.unwrap_or(120.0))
    }

    pub(super) fn handle(&mut self, window: &Window, event: &WindowEvent) {
        _ = self.input.on_window_event(window, event);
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
        let interface = self.presenter.interface();
        interface.fit(size.width, size.height);
        let mut output = interface.run(self.input.take_egui_input(window), screen, now, figures);
        self.input.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        output
    }
}

fn display_rate(window: &Window) -> Option<f32> {
    let millihertz = window.current_monitor()?.refresh_rate_millihertz()?;
    Some(millihertz as f32 / 1000.0).filter(|&hertz| hertz >= 20.0)
}
