//! Properties of stages from the builder.

use glam::{Vec2, Vec3};
use proptest::prelude::*;
use wwm_game_sim::{Command, EffectKind as Kind, MAX_TILT, Mode, Phase, Setup, TICK_RATE, Trial};

use crate::fixture::{Fixture, built, seeded};

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_autopilot_finishes_without_losing_a_ball(seed in 0_u64..1_000_000) {
        let trial = Trial::run(&built(seed)).unwrap();
        prop_assert!(trial.is_clean());
        prop_assert!(trial.par_seconds().is_some_and(|par| (5..300).contains(&par)));
    }

    /// Twelve cases of five minutes are an hour of play.
    #[test]
    fn random_play_never_wedges_the_ball_or_drops_it_through_a_floor(
        seed in 0_u64..1_000_000,
        moves in prop::collection::vec((0.0..std::f32::consts::TAU, 0.0..MAX_TILT, prop::bool::weighted(0.2)), 450).no_shrink(),
    ) {
        let prepared = built(seed);
        let floors = prepared.obstacles().unwrap();
        let mut fixture = Fixture::new(&prepared, &Setup::new(Mode::Practice, [""]));
        let mut last_away = (Vec3::ZERO, 0);
        for (angle, tilt, jump) in moves {
            fixture.send(Command::steer(0, Some(Vec2::from_angle(angle) * tilt.max(0.2))).with_jump(jump));
            for _ in 0..TICK_RATE * 2 / 3 {
                let (from, was_rolling) = (fixture.ball(0), fixture.player(0).phase() == Phase::Rolling);
                fixture.step();
                let (to, tick) = (fixture.ball(0), fixture.game.tick());
                let reach = to + (to - from).normalize_or_zero() * 0.35;
                prop_assert!(!was_rolling || floors.cast_ray(from, reach).unwrap().is_none(), "{from} to {to}");
                if to.distance(last_away.0) > 0.5 {
                    last_away = (to, tick);
                }
                prop_assert!(tick - last_away.1 < 20 * TICK_RATE, "wedged at {to}");
            }
        }
        prop_assert!(fixture.count(Kind::Restarted) <= fixture.count(Kind::Fell), "a stuck ball had to be rescued");
    }
}
