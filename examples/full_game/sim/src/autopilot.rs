//! A player that sees what any client sees, and has the arrow keys' range of tilt.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use wwm_maze_core::{Route, Surface};
use wwm_netproto::Motion;

use crate::prepared_stage::BALL_RADIUS;
use crate::{Command, KEY_TILT, Phase, PreparedStage, State, TICK_RATE};

/// A rolling ball's acceleration for each radian of tilt: 5/7 of gravity.
const ACCELERATION_PER_RADIAN: f32 = 46.0 * 5.0 / 7.0;
const DAMPING: f32 = 1.2;
const CRUISE_SPEED: f32 = 10.5;
/// The acceleration that the plan counts on: well under what a key gives, to leave some for steering.
const PLANNED_ACCELERATION: f32 = 9.0;
/// The rate, per second, at which an error in velocity is corrected.
const GAIN: f32 = 9.0;
/// Further than this from its route, the ball needs a new one.
const ASTRAY: f32 = 2.5;
/// After this long without getting any further, the ball needs a new route.
const PATIENCE_TICKS: u32 = 6 * TICK_RATE;

#[derive(Clone, Copy, Debug)]
struct Corner {
    position: Vec3,
    /// The length of the route up to here, seen from above.
    distance: f32,
    speed_limit: f32,
    /// The lift that ends here, and whether this is its upper end.
    lift: Option<(usize, bool)>,
}

/// Steers one player's ball to the goal.
#[derive(Debug)]
pub struct Autopilot {
    prepared: Arc<PreparedStage>,
    player: usize,
    corners: Vec<Corner>,
    /// The ball is between this corner and the next.
    leg: usize,
    /// The furthest that the ball has been along this route, and when.
    best: (f32, u32),
    last: Command,
}

impl Autopilot {
    /// A pilot for the player with this index.
    pub fn new(prepared: Arc<PreparedStage>, player: usize) -> Self {
        Self { prepared, player, corners: Vec::new(), leg: 0, best: (0.0, 0), last: Command::default() }
    }

    /// The command to give now, if it differs from the last.
    pub fn steer(&mut self, state: &State, motion: &Motion) -> Option<Command> {
        let is_rolling = state.players.get(self.player)?.phase() == Phase::Rolling;
        let body = motion.bodies.get(self.player)?;
        if !is_rolling {
            self.corners.clear();
        }
        let tilt =
            is_rolling.then(|| self.tilt(state, motion.tick, body.position.into(), body.velocity.into()));
        let command = Command { tick: motion.tick, ..Command::steer(self.player, tilt.flatten()) };
        command.differs_from(&std::mem::replace(&mut self.last, command)).then_some(command)
    }

    fn tilt(&mut self, state: &State, tick: u32, position: Vec3, velocity: Vec3) -> Option<Vec2> {
        let floor = position - Vec3::Y * BALL_RADIUS;
        let progress = match self.locate(floor, tick) {
            Some(progress) => progress,
            None => {
                self.plan(floor, tick)?;
                0.0
            }
        };
        let velocity = velocity.xz();
        let stop = self.next_stop(state, tick, floor);
        let look_ahead = 0.5 + 0.13 * velocity.length();
        let toward = (self.point_at((progress + look_ahead).min(stop)) - floor).xz();

        let reachable = |speed: f32, distance: f32| {
            (speed * speed + 2.0 * PLANNED_ACCELERATION * distance.max(0.0)).sqrt()
        };
        let ahead = self.corners[self.leg..].iter().take_while(|corner| corner.distance < progress + 8.0);
        let speed = ahead
            .map(|corner| reachable(corner.speed_limit, (corner.distance - progress).abs() - look_ahead))
            .fold(
                CRUISE_SPEED.min(reachable(0.0, stop - progress - look_ahead).max(3.0 * toward.length())),
                f32::min,
            );
        let wanted = toward.normalize_or_zero() * speed;
        let acceleration = (wanted - velocity) * GAIN + velocity * DAMPING;
        Some((acceleration / ACCELERATION_PER_RADIAN).clamp_length_max(KEY_TILT))
    }

    /// How far along its route the ball is; `None` if it needs a new one.
    fn locate(&mut self, floor: Vec3, tick: u32) -> Option<f32> {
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
        let (miss, progress) = project(leg)?;
        self.leg = leg;
        if progress > self.best.0 + 0.5 {
            self.best = (progress, tick);
        }
        let is_lost = miss > ASTRAY || tick.saturating_sub(self.best.1) > PATIENCE_TICKS;
        // Routes begin on islands, so on a bridge the old one must do.
        (!is_lost || self.prepared.navigator.spot_at(floor).is_none()).then_some(progress)
    }

    fn plan(&mut self, floor: Vec3, tick: u32) -> Option<()> {
        let navigator = &self.prepared.navigator;
        let route = navigator.route(navigator.spot_at(floor)?, self.prepared.stage().goal)?;
        self.corners = corners(&self.prepared, &route);
        self.leg = 0;
        self.best = (0.0, tick);
        Some(())
    }

    /// The distance along the route at which the ball must wait for the next lift, or ride it.
    fn next_stop(&self, state: &State, tick: u32, floor: Vec3) -> f32 {
        let mut ahead = self.corners.iter().enumerate().skip(self.leg + 1);
        let Some((far, (lift, goes_up))) = ahead.find_map(|(index, corner)| Some((index, corner.lift?)))
        else {
            return f32::INFINITY;
        };
        let Some(trip) = state.lifts.get(lift) else { return f32::INFINITY };
        let near = self.corners[far - 1];
        let far = self.corners[far];
        let has_crossed = (floor.y - far.position.y).abs() < 0.2;
        let is_aboard = (floor - near.position).xz().dot((far.position - near.position).xz()) > 0.0
            && (floor - far.position).xz().length() < far.distance - near.distance + 1.0;
        match (trip.is_under_way(tick), trip.up == goes_up) {
            (false, true) if has_crossed => f32::INFINITY,
            (false, false) => near.distance.midpoint(far.distance),
            _ if is_aboard => near.distance.midpoint(far.distance),
            _ => near.distance - 1.0,
        }
    }

    fn point_at(&self, distance: f32) -> Vec3 {
        let next = self.corners.partition_point(|corner| corner.distance <= distance);
        let from = self.corners[next.saturating_sub(1)];
        self.corners.get(next).filter(|_| next > 0).map_or(from.position, |to| {
            from.position.lerp(to.position, (distance - from.distance) / (to.distance - from.distance))
        })
    }
}

fn corners(prepared: &PreparedStage, route: &Route) -> Vec<Corner> {
    let points = &route.waypoints;
    let mut distance = 0.0;
    let corner = |index: usize| {
        let here = &points[index];
        let before = &points[index.saturating_sub(1)];
        let after = &points[(index + 1).min(points.len() - 1)];
        let into = (here.position - before.position).xz();
        let out = (after.position - here.position).xz();
        distance += into.length();
        // The widest arc that stays within `room` of the corner.
        let room = (here.clearance.min(after.clearance) - BALL_RADIUS).clamp(0.1, 0.5);
        let half_turn_cos =
            into.try_normalize().zip(out.try_normalize()).map_or(1.0, |(a, b)| (a + b).length() / 2.0);
        let radius = room * half_turn_cos / (1.0 - half_turn_cos).max(1e-4);
        let lift = prepared.lifts.iter().position(|lift| here.over == Surface::Lift(lift.bridge));
        Corner {
            position: here.position,
            distance,
            speed_limit: (PLANNED_ACCELERATION * radius).sqrt().max(2.0),
            lift: lift.filter(|_| index > 0).map(|lift| (lift, here.position.y > before.position.y)),
        }
    };
    (0..points.len()).map(corner).collect()
}
