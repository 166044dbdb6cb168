//! A pad that throws the ball to its target.

use glam::{Vec3, Vec3Swizzles};
use wwm_maze_core::Flight;
use wwm_physics::Control;

use super::{Element, Step};
use crate::prepared_stage::BALL_RADIUS;
use crate::{Error, PreparedStage, TICK_RATE};

/// No throw begins with less upward speed, and no landing leaves more.
pub(crate) const LEAST_LAUNCH: f32 = 8.0;
/// With all of the tilt, holding a key would carry a thrown ball seven diameters past its target.
const AIR_CONTROL: f32 = 0.15;

#[derive(Debug)]
struct Spring {
    element: usize,
    /// The centres of a ball on the pad, and of one that has landed.
    from: Vec3,
    to: Vec3,
    radius: f32,
}

pub(super) fn create(element: usize, prepared: &PreparedStage) -> Box<dyn Element> {
    let data = &prepared.stage().elements[element];
    let [from, to] = [data.spot(), data.target.unwrap_or(data.spot())].map(|spot| prepared.ball_at(spot));
    Box::new(Spring { element, from, to, radius: prepared.elements()[element].size.x / 2.0 })
}

pub(crate) fn in_flight(control: Control) -> Control {
    control.with_tilt(control.tilt * AIR_CONTROL)
}

impl Element for Spring {
    fn before_physics(&self, step: &mut Step<'_>) -> Result<(), Error> {
        for (player, ball) in step.balls.iter().enumerate() {
            let offset = ball.state.position - self.from;
            let is_on_pad = offset.xz().length() < self.radius && offset.y.abs() < 0.4 * BALL_RADIUS;
            let Some(id) = ball.id.filter(|_| is_on_pad && step.flights[player] == 0) else { continue };
            let flight = Flight::between(ball.state.position, self.to);
            // One that lands where it began goes on as it came, or it could never leave.
            let onward = if self.from == self.to { ball.state.velocity } else { flight.velocity };
            let velocity = onward.with_y(flight.velocity.y);
            step.world.set_ball(id, ball.state.with_velocity(velocity).with_spin(Vec3::Y.cross(velocity)))?;
            step.flights[player] =
                if self.from == self.to { 4 } else { (flight.seconds * TICK_RATE as f32) as u32 };
            step.announce(player, self.element);
        }
        Ok(())
    }
}
