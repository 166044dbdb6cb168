//! The lift of the three islands spans x = 24 to 27, from height 0 to 5.

use glam::Vec2;
use proptest::prelude::*;
use wwm_game_sim::{Command, EffectKind as Kind, KEY_TILT, MAX_TILT, Mode};

use crate::fixture::{Fixture, seeded};

#[test]
fn a_lift_waits_for_its_ball_and_takes_two_seconds() {
    let mut fixture = Fixture::of(Mode::Solo, 1);
    fixture.park(0, 23.0, 6.0);
    fixture.wait(5.0);
    assert_eq!(fixture.motion.values, [0.0]);
    fixture.send(Command::steer(0, Some(Vec2::X * 0.1)));
    fixture.until(3, |fixture| fixture.count(Kind::LiftStarted) == 1);
    fixture.send(Command::steer(0, None));
    fixture.wait(1.0);
    assert!((fixture.motion.values[0] - 2.5).abs() < 0.1);
    fixture.wait(9.0);
    assert!(
        fixture.motion.values == [5.0] && (fixture.ball(0).y - 5.5).abs() < 0.01,
        "it stays up with its rider"
    );
    fixture.park(0, 28.0, 6.0);
    fixture.park(0, 23.0, 6.0);
    assert_eq!((fixture.count(Kind::LiftStarted), fixture.count(Kind::Fell)), (2, 0));
}

#[test]
fn a_lift_comes_for_whoever_waits_and_a_squatter_cannot_keep_it() {
    let mut fixture = Fixture::of(Mode::Race, 2);
    fixture.park(1, 4.0, 3.0);
    fixture.park(0, 25.5, 6.0);
    fixture.wait(3.0);
    assert_eq!(fixture.motion.values, [5.0]);
    fixture.park(1, 8.0, 6.0);
    fixture.park(1, 22.5, 6.0);
    fixture.until(6, |fixture| fixture.motion.values == [0.0]);
    fixture.wait(5.0);
    assert_eq!(fixture.motion.values, [0.0]);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_ball_that_charges_aboard_and_flails_arrives(tilt in 0.1..MAX_TILT, flail in 0.0..std::f32::consts::TAU) {
        let mut fixture = Fixture::of(Mode::Solo, 1);
        fixture.send(Command::steer(0, Some(Vec2::X * tilt)));
        fixture.until(20, |fixture| {
            let hop = (fixture.ball(0).y - 0.5).abs();
            assert!(fixture.game.tick() < 10 || hop < 0.005, "no hop across the seams of deck and lift");
            fixture.count(Kind::LiftStarted) == 1
        });
        fixture.send(Command::steer(0, Some(Vec2::from_angle(flail) * MAX_TILT)));
        fixture.until(3, |fixture| fixture.motion.values == [5.0]);
        prop_assert!((fixture.ball(0).y - 5.5).abs() < 0.05 && (24.0..27.0).contains(&fixture.ball(0).x));
    }

    #[test]
    fn a_lift_that_comes_down_crushes_nobody(z in 4.9_f32..7.1, delay in 0.0_f32..2.0) {
        let mut fixture = Fixture::of(Mode::Race, 2);
        fixture.park(1, 4.0, 3.0);
        fixture.park(0, 29.0, 6.0);
        fixture.park(1, 8.0, 6.0);
        fixture.until(20, |fixture| {
            fixture.aim(1, 23.0, if fixture.ball(1).x < 15.0 { 6.0 } else { z });
            fixture.ball(1).x > 22.7 && fixture.game.state().lifts[0].began.is_some() && !fixture.game.state().lifts[0].up
        });
        fixture.wait(delay.min(1.0));
        fixture.until(3, |fixture| {
            fixture.send(Command::steer(1, Some(Vec2::X * KEY_TILT)));
            assert!(fixture.ball(1).y > 0.48, "{}", fixture.ball(1));
            fixture.motion.values[0] == 0.0 || fixture.game.state().lifts[0].up
        });
    }
}
