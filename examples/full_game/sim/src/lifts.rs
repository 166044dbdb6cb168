//! When a lift moves, and how it keeps balls safe meanwhile.

use glam::{Vec3, Vec3Swizzles};
use wwm_maze_core::Lift;

use crate::course::BALL_RADIUS;
use crate::{TICK_RATE, Trip};

pub(crate) const TRIP_TICKS: u32 = 2 * TICK_RATE;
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
    pub(crate) fn height(&self, lift: &Lift, tick: u32) -> f32 {
        let (from, to) = (lift.heights[usize::from(!self.up)], lift.heights[usize::from(self.up)]);
        let Some(began) = self.began.filter(|_| self.is_under_way(tick)) else { return to };
        let share = tick.saturating_sub(began) as f32 / TRIP_TICKS as f32;
        from + (to - from) * share * share * (3.0 - 2.0 * share)
    }
}

/// What a lift knows of a ball.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Passenger {
    pub position: Vec3,
    /// The island last touched.
    pub island: usize,
    /// The tick at which it last did.
    pub ashore_at: u32,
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
pub(crate) fn carries(lift: &Lift, trip: &Trip, position: Vec3) -> bool {
    is_aboard(lift, offset(lift, lift.heights[usize::from(trip.up)], position), BOARDING_DEPTH)
}

/// Whether a resting lift leaves for its other end: it serves whoever is aboard, then whoever waits.
pub(crate) fn should_leave(
    lift: &Lift,
    trip: &Trip,
    tick: u32,
    passengers: impl Iterator<Item = Passenger>,
) -> bool {
    let here = usize::from(trip.up);
    let (mut is_occupied, mut nearest) = (false, [f32::INFINITY; 2]);
    for Passenger { position, island, ashore_at } in passengers {
        let Some(end) = lift.islands.iter().position(|&own| own == island) else { continue };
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
    let (near, far) = (nearest[here], nearest[1 - here]);
    if is_occupied || near < WAITING_DISTANCE { has_dwelt && far < WAITING_DISTANCE } else { far < near }
}

/// The velocity that a moving lift gives a ball in place of `velocity`, if it takes hold of it.
///
/// Riders are drawn to the middle, because the platform has no rails. The mouth of the shaft is kept clear
/// while the platform comes down, so that it can crush nothing against the coast.
pub(crate) fn guide(lift: &Lift, trip: &Trip, tick: u32, position: Vec3, velocity: Vec3) -> Option<Vec3> {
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
