//! Ghosts in a plain rapier program: a bullet flies past a row of coins, each with a sensor and a ghost.

use rapier3d::prelude::*;
use wwm_physics::{Error, Ghost, Ghosts, Sweep};

const RADIUS: f32 = 0.25;

fn main() -> Result<(), Error> {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::ZERO;
    let body = RigidBodyBuilder::dynamic().linvel(Vector::X * 60.0);
    let (bullet, hull) = world.insert(body, ColliderBuilder::ball(RADIUS));

    let mut ghosts = Ghosts::new();
    for number in 1..=100 {
        let centre = Vector::new(number as f32 * 2.37, 0.4, 0.0);
        world.colliders.insert(ColliderBuilder::ball(0.25).translation(centre).sensor(true));
        ghosts.add(Ghost::sphere(centre, 0.25, number).one_shot())?;
    }

    let mut by_sensors = 0;
    let mut by_ghosts = 0;
    for _ in 0..250 {
        let from = world.bodies[bullet].translation();
        world.step();
        let to = world.bodies[bullet].translation();
        by_ghosts += ghosts.update([Sweep::new("bullet", from, to, RADIUS)])?.len();
        by_sensors += world.narrow_phase.intersection_pairs_with(hull).filter(|pair| pair.2).count();
    }
    println!("of 100 coins, sensors found {by_sensors} and ghosts found {by_ghosts}");
    Ok(())
}
