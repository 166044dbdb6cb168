//! The controls of a replay.

use egui::{Align2, Rect, vec2};

use super::Canvas;
use crate::flow::{Activity, Control};
use crate::theme::{PAPER, YELLOW};

impl Canvas<'_> {
    pub(super) fn replay(&mut self) {
        self.play();
        let buttons = Rect::from_center_size(self.full.center_bottom() - vec2(0.0, 40.0), vec2(690.0, 44.0));
        self.row(buttons, 0);
        let Activity::Watching(playlist) = &self.screen.activity else { return };
        let Some(view) = &playlist.view else { return };
        let bar = Rect::from_min_size(buttons.min - vec2(0.0, 24.0), vec2(buttons.width(), 10.0));
        let [now, length] = playlist.position();
        self.pen.bar(bar, now / length.max(0.01), YELLOW);

        let name = match &view.state().players[..] {
            [_] if !playlist.name.is_empty() => playlist.name.clone(),
            [only] if only.name.is_empty() => self.word("nameless"),
            all => {
                let names: Vec<_> =
                    (0..).zip(all).map(|(index, player)| self.screen.words.player(player, index)).collect();
                names.join(", ")
            }
        };
        let title: String = view.stage().title.chars().take(40).collect();
        let caption = self.screen.words.with("run-of", [("name", name.into()), ("title", title.into())]);
        self.pen.outlined(bar.center_top() - vec2(0.0, 8.0), Align2::CENTER_BOTTOM, &caption, 17.0, PAPER);

        let click =
            self.ui.input(|input| input.pointer.latest_pos().filter(|_| input.pointer.primary_clicked()));
        if let Some(click) = click.filter(|&click| bar.expand(10.0).contains(click)) {
            self.screen.control_replay(Control::Seek((click.x - bar.left()) / bar.width() * length - now));
            self.ui.ctx().request_repaint();
        }
    }
}
