//! The game as the page drives it.

use std::sync::Arc;
use std::time::Duration;

use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;
use wwm_game_screen::sound::Mixer;
use wwm_game_screen::{
    Event, Gpu, Interface, Invitation, Level, PhoneNews, Presenter, Request, RoomKind, Screen, Settings,
};
use wwm_game_sim::Parcel;
use wwm_netproto::Payload;

use crate::link::Link;
use crate::page::{Page, report};

/// A screen, its picture and its sound. Times are milliseconds of `performance.now()`.
#[wasm_bindgen]
pub struct Guest {
    screen: Screen,
    pub(crate) presenter: Presenter,
    /// For the next frame.
    pub(crate) events: Vec<egui::Event>,
    mixer: Mixer,
    link: Link,
    page: Page,
    is_visible: bool,
    is_focused: bool,
}

fn time(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default()
}

/// A host looks for these bytes in the build, to know that it matches.
#[wasm_bindgen]
pub fn edition() -> String {
    wwm_game_screen::EDITION.into()
}

#[wasm_bindgen]
impl Guest {
    /// `settings` are what the page was last given to save, if anything.
    pub async fn start(
        page: Page,
        canvas: HtmlCanvasElement,
        font: Vec<u8>,
        settings: String,
        locale: String,
        sample_rate: u32,
    ) -> Result<Guest, JsError> {
        std::panic::set_hook(Box::new(|panic| report(&panic.to_string())));
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let gpu = Gpu::open(&instance, Some(&surface), report).await?;
        let interface = Interface::with_font(&egui::FontData::from_owned(font));
        interface.context().add_glyph_rasterizer(crate::glyphs::rasterizer());
        let settings = Settings::from_json(&settings).unwrap_or_default();
        Ok(Self {
            screen: Screen::new(settings, &locale).for_guest(),
            presenter: Presenter::new(gpu, surface, interface, None)?,
            events: Vec::new(),
            mixer: Mixer::new(sample_rate),
            link: Link::NEW,
            page,
            is_visible: true,
            is_focused: true,
        })
    }

    /// A stage, as a host sends it, for the autopilot to play behind the title.
    #[wasm_bindgen(js_name = setBackdrop)]
    pub fn set_backdrop(&mut self, parcel: &[u8]) -> Result<(), JsError> {
        self.screen.handle(Event::Backdrop(Arc::new(Level::of_parcel(&Parcel::read(parcel)?)?)));
        Ok(())
    }

    /// Whether the tab can be seen, and whether it gets the keys.
    #[wasm_bindgen(js_name = setPresence)]
    pub fn set_presence(&mut self, is_visible: bool, is_focused: bool) {
        (self.is_visible, self.is_focused) = (is_visible, is_focused);
        self.screen.handle(Event::Focus(is_visible));
        self.events.push(egui::Event::WindowFocused(is_focused));
        if !is_focused {
            // No frame may come to notice that the keys were let go.
            self.screen.set_steering(wwm_game_screen::Device::Keyboard, Default::default());
        }
    }

    /// Enters a room, as the title's buttons do.
    #[wasm_bindgen(js_name = enterRoom)]
    pub fn enter_room(&mut self, is_own: bool) {
        if let Ok(token) = self.page.enter_room(is_own).try_into() {
            self.screen.join_room(token, if is_own { RoomKind::Own } else { RoomKind::Shared });
            self.link = Link::NEW;
        }
    }

    /// The room's socket has opened.
    pub fn opened(&mut self) {
        self.screen.room_client().into_iter().for_each(|client| self.link.opened(client));
    }

    /// It has brought a message.
    pub fn received(&mut self, now: f64, bytes: &[u8]) {
        if let Some(client) = self.screen.room_client()
            && let Err(error) = client.receive(time(now), bytes)
        {
            self.link.fail(time(now), client, &self.page, &error.to_string());
        }
    }

    /// It has closed, or has failed to open.
    pub fn closed(&mut self, now: f64) {
        if let Some(client) = self.screen.room_client() {
            self.link.fail(time(now), client, &self.page, "the host cannot be reached");
        }
    }

    /// How phones join.
    pub fn invite(&mut self, link: &str, code: &str) {
        self.screen.handle(Event::Invitation(Ok(Invitation::new(link, code))));
    }

    /// Why they cannot.
    pub fn withdraw(&mut self, reason: String) {
        self.screen.handle(Event::Invitation(Err(reason)));
    }

    /// A phone has sent `text`, or with none has lost its connection.
    pub fn phone(&mut self, peer: f64, text: Option<String>) {
        self.screen.handle(Event::Phone(peer as u64, text.map_or(PhoneNews::Lost, PhoneNews::Message)));
    }

    /// Passes news and requests between the screen and the page. A hidden tab gets no frames, so this also plays
    /// the match on. Returns whether a frame is wanted.
    pub fn exchange(&mut self, now: f64) -> bool {
        let now = time(now);
        let has_news =
            self.screen.tend_phones(now) | self.screen.follow_room(now, self.link.trouble.as_deref());
        if !self.is_visible {
            self.screen.update(now);
        }
        self.screen.send_input();
        self.serve(now) || has_news || self.screen.is_animating()
    }

    /// Draws into a canvas of these CSS pixels, each `density` of its own. Returns the milliseconds until the next
    /// frame is wanted, if one is.
    pub fn frame(&mut self, now: f64, width: f32, height: f32, density: f32) -> Result<Option<f64>, JsError> {
        self.exchange(now);
        let now = time(now);
        self.presenter.acquire([width, height].map(|side| (side * density).round() as u32));
        let max_texture_side = Some(self.presenter.max_texture_side());
        let interface = self.presenter.interface();
        interface.fit(width, height);
        let size = egui::vec2(width, height) / interface.context().zoom_factor();
        let mut input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size)),
            max_texture_side,
            time: Some(now.as_secs_f64()),
            events: std::mem::take(&mut self.events),
            focused: self.is_focused,
            ..Default::default()
        };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(density);
        let output = interface.run(input, &mut self.screen, now, &[]);
        let soon = self.serve(now).then_some(Duration::ZERO);
        let delays = output.viewport_output.values().map(|viewport| viewport.repaint_delay);
        let wanted = delays.chain(self.screen.next_frame()).chain(soon).min();
        self.presenter.paint(now, &self.screen, output, || ())?;
        Ok(wanted.filter(|wanted| wanted.as_secs() < 3600).map(|wanted| wanted.as_secs_f64() * 1000.0))
    }

    /// The next `frames` of sound, left and right in turn.
    pub fn sound(&mut self, frames: usize) -> Vec<f32> {
        let mut samples = vec![0.0; 2 * frames];
        self.mixer.render(&mut samples);
        samples
    }

    /// Where the player is, in the words that `full_game --json` prints.
    pub fn place(&self) -> String {
        self.screen.place().into()
    }

    /// The players of the match that is shown, as JSON, best first.
    pub fn standings(&self) -> String {
        self.screen.standings().to_string()
    }

    /// Whether the player has chosen the full screen.
    #[wasm_bindgen(js_name = wantsFullscreen)]
    pub fn wants_fullscreen(&self) -> bool {
        self.screen.settings().fullscreen
    }

    /// Whether the display must not sleep.
    #[wasm_bindgen(js_name = wantsAwake)]
    pub fn wants_awake(&self) -> bool {
        self.screen.wants_display_awake()
    }
}

impl Guest {
    /// Returns whether an answer has changed the picture.
    fn serve(&mut self, now: Duration) -> bool {
        let mut has_answered = false;
        self.mixer.set_soundscape(self.screen.soundscape());
        while let Some(request) = self.screen.poll_request() {
            has_answered |= matches!(request, Request::Unpack(_) | Request::EnterRoom(_));
            match request {
                Request::Unpack(parcel) => self.screen.handle(match Level::of_parcel(&parcel) {
                    Ok(level) => Event::Level { level: Arc::new(level), count: 1 },
                    Err(error) => Event::Failed(format!("the host's stage: {error}")),
                }),
                Request::EnterRoom(kind) => self.enter_room(kind == RoomKind::Own),
                Request::LeftRoom(mut remote) => {
                    remote.client().leave();
                    std::iter::from_fn(|| remote.client().poll_transmit(now))
                        .for_each(|bytes| self.page.send(bytes));
                    self.page.leave_room();
                }
                Request::TellPhone(peer, text) => self.page.tell_phone(peer as f64, &text),
                Request::SaveSettings(settings) => self.page.save_settings(&settings.to_file()),
                Request::Sound(sound) if self.is_visible => self.mixer.play(sound),
                Request::Report(failure) => report(&failure),
                _ => {}
            }
        }
        self.screen.room_client().into_iter().for_each(|client| self.link.pump(now, client, &self.page));
        has_answered
    }
}

impl std::fmt::Debug for Guest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Guest").field("link", &self.link).finish_non_exhaustive()
    }
}
