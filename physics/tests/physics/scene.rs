//! Small worlds that the tests share.

use proptest::test_runner::{Config, RngSeed};
use wwm_physics::glam::Vec3;
use wwm_physics::{
    BallId, BallOptions, BallState, Control, Material, Mesh, PropId, PropOptions, Shape, SurfaceId, World,
};

pub(crate) const RATE: u32 = 120;
pub(crate) const RADIUS: f32 = 0.5;
/// The default ball's speed at 45° of tilt.
pub(crate) const TOP_SPEED: f32 = 19.4;
pub(crate) const WALL: Material = Material::DEFAULT.with_friction(0.1);

pub(crate) fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(2013), failure_persistence: None, ..Config::default() }
}

/// For properties whose cases take many steps each.
pub(crate) fn seeded_cases(cases: u32) -> Config {
    let asked = std::env::var_os("PROPTEST_CASES").is_some();
    if asked { seeded() } else { Config { cases, ..seeded() } }
}

/// A parallelogram of unwelded triangles.
pub(crate) fn sheet(corner: Vec3, u: Vec3, v: Vec3, cells: u32) -> Mesh {
    let at = |i: u32, j: u32| corner + (u * i as f32 + v * j as f32) / cells as f32;
    let vertices: Vec<Vec3> = (0..cells * cells)
        .map(|n| (n / cells, n % cells))
        .flat_map(|(i, j)| {
            [at(i, j), at(i + 1, j), at(i, j + 1), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)]
        })
        .collect();
    let triangles: Vec<[u32; 3]> =
        (0..vertices.len() as u32 / 3).map(|t| [3 * t, 3 * t + 1, 3 * t + 2]).collect();
    Mesh::new(&vertices, &triangles).unwrap()
}

pub(crate) fn floor(half: f32, cells: u32) -> Mesh {
    sheet(Vec3::new(-half, 0.0, -half), Vec3::X * 2.0 * half, Vec3::Z * 2.0 * half, cells)
}

/// A ball that has settled on a wide floor.
pub(crate) fn plain(material: Material, options: BallOptions) -> (World, BallId) {
    let mut world = World::new(RATE).unwrap();
    world.add_static(&floor(200.0, 40), Vec3::ZERO, material).unwrap();
    let ball = world.add_ball(Vec3::Y * RADIUS, options).unwrap();
    run(&mut world, 0.1);
    (world, ball)
}

/// A wide floor of many triangles, and nothing else.
pub(crate) fn open_floor(material: Material) -> (World, SurfaceId) {
    let mut world = World::new(RATE).unwrap();
    let surface = world.add_static(&floor(60.0, 40), Vec3::ZERO, material).unwrap();
    (world, surface)
}

/// A cube one unit across.
pub(crate) fn add_crate(world: &mut World, position: Vec3) -> PropId {
    world.add_prop(&Shape::cuboid(Vec3::ONE).unwrap(), position, PropOptions::DEFAULT).unwrap()
}

/// A floor inside four walls without thickness.
pub(crate) fn pen(half: f32, height: f32) -> World {
    let mut world = World::new(RATE).unwrap();
    world.add_static(&floor(half, 7), Vec3::ZERO, Material::DEFAULT).unwrap();
    let corners = [(-1., -1.), (1., -1.), (1., 1.), (-1., 1.)].map(|(x, z)| Vec3::new(x, 0.0, z) * half);
    for side in 0..4 {
        let wall = sheet(corners[side], corners[(side + 1) % 4] - corners[side], Vec3::Y * height, 5);
        world.add_static(&wall, Vec3::ZERO, WALL).unwrap();
    }
    world
}

pub(crate) fn heading(angle: f32) -> Vec3 {
    Vec3::new(angle.cos(), 0.0, angle.sin())
}

pub(crate) fn tilt(toward: Vec3, degrees: f32) -> Control {
    Control::DEFAULT.with_tilt(toward * degrees.to_radians())
}

pub(crate) fn rolling(position: Vec3, velocity: Vec3) -> BallState {
    BallState::at(position).with_velocity(velocity).with_spin(Vec3::Y.cross(velocity) / RADIUS)
}

pub(crate) fn run(world: &mut World, seconds: f32) {
    for _ in 0..(seconds * RATE as f32).round() as u32 {
        world.step();
    }
}

/// The states of a ball after each of the next steps.
pub(crate) fn trace(world: &mut World, ball: BallId, seconds: f32) -> Vec<BallState> {
    let step = |_| {
        world.step();
        world.ball(ball).unwrap()
    };
    (0..(seconds * RATE as f32).round() as u32).map(step).collect()
}

pub(crate) fn peak(states: &[BallState]) -> f32 {
    states.iter().map(|state| state.position.y - RADIUS).fold(f32::MIN, f32::max)
}

#[track_caller]
pub(crate) fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}
