use std::collections::BTreeSet;
use std::f32::consts::TAU;

use proptest::prelude::*;
use wwm_physics::Crossing::{Enter, Leave};
use wwm_physics::glam::{Quat, Vec3};
use wwm_physics::{BallOptions, BallState, Crossing, Error, Ghost, Ghosts, Pose, Sweep, World};

use crate::scene::*;

fn along_x(mover: u8, from: f32, to: f32) -> Sweep<u8> {
    Sweep::new(mover, Vec3::X * from, Vec3::X * to, RADIUS)
}

fn update<T: Copy>(ghosts: &mut Ghosts<T, u8>, sweeps: &[Sweep<u8>]) -> Vec<(Crossing, T, u8)> {
    let events = ghosts.update(sweeps.iter().copied()).unwrap();
    events.iter().map(|event| (event.crossing, event.tag, event.mover)).collect()
}

fn point() -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-6.0_f32..6.0).prop_map(Vec3::from)
}

#[test]
fn events_come_in_the_order_of_the_path() {
    let mut ghosts = Ghosts::new();
    ghosts.add(Ghost::cylinder(Vec3::X * 8.0, 2.0, 1.0, "goal")).unwrap();
    ghosts.add(Ghost::sphere(Vec3::X * 4.0, 0.1, "coin").one_shot()).unwrap();
    ghosts.add(Ghost::cuboid(Vec3::X * 4.0, Vec3::splat(2.0), "water")).unwrap();
    let events = ghosts.update([along_x(0, 0.0, 8.0)]).unwrap();
    let expected = [(Enter, "water", 2.5), (Enter, "coin", 3.4), (Leave, "water", 5.5), (Enter, "goal", 6.5)];
    assert_eq!(events.len(), expected.len());
    for (event, (crossing, tag, x)) in events.iter().zip(expected) {
        assert_eq!((event.crossing, event.tag), (crossing, tag));
        assert_near(event.time * 8.0, x, 1e-3);
    }
    assert_eq!(ghosts.touching(0).map(|(_, &tag)| tag).collect::<Vec<_>>(), ["goal"]);
    assert_eq!(ghosts.len(), 2);
}

#[test]
fn a_one_shot_ghost_goes_to_whoever_is_first() {
    let mut ghosts = Ghosts::new();
    let coin = ghosts.add(Ghost::sphere(Vec3::ZERO, 0.5, "coin").one_shot()).unwrap();
    assert_eq!(update(&mut ghosts, &[along_x(0, -3.0, 0.0), along_x(1, 2.0, -1.0)]), [(Enter, "coin", 1)]);
    ghosts.add(Ghost::sphere(Vec3::Y * 9.0, 0.5, "takes its slot")).unwrap();
    assert_eq!(ghosts.remove(coin), Err(Error::StaleHandle));
}

#[test]
fn clones_do_not_affect_each_other() {
    let mut first = Ghosts::new();
    let coin = first.add(Ghost::sphere(Vec3::ZERO, 0.5, "coin").one_shot()).unwrap();
    let gem = first.add(Ghost::sphere(Vec3::X * 4.0, 0.5, "gem").one_shot()).unwrap();
    update(&mut first, &[]);
    let (mut second, mut third) = (first.clone(), first.clone());
    let past_all = [along_x(0, -3.0, 9.0)];

    assert_eq!(update(&mut second, &past_all), [(Enter, "coin", 0), (Enter, "gem", 0)]);
    assert_eq!(update(&mut second, &past_all), []);
    assert_eq!(second.remove(coin), Err(Error::StaleHandle));
    assert_eq!(second.set_pose(gem, Vec3::ZERO), Err(Error::StaleHandle));
    second.add(Ghost::sphere(Vec3::X * 8.0, 0.5, "in the gem's slot").one_shot()).unwrap();
    assert_eq!(update(&mut second, &past_all), [(Enter, "in the gem's slot", 0)]);

    third.set_pose(coin, Vec3::X * 6.0).unwrap();
    assert_eq!(update(&mut third, &past_all), [(Enter, "gem", 0), (Enter, "coin", 0)]);
    assert_eq!(update(&mut first, &past_all), [(Enter, "coin", 0), (Enter, "gem", 0)]);
}

#[test]
fn every_way_of_parting_is_a_leave() {
    let mut ghosts = Ghosts::new();
    let pool = ghosts.add(Ghost::sphere(Vec3::ZERO, 1.0, "pool")).unwrap();
    let inside = [along_x(0, 0.0, 0.0)];
    let enter = [(Enter, "pool", 0)];
    let leave = [(Leave, "pool", 0)];
    assert_eq!(update(&mut ghosts, &inside), enter);
    assert_eq!(update(&mut ghosts, &inside), []);
    assert_eq!(update(&mut ghosts, &[along_x(0, 50.0, 51.0)]), leave, "the mover was put elsewhere");
    assert_eq!(update(&mut ghosts, &inside), enter);
    assert_eq!(update(&mut ghosts, &[]), leave, "the mover is gone");
    assert_eq!(update(&mut ghosts, &inside), enter);
    ghosts.set_pose(pool, Vec3::Y * 5.0).unwrap();
    assert_eq!(update(&mut ghosts, &inside), leave, "the ghost was moved");
    ghosts.set_pose(pool, Vec3::ZERO).unwrap();
    assert_eq!(update(&mut ghosts, &inside), enter);
    assert!(ghosts.update([along_x(0, f32::NAN, 0.0)]).is_err());
    assert_eq!(ghosts.remove(pool), Ok("pool"));
    assert_eq!(update(&mut ghosts, &inside), leave, "the ghost is gone");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_graze_at_ten_times_top_speed_is_never_missed(
        x in 3.0_f32..9.0, around in 0.0..TAU, depth in 0.001_f32..0.05, is_box: bool,
    ) {
        let mut world = World::new(RATE).unwrap();
        let ball = world.add_ball(Vec3::ZERO, BallOptions::DEFAULT.with_gravity(Vec3::ZERO)).unwrap();
        world.set_ball(ball, BallState::at(Vec3::ZERO).with_velocity(Vec3::X * 10.0 * TOP_SPEED)).unwrap();
        let mut ghosts = Ghosts::new();
        for (offset, tag) in [(-depth, "grazed"), (depth, "passed")] {
            let turn = Quat::from_rotation_x(around);
            let pose = Pose::new(turn * Vec3::new(x, RADIUS + 0.1 + offset, 0.0), turn);
            let shape = if is_box { Ghost::cuboid(pose, Vec3::splat(0.2), tag) } else { Ghost::sphere(pose.position, 0.1, tag) };
            ghosts.add(shape).unwrap();
        }
        let mut seen = Vec::new();
        for _ in 0..12 {
            world.step();
            seen.extend(ghosts.update(world.sweeps()).unwrap().iter().map(|event| (event.crossing, event.tag)));
        }
        prop_assert_eq!(seen, [(Enter, "grazed"), (Leave, "grazed")]);
    }

    /// Ghosts come and go between steps; the events must always add up to what is really touched.
    #[test]
    fn events_agree_with_brute_force(
        steps in prop::collection::vec((point(), prop::collection::vec(point(), 0..12), any::<prop::sample::Index>()), 1..30),
    ) {
        let mut ghosts = Ghosts::new();
        let mut alive = Vec::new();
        let mut inside = BTreeSet::new();
        let mut from = Vec3::ZERO;
        for (to, added, removed) in steps {
            if !alive.is_empty() {
                let (id, _) = alive.swap_remove(removed.index(alive.len()));
                ghosts.remove(id).unwrap();
            }
            alive.extend(added.into_iter().map(|at| (ghosts.add(Ghost::sphere(at, 1.5, ())).unwrap(), at)));
            let mut met = inside.clone();
            for event in ghosts.update([Sweep::new(0_u8, from, to, RADIUS)]).unwrap() {
                met.insert(event.ghost);
                let changed = if event.crossing == Enter { inside.insert(event.ghost) } else { inside.remove(&event.ghost) };
                prop_assert!(changed, "enters and leaves alternate");
            }
            for (id, at) in &alive {
                let nearest = from.lerp(to, ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0));
                prop_assert!(nearest.distance(*at) > 1.999 || met.contains(id));
                prop_assert!((to.distance(*at) - 2.0).abs() < 0.001 || inside.contains(id) == (to.distance(*at) < 2.0));
            }
            from = to;
        }
    }
}
