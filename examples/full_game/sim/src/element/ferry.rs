//! A platform that shuttles by its timetable, and holds its riders.

use glam::{Quat, Vec3, Vec3Swizzles};
use wwm_maze_core::{Ferry, Geometry};
use wwm_netproto::Effect;
use wwm_physics::{Mesh, Pose, SurfaceId, World};

use super::{Element, Step};
use crate::prepared_stage::{BALL_RADIUS, FLOOR};
use crate::{EffectKind, Error, State, TICK_RATE};

/// The rate, per second, at which a moving ferry draws its riders to the middle. It has no rails.
const HOLD_RATE: f32 = 3.0;

#[derive(Debug)]
struct FerryElement {
    index: usize,
    ferry: Ferry,
    platform: SurfaceId,
}

pub(super) fn create(index: usize, ferry: &Ferry, world: &mut World) -> Result<Box<dyn Element>, Error> {
    let mesh = Mesh::cuboid(Vec3::new(ferry.length, Geometry::DECK_THICKNESS, ferry.width))?;
    let platform = world.add_platform(&mesh, pose(ferry, 0.0), FLOOR)?;
    Ok(Box::new(FerryElement { index, ferry: *ferry, platform }))
}

fn pose(ferry: &Ferry, clock: f32) -> Pose {
    let turn = Quat::from_rotation_y(libm::atan2f(-ferry.heading.z, ferry.heading.x));
    Pose::new(ferry.center_at(clock) - Vec3::Y * (Geometry::DECK_THICKNESS / 2.0), turn)
}

impl Element for FerryElement {
    fn before_physics(&self, step: &mut Step<'_>) -> Result<(), Error> {
        let ferry = &self.ferry;
        let [now, next] = [step.tick, step.tick + 1].map(|tick| step.state.clock(tick));
        let is_docked = |clock: f32| ferry.last_dock(clock).1 <= Ferry::DOCKED_SECONDS;
        if is_docked(now) && is_docked(next) {
            return Ok(());
        }
        if is_docked(now) {
            step.emit(Effect::new(EffectKind::FerryLeft).with_place(self.index as i32));
        }
        step.world.move_platform(self.platform, pose(ferry, next))?;
        let center = ferry.center_at(now);
        let carried = (ferry.center_at(next) - center) * TICK_RATE as f32;
        for ball in step.balls {
            let offset = ball.state.position - center - Vec3::Y * BALL_RADIUS;
            let is_aboard = offset.y.abs() < BALL_RADIUS
                && offset.dot(ferry.heading).abs() <= ferry.length / 2.0
                && offset.xz().perp_dot(ferry.heading.xz()).abs() <= ferry.width / 2.0;
            if let Some(id) = ball.id.filter(|_| is_aboard) {
                let own = (ball.state.velocity - carried).lerp(-offset * HOLD_RATE, 0.25).with_y(0.0);
                let velocity = (carried + own).with_y(ball.state.velocity.y);
                step.world.set_ball(
                    id,
                    ball.state.with_velocity(velocity).with_spin(Vec3::Y.cross(own) / BALL_RADIUS),
                )?;
            }
        }
        Ok(())
    }

    fn rewind(&self, tick: u32, state: &State, world: &mut World) -> Result<(), Error> {
        Ok(world.place_platform(self.platform, pose(&self.ferry, state.clock(tick)))?)
    }
}
