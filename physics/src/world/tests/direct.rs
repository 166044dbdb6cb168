use proptest::prelude::*;

use super::game::Game;
use super::seeded_cases;
use crate::World;

const STEPS: u32 = 1200;

fn is_leading(world: &World) -> bool {
    !world.rapier.lead().bodies.is_empty()
}

proptest! {
    #![proptest_config(seeded_cases(48))]

    #[test]
    fn direct_steps_give_rapiers_bits(seed: u64) {
        let mut game = Game::new(seed);
        let mut reference = Game::new(seed);
        for step in 0..STEPS {
            game.act();
            reference.act();
            // This leaves every step to rapier.
            reference.world.rapier.edit();
            prop_assert_eq!(game.step(), reference.step(), "step {}", step);
            if step % 16 == 0 {
                for (distance, expected) in game.casts().into_iter().zip(reference.casts()) {
                    prop_assert!((distance - expected).abs() < 1.0e-4, "{distance} and {expected} in step {step}");
                }
            }
        }
        // Differences in the broad phase seldom reach a ball, so they are looked for where they begin.
        let [tree, expected] = [game, reference].map(|mut game| {
            let tree = game.world.rapier.edit().query_pipeline().bvh;
            tree.leaves(|_| true).map(|leaf| (leaf, tree.leaf_node(leaf).unwrap().aabb())).collect::<Vec<_>>()
        });
        prop_assert_eq!(tree, expected);
    }
}

#[test]
fn the_games_take_both_paths_and_often_change_between_them() {
    let mut direct_steps = 0;
    let mut with_platforms = 0;
    let mut changes = 0;
    for seed in 0..16 {
        let mut game = Game::new(seed);
        for _ in 0..STEPS {
            let was_leading = is_leading(&game.world);
            game.act();
            game.step();
            direct_steps += u32::from(is_leading(&game.world));
            with_platforms += u32::from(game.world.rapier.lead().bodies.len() > game.world.balls.len());
            changes += u32::from(is_leading(&game.world) != was_leading);
        }
    }
    assert!((3 * STEPS..13 * STEPS).contains(&direct_steps), "{direct_steps}");
    assert!(with_platforms > STEPS, "{with_platforms}");
    assert!(changes > 300, "{changes}");
}
