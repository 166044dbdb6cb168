//! Floors and walls hold, and seams are not felt.

use std::f32::consts::TAU;

use proptest::prelude::*;
use wwm_physics::glam::{Quat, Vec3};
use wwm_physics::{BallOptions, BallState, Material, Mesh, Pose, World};

use crate::scene::*;

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn nothing_tunnels_out_of_a_paper_box(
        speed in 3.0 * TOP_SPEED..20.0 * TOP_SPEED, angle in 0.0..TAU, dive in 0.0_f32..1.57,
        x in -3.4_f32..3.4, y in 0.5_f32..3.0,
    ) {
        let mut world = pen(4.0, 6.0);
        world.add_static(&floor(4.0, 3), Vec3::Y * 6.0, WALL).unwrap();
        let ball = world.add_ball(Vec3::ZERO, BallOptions::DEFAULT).unwrap();
        let velocity = (heading(angle) * dive.cos() - Vec3::Y * dive.sin()) * speed;
        world.set_ball(ball, rolling(Vec3::new(x, y, 0.0), velocity)).unwrap();
        for BallState { position, .. } in trace(&mut world, ball, 0.5) {
            let outside = (position - Vec3::Y * 3.0).abs() - Vec3::new(3.5, 2.5, 3.5);
            prop_assert!(outside.max_element() < 0.1, "{position}");
        }
    }

    #[test]
    fn a_low_rail_holds_a_ball_at_top_speed_and_full_tilt(angle in 0.0..TAU) {
        let mut world = pen(4.0, 0.6);
        let ball = world.add_ball(Vec3::ZERO, BallOptions::DEFAULT).unwrap();
        world.set_ball(ball, rolling(Vec3::Y * RADIUS, heading(angle) * TOP_SPEED)).unwrap();
        world.set_control(ball, tilt(heading(angle), 45.0)).unwrap();
        for state in trace(&mut world, ball, 2.0) {
            prop_assert!(state.position.abs().max_element() < 3.6, "{state:?}");
        }
    }

    /// Two meshes that meet in T-junctions, then a platform, then a mesh again, far from the origin.
    #[test]
    fn level_seams_are_not_felt(
        speed in 0.5..TOP_SPEED, angle in -0.3_f32..0.3, turn in 0.0..TAU, far in 0.0_f32..500.0, start in 0.5_f32..3.0,
    ) {
        let pose = Pose::new(Vec3::new(far, 7.3, far), Quat::from_rotation_y(turn));
        let mut world = World::new(RATE).unwrap();
        for (x, cells) in [(0.0, 3), (4.0, 7), (12.0, 2)] {
            let part = sheet(Vec3::new(x, 0.0, -8.0), Vec3::X * 4.0, Vec3::Z * 16.0, cells);
            world.add_static(&part, pose, Material::DEFAULT).unwrap();
        }
        let lift = Pose::new(pose.position + pose.rotation * Vec3::new(10.0, -0.25, 0.0), pose.rotation);
        world.add_platform(&Mesh::cuboid(Vec3::new(4.0, 0.5, 16.0)).unwrap(), lift, Material::DEFAULT).unwrap();
        let ball = world.add_ball(Vec3::ZERO, BallOptions::DEFAULT.with_damping(0.0)).unwrap();
        let from = pose.position + pose.rotation * Vec3::new(start, RADIUS, 0.0);
        world.set_ball(ball, rolling(from, pose.rotation * heading(angle) * speed)).unwrap();
        for state in trace(&mut world, ball, 12.0 / speed) {
            prop_assert!((state.position.y - 7.3 - RADIUS).abs() < 0.01 * RADIUS, "{state:?}");
            prop_assert!((state.velocity.length() / speed - 1.0).abs() < 0.02, "{state:?}");
        }
    }

    #[test]
    fn a_ball_pressed_against_a_wall_slides_past_its_seams(speed in 2.0..TOP_SPEED, press in 5.0_f32..45.0) {
        let (mut world, ball) = plain(Material::DEFAULT, BallOptions::DEFAULT);
        let wall = sheet(Vec3::new(-2.0, 0.0, RADIUS), Vec3::X * 40.0, Vec3::Y * 0.6, 23);
        world.add_static(&wall, Vec3::ZERO, WALL).unwrap();
        world.set_ball(ball, rolling(Vec3::Y * RADIUS, Vec3::X * speed)).unwrap();
        world.set_control(ball, tilt(Vec3::Z, press)).unwrap();
        for state in trace(&mut world, ball, 1.0) {
            prop_assert!(state.position.z.abs() < 0.01 && state.position.y < RADIUS + 0.01, "{state:?}");
        }
    }

    #[test]
    fn an_edge_that_is_narrowly_missed_does_not_deflect(speed in 10.0..3.0 * TOP_SPEED, height in 2.0_f32..3.0) {
        let mut world = World::new(RATE).unwrap();
        world.add_static(&floor(1.0, 1), Vec3::ZERO, Material::DEFAULT).unwrap();
        let ball = world.add_ball(Vec3::ZERO, BallOptions::DEFAULT).unwrap();
        let passing = BallState::at(Vec3::new(1.0 + 1.01 * RADIUS, height, 0.0)).with_velocity(Vec3::Y * -speed);
        world.set_ball(ball, passing).unwrap();
        let last = *trace(&mut world, ball, 0.5).last().unwrap();
        prop_assert!(last.velocity.x.abs() < 0.01 && last.position.y < -1.0, "{last:?}");
    }
}

#[test]
fn a_ball_rolls_over_an_edge_and_not_through_it() {
    let mut world = World::new(RATE).unwrap();
    world.add_static(&floor(1.0, 2), Vec3::ZERO, Material::DEFAULT).unwrap();
    let ball = world.add_ball(Vec3::ZERO, BallOptions::DEFAULT).unwrap();
    world.set_ball(ball, rolling(Vec3::new(0.8, RADIUS, 0.3), Vec3::X)).unwrap();
    let states = trace(&mut world, ball, 1.5);
    assert!(states.iter().all(|state| state.position.distance(Vec3::new(1.0, 0.0, 0.3)) > 0.98 * RADIUS));
    assert!(states.last().unwrap().position.y < -5.0);
}
