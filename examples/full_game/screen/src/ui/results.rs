//! After a match: the result, the name and the ranking.

use egui::{Align, Align2, Rect, Stroke, vec2};
use wwm_game_sim::{Mode, Player, seconds};
use wwm_maze_core::rules::{Medal, MedalTimes};

use super::Canvas;
use super::hud::player_colour;
use super::medal::medal_colour;
use super::pen::{take_bottom, take_left, take_top};
use crate::flow::{MEDAL_SECONDS, TALLY_SECONDS};
use crate::ranking::Records;
use crate::theme::{DEEP_TEAL, EDGE, INK, MIST, PAPER, PINK, SOFT_INK, TEAL, heavy, regular, spring};
use crate::words::{Words, difference, stopwatch};
use crate::{Board, MatchView};

pub(crate) fn medal_key(medal: Option<Medal>) -> &'static str {
    match medal {
        Some(Medal::Gold) => "medal-gold",
        Some(Medal::Silver) => "medal-silver",
        Some(Medal::Bronze) => "medal-bronze",
        None => "medal-none",
    }
}

/// Such as "23 of 61 gems".
pub(crate) fn gem_count(view: &MatchView, words: &Words) -> String {
    let state = view.state();
    let taken = state.players.first().map_or(0, |player| player.small_items + player.large_items);
    let all = state.small_taken.len() + state.large_taken.len();
    words.with("gems-of", [("taken", taken.into()), ("all", all.into())])
}

impl Canvas<'_> {
    pub(super) fn result(&mut self) {
        let mut room = self.panel(720.0, 650.0);
        for row in (0..self.menu.rows.len()).rev() {
            self.row(take_bottom(&mut room, if row == 0 { 50.0 } else { 40.0 }, 10.0), row);
        }
        let Some(game) = self.screen.activity.game() else { return };
        let view = &game.view;
        let key = match view.state().mode() {
            Mode::Race => "standings",
            _ if view.has_winner() => "stage-clear",
            _ => "game-over",
        };
        self.pen.heading(take_top(&mut room, 40.0, 0.0), &self.word(key));
        let subtitle = take_top(&mut room, 24.0, 10.0);
        match view.session.lobby().and_then(|lobby| lobby.seconds_to_start) {
            Some(left) => {
                let text = self.screen.words.with("starts-in", [("seconds", left.into())]);
                self.pen.centered(subtitle, &text, heavy(19.0), PINK);
            }
            None => self.pen.caption(subtitle, Align2::CENTER_CENTER, &view.stage().title),
        }
        if view.state().mode() == Mode::Race {
            return self.standings(room, view);
        }
        let Some(player) = view.state().players.first() else { return };
        if let Some((ticks, times)) = player.goal_time.zip(view.loaded.medal_times()) {
            let is_ranked = view.state().mode() == Mode::Solo && self.screen.activity.run().is_some();
            self.medal(
                take_top(&mut room, 112.0, 10.0),
                ticks,
                times,
                is_ranked.then_some(game.records.seconds),
            );
            if is_ranked {
                let points = player.item_points(&view.state().rules()).saturating_add(player.time_bonus);
                let has_all = view.state().large_taken.iter().all(|&is_taken| is_taken);
                let now = Records {
                    seconds: Some(seconds(ticks)),
                    points: Some(points),
                    seconds_with_large_gems: has_all.then_some(seconds(ticks)),
                    medal: None,
                };
                self.records(take_bottom(&mut room, 52.0, 6.0), game.records, now);
            }
        }
        self.tally(room, view, player);
    }

    fn tally(&self, mut room: Rect, view: &MatchView, player: &Player) {
        let pen = &self.pen;
        let rules = view.state().rules();
        let lines = [
            ("small-items", player.small_items, rules.small_item, Some(8.0)),
            ("large-items", player.large_items, rules.large_item, Some(13.0)),
            ("time-bonus", player.time_bonus / rules.second_bonus, rules.second_bonus, None),
        ];
        let mut total =
            player.score.saturating_sub(player.item_points(&rules)).saturating_sub(player.time_bonus);
        if total > 0 {
            let line = take_top(&mut room, 34.0, 2.0);
            pen.left(
                line.with_min_x(line.left() + 46.0),
                &self.word("other-stages"),
                regular(20.0),
                SOFT_INK,
            );
            pen.right(line, &total.to_string(), heavy(23.0), SOFT_INK);
        }
        for (index, (key, count, each, gem)) in lines.into_iter().enumerate() {
            let share = (self.screen.menus.dwell / TALLY_SECONDS * 3.0 - index as f32).clamp(0.0, 1.0);
            let count = (count as f32 * share).round() as u32;
            total = total.saturating_add(count.saturating_mul(each));
            let mut line = take_top(&mut room, 34.0, 2.0);
            let icon = take_left(&mut line, 34.0, 12.0).center();
            match gem {
                Some(size) => pen.gem(icon, size, TEAL),
                None => pen.clock(icon, 11.0, PINK),
            }
            pen.left(take_left(&mut line, 320.0, 0.0), &self.word(key), regular(20.0), INK);
            pen.right(
                take_left(&mut line, 140.0, 0.0),
                &format!("{count} × {each}"),
                regular(18.0),
                SOFT_INK,
            );
            pen.right(line, &count.saturating_mul(each).to_string(), heavy(23.0), INK);
        }
        pen.0.hline(room.x_range(), room.top() + 3.0, Stroke::new(2.0, EDGE));
        let mut line = take_top(&mut room, 62.0, 0.0).translate(vec2(0.0, 4.0));
        pen.right(line, &total.to_string(), heavy(44.0), DEEP_TEAL);
        pen.left(take_left(&mut line, 190.0, 0.0), &self.word("total"), heavy(25.0), INK);
        pen.left(
            take_left(&mut line, 280.0, 0.0),
            &gem_count(view, &self.screen.words),
            regular(18.0),
            SOFT_INK,
        );
    }

    /// `best` is the best time before this one, if records are kept.
    fn medal(&self, rect: Rect, ticks: u32, times: MedalTimes, best: Option<Option<f32>>) {
        let (pen, words) = (&self.pen, &self.screen.words);
        let medal = times.medal_for(ticks);
        pen.0.rect_filled(rect, 16.0, MIST);
        let mut room = rect.shrink(14.0);
        let centre = take_left(&mut room, 90.0, 14.0).center();
        let age =
            if self.screen.settings.reduced_motion { 10.0 } else { self.screen.menus.dwell - MEDAL_SECONDS };
        match medal.filter(|_| age > 0.0) {
            Some(medal) => {
                let swing = 0.6 * (-2.2 * age).exp() * (8.0 * age).sin();
                pen.hanging_medal(centre + vec2(0.0, 9.0), 38.0 * spring(age / 0.4), medal, swing);
            }
            None => _ = pen.0.circle_stroke(centre, 36.0, Stroke::new(3.0, EDGE)),
        }
        let mut line = take_top(&mut room, 52.0, 0.0);
        pen.left(take_left(&mut line, 190.0, 0.0), &stopwatch(seconds(ticks)), heavy(42.0), INK);
        let gain = best.map(|best| best.map(|best| seconds(ticks) - best));
        match gain {
            Some(None) => pen.right(line, &self.word("first-finish"), heavy(24.0), PINK),
            Some(Some(gain)) if gain < 0.0 => pen.right(
                line,
                &words.with("new-best-by", [("seconds", difference(gain).into())]),
                heavy(26.0),
                PINK,
            ),
            Some(Some(gain)) => pen.right(
                line,
                &words.with("behind-best", [("seconds", difference(gain).into())]),
                regular(20.0),
                SOFT_INK,
            ),
            None => {}
        }
        let next = match medal {
            Some(Medal::Gold) => None,
            Some(Medal::Silver) => Some(("medal-gold", times.gold)),
            Some(Medal::Bronze) => Some(("medal-silver", times.silver)),
            None => times.bronze.map(|ticks| ("medal-bronze", ticks)),
        };
        pen.left(room, &self.word(medal_key(medal)), heavy(18.0), INK);
        if let Some((key, ticks)) = next {
            pen.right(
                room,
                &format!("{}  {}", self.word(key), stopwatch(seconds(ticks))),
                regular(17.0),
                SOFT_INK,
            );
        }
    }

    /// A stage's three records. Those that `now` beats stand out.
    fn records(&self, mut rect: Rect, before: Records, now: Records) {
        let time = |before: Option<f32>, now: Option<f32>| match now
            .filter(|&now| before.is_none_or(|best| now < best))
        {
            Some(now) => (Some(stopwatch(now)), true),
            None => (before.map(stopwatch), false),
        };
        let cells = [
            ("record-time", time(before.seconds, now.seconds)),
            (
                "record-score",
                (before.points.max(now.points).map(|points| points.to_string()), now.points > before.points),
            ),
            ("record-gems", time(before.seconds_with_large_gems, now.seconds_with_large_gems)),
        ];
        let width = rect.width() / 3.0;
        for (key, (value, is_new)) in cells {
            let mut cell = take_left(&mut rect, width, 0.0).shrink2(vec2(4.0, 0.0));
            self.pen.caption(take_top(&mut cell, 20.0, 0.0), Align2::CENTER_CENTER, &self.word(key));
            let text = value.unwrap_or("–".into()) + if is_new { " ★" } else { "" };
            self.pen.centered(cell, &text, heavy(22.0), if is_new { PINK } else { INK });
        }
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
        let mut room = self.panel(900.0, 656.0);
        self.pen.heading(take_top(&mut room, 40.0, 10.0), &self.word("ranking"));
        self.rows(&mut room, [0], 44.0, 16.0);
        self.footer(&mut room);
        self.rows(&mut room, 1..self.menu.rows.len() - 1, 46.0, 5.0);
        if let Board::Stage(stage) = board {
            let records = Records::of(&self.screen.history.scores, stage);
            self.records(room.with_min_y(room.bottom() - 46.0), records, Records::default());
        } else if lines == Some(0) {
            let middle = room.translate(vec2(0.0, 140.0));
            self.pen.paragraph(middle, Align::Center, &self.word("no-scores"), 20.0, SOFT_INK);
        } else if lines.is_some() && board != Board::Stages {
            self.pen.caption(room, Align2::CENTER_BOTTOM, &self.word("watch-hint"));
        }
    }
}
