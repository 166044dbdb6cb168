//! Contact events, tags, groups and rollback, in an arena that has everything.

use std::collections::BTreeSet;
use std::f32::consts::TAU;

use proptest::prelude::*;
use wwm_physics::glam::Vec3;
use wwm_physics::{
    BallOptions, BallState, Body, ContactEvent, ContactPhase, Field, Groups, Material, Mesh, PropOptions,
    Shape, World,
};

use crate::scene::*;

fn arena() -> World {
    let mut world = pen(4.0, 30.0).with_repeatable_ids();
    let arm = Mesh::cuboid(Vec3::new(3.0, 1.0, 0.2)).unwrap();
    let arm = world.add_platform(&arm, Vec3::Y * 0.5, WALL.with_kick(4.0)).unwrap();
    world.set_platform_velocity(arm, Vec3::ZERO, Vec3::Y).unwrap();
    let fan = Shape::cylinder(4.0, 1.0).unwrap();
    world.add_field(&fan, Vec3::new(3.0, 2.0, -3.0), Field::along(Vec3::Y * 70.0)).unwrap();
    for x in [-3.0, 3.0] {
        world.add_ball(Vec3::new(x, RADIUS, 0.0), BallOptions::DEFAULT).unwrap();
        add_crate(&mut world, Vec3::new(x, 0.5, 2.0));
        add_crate(&mut world, Vec3::new(x, 1.5, 2.0));
    }
    world
}

/// For each tenth of a second: a direction to tilt in, and a choice of what to add or remove.
fn script() -> impl Strategy<Value = Vec<(f32, u8)>> {
    prop::collection::vec((0.0..TAU, 0..10_u8), 4..20)
}

type Frame = (Vec<(Body, BallState)>, Vec<ContactEvent>);

fn play(world: &mut World, script: &[(f32, u8)]) -> Vec<Frame> {
    let mut frames = Vec::new();
    for &(angle, choice) in script {
        let above = heading(angle) * 3.0 + Vec3::Y * 4.0;
        let newest_prop = world.bodies().filter(|body| matches!(body, Body::Prop(_))).last();
        match (choice, newest_prop) {
            (0, _) => _ = world.add_ball(above, BallOptions::DEFAULT.with_mass(3.0)).unwrap(),
            (1, _) => {
                _ = world.add_prop(&Shape::cylinder(1.0, 0.4).unwrap(), above, PropOptions::DEFAULT).unwrap()
            }
            (2, Some(Body::Prop(prop))) => world.remove_prop(prop).unwrap(),
            (3, Some(prop)) => world.apply_impulse(prop, heading(angle) * 4.0).unwrap(),
            _ => {}
        }
        let bodies: Vec<_> = world.bodies().collect();
        for &body in &bodies {
            if let Body::Ball(ball) = body {
                world.set_control(ball, tilt(heading(angle), 45.0)).unwrap();
            }
        }
        for _ in 0..12 {
            world.step();
            let states = bodies.iter().filter_map(|&body| match body {
                Body::Ball(ball) => Some((body, world.ball(ball).unwrap())),
                Body::Prop(prop) => Some((body, world.prop(prop).unwrap())),
                _ => None,
            });
            frames.push((states.collect(), world.contact_events().collect()));
        }
    }
    frames
}

#[test]
fn rolling_over_many_triangles_is_one_contact_with_both_tags() {
    let (mut world, surface) = open_floor(Material::DEFAULT);
    let ball = world.add_ball(Vec3::Y * RADIUS, BallOptions::DEFAULT).unwrap();
    world.set_tag(ball, 7).unwrap();
    world.set_tag(surface, u64::MAX).unwrap();
    world.set_control(ball, tilt(heading(0.3), 30.0)).unwrap();
    let mut phases = Vec::new();
    for step in 0..260 {
        if step == 240 {
            world.jump(ball).unwrap();
        }
        world.step();
        for event in world.contact_events() {
            assert_eq!((event.body, event.tag), (ball.into(), 7));
            assert_eq!((event.other, event.other_tag), (surface.into(), u64::MAX));
            phases.push(event.phase);
        }
    }
    assert_eq!(phases.len(), 241);
    phases.dedup();
    assert_eq!(phases, [ContactPhase::Begin, ContactPhase::Stay, ContactPhase::End]);
}

#[test]
fn a_crate_keeps_its_contact_while_it_sleeps() {
    let (mut world, _) = open_floor(Material::DEFAULT);
    add_crate(&mut world, Vec3::Y * 0.5);
    world.step();
    for _ in 0..5 * RATE {
        world.step();
        assert!(world.contact_events().map(|event| event.phase).eq([ContactPhase::Stay]));
    }
}

proptest! {
    #![proptest_config(seeded_cases(32))]

    #[test]
    fn every_contact_begins_lasts_and_ends_in_that_order(script in script()) {
        let mut open = BTreeSet::new();
        for (_, events) in play(&mut arena(), &script) {
            let mut still_open = BTreeSet::new();
            for event in events {
                let key = (event.body, event.other, event.region);
                prop_assert_eq!(open.remove(&key), event.phase != ContactPhase::Begin, "{:?}", event);
                if event.phase != ContactPhase::End {
                    still_open.insert(key);
                }
            }
            prop_assert!(open.is_empty(), "{open:?} neither lasted nor ended");
            open = still_open;
        }
        prop_assert!(!open.is_empty());
    }

    #[test]
    fn a_rollback_repeats_states_events_and_ids(before in script(), detour in script(), after in script()) {
        let mut world = arena();
        play(&mut world, &before);
        let saved = world.save();
        let first = play(&mut world, &after);
        play(&mut world, &detour);
        world.restore(&saved);
        prop_assert!(play(&mut world, &after) == first);

        let mut peer = World::new(30).unwrap().with_repeatable_ids();
        peer.restore(&saved);
        prop_assert!(play(&mut peer, &after) == first);
    }

    #[test]
    fn bodies_collide_only_if_their_groups_meet(bits in [0..4_u32, 0..4, 0..4, 0..4], kind in 0..3) {
        let own = Groups::new(bits[0], bits[1]);
        let others = Groups::new(bits[2], bits[3]);
        let mut world = World::new(RATE).unwrap();
        let floating = BallOptions::DEFAULT.with_gravity(Vec3::ZERO).with_damping(0.0);
        let ball = world.add_ball(Vec3::X * -3.0, floating).unwrap();
        let cube = Shape::cuboid(Vec3::ONE).unwrap();
        let other: Body = match kind {
            0 => world.add_static(&cube.to_mesh().unwrap(), Vec3::ZERO, WALL).unwrap().into(),
            1 => world.add_ball(Vec3::ZERO, floating).unwrap().into(),
            _ => world.add_prop(&cube, Vec3::ZERO, PropOptions::DEFAULT.with_gravity(Vec3::ZERO)).unwrap().into(),
        };
        world.set_groups(ball, own).unwrap();
        world.set_groups(other, others).unwrap();
        world.apply_impulse(ball, Vec3::X * 10.0).unwrap();
        run(&mut world, 0.6);
        prop_assert_eq!(world.ball(ball).unwrap().velocity.x < 9.0, own.meets(others));
    }
}

#[test]
fn without_repeatable_ids_a_restore_gives_no_id_out_twice() {
    let mut world = World::new(RATE).unwrap();
    let saved = world.save();
    let first = world.add_ball(Vec3::ZERO, BallOptions::DEFAULT).unwrap();
    world.restore(&saved);
    assert_ne!(world.add_ball(Vec3::ZERO, BallOptions::DEFAULT).unwrap(), first);
}
