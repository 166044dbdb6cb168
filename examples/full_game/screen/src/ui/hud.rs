//! What lies over the view during play.

use egui::{Align2, Color32, Rect, Stroke, Vec2, pos2, vec2};
use wwm_game_sim::{MAX_TILT, Mode, TICK_RATE};

use super::Canvas;
use super::pen::{Pen, take_left, take_top};
use super::signs::draw_sign;
use crate::flow::{Activity, HINT_SECONDS, Lesson, PlayPhase, RESUME_SECONDS};
use crate::settings::Binding;
use crate::theme::{
    BLUE, DEEP_TEAL, EDGE, INK, MIST, PAPER, PINK, RED, SOFT_INK, TEAL, VIOLET, YELLOW, darker, heavy,
    regular,
};
use crate::view::{Seat, Sign, way_to_goal};
use crate::words::{Words, clock};
use crate::{Device, MatchView};

const MARGIN: f32 = 16.0;

pub(super) fn player_colour(player: usize) -> Color32 {
    let [r, g, b, _] = crate::scenery::PLAYER_COLORS[player % crate::scenery::PLAYER_COLORS.len()].0;
    Color32::from_rgb(r, g, b)
}

/// The arrow that shows the way in practice.
#[derive(Debug, Default)]
pub(super) struct Guide {
    wanted: glam::Vec2,
    shown: glam::Vec2,
    /// On the view's clock.
    planned_at: f32,
    drawn_at: f32,
}

impl Guide {
    fn direction(&mut self, view: &MatchView, ball: glam::Vec3) -> glam::Vec2 {
        if (view.time - self.planned_at).abs() > 0.25 {
            self.planned_at = view.time;
            self.wanted = way_to_goal(&view.loaded, ball).unwrap_or(self.wanted);
        }
        let seconds = (view.time - std::mem::replace(&mut self.drawn_at, view.time)).abs();
        self.shown = self
            .shown
            .try_normalize()
            .map_or(self.wanted, |shown| shown.rotate_towards(self.wanted, 7.0 * seconds));
        self.shown
    }
}

impl Canvas<'_> {
    pub(super) fn play(&mut self) {
        if let Activity::Watching(_) = self.screen.activity {
            self.row(
                Rect::from_center_size(self.full.center_bottom() - vec2(0.0, 42.0), vec2(170.0, 46.0)),
                0,
            );
        }
        let screen = &*self.screen;
        let pen = &self.pen;
        let phase = screen.activity.phase();
        let Some(view) = screen.view() else { return };
        let map = self.pictures.map(self.ui.ctx(), &view.loaded).id();
        for (index, seat) in view.seats.iter().enumerate() {
            let [x, y, width, height] = view.pane(index);
            let pane = Rect::from_min_size(
                self.full.lerp_inside(vec2(x, y)),
                self.full.size() * vec2(width, height),
            );
            if view.seats.len() > 1 {
                pen.0.rect_stroke(
                    pane,
                    0.0,
                    Stroke::new(3.0, player_colour(seat.player)),
                    egui::StrokeKind::Inside,
                );
            }
            let room = pane.shrink(MARGIN);
            let scale = if height < 1.0 { 0.6 } else { 1.0 };
            time_and_score(pen, room, view, seat, &screen.words);
            balls_or_name(pen, room, view, seat, &screen.words);
            if view.ended_at.is_none() {
                small_map(pen, room, scale, view, seat, map);
                if view.is_steered {
                    tilt_dial(pen, room, scale, seat);
                }
            }
            let resuming = (phase == Some(PlayPhase::Resuming)).then(|| {
                (Sign::Count((RESUME_SECONDS - screen.menus.dwell).ceil() as u32), screen.menus.dwell.fract())
            });
            if let Some((sign, age)) = resuming.or(seat.sign.map(|(sign, since)| (sign, view.time - since))) {
                draw_sign(pen, pane, sign, age, screen);
            }
            if let (Mode::Practice, Some(PlayPhase::Rolling), None, Some(ball)) =
                (view.state().mode(), phase, view.ended_at, view.balls.first())
            {
                let way = self.guide.direction(view, ball.position);
                let heading = seat.chase.heading();
                compass(
                    pen,
                    room.center_top() + vec2(0.0, 36.0),
                    vec2(way.dot(heading.perp()), -way.dot(heading)),
                );
            }
        }
        if let Some(warning) = screen.activity.remote_race().and_then(|room| room.warning(&screen.words)) {
            self.banner(&warning);
        } else if phase == Some(PlayPhase::Rolling) && view.is_steered && view.ended_at.is_none() {
            self.hint(view);
        }
    }

    /// What an element does, or the tutorial's prompt; otherwise, for the first seconds, the controls.
    fn hint(&self, view: &MatchView) {
        let screen = &*self.screen;
        let hint = screen.activity.game().and_then(|game| game.hint);
        if let Some((novelty, _)) = hint.filter(|(_, since)| view.time - since < HINT_SECONDS) {
            return self.banner(&self.word(&format!("hint-{novelty}")));
        }
        let lesson = match screen.activity.run().and_then(|run| run.lesson) {
            Some(Lesson::Roll(_)) => "roll",
            Some(Lesson::Jump) => "jump",
            Some(Lesson::Map) => "map",
            Some(Lesson::Goal) => "goal",
            None if view.seats.len() == 1 && wwm_game_sim::seconds(view.motion().tick) < 6.0 => "summary",
            None => return,
        };
        let device = match screen.devices.current {
            _ if lesson == "goal" => "any",
            Device::Keyboard => "keyboard",
            Device::Gamepad(_) => "gamepad",
            Device::Phone(_) => "phone",
        };
        let [jump, map] =
            [Binding::Jump, Binding::Map].map(|binding| screen.settings.keys.name(binding).into());
        self.banner(&screen.words.with(&format!("lesson-{lesson}-{device}"), [("jump", jump), ("map", map)]));
    }

    fn banner(&self, text: &str) {
        let width = (self.pen.measure(text, heavy(20.0)).x + 50.0).min(self.full.width() - 400.0);
        let rect = Rect::from_center_size(self.full.center_bottom() - vec2(0.0, 48.0), vec2(width, 50.0));
        self.pen.slab(rect, 16.0, (YELLOW, darker(YELLOW)), 5.0);
        self.pen.centered(rect.shrink2(vec2(18.0, 0.0)), text, heavy(20.0), INK);
    }

    pub(super) fn opening(&mut self) {
        let (Some(view), Some(run)) = (self.screen.view(), self.screen.activity.run()) else { return };
        let pen = self.pen.faded(self.entrance(0.2).min((0.9 - view.opening) * 12.0));
        let card = Rect::from_min_size(self.full.left_bottom() + vec2(24.0, -134.0), vec2(460.0, 104.0));
        pen.panel(card);
        let mut room = card.shrink2(vec2(22.0, 12.0));
        let words = &self.screen.words;
        let stage = words.with("stage-of", [("number", (run.index + 1).into()), ("count", run.count.into())]);
        pen.left(take_top(&mut room, 22.0, 0.0), &stage, heavy(15.0), DEEP_TEAL);
        pen.left(take_top(&mut room, 34.0, 0.0), &view.stage().title, heavy(25.0), INK);
        for level in 0..5 {
            pen.gem(
                take_left(&mut room, 15.0, 2.0).center(),
                9.0,
                if level < view.loaded.trial.difficulty() { PINK } else { EDGE },
            );
        }
        if let Some(times) = view.loaded.medal_times() {
            pen.caption(
                room.shrink2(vec2(10.0, 0.0)),
                Align2::LEFT_CENTER,
                &words.with("par", [("time", clock(times.gold / TICK_RATE).into())]),
            );
        }
        let key = if self.screen.devices.current == Device::Keyboard {
            "skip-opening-keyboard"
        } else {
            "skip-opening"
        };
        let size = pen.measure(&self.word(key), regular(15.0)) + vec2(30.0, 18.0);
        let hint = Align2::RIGHT_BOTTOM.align_size_within_rect(size, self.full.shrink(26.0));
        pen.chip(hint);
        pen.caption(hint, Align2::CENTER_CENTER, &self.word(key));
    }
}

fn time_and_score(pen: &Pen, room: Rect, view: &MatchView, seat: &Seat, words: &Words) {
    let state = view.state();
    let Some(player) = state.players.get(seat.player) else { return };
    let chip = Rect::from_min_size(room.min, vec2(244.0, 62.0));
    pen.chip(chip);
    let played = state.end.unwrap_or(view.motion().tick).saturating_sub(state.start) / TICK_RATE;
    let seconds = state.ticks_left(view.motion().tick).map_or(played, |left| left / TICK_RATE);
    let has_large_item = view
        .balls
        .get(seat.player)
        .and_then(|ball| ball.large_item_at)
        .is_some_and(|then| view.time - then < 1.0);
    let cells = [
        ("time", clock(seconds), if state.is_urgent(view.motion().tick) { RED } else { INK }),
        ("score", player.score.to_string(), if has_large_item { PINK } else { DEEP_TEAL }),
    ];
    let mut inner = chip.shrink2(vec2(16.0, 6.0));
    for (key, value, colour) in cells {
        let mut cell = take_left(&mut inner, 100.0, 12.0);
        pen.left(take_top(&mut cell, 16.0, 0.0), &words.get(key), heavy(12.0), SOFT_INK);
        pen.left(cell, &value, heavy(30.0), colour);
    }
}

fn balls_or_name(pen: &Pen, room: Rect, view: &MatchView, seat: &Seat, words: &Words) {
    let Some(player) = view.state().players.get(seat.player) else { return };
    let chip = Align2::RIGHT_TOP.align_size_within_rect(vec2(140.0, 46.0), room);
    pen.chip(chip);
    let label = match view.state().mode() {
        Mode::Practice => words.get("practice"),
        Mode::Race => words.player(player, seat.player),
        _ => {
            for slot in 0..3 {
                let centre = chip.center() + vec2(38.0 * (slot as f32 - 1.0), 0.0);
                match slot < player.spare_balls {
                    true => pen.ball(centre, 14.0, BLUE),
                    false => _ = pen.0.circle_stroke(centre, 12.0, Stroke::new(2.5, EDGE)),
                }
            }
            return;
        }
    };
    pen.centered(chip.shrink(8.0), &label, heavy(18.0), darker(player_colour(seat.player)));
}

fn tilt_dial(pen: &Pen, room: Rect, scale: f32, seat: &Seat) {
    let radius = 48.0 * scale;
    let centre = room.left_bottom() + vec2(radius, -radius - 4.0);
    pen.0.circle_filled(centre + vec2(0.0, 4.0), radius, BLUE);
    pen.0.circle(centre, radius, PAPER, Stroke::new(1.0, EDGE));
    pen.0.circle(centre, radius * 0.44, MIST, Stroke::new(1.5, EDGE));
    for direction in [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT] {
        pen.arrow(centre + direction * radius * 0.8, direction, 4.5 * scale, EDGE);
    }
    let tilt = seat.steering.tilt.clamp_length_max(MAX_TILT) / MAX_TILT * radius * 0.78;
    pen.ball(centre + vec2(tilt.x, -tilt.y), 11.0 * scale, if seat.steering.power { TEAL } else { EDGE });
}

fn small_map(pen: &Pen, room: Rect, scale: f32, view: &MatchView, seat: &Seat, texture: egui::TextureId) {
    let stage = view.stage();
    let page = vec2(stage.width as f32, stage.height as f32);
    let zoom = (150.0 / page.x).min(190.0 / page.y) * scale;
    let chip = Align2::RIGHT_BOTTOM
        .align_size_within_rect(page * zoom + Vec2::splat(16.0), room.translate(vec2(0.0, -4.0)));
    pen.chip(chip);
    let map = chip.shrink(8.0);
    pen.0.image(texture, map, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), PAPER);
    let at = |pixel: glam::Vec2| map.clamp(map.min + vec2(pixel.x, pixel.y) * zoom);
    let left = stage.large_items.iter().zip(&view.state().large_taken).filter(|(_, taken)| !**taken);
    for (item, _) in left {
        pen.gem(at(item.at), 5.0, DEEP_TEAL);
    }
    for portal in stage.portals.iter().filter(|_| view.has_portals) {
        pen.0.circle_stroke(at(portal.at), 2.5, Stroke::new(1.5, VIOLET));
    }
    pen.0.circle(at(stage.goal.at), 5.5, PINK, Stroke::new(2.0, PAPER));
    for (player, ball) in view.balls.iter().enumerate() {
        let centre = at(stage.from_world(ball.position).0);
        if player == seat.player {
            let heading = vec2(seat.chase.heading().x, seat.chase.heading().y);
            pen.arrow(centre + heading * 8.0, heading, 5.5, INK);
        }
        pen.0.circle(centre, 4.5, player_colour(player), Stroke::new(2.0, INK));
    }
}

fn compass(pen: &Pen, centre: egui::Pos2, direction: Vec2) {
    pen.0.circle_filled(centre + vec2(0.0, 4.0), 34.0, BLUE);
    pen.0.circle(centre, 34.0, PAPER, Stroke::new(1.0, EDGE));
    pen.0.line_segment([centre - direction * 21.0, centre + direction * 4.0], Stroke::new(11.0, PINK));
    pen.arrow(centre + direction * 9.0, direction, 17.0, PINK);
}
