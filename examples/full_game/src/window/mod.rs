//! The window and its event loop.

mod figures;
mod fonts;
mod frame_timer;
mod graphics;

use std::ffi::OsString;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use winit::application::ApplicationHandler;
use winit::event::{ElementState, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Fullscreen, Window, WindowId};
use wwm_game_screen::{Event, PageChoice, Problem, Screen};
use wwm_game_sim::Recording;

use self::figures::Figures;
use self::frame_timer::FrameTimer;
use self::graphics::Graphics;
use crate::cli::Options;
use crate::services::Services;
use crate::storage::Home;

/// What the window shows first.
pub(crate) enum Opening {
    Title,
    Page(OsString),
    Recording(Recording),
    Room(wwm_netproto::websocket::Endpoint),
}

pub(crate) enum Ending {
    Closed,
    /// None could be opened, for this reason.
    NoWindow(String),
}

/// What other threads ask of the event loop.
enum Signal {
    Wake,
    Quit,
}

/// Plays until the window is closed.
pub(crate) fn run(options: &Options, opening: Opening) -> Result<Ending> {
    let event_loop = match EventLoop::with_user_event().build() {
        Ok(event_loop) => event_loop,
        Err(error) => return Ok(Ending::NoWindow(no_display(&error))),
    };
    let mut app = App {
        options,
        opening: Some(opening),
        proxy: event_loop.create_proxy(),
        game: None,
        ending: Ok(Ending::Closed),
    };
    event_loop.run_app(&mut app)?;
    app.ending
}

/// A file gets its whole path, so that it can be opened again from the recent pages, in any folder.
fn choice(page: OsString) -> PageChoice {
    let path = std::path::absolute(&page).ok().filter(|path| path.exists());
    let text = path.map_or(page, Into::into).into_string();
    text.map_or_else(|path| PageChoice::File(path.into()), PageChoice::Typed)
}

fn no_display(error: &winit::error::EventLoopError) -> String {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    match cfg!(all(unix, not(target_vendor = "apple"))) {
        true if !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") => {
            "neither DISPLAY nor WAYLAND_DISPLAY is set".into()
        }
        // winit's message begins with the place in its own source.
        _ => format!(
            "the display cannot be reached ({})",
            error.to_string().rsplit(": ").next().unwrap_or_default()
        ),
    }
}

struct App<'a> {
    options: &'a Options,
    opening: Option<Opening>,
    proxy: EventLoopProxy<Signal>,
    game: Option<Game>,
    ending: Result<Ending>,
}

struct Game {
    screen: Screen,
    services: Services,
    /// Absent only while it is being replaced.
    graphics: Option<Graphics>,
    window: Arc<Window>,
    figures: Figures,
    started: Instant,
    timer: FrameTimer,
    is_fullscreen: bool,
    has_focus: bool,
    /// With `--json`: the place that was last printed.
    reported: Option<&'static str>,
    reported_retries: u32,
}

impl App<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop, opening: Opening) -> Result<Game> {
        let attributes = Window::default_attributes()
            .with_title("wwm")
            .with_inner_size(winit::dpi::LogicalSize::new(1280, 720))
            .with_min_inner_size(winit::dpi::LogicalSize::new(480, 320));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let graphics = Graphics::new(event_loop, &window)?;

        let home = Home::find();
        let [proxy, quitter] = [self.proxy.clone(), self.proxy.clone()];
        let (mut settings, warning) = home.load_settings();
        settings.difficulty = self.options.difficulty.unwrap_or(settings.difficulty);
        let reset = settings.reset_fields().join(", ");
        let warning = warning.or((!reset.is_empty())
            .then(|| format!("these settings could not be read, and have their defaults: {reset}")));
        let locale = sys_locale::get_locale().unwrap_or_default();
        let mut screen = Screen::new(settings, &locale).with_capabilities(Services::CAPABILITIES);
        if let Some(language) = &self.options.lang {
            screen = screen.with_language(language);
        }
        let mut services = Services::start(self.options, &home, move || _ = proxy.send_event(Signal::Wake));
        crate::interrupt::on_interrupt(move || _ = quitter.send_event(Signal::Quit));
        if let Some(warning) = warning {
            services.warn(Problem::StoreDamaged, warning);
        }
        match opening {
            Opening::Title => {}
            Opening::Room(endpoint) => services.join_room(endpoint, &mut screen)?,
            Opening::Page(page) => screen.handle(Event::Open(choice(page))),
            Opening::Recording(recording) => {
                screen.watch();
                services.play_recording(recording);
            }
        }
        let started = Instant::now();
        let figures = Figures::new(started);
        Ok(Game {
            screen,
            services,
            graphics: Some(graphics),
            window,
            figures,
            started,
            timer: FrameTimer::new(started),
            is_fullscreen: false,
            has_focus: false,
            reported: self.options.json.then_some(""),
            reported_retries: 0,
        })
    }
}

impl ApplicationHandler<Signal> for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.opening.take().map(|opening| self.open(event_loop, opening)) {
            Some(Ok(game)) => self.game = Some(game),
            Some(Err(error)) => {
                self.ending = Ok(Ending::NoWindow(format!("{error:#}")));
                event_loop.exit();
            }
            None => {}
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, signal: Signal) {
        if matches!(signal, Signal::Quit) {
            event_loop.exit();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(game) = &mut self.game else { return };
        if event != WindowEvent::RedrawRequested {
            return game.handle(event_loop, event);
        }
        if let Err(error) = game.draw(event_loop) {
            self.ending = Err(error);
            event_loop.exit();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(game) = &mut self.game else { return };
        game.exchange();
        if game.services.should_quit {
            return event_loop.exit();
        }
        let now = Instant::now();
        if game.timer.due.take_if(|due| *due <= now).is_some() {
            game.window.request_redraw();
        }
        let poll = game.services.poll_interval(&game.screen).map(|interval| now + interval);
        let wake = game.timer.due.into_iter().chain(poll).min();
        event_loop.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface and the clipboard must go before the connection to the display does.
        if let Some(mut game) = self.game.take() {
            game.services.leave_room(game.screen.room_client());
        }
    }
}

impl Game {
    fn handle(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) {
        if let Some(graphics) = &mut self.graphics {
            graphics.handle(&self.window, &event);
        }
        self.timer.invalidate();
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            // A window that never had the focus has lost nothing: a phone may be playing in it.
            WindowEvent::Focused(has_focus)
                if std::mem::replace(&mut self.has_focus, has_focus) != has_focus =>
            {
                self.screen.handle(Event::Focus(has_focus))
            }
            WindowEvent::DroppedFile(path) if self.screen.takes_screenshot() => {
                self.services.read_screenshot(path)
            }
            WindowEvent::DroppedFile(path) => self.screen.handle(Event::Open(PageChoice::File(path))),
            WindowEvent::KeyboardInput {
                event:
                    KeyEvent { logical_key: Key::Named(key), state: ElementState::Pressed, repeat: false, .. },
                ..
            } => match key {
                NamedKey::F3 => self.figures.toggle(),
                NamedKey::F11 => self.screen.toggle_fullscreen(),
                _ => {}
            },
            _ => {}
        }
    }

    /// Passes events and requests between the screen and the world.
    fn exchange(&mut self) {
        let has_changed = self.services.deliver(&mut self.screen, self.started.elapsed());
        self.screen.send_input();
        self.services.serve(&mut self.screen);
        if has_changed {
            self.timer.invalidate();
        }
    }

    fn draw(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let _span = tracing::debug_span!("frame").entered();
        self.graphics.take_if(|graphics| graphics.presenter.is_lost());
        let mut graphics =
            self.graphics.take().map_or_else(|| Graphics::new(event_loop, &self.window), Ok)?;
        let began = Instant::now();
        // Waiting for the display comes first, so that the frame shows the newest input and the newest tick.
        graphics.presenter.acquire(self.window.inner_size().into());
        self.exchange();
        let mut output =
            graphics.lay_out(&self.window, &mut self.screen, self.started.elapsed(), self.figures.lines());
        self.services.serve(&mut self.screen);
        let wanted = output
            .viewport_output
            .values()
            .map(|viewport| viewport.repaint_delay)
            .chain(self.screen.next_frame())
            .min();
        if let Some(title) = self.services.wanted_picture.take() {
            match graphics.presenter.photograph(&self.screen, &mut output) {
                Ok(picture) => self.services.save_picture(title, picture),
                Err(error) => {
                    self.services.warn(Problem::CannotStore, format!("there is no picture: {error}"))
                }
            }
        }
        let shown = tracing::debug_span!("paint").in_scope(|| {
            graphics
                .presenter
                .paint(self.started.elapsed(), &self.screen, output, || self.window.pre_present_notify())
        })?;

        // A hidden window has no display to wait for.
        let shortest =
            if shown.is_some() { graphics.shortest_frame(&self.window) } else { Duration::from_millis(100) };
        self.timer.plan(began, shortest, wanted);
        if let Some(shown) = shown {
            self.figures.record(&shown, self.services.ticks());
        }
        self.graphics = Some(graphics);
        while self.reported.is_some() && self.reported_retries < self.screen.retries() {
            self.reported_retries += 1;
            crate::terminal::say_json(&serde_json::json!({"retry": self.reported_retries}));
        }
        let place = self.screen.place();
        if self.reported.as_mut().is_some_and(|reported| std::mem::replace(reported, place) != place) {
            crate::terminal::say_json(&match place {
                "result" => serde_json::json!({"screen": place, "standings": self.screen.standings()}),
                _ => serde_json::json!({"screen": place}),
            });
        }
        let wants_fullscreen = self.screen.settings().fullscreen;
        if std::mem::replace(&mut self.is_fullscreen, wants_fullscreen) != wants_fullscreen {
            self.window.set_fullscreen(wants_fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        Ok(())
    }
}
