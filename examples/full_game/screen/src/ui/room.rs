//! The lobby of a room on another machine.

use egui::epaint::RectShape;
use egui::{Align, Align2, Rect, pos2, vec2};
use wwm_game_sim::{Lobby, Role, State};

use super::Canvas;
use super::pen::{take_bottom, take_left, take_top};
use crate::RoomKind;
use crate::flow::{Activity, Tone};
use crate::theme::{BLUE, EDGE, GREEN, INK, MIST, PAPER, PINK, RED, SOFT_INK, TEAL, darker, heavy};

const LINES: usize = 8;
const LEADERS: usize = 5;

impl Canvas<'_> {
    pub(super) fn room(&mut self) {
        let mut room = self.panel(940.0, 640.0);
        let heading = take_top(&mut room, 44.0, 12.0);
        let mut preview = take_left(&mut room, 330.0, 30.0);
        self.footer(&mut room);
        for (row, height) in (0..self.menu.rows.len() - 1).rev().zip([44.0, 54.0, 48.0]) {
            self.row(take_bottom(&mut room, height, 8.0), row);
        }
        let Activity::Room(online, session) = &self.screen.activity else { return };
        let pen = &self.pen;
        pen.heading(heading, &self.screen.room_heading(online, session));
        let (status, tone) = self.screen.room_status(online, session);
        let (size, colour) = match tone {
            Tone::Hint => (16.0, SOFT_INK),
            Tone::Countdown => (24.0, PINK),
            Tone::Trouble => (16.0, darker(RED)),
        };
        pen.paragraph(take_bottom(&mut preview, 90.0, 10.0), Align::Center, &status, size, colour);
        let Some(lobby) = session.lobby() else { return };
        pen.centered(take_top(&mut preview, 30.0, 8.0), &lobby.title, heavy(22.0), INK);
        for (index, leader) in lobby.leaders.iter().enumerate().take(LEADERS).rev() {
            let (name, time) = self.screen.leader_line(index, leader);
            let line =
                take_bottom(&mut preview, 22.0, if index == 0 { 8.0 } else { 0.0 }).shrink2(vec2(12.0, 0.0));
            pen.left(line.with_max_x(line.max.x - 80.0), &name, heavy(16.0), INK);
            pen.caption(line, Align2::RIGHT_CENTER, &time);
        }
        pen.0.rect_filled(preview, 14.0, MIST);
        let is_own = online.kind == RoomKind::Own;
        if is_own {
            pen.0.rect_filled(room, 14.0, MIST);
        } else {
            self.members(room, lobby, session.last_state());
        }
        let Some(loaded) = online.stage(session) else {
            let bar = Rect::from_center_size(preview.center(), vec2(preview.width() - 60.0, 14.0));
            return pen.bar(bar, session.download_fraction().unwrap_or(1.0), darker(TEAL));
        };
        let map = self.pictures.map(self.ui.ctx(), loaded);
        let size =
            map.resolution_vec2() * ((preview.size() - vec2(24.0, 24.0)) / map.resolution_vec2()).min_elem();
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        pen.0.image(map.id(), Rect::from_center_size(preview.center(), size), whole, PAPER);
        if is_own {
            let page = self.pictures.page(self.ui.ctx(), loaded, lobby.stage);
            let frame = room.shrink(10.0);
            let top = whole.with_max_y(frame.aspect_ratio().recip());
            pen.0.add(RectShape::filled(frame, 8.0, PAPER).with_texture(page.id(), top));
        }
    }

    pub(super) fn dead_link(&mut self) {
        let mut room = self.panel(620.0, 240.0);
        self.pen.heading(take_top(&mut room, 44.0, 12.0), &self.word("dead-link"));
        self.footer(&mut room);
        self.pen.paragraph(room, Align::Center, &self.word("dead-link-note"), 18.0, SOFT_INK);
    }

    fn members(&self, mut room: Rect, lobby: &Lobby, race: &State) {
        let pen = &self.pen;
        let you = lobby.you as usize;
        // Whoever is beyond the last line still sees themselves.
        for (index, member) in
            lobby.members.iter().enumerate().skip(you.saturating_sub(LINES - 1)).take(LINES)
        {
            let rect = take_top(&mut room, 35.0, 3.0);
            pen.0.rect_filled(rect, 12.0, if index == you { MIST.lerp_to_gamma(TEAL, 0.2) } else { MIST });
            let colour = match member.stance() {
                _ if !member.connected => RED,
                _ if member.is_racing => BLUE,
                Role::Ready => GREEN,
                Role::Watching => SOFT_INK,
                _ => EDGE,
            };
            let mut line = rect.shrink2(vec2(12.0, 0.0));
            pen.ball(take_left(&mut line, 24.0, 10.0).center(), 11.0, colour);
            let (mut name, stance) = line.split_left_right_at_fraction(0.7);
            // A race knows its players by the number that they had in the lobby.
            let raced = race
                .standings()
                .into_iter()
                .map(|player| &race.players[player])
                .zip(1..)
                .find(|(player, _)| (player.number as usize, &player.name) == (index + 1, &member.name));
            if let Some((ticks, place)) = raced.and_then(|(player, place)| Some((player.goal_time?, place))) {
                let result = format!("{place}.  {}", crate::words::stopwatch(wwm_game_sim::seconds(ticks)));
                pen.caption(name, Align2::RIGHT_CENTER, &result);
                name.max.x -= 100.0;
            }
            pen.left(name, &self.screen.words.name(&member.name, index), heavy(19.0), INK);
            pen.caption(stance, Align2::RIGHT_CENTER, &self.screen.member_status(member));
        }
    }
}
