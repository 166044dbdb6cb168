//! What is saved as a picture: the bare view, and a result's card.

use egui::{Align, Align2, Stroke, vec2};
use wwm_game_sim::seconds;

use super::Canvas;
use super::map::projection;
use super::pen::{take_bottom, take_top};
use super::results::{gem_count, medal_key};
use crate::theme::{DEEP_TEAL, INK, PAPER, PAUSE_MENU_WIDTH, PINK, SOFT_INK, heavy, regular};
use crate::words::stopwatch;

impl Canvas<'_> {
    pub(super) fn photo(&mut self) {
        if !self.screen.menus.wants_picture {
            let place =
                Align2::LEFT_BOTTOM.align_size_within_rect(vec2(380.0, 196.0), self.full.shrink(24.0));
            let mut room = self.panel_at(place);
            self.rows(&mut room, 0..self.menu.rows.len(), 46.0, 8.0);
        }
    }

    pub(super) fn result_card(&mut self) {
        if !self.screen.menus.wants_picture {
            self.row(
                Align2::RIGHT_BOTTOM.align_size_within_rect(vec2(320.0, 48.0), self.full.shrink(24.0)),
                0,
            );
        }
        let Some(view) = self.screen.view() else { return };
        let (Some(player), pen) = (view.state().players.first(), &self.pen) else { return };
        let project = projection(view, self.full, 0);
        // A restart after a fall breaks the line.
        for stretch in
            view.progress.path.chunk_by(|a, b| a.distance(*b) < 6.0).filter(|_| view.overview >= 1.0)
        {
            let points: Vec<_> = stretch.iter().filter_map(|&point| project(point)).collect();
            pen.0.line(points.clone(), Stroke::new(7.0, PAPER));
            pen.0.line(points, Stroke::new(3.5, PINK));
        }

        let size = vec2(PAUSE_MENU_WIDTH - 24.0, 470.0);
        let panel = Align2::LEFT_CENTER.align_size_within_rect(size, self.full.shrink(24.0));
        pen.panel(panel);
        let mut room = panel.shrink(22.0);
        pen.centered(take_bottom(&mut room, 34.0, 0.0), "wwm", heavy(30.0), DEEP_TEAL);
        pen.paragraph(take_top(&mut room, 78.0, 6.0), Align::Center, &view.stage().title, 20.0, INK);
        let ticks = player.goal_time.unwrap_or(0);
        let medal = view.loaded.medal_times().and_then(|times| times.medal_for(ticks));
        let centre = take_top(&mut room, 120.0, 6.0).center();
        if let Some(medal) = medal {
            pen.hanging_medal(centre + vec2(0.0, 12.0), 46.0, medal, 0.0);
        }
        pen.centered(take_top(&mut room, 26.0, 0.0), &self.word(medal_key(medal)), regular(18.0), SOFT_INK);
        pen.centered(take_top(&mut room, 64.0, 0.0), &stopwatch(seconds(ticks)), heavy(52.0), INK);
        pen.centered(
            take_top(&mut room, 28.0, 0.0),
            &gem_count(view, &self.screen.words),
            regular(18.0),
            SOFT_INK,
        );
        pen.centered(take_top(&mut room, 34.0, 0.0), &self.screen.settings.name, heavy(22.0), INK);
    }
}
