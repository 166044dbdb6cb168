//! A step of `wwm-physics` beside a step of bare rapier on the same scene.
//!
//! One ball is tilted in circles over 100,000 triangles of gentle hills, among evenly spread triggers.
//! Both sides produce enter and leave events, and neither removes a trigger.

use std::hint::black_box;
use std::sync::mpsc;

use criterion::Criterion;
use glam::Vec3;
use rapier3d::prelude::*;
use wwm_physics::{BallId, BallOptions, Control, Ghost, Ghosts, Material, Mesh, World};

const CELLS: u32 = 224;
const START: Vec3 = Vec3::new(112.0, 1.0, 112.0);
const TRIGGER_RADIUS: f32 = 0.5;

fn ground(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.3 * (x / 4.0).sin() * (z / 5.0).cos(), z)
}

fn hills() -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let side = CELLS + 1;
    let vertices = (0..side * side).map(|n| ground((n % side) as f32, (n / side) as f32)).collect();
    let corners = (0..CELLS * CELLS).map(|n| n / CELLS * side + n % CELLS);
    (vertices, corners.flat_map(|n| [[n, n + side, n + 1], [n + 1, n + side, n + side + 1]]).collect())
}

/// An even scatter, from the plastic number's low-discrepancy sequence.
fn triggers(count: u32) -> impl Iterator<Item = Vec3> {
    let along = |n: u32, stride: f64| (f64::from(n) * stride).fract() as f32 * CELLS as f32;
    (0..count).map(move |n| ground(along(n, 0.754_877_666), along(n, 0.569_840_291)) + Vec3::Y * 0.5)
}

/// Steers round a circle, so that the ball stays on the hills however long it runs.
fn tilt(step: u32, position: Vec3) -> Vec3 {
    let angle = (step % 1500) as f32 / 1500.0 * std::f32::consts::TAU;
    let target = START + Vec3::new(angle.cos(), 0.0, angle.sin()) * 20.0;
    ((target - position).with_y(0.0) * 0.05).clamp_length_max(25_f32.to_radians())
}

struct Ours {
    world: World,
    ball: BallId,
    ghosts: Ghosts<u32>,
    steps: u32,
}

impl Ours {
    fn new(mesh: &Mesh, ghost_count: u32, steps: u32) -> Self {
        let mut world = World::new(120).unwrap();
        world.add_static(mesh, Vec3::ZERO, Material::DEFAULT).unwrap();
        let ball = world.add_ball(START, BallOptions::DEFAULT).unwrap();
        let mut ghosts = Ghosts::new();
        for (tag, centre) in (0..).zip(triggers(ghost_count)) {
            ghosts.add(Ghost::sphere(centre, TRIGGER_RADIUS, tag)).unwrap();
        }
        Self { world, ball, ghosts, steps }
    }

    fn step(&mut self) -> usize {
        self.steps += 1;
        let tilt = tilt(self.steps, self.world.ball(self.ball).unwrap().position);
        self.world.set_control(self.ball, Control::DEFAULT.with_tilt(tilt)).unwrap();
        self.world.step();
        self.ghosts.update(self.world.sweeps()).unwrap().len()
    }
}

/// Rapier with its default solver, as its guide sets up a rolling ball.
fn bare_rapier(floor: &SharedShape, sensor_count: u32, mut steps: u32) -> impl FnMut() -> usize + use<> {
    let mut world = PhysicsWorld::new();
    world.integration_parameters.dt = 1.0 / 120.0;
    world.colliders.insert(ColliderBuilder::new(floor.clone()).friction(0.9).restitution(0.25));
    for centre in triggers(sensor_count) {
        world.colliders.insert(ColliderBuilder::ball(TRIGGER_RADIUS).translation(centre).sensor(true));
    }
    let body = RigidBodyBuilder::dynamic().translation(START).linear_damping(1.2).angular_damping(1.2);
    let hull = ColliderBuilder::ball(0.5).friction(0.9).restitution(0.25);
    let (ball, _) = world.insert(body.can_sleep(false), hull.active_events(ActiveEvents::COLLISION_EVENTS));
    let (collisions, events) = mpsc::channel();
    let collector = ChannelEventCollector::new(collisions, mpsc::channel().0, mpsc::channel().0);
    move || {
        steps += 1;
        let (toward, angle) = tilt(steps, world.bodies[ball].translation()).normalize_and_length();
        world.gravity = (toward * angle.sin() - Vec3::Y * angle.cos()) * 46.0;
        world.step_with_events(&(), &collector);
        events.try_iter().count()
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let (vertices, triangles) = hills();
    let mesh = Mesh::new(&vertices, &triangles).unwrap();
    let shape =
        SharedShape::trimesh_with_flags(vertices, triangles, TriMeshFlags::FIX_INTERNAL_EDGES).unwrap();

    let mut group = criterion.benchmark_group("step_5000_ghosts");
    let (mut ours, mut rapier) = (Ours::new(&mesh, 5000, 0), bare_rapier(&shape, 5000, 0));
    group.bench_function("ours", |b| b.iter(|| ours.step()));
    group.bench_function("rapier", |b| b.iter(&mut rapier));
    // Any impulse leaves the next step to rapier's solver, as a wall, a lift or another ball does.
    let mut pushed = Ours::new(&mesh, 5000, 0);
    group.bench_function("through_rapier", |b| {
        b.iter(|| {
            pushed.world.apply_impulse(pushed.ball, Vec3::ZERO).unwrap();
            pushed.step()
        });
    });
    group.finish();

    let mut group = criterion.benchmark_group("step_50000_ghosts");
    let (mut crowded, mut empty) = (Ours::new(&mesh, 50_000, 0), Ours::new(&mesh, 0, 0));
    group.bench_function("ours", |b| b.iter(|| crowded.step()));
    group.bench_function("no_ghosts", |b| b.iter(|| empty.step()));
    group.finish();

    // Each world has left the cache by its next turn, as a host's rooms have. They are spread round the circle.
    let mut group = criterion.benchmark_group("step_400_worlds");
    let starts = || (0..400).map(|n| n * 37);
    let mut worlds: Vec<_> = starts().map(|start| Ours::new(&mesh, 0, start)).collect();
    group.bench_function("ours", |b| b.iter(|| worlds.iter_mut().map(Ours::step).sum::<usize>()));
    let mut worlds: Vec<_> = starts().map(|start| bare_rapier(&shape, 0, start)).collect();
    group.bench_function("rapier", |b| b.iter(|| worlds.iter_mut().map(|step| step()).sum::<usize>()));
    group.finish();

    let mut group = criterion.benchmark_group("save_and_restore");
    group.bench_function("ours", |b| {
        b.iter(|| {
            let saved = ours.world.save();
            ours.world.restore(black_box(&saved));
        });
    });
    // Snapshots share rapier's state until it changes, so only a world that moves on pays for copying it.
    group.bench_function("with_a_step", |b| {
        b.iter(|| {
            let saved = ours.world.save();
            ours.world.restore(black_box(&saved));
            ours.step()
        });
    });
    group.finish();
    criterion.final_summary();
}
