//! Convex bodies that balls push, and that tip and stack.

use std::f32::consts::TAU;

use proptest::prelude::*;
use wwm_physics::glam::{Quat, Vec3};
use wwm_physics::{
    BallOptions, Body, Crossing, Ghost, Ghosts, Groups, Material, Mesh, Pose, PropOptions, PropState, Shape,
    World,
};

use crate::scene::*;

/// A box, a cylinder and a hull, each one unit high and centred on its origin.
fn shapes() -> Vec<Shape> {
    let prism: Vec<_> =
        (0..12).map(|n| heading(n as f32 * TAU / 6.0) * 0.6 + Vec3::Y * ((n / 6) as f32 - 0.5)).collect();
    vec![Shape::cuboid(Vec3::ONE).unwrap(), Shape::cylinder(1.0, 0.6).unwrap(), Shape::hull(&prism).unwrap()]
}

fn uprightness(state: PropState) -> f32 {
    (state.rotation * Vec3::Y).y
}

#[test]
fn a_ball_pushes_each_shape_along_and_it_stops_again() {
    for shape in shapes() {
        let (mut world, ball) = plain(Material::DEFAULT, BallOptions::DEFAULT);
        let prop = world.add_prop(&shape, Vec3::new(2.0, 0.5, 0.0), PropOptions::DEFAULT).unwrap();
        world.set_control(ball, tilt(Vec3::X, 30.0)).unwrap();
        run(&mut world, 1.5);
        world.remove_ball(ball).unwrap();
        run(&mut world, 4.0);
        let state = world.prop(prop).unwrap();
        assert!(state.position.x > 3.0 && state.velocity.length() < 0.05, "{shape:?}: {state:?}");
    }
}

#[test]
fn a_tall_prop_tips_over_when_it_is_struck_high() {
    let (mut world, _) = open_floor(Material::DEFAULT);
    let pillar = Shape::cuboid(Vec3::new(0.6, 3.0, 0.6)).unwrap();
    let prop = world.add_prop(&pillar, Vec3::Y * 1.5, PropOptions::DEFAULT).unwrap();
    run(&mut world, 3.0);
    assert_near(uprightness(world.prop(prop).unwrap()), 1.0, 1e-4);
    world.apply_impulse_at(prop, Vec3::X * 1.5, Vec3::Y * 2.8).unwrap();
    run(&mut world, 3.0);
    assert_near(uprightness(world.prop(prop).unwrap()), 0.0, 0.02);
    assert_near(world.prop(prop).unwrap().position.y, 0.3, 0.02);
}

#[test]
fn stacks_stand_until_their_foot_is_taken_away() {
    for (rate, shape) in
        [60, 120].into_iter().flat_map(|rate| shapes().into_iter().map(move |shape| (rate, shape)))
    {
        let mut world = World::new(rate).unwrap();
        world.add_static(&floor(20.0, 31), Vec3::ZERO, Material::DEFAULT).unwrap();
        let place = |level: usize| Vec3::new(0.3 + 0.04 * (level % 2) as f32, 0.5 + level as f32, 0.2);
        let height = if rate == 60 { 6 } else { 10 };
        let stack: Vec<_> = (0..height)
            .map(|level| world.add_prop(&shape, place(level), PropOptions::DEFAULT).unwrap())
            .collect();
        run(&mut world, 5.0);
        let top = world.prop(stack[height - 1]).unwrap();
        assert!(
            top.position.distance(place(height - 1)) < 0.15 && top.velocity.length() < 0.01,
            "{rate} {shape:?}: {top:?}"
        );
        world.remove_prop(stack[0]).unwrap();
        run(&mut world, 1.0);
        assert!(
            world.prop(stack[height - 1]).unwrap().position.y < place(height - 1).y - 0.9,
            "{rate} {shape:?}"
        );
    }
}

#[test]
fn a_sleeping_prop_falls_when_its_floor_goes() {
    for is_removed in [true, false] {
        let (mut world, surface) = open_floor(Material::DEFAULT);
        let prop = add_crate(&mut world, Vec3::Y * 0.5);
        run(&mut world, 5.0);
        if is_removed {
            world.remove_surface(surface).unwrap();
        } else {
            world.set_groups(surface, Groups::NONE).unwrap();
        }
        run(&mut world, 0.5);
        assert!(world.prop(prop).unwrap().position.y < -3.0);
    }
}

#[test]
fn a_ball_stands_on_a_crate_and_jumps_off_it() {
    let (mut world, _) = open_floor(Material::DEFAULT);
    let prop = add_crate(&mut world, Vec3::Y * 0.5);
    let ball = world.add_ball(Vec3::Y * 2.5, BallOptions::DEFAULT).unwrap();
    run(&mut world, 2.0);
    assert_eq!(world.ground(ball), Ok(Some(Body::Prop(prop))));
    assert_near(world.ball(ball).unwrap().position.y, 1.5, 0.03);
    world.jump(ball).unwrap();
    assert!(peak(&trace(&mut world, ball, 0.5)) > 3.0);
}

#[test]
fn a_cast_sees_balls_and_props_of_its_groups() {
    let (mut world, ball) = plain(Material::DEFAULT, BallOptions::DEFAULT);
    let prop = add_crate(&mut world, Vec3::new(4.0, 0.5, 0.0));
    let from = world.ball(ball).unwrap().position;
    let hit = world.cast(from, from + Vec3::X * 9.0, 0.0, Groups::ALL).unwrap().unwrap();
    assert_eq!(hit.body, Body::Prop(prop));
    assert_near(hit.distance, 3.5, 0.01);
    assert_near(hit.normal.x, -1.0, 1e-3);
    assert_eq!(world.cast_ray(from, from + Vec3::X * 9.0), Ok(None));
    world.set_groups(prop, Groups::new(2, 2)).unwrap();
    assert_eq!(world.cast(from, from + Vec3::X * 9.0, 0.2, Groups::new(1, 1)), Ok(None));
}

proptest! {
    #![proptest_config(seeded_cases(48))]

    /// Unwelded triangles, then separate boxes, one of them a platform.
    #[test]
    fn a_sliding_prop_does_not_feel_seams(
        shape in prop::sample::select(shapes()), speed in 3.0..TOP_SPEED, angle in -0.3_f32..0.3, yaw in 0.0..TAU,
        turn in 0.0..TAU, far in 0.0_f32..200.0,
    ) {
        let frame = Pose::new(Vec3::new(far, 7.3, far), Quat::from_rotation_y(turn));
        let at = |x: f32, y: f32| frame.position + frame.rotation * Vec3::new(x, y, 0.0);
        let slick = Material::DEFAULT.with_friction(0.0);
        let mut world = World::new(RATE).unwrap();
        for (x, cells) in [(0.0, 3), (4.0, 7)] {
            let part = sheet(Vec3::new(x, 0.0, -8.0), Vec3::X * 4.0, Vec3::Z * 16.0, cells);
            world.add_static(&part, frame, slick).unwrap();
        }
        let tile = Mesh::cuboid(Vec3::new(4.0, 0.5, 16.0)).unwrap();
        world.add_platform(&tile, Pose::new(at(10.0, -0.25), frame.rotation), slick).unwrap();
        world.add_static(&tile, Pose::new(at(14.0, -0.25), frame.rotation), slick).unwrap();
        let prop = world.add_prop(&shape, Vec3::ZERO, PropOptions::DEFAULT.with_damping(0.0)).unwrap();
        let start = PropState::at(at(1.5, 0.5)).with_rotation(Quat::from_rotation_y(yaw));
        world.set_prop(prop, start.with_velocity(frame.rotation * heading(angle) * speed)).unwrap();
        for _ in 0..(13.0 / speed * RATE as f32) as u32 {
            world.step();
            let state = world.prop(prop).unwrap();
            prop_assert!((state.position.y - 7.8).abs() < 0.02, "{state:?}");
            prop_assert!((state.velocity.length() / speed - 1.0).abs() < 0.02, "{state:?}");
        }
    }

    #[test]
    fn a_ball_rolls_as_smoothly_in_a_world_with_props(speed in 2.0..TOP_SPEED, angle in 0.0..TAU) {
        let (mut world, _) = open_floor(Material::DEFAULT);
        add_crate(&mut world, Vec3::new(50.0, 3.0, 50.0));
        let ball = world.add_ball(Vec3::ZERO, BallOptions::DEFAULT.with_damping(0.0)).unwrap();
        world.set_ball(ball, rolling(Vec3::Y * RADIUS, heading(angle) * speed)).unwrap();
        for state in trace(&mut world, ball, 1.5) {
            prop_assert!((state.position.y - RADIUS).abs() < 0.01 * RADIUS, "{state:?}");
            prop_assert!((state.velocity.length() / speed - 1.0).abs() < 0.02, "{state:?}");
        }
    }

    #[test]
    fn a_dropped_prop_comes_to_rest_on_the_floor(
        shape in prop::sample::select(shapes()), axis in [-3.0_f32..3.0, -3.0_f32..3.0, -3.0_f32..3.0], height in 1.0_f32..20.0,
    ) {
        let (mut world, _) = open_floor(Material::DEFAULT);
        let pose = Pose::new(Vec3::new(axis[0], height, axis[1]), Quat::from_scaled_axis(axis.into()));
        let prop = world.add_prop(&shape, pose, PropOptions::DEFAULT.with_spin_damping(3.0)).unwrap();
        run(&mut world, 6.0);
        let state = world.prop(prop).unwrap();
        prop_assert!((0.47..0.62).contains(&state.position.y) && state.velocity.length() < 0.2, "{state:?}");
    }

    #[test]
    fn a_fast_prop_is_swept_through_ghosts_in_its_true_shape(speed in 5.0_f32..900.0, aside in 0.0_f32..3.0) {
        prop_assume!((aside - 2.05).abs() > 0.01);
        let mut world = World::new(RATE).unwrap();
        let plank = Shape::cuboid(Vec3::new(0.2, 0.2, 4.0)).unwrap();
        let prop = world.add_prop(&plank, Vec3::ZERO, PropOptions::DEFAULT.with_gravity(Vec3::ZERO)).unwrap();
        world.apply_impulse(prop, Vec3::X * speed * PropOptions::DEFAULT.mass).unwrap();
        let mut ghosts = Ghosts::new();
        ghosts.add(Ghost::sphere(Vec3::new(2.0, 0.0, aside), 0.05, ())).unwrap();
        let mut crossings = Vec::new();
        for _ in 0..RATE {
            world.step();
            crossings.extend(ghosts.update_from(&world).iter().map(|event| (event.mover, event.crossing)));
        }
        let through = [Crossing::Enter, Crossing::Leave].map(|crossing| (Body::Prop(prop), crossing));
        prop_assert_eq!(&crossings[..], if aside < 2.05 { &through[..] } else { &[] });
    }
}

#[test]
fn balls_and_props_have_their_state_read_and_set_alike() {
    let mut world = World::new(60).unwrap();
    let ball = world.add_ball(Vec3::ZERO, BallOptions::DEFAULT).unwrap();
    let prop =
        world.add_prop(&Shape::cuboid(Vec3::ONE).unwrap(), Vec3::X * 5.0, PropOptions::DEFAULT).unwrap();
    let state = PropState::at(Vec3::new(1.0, 2.0, 3.0)).with_velocity(Vec3::Z).with_spin(Vec3::Y);
    for body in [Body::from(ball), Body::from(prop)] {
        world.set_state(body, state).unwrap();
        assert_eq!(world.state(body).unwrap(), state);
    }
    let floor = world.add_static(&Mesh::cuboid(Vec3::ONE).unwrap(), Vec3::ZERO, Material::DEFAULT).unwrap();
    assert!(matches!(world.state(floor), Err(wwm_physics::Error::NotDynamic)));
}
