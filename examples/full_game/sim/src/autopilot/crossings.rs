//! How a pilot takes lifts, ferries, gaps and springs.

use glam::{Vec2, Vec3, Vec3Swizzles};
use wwm_maze_core::{Ferry, Flight, Surface};

use super::plan::Corner;
use super::{Driver, Sight};
use crate::State;

/// What the next crossing asks of the pilot.
#[derive(Clone, Copy, Debug)]
pub(super) enum Maneuver {
    /// Follow the route, but no further than this distance along it.
    FollowTo(f32),
    /// Follow the route, and jump now.
    Jump,
    /// Leave the route, with this acceleration.
    Push(Vec2),
}

/// A ball that rises faster than this was thrown: no jump is so fast.
const THROWN_SPEED: f32 = 18.0;
const FOLLOW: Maneuver = Maneuver::FollowTo(f32::INFINITY);

impl Driver {
    pub(super) fn maneuver(&mut self, state: &State, sight: &Sight, progress: f32) -> Maneuver {
        let is_special = |corner: &Corner| !matches!(corner.over, Surface::Island(_) | Surface::Deck(_));
        // A jump ends a little beyond its gap.
        let is_landing =
            matches!(self.corners[self.leg].over, Surface::Gap(_)) && !sight.is_on(&self.corners[self.leg]);
        let mut ahead = self.corners.iter().enumerate().skip((self.leg + usize::from(!is_landing)).max(1));
        let Some((index, &far)) = ahead.find(|(_, corner)| is_special(corner)) else { return FOLLOW };
        let near = self.corners[index - 1];
        match far.over {
            Surface::Lift(bridge) => Maneuver::FollowTo(self.lift_stop(state, sight, bridge, [near, far])),
            Surface::Ferry(bridge) => {
                self.take_ferry(state.clock(sight.tick), sight, bridge, [near, far], progress)
            }
            Surface::Gap(bridge) => {
                let stage = self.prepared.stage();
                take_gap(sight, [near, far], progress, stage.crossing(bridge).is_hurdle(stage.ball_radius))
            }
            // The flight may lead back over the way to the spring, so the nearest leg says nothing.
            _ if sight.velocity.y > THROWN_SPEED => {
                self.leg = index - 1;
                Maneuver::Push(Vec2::ZERO)
            }
            _ => take_spring(sight, [near, far], progress),
        }
    }

    /// The distance along the route at which the ball must wait for a lift, or ride it.
    fn lift_stop(&self, state: &State, sight: &Sight, bridge: usize, [near, far]: [Corner; 2]) -> f32 {
        let lift = self.prepared.lifts.iter().position(|lift| lift.bridge == bridge);
        let Some(trip) = lift.and_then(|lift| state.lifts.get(lift)) else { return f32::INFINITY };
        let floor = sight.floor;
        let has_crossed = (floor.y - far.position.y).abs() < 0.2;
        let is_aboard = (floor - near.position).xz().dot((far.position - near.position).xz()) > 0.0
            && (floor - far.position).xz().length() < far.distance - near.distance + 1.0;
        match (trip.is_under_way(sight.tick), trip.up == (far.position.y > near.position.y)) {
            (false, true) if has_crossed => f32::INFINITY,
            (false, false) => near.distance.midpoint(far.distance),
            _ if is_aboard => near.distance.midpoint(far.distance),
            _ => near.distance - 1.0,
        }
    }

    fn take_ferry(
        &mut self,
        clock: f32,
        sight: &Sight,
        bridge: usize,
        [near, far]: [Corner; 2],
        progress: f32,
    ) -> Maneuver {
        let Some(ferry) = self.prepared.ferries().iter().find(|ferry| ferry.bridge == bridge) else {
            return FOLLOW;
        };
        let own_end = usize::from(ferry.heading.dot(far.position - near.position) < 0.0);
        let (end, since) = ferry.last_dock(clock);
        let is_docked = since < Ferry::DOCKED_SECONDS;
        let is_here = is_docked && end == own_end;
        let is_near = near.distance - progress < 1.6 + 0.2 * sight.velocity.length();
        self.is_boarding = is_here && (self.is_boarding || is_near && since < 0.65);
        match progress > near.distance + 0.05 {
            true if is_docked && !is_here => FOLLOW,
            true if !is_docked => Maneuver::Push(Vec2::ZERO),
            is_aboard if is_aboard || self.is_boarding => {
                Maneuver::FollowTo(near.distance + ferry.length / 2.0)
            }
            _ => Maneuver::FollowTo(near.distance - 1.0),
        }
    }
}

impl Sight {
    /// Whether the ball rolls at a corner's level.
    fn is_on(&self, corner: &Corner) -> bool {
        (self.floor.y - corner.position.y).abs() < 0.06 && self.velocity.y.abs() < 4.0
    }
}

fn take_gap(sight: &Sight, [near, far]: [Corner; 2], progress: f32, is_hurdle: bool) -> Maneuver {
    let heading = (far.position - near.position).xz().normalize_or_zero();
    let to_edge = near.distance - progress;
    if to_edge > 1.2 {
        return FOLLOW;
    }
    if sight.is_on(&near) {
        let lead = if is_hurdle { 0.9 } else { 0.1 };
        let is_due =
            to_edge < lead + sight.velocity.xz().dot(heading) / 24.0 && progress < far.distance - 0.3;
        return if is_due { Maneuver::Jump } else { FOLLOW };
    }
    let landing = far.position.xz() + heading;
    let seconds = seconds_to_land(sight.floor.y - far.position.y, sight.velocity.y).max(0.15);
    let miss = landing - sight.floor.xz() - sight.velocity.xz() * seconds;
    // In the air none of the tilt goes into spin.
    Maneuver::Push((miss * (2.0 / (seconds * seconds)) + sight.velocity.xz() * Flight::DAMPING) * (5.0 / 7.0))
}

fn seconds_to_land(height: f32, rising: f32) -> f32 {
    // Damping takes about this much from a jump.
    let rising = rising * 0.85;
    (rising + (rising * rising + 2.0 * Flight::GRAVITY * height).max(0.0).sqrt()) / Flight::GRAVITY
}

fn take_spring(sight: &Sight, [pad, target]: [Corner; 2], progress: f32) -> Maneuver {
    let to_pad: Vec3 = pad.position - sight.floor;
    if sight.is_on(&pad) && to_pad.length() < 2.0 {
        Maneuver::Push((to_pad.xz().normalize_or_zero() * pad.speed_limit - sight.velocity.xz()) * 9.0)
    } else if progress >= pad.distance && !sight.is_on(&target) {
        Maneuver::Push(Vec2::ZERO)
    } else {
        FOLLOW
    }
}
