//! What is shoved stays on its own side of a wall.

use std::f32::consts::TAU;

use proptest::prelude::*;
use wwm_physics::glam::Vec3;
use wwm_physics::{BallId, BallOptions, BallState, Mesh, PropOptions, PropState, Shape, World};

use crate::scene::*;

/// One triangle in the plane x = 0, and no gravity.
fn walled(rate: u32, size: f32) -> World {
    let corners = [Vec3::new(0.0, -1.0, -2.0), Vec3::new(0.0, -1.0, 2.0), Vec3::new(0.0, 2.0, 0.0)];
    let wall = Mesh::new(&corners.map(|corner| corner * size), &[[0, 1, 2]]).unwrap();
    let mut world = World::new(rate).unwrap();
    world.add_static(&wall, Vec3::ZERO, WALL).unwrap();
    world
}

fn throw(world: &mut World, radius: f32, mass: f32, position: Vec3, velocity: Vec3) -> BallId {
    let options = BallOptions::DEFAULT.with_gravity(Vec3::ZERO).with_radius(radius).with_mass(mass);
    let ball = world.add_ball(position, options).unwrap();
    world.set_ball(ball, BallState::at(position).with_velocity(velocity)).unwrap();
    ball
}

fn rate() -> impl Strategy<Value = u32> {
    prop::sample::select(vec![20, 30, 60, 120, 240, 1000])
}

/// From a hundredth to a thousand, and often exactly 1.
fn mass() -> impl Strategy<Value = f32> {
    prop_oneof![Just(1.0), (-2.0_f32..3.0).prop_map(|exponent| 10_f32.powf(exponent))]
}

#[test]
fn a_heavy_ball_bounces_off_one_that_it_pins_to_a_wall() {
    let mut world = walled(60, 50.0);
    let light = throw(&mut world, 0.5, 1.0, Vec3::X * -0.6, Vec3::ZERO);
    let heavy = throw(&mut world, 0.5, 5.0, Vec3::X * -3.0, Vec3::X * 60.0);
    for _ in 0..30 {
        world.step();
        assert!(world.ball(light).unwrap().position.x < -0.45, "{:?}", world.ball(light));
    }
    assert!(world.ball(heavy).unwrap().position.x < world.ball(light).unwrap().position.x - 0.95);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_ball_of_a_row_is_shoved_through_a_wall(
        rate in rate(), mass in mass(), radius in 0.05_f32..5.0, size in 0.3_f32..3.0, travel in 0.1_f32..20.0,
        row in 1..5, gap in 0.0_f32..1.5, run_up in 0.0_f32..4.0, aside in prop_oneof![Just(0.0), -0.9_f32..0.9],
    ) {
        let mut world = walled(rate, 2000.0 * radius);
        let spacing = radius * (2.0 + gap);
        let place = |n: i32| Vec3::X * (radius - spacing * (n + 1) as f32);
        let mut balls: Vec<_> =
            (0..row).map(|n| (throw(&mut world, radius, 1.0, place(n), Vec3::ZERO), radius)).collect();
        let own = radius * size;
        let start = place(row - 1) + Vec3::new(-radius - own * (1.0 + run_up), 0.0, aside * radius);
        balls.push((throw(&mut world, own, mass, start, Vec3::X * travel * own * rate as f32), own));
        for step in 0..24 {
            world.step();
            for &(ball, radius) in &balls {
                let x = world.ball(ball).unwrap().position.x;
                prop_assert!(x < -0.2 * radius, "step {step}: {ball:?} is at {} radii", x / radius);
            }
        }
    }

    #[test]
    fn a_crowd_of_any_masses_stays_in_a_paper_box(
        throws in prop::collection::vec((mass(), 0.0..TAU, 0.0..20.0 * TOP_SPEED), 2..6),
    ) {
        let mut world = pen(4.0, 3.0);
        world.add_static(&floor(4.0, 3), Vec3::Y * 3.0, WALL).unwrap();
        let prop = add_crate(&mut world, Vec3::new(0.0, 0.5, 3.0));
        let mut balls = Vec::new();
        for (n, (mass, angle, speed)) in throws.into_iter().enumerate() {
            let position = Vec3::new(1.5 * n as f32 - 3.0, RADIUS, 0.0);
            let ball = world.add_ball(position, BallOptions::DEFAULT.with_mass(mass)).unwrap();
            world.set_ball(ball, rolling(position, heading(angle) * speed)).unwrap();
            balls.push(ball);
        }
        for step in 0..40 {
            world.step();
            for state in balls.iter().map(|&ball| world.ball(ball)).chain([world.prop(prop)]) {
                let position = state.unwrap().position;
                let outside = (position - Vec3::Y * 1.5).abs() - Vec3::new(4.0, 1.5, 4.0);
                prop_assert!(outside.max_element() < -0.1, "step {step}: {position}");
            }
        }
    }

    #[test]
    fn a_prop_is_neither_shoved_nor_thrown_through_a_wall(
        rate in rate(), mass in mass(), travel in 0.1_f32..20.0, gap in 0.0_f32..2.0, is_thrown: bool,
        size in [0.3_f32..2.0, 0.3_f32..2.0, 0.3_f32..2.0],
    ) {
        let mut world = walled(rate, 1000.0);
        let position = Vec3::X * (-size[0] / 2.0 - gap);
        let options = PropOptions::DEFAULT.with_gravity(Vec3::ZERO);
        let prop = world.add_prop(&Shape::cuboid(size.into()).unwrap(), position, options).unwrap();
        let velocity = Vec3::X * travel * RADIUS * rate as f32;
        let ball = throw(&mut world, RADIUS, mass, position - Vec3::X * 3.0, velocity);
        if is_thrown {
            world.set_prop(prop, PropState::at(position).with_velocity(velocity)).unwrap();
        }
        for step in 0..24 {
            world.step();
            prop_assert!(world.prop(prop).unwrap().position.x < -0.1, "step {step}: {:?}", world.prop(prop));
            prop_assert!(world.ball(ball).unwrap().position.x < -0.1, "step {step}: {:?}", world.ball(ball));
        }
    }
}
