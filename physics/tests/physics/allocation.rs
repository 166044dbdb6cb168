//! Counts this thread's allocations.

use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use wwm_physics::glam::Vec3;
use wwm_physics::{BallOptions, Ghost, Ghosts, Material, Sweep};

use crate::scene::*;

#[test]
fn a_steady_step_allocates_nothing_or_no_more_than_rapier_does_for_any_driven_ball() {
    let mut bare = PhysicsWorld::new();
    bare.colliders.insert(ColliderBuilder::cuboid(9.0, 0.5, 9.0));
    let body = RigidBodyBuilder::dynamic().translation(Vec3::Y).can_sleep(false);
    let (body, _) = bare.insert(body, ColliderBuilder::ball(RADIUS));
    let mut steps = || {
        for _ in 0..200 {
            bare.bodies[body].add_force(Vec3::ZERO, true);
            bare.step();
        }
    };
    steps();
    let rapiers = allocation_counter::measure(steps).count_total;

    let (mut world, ball) = plain(
        Material::DEFAULT.with_rolling_resistance(0.01).with_spin_resistance(0.01),
        BallOptions::DEFAULT,
    );
    let mut ghosts = Ghosts::new();
    ghosts.add(Ghost::sphere(Vec3::ZERO, 2.0, 7)).unwrap();
    let mut steps = |count: u32, needs_rapier: bool| {
        for step in 0..count {
            if needs_rapier {
                world.apply_impulse(ball, Vec3::ZERO).unwrap();
            }
            world.set_control(ball, tilt(heading(step as f32), 20.0)).unwrap();
            world.step();
            ghosts.update(world.sweeps()).unwrap();
        }
    };
    steps(200, true);
    assert_eq!(allocation_counter::measure(|| steps(200, true)).count_total, rapiers);
    steps(200, false);
    assert_eq!(allocation_counter::measure(|| steps(200, false)).count_total, 0);
}

#[test]
fn sweeping_through_thousands_of_ghosts_allocates_nothing() {
    let mut ghosts = Ghosts::new();
    for n in 0..5000 {
        ghosts.add(Ghost::sphere(Vec3::new((n % 100) as f32, 0.0, (n / 100) as f32), 0.3, n)).unwrap();
    }
    let mut lap = || {
        let at = |step: u32| Vec3::new(50.0, 0.0, 25.0) + heading(step as f32 * 0.01) * 20.0;
        (0..628)
            .map(|step| ghosts.update([Sweep::new(0, at(step), at(step + 1), RADIUS)]).unwrap().len())
            .sum()
    };
    let mut events: usize = lap() + lap();
    assert_eq!(allocation_counter::measure(|| events = lap()).count_total, 0);
    assert!(events > 200);
}
