//! After a match: the result, the name and the ranking.

use egui::{Align, Align2, Rect, Stroke, vec2};
use wwm_game_sim::{Mode, TICK_RATE, seconds};
use wwm_maze_core::rules::{Medal, MedalTimes};

use super::Canvas;
use super::hud::player_colour;
use super::items::medal_colour;
use super::pen::{take_left, take_top};
use crate::flow::TALLY_SECONDS;
use crate::theme::{DEEP_TEAL, EDGE, INK, MIST, PAPER, PINK, SOFT_INK, TEAL, heavy, regular, spring};
use crate::words::{clock, stopwatch};
use crate::{Board, MatchView};

impl Canvas<'_> {
    pub(super) fn result(&mut self) {
        let mut room = self.panel(620.0, 560.0);
        self.footer(&mut room);
        let Some(view) = self.screen.view() else { return };
        let key = match view.state().mode() {
            Mode::Race => "standings",
            _ if view.has_winner() => "stage-clear",
            _ => "game-over",
        };
        self.pen.heading(take_top(&mut room, 44.0, 0.0), &self.word(key));
        self.pen.caption(take_top(&mut room, 24.0, 16.0), Align2::CENTER_CENTER, &view.stage().title);
        if view.state().mode() == Mode::Race { self.standings(room, view) } else { self.tally(room, view) }
    }

    fn tally(&self, mut room: Rect, view: &MatchView) {
        let (Some(player), pen) = (view.state().players.first(), &self.pen) else { return };
        let rules = view.state().rules();
        let lines = [
            ("small-items", player.small_items, rules.small_item, Some(8.0)),
            ("large-items", player.large_items, rules.large_item, Some(14.0)),
            ("time-bonus", player.time_bonus / rules.second_bonus, rules.second_bonus, None),
        ];
        let mut total =
            player.score.saturating_sub(player.item_points(&rules)).saturating_sub(player.time_bonus);
        for (index, (key, count, each, gem)) in lines.into_iter().enumerate() {
            let share = (self.screen.menus.dwell / TALLY_SECONDS * 3.0 - index as f32).clamp(0.0, 1.0);
            let count = (count as f32 * share).round() as u32;
            total = total.saturating_add(count.saturating_mul(each));
            let mut line = take_top(&mut room, 42.0, 4.0);
            let icon = take_left(&mut line, 34.0, 12.0).center();
            match gem {
                Some(size) => pen.gem(icon, size, TEAL),
                None => {
                    pen.0.circle_stroke(icon, 11.0, Stroke::new(3.0, PINK));
                    pen.0.line(
                        vec![icon - vec2(0.0, 7.0), icon, icon + vec2(5.0, 2.0)],
                        Stroke::new(2.0, PINK),
                    );
                }
            }
            pen.left(take_left(&mut line, 250.0, 0.0), &self.word(key), regular(21.0), INK);
            pen.right(
                take_left(&mut line, 130.0, 0.0),
                &format!("{count} × {each}"),
                regular(19.0),
                SOFT_INK,
            );
            pen.right(line, &count.saturating_mul(each).to_string(), heavy(25.0), INK);
        }
        pen.0.hline(room.x_range(), room.top() + 4.0, Stroke::new(2.0, EDGE));
        let line = take_top(&mut room, 82.0, 6.0);
        pen.left(line, &self.word("total"), heavy(25.0), INK);
        pen.right(line, &total.to_string(), heavy(54.0), DEEP_TEAL);
        if let (Some(ticks), Some(times)) = (player.goal_time, view.loaded.medal_times()) {
            self.medal(take_top(&mut room, 116.0, 0.0), ticks, times);
        }
    }

    fn medal(&self, rect: Rect, ticks: u32, times: MedalTimes) {
        let pen = &self.pen;
        let medal = times.medal_for(ticks);
        pen.0.rect_filled(rect, 16.0, MIST);
        let mut room = rect.shrink(14.0);
        let centre = take_left(&mut room, 100.0, 14.0).center();
        pen.0.circle_stroke(centre, 36.0, Stroke::new(3.0, EDGE));
        let growth = spring((self.screen.menus.dwell - TALLY_SECONDS) / 0.4);
        if let Some(medal) = medal.filter(|_| growth > 0.01) {
            pen.ball(centre, 40.0 * growth, medal_colour(medal));
            pen.0.circle_stroke(centre, 29.0 * growth, Stroke::new(2.5, PAPER));
        }
        let key = match medal {
            Some(Medal::Gold) => "medal-gold",
            Some(Medal::Silver) => "medal-silver",
            Some(Medal::Bronze) => "medal-bronze",
            None => "medal-none",
        };
        pen.left(take_top(&mut room, 52.0, 0.0), &stopwatch(seconds(ticks)), heavy(38.0), INK);
        let par = self.screen.words.with("par", [("time", clock(times.gold / TICK_RATE).into())]);
        pen.left(room, &format!("{}  ·  {par}", self.word(key)), regular(18.0), SOFT_INK);
    }

    fn standings(&self, mut room: Rect, view: &MatchView) {
        let order = view.state().standings();
        let rules = view.state().rules();
        let height = (room.height() / order.len() as f32 - 8.0).min(76.0);
        for (rank, &index) in order.iter().enumerate() {
            let player = &view.state().players[index];
            let pen = self.pen.faded(self.entrance(0.3 + 0.3 * rank as f32));
            let rect = take_top(&mut room, height, 8.0);
            pen.0.rect_filled(
                rect,
                14.0,
                if rank == 0 { PAPER.lerp_to_gamma(medal_colour(Medal::Gold), 0.45) } else { MIST },
            );
            let mut line = rect.shrink2(vec2(16.0, 0.0));
            pen.centered(take_left(&mut line, 28.0, 6.0), &(rank + 1).to_string(), heavy(27.0), INK);
            pen.ball(take_left(&mut line, 36.0, 12.0).center(), 16.0, player_colour(index));
            pen.left(
                take_left(&mut line, 210.0, 8.0),
                &self.screen.words.player(player, index),
                heavy(23.0),
                INK,
            );
            pen.gem(take_left(&mut line, 20.0, 4.0).center(), 9.0, TEAL);
            pen.left(
                take_left(&mut line, 60.0, 0.0),
                &player.item_points(&rules).to_string(),
                regular(19.0),
                SOFT_INK,
            );
            let time = player.goal_time.map_or("–".into(), |ticks| stopwatch(seconds(ticks)));
            pen.right(line, &time, heavy(25.0), INK);
        }
    }

    pub(super) fn name_entry(&mut self, score: u32) {
        let mut room = self.panel(520.0, 340.0);
        self.pen.heading(take_top(&mut room, 44.0, 6.0), &self.word("your-name"));
        self.pen.centered(take_top(&mut room, 90.0, 14.0), &score.to_string(), heavy(68.0), DEEP_TEAL);
        self.rows(&mut room, [0], 58.0, 0.0);
        self.footer(&mut room);
    }

    pub(super) fn ranking(&mut self, board: Board, lines: Option<usize>) {
        let mut room = self.panel(900.0, 630.0);
        self.pen.heading(take_top(&mut room, 40.0, 10.0), &self.word("ranking"));
        self.rows(&mut room, [0], 44.0, 16.0);
        self.footer(&mut room);
        self.rows(&mut room, 1..self.menu.rows.len() - 1, 48.0, 6.0);
        if lines == Some(0) {
            let middle = room.translate(vec2(0.0, 140.0));
            self.pen.paragraph(middle, Align::Center, &self.word("no-scores"), 20.0, SOFT_INK);
        } else if lines.is_some() && board != Board::Stages {
            self.pen.caption(room, Align2::CENTER_BOTTOM, &self.word("watch-hint"));
        }
    }
}
