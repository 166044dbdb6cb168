//! Impulses, bumpers, conveyors, fields, regions and ice.

use std::f32::consts::TAU;

use proptest::prelude::*;
use wwm_physics::glam::{Quat, Vec3};
use wwm_physics::{
    BallId, BallOptions, BallState, Body, Control, Field, Ghost, Ghosts, Groups, Material, Mesh, Pose,
    PropOptions, Shape, World,
};

use crate::scene::*;

const ADRIFT: BallOptions = BallOptions::DEFAULT.with_gravity(Vec3::ZERO).with_damping(0.0);

fn adrift(velocity: Vec3) -> (World, BallId) {
    let mut world = World::new(RATE).unwrap();
    let ball = world.add_ball(Vec3::ZERO, ADRIFT).unwrap();
    world.apply_impulse(ball, velocity).unwrap();
    (world, ball)
}

/// How far a ball at 12 units/s goes on before it has all but stopped or turned back.
fn stopping_distance(material: Material, control: Control) -> f32 {
    let (mut world, ball) = plain(material, BallOptions::DEFAULT);
    world.set_ball(ball, rolling(Vec3::Y * RADIUS, Vec3::X * 12.0)).unwrap();
    world.set_control(ball, control).unwrap();
    while world.ball(ball).unwrap().velocity.x > 0.5 {
        world.step();
    }
    world.ball(ball).unwrap().position.x
}

#[test]
fn a_ball_is_slow_to_stop_on_ice_however_it_is_driven() {
    let torque = Control::DEFAULT.with_torque(Vec3::Z * 8.0);
    for control in [
        Control::DEFAULT,
        tilt(-Vec3::X, 10.0),
        tilt(-Vec3::X, 45.0),
        torque,
        Control::DEFAULT.with_brake(1.0),
    ] {
        let on_ice = stopping_distance(Material::ICE, control);
        let on_wood = stopping_distance(Material::DEFAULT, control);
        assert!(on_ice > 2.5 * on_wood, "{control:?}: {on_ice} on ice, {on_wood} on wood");
    }
}

#[test]
fn one_floor_has_regions_whose_materials_change() {
    let corners = [[-9.0, 0.0, -9.0], [9.0, 0.0, -9.0], [9.0, 0.0, 9.0], [-9.0, 0.0, 9.0]];
    // The first triangle has no area, and must not shift the regions of the others.
    let mesh = Mesh::from_arrays(&corners, &[[0, 0, 1], [0, 1, 2], [0, 2, 3]]).unwrap();
    let mut world = World::new(RATE).unwrap();
    let surface =
        world.add_static(&mesh.with_regions(&[5, 0, 7]).unwrap(), [0.0; 3], Material::DEFAULT).unwrap();
    let balls = [4.0, -4.0].map(|x| world.add_ball(Vec3::new(x, RADIUS, -x), BallOptions::DEFAULT).unwrap());
    run(&mut world, 0.2);
    assert_eq!(world.contact_events().map(|event| event.region).collect::<Vec<_>>(), [0, 7]);

    let spring = Material::DEFAULT.with_kick(10.0);
    world.set_region_material(surface, 7, spring).unwrap();
    world.set_material(surface, Material::ICE).unwrap();
    assert_eq!([0, 7].map(|region| world.material(surface, region)), [Ok(Material::ICE), Ok(spring)]);
    world.step();
    assert_eq!(balls.map(|ball| world.ball(ball).unwrap().velocity.y.round()), [0.0, 10.0]);
}

#[test]
fn a_fan_holds_balls_and_sleeping_props_aloft_unless_their_groups_differ() {
    let (mut world, ball) = plain(Material::DEFAULT, BallOptions::DEFAULT);
    let prop = add_crate(&mut world, Vec3::new(3.0, 0.5, 0.0));
    let exempt = add_crate(&mut world, Vec3::new(-3.0, 0.5, 0.0));
    run(&mut world, 4.0);
    let column = Shape::cuboid(Vec3::new(12.0, 6.0, 12.0)).unwrap();
    let fan = world.add_field(&column, Vec3::Y * 3.0, Field::along(Vec3::Y * 90.0).with_drag(8.0)).unwrap();
    world.set_groups(fan, Groups::new(1, 1)).unwrap();
    world.set_groups(exempt, Groups::new(2, !0)).unwrap();
    run(&mut world, 5.0);
    assert_near(world.ball(ball).unwrap().position.y, 6.5, 0.4);
    assert_near(world.prop(prop).unwrap().position.y, 6.5, 0.4);
    assert_near(world.prop(exempt).unwrap().position.y, 0.5, 0.02);
    world.place_field(fan, Vec3::X * 40.0).unwrap();
    run(&mut world, 2.0);
    assert_near(world.prop(prop).unwrap().position.y, 0.5, 0.02);
}

#[test]
fn a_boost_stops_at_its_top_speed_and_a_magnet_pulls() {
    let space = Shape::sphere(90.0).unwrap();
    let (mut world, ball) = adrift(Vec3::ZERO);
    let field =
        world.add_field(&space, Vec3::Z * 9.0, Field::along(Vec3::X * 200.0).with_top_speed(30.0)).unwrap();
    run(&mut world, 1.0);
    assert_near(world.ball(ball).unwrap().velocity.x, 30.0, 1e-3);
    world.set_ball(ball, BallState::at(Vec3::ZERO)).unwrap();
    world.set_field(field, Field::outward(-6.0)).unwrap();
    run(&mut world, 1.0);
    assert_near(world.ball(ball).unwrap().velocity.z, 6.0, 1e-3);
    world.remove_field(field).unwrap();
    run(&mut world, 1.0);
    assert_near(world.ball(ball).unwrap().velocity.z, 6.0, 1e-3);
}

proptest! {
    #![proptest_config(seeded_cases(64))]

    #[test]
    fn impulses_and_forces_change_momentum(mass in 0.1_f32..50.0, angle in 0.0..TAU, strength in 0.1_f32..20.0) {
        let mut world = World::new(RATE).unwrap();
        let ball = world.add_ball(Vec3::ZERO, ADRIFT.with_mass(mass)).unwrap();
        let options = PropOptions::DEFAULT.with_gravity(Vec3::ZERO).with_damping(0.0).with_mass(mass);
        let prop = world.add_prop(&Shape::cuboid(Vec3::ONE).unwrap(), Vec3::Y * 9.0, options).unwrap();
        let push = heading(angle) * strength;
        for body in [Body::from(ball), Body::from(prop)] {
            world.apply_impulse(body, push).unwrap();
            world.apply_force(body, push * RATE as f32).unwrap();
            world.apply_angular_impulse(body, Vec3::Y * 0.1 * mass).unwrap();
        }
        let spins = [world.ball(ball), world.prop(prop)].map(|state| state.unwrap().spin.y);
        prop_assert!((spins[0] - 1.0).abs() < 1e-3 && (spins[1] - 0.6).abs() < 1e-3, "{spins:?}");
        run(&mut world, 0.05);
        for state in [world.ball(ball), world.prop(prop)] {
            prop_assert!((state.unwrap().velocity * mass).distance(2.0 * push) < 1e-3 * strength);
        }
    }

    #[test]
    fn a_bumper_gives_its_bounce_or_its_kick(speed in 1.5_f32..80.0, bounce in 0.0_f32..1.99, kick in 0.0_f32..30.0) {
        let (mut world, ball) = adrift(Vec3::X * speed);
        let wall = sheet(Vec3::new(1.0, -4.0, -4.0), Vec3::Y * 8.0, Vec3::Z * 8.0, 4);
        world.add_static(&wall, Vec3::ZERO, WALL.with_bounce(bounce).with_kick(kick)).unwrap();
        run(&mut world, 0.5);
        let leaving = -world.ball(ball).unwrap().velocity.x;
        prop_assert!((leaving - kick.max(bounce * speed)).abs() < 0.02 * speed, "{leaving}");
    }

    #[test]
    fn a_conveyor_brings_balls_and_props_to_its_speed(speed in 0.1_f32..6.0, turn in 0.0..TAU, is_added_last: bool) {
        let mut world = World::new(RATE).unwrap();
        let pose = Pose::new(Vec3::ZERO, Quat::from_rotation_y(turn));
        let belt = Material::DEFAULT.with_conveyor(Vec3::X * speed);
        if !is_added_last {
            world.add_static(&floor(60.0, 20), pose, belt).unwrap();
        }
        let ball = world.add_ball(pose.rotation * Vec3::new(0.0, RADIUS, 3.0), BallOptions::DEFAULT).unwrap();
        let prop = add_crate(&mut world, Vec3::Y * 0.5);
        if is_added_last {
            world.add_platform(&floor(60.0, 20), pose, belt).unwrap();
        }
        run(&mut world, 4.0);
        for state in [world.ball(ball), world.prop(prop)] {
            let error = state.clone().unwrap().velocity.distance(pose.rotation * belt.conveyor);
            prop_assert!(error < 0.03 * speed, "{state:?}");
        }
    }

    /// The work that a field does is its force times the way through it, at any speed.
    #[test]
    fn a_thin_field_is_never_missed(speed in 30.0_f32..1000.0, place in 3.0_f32..9.0) {
        let (mut world, ball) = adrift(Vec3::X * speed);
        let pane = Shape::cuboid(Vec3::new(0.01, 9.0, 9.0)).unwrap();
        world.add_field(&pane, Vec3::X * place, Field::along(Vec3::Y * 100.0)).unwrap();
        run(&mut world, 0.5);
        let expected = 100.0 * (2.0 * RADIUS + 0.01) / speed;
        prop_assert!((world.ball(ball).unwrap().velocity.y / expected - 1.0).abs() < 0.01);
    }

    #[test]
    fn only_a_teleport_breaks_a_sweep(change in 0..4) {
        let (mut world, ball) = adrift(Vec3::X * 600.0);
        let mut ghosts = Ghosts::new();
        ghosts.add(Ghost::sphere(Vec3::X * 2.5, 0.1, ()).one_shot()).unwrap();
        ghosts.add(Ghost::sphere(Vec3::X * 30.0, 0.1, ()).one_shot()).unwrap();
        world.step();
        let state = world.ball(ball).unwrap();
        match change {
            0 => world.set_ball(ball, state),
            1 => world.set_ball(ball, state.with_velocity(Vec3::Y * 9.0)),
            2 => world.apply_impulse(ball, Vec3::Y),
            _ => world.set_ball(ball, BallState::at(Vec3::X * 60.0)),
        }
        .unwrap();
        prop_assert_eq!(ghosts.update(world.sweeps()).unwrap().len(), usize::from(change < 3));
    }
}
