use std::f32::consts::TAU;

use proptest::prelude::*;
use wwm_physics::glam::Vec3;
use wwm_physics::{BallId, BallOptions, BallState, Error, Ghost, Ghosts, Material, Mesh, SurfaceId, World};

use crate::scene::*;

/// A direction to tilt in, and whether to jump, for each tenth of a second.
fn script() -> impl Strategy<Value = Vec<(f32, bool)>> {
    prop::collection::vec((0.0..TAU, prop::bool::weighted(0.2)), 4..16)
}

fn arena() -> (World, [BallId; 3], SurfaceId) {
    let mut world = pen(2.5, 20.0);
    let paddle = Mesh::cuboid(Vec3::splat(0.8)).unwrap();
    let paddle = world.add_platform(&paddle, Vec3::Z, Material::DEFAULT).unwrap();
    let balls =
        [-1.2, 0.0, 1.2].map(|x| world.add_ball(Vec3::new(x, RADIUS, 0.0), BallOptions::DEFAULT).unwrap());
    (world, balls, paddle)
}

fn play(
    (world, balls, paddle): &mut (World, [BallId; 3], SurfaceId),
    script: &[(f32, bool)],
    mut after_step: impl FnMut(&World),
) -> Vec<BallState> {
    let mut states = Vec::new();
    for &(angle, jumps) in script {
        for (n, &ball) in balls.iter().enumerate() {
            world.set_control(ball, tilt(heading(angle * (n + 1) as f32), 45.0)).unwrap();
        }
        if jumps {
            world.jump(balls[0]).unwrap();
        }
        for _ in 0..12 {
            let from = world.surface_pose(*paddle).unwrap().position;
            world.move_platform(*paddle, from + heading(angle) * 0.005).unwrap();
            world.step();
            after_step(world);
            states.extend(balls.map(|ball| world.ball(ball).unwrap()));
        }
    }
    states
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_restored_world_repeats_itself_bit_for_bit(before in script(), detour in script(), after in script()) {
        let mut scene = arena();
        play(&mut scene, &before, |_| ());
        let saved = scene.0.save();
        let first = play(&mut scene, &after, |_| ());
        let extra = scene.0.add_ball(Vec3::Y * 3.0, BallOptions::DEFAULT).unwrap();
        play(&mut scene, &detour, |_| ());
        scene.0.restore(&saved);
        prop_assert_eq!(scene.0.ball(extra), Err(Error::StaleHandle));
        prop_assert!(play(&mut scene, &after, |_| ()) == first);

        scene.0 = World::new(60).unwrap();
        scene.0.restore(&saved);
        prop_assert!(play(&mut scene, &after, |_| ()) == first);
    }

    #[test]
    fn ghosts_never_alter_a_trajectory(script in script()) {
        let mut ghosts = Ghosts::new();
        ghosts.add(Ghost::cuboid(Vec3::ZERO, Vec3::splat(2.0), ())).unwrap();
        ghosts.add(Ghost::sphere(Vec3::X, 1.0, ()).one_shot()).unwrap();
        let mut events = 0;
        let with_ghosts = play(&mut arena(), &script, |world| events += ghosts.update(world.sweeps()).unwrap().len());
        prop_assert!(events > 0);
        prop_assert!(with_ghosts == play(&mut arena(), &script, |_| ()));
    }
}
