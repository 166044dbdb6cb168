//! What each effect sounds, feels and looks like.

use wwm_game_sim::{EffectKind as Kind, Mode, Obstacle};
use wwm_netproto::Effect;

use super::camera::Chase;
use super::{Show, way_to_goal};
use crate::Settings;
use crate::sound::Sound;

/// Small items that follow each other within this many seconds rise in pitch.
const STREAK_SECONDS: f32 = 0.7;
/// A lift further away than this, in diameters, is not heard.
const EARSHOT: f32 = 8.0;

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
    Hurry,
    Fell,
    ExtraBall,
    TimeUp,
    Goal,
    GameOver,
}

impl Show {
    /// Called after `effect` has been applied to the state. A stale one leaves its traces, but is not performed.
    pub(super) fn react(&mut self, effect: &Effect, is_stale: bool, settings: &Settings) {
        let Ok(kind) = Kind::try_from(effect.kind) else { return };
        let (player, time) = (effect.target as usize, self.time);
        self.leave_traces(kind, player, settings);

        let concerns_all =
            matches!(kind, Kind::Countdown | Kind::Started | Kind::TimeWarning | Kind::LiftStarted);
        if is_stale || !concerns_all && self.seats.iter().all(|seat| seat.player != player) {
            return;
        }
        let (sound, sign, shake) = self.performance(kind, effect);
        self.reactions.extend(sound.map(Reaction::Sound));
        self.reactions
            .extend((shake > 0.0).then_some(Reaction::Vibrate { player, strength: shake.min(1.0) }));
        self.reactions
            .extend((kind == Kind::PortalEntered).then_some(Reaction::Portal(effect.place as usize)));
        for seat in self.seats.iter_mut().filter(|seat| concerns_all || seat.player == player) {
            let is_final = matches!(seat.sign, Some((Sign::Goal | Sign::GameOver, _)));
            seat.sign = sign.filter(|_| !is_final).map(|sign| (sign, time)).or(seat.sign);
        }
    }

    fn leave_traces(&mut self, kind: Kind, player: usize, settings: &Settings) {
        let time = self.time;
        if kind == Kind::Ended {
            self.ended_at = Some(time);
        }
        let Some(actor) = self.actors.get_mut(player) else { return };
        match kind {
            Kind::Goal => actor.finished_at = Some(time),
            Kind::LargeItemTaken => actor.prize_at = Some(time),
            Kind::SmallItemTaken => {
                let (count, last) = actor.streak;
                actor.streak = (if time - last < STREAK_SECONDS { count + 1 } else { 0 }, time);
            }
            Kind::Restarted => {
                actor.restart();
                let seat = self.seats.iter_mut().find(|seat| seat.player == player);
                if let (Some(seat), Some(body)) = (seat, self.motion.bodies.get(player)) {
                    let ball = body.position.into();
                    let heading = way_to_goal(&self.level, ball).unwrap_or(seat.chase.heading());
                    seat.chase = Chase::new(ball, heading, settings);
                }
            }
            _ => {}
        }
    }

    /// The sound, the sign, and the strength of the vibration.
    fn performance(&self, kind: Kind, effect: &Effect) -> (Option<Sound>, Option<Sign>, f32) {
        let only = |sound| (Some(sound), None, 0.0);
        match kind {
            Kind::Countdown => (Some(Sound::Countdown), Some(Sign::Count(effect.value as u32)), 0.0),
            Kind::Started => (Some(Sound::Go), Some(Sign::Go), 0.0),
            Kind::TimeWarning => (Some(Sound::Warning), Some(Sign::Hurry), 0.0),
            Kind::TimeUp => (Some(Sound::TimeUp), Some(Sign::TimeUp), 1.0),
            Kind::Fell => (Some(Sound::Fall), Some(Sign::Fell), 1.0),
            Kind::Goal => (Some(Sound::Goal), Some(Sign::Goal), 1.0),
            Kind::Out if self.state.mode() == Mode::Solo => {
                (Some(Sound::GameOver), Some(Sign::GameOver), 0.0)
            }
            Kind::SpareBallsChanged if effect.value > 0 => {
                (Some(Sound::ExtraBall), Some(Sign::ExtraBall), 0.0)
            }
            Kind::LargeItemTaken => (Some(Sound::LargeItem), None, 0.4),
            Kind::Knocked => {
                let (obstacle, speed) =
                    (Obstacle::try_from(effect.subtype).unwrap_or_default(), effect.value as f32 / 10.0);
                (Some(Sound::Knock(obstacle, speed)), None, (speed - 4.0) / 14.0)
            }
            Kind::SmallItemTaken => only(Sound::SmallItem(
                self.actors.get(effect.target as usize).map_or(0, |actor| actor.streak.0),
            )),
            Kind::Jumped => only(Sound::Jump),
            Kind::Restarted => only(Sound::Form),
            Kind::PortalEntered if self.has_portals() => only(Sound::Portal),
            Kind::LiftStarted if self.is_within_earshot(effect.place as usize) => {
                only(Sound::Lift(effect.subtype == 1))
            }
            _ => (None, None, 0.0),
        }
    }

    fn is_within_earshot(&self, lift: usize) -> bool {
        let Some(lift) = self.level.course.lifts().get(lift) else { return false };
        let mut listeners = self.seats.iter().filter_map(|seat| self.actors.get(seat.player));
        listeners.any(|actor| actor.position.with_y(lift.center.y).distance(lift.center) < EARSHOT)
    }
}
