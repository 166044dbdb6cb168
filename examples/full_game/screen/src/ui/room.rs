//! The lobby of a room on another machine.

use egui::epaint::RectShape;
use egui::{Align, Align2, Color32, Rect, pos2, vec2};
use wwm_game_sim::{Lobby, MAX_PLAYERS, Role, Session, State};

use super::Canvas;
use super::pen::{take_bottom, take_left, take_top};
use crate::RoomKind;
use crate::flow::{Activity, Room};
use crate::theme::{BLUE, EDGE, GREEN, INK, MIST, PAPER, PINK, RED, SOFT_INK, TEAL, darker, heavy};

const LINES: usize = 8;

impl Canvas<'_> {
    pub(super) fn room(&mut self, kind: RoomKind) {
        let is_own = kind == RoomKind::Own;
        let mut room = self.panel(940.0, 640.0);
        let lobby =
            if let Activity::Room(_, session) = &self.screen.activity { session.lobby() } else { None };
        let heading = match lobby.map_or(0, |lobby| lobby.room) {
            _ if is_own => self.word("choose-page"),
            0 => self.word("lobby"),
            further => {
                self.screen.words.with("further-lobby", [("number", further.saturating_add(1).into())])
            }
        };
        self.pen.heading(take_top(&mut room, 44.0, 12.0), &heading);
        let mut preview = take_left(&mut room, 330.0, 30.0);
        self.footer(&mut room);
        for (row, height) in (0..self.menu.rows.len() - 1).rev().zip([44.0, 54.0, 48.0]) {
            self.row(take_bottom(&mut room, height, 8.0), row);
        }
        let Activity::Room(online, session) = &self.screen.activity else { return };
        let pen = &self.pen;
        let (status, colour) = self.status(online, session);
        pen.paragraph(
            take_bottom(&mut preview, 118.0, 10.0),
            Align::Center,
            &status,
            if colour == PINK { 24.0 } else { 16.0 },
            colour,
        );
        let Some(lobby) = session.lobby() else { return };
        pen.centered(take_top(&mut preview, 30.0, 8.0), &lobby.title, heavy(22.0), INK);
        pen.0.rect_filled(preview, 14.0, MIST);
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

    fn status(&self, online: &Room, session: &Session) -> (String, Color32) {
        let words = &self.screen.words;
        if let Some(warning) = online.warning(words) {
            return (warning, darker(RED));
        }
        let key = match session.lobby() {
            None => "connecting",
            Some(&Lobby { seconds_to_start: Some(left), .. }) => {
                return (words.with("starts-in", [("seconds", left.into())]), PINK);
            }
            Some(lobby) if lobby.is_capturing => "capturing",
            Some(lobby) if !lobby.capture_failure.is_empty() => {
                return (
                    words.with("capture-failed", [("reason", lobby.capture_failure.as_str().into())]),
                    darker(RED),
                );
            }
            _ if online.stage(session).is_none() => "fetching",
            _ if online.kind == RoomKind::Own => "own-room-hint",
            Some(lobby) if is_race_full(lobby) => "race-full",
            _ if session.state().is_some_and(|state| state.end.is_none()) => "race-under-way",
            Some(lobby) if lobby.room > 0 => "further-room-hint",
            _ => "room-hint",
        };
        (self.word(key), SOFT_INK)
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
            let (key, colour) = match member.stance() {
                _ if !member.connected => ("stance-away", RED),
                _ if member.is_racing => ("stance-racing", BLUE),
                Role::Ready => ("ready", GREEN),
                Role::Watching => ("stance-watching", SOFT_INK),
                _ => ("stance-waiting", EDGE),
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
            pen.caption(stance, Align2::RIGHT_CENTER, &self.word(key));
        }
    }
}

/// Whether others have taken every place in the next race.
fn is_race_full(lobby: &Lobby) -> bool {
    let others = (0..).zip(&lobby.members).filter(|(index, _)| *index != lobby.you);
    others.filter(|(_, member)| member.connected && member.stance() == Role::Ready).count() >= MAX_PLAYERS
}
