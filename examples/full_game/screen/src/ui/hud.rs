//! What lies over the view during play.

use egui::{Align2, Color32, Rect, Stroke, Vec2, vec2};
use wwm_game_sim::{MAX_TILT, Mode, TICK_RATE, seconds};

use super::Canvas;
use super::map::{projection, small_map};
use super::pen::{Pen, take_left, take_top};
use super::signs::draw_sign;
use crate::bindings::Binding;
use crate::flow::{HINT_SECONDS, Lesson, PlayPhase, RESUME_SECONDS};
use crate::theme::{
    DEEP_TEAL, EDGE, GREEN, INK, PAPER, PINK, RED, TEAL, UPRIGHT, YELLOW, darker, heavy, regular,
};
use crate::view::{Seat, Sign, way_to_goal};
use crate::words::{Words, clock, difference, stopwatch};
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
            if view.overview == 0.0 {
                name_tags(pen, (self.full, pane), view, index, &screen.words);
            }
            time_and_score(pen, room, view, seat, &screen.words);
            balls_or_places(pen, room, scale, view, seat, &screen.words);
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
        } else if let (Some(_), false, Some(seat)) = (phase, view.is_steered, view.seats.first())
            && let Some(player) = view.state().players.get(seat.player)
        {
            self.banner(
                &screen.words.with("watching", [("name", screen.words.player(player, seat.player).into())]),
            );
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
            None if view.seats.len() == 1 && screen.retries() == 0 && seconds(view.motion().tick) < 6.0 => {
                "summary"
            }
            None if screen.can_retry()
                && view.seats.len() == 1
                && view.state().players.iter().any(|player| player.phase() == wwm_game_sim::Phase::Lost) =>
            {
                "retry"
            }
            None => return,
        };
        let device = match screen.devices.current {
            _ if lesson == "goal" => "any",
            Device::Keyboard | Device::Arrows => "keyboard",
            Device::Gamepad(_) => "gamepad",
            Device::Phone(_) => "phone",
        };
        let name = |binding| match screen.devices.current {
            Device::Gamepad(_) => screen.words.get(screen.settings.buttons.get(binding).key()),
            _ => screen.words.key_name(screen.settings.keys.get(binding)),
        };
        let names = [("jump", Binding::Jump), ("map", Binding::Map), ("retry", Binding::Retry)];
        let names = names.map(|(key, binding)| (key, name(binding).into()));
        self.banner(&screen.words.with(&format!("lesson-{lesson}-{device}"), names));
    }

    fn banner(&self, text: &str) {
        let width =
            (self.pen.measure(text, heavy(20.0)).x + 50.0).min((self.full.width() - 400.0).max(560.0));
        // On an upright phone, the dial, the map and the thumbs fill the bottom.
        let lift = if self.full.aspect_ratio() < UPRIGHT { 416.0 } else { 48.0 };
        let centre = self.full.center_bottom() - vec2(0.0, lift);
        let rect = Rect::from_center_size(centre, vec2(width, 50.0));
        self.pen.slab(rect, 16.0, (YELLOW, darker(YELLOW)), 5.0);
        self.pen.centered(rect.shrink2(vec2(18.0, 0.0)), text, heavy(20.0), INK);
    }

    pub(super) fn opening(&mut self) {
        let (Some(view), Some(run)) = (self.screen.view(), self.screen.activity.run()) else { return };
        let pen = self.pen.faded(self.entrance(0.2).min((0.9 - view.opening) * 12.0));
        let card = Rect::from_min_size(
            match self.full.aspect_ratio() < UPRIGHT {
                true => self.full.center_top() + vec2(-230.0, 285.0),
                false => self.full.left_bottom() + vec2(24.0, -134.0),
            },
            vec2(460.0, 104.0),
        );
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

/// The running time, and under it the clock, the score, the next medal and the ghost.
fn time_and_score(pen: &Pen, room: Rect, view: &MatchView, seat: &Seat, words: &Words) {
    let state = view.state();
    let Some(player) = state.players.get(seat.player) else { return };
    let tick = view.motion().tick;
    let played = player.goal_time.unwrap_or(state.end.unwrap_or(tick).saturating_sub(state.start));
    let time = pen.outlined(room.min, Align2::LEFT_TOP, &stopwatch(seconds(played)), 40.0, PAPER);
    if let Some(ghost) = &view.ghost {
        let finish = player.goal_time.zip(ghost.seconds).map(|(ticks, theirs)| seconds(ticks) - theirs);
        let beside = time.right_center() + vec2(14.0, 0.0);
        if let Some(split) = finish.or(ghost.split) {
            let colour = PAPER.lerp_to_gamma(if split < 0.0 { GREEN } else { RED }, 0.6);
            pen.outlined(beside, Align2::LEFT_CENTER, &difference(split), 24.0, colour);
        }
    }

    let mut corner = time.left_bottom() + vec2(0.0, 2.0);
    let mut line = |text: &str, colour| {
        let rect = pen.outlined(corner + vec2(26.0, 0.0), Align2::LEFT_TOP, text, 19.0, colour);
        corner.y += 27.0;
        let icon = rect.left_center() - vec2(16.0, 0.0);
        pen.0.circle_filled(icon, 10.5, INK);
        icon
    };
    if let Some(left) = state.ticks_left(tick) {
        let colour = if state.is_urgent(tick) { PAPER.lerp_to_gamma(RED, 0.7) } else { PAPER };
        pen.clock(line(&clock(left / TICK_RATE), colour), 7.5, colour);
    }
    let since_large_item = view.balls.get(seat.player).and_then(|ball| Some(view.time - ball.large_item_at?));
    let colour = if since_large_item.is_some_and(|since| since < 1.0) { YELLOW } else { PAPER };
    pen.gem(line(&player.score.to_string(), colour), 8.5, PAPER.lerp_to_gamma(TEAL, 0.7));
    let times = view.loaded.medal_times().filter(|_| state.mode() == Mode::Solo);
    if let Some((medal, Some(ticks))) = times.and_then(|times| times.best_within_reach(played)) {
        pen.medal(line(&stopwatch(seconds(ticks)), PAPER), 8.5, medal);
    }
    if let Some((ghost, theirs)) = view.ghost.as_ref().and_then(|ghost| Some((ghost, ghost.seconds?))) {
        let name = if ghost.name.is_empty() { words.get("ghost-own") } else { ghost.name.clone() };
        pen.0.circle_stroke(
            line(&format!("{}  {name}", stopwatch(theirs)), PAPER),
            6.5,
            Stroke::new(2.0, PAPER),
        );
    }
}

/// The spare balls, or in a race everyone's place.
fn balls_or_places(pen: &Pen, room: Rect, scale: f32, view: &MatchView, seat: &Seat, words: &Words) {
    let players = &view.state().players;
    let Some(player) = players.get(seat.player) else { return };
    match view.state().mode() {
        Mode::Practice => {
            _ = pen.outlined(room.right_top(), Align2::RIGHT_TOP, &words.get("practice"), 20.0, PAPER)
        }
        Mode::Race => {
            let mut corner = room.right_top();
            for (place, index) in (1..).zip(view.positions()) {
                let size = if index == seat.player { 26.0 } else { 10.0 + 7.0 * scale };
                let text = format!("{place}  {}", words.player(&players[index], index));
                let rect = pen.outlined(corner - vec2(24.0, 0.0), Align2::RIGHT_TOP, &text, size, PAPER);
                let centre = rect.right_center() + vec2(15.0, 0.0);
                pen.0.circle(centre, size * 0.34, player_colour(index), Stroke::new(1.5, INK));
                corner.y += size * 1.3;
            }
        }
        _ => {
            for slot in 0..3 {
                let centre = room.right_top() + vec2(-16.0 - 36.0 * (2 - slot) as f32, 20.0);
                pen.0.circle_stroke(centre, 13.0, Stroke::new(4.0, INK.gamma_multiply(0.6)));
                match slot < player.spare_balls {
                    true => pen.ball(centre, 13.0, EDGE),
                    false => _ = pen.0.circle_stroke(centre, 13.0, Stroke::new(1.5, PAPER)),
                }
            }
        }
    }
}

/// The other players' names, over their balls.
fn name_tags(pen: &Pen, (full, pane): (Rect, Rect), view: &MatchView, index: usize, words: &Words) {
    let project = projection(view, full, index);
    let own = view.seats[index].player;
    let pen = Pen(pen.0.with_clip_rect(pane));
    for (other, (ball, player)) in view.balls.iter().zip(&view.state().players).enumerate() {
        let distance = view.balls.get(own).map_or(0.0, |own| own.position.distance(ball.position));
        let seen = project(ball.position + glam::Vec3::Y * 0.8);
        if let Some(at) = seen.filter(|_| other != own && player.is_playing() && distance < 30.0) {
            let colour = PAPER.lerp_to_gamma(player_colour(other), 0.55);
            pen.outlined(at, Align2::CENTER_BOTTOM, &words.player(player, other), 15.0, colour);
        }
    }
}

fn tilt_dial(pen: &Pen, room: Rect, scale: f32, seat: &Seat) {
    let radius = 42.0 * scale;
    let centre = room.left_bottom() + vec2(radius, -radius);
    pen.0.circle(centre, radius, INK.gamma_multiply(0.35), Stroke::new(2.0, PAPER));
    for direction in [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT] {
        pen.arrow(centre + direction * radius * 0.8, direction, 4.5 * scale, PAPER);
    }
    let tilt = seat.steering.tilt.clamp_length_max(MAX_TILT) / MAX_TILT * radius * 0.78;
    pen.ball(centre + vec2(tilt.x, -tilt.y), 10.0 * scale, if seat.steering.power { YELLOW } else { EDGE });
}

fn compass(pen: &Pen, centre: egui::Pos2, direction: Vec2) {
    pen.0.circle(centre, 34.0, PAPER.gamma_multiply(0.85), Stroke::new(2.0, INK));
    pen.0.line_segment([centre - direction * 21.0, centre + direction * 4.0], Stroke::new(11.0, PINK));
    pen.arrow(centre + direction * 9.0, direction, 17.0, PINK);
}
