//! When a lift moves, and how it keeps balls safe meanwhile.

use glam::{Quat, Vec3, Vec3Swizzles};
use wwm_maze_core::{Geometry, Lift};
use wwm_netproto::Effect;
use wwm_physics::{Mesh, Pose, SurfaceId, World};

use super::{Element, Step};
use crate::prepared_stage::{BALL_RADIUS, FLOOR};
use crate::simulation::Ball;
use crate::{EffectKind, Error, PreparedStage, State, TICK_RATE, Trip};

const TRIP_TICKS: u32 = 2 * TICK_RATE;
/// How long riders have to get off before the lift leaves for someone who waits.
const DWELL_TICKS: u32 = 2 * TICK_RATE;
/// A ball this near to an end is waiting there, and not just somewhere on the island.
const WAITING_DISTANCE: f32 = 3.0;
/// How far onto the platform a ball's centre must be to start it.
const BOARDING_DEPTH: f32 = 0.3;
/// The rate, per second, at which a moving lift draws its riders to the middle.
const HOLD_RATE: f32 = 3.0;
/// The speed at which a ball is eased out of the shaft of a lift that is coming down.
const GATE_SPEED: f32 = 1.5;

impl Trip {
    pub(crate) fn is_under_way(&self, tick: u32) -> bool {
        self.began.is_some_and(|began| tick.saturating_sub(began) < TRIP_TICKS)
    }

    /// The height of the platform's top at `tick`.
    fn height(&self, lift: &Lift, tick: u32) -> f32 {
        let from = lift.heights[usize::from(!self.up)];
        let to = lift.heights[usize::from(self.up)];
        let Some(began) = self.began.filter(|_| self.is_under_way(tick)) else { return to };
        let share = tick.saturating_sub(began) as f32 / TRIP_TICKS as f32;
        from + (to - from) * share * share * (3.0 - 2.0 * share)
    }
}

#[derive(Debug)]
struct LiftElement {
    index: usize,
    lift: Lift,
    platform: SurfaceId,
}

pub(super) fn create(
    prepared: &PreparedStage,
    state: &State,
    world: &mut World,
) -> Result<Vec<Box<dyn Element>>, Error> {
    let mut elements: Vec<Box<dyn Element>> = Vec::new();
    for (index, (&lift, trip)) in prepared.lifts.iter().zip(&state.lifts).enumerate() {
        let pose = platform_pose(&lift, trip.height(&lift, 0));
        let platform = world.add_platform(&prepared.platforms[index], pose, FLOOR)?;
        elements.push(Box::new(LiftElement { index, lift, platform }));
    }
    Ok(elements)
}

impl LiftElement {
    fn trip(&self, state: &State) -> Trip {
        state.lifts.get(self.index).copied().unwrap_or_default()
    }
}

impl Element for LiftElement {
    fn before_physics(&self, step: &mut Step<'_>) -> Result<(), Error> {
        let Step { tick, balls, .. } = *step;
        let lift = &self.lift;
        let trip = self.trip(step.state);
        let in_play = || balls.iter().filter(|ball| ball.id.is_some());
        // Every reason to leave but a rider depends on balls that a client does not simulate.
        let may_leave = !step.is_predicted || in_play().any(|ball| carries(lift, &trip, ball.state.position));
        if may_leave && !trip.is_under_way(tick) && should_leave(lift, &trip, tick, in_play()) {
            let started = Effect::new(EffectKind::LiftStarted).with_place(self.index as i32);
            step.emit(started.with_value(tick as i32).with_subtype((!trip.up).into()));
        }
        let trip = self.trip(step.state);
        if !trip.is_under_way(tick) {
            return Ok(());
        }
        step.world.move_platform(self.platform, platform_pose(lift, trip.height(lift, tick + 1)))?;
        for Ball { id, state, .. } in balls {
            if let Some(id) = *id
                && let Some(velocity) = guide(lift, &trip, tick, state.position, state.velocity)
            {
                let rolling = Vec3::Y.cross(velocity) / BALL_RADIUS;
                step.world.set_ball(id, state.with_velocity(velocity).with_spin(rolling))?;
            }
        }
        Ok(())
    }

    fn rewind(&self, tick: u32, state: &State, world: &mut World) -> Result<(), Error> {
        let height = self.trip(state).height(&self.lift, tick);
        Ok(world.move_platform(self.platform, platform_pose(&self.lift, height))?)
    }

    fn write_motion(&self, tick: u32, state: &State, values: &mut Vec<f32>) {
        values.push(self.trip(state).height(&self.lift, tick));
    }
}

/// Each lift waits at the end that a ball from the start reaches first.
pub(crate) fn first_trips(prepared: &PreparedStage) -> Vec<Trip> {
    let stage = prepared.stage();
    let mut reached = vec![false; stage.islands.len()];
    let mut entered_at = vec![0; stage.bridges.len()];
    let mut frontier = vec![stage.start.island];
    while let Some(here) = frontier.pop() {
        reached[here] = true;
        for (index, bridge) in stage.bridges.iter().enumerate() {
            let [a, b] = bridge.islands;
            let there = if a == here { b } else { a };
            if bridge.islands.contains(&here) && !reached[there] {
                entered_at[index] = here;
                frontier.push(there);
            }
        }
    }
    let trip = |lift: &Lift| Trip { up: entered_at[lift.bridge] == lift.islands[1], began: None };
    prepared.lifts.iter().map(trip).collect()
}

pub(crate) fn platform_mesh(lift: &Lift) -> Result<Mesh, wwm_physics::Error> {
    Mesh::cuboid(Vec3::new(lift.length, Geometry::DECK_THICKNESS, lift.width))
}

/// The pose of a lift's box when its top is at `height`.
fn platform_pose(lift: &Lift, height: f32) -> Pose {
    let turn = Quat::from_rotation_y(libm::atan2f(-lift.heading.z, lift.heading.x));
    Pose::new(lift.center.with_y(height - Geometry::DECK_THICKNESS / 2.0), turn)
}

/// A ball's offset from resting in the middle of the platform: toward the upper island, up, and sideways.
fn offset(lift: &Lift, height: f32, position: Vec3) -> Vec3 {
    let offset = position - lift.center.with_y(height + BALL_RADIUS);
    Vec3::new(offset.dot(lift.heading), offset.y, offset.xz().perp_dot(lift.heading.xz()))
}

fn is_over(lift: &Lift, offset: Vec3, depth: f32) -> bool {
    offset.x.abs() <= lift.length / 2.0 - depth && offset.z.abs() <= lift.width / 2.0
}

fn is_aboard(lift: &Lift, offset: Vec3, depth: f32) -> bool {
    is_over(lift, offset, depth) && offset.y.abs() < BALL_RADIUS
}

/// Whether a ball is well aboard a resting lift.
fn carries(lift: &Lift, trip: &Trip, position: Vec3) -> bool {
    is_aboard(lift, offset(lift, lift.heights[usize::from(trip.up)], position), BOARDING_DEPTH)
}

/// Whether a resting lift leaves for its other end: it serves whoever is aboard, then whoever waits.
fn should_leave<'a>(lift: &Lift, trip: &Trip, tick: u32, balls: impl Iterator<Item = &'a Ball>) -> bool {
    let here = usize::from(trip.up);
    let mut is_occupied = false;
    let mut nearest = [f32::INFINITY; 2];
    for &Ball { state, last_seen, ashore_at, .. } in balls {
        let Some(end) = lift.islands.iter().position(|&own| own == last_seen.island) else { continue };
        let position = state.position;
        let offset = offset(lift, lift.heights[here], position);
        // A ball that has stayed aboard since the last trip wants nothing.
        let has_boarded =
            end == here && trip.began.is_none_or(|began| ashore_at > began.saturating_add(TRIP_TICKS / 2));
        if has_boarded && carries(lift, trip, position) {
            return true;
        }
        // Someone from the other end who is over the platform, or level with it, has arrived.
        if is_over(lift, offset, -BALL_RADIUS)
            && (end != here && offset.y.abs() < 3.0 || is_over(lift, offset, 0.0))
        {
            is_occupied = true;
        } else if (position.y - BALL_RADIUS - lift.heights[end]).abs() < 0.25 {
            nearest[end] = nearest[end].min(offset.xz().length() - lift.length / 2.0);
        }
    }
    let has_dwelt = trip.began.is_none_or(|began| tick.saturating_sub(began) >= TRIP_TICKS + DWELL_TICKS);
    let near = nearest[here];
    let far = nearest[1 - here];
    if is_occupied || near < WAITING_DISTANCE { has_dwelt && far < WAITING_DISTANCE } else { far < near }
}

/// The velocity that a moving lift gives a ball in place of `velocity`, if it takes hold of it.
///
/// Riders are drawn to the middle, because the platform has no rails. The mouth of the shaft is kept clear
/// while the platform comes down, so that it can crush nothing against the coast.
fn guide(lift: &Lift, trip: &Trip, tick: u32, position: Vec3, velocity: Vec3) -> Option<Vec3> {
    if is_aboard(lift, offset(lift, trip.height(lift, tick), position), 0.0) {
        let inward = (lift.center - position) * HOLD_RATE;
        return Some(velocity.lerp(inward, 0.25).with_y(velocity.y));
    }
    let below = offset(lift, lift.heights[0], position);
    let is_in_mouth = (below.x + lift.length / 2.0).abs() < BALL_RADIUS * 1.2
        && below.z.abs() < lift.width / 2.0 + BALL_RADIUS
        && below.y.abs() < BALL_RADIUS;
    (is_in_mouth && !trip.up)
        .then(|| velocity - lift.heading * (velocity.dot(lift.heading) + GATE_SPEED).max(0.0))
}
