//! What each effect sounds, feels and looks like.

use glam::Vec3;
use wwm_game_sim::{EffectKind as Kind, Mode, Obstacle};
use wwm_maze_core::ElementKind;
use wwm_netproto::Effect;

use super::{MatchView, Seat};
use crate::scenery::element::{EARSHOT, lift};
use crate::sound::Sound;

/// Small items that follow each other within this many seconds rise in pitch.
const STREAK_SECONDS: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reaction {
    Sound(Sound),
    Vibrate {
        player: usize,
        strength: f32,
    },
    /// A seated player rolled into the portal with this index.
    Portal(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Count(u32),
    Go,
    /// With the seconds that are left.
    Hurry(u32),
    Fell,
    ExtraBall,
    TimeUp,
    Goal,
    GameOver,
}

impl MatchView {
    /// Called after `effect` has been applied to the state. A stale one leaves its traces, but is not heard.
    pub(super) fn react(&mut self, effect: &Effect, is_stale: bool) {
        let Ok(kind) = Kind::try_from(effect.kind) else { return };
        let player = effect.target as usize;
        self.leave_traces(kind, player, effect);

        let is_concerned = |seat: &Seat| !kind.has_target() || seat.player == player;
        if is_stale || !self.seats.iter().any(is_concerned) {
            return;
        }
        let (sound, sign, shake) = self.response(kind, effect);
        self.reactions.extend(sound.map(Reaction::Sound));
        if shake > 0.0 {
            self.reactions.push(Reaction::Vibrate { player, strength: shake.min(1.0) });
        }
        if kind == Kind::PortalEntered && self.has_portals {
            self.reactions.push(Reaction::Portal(effect.place as usize));
        }
        for seat in self.seats.iter_mut().filter(|seat| is_concerned(seat)) {
            let is_final = matches!(seat.sign, Some((Sign::Goal | Sign::GameOver, _)));
            seat.sign = sign.filter(|_| !is_final).map(|sign| (sign, self.time)).or(seat.sign);
        }
    }

    fn leave_traces(&mut self, kind: Kind, player: usize, effect: &Effect) {
        let place = effect.place as usize;
        let time = self.time;
        if let Some(touch) = self.touches.get_mut(place).filter(|_| kind == Kind::ElementTouched) {
            *touch = time;
        }
        if kind == Kind::Ended {
            self.ended_at = Some(time);
        }
        let Some(ball) = self.balls.get_mut(player) else { return };
        match kind {
            Kind::Goal => ball.finished_at = Some(time),
            Kind::LargeItemTaken => ball.large_item_at = Some(time),
            Kind::SmallItemTaken => {
                let (count, last) = ball.streak;
                ball.streak = (if time - last < STREAK_SECONDS { count + 1 } else { 0 }, time);
            }
            Kind::Knocked => {
                let (obstacle, speed) = knock(effect);
                ball.knock(obstacle, speed);
            }
            Kind::Restarted => {
                ball.restart();
                if let Some(seat) = self.seats.iter_mut().find(|seat| seat.player == player) {
                    seat.is_restarting = true;
                }
            }
            _ => {}
        }
    }

    /// The sound, the sign, and the strength of the vibration.
    fn response(&self, kind: Kind, effect: &Effect) -> (Option<Sound>, Option<Sign>, f32) {
        let only = |sound| (Some(sound), None, 0.0);
        match kind {
            Kind::Countdown => (Some(Sound::Countdown), Some(Sign::Count(effect.value as u32)), 0.0),
            Kind::Started => (Some(Sound::Go), Some(Sign::Go), 0.0),
            Kind::TimeWarning => {
                (Some(Sound::Warning), Some(Sign::Hurry(self.state().rules().warning_seconds)), 0.0)
            }
            Kind::TimeUp => (Some(Sound::TimeUp), Some(Sign::TimeUp), 1.0),
            Kind::Fell => (Some(Sound::Fall), Some(Sign::Fell), 1.0),
            Kind::Goal => (Some(Sound::Goal), Some(Sign::Goal), 1.0),
            Kind::Out if self.state().mode() == Mode::Solo => {
                (Some(Sound::GameOver), Some(Sign::GameOver), 0.0)
            }
            Kind::SpareBallsChanged if effect.value > 0 => {
                (Some(Sound::ExtraBall), Some(Sign::ExtraBall), 0.0)
            }
            Kind::LargeItemTaken => (Some(Sound::LargeItem), None, 0.4),
            Kind::Knocked => {
                let (obstacle, speed) = knock(effect);
                (Some(Sound::Knock(obstacle, speed)), None, (speed - 4.0) / 14.0)
            }
            Kind::SmallItemTaken => {
                only(Sound::SmallItem(self.balls.get(effect.target as usize).map_or(0, |ball| ball.streak.0)))
            }
            Kind::ElementTouched => {
                let kind =
                    self.loaded.prepared.elements().get(effect.place as usize).map(|element| element.kind);
                let is_blow =
                    matches!(kind, Some(ElementKind::Spring | ElementKind::Bumper | ElementKind::Sweeper));
                (kind.map(Sound::Element), None, if is_blow { 0.6 } else { 0.0 })
            }
            Kind::TileTouched => only(Sound::Element(ElementKind::Tiles)),
            Kind::FerryLeft => {
                let ferry = self.loaded.prepared.ferries().get(effect.place as usize);
                let is_near = |dock: &Vec3| self.listeners().any(|ball| ball.distance(*dock) < EARSHOT);
                (ferry.filter(|ferry| ferry.docks.iter().any(is_near)).map(|_| Sound::Ferry), None, 0.0)
            }
            Kind::Jumped => only(Sound::Jump),
            Kind::Restarted => only(Sound::Form),
            Kind::PortalEntered if self.has_portals => only(Sound::Portal),
            Kind::LiftStarted if self.is_within_earshot(effect.place as usize) => {
                only(Sound::Lift(effect.subtype == 1))
            }
            _ => (None, None, 0.0),
        }
    }

    fn is_within_earshot(&self, lift: usize) -> bool {
        let Some(lift) = self.loaded.prepared.lifts().get(lift) else { return false };
        self.listeners().any(|ball| lift::is_audible(lift, ball))
    }

    fn listeners(&self) -> impl Iterator<Item = Vec3> {
        self.seats.iter().filter_map(|seat| Some(self.balls.get(seat.player)?.position))
    }
}

/// What a ball hit, and at how many diameters a second.
fn knock(effect: &Effect) -> (Obstacle, f32) {
    (Obstacle::try_from(effect.subtype).unwrap_or_default(), effect.value as f32 / 10.0)
}
