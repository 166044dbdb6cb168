//! Draws a menu's items, and lets the mouse work them.

use egui::{Align2, Rect, Sense, Stroke, StrokeKind, Vec2, vec2};

use super::Canvas;
use super::pen::{Pen, take_bottom, take_left, take_top};
use crate::flow::menu::{Choice, Item, Look};
use crate::theme::{
    DEEP_TEAL, EDGE, GREEN, INK, MIST, PAPER, SOFT_INK, TEAL, YELLOW, darker, heavy, regular,
};
use crate::words::stopwatch;
use crate::{Device, Entry};

const GAP: f32 = 12.0;

impl Canvas<'_> {
    /// Stacks these rows of the menu from the top of `area`, and takes that room from it.
    pub(super) fn rows(
        &mut self,
        area: &mut Rect,
        rows: impl IntoIterator<Item = usize>,
        height: f32,
        gap: f32,
    ) {
        for row in rows {
            self.row(take_top(area, height, gap), row);
        }
    }

    /// Puts the menu's last row at the bottom of `area`.
    pub(super) fn footer(&mut self, area: &mut Rect) {
        self.row(take_bottom(area, 48.0, 16.0), self.menu.rows.len().saturating_sub(1));
    }

    pub(super) fn row(&mut self, mut rect: Rect, row: usize) {
        let items = self.menu.rows.get(row).cloned().unwrap_or_default();
        let width = (rect.width() + GAP) / items.len() as f32 - GAP;
        for (column, item) in items.iter().enumerate() {
            self.item(take_left(&mut rect, width, GAP), (row, column), item);
        }
    }

    fn item(&mut self, rect: Rect, at: (usize, usize), item: &Item) {
        let has_focus = self.screen.menus.focus == at;
        let face = match item.look {
            Look::Field => PAPER,
            _ if has_focus => YELLOW,
            Look::Primary | Look::Tab(true) => DEEP_TEAL,
            Look::Toggle(true) => MIST.lerp_to_gamma(GREEN, 0.4),
            Look::Entry(Entry { is_latest: true, .. }, _) => MIST.lerp_to_gamma(TEAL, 0.2),
            _ => MIST,
        };
        let side = if face == YELLOW || face == DEEP_TEAL { darker(face) } else { EDGE };
        let ink = if face == DEEP_TEAL { PAPER } else { INK };
        let lift = if has_focus && item.look != Look::Field { 2.0 } else { 0.0 };
        let top = rect.with_max_y(rect.bottom() - 4.0).translate(vec2(0.0, -lift));
        let pen = self.pen.clone();
        pen.slab(top, 12.0, (face, side), 4.0 + lift);

        let inner = top.shrink2(vec2(14.0, 0.0));
        let (label, value) =
            inner.split_left_right_at_fraction(if rect.width() < 300.0 { 0.48 } else { 0.54 });
        match &item.look {
            Look::Plain | Look::Primary | Look::Tab(_) => {
                let size = (rect.height() * 0.38).min(23.0);
                pen.centered(top.shrink2(vec2(8.0, 0.0)), &item.label, heavy(size), ink);
            }
            Look::Value(text) | Look::Slider(text, _) | Look::Key(text) => {
                pen.left(label, &item.label, regular(18.0), ink);
                draw_value(&pen, value, text, &item.look);
            }
            Look::Field => self.field(top, has_focus, &item.label),
            Look::Card(card) => self.card(top, card, &item.label),
            Look::Record(records) => {
                let mut line = inner;
                if let Some(seconds) = records.seconds {
                    pen.right(line, &stopwatch(seconds), regular(17.0), ink);
                    line.max.x -= 100.0;
                }
                if let Some(medal) = records.medal {
                    pen.medal(line.right_center() + vec2(16.0, 0.0), 10.0, medal);
                }
                pen.centered(line, &item.label, heavy(18.0), ink);
            }
            &Look::Toggle(is_on) => {
                let mut line = inner;
                let centre = take_left(&mut line, 28.0, 6.0).center();
                pen.0.circle(centre, 13.0, if is_on { GREEN } else { PAPER }, Stroke::new(2.0, INK));
                if is_on {
                    let tick =
                        [vec2(-6.0, 0.0), vec2(-2.0, 5.0), vec2(6.0, -5.0)].map(|offset| centre + offset);
                    pen.0.line(tick.into(), Stroke::new(3.5, PAPER));
                }
                pen.centered(line, &item.label, heavy(21.0), ink);
            }
            Look::Entry(entry, rank) => self.ranking_line(inner, entry, *rank),
        }
        self.listen(rect, at, item, value);
    }

    fn listen(&mut self, rect: Rect, at: (usize, usize), item: &Item, value: Rect) {
        let (pointer, has_moved, has_clicked) = self.ui.input(|input| {
            (input.pointer.latest_pos(), input.pointer.delta() != Vec2::ZERO, input.pointer.primary_clicked())
        });
        let Some(pointer) = pointer.filter(|&pointer| rect.contains(pointer)) else { return };
        if has_clicked || has_moved && !self.screen.is_typing() {
            self.screen.set_focus(at);
        }
        if item.look == Look::Field {
            return;
        }
        self.ui
            .interact(rect, self.ui.scope_id().with(at), Sense::CLICK)
            .on_hover_cursor(egui::CursorIcon::PointingHand);
        if has_clicked {
            let is_on_value =
                matches!(item.look, Look::Value(_) | Look::Slider(..)) && value.contains(pointer);
            self.clicked =
                Some((at, is_on_value.then_some(if pointer.x < value.center().x { -1 } else { 1 })));
        }
    }

    pub(super) fn apply_click(&mut self) {
        let Some((at, step)) = self.clicked else { return };
        self.screen.devices.current = Device::Keyboard;
        match (self.menu.get(at).map(|item| &item.choice), step) {
            (Some(&Choice::Change(setting)), Some(step)) => self.screen.change(setting, step, false),
            _ => self.screen.activate(at),
        }
        self.ui.ctx().request_repaint();
    }

    fn field(&mut self, rect: Rect, has_focus: bool, hint: &str) {
        let rim = if has_focus { Stroke::new(3.5, YELLOW) } else { Stroke::new(2.0, EDGE) };
        self.pen.0.rect_stroke(rect, 12.0, rim, StrokeKind::Inside);
        let inner = rect.shrink2(vec2(18.0, 0.0));
        if self.screen.menus.text.is_empty() {
            self.pen.left(inner, hint, regular(20.0), SOFT_INK);
        }
        let most = if self.screen.takes_address() { 4096 } else { wwm_game_sim::MAX_NAME };
        if !self.screen.takes_address() {
            let count = self.screen.menus.text.chars().count();
            self.pen.caption(inner, Align2::RIGHT_CENTER, &format!("{count} / {most}"));
        }
        // Before the field runs, so that it gets this frame's keys.
        let id = egui::Id::unique(("field", self.screen.place()));
        self.ui.memory_mut(|memory| match (has_focus, memory.has_focus(id)) {
            (true, false) => memory.request_focus(id),
            (false, true) => memory.surrender_focus(id),
            _ => {}
        });
        let edit = egui::TextEdit::singleline(&mut self.screen.menus.text)
            .id(id)
            .font(regular(21.0))
            .text_color(INK)
            .frame(egui::Frame::NONE)
            .align(Align2::LEFT_CENTER)
            .char_limit(most)
            .return_key(None)
            .lock_focus(true);
        self.ui.put(inner, edit);
    }

    fn ranking_line(&self, mut rect: Rect, entry: &Entry, rank: Option<usize>) {
        let pen = &self.pen;
        let rank = rank.map_or(String::new(), |rank| rank.to_string());
        pen.right(take_left(&mut rect, 36.0, 12.0), &rank, heavy(20.0), SOFT_INK);
        let name = if entry.name.is_empty() { self.screen.words.get("nameless") } else { entry.name.clone() };
        pen.left(take_left(&mut rect, 170.0, 12.0), &name, heavy(19.0), INK);
        let width = rect.width() - 270.0;
        pen.left(take_left(&mut rect, width, 8.0), &entry.title, regular(16.0), SOFT_INK);
        let medal = take_left(&mut rect, 24.0, 0.0);
        if let Some(own) = entry.medal {
            pen.medal(medal.center(), 10.0, own);
        }
        let time =
            if entry.is_finished { stopwatch(entry.seconds) } else { self.screen.words.get("unfinished") };
        pen.right(take_left(&mut rect, 104.0, 0.0), &time, regular(17.0), SOFT_INK);
        pen.right(take_left(&mut rect, 100.0, 0.0), &entry.score.to_string(), heavy(21.0), INK);
        pen.arrow(rect.right_center() - vec2(8.0, 0.0), Vec2::RIGHT, 7.0, DEEP_TEAL);
    }
}

fn draw_value(pen: &Pen, rect: Rect, text: &str, look: &Look) {
    let mut middle = rect.shrink2(vec2(22.0, 0.0));
    if !matches!(look, Look::Key(_)) {
        pen.arrow(rect.left_center() + vec2(7.0, 0.0), Vec2::LEFT, 7.0, DEEP_TEAL);
        pen.arrow(rect.right_center() - vec2(7.0, 0.0), Vec2::RIGHT, 7.0, DEEP_TEAL);
    }
    if let Look::Slider(_, share) = *look {
        let width = middle.width() - 66.0;
        let bar = take_left(&mut middle, width, 6.0);
        pen.bar(Rect::from_center_size(bar.center(), vec2(bar.width(), 10.0)), share, DEEP_TEAL);
    }
    pen.centered(middle, text, heavy(17.0), INK);
}
