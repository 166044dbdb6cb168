use glam::{Vec2, Vec3};
use wwm_game_sim::{Command, EffectKind as Kind, KEY_TILT, MAX_TILT, Match, Mode, Phase, Setup, TICK_RATE};

use crate::fixture::{Fixture, three_islands};

#[test]
fn items_within_a_diameter_and_the_time_left_make_the_score() {
    let mut fixture = Fixture::of(Mode::Solo, 1);
    fixture.fly_home(0);
    let player = fixture.player(0);
    assert_eq!(
        (player.small_items, player.large_items),
        (2, 1),
        "the third small item is 1.17 D off the line"
    );
    assert_eq!(player.time_bonus, (300 * TICK_RATE - player.goal_time.unwrap()) / TICK_RATE * 5);
    assert_eq!(player.score, 102 + player.time_bonus);
    assert_eq!(fixture.game.state().end, player.goal_time);
}

#[test]
fn a_fall_costs_a_ball_but_refills_no_clock_and_the_fourth_ends_the_game() {
    let mut fixture = Fixture::of(Mode::Solo, 1);
    fixture.park(0, 22.0, 6.0);
    for spares in [2, 1, 0] {
        fixture.fall(0);
        fixture.until(3, |fixture| fixture.player(0).phase() == Phase::Forming);
        assert_eq!(
            fixture.ball(0),
            Vec3::new(18.0, 0.5, 6.0),
            "the restart point of the island last touched"
        );
        assert_eq!(fixture.player(0).spare_balls, spares);
        assert_eq!(fixture.game.state().deadline, Some(300 * TICK_RATE));
    }
    fixture.fall(0);
    fixture.until(3, |fixture| fixture.game.state().end.is_some());
    assert_eq!((fixture.player(0).phase(), fixture.player(0).balls_lost), (Phase::Out, 4));
}

#[test]
fn a_time_out_costs_a_ball_refills_the_clock_and_forfeits_the_bonus() {
    let mut fixture = Fixture::of(Mode::Solo, 1);
    fixture.wait(269.9);
    assert_eq!(fixture.count(Kind::TimeWarning), 0);
    fixture.wait(33.0);
    assert_eq!((fixture.count(Kind::TimeWarning), fixture.count(Kind::TimeUp)), (1, 1));
    assert_eq!((fixture.player(0).spare_balls, fixture.player(0).balls_lost), (2, 1));
    assert!(fixture.game.state().ticks_left(fixture.game.tick()) > Some(298 * TICK_RATE));
    fixture.fly_home(0);
    assert_eq!((fixture.player(0).time_bonus, fixture.player(0).score), (0, 102));
}

#[test]
fn score_and_balls_carry_over_and_a_milestone_gives_a_ball() {
    let mut setup = Setup::new(Mode::Solo, ["Ada"]);
    setup.entrants[0].score = 2999;
    setup.entrants[0].spare_balls = 1;
    let mut fixture = Fixture::new(&three_islands(), &setup);
    fixture.fly_home(0);
    let next = &fixture.game.state().carried_over().entrants[0];
    assert_eq!(
        (next.name.as_str(), next.spare_balls, next.score),
        ("Ada", 2, 3101 + fixture.player(0).time_bonus)
    );
}

#[test]
fn practice_has_no_clock_and_rails_on_its_bridges() {
    let mut fixture = Fixture::of(Mode::Practice, 1);
    fixture.park(0, 12.5, 6.0);
    fixture.send(Command::steer(0, Some(Vec2::Y * MAX_TILT)));
    fixture.wait(3.0);
    assert_eq!((fixture.count(Kind::Fell), fixture.game.state().deadline), (0, None));
}

#[test]
fn rails_can_be_jumped() {
    let mut fixture = Fixture::of(Mode::Solo, 1);
    fixture.wait(0.2);
    fixture.send(Command::steer(0, Some(Vec2::NEG_X * KEY_TILT)).with_jump(true));
    fixture.until(4, |fixture| fixture.count(Kind::Fell) == 1);
}

#[test]
fn racers_start_side_by_side_and_the_others_get_thirty_seconds() {
    let mut fixture =
        Fixture::new(&three_islands(), &Setup::new(Mode::Race, [""; 8]).with_lead_in(3 * TICK_RATE));
    fixture.send(Command::steer(0, Some(Vec2::X * KEY_TILT)));
    let grid: Vec<Vec3> = (0..8).map(|player| fixture.ball(player)).collect();
    for (player, place) in grid.iter().enumerate() {
        assert!(place.y == 0.5 && grid[..player].iter().all(|other| other.distance(*place) > 1.0));
    }
    fixture.wait(2.9);
    assert_eq!((fixture.ball(0), fixture.count(Kind::Countdown)), (grid[0], 3));
    fixture.send(Command::steer(0, None));
    fixture.fly_home(1);
    fixture.wait(30.1);
    // The winner may be a ball that the pilot pushed ahead of its own.
    let state = fixture.game.state();
    let first = state.players.iter().filter_map(|player| player.goal_time).min();
    assert_eq!(state.players[state.standings()[0]].goal_time, first);
    assert_eq!(state.end, first.map(|ticks| state.start + ticks + 30 * TICK_RATE));
}

#[test]
fn a_cheating_command_gains_nothing() {
    let forged = |player, power| {
        let mut command = Command::steer(player, None);
        command.tilt_x = i32::MAX;
        command.tilt_z = i32::MIN;
        command.power = power;
        command
    };
    assert!((forged(0, true).tilt().length() - MAX_TILT).abs() < 1e-5);
    let mut fixture = Fixture::of(Mode::Solo, 1);
    fixture.send(forged(9, true));
    fixture.send(forged(0, false));
    fixture.wait(1.0);
    assert!(fixture.ball(0).abs_diff_eq(Vec3::new(3.0, 0.5, 6.0), 0.01));
    assert!(Match::new(three_islands(), &Setup::new(Mode::Race, [""; 9])).is_err());
}
