//! Bad input is refused by name, and changes nothing.

use wwm_physics::glam::{Quat, Vec3};
use wwm_physics::parry3d::shape::SharedShape;
use wwm_physics::{
    BallOptions, BallState, Control, Error, Field, FixedClock, Ghost, Ghosts, Material, Mesh, Pose,
    PropOptions, Shape, World,
};

use crate::scene::*;

fn culprit<T>(result: Result<T, Error>) -> &'static str {
    match result {
        Err(Error::OutOfRange { name, .. }) => name,
        _ => "accepted",
    }
}

#[test]
fn bad_meshes_are_refused() {
    let error = |vertices: &[Vec3], triangles: &[[u32; 3]]| Mesh::new(vertices, triangles).err();
    let corners = [Vec3::ZERO, Vec3::X, Vec3::X * 2.0, Vec3::Z];
    assert_eq!(error(&corners, &[]), Some(Error::EmptyMesh));
    assert_eq!(error(&corners, &[[0, 1, 2], [3, 3, 0]]), Some(Error::DegenerateMesh));
    assert_eq!(error(&corners, &[[0, 1, 3], [0, 1, 4]]), Some(Error::BadIndex { triangle: 1 }));
    assert_eq!(error(&[Vec3::X, Vec3::NAN, Vec3::Z], &[[0, 1, 2]]), Some(Error::BadVertex { vertex: 1 }));
    assert_eq!(error(&corners, &[[0, 1, 2], [0, 1, 3]]), None, "one flat triangle is only left out");
}

#[test]
fn bad_values_are_named() {
    let (mut world, ball) = plain(Material::DEFAULT, BallOptions::DEFAULT);
    let before = world.ball(ball);
    let mesh = floor(1.0, 1);
    assert_eq!(culprit(World::new(0)), "steps_per_second");
    assert_eq!(culprit(FixedClock::new(0)), "steps_per_second");
    assert_eq!(culprit(world.add_ball(Vec3::NAN, BallOptions::DEFAULT)), "position");
    assert_eq!(culprit(world.add_ball(Vec3::ZERO, BallOptions::DEFAULT.with_radius(0.0))), "radius");
    assert_eq!(culprit(world.set_control(ball, Control::DEFAULT.with_tilt(Vec3::NAN))), "tilt");
    assert_eq!(culprit(world.set_ball(ball, BallState::at(Vec3::Y).with_spin(Vec3::INFINITY))), "spin");
    assert_eq!(culprit(world.add_static(&mesh, Vec3::ZERO, WALL.with_bounce(2.0))), "bounce");
    assert_eq!(culprit(world.add_static(&mesh, Pose::new(Vec3::ZERO, Quat::NAN), WALL)), "rotation");
    assert_eq!(culprit(world.cast_ray(Vec3::ZERO, Vec3::NAN)), "to");
    assert_eq!(world.ball(ball), before);

    let mut ghosts = Ghosts::<(), u8>::new();
    let hollow = SharedShape::trimesh(vec![Vec3::X, Vec3::Y, Vec3::Z], vec![[0, 1, 2]]).unwrap();
    for ghost in [
        Ghost::sphere(Vec3::ZERO, f32::NAN, ()),
        Ghost::sphere(Vec3::ZERO, -1.0, ()),
        Ghost::convex(Vec3::ZERO, hollow, ()),
    ] {
        assert_eq!(culprit(ghosts.add(ghost)), "a ghost's shape");
    }
    assert!(ghosts.is_empty());
}

#[test]
fn bad_shapes_props_fields_and_pushes_are_refused() {
    let (mut world, surface) = open_floor(Material::DEFAULT);
    let prop = add_crate(&mut world, Vec3::Y);
    let cube = Shape::cuboid(Vec3::ONE).unwrap();
    let square = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z];
    for flat in [&[][..], &square[..1], &square[..2], &square[..3], &square, &[Vec3::ONE; 9]] {
        assert_eq!(Shape::hull(flat).err(), Some(Error::FlatHull), "{flat:?}");
    }
    assert_eq!(Shape::hull(&[[0.0; 3], [f32::NAN; 3]]).err(), Some(Error::BadVertex { vertex: 1 }));
    assert_eq!(culprit(Shape::cylinder(1.0, 0.0)), "radius");
    assert_eq!(culprit(floor(1.0, 1).with_regions(&[0])), "regions");
    assert_eq!(culprit(world.add_prop(&cube, Vec3::ZERO, PropOptions::DEFAULT.with_mass(0.0))), "mass");
    assert_eq!(culprit(world.add_field(&cube, Vec3::ZERO, Field::outward(f32::NAN))), "outward");
    assert_eq!(culprit(world.set_material(surface, WALL.with_traction(1.5))), "traction");
    assert_eq!(culprit(world.apply_impulse(prop, Vec3::NAN)), "impulse");
    assert_eq!(world.apply_force(surface, Vec3::X), Err(Error::NotDynamic));
    assert_eq!(world.place_platform(surface, Vec3::X), Err(Error::NotAPlatform));
    assert_eq!(world.bodies().count(), 2);
    world.remove_prop(prop).unwrap();
    assert_eq!(world.set_tag(prop, 1), Err(Error::StaleHandle));
}

#[test]
fn stale_handles_do_not_reach_their_successors() {
    let (mut world, ball) = plain(Material::DEFAULT, BallOptions::DEFAULT);
    let wall = world.add_static(&floor(1.0, 1), Vec3::Y * 9.0, WALL).unwrap();
    assert_eq!(world.move_platform(wall, Vec3::ZERO), Err(Error::NotAPlatform));
    world.remove_ball(ball).unwrap();
    world.remove_surface(wall).unwrap();
    let successor = world.add_ball(Vec3::Y, BallOptions::DEFAULT).unwrap();
    run(&mut world, 1.0);
    assert_eq!(world.jump(ball), Err(Error::StaleHandle));
    assert_eq!(world.remove_surface(wall), Err(Error::StaleHandle));
    assert_near(world.ball(successor).unwrap().position.y, RADIUS, 0.01);
}

#[test]
fn the_most_extreme_values_that_are_allowed_stay_finite() {
    let (mut world, ball) = plain(Material::DEFAULT, BallOptions::DEFAULT.with_mass(1e-6));
    let huge = Vec3::splat(1e6);
    world.set_ball(ball, BallState::at(Vec3::Y).with_velocity(-huge).with_spin(huge)).unwrap();
    world.set_control(ball, Control::DEFAULT.with_tilt(huge).with_torque(huge)).unwrap();
    assert!(
        trace(&mut world, ball, 1.0).iter().all(|state| state.position.is_finite() && state.spin.is_finite())
    );
}
