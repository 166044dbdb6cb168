//! The lobby of a room on another machine.

use egui::{Align, Align2, Rect, pos2, vec2};
use wwm_game_sim::Stance;

use super::Canvas;
use super::pen::{take_bottom, take_left, take_top};
use super::theme::{EDGE, GREEN, INK, MIST, PAPER, RED, SOFT_INK, TEAL, darker, heavy};

const LINES: usize = 8;

impl Canvas<'_> {
    pub(super) fn room(&mut self) {
        let mut room = self.panel(940.0, 640.0);
        self.pen.heading(take_top(&mut room, 44.0, 12.0), &self.word("lobby"));
        let mut preview = take_left(&mut room, 330.0, 30.0);
        self.footer(&mut room);
        if self.menu.rows.len() > 1 {
            self.row(take_bottom(&mut room, 44.0, 10.0), 1);
            self.row(take_bottom(&mut room, 56.0, 10.0), 0);
        }
        let (Some(online), pen) = (&self.screen.online, &self.pen) else { return };
        let (status, colour) = match (&online.trouble, online.remote.lobby(), online.level()) {
            (Some(reason), ..) => {
                (self.screen.words.with("link-down", [("reason", reason.as_str().into())]), darker(RED))
            }
            (_, None, _) => (self.word("connecting"), SOFT_INK),
            (_, _, None) => (self.word("fetching"), SOFT_INK),
            _ if online.remote.state().is_some() => (self.word("race-under-way"), SOFT_INK),
            _ => (self.word("room-hint"), SOFT_INK),
        };
        pen.paragraph(take_bottom(&mut preview, 98.0, 10.0), Align::Center, &status, 16.0, colour);
        let Some(lobby) = online.remote.lobby() else { return };
        pen.line(take_top(&mut preview, 30.0, 8.0), Align2::CENTER_CENTER, &lobby.title, heavy(22.0), INK);
        pen.0.rect_filled(preview, 14.0, MIST);
        if let Some(level) = online.level() {
            let map = self.pictures.map(self.ui.ctx(), level);
            let size = map.resolution_vec2()
                * ((preview.size() - vec2(24.0, 24.0)) / map.resolution_vec2()).min_elem();
            pen.0.image(
                map.id(),
                Rect::from_center_size(preview.center(), size),
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                PAPER,
            );
        }
        // Whoever is beyond the last line still sees themselves.
        let skipped = (lobby.you as usize + 1).saturating_sub(LINES);
        for (index, member) in lobby.members.iter().enumerate().skip(skipped).take(LINES) {
            let rect = take_top(&mut room, 40.0, 4.0);
            pen.0.rect_filled(
                rect,
                12.0,
                if index == lobby.you as usize { MIST.lerp_to_gamma(TEAL, 0.2) } else { MIST },
            );
            let (key, colour) = match member.stance() {
                _ if !member.connected => ("stance-away", RED),
                Stance::Ready => ("ready", GREEN),
                Stance::Watching => ("stance-watching", SOFT_INK),
                Stance::Waiting => ("stance-waiting", EDGE),
            };
            let mut line = rect.shrink2(vec2(12.0, 0.0));
            pen.ball(take_left(&mut line, 24.0, 10.0).center(), 11.0, colour);
            let (name, stance) = line.split_left_right_at_fraction(0.64);
            pen.line(
                name,
                Align2::LEFT_CENTER,
                &self.screen.words.name(&member.name, index),
                heavy(19.0),
                INK,
            );
            pen.caption(stance, Align2::RIGHT_CENTER, &self.word(key));
        }
    }
}
