//! What lies over the view during play.

use egui::{Align2, Color32, Rect, Stroke, Vec2, pos2, vec2};
use wwm_game_sim::{MAX_TILT, Mode, TICK_RATE};

use super::Canvas;
use super::pen::{Pen, take_left, take_top};
use super::signs::draw_sign;
use super::theme::{
    BLUE, DEEP_TEAL, EDGE, INK, MIST, PAPER, PINK, RED, SOFT_INK, TEAL, VIOLET, YELLOW, heavy, regular,
};
use crate::flow::{Lesson, Place, RESUME_SECONDS};
use crate::settings::Binding;
use crate::show::{Seat, Sign, way_to_goal};
use crate::words::{Words, clock};
use crate::{Device, Show};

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
    /// On the show's clock.
    planned_at: f32,
    drawn_at: f32,
}

impl Guide {
    fn direction(&mut self, show: &Show, ball: glam::Vec3) -> glam::Vec2 {
        if (show.time - self.planned_at).abs() > 0.25 {
            self.planned_at = show.time;
            self.wanted = way_to_goal(&show.level, ball).unwrap_or(self.wanted);
        }
        let seconds = (show.time - std::mem::replace(&mut self.drawn_at, show.time)).abs();
        self.shown = self
            .shown
            .try_normalize()
            .map_or(self.wanted, |shown| shown.rotate_towards(self.wanted, 7.0 * seconds));
        self.shown
    }
}

impl Canvas<'_> {
    pub(super) fn play(&mut self) {
        if self.place == Place::Watch {
            self.row(
                Rect::from_center_size(self.full.center_bottom() - vec2(0.0, 42.0), vec2(170.0, 46.0)),
                0,
            );
        }
        let (screen, pen) = (&*self.screen, &self.pen);
        let Some(show) = screen.show() else { return };
        let map = self.pictures.map(self.ui.ctx(), &show.level).id();
        for (index, seat) in show.seats.iter().enumerate() {
            let [x, y, width, height] = show.pane(index);
            let pane = Rect::from_min_size(
                self.full.lerp_inside(vec2(x, y)),
                self.full.size() * vec2(width, height),
            );
            if show.seats.len() > 1 {
                pen.0.rect_stroke(
                    pane,
                    0.0,
                    Stroke::new(3.0, player_colour(seat.player)),
                    egui::StrokeKind::Inside,
                );
            }
            let (room, scale) = (pane.shrink(MARGIN), if height < 1.0 { 0.6 } else { 1.0 });
            time_and_score(pen, room, show, seat, &screen.words);
            balls_or_name(pen, room, show, seat, &screen.words);
            if show.ended_at.is_none() {
                small_map(pen, room, scale, show, seat, map);
                if show.is_steered {
                    tilt_dial(pen, room, scale, seat);
                }
            }
            let resuming = (self.place == Place::Resuming)
                .then(|| (Sign::Count((RESUME_SECONDS - screen.dwell).ceil() as u32), screen.dwell.fract()));
            if let Some((sign, age)) = resuming.or(seat.sign.map(|(sign, since)| (sign, show.time - since))) {
                draw_sign(pen, pane, sign, age, screen);
            }
            if let (Mode::Practice, Place::Play, None, Some(actor)) =
                (show.state.mode(), self.place, show.ended_at, show.actors.first())
            {
                let (way, heading) = (self.guide.direction(show, actor.position), seat.chase.heading());
                compass(
                    pen,
                    room.center_top() + vec2(0.0, 36.0),
                    vec2(way.dot(heading.perp()), -way.dot(heading)),
                );
            }
        }
        if let Some(reason) = screen.online.as_ref().and_then(|online| online.trouble.as_deref()) {
            self.banner(&screen.words.with("link-down", [("reason", reason.into())]));
        } else if self.place == Place::Play && show.is_steered && show.ended_at.is_none() {
            self.coach(show);
        }
    }

    /// The tutorial's prompt; otherwise, for the first seconds, the controls.
    fn coach(&self, show: &Show) {
        let screen = &*self.screen;
        let lesson = match screen.run.as_ref().and_then(|run| run.lesson) {
            Some(Lesson::Roll) => "roll",
            Some(Lesson::Jump) => "jump",
            Some(Lesson::Map) => "map",
            Some(Lesson::Goal) => "goal",
            None if show.seats.len() == 1 && wwm_game_sim::seconds(show.motion.tick) < 6.0 => "summary",
            None => return,
        };
        let device = match screen.device {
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
        self.pen.slab(rect, 16.0, (YELLOW, super::theme::darker(YELLOW)), 5.0);
        self.pen.line(rect.shrink2(vec2(18.0, 0.0)), Align2::CENTER_CENTER, text, heavy(20.0), INK);
    }

    pub(super) fn opening(&mut self) {
        let (Some(show), Some(run)) = (self.screen.show(), &self.screen.run) else { return };
        let pen = self.pen.faded(self.entrance(0.2).min((0.9 - show.opening) * 12.0));
        let card = Rect::from_min_size(self.full.left_bottom() + vec2(24.0, -134.0), vec2(460.0, 104.0));
        pen.panel(card);
        let (mut room, words) = (card.shrink2(vec2(22.0, 12.0)), &self.screen.words);
        let stage = words.with("stage-of", [("number", (run.index + 1).into()), ("count", run.count.into())]);
        pen.line(take_top(&mut room, 22.0, 0.0), Align2::LEFT_CENTER, &stage, heavy(15.0), DEEP_TEAL);
        pen.line(
            take_top(&mut room, 34.0, 0.0),
            Align2::LEFT_CENTER,
            &show.level.course.stage().title,
            heavy(25.0),
            INK,
        );
        for level in 0..5 {
            pen.gem(
                take_left(&mut room, 15.0, 2.0).center(),
                9.0,
                if level < show.level.trial.difficulty() { PINK } else { EDGE },
            );
        }
        if let Some(par) = show.level.trial.par_seconds() {
            pen.caption(
                room.shrink2(vec2(10.0, 0.0)),
                Align2::LEFT_CENTER,
                &words.with("par", [("time", clock(par).into())]),
            );
        }
        let key =
            if self.screen.device == Device::Keyboard { "skip-opening-keyboard" } else { "skip-opening" };
        let size = pen.measure(&self.word(key), regular(15.0)) + vec2(30.0, 18.0);
        let hint = Align2::RIGHT_BOTTOM.align_size_within_rect(size, self.full.shrink(26.0));
        pen.chip(hint);
        pen.caption(hint, Align2::CENTER_CENTER, &self.word(key));
    }
}

fn time_and_score(pen: &Pen, room: Rect, show: &Show, seat: &Seat, words: &Words) {
    let (Some(player), state) = (show.state.players.get(seat.player), &show.state) else { return };
    let chip = Rect::from_min_size(room.min, vec2(244.0, 62.0));
    pen.chip(chip);
    let played = state.end.unwrap_or(show.motion.tick).saturating_sub(state.start) / TICK_RATE;
    let seconds = state.ticks_left(show.motion.tick).map_or(played, |left| left / TICK_RATE);
    let has_prize = show
        .actors
        .get(seat.player)
        .and_then(|actor| actor.prize_at)
        .is_some_and(|then| show.time - then < 1.0);
    let cells = [
        ("time", clock(seconds), if state.is_urgent(show.motion.tick) { RED } else { INK }),
        ("score", player.score.to_string(), if has_prize { PINK } else { DEEP_TEAL }),
    ];
    let mut inner = chip.shrink2(vec2(16.0, 6.0));
    for (key, value, colour) in cells {
        let mut cell = take_left(&mut inner, 100.0, 12.0);
        pen.line(take_top(&mut cell, 16.0, 0.0), Align2::LEFT_CENTER, &words.get(key), heavy(12.0), SOFT_INK);
        pen.line(cell, Align2::LEFT_CENTER, &value, heavy(30.0), colour);
    }
}

fn balls_or_name(pen: &Pen, room: Rect, show: &Show, seat: &Seat, words: &Words) {
    let Some(player) = show.state.players.get(seat.player) else { return };
    let chip = Align2::RIGHT_TOP.align_size_within_rect(vec2(140.0, 46.0), room);
    pen.chip(chip);
    let label = match show.state.mode() {
        Mode::Practice => words.get("practice"),
        Mode::Race => words.name(&player.name, seat.player),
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
    pen.line(
        chip.shrink(8.0),
        Align2::CENTER_CENTER,
        &label,
        heavy(18.0),
        super::theme::darker(player_colour(seat.player)),
    );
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

fn small_map(pen: &Pen, room: Rect, scale: f32, show: &Show, seat: &Seat, texture: egui::TextureId) {
    let stage = show.level.course.stage();
    let page = vec2(stage.width as f32, stage.height as f32);
    let zoom = (150.0 / page.x).min(190.0 / page.y) * scale;
    let chip = Align2::RIGHT_BOTTOM
        .align_size_within_rect(page * zoom + Vec2::splat(16.0), room.translate(vec2(0.0, -4.0)));
    pen.chip(chip);
    let map = chip.shrink(8.0);
    pen.0.image(texture, map, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), PAPER);
    let at = |pixel: glam::Vec2| map.clamp(map.min + vec2(pixel.x, pixel.y) * zoom);
    let left = stage.large_items.iter().zip(&show.state.large_taken).filter(|(_, taken)| !**taken);
    left.for_each(|(item, _)| pen.gem(at(item.at), 5.0, DEEP_TEAL));
    for portal in stage.portals.iter().filter(|_| show.has_portals()) {
        pen.0.circle_stroke(at(portal.at), 2.5, Stroke::new(1.5, VIOLET));
    }
    pen.0.circle(at(stage.goal.at), 5.5, PINK, Stroke::new(2.0, PAPER));
    for (player, actor) in show.actors.iter().enumerate() {
        let centre = at(stage.from_world(actor.position).0);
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
