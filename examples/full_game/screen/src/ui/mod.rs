//! Draws the open menu or the displays of play, and reads keyboard and mouse.

mod chooser;
mod hud;
mod items;
mod map;
mod medal;
mod menus;
mod pairing;
mod pen;
mod pictures;
mod replay;
mod results;
mod room;
mod signs;

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use egui::{Align, ColorImage, Rect, TextureHandle, TextureOptions, vec2};

use self::pen::Pen;
pub(crate) use self::results::{gem_count, medal_key};
use crate::flow::menu::Menu;
use crate::flow::{Activity, Overlay, PlayPhase};
use crate::input::{key_actions, keyboard_steering};
use crate::theme::{self, CANVAS, INK, PAPER, spring};
use crate::{Device, Event, LoadedStage, Screen, Thumbnail};

/// The interface's font, Inter, as a TrueType file.
pub const FONT: &[u8] = damascene_fonts_inter::INTER_VARIABLE;

/// The pictures that the interface has given to egui.
#[derive(Default)]
struct Pictures {
    /// By their names.
    thumbnails: BTreeMap<String, TextureHandle>,
    map: Option<(Arc<ColorImage>, TextureHandle)>,
    /// With the identity of its stage.
    page: Option<(u64, TextureHandle)>,
}

impl Pictures {
    fn thumbnail(&mut self, context: &egui::Context, screen: &Screen, name: &str) -> Option<&TextureHandle> {
        let all =
            screen.catalog.thumbnails.iter().chain(screen.history.pages.iter().map(|page| &page.thumbnail));
        self.thumbnails.retain(|known, _| all.clone().any(|thumbnail| thumbnail.name == *known));
        let thumbnail = all.clone().find(|thumbnail| thumbnail.name == name)?;
        Some(self.thumbnails.entry(name.into()).or_insert_with(|| thumbnail.texture(context)))
    }

    fn page(&mut self, context: &egui::Context, loaded: &LoadedStage, identity: u64) -> &TextureHandle {
        self.page.take_if(|(known, _)| *known != identity);
        &self
            .page
            .get_or_insert_with(|| (identity, Thumbnail::new("page", loaded.texture()).texture(context)))
            .1
    }

    fn map(&mut self, context: &egui::Context, loaded: &LoadedStage) -> &TextureHandle {
        self.map.take_if(|(image, _)| !Arc::ptr_eq(image, &loaded.map));
        let load = || {
            (
                Arc::clone(&loaded.map),
                context.load_texture("map", Arc::clone(&loaded.map), TextureOptions::LINEAR),
            )
        };
        &self.map.get_or_insert_with(load).1
    }
}

/// A [`Screen`]'s menus and displays, in egui. It belongs to one [`Presenter`](crate::Presenter).
pub struct Interface {
    context: egui::Context,
    pictures: Pictures,
    guide: hud::Guide,
    /// The stage that the last frame showed, for the screen; `None` before the first.
    pub(crate) drawn_stage: Option<Weak<LoadedStage>>,
}

impl Default for Interface {
    fn default() -> Self {
        Self::with_font(&egui::FontData::from_static(FONT))
    }
}

impl Interface {
    /// For a program that fetches [`FONT`], and so does not carry it.
    pub fn with_font(font: &egui::FontData) -> Self {
        let context = egui::Context::default();
        context.set_fonts(theme::fonts(font));
        context.set_theme(egui::Theme::Light);
        context.options_mut(|options| options.zoom_with_keyboard = false);
        context.all_styles_mut(|style| {
            // A blinking cursor would keep a menu drawing.
            style.visuals.text_cursor.blink = false;
            style.visuals.text_cursor.stroke = egui::Stroke::new(2.0, theme::DEEP_TEAL);
        });
        Self { context, pictures: Pictures::default(), guide: hud::Guide::default(), drawn_stage: None }
    }

    /// The context, to connect to a window and to give fonts for other scripts to.
    pub fn context(&self) -> &egui::Context {
        &self.context
    }

    /// Zooms so that the interface fits a window of this many logical pixels. Call it before gathering input.
    pub fn fit(&self, width: f32, height: f32) {
        let zoom = (width / CANVAS.x).min(height / CANVAS.y).max(0.2);
        // In steps, so that dragging a window's edge does not draw every glyph anew in every frame.
        self.context.set_zoom_factor((zoom * 32.0).floor() / 32.0);
    }

    /// Gives keyboard and mouse to the screen, moves it on to `now`, and lays it out. `figures` are lines for the
    /// corner, such as frame rates.
    pub fn run(
        &mut self,
        mut input: egui::RawInput,
        screen: &mut Screen,
        now: std::time::Duration,
        figures: &[String],
    ) -> egui::FullOutput {
        // egui's atlas of glyphs is always this wide, so one tall letter would take 16 MB at the device's own limit.
        input.max_texture_side = input.max_texture_side.map(|side| side.min(4096));
        screen.drawn_stage.clone_from(&self.drawn_stage);
        self.context.run_ui(input, |ui| {
            let mut after_typing = Vec::new();
            if ui.ctx().current_pass_index() == 0 {
                after_typing = read_keyboard(ui, screen);
                screen.update(now);
            }
            let pen = Pen(ui.painter().clone());
            let mut canvas = Canvas {
                pen: pen.clone(),
                full: ui.ctx().content_rect(),
                ui,
                menu: screen.menu(),
                screen,
                pictures: &mut self.pictures,
                guide: &mut self.guide,
                clicked: None,
            };
            canvas.draw();
            canvas.pen = pen;
            if canvas.screen.menus.wants_picture {
                return canvas.screen.take_picture();
            }
            canvas.notice();
            canvas.figures(figures);
            canvas.apply_click();
            for action in after_typing {
                screen.handle(Event::Action(Device::Keyboard, action));
                ui.ctx().request_repaint();
            }
        })
    }
}

impl std::fmt::Debug for Interface {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Interface").finish_non_exhaustive()
    }
}

/// Returns the actions that came after text in this frame. They must wait until the field has taken that text.
fn read_keyboard(ui: &egui::Ui, screen: &mut Screen) -> Vec<crate::Action> {
    let mut has_typed = false;
    let mut after_typing = Vec::new();
    let events = ui.input(|input| input.events.clone());
    let is_shared = screen.activity.racers().is_some_and(|racers| racers.contains(&Device::Arrows));
    for event in events {
        match event {
            egui::Event::Key { key, pressed: true, repeat, .. } => {
                if repeat && screen.menus.last_key != Some(key) || screen.rebind(key) {
                    continue;
                }
                screen.menus.last_key = Some(key);
                if key == egui::Key::Enter && is_shared && screen.activity.phase() == Some(PlayPhase::Rolling)
                {
                    screen.handle(Event::Action(Device::Arrows, crate::Action::Jump));
                    continue;
                }
                has_typed |= key == egui::Key::Backspace && screen.is_typing();
                let place = screen.place();
                for action in key_actions(key, repeat, screen.is_typing(), &screen.settings.keys) {
                    if has_typed {
                        after_typing.push(action);
                    } else if screen.place() == place {
                        screen.handle(Event::Action(Device::Keyboard, action));
                    }
                }
            }
            egui::Event::Text(text) | egui::Event::Paste(text) if !text.trim().is_empty() => {
                screen.begin_typing();
                has_typed = screen.is_typing();
            }
            egui::Event::PointerButton { pressed: true, .. }
                if screen.activity.phase() == Some(PlayPhase::Opening) =>
            {
                screen.handle(Event::Action(Device::Keyboard, crate::Action::Confirm));
            }
            _ => {}
        }
    }
    let [own, arrows] = ui.input(|input| keyboard_steering(input, &screen.settings.keys, is_shared));
    screen.set_steering(Device::Keyboard, own);
    screen.set_steering(Device::Arrows, arrows);
    after_typing
}

/// What every part of the interface draws with.
struct Canvas<'a> {
    ui: &'a mut egui::Ui,
    pen: Pen,
    full: Rect,
    menu: Menu,
    /// The item that was clicked, with the step of a click on its value. It waits until all is drawn.
    clicked: Option<((usize, usize), Option<isize>)>,
    screen: &'a mut Screen,
    pictures: &'a mut Pictures,
    guide: &'a mut hud::Guide,
}

impl Canvas<'_> {
    fn draw(&mut self) {
        let is_outlined = self.screen.has_own_menus && self.screen.outline().is_some();
        match (self.screen.overlay(), &self.screen.activity) {
            (None, Activity::Playing(_, PlayPhase::Paused)) if is_outlined => self.map_marks(),
            _ if is_outlined => {}
            (Some(Overlay::Connect(_)), _) => self.connect(),
            (Some(Overlay::Calibrate(_)), _) => self.calibrate(),
            (Some(Overlay::Settings), _) => self.list("settings", 660.0, 42.0),
            (Some(Overlay::Controls), _) => self.list("controls", 660.0, 46.0),
            (Some(Overlay::Buttons(_)), _) => self.list("gamepad", 620.0, 46.0),
            (Some(Overlay::GiveUp), _) => self.list("give-up-question", 560.0, 46.0),
            (Some(Overlay::DeadLink), _) => self.dead_link(),
            (Some(Overlay::Stages(_)), _) => self.list("choose-stage", 560.0, 54.0),
            (Some(Overlay::Photo), _) => self.photo(),
            (Some(Overlay::Card), _) => self.result_card(),
            (Some(Overlay::Keys(_)), _) => self.list("keys", 560.0, 46.0),
            (Some(Overlay::Spelling { is_address }), _) => {
                self.list(if is_address { "enter-address" } else { "your-name-hint" }, 760.0, 54.0)
            }
            (_, Activity::Title) => self.title(),
            (_, Activity::Lobby(_)) => self.lobby(),
            (_, Activity::Room(..)) => self.room(),
            (_, Activity::Choosing { failure, .. }) => {
                self.chooser(failure.as_ref().map(|failure| failure.reason.clone()))
            }
            (_, &Activity::Loading { progress, .. }) => self.building(progress),
            (_, Activity::Playing(_, PlayPhase::Opening)) => self.opening(),
            (_, Activity::Playing(_, PlayPhase::Paused)) => self.paused(),
            (_, &Activity::Playing(_, PlayPhase::Portal(index))) => self.portal(index),
            (_, Activity::Playing(..)) => self.play(),
            (_, Activity::Watching(_)) => self.replay(),
            (_, Activity::Results(_)) => self.result(),
            (_, &Activity::NameEntry { score }) => self.name_entry(score),
            (_, Activity::Ranking { board, entries, .. }) => {
                self.ranking(*board, entries.as_ref().map(Vec::len))
            }
        }
    }

    fn word(&self, key: &str) -> String {
        self.screen.words.get(key)
    }

    /// From 0 to 1 as something springs in, `delay` seconds after the menu opened.
    fn entrance(&self, delay: f32) -> f32 {
        if self.screen.settings.reduced_motion {
            1.0
        } else {
            spring((self.screen.menus.dwell - delay) / 0.35)
        }
    }

    /// Springs a panel in at `rect`, and returns the room inside it.
    fn panel_at(&mut self, rect: Rect) -> Rect {
        let share = self.entrance(0.0);
        let rect = rect.translate(vec2(0.0, 36.0 * (1.0 - share)));
        self.pen = self.pen.faded(share * 1.5);
        self.pen.panel(rect);
        rect.shrink2(vec2(30.0, 22.0))
    }

    fn panel(&mut self, width: f32, height: f32) -> Rect {
        self.panel_at(Rect::from_center_size(self.full.center() - vec2(0.0, 4.0), vec2(width, height)))
    }

    fn notice(&self) {
        let Some((text, _)) = self.screen.notice.as_ref().filter(|_| !self.screen.has_own_menus) else {
            return;
        };
        let width = self.pen.measure(text, theme::regular(16.0)).x + 2.0;
        let size = vec2(width.min(760.0), 20.0 * (width / 720.0).ceil().min(4.0));
        let rect = Rect::from_center_size(self.full.center_top() + vec2(0.0, 22.0 + size.y / 2.0), size);
        self.pen.0.rect_filled(rect.expand2(vec2(18.0, 10.0)), 14.0, INK);
        self.pen.paragraph(rect, Align::Center, text, 16.0, PAPER);
    }

    fn figures(&self, lines: &[String]) {
        if !lines.is_empty() {
            let rect = Rect::from_min_size(
                self.full.left_top() + vec2(26.0, 164.0),
                vec2(280.0, 17.0 * lines.len() as f32),
            );
            self.pen.0.rect_filled(rect.expand(10.0), 10.0, INK.gamma_multiply(0.85));
            self.pen.paragraph(rect, Align::Min, &lines.join("\n"), 14.0, PAPER);
        }
    }
}
