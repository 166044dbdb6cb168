//! The window and the keyboard.

use std::time::{Duration, Instant};
use std::{collections::HashMap, sync::Arc};

use anyhow::{Context, Result};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode::*, PhysicalKey};
use winit::{event::WindowEvent, window::Window, window::WindowId};
use wwm_render::Onscreen;

use crate::{phones::Phones, picture::Picture, player::Player, protocol::Input};

struct App {
    player: Player,
    phones: Phones,
    is_down: HashMap<PhysicalKey, bool>,
    display: Option<(Arc<Window>, Picture, Onscreen)>,
    started: Instant,
    last_frame: Duration,
    error: Option<anyhow::Error>,
}

pub(crate) fn run(player: Player, phones: Phones) -> Result<()> {
    let (is_down, display, last_frame, error) = Default::default();
    let mut app = App { player, phones, is_down, display, started: Instant::now(), last_frame, error };
    EventLoop::new().context("there is no display; try --headless")?.run_app(&mut app)?;
    app.error.map_or(Ok(()), Err)
}

fn open(event_loop: &ActiveEventLoop) -> Result<(Arc<Window>, Picture, Onscreen)> {
    let attributes = Window::default_attributes().with_inner_size(winit::dpi::LogicalSize::new(1280, 720));
    let window = Arc::new(event_loop.create_window(attributes.with_title("sumo"))?);
    let display = Box::new(event_loop.owned_display_handle());
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle(display));
    let surface = instance.create_surface(Arc::clone(&window))?;
    let (adapter, device, queue) = crate::open_gpu(&instance, Some(&surface))?;
    let onscreen = Onscreen::new(&adapter, &device, &queue, surface)?;
    Ok((window, Picture::new(&device, &queue, onscreen.format())?, onscreen))
}

impl App {
    fn frame(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let display = self.display.take().map_or_else(|| open(event_loop), Ok)?;
        let (window, picture, onscreen) = self.display.insert(display);
        let now = self.started.elapsed();
        let held = |key| f32::from(self.is_down.get(&PhysicalKey::Code(key)) == Some(&true));
        let stick = glam::vec2(held(ArrowRight) - held(ArrowLeft), held(ArrowDown) - held(ArrowUp));
        self.player.update(now, Input::new(stick, held(Space) > 0.0))?;
        self.phones.update(now)?;
        picture.governor.record(now - std::mem::replace(&mut self.last_frame, now));
        let drawn = onscreen.present(window.inner_size().into(), |encoder, target| {
            picture.draw(encoder, target, &self.player, self.phones.invitation.as_ref(), now.as_secs_f32())
        });
        // A hidden window draws nothing, and the game goes on at this pace.
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.started + now + crate::PAUSE / 2));
        drawn.unwrap_or(Ok(()))
    }
}

impl winit::application::ApplicationHandler for App {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let WindowEvent::KeyboardInput { event, .. } = event {
            self.is_down.insert(event.physical_key, event.state.is_pressed());
        } else if event == WindowEvent::CloseRequested {
            event_loop.exit();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Err(error) = self.frame(event_loop) {
            self.error = Some(error);
            event_loop.exit();
        }
    }
}
