//! Players that see what any client sees, and send a player's commands.

mod crossings;
mod novice;
mod plan;

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use wwm_netproto::Motion;

use self::crossings::Maneuver;
use self::novice::Novice;
use self::plan::Corner;
use crate::prepared_stage::BALL_RADIUS;
use crate::{Command, KEY_TILT, MAX_TILT, Phase, PreparedStage, State, TICK_RATE};

/// A rolling ball's acceleration for each radian of tilt: 5/7 of gravity.
const ACCELERATION_PER_RADIAN: f32 = 46.0 * 5.0 / 7.0;
const DAMPING: f32 = 1.2;
/// Further than this from its route, the ball needs a new one.
const ASTRAY: f32 = 2.5;
/// After this long without getting any further, the ball needs a new route.
const PATIENCE_TICKS: u32 = 6 * TICK_RATE;

/// How an [`Autopilot`] plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Skill {
    /// Takes the safe way carefully, within the arrow keys' range of tilt.
    #[default]
    Safe,
    /// Takes every shortcut that pays, fast, with a phone's range of tilt.
    Expert,
    /// Takes the safe way with the arrow keys, and reacts 200 to 400 ms late.
    Novice,
}

impl Skill {
    /// Every skill, the least first.
    pub const ALL: &[Self] = &[Self::Novice, Self::Safe, Self::Expert];
}

#[derive(Clone, Copy, Debug)]
struct Style {
    speed: f32,
    /// The acceleration that the plan counts on: well under what the tilt gives, to leave some for steering.
    acceleration: f32,
    /// The rate, per second, at which an error in velocity is corrected.
    gain: f32,
    tilt: f32,
    /// How far inside a corner the ball may pass.
    widest_cut: f32,
    takes_shortcuts: bool,
}

impl Style {
    const SAFE: Self = Self {
        speed: 10.5,
        acceleration: 9.0,
        gain: 9.0,
        tilt: KEY_TILT,
        widest_cut: 0.5,
        takes_shortcuts: false,
    };
    const EXPERT: Self = Self {
        speed: 16.0,
        acceleration: 15.0,
        gain: 11.0,
        tilt: MAX_TILT,
        widest_cut: 0.6,
        takes_shortcuts: true,
    };
    const NOVICE: Self = Self { speed: 9.5, acceleration: 7.5, gain: 4.5, ..Self::SAFE };
}

/// What a pilot knows of its ball.
#[derive(Clone, Copy, Debug)]
struct Sight {
    tick: u32,
    /// The ball's lowest point.
    floor: Vec3,
    velocity: Vec3,
}

/// Steers one player's ball to the goal.
#[derive(Debug)]
pub struct Autopilot {
    player: usize,
    driver: Driver,
    novice: Option<Novice>,
    last: Command,
}

/// Follows a route.
#[derive(Debug)]
struct Driver {
    prepared: Arc<PreparedStage>,
    style: Style,
    corners: Vec<Corner>,
    /// The ball is between this corner and the next.
    leg: usize,
    /// The furthest that the ball has been along this route, and when.
    best: (f32, u32),
    /// Whether it has set off for the ferry that lies at its coast.
    is_boarding: bool,
}

impl Autopilot {
    /// Thirty decisions a second are nearer to a person than one in every tick, and keep a recording small.
    pub(crate) const TICKS_PER_DECISION: u32 = 4;

    /// A [safe](Skill::Safe) pilot for the player with this index.
    pub fn new(prepared: Arc<PreparedStage>, player: usize) -> Self {
        let driver = Driver {
            prepared,
            style: Style::SAFE,
            corners: Vec::new(),
            leg: 0,
            best: (0.0, 0),
            is_boarding: false,
        };
        Self { player, driver, novice: None, last: Command::default() }
    }

    /// Plays with this skill.
    #[must_use]
    pub fn with_skill(mut self, skill: Skill) -> Self {
        self.driver.style = match skill {
            Skill::Safe => Style::SAFE,
            Skill::Expert => Style::EXPERT,
            Skill::Novice => Style::NOVICE,
        };
        self.novice = (skill == Skill::Novice).then(Novice::default);
        self
    }

    /// The command to give now, if it differs from the last.
    pub fn steer(&mut self, state: &State, motion: &Motion) -> Option<Command> {
        let is_rolling = state.players.get(self.player)?.phase() == Phase::Rolling;
        let body = motion.bodies.get(self.player)?;
        let floor = Vec3::from(body.position) - Vec3::Y * BALL_RADIUS;
        let sight = Sight { tick: motion.tick, floor, velocity: body.velocity.into() };
        let (tilt, jump) = match &mut self.novice {
            novice if !is_rolling => {
                self.driver.corners.clear();
                *novice = novice.as_ref().map(|_| Novice::default());
                (None, false)
            }
            Some(novice) => {
                let (tilt, jump) = self.driver.drive(state, &novice.perceive(sight, self.player)).unzip();
                (novice.press(tilt, &sight), jump == Some(true))
            }
            None => self.driver.drive(state, &sight).map_or((None, false), |(tilt, jump)| (Some(tilt), jump)),
        };
        let command = Command { tick: motion.tick, ..Command::steer(self.player, tilt).with_jump(jump) };
        command.differs_from(&std::mem::replace(&mut self.last, command)).then_some(command)
    }
}

impl Driver {
    /// The tilt, and whether to jump; `None` while there is no route.
    fn drive(&mut self, state: &State, sight: &Sight) -> Option<(Vec2, bool)> {
        let progress = match self.locate(sight) {
            Ok(progress) => progress,
            Err(_) if self.plan(sight).is_some() => 0.0,
            Err(on_old_route) => on_old_route?,
        };
        let maneuver = self.maneuver(state, sight, progress);
        let acceleration = match maneuver {
            Maneuver::FollowTo(stop) => self.follow(sight, progress, stop),
            Maneuver::Jump => self.follow(sight, progress, f32::INFINITY),
            Maneuver::Push(acceleration) => acceleration,
        };
        let tilt = acceleration / ACCELERATION_PER_RADIAN / plan::grip(&self.prepared, sight.floor);
        Some((tilt.clamp_length_max(self.style.tilt), matches!(maneuver, Maneuver::Jump)))
    }

    /// The acceleration that keeps the ball on its route, and slow enough for the corners ahead and for `stop`.
    fn follow(&self, sight: &Sight, progress: f32, stop: f32) -> Vec2 {
        let Style { speed: top_speed, acceleration, gain, .. } = self.style;
        let velocity = sight.velocity.xz();
        let look_ahead = 0.5 + 0.13 * velocity.length().min(Style::SAFE.speed + 2.0);
        let toward = (self.corner_at((progress + look_ahead).min(stop)).0 - sight.floor).xz();

        let reachable =
            |speed: f32, distance: f32| (speed * speed + 2.0 * acceleration * distance.max(0.0)).sqrt();
        let braked = self.corner_at(progress).1;
        let margin = look_ahead * plan::grip(&self.prepared, sight.floor);
        let ahead = self.corners[self.leg..].iter().take_while(|corner| corner.braking < braked + 12.0);
        let to_stop = if stop.is_finite() { self.corner_at(stop).1 - braked } else { stop };
        let speed = ahead
            .map(|corner| reachable(corner.speed_limit, (corner.braking - braked).abs() - margin))
            .fold(top_speed.min(reachable(0.0, to_stop - margin).max(3.0 * toward.length())), f32::min);
        let wanted = toward.normalize_or_zero() * speed;
        (wanted - velocity) * gain + velocity * DAMPING * plan::grip(&self.prepared, sight.floor)
    }

    /// How far along its route the ball is. It is an error if the ball needs a new route.
    fn locate(&mut self, &Sight { tick, floor, velocity }: &Sight) -> Result<f32, Option<f32>> {
        let project = |leg: usize| {
            let [from, to] = [self.corners.get(leg)?, self.corners.get(leg + 1)?];
            let line = (to.position - from.position).xz();
            let share =
                ((floor - from.position).xz().dot(line) / line.length_squared().max(1e-9)).clamp(0.0, 1.0);
            let miss = (from.position.lerp(to.position, share) - floor).xz().length();
            Some((miss, from.distance + (to.distance - from.distance) * share))
        };
        let mut leg = self.leg;
        while project(leg + 1).is_some_and(|next| project(leg).is_some_and(|this| next.0 <= this.0 + 1e-3)) {
            leg += 1;
        }
        let (miss, progress) = project(leg).ok_or(None)?;
        self.leg = leg;
        if progress > self.best.0 + 0.5 {
            self.best = (progress, tick);
        }
        let is_lost = miss > ASTRAY || tick.saturating_sub(self.best.1) > PATIENCE_TICKS;
        if is_lost && velocity.y.abs() < 1.0 { Err(Some(progress)) } else { Ok(progress) }
    }

    /// Routes begin on islands, so on a bridge there is no new one.
    fn plan(&mut self, sight: &Sight) -> Option<()> {
        let navigator = &self.prepared.navigator;
        let [from, to] = [navigator.spot_at(sight.floor)?, self.prepared.stage().goal];
        let route = if self.style.takes_shortcuts {
            navigator.bold_route(from, to)
        } else {
            navigator.route(from, to)
        }?;
        self.corners = plan::corners(&self.prepared, &route, &self.style);
        self.leg = 0;
        self.best = (0.0, sight.tick);
        Some(())
    }

    /// The position and the room to brake, at a distance along the route.
    fn corner_at(&self, distance: f32) -> (Vec3, f32) {
        let next = self.corners.partition_point(|corner| corner.distance <= distance);
        let from = self.corners[next.saturating_sub(1)];
        self.corners.get(next).filter(|_| next > 0).map_or((from.position, from.braking), |to| {
            let share = (distance - from.distance) / (to.distance - from.distance);
            (from.position.lerp(to.position, share), from.braking + (to.braking - from.braking) * share)
        })
    }
}
