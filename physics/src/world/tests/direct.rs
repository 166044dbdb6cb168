use proptest::prelude::*;

use super::game::Game;
use super::seeded_cases;
use crate::World;

const STEPS: u32 = 1200;

fn is_leading(world: &mut World) -> bool {
    world.rapier.lead().is_some_and(|(lead, _)| !lead.balls.is_empty())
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
    let mut changes = 0;
    for seed in 0..16 {
        let mut game = Game::new(seed);
        for _ in 0..STEPS {
            let was_leading = is_leading(&mut game.world);
            game.act();
            game.step();
            direct_steps += u32::from(is_leading(&mut game.world));
            changes += u32::from(is_leading(&mut game.world) != was_leading);
        }
    }
    assert!((3 * STEPS..13 * STEPS).contains(&direct_steps), "{direct_steps}");
    assert!(changes > 300, "{changes}");
}
