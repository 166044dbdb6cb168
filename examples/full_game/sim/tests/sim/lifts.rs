//! The lift of the three islands spans x = 24 to 27, from height 0 to 5.

use glam::Vec2;
use proptest::prelude::*;
use wwm_game_sim::{Command, EffectKind as Kind, KEY_TILT, MAX_TILT, Mode};

use crate::table::{Table, seeded};

#[test]
fn a_lift_waits_for_its_ball_and_takes_two_seconds() {
    let mut table = Table::of(Mode::Solo, 1);
    table.park(0, 23.0, 6.0);
    table.wait(5.0);
    assert_eq!(table.motion.values, [0.0]);
    table.send(Command::steer(0, Some(Vec2::X * 0.1)));
    table.until(3, |table| table.count(Kind::LiftStarted) == 1);
    table.send(Command::steer(0, None));
    table.wait(1.0);
    assert!((table.motion.values[0] - 2.5).abs() < 0.1);
    table.wait(9.0);
    assert!(
        table.motion.values == [5.0] && (table.ball(0).y - 5.5).abs() < 0.01,
        "it stays up with its rider"
    );
    table.park(0, 28.0, 6.0);
    table.park(0, 23.0, 6.0);
    assert_eq!((table.count(Kind::LiftStarted), table.count(Kind::Fell)), (2, 0));
}

#[test]
fn a_lift_comes_for_whoever_waits_and_a_squatter_cannot_keep_it() {
    let mut table = Table::of(Mode::Race, 2);
    table.park(1, 4.0, 3.0);
    table.park(0, 25.5, 6.0);
    table.wait(3.0);
    assert_eq!(table.motion.values, [5.0]);
    table.park(1, 8.0, 6.0);
    table.park(1, 22.5, 6.0);
    table.until(6, |table| table.motion.values == [0.0]);
    table.wait(5.0);
    assert_eq!(table.motion.values, [0.0]);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_ball_that_charges_aboard_and_flails_arrives(tilt in 0.1..MAX_TILT, flail in 0.0..std::f32::consts::TAU) {
        let mut table = Table::of(Mode::Solo, 1);
        table.send(Command::steer(0, Some(Vec2::X * tilt)));
        table.until(20, |table| {
            let hop = (table.ball(0).y - 0.5).abs();
            assert!(table.game.tick() < 10 || hop < 0.005, "no hop across the seams of deck and lift");
            table.count(Kind::LiftStarted) == 1
        });
        table.send(Command::steer(0, Some(Vec2::from_angle(flail) * MAX_TILT)));
        table.until(3, |table| table.motion.values == [5.0]);
        prop_assert!((table.ball(0).y - 5.5).abs() < 0.05 && (24.0..27.0).contains(&table.ball(0).x));
    }

    #[test]
    fn a_lift_that_comes_down_crushes_nobody(z in 4.9_f32..7.1, delay in 0.0_f32..2.0) {
        let mut table = Table::of(Mode::Race, 2);
        table.park(1, 4.0, 3.0);
        table.park(0, 29.0, 6.0);
        table.park(1, 8.0, 6.0);
        table.until(20, |table| {
            table.aim(1, 23.0, if table.ball(1).x < 15.0 { 6.0 } else { z });
            table.ball(1).x > 22.7 && table.game.state().lifts[0].began.is_some() && !table.game.state().lifts[0].up
        });
        table.wait(delay.min(1.0));
        table.until(3, |table| {
            table.send(Command::steer(1, Some(Vec2::X * KEY_TILT)));
            assert!(table.ball(1).y > 0.48, "{}", table.ball(1));
            table.motion.values[0] == 0.0 || table.game.state().lifts[0].up
        });
    }
}
