//! What each element does to a ball, and the three pilots.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use proptest::prelude::*;
use wwm_game_sim::{
    CONVEYOR_SPEED, Command, EffectKind, KEY_TILT, Mode, Phase, PreparedStage, Recording, Setup, Skill,
    TICK_RATE, TILE_GONE, Trial, Verdict,
};
use wwm_maze_core::{Difficulty, Element, ElementKind as Kind, Spot, Stage};

use crate::fixture::{Fixture, built_at, seeded};

pub(crate) fn every_element() -> Stage {
    Stage::from_json(include_bytes!("../../../../../maze-core/tests/samples/stage-format-2.json")).unwrap()
}

/// A ball at rest at x = 5 D, z = 6 D on a long island, with nothing else on it but this element.
fn ball_before(element: Option<Element>) -> Fixture {
    let mut stage = every_element();
    stage.elements = element.into_iter().collect();
    stage.start.at = Vec2::new(60.0, 72.0);
    let prepared = Arc::new(PreparedStage::new(&stage).unwrap());
    let mut fixture = Fixture::new(&prepared, &Setup::new(Mode::Solo, [""]));
    fixture.until(5, |fixture| fixture.player(0).phase() == Phase::Rolling);
    fixture
}

fn at(kind: Kind, x: f32, size: [f32; 2]) -> Element {
    Element::new(kind, Spot { island: 0, at: Vec2::new(x, 6.0) * 12.0 }, Vec2::from(size) * 12.0)
}

fn roll_right(fixture: &mut Fixture, seconds: f32) -> Vec3 {
    fixture.send(Command::steer(0, Some(Vec2::X * KEY_TILT)));
    fixture.wait(seconds);
    fixture.velocity(0)
}

#[test]
fn ice_and_rough_ground_give_less_speed_and_a_boost_more() {
    let speed = |kind: Option<Kind>| {
        let element = kind.map(|kind| at(kind, 16.0, [26.0, 4.0]).with_direction(Vec2::X));
        roll_right(&mut ball_before(element), 1.2).x
    };
    let plain = speed(None);
    assert!(speed(Some(Kind::Ice)) < 0.6 * plain);
    assert!(speed(Some(Kind::Rough)) < 0.7 * plain);
    assert!(speed(Some(Kind::Boost)) > 1.5 * plain);
}

#[test]
fn a_ball_slides_further_on_ice() {
    let slide = |element| {
        let mut fixture = ball_before(element);
        fixture.send(Command::steer(0, Some(Vec2::X * KEY_TILT)));
        fixture.until(3, |fixture| fixture.ball(0).x > 12.0);
        fixture.send(Command::steer(0, None));
        fixture.wait(4.0);
        fixture.ball(0).x - 12.0
    };
    assert!(slide(Some(at(Kind::Ice, 22.0, [20.0, 4.0]))) > 1.5 * slide(None));
}

#[test]
fn a_conveyor_and_a_fan_move_a_ball_that_is_let_go() {
    for kind in [Kind::Conveyor, Kind::Fan] {
        let mut fixture = ball_before(Some(at(kind, 12.0, [18.0, 4.0]).with_direction(Vec2::X)));
        fixture.wait(1.5);
        assert!((1.5..CONVEYOR_SPEED + 1.0).contains(&fixture.velocity(0).x), "{kind:?}");
        assert_eq!(fixture.count(EffectKind::ElementTouched), 1, "{kind:?}");
    }
}

#[test]
fn a_bumper_kicks_back_and_letters_only_stop() {
    let rebound = |kind| {
        let mut fixture = ball_before(Some(at(kind, 8.0, [1.5, 1.5])));
        fixture.send(Command::steer(0, Some(Vec2::X * KEY_TILT)));
        fixture.until(3, |fixture| fixture.ball(0).x > 6.0 && fixture.velocity(0).x < 0.01);
        -fixture.velocity(0).x
    };
    assert!(rebound(Kind::Bumper) > 8.0);
    assert!(rebound(Kind::Letters) < 4.0);
}

#[test]
fn a_sweeper_knocks_a_resting_ball_aside() {
    let mut fixture = ball_before(Some(at(Kind::Sweeper, 6.5, [4.0, 4.0]).with_direction(Vec2::X)));
    let before = fixture.ball(0);
    fixture.wait(3.0);
    assert!(fixture.ball(0).distance(before) > 1.0);
}

#[test]
fn a_spring_lands_the_ball_on_its_target_however_it_came() {
    for run_up in [7.5, 14.0] {
        let target = Spot { island: 0, at: Vec2::new(27.0, 9.0) * 12.0 };
        let mut fixture = ball_before(Some(at(Kind::Spring, run_up, [1.5, 1.5]).with_target(target)));
        fixture.send(Command::steer(0, Some(Vec2::X * KEY_TILT)));
        fixture.until(3, |fixture| fixture.ball(0).y > 1.5);
        fixture.until(3, |fixture| fixture.ball(0).y < 0.6);
        assert!(fixture.ball(0).distance(Vec3::new(27.0, 0.5, 9.0)) < 1.5, "{}", fixture.ball(0));
    }
}

#[test]
fn tiles_hold_a_rolling_ball_drop_a_resting_one_and_come_back() {
    let mut fixture = ball_before(Some(at(Kind::Tiles, 12.0, [8.0, 2.0])));
    roll_right(&mut fixture, 1.8);
    assert!(fixture.ball(0).x > 16.5 && fixture.ball(0).y > 0.45);
    assert_eq!(fixture.count(EffectKind::TileTouched), 4);

    fixture.park(0, 20.0, 6.0);
    fixture.wait(TILE_GONE.end);
    fixture.until(10, |fixture| {
        fixture.aim(0, 15.0, 6.0);
        fixture.count(EffectKind::TileTouched) == 5
    });
    assert!(fixture.ball(0).y > 0.45);
    fixture.until(5, |fixture| {
        fixture.aim(0, 15.0, 6.0);
        fixture.count(EffectKind::Fell) == 1
    });
}

#[test]
fn after_a_fall_play_resumes_within_a_second_and_a_half() {
    let mut fixture = ball_before(None);
    fixture.send(Command::steer(0, Some(Vec2::Y * KEY_TILT)));
    fixture.until(5, |fixture| fixture.count(EffectKind::Fell) == 1);
    let fell = fixture.game.tick();
    fixture.until(5, |fixture| fixture.player(0).phase() == Phase::Rolling);
    assert!(fixture.game.tick() - fell <= TICK_RATE * 3 / 2);
}

fn run(skill: Skill, prepared: &Arc<PreparedStage>) -> Trial {
    Trial::run_as(skill, prepared, &Setup::new(Mode::Solo, [""])).unwrap()
}

#[test]
fn the_safe_pilot_rides_the_ferry_and_jumps_the_gap_and_the_expert_does_not_need_to() {
    let prepared = Arc::new(PreparedStage::new(&every_element()).unwrap());
    let [safe, expert] = [Skill::Safe, Skill::Expert].map(|skill| run(skill, &prepared));
    assert!(safe.is_clean() && expert.is_clean());
    let mut effects = safe.take.moments.iter().flat_map(|moment| &moment.effects);
    assert!(effects.any(|effect| effect.kind == EffectKind::Jumped as i32));
    assert!(expert.take.ticks * 10 < safe.take.ticks * 7);

    let times = safe.medal_times(Some(&expert)).unwrap();
    let medal = |trial: &Trial| times.medal_for(trial.take.last.as_ref()?.players[0].goal_time?);
    use wwm_maze_core::rules::Medal;
    assert_eq!([medal(&expert), medal(&safe)], [Some(Medal::Gold), Some(Medal::Silver)]);
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn the_safe_pilot_is_clean_in_about_half_of_the_clock(seed in 0_u64..1_000_000, is_hard: bool) {
        let prepared = built_at(if is_hard { Difficulty::Hard } else { Difficulty::Normal }, seed);
        let safe = run(Skill::Safe, &prepared);
        prop_assert!(safe.is_clean());
        let ticks = safe.take.last.unwrap().players[0].goal_time.unwrap();
        let ratio = (prepared.stage().time_limit.unwrap() * TICK_RATE) as f32 / ticks as f32;
        prop_assert!((1.5..2.5).contains(&ratio), "{ratio}");
    }

    #[test]
    fn a_race_among_elements_replays_to_the_same_bits(seed in 0_u64..1_000_000, is_expert: bool) {
        let skill = if is_expert { Skill::Expert } else { Skill::Novice };
        let setup = Setup::new(Mode::Race, ["", ""]);
        let trial = Trial::run_as(skill, &built_at(Difficulty::Normal, seed), &setup).unwrap();
        let file = Recording::new(vec![trial.take]).to_file();
        prop_assert_eq!(Recording::from_file(&file).unwrap().takes[0].verify().unwrap(), Verdict::Confirmed);
    }
}
