//! Platforms that turn, and that are put somewhere else.

use std::f32::consts::{FRAC_PI_2, TAU};

use proptest::prelude::*;
use wwm_physics::glam::{Quat, Vec3};
use wwm_physics::{BallOptions, Material, Mesh, Pose, Shape, World};

use crate::scene::*;

#[test]
fn a_turntable_carries_a_crate_round() {
    let mut world = World::new(RATE).unwrap();
    let disc = Shape::cylinder(1.0, 5.0).unwrap().to_mesh().unwrap();
    let table = world.add_platform(&disc, Vec3::Y * -0.5, Material::DEFAULT).unwrap();
    let prop = add_crate(&mut world, Vec3::new(3.0, 0.5, 0.0));
    run(&mut world, 4.0);
    world.set_platform_velocity(table, Vec3::ZERO, Vec3::Y * FRAC_PI_2 / 5.0).unwrap();
    run(&mut world, 5.0);
    let turned = Quat::from_rotation_y(FRAC_PI_2);
    assert_near(world.surface_pose(table).unwrap().rotation.angle_between(turned), 0.0, 0.01);
    assert_near(world.prop(prop).unwrap().position.distance(Vec3::new(0.0, 0.5, -3.0)), 0.0, 0.1);
}

#[test]
fn a_lift_wakes_and_raises_a_sleeping_crate() {
    let (mut world, _) = open_floor(Material::DEFAULT);
    let slab = Mesh::cuboid(Vec3::new(4.0, 1.0, 4.0)).unwrap();
    let lift = world.add_platform(&slab, Vec3::Y * -2.0, Material::DEFAULT).unwrap();
    let prop = add_crate(&mut world, Vec3::Y * 0.5);
    run(&mut world, 4.0);
    world.set_platform_velocity(lift, Vec3::Y * 2.0, Vec3::ZERO).unwrap();
    run(&mut world, 2.0);
    assert_near(world.prop(prop).unwrap().position.y, 3.0, 0.05);
}

proptest! {
    #![proptest_config(seeded_cases(96))]

    #[test]
    fn a_thin_arm_never_sweeps_through_a_ball(
        spin in 1.0_f32..25.0, distance in 1.5_f32..5.5, angle in 0.6_f32..2.5, is_steady: bool,
    ) {
        let (mut world, _) = open_floor(Material::DEFAULT);
        let blade = sheet(Vec3::ZERO, Vec3::X * 6.0, Vec3::Y * 3.0, 2);
        let arm = world.add_platform(&blade, Vec3::ZERO, WALL).unwrap();
        let ball = world.add_ball(heading(-angle) * distance + Vec3::Y * RADIUS, BallOptions::DEFAULT).unwrap();
        world.set_platform_velocity(arm, Vec3::ZERO, Vec3::Y * spin).unwrap();
        for step in 1..=(3.0 / spin * RATE as f32) as u32 {
            if !is_steady {
                let rotation = Quat::from_rotation_y(spin * step as f32 / RATE as f32);
                world.move_platform(arm, Pose::new(Vec3::ZERO, rotation)).unwrap();
            }
            world.step();
            let seen = world.surface_pose(arm).unwrap().rotation.inverse() * world.ball(ball).unwrap().position;
            if seen.x > 6.0 {
                break;
            }
            prop_assert!(seen.z < -0.8 * RADIUS, "step {step}: {seen}");
        }
        prop_assert!(world.ball(ball).unwrap().velocity.length() > 0.5 * spin * distance);
    }

    #[test]
    fn placing_a_platform_flings_nothing(angle in 0.0..TAU, distance in 6.0_f32..40.0, turn in 0.0..TAU) {
        let (mut world, ball) = plain(Material::DEFAULT, BallOptions::DEFAULT);
        let block = Mesh::cuboid(Vec3::splat(2.0)).unwrap();
        let from = heading(angle) * -distance + Vec3::Y;
        let platform = world.add_platform(&block, from, Material::DEFAULT).unwrap();
        let rider = add_crate(&mut world, from + Vec3::Y * 1.5);
        world.move_platform(platform, from + Vec3::Y * 0.001).unwrap();
        world.step();
        // The way there leads through the ball, and ends just beyond it.
        let to = Pose::new(heading(angle) * 1.95 + Vec3::Y, Quat::from_rotation_y(turn));
        world.place_platform(platform, to).unwrap();
        prop_assert_eq!(world.surface_pose(platform), Ok(to));
        for state in trace(&mut world, ball, 1.0) {
            prop_assert!(state.velocity.length() < 0.01, "{state:?}");
        }
        prop_assert!(world.prop(rider).unwrap().position.distance(from - Vec3::Y * 0.5) < 0.05);
        prop_assert!(world.surface_pose(platform).unwrap().position == to.position);
    }

    #[test]
    fn a_platform_that_is_placed_into_a_ball_only_nudges_it(depth in 0.01_f32..0.45) {
        let (mut world, ball) = plain(Material::DEFAULT, BallOptions::DEFAULT);
        let slab = Mesh::cuboid(Vec3::new(4.0, 1.0, 4.0)).unwrap();
        let platform = world.add_platform(&slab, Vec3::Y * -30.0, Material::DEFAULT).unwrap();
        world.place_platform(platform, Vec3::Y * (depth - 0.5)).unwrap();
        let states = trace(&mut world, ball, 1.0);
        prop_assert!(peak(&states) < depth + 0.15, "{}", peak(&states));
        prop_assert!((states[states.len() - 1].position.y - RADIUS - depth).abs() < 0.02);
    }
}
