//! A bar that turns about its middle, and knocks the ball aside.

use glam::{Quat, Vec3};
use wwm_maze_core::ElementPart;
use wwm_physics::{Body, Mesh, Pose, SurfaceId, World};

use super::{Element, Step};
use crate::prepared_stage::RAIL;
use crate::{Error, State};

/// In radians a second.
const RATE: f32 = 1.5;
/// The bar's height and thickness. It can be jumped.
const SECTION: [f32; 2] = [0.6, 0.3];

/// How far a sweeper's bar, which lies along x, has turned at a time on the [clock](State::clock).
pub fn sweeper_rotation(sweeper: &ElementPart, clock: f32) -> Quat {
    let rate = if sweeper.direction.x < 0.0 { RATE } else { -RATE };
    let (sin, cos) = libm::sincosf(rate * clock / 2.0);
    Quat::from_xyzw(0.0, sin, 0.0, cos)
}

#[derive(Debug)]
struct Sweeper {
    element: usize,
    part: ElementPart,
    bar: SurfaceId,
}

pub(super) fn create(
    element: usize,
    part: &ElementPart,
    world: &mut World,
) -> Result<Box<dyn Element>, Error> {
    let mesh = Mesh::cuboid(Vec3::new(part.size.x, SECTION[0], SECTION[1]))?;
    let bar = world.add_platform(&mesh, pose(part, 0.0), RAIL.with_bounce(0.8))?;
    Ok(Box::new(Sweeper { element, part: part.clone(), bar }))
}

fn pose(part: &ElementPart, clock: f32) -> Pose {
    Pose::new(part.center + Vec3::Y * (0.05 + SECTION[0] / 2.0), sweeper_rotation(part, clock))
}

impl Element for Sweeper {
    fn before_physics(&self, step: &mut Step<'_>) -> Result<(), Error> {
        let hits = step.world.contacts().iter().filter(|contact| contact.other == Body::Surface(self.bar));
        let players = hits.filter_map(|hit| step.balls.iter().position(|ball| ball.id == Some(hit.ball)));
        for player in players.collect::<Vec<_>>() {
            step.announce(player, self.element);
        }
        Ok(step.world.move_platform(self.bar, pose(&self.part, step.state.clock(step.tick + 1)))?)
    }

    fn rewind(&self, tick: u32, state: &State, world: &mut World) -> Result<(), Error> {
        Ok(world.place_platform(self.bar, pose(&self.part, state.clock(tick)))?)
    }
}
