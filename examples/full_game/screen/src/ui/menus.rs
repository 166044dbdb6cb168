//! The title, the chooser and the plain menus.

use egui::{Align, Align2, Rect, vec2};

use super::Canvas;
use super::pen::take_top;
use crate::flow::Setting;
use crate::theme::{
    BLUE, DEEP_TEAL, GREEN, INK, PAUSE_MENU_WIDTH, PINK, RED, SOFT_INK, TEAL, VIOLET, YELLOW, darker, heavy,
};
use crate::{Device, Progress};

impl Canvas<'_> {
    pub(super) fn title(&mut self) {
        let height = 254.0 + 62.0 * self.menu.rows.len() as f32;
        let place = Rect::from_min_size(
            self.full.left_center() + vec2(44.0, -4.0 - height / 2.0),
            vec2(360.0, height),
        );
        let mut room = self.panel_at(place);
        let logo = take_top(&mut room, 128.0, 2.0);
        let letters = [("w", TEAL, -100.0), ("w", GREEN, -6.0), ("m", PINK, 92.0)];
        for (index, (letter, colour, x)) in letters.into_iter().enumerate() {
            let galley = self.pen.0.layout_no_wrap(letter.into(), heavy(112.0), colour);
            let scale = self.entrance(0.1 + 0.08 * index as f32).max(0.01);
            self.pen.block_letters(&galley, logo.center() + vec2(x, 6.0), scale, colour);
        }
        // A ball hops from letter to letter.
        let phase = if self.screen.settings.reduced_motion { 2.0 } else { self.screen.menus.dwell * 1.3 };
        let x = 1.0 - ((phase % 4.0) - 2.0).abs();
        let hop = 4.0 * phase.fract() * (1.0 - phase.fract());
        self.pen.ball(logo.center() + vec2(-4.0 + 96.0 * x, -32.0 - 34.0 * hop), 13.0, BLUE);
        self.pen.paragraph(
            take_top(&mut room, 48.0, 20.0),
            Align::Center,
            &self.word("tagline"),
            18.0,
            SOFT_INK,
        );
        self.rows(&mut room, 0..1, 76.0, 12.0);
        self.rows(&mut room, 1..self.menu.rows.len(), 52.0, 10.0);
    }

    pub(super) fn building(&mut self, progress: Progress) {
        let mut room = self.panel(560.0, 290.0);
        let (key, share) = match progress {
            Progress::Opening => ("progress-opening", 0.05),
            Progress::Capturing(share) => ("progress-capturing", 0.1 + 0.6 * share),
            Progress::Building => ("progress-building", 0.75),
            Progress::Testing => ("progress-testing", 0.92),
        };
        self.pen.heading(take_top(&mut room, 44.0, 14.0), &self.word("building"));
        let middle = take_top(&mut room, 44.0, 14.0).center_bottom();
        for (index, colour) in [TEAL, GREEN, YELLOW, RED, BLUE].into_iter().enumerate() {
            let is_up =
                !self.screen.settings.reduced_motion && (self.screen.menus.dwell * 5.0) as usize % 5 == index;
            let top = middle + vec2(46.0 * (index as f32 - 2.0), if is_up { -34.0 } else { -20.0 });
            self.pen.slab(Rect::from_center_size(top, vec2(38.0, 24.0)), 7.0, (colour, darker(colour)), 6.0);
        }
        self.pen.bar(take_top(&mut room, 14.0, 10.0), share, DEEP_TEAL);
        self.pen.caption(take_top(&mut room, 22.0, 0.0), Align2::CENTER_CENTER, &self.word(key));
        self.footer(&mut room);
    }

    pub(super) fn paused(&mut self) {
        self.map_marks();
        let missing = self.screen.missing_device();
        let invites =
            matches!((missing, &self.screen.devices.invitation), (Some((_, Device::Phone(_))), Some(Ok(_))));
        let height = 128.0 + 54.0 * self.menu.rows.len() as f32 + if invites { 280.0 } else { 0.0 };
        let size = vec2(PAUSE_MENU_WIDTH - 20.0, height);
        let mut room = self
            .panel_at(Rect::from_min_size(self.full.left_center() + vec2(20.0, -height / 2.0 - 4.0), size));
        let key = if self.screen.activity.remote_race().is_some() { "race-goes-on" } else { "paused" };
        self.pen.heading(take_top(&mut room, 36.0, 2.0), &self.word(key));
        let (text, colour) = match missing {
            Some((seat, device)) if self.screen.activity.racers().is_some() => {
                let player = self.screen.view().and_then(|view| view.state().players.get(seat));
                let name =
                    player.map_or_else(|| self.screen.racer_name(seat, device), |player| player.name.clone());
                (self.screen.words.with("racer-lost", [("name", name.into())]), darker(RED))
            }
            Some(_) => (self.word("device-lost"), darker(RED)),
            None => (self.screen.view().map(|view| view.stage().title.clone()).unwrap_or_default(), SOFT_INK),
        };
        self.pen.paragraph(
            take_top(&mut room, 52.0, 0.0).expand2(vec2(14.0, 0.0)),
            Align::Center,
            &text,
            14.0,
            colour,
        );
        self.rows(&mut room, 0..self.menu.rows.len(), 46.0, 8.0);
        if invites {
            self.code(room);
        }
        let wheel = self.ui.input(|input| {
            let mut turns = input.events.iter().filter_map(|event| match event {
                egui::Event::MouseWheel { delta, .. } if delta.y != 0.0 => Some(delta.y.signum() as isize),
                _ => None,
            });
            turns.next_back()
        });
        if let Some(by) = wheel {
            self.screen.change(Setting::Zoom, by, false);
            self.ui.ctx().request_repaint();
        }
    }

    pub(super) fn portal(&mut self, index: usize) {
        let mut room = self.panel(620.0, 280.0);
        self.pen.centered(take_top(&mut room, 40.0, 12.0), &self.word("portal"), heavy(30.0), VIOLET);
        if let Some(portal) = self.screen.view().and_then(|view| view.stage().portals.get(index)) {
            self.pen.centered(take_top(&mut room, 30.0, 0.0), &portal.label, heavy(22.0), INK);
            let address = if portal.url.starts_with(crate::tour::BUNDLED_HOST) { "" } else { &portal.url };
            self.pen.caption(take_top(&mut room, 24.0, 6.0), Align2::CENTER_CENTER, address);
        }
        self.footer(&mut room);
        self.pen.paragraph(room, Align::Center, &self.word("portal-offer"), 17.0, SOFT_INK);
    }

    /// A heading over all the menu's rows.
    pub(super) fn list(&mut self, heading: &str, width: f32, row_height: f32) {
        let count = self.menu.rows.len().saturating_sub(1);
        let gap = row_height / 9.0;
        let mut room = self.panel(width, 152.0 + count as f32 * (row_height + gap));
        self.pen.heading(take_top(&mut room, 38.0, 12.0), &self.word(heading));
        self.rows(&mut room, 0..count, row_height, gap);
        self.footer(&mut room);
    }
}
