//! Retries, records, ghosts, the tour and replays.

use super::*;
use crate::flow::chooser::Card;

impl Rig {
    fn score(&self) -> u32 {
        self.view().state().players[0].score
    }
}

#[test]
fn every_device_retries_within_half_a_second_and_nothing_is_stored() {
    for (rate, device) in RATES.into_iter().zip([KEYS, PAD, PHONE]) {
        let mut rig = Rig::playing(device, rate);
        let start = rig.view().balls[0].position;
        rig.tilt(device, 0, Vec2::X * 0.4);
        rig.wait(2.0);
        rig.screen.set_steering(device, Steering::default());
        match device {
            PAD => rig.screen.handle(Event::Button(PAD, PadButton::North)),
            _ => rig.press(device, Action::Retry),
        }
        rig.wait(0.45);
        assert_eq!((rig.screen.place(), rig.screen.retries(), rig.scores.len()), ("play", 1, 0));
        assert_eq!(rig.view().state().players[0].phase(), wwm_game_sim::Phase::Rolling);
        assert!(rig.view().balls[0].position.distance(start) < 0.1);
    }
}

#[test]
fn a_stage_counts_once_however_often_it_is_retried_or_chosen() {
    let mut rig = Rig::playing(PAD, 60);
    rig.reach_goal(PAD, 0);
    let first = rig.score();
    assert_eq!(rig.screen.activity.game().unwrap().records.seconds, None);
    rig.choose(PAD, &Choice::Retry);
    rig.wait(0.1);
    assert_eq!(rig.score(), 0);
    assert_eq!(rig.screen.activity.game().unwrap().records.points, Some(first));

    rig.screen.handle(Event::Open(PageChoice::Bundled("news".into())));
    rig.supply(2);
    rig.reach_goal(PAD, 0);
    let best = first.max(rig.score());
    assert!(best < first + first / 10);
    rig.choose(PAD, &Choice::NextStage);
    rig.wait(0.1);
    assert_eq!(rig.score(), best);
    assert_eq!(Board::Runs.rank(&rig.scores, None)[0].score, best);
}

#[test]
fn giving_up_takes_a_confirmation() {
    let mut rig = Rig::playing(KEYS, 60);
    for action in [Action::Back, Action::Up, Action::Confirm, Action::Confirm] {
        rig.press(KEYS, action);
    }
    assert_eq!(rig.screen.place(), "paused");
}

#[test]
fn a_challenge_is_the_ghost_and_gives_splits() {
    let mut rig = Rig::new(true, 60);
    rig.screen.handle(Event::Open(PageChoice::File("run.wwmrec".into())));
    let challenge = STAGE.trial.take.clone().with_name("Nao");
    assert_eq!(challenge.verify().unwrap(), wwm_game_sim::Verdict::Confirmed);
    rig.screen.handle(Event::Challenge(Box::new(challenge)));
    rig.supply(1);
    rig.press(PAD, Action::Confirm);
    rig.wait(3.5);
    rig.reach_goal(PAD, 0);
    let ghost = rig.view().ghost.as_ref().unwrap();
    assert_eq!(ghost.name, "Nao");
    assert!((2.0..5.0).contains(&ghost.split.unwrap()), "{:?}", ghost.split);
}

#[test]
fn a_card_shows_its_medals_and_offers_the_stages_that_were_reached() {
    let mut rig = Rig::new(true, 60);
    let mut score = Score::of(&STAGE, &STAGE.trial.take).unwrap();
    rig.screen.catalog.thumbnails[0].name = "article".into();
    score.url = "https://wwm.invalid/article".into();
    score.difficulty = rig.screen.settings.difficulty;
    rig.scores.push(score);
    rig.screen.choose_page(None);
    rig.serve();
    let Look::Card(Card { medals, .. }) = rig.screen.menu().get(rig.screen.menus.focus).unwrap().look.clone()
    else {
        panic!("the focus is on no card");
    };
    assert_eq!(medals, [Some(wwm_maze_core::rules::Medal::Gold), None]);
    rig.choose(PHONE, &Choice::Overlay(Overlay::Stages(0)));
    assert_eq!(rig.screen.menu().rows.len(), 3);
    rig.choose(PHONE, &Choice::OpenStage("article".into(), 1));
    rig.supply(2);
    assert!(Arc::ptr_eq(&rig.view().loaded, &STAGES[1]));
}

#[test]
fn a_replay_pauses_seeks_and_changes_speed() {
    for rate in RATES {
        let mut rig = Rig::new(true, rate);
        rig.screen.watch();
        rig.screen.handle(Event::Replay(Arc::clone(&STAGE), Box::new(STAGE.trial.take.clone())));
        rig.frame();
        let mut expect = |control, wait, seconds: f32| {
            rig.choose(PAD, &Choice::Replay(control));
            rig.wait(wait);
            let shown = wwm_game_sim::seconds(rig.view().motion().tick);
            assert!((shown - seconds).abs() < 0.15, "{shown} after {control:?}");
            assert!(rig.view().seats[0].chase.focus().distance(rig.view().balls[0].position) < 2.0);
        };
        expect(Control::Seek(5.0), 1.0, 6.0);
        expect(Control::Speed, 1.0, 8.0);
        expect(Control::Pause, 1.0, 8.0);
        expect(Control::Camera, 0.1, 8.0);
        expect(Control::Seek(-5.0), 1.0, 3.0);
    }
}

#[test]
fn bots_fill_a_race_and_nobody_waits_for_them() {
    let mut rig = Rig::new(true, 60);
    rig.screen.settings.name = "Ada".into();
    rig.choose(PAD, &Choice::Race);
    for _ in 0..3 {
        rig.choose(PAD, &Choice::Change(Setting::Bots));
    }
    rig.choose(PAD, &Choice::ChoosePage);
    rig.choose(PAD, &Choice::Open(PageChoice::Bundled("news".into())));
    rig.supply(1);
    rig.press(PAD, Action::Confirm);
    rig.wait(7.0);
    assert_eq!((rig.view().seats.len(), rig.view().positions()[3]), (1, 0));
    rig.reach_goal(PAD, 0);
    let players = &rig.view().state().players;
    let names: Vec<_> = players.iter().map(|player| player.name.as_str()).collect();
    assert_eq!(names, ["Ada", "Novice 1", "Steady 2", "Expert 3"]);
    assert!(players[2].goal_time.is_some() && players[3].goal_time.is_some());
}
