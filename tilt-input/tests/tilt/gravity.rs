use proptest::prelude::*;
use wwm_tilt_input::{Gravity, Neutral, Quirks, Sample, ScreenAngle};

use crate::{assert_near, seeded};

fn down(beta: f64, gamma: f64, screen: f64) -> Gravity {
    let screen = ScreenAngle::from_degrees(screen).unwrap();
    Sample::orientation(beta, gamma).with_screen(screen).gravity(Quirks::NONE).unwrap()
}

#[test]
fn an_upright_picture_has_gravity_at_its_bottom_in_every_rotation() {
    for (beta, gamma, screen) in
        [(90., 0., 0.), (0., -90., 90.), (-90., 0., 180.), (0., 90., 270.), (0., 90., -90.)]
    {
        assert_near(down(beta, gamma, screen).to_array(), [0.0, -1.0, 0.0], 1e-12);
    }
}

#[test]
fn the_flip_of_gamma_near_upright_hardly_moves_gravity() {
    assert!(down(89.0, 80.0, 0.0).degrees_to(down(91.0, -80.0, 0.0)) < 0.5);
}

#[test]
fn an_accelerometer_agrees_with_the_angles() {
    let gravity = Sample::motion([0.0, 4.905, 8.4957]).gravity(Quirks::NONE).unwrap();
    assert!(gravity.degrees_to(down(30.0, 0.0, 0.0)) < 0.01);
    assert_eq!(Sample::motion([0.0; 3]).gravity(Quirks::NONE), None);
}

#[test]
fn tipping_the_top_away_is_forward_whether_flat_upright_or_overhead() {
    for beta in [0.0, 40.0, 90.0, 135.0, 180.0, -170.0] {
        assert_near(
            Neutral::new(down(beta, 0.0, 0.0)).degrees(down(beta - 30.0, 0.0, 0.0)),
            [0.0, 30.0],
            1e-9,
        );
    }
}

#[test]
fn a_player_on_their_side_has_both_axes() {
    let neutral = Neutral::new(down(0.0, 90.0, 0.0));
    assert_near(neutral.degrees(down(0.0, 100.0, 0.0)), [10.0, 0.0], 1e-9);
    assert_near(neutral.degrees(down(-10.0, 90.0, 0.0)), [0.0, 10.0], 1e-9);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_small_turn_of_the_phone_is_a_small_change_of_tilt(
        rest in (-180.0..180.0, -90.0..90.0),
        pose in (-180.0..180.0f64, -90.0..90.0f64),
        step in (-0.5..0.5f64, -0.5..0.5f64),
    ) {
        let neutral = Neutral::new(down(rest.0, rest.1, 0.0));
        let from = down(pose.0, pose.1, 0.0);
        let to = down(pose.0 + step.0, pose.1 + step.1, 0.0);
        let [x, y] = neutral.degrees(from);
        prop_assert!((x.hypot(y) - neutral.down().degrees_to(from)).abs() < 1e-6);
        if x.hypot(y) < 120.0 {
            assert_near(neutral.degrees(to), [x, y], 2.0);
        }
    }
}
