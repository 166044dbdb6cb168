use wwm_physics::glam::{Quat, Vec3};
use wwm_physics::{BallOptions, BallState, Body, Control, Material, Mesh, Pose, World};

use crate::scene::*;

const UNDAMPED: BallOptions = BallOptions::DEFAULT.with_damping(0.0);

#[test]
fn tilt_reaches_the_speed_at_which_damping_balances_gravity() {
    for degrees in [25.0_f32, 45.0] {
        let (mut world, ball) = plain(Material::DEFAULT, BallOptions::DEFAULT);
        world.set_control(ball, tilt(Vec3::X, degrees)).unwrap();
        let last = *trace(&mut world, ball, 6.0).last().unwrap();
        assert_near(last.velocity.x, 46.0 * degrees.to_radians().sin() * 5.0 / 7.0 / 1.2, 0.3);
        assert_near(-last.spin.z * RADIUS, last.velocity.x, 0.1);
    }
}

#[test]
fn torque_rolls_the_ball() {
    let (mut world, ball) = plain(Material::DEFAULT, UNDAMPED);
    world.set_control(ball, Control::DEFAULT.with_torque(Vec3::X * 3.5)).unwrap();
    run(&mut world, 1.0);
    assert_near(world.ball(ball).unwrap().velocity.z, 3.5 / (1.4 * RADIUS), 0.1);
}

#[test]
fn the_brake_shortens_the_way() {
    let way = |brake| {
        let (mut world, ball) = plain(Material::DEFAULT, BallOptions::DEFAULT);
        world.set_ball(ball, rolling(Vec3::Y * RADIUS, Vec3::X * 12.0)).unwrap();
        world.set_control(ball, Control::DEFAULT.with_brake(brake)).unwrap();
        trace(&mut world, ball, 6.0).last().unwrap().position.x
    };
    assert_near(way(0.0), 12.0 / 1.2, 0.2);
    assert_near(way(1.0), 12.0 / (1.2 * 5.0 / 7.0 + 4.6 * 2.0 / 7.0), 0.2);
}

#[test]
fn a_jump_rises_once_however_often_it_is_asked_for() {
    let (mut world, ball) = plain(Material::DEFAULT, BallOptions::DEFAULT);
    let mut states = Vec::new();
    let mut jumps = 0;
    for _ in 0..60 {
        world.jump(ball).unwrap();
        states.extend(trace(&mut world, ball, 1.0 / 120.0));
        jumps += u32::from(world.jumped(ball).unwrap());
    }
    assert_eq!(jumps, 1);
    assert_near(peak(&states), 2.3, 0.1);
}

#[test]
fn a_jump_works_shortly_after_the_ground_is_gone() {
    let jumps_after = |seconds| {
        let mut world = World::new(RATE).unwrap();
        let ground = world.add_static(&floor(5.0, 1), Vec3::ZERO, Material::DEFAULT).unwrap();
        let ball = world.add_ball(Vec3::Y * RADIUS, BallOptions::DEFAULT).unwrap();
        run(&mut world, 0.1);
        assert_eq!(world.ground(ball), Ok(Some(Body::Surface(ground))));
        world.remove_surface(ground).unwrap();
        run(&mut world, seconds);
        world.jump(ball).unwrap();
        world.step();
        world.jumped(ball).unwrap()
    };
    assert!(jumps_after(0.09));
    assert!(!jumps_after(0.12));
}

#[test]
fn a_jump_asked_for_shortly_before_landing_waits() {
    let peak_from = |height: f32| {
        let (mut world, ball) = plain(Material::DEFAULT, BallOptions::DEFAULT);
        world
            .set_ball(ball, BallState::at(Vec3::Y * (RADIUS + height)).with_velocity(Vec3::Y * -8.0))
            .unwrap();
        world.jump(ball).unwrap();
        peak(&trace(&mut world, ball, 1.0)[30..])
    };
    assert!(peak_from(0.6) > 2.0);
    assert!(peak_from(1.5) < 0.5);
}

#[test]
fn a_landing_bounces_by_its_material_and_reports_its_strength() {
    let (mut world, ball) = plain(Material::DEFAULT.with_bounce(0.5), UNDAMPED);
    world.set_ball(ball, BallState::at(Vec3::new(1.0, RADIUS + 4.0, 2.0))).unwrap();
    let landing = (0..RATE).find_map(|_| {
        world.step();
        world.contacts().first().copied()
    });
    let landing = landing.expect("the ball lands");
    assert_near(landing.speed, (2.0 * 46.0 * 4.0_f32).sqrt(), 0.5);
    assert!(
        landing.normal.abs_diff_eq(Vec3::Y, 1e-5)
            && landing.point.abs_diff_eq(Vec3::new(1.0, 0.0, 2.0), 0.02)
    );
    assert_near(peak(&trace(&mut world, ball, 3.0)), 1.0, 0.12);
    world.step();
    assert_eq!(world.contacts(), []);
    assert!(world.ball(ball).unwrap().velocity.length() < 0.01);
}

#[test]
fn resistance_stops_a_ball_and_holds_it_on_a_slight_slope() {
    let (mut world, ball) =
        plain(Material::DEFAULT.with_rolling_resistance(0.1).with_spin_resistance(0.05), UNDAMPED);
    let thrown = rolling(Vec3::Y * RADIUS, Vec3::X * 5.0);
    world.set_ball(ball, thrown.with_spin(thrown.spin + Vec3::Y * 20.0)).unwrap();
    run(&mut world, 4.0);
    let rest = world.ball(ball).unwrap();
    assert_near(rest.position.x, 25.0 / (2.0 * 0.1 * 46.0 * 5.0 / 7.0), 0.2);
    assert!(rest.spin.length() < 0.01, "{rest:?}");

    world.set_control(ball, tilt(Vec3::X, 4.0)).unwrap();
    run(&mut world, 5.0);
    assert_near(world.ball(ball).unwrap().position.x, rest.position.x, 0.01);
    world.set_control(ball, tilt(Vec3::X, 8.0)).unwrap();
    run(&mut world, 2.0);
    assert!(world.ball(ball).unwrap().position.x > rest.position.x + 1.0);
}

#[test]
fn each_ball_has_its_own_gravity() {
    let mut world = pen(4.0, 10.0);
    let sideways = world.add_ball(Vec3::Y * 5.0, BallOptions::DEFAULT).unwrap();
    let plain = world.add_ball(Vec3::new(0.0, 5.0, 2.0), BallOptions::DEFAULT).unwrap();
    world
        .set_ball_options(sideways, BallOptions::DEFAULT.with_gravity(Vec3::X * 46.0).with_radius(1.0))
        .unwrap();
    run(&mut world, 3.0);
    assert!(world.ball(sideways).unwrap().position.abs_diff_eq(Vec3::new(3.0, 5.0, 0.0), 0.02));
    assert!(world.ball(plain).unwrap().position.abs_diff_eq(Vec3::new(0.0, RADIUS, 2.0), 0.02));
    world.jump(sideways).unwrap();
    world.step();
    assert!(world.ball(sideways).unwrap().velocity.x < -15.0);
}

#[test]
fn balls_collide_and_keep_their_momentum() {
    let mut world = World::new(RATE).unwrap();
    let options = UNDAMPED.with_gravity(Vec3::ZERO);
    let [a, b] = [0.0, 4.0].map(|x| world.add_ball(Vec3::X * x, options).unwrap());
    world.set_ball(a, BallState::at(Vec3::ZERO).with_velocity(Vec3::X * 150.0)).unwrap();
    let mut contacts = Vec::new();
    for _ in 0..20 {
        world.step();
        contacts.extend(world.contacts().iter().map(|contact| (contact.ball, contact.other)));
    }
    assert_eq!(contacts, [(a, Body::Ball(b)), (b, Body::Ball(a))]);
    assert_near(world.ball(a).unwrap().velocity.x, 30.0, 0.5);
    assert_near(world.ball(b).unwrap().velocity.x, 120.0, 0.5);
}

#[test]
fn a_platform_carries_a_ball_up_down_and_around() {
    let mut world = World::new(RATE).unwrap();
    let slab = Mesh::cuboid(Vec3::new(8.0, 0.5, 8.0)).unwrap();
    let grippy = Material::DEFAULT.with_rolling_resistance(0.5).with_spin_resistance(0.5);
    let platform = world.add_platform(&slab, Vec3::Y * -0.25, grippy).unwrap();
    let seat = Vec3::new(2.0, 0.25 + RADIUS, 0.0);
    let ball = world.add_ball(seat - Vec3::Y * 0.25, UNDAMPED).unwrap();
    run(&mut world, 3.0); // long enough for the platform to fall asleep
    for step in 0..4 * RATE {
        let wave = 1.0 - (step as f32 / RATE as f32 * std::f32::consts::FRAC_PI_2).cos();
        let pose = Pose::new(Vec3::new(wave, wave * 3.75 - 0.25, 0.0), Quat::from_rotation_y(wave * 0.4));
        world.move_platform(platform, pose).unwrap();
        world.step();
        assert!(world.surface_pose(platform).unwrap().position.abs_diff_eq(pose.position, 1e-4));
        let slip = world.ball(ball).unwrap().position - (pose.position + pose.rotation * seat);
        assert!(slip.length() < 0.1 && slip.y.abs() < 0.01, "step {step}: {slip}");
        assert_eq!(world.ground(ball), Ok(Some(Body::Surface(platform))));
    }
}

#[test]
fn casts_see_surfaces_at_once_and_pass_through_balls() {
    let mut world = pen(4.0, 3.0);
    let platform = world.add_platform(&floor(1.0, 1), Vec3::new(2.0, 2.0, 0.0), WALL).unwrap();
    world.add_ball(Vec3::Y, BallOptions::DEFAULT).unwrap();
    for _ in 0..2 {
        let down = world.cast_ray(Vec3::new(0.1, 5.0, 0.0), Vec3::new(0.1, -5.0, 0.0)).unwrap().unwrap();
        assert_near(down.distance, 5.0, 1e-4);
        assert!(down.normal.abs_diff_eq(Vec3::Y, 1e-4));
        let up =
            world.cast_sphere(Vec3::new(2.0, 0.25, 0.0), Vec3::new(2.0, 9.0, 0.0), 0.25).unwrap().unwrap();
        assert_eq!(up.surface, platform);
        assert_near(up.distance, 1.5, 1e-3);
        assert!(
            up.point.abs_diff_eq(Vec3::new(2.0, 2.0, 0.0), 1e-2) && up.normal.abs_diff_eq(-Vec3::Y, 1e-2)
        );
        assert_eq!(world.cast_ray(Vec3::Y, Vec3::new(3.9, 1.0, 0.0)), Ok(None));
        world.step();
    }
}
