//! The chooser and its cards.

use egui::{Align, Align2, Rect, Stroke, pos2, vec2};

use super::Canvas;
use super::pen::{take_bottom, take_left, take_top};
use crate::flow::chooser::{CARDS_IN_ROW, Card, Shelf};
use crate::theme::{EDGE, INK, PAPER, PINK, RED, SOFT_INK, darker, heavy, regular};
use crate::words::stopwatch;

impl Canvas<'_> {
    pub(super) fn chooser(&mut self, failure: Option<String>) {
        let mut room = self.panel(1030.0, 650.0);
        self.rows(&mut room, [0], 48.0, 14.0);
        self.row(take_bottom(&mut room, 48.0, 4.0), self.menu.rows.len() - 1);
        let note = take_bottom(&mut room, 40.0, 4.0);
        let field = self.menu.rows.len() - 2;
        self.row(take_bottom(&mut room, 52.0, 12.0), field);
        let is_own = self.screen.menus.shelf == Shelf::Own;
        for row in 1..field {
            let height = if !is_own {
                186.0
            } else if row == 1 {
                230.0
            } else {
                44.0
            };
            let rect = take_top(&mut room, height, 12.0);
            let share = self.menu.rows[row].len() as f32 / CARDS_IN_ROW as f32;
            self.row(rect.with_max_x(rect.left() + (rect.width() + 12.0) * share - 12.0), row);
        }
        if is_own {
            let key = if field == 1 { "no-pages" } else { "kept-hint" };
            self.pen.paragraph(
                room.translate(vec2(0.0, 20.0)),
                Align::Center,
                &self.word(key),
                18.0,
                SOFT_INK,
            );
        }
        let hint = if self.screen.catalog.can_capture || self.screen.capabilities.pick_files {
            "drop-hint"
        } else {
            "no-browser"
        };
        let (text, colour) = failure.map_or((self.word(hint), SOFT_INK), |reason| (reason, darker(RED)));
        self.pen.paragraph(note, Align::Center, &text, 15.0, colour);
    }

    pub(super) fn card(&mut self, rect: Rect, card: &Card, label: &str) {
        let pen = &self.pen;
        let mut frame = rect.shrink(7.0);
        let mut line = take_bottom(&mut frame, 18.0, 0.0);
        pen.left(take_bottom(&mut frame, 24.0, 3.0), label, heavy(16.0), INK);
        for medal in card.medals.iter().take(4) {
            let centre = take_left(&mut line, 16.0, 2.0).center();
            match medal {
                Some(medal) => pen.medal(centre, 8.0, *medal),
                None => _ = pen.0.circle_stroke(centre, 6.5, Stroke::new(1.5, SOFT_INK.gamma_multiply(0.5))),
            }
        }
        if let Some(seconds) = card.seconds {
            pen.line(line, Align2::RIGHT_CENTER, &stopwatch(seconds), regular(15.0), INK);
        }
        let shape = egui::epaint::RectShape::filled(frame, 7.0, PAPER);
        pen.0.add(match self.pictures.thumbnail(self.ui.ctx(), self.screen, &card.picture) {
            Some(texture) => {
                let shown = frame.size() / frame.size().max_elem();
                shape.with_texture(texture.id(), Rect::from_min_size(pos2(0.0, 0.0), shown))
            }
            None => shape,
        });
        if let Some(stars) = card.stars {
            let mut tag = Align2::RIGHT_BOTTOM.align_size_within_rect(vec2(66.0, 18.0), frame.shrink(4.0));
            pen.0.rect_filled(tag, 9.0, PAPER);
            tag.min.x += 5.5;
            for level in 0..5 {
                pen.gem(
                    take_left(&mut tag, 11.0, 0.0).center(),
                    6.5,
                    if level < stars { PINK } else { EDGE },
                );
            }
        }
    }
}
