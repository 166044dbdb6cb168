//! The game as the page drives it.

use std::sync::Arc;
use std::time::Duration;

use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;
use wwm_game_screen::{
    Capabilities, Event, Gpu, Interface, Invitation, KeptPage, LoadedStage, PhoneEvent, Presenter, RoomKind,
    Screen, Settings, Thumbnail,
};

use crate::page::{Page, report};
use crate::shell::Shell;

/// By how much the displays of play still fit when they are enlarged, across and down.
const COMPACT_ZOOM: [f32; 2] = [1.75, 1.35];

/// A screen, its picture and its sound. Times are milliseconds of `performance.now()`.
#[wasm_bindgen]
pub struct Guest {
    pub(crate) screen: Screen,
    pub(crate) presenter: Presenter,
    /// For the next frame.
    pub(crate) events: Vec<egui::Event>,
    pub(crate) shell: Shell,
    /// What a site has told of its pages so far.
    pub(crate) thumbnails: Vec<(String, Thumbnail)>,
    pub(crate) kept: Vec<KeptPage>,
    is_focused: bool,
}

fn time(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default()
}

/// A host looks for these bytes in the build, to know that it matches.
#[wasm_bindgen]
pub fn build_id() -> String {
    wwm_game_screen::BUILD_ID.into()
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
        has_host: bool,
    ) -> Result<Guest, JsError> {
        std::panic::set_hook(Box::new(|panic| report(&panic.to_string())));
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let gpu = Gpu::open(&instance, Some(&surface), report).await?;
        let interface = Interface::with_font(&egui::FontData::from_owned(font));
        interface.context().add_glyph_rasterizer(crate::glyphs::rasterizer());
        let settings = Settings::from_json(&settings).unwrap_or_default();
        Ok(Self {
            screen: Screen::new(settings, &locale).with_capabilities(if has_host {
                Capabilities::HOSTED
            } else {
                Capabilities::SITE
            }),
            presenter: Presenter::new(gpu, surface, interface, None)?,
            events: Vec::new(),
            shell: Shell::new(page, sample_rate),
            thumbnails: Vec::new(),
            kept: Vec::new(),
            is_focused: true,
        })
    }

    /// A stage has been unpacked: for the room, or for the autopilot to play behind the title.
    pub fn unpacked(&mut self, bytes: &[u8], is_backdrop: bool) {
        match LoadedStage::from_message(bytes).map(Arc::new) {
            Ok(stage) if is_backdrop => self.screen.handle(Event::Backdrop(stage)),
            Ok(stage) => self.screen.handle(Event::Stage(stage, 1)),
            Err(error) => self.failed(&error.to_string()),
        }
    }

    /// A stage could not be unpacked.
    pub fn failed(&mut self, reason: &str) {
        self.screen.handle(Event::Failed(format!("the host's stage: {reason}")));
    }

    /// A message from the match in the worker.
    #[wasm_bindgen(js_name = fromMatch)]
    pub fn hear_match(&mut self, bytes: Vec<u8>) {
        self.screen.handle(Event::Received(bytes));
    }

    /// The worker has ended a match, and gives its recording unless nothing was played.
    #[wasm_bindgen(js_name = matchEnded)]
    pub fn match_ended(&mut self, recording: Option<Vec<u8>>) {
        self.shell.take_recording(&mut self.screen, recording.as_deref());
    }

    /// Offers the room a picture's file.
    pub fn offer(&mut self, file: Vec<u8>) {
        self.screen.handle(Event::Screenshot(file));
    }

    /// Whether the tab can be seen, and whether it gets the keys.
    #[wasm_bindgen(js_name = setPresence)]
    pub fn set_presence(&mut self, is_visible: bool, is_focused: bool) {
        self.shell.is_visible = is_visible;
        self.is_focused = is_focused;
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
        self.shell.enter_room(&mut self.screen, if is_own { RoomKind::Own } else { RoomKind::Shared });
    }

    /// The room's socket has opened.
    pub fn opened(&mut self) {
        if let Some(client) = self.screen.room_client() {
            self.shell.link.opened(client);
        }
    }

    /// The room's socket has brought a message.
    pub fn received(&mut self, now: f64, bytes: &[u8]) {
        if let Some(client) = self.screen.room_client() {
            self.shell.link.receive(time(now), client, bytes);
        }
    }

    /// A datagram has come from the room. A faulty one is dropped.
    #[wasm_bindgen(js_name = receivedDatagram)]
    pub fn received_datagram(&mut self, now: f64, bytes: &[u8]) {
        if let Some(client) = self.screen.room_client() {
            client.receive_datagram(time(now), bytes).ok();
        }
    }

    /// The room's socket has closed, or has failed to open.
    pub fn closed(&mut self, now: f64) {
        if let Some(client) = self.screen.room_client() {
            self.shell.link.closed(time(now), client, "the host cannot be reached");
        }
    }

    /// How phones join.
    pub fn invite(&mut self, link: &str, code: &str) {
        self.screen.handle(Event::Invitation(Ok(Invitation::new(link, code))));
    }

    /// Why phones cannot join.
    pub fn withdraw(&mut self, reason: String) {
        self.screen.handle(Event::Invitation(Err(reason)));
    }

    /// A phone has sent `text`, or with none has lost its connection.
    pub fn phone(&mut self, peer: f64, text: Option<String>) {
        self.screen.handle(Event::Phone(peer as u64, text.map_or(PhoneEvent::Lost, PhoneEvent::Message)));
    }

    /// A phone will not come back.
    #[wasm_bindgen(js_name = phoneLeft)]
    pub fn phone_left(&mut self, peer: f64) {
        self.screen.handle(Event::Phone(peer as u64, PhoneEvent::Left));
    }

    /// Passes events and requests between the screen and the page. A hidden tab gets no frames, so this also follows
    /// the match. Returns whether a frame is wanted.
    pub fn exchange(&mut self, now: f64) -> bool {
        let now = time(now);
        let has_changed =
            self.screen.tend_phones(now) | self.screen.follow_room(now, self.shell.link.error());
        if !self.shell.is_visible {
            self.screen.update(now);
        }
        self.screen.send_input();
        self.shell.serve(now, &mut self.screen);
        has_changed || self.screen.is_animating()
    }

    /// Draws into a canvas of these CSS pixels, each `density` of its own. Returns the milliseconds until the next
    /// frame is wanted, if one is.
    pub fn frame(&mut self, now: f64, width: f32, height: f32, density: f32) -> Result<Option<f64>, JsError> {
        self.exchange(now);
        let now = time(now);
        self.presenter.acquire([width, height].map(|side| (side * density).round() as u32));
        let max_texture_side = Some(self.presenter.max_texture_side());
        let interface = self.presenter.interface();
        let [wider, taller] = if self.screen.is_compact() { COMPACT_ZOOM } else { [1.0; 2] };
        interface.fit(width * wider, height * taller);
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
        self.shell.serve(now, &mut self.screen);
        let delays = output.viewport_output.values().map(|viewport| viewport.repaint_delay);
        let wanted = delays.chain(self.screen.next_frame()).min();
        self.presenter.paint(now, &self.screen, output, || ())?;
        Ok(wanted.filter(|wanted| wanted.as_secs() < 3600).map(|wanted| wanted.as_secs_f64() * 1000.0))
    }

    /// The next `frames` of sound, left and right in turn.
    pub fn sound(&mut self, frames: usize) -> Vec<f32> {
        let mut samples = vec![0.0; 2 * frames];
        self.shell.mixer.render(&mut samples);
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

impl std::fmt::Debug for Guest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Guest").field("link", &self.shell.link).finish_non_exhaustive()
    }
}
