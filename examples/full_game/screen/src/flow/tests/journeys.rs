//! Ways through the flow.

use super::*;
use crate::bindings::Binding;

#[test]
fn a_newcomer_with_a_phone_is_calibrated_taught_and_offered_pages() {
    for rate in RATES {
        let mut rig = Rig::new(false, rate);
        rig.press(Device::Keyboard, Action::Confirm);
        assert_eq!(rig.screen.place(), "connect");
        for news in [DeviceEvent::Present, DeviceEvent::Calibrating(0.5)] {
            rig.screen.handle(Event::Device(PHONE, news));
        }
        assert_eq!(
            (rig.screen.place(), rig.screen.phone_mode(PHONE)),
            ("calibrate", crate::phone::Mode::Calibrate)
        );
        rig.screen.handle(Event::Device(PHONE, DeviceEvent::Calibrated));
        rig.supply(1);
        rig.wait(crate::scenery::OPENING_SECONDS + 0.1);
        let lesson = |rig: &Rig| rig.screen.activity.run().unwrap().lesson.unwrap();
        assert_eq!((rig.screen.place(), lesson(&rig)), ("play", Lesson::Roll(0.0)));
        rig.screen.set_steering(PHONE, Steering::phone(Vec2::Y * 0.02, true));
        rig.wait(3.0);
        assert_eq!(lesson(&rig), Lesson::Jump);
        for action in [Action::Jump, Action::Menu, Action::Confirm] {
            rig.press(PHONE, action);
        }
        assert_eq!(lesson(&rig), Lesson::Goal);
        rig.reach_goal(PHONE, 0);
        rig.press(PHONE, Action::Confirm);
        assert_eq!((rig.screen.place(), &rig.screen.activity.run().unwrap().party), ("choose", &Party::Solo));
        assert!(rig.screen.settings.has_seen_tutorial);
    }
}

#[test]
fn a_gamepad_alone_gets_from_the_title_to_the_ranking_and_a_replay() {
    for rate in RATES {
        let mut rig = Rig::new(true, rate);
        for choice in [
            Choice::Play(None),
            Choice::Proceed(None),
            Choice::Field,
            Choice::Spell('a'),
            Choice::Spell('.'),
            Choice::Submit,
        ] {
            rig.choose(PAD, &choice);
        }
        assert_eq!(
            rig.asked(|request| matches!(request, Request::Load(PageChoice::Typed(text)) if text == "a.")),
            1
        );
        rig.supply(2);
        rig.reach_goal(PAD, 0);
        let first = rig.view().state().players[0].score;
        rig.choose(PAD, &Choice::NextStage);
        rig.wait(0.1);
        assert_eq!(rig.view().state().players[0].score, first, "the score is carried over");
        rig.reach_goal(PAD, 0);
        for choice in [Choice::Finish, Choice::Field, Choice::Spell('z'), Choice::Submit] {
            rig.choose(PAD, &choice);
        }
        assert_eq!(
            (rig.screen.place(), rig.screen.settings.recent.as_slice()),
            ("ranking", ["a.".to_owned()].as_slice())
        );
        assert_eq!(rig.asked(|request| matches!(request, Request::EndMatch)), 2);
        assert_eq!(rig.asked(|request| matches!(request, Request::BeginRun)), 1);
        assert_eq!(rig.asked(|request| matches!(request, Request::NameRun(name) if name == "z")), 1);

        rig.screen.handle(Event::Ranking(vec![entry()]));
        rig.choose(PAD, &Choice::Watch(RecordingId::Run(1)));
        rig.screen.handle(Event::Replay(Arc::clone(&STAGE), Box::new(STAGE.trial.take.clone())));
        rig.wait(wwm_game_sim::seconds(STAGE.trial.take.ticks) + 1.0);
        assert!(rig.screen.view().unwrap().state().players[0].goal_time.is_some());
        rig.wait(3.0);
        assert_eq!(rig.screen.place(), "ranking");
    }
}

pub(super) fn entry() -> Entry {
    Entry {
        name: "z".into(),
        title: "A page".into(),
        score: 9,
        is_latest: true,
        ..Entry::new(RecordingId::Run(1), 1)
    }
}

#[test]
fn a_jump_shows_in_the_next_frame() {
    for rate in RATES {
        let mut rig = Rig::playing(PHONE, rate);
        let before = rig.view().balls[0].position.y;
        rig.press(PHONE, Action::Jump);
        // A frame that is shorter than a tick may hold none.
        for _ in 0..rate.div_ceil(wwm_game_sim::TICK_RATE) {
            rig.frame();
        }
        assert!(rig.view().balls[0].position.y > before + 10.0 / rate.min(120) as f32);
    }
}

#[test]
fn a_lost_phone_pauses_and_its_return_resumes_after_a_countdown() {
    for rate in RATES {
        let mut rig = Rig::playing(PHONE, rate);
        rig.screen.handle(Event::Device(PHONE, DeviceEvent::Lost));
        rig.wait(1.0);
        let tick = rig.view().motion().tick;
        assert_eq!(
            (rig.screen.place(), rig.screen.next_frame()),
            ("paused", None),
            "and nothing needs drawing"
        );
        rig.screen.handle(Event::Device(PHONE, DeviceEvent::Present));
        rig.wait(RESUME_SECONDS - 0.1);
        assert_eq!((rig.screen.place(), rig.view().motion().tick), ("resuming", tick));
        rig.wait(0.5);
        assert!(rig.screen.place() == "play" && rig.view().motion().tick > tick);

        rig.screen.handle(Event::Focus(false));
        assert_eq!(rig.screen.place(), "paused");
    }
}

#[test]
fn a_failure_or_a_cancel_returns_to_the_chooser() {
    let mut rig = Rig::new(true, 60);
    rig.screen.handle(Event::Open(PageChoice::Typed("nowhere.invalid".into())));
    rig.screen.handle(Event::Failed("no such host".into()));
    assert!(
        matches!(&rig.screen.activity, Activity::Choosing { failure: Some(failure), .. } if failure.reason == "no such host")
    );
    assert!(rig.screen.settings.recent.is_empty());
    rig.choose(PAD, &Choice::Open(PageChoice::Bundled("news".into())));
    rig.press(PAD, Action::Back);
    assert_eq!(
        (rig.screen.place(), rig.asked(|request| matches!(request, Request::CancelLoad))),
        ("choose", 1)
    );
}

#[test]
fn a_portal_leads_only_to_the_public_web_and_keeps_the_score() {
    for rate in RATES {
        let mut rig = Rig::playing(PAD, rate);
        let mut pilot = Autopilot::new(Arc::clone(&STAGE.prepared), 0);
        rig.until(60, |rig| {
            if let Some(command) = pilot.steer(rig.view().state(), rig.view().motion()) {
                rig.tilt(PAD, 0, command.tilt());
            }
            rig.view().state().players[0].score > 0
        });
        rig.screen.activity.game_mut().unwrap().view.reactions.push(crate::view::Reaction::Portal(0));
        rig.wait(0.6);
        let score = rig.view().state().players[0].score;
        rig.choose(PAD, &Choice::FollowPortal(0));
        assert_eq!(rig.asked(|request| matches!(request, Request::Load(PageChoice::Linked(url)) if url == "https://example.org/next")), 1);
        rig.screen.handle(Event::Stage(Arc::clone(&STAGES[1]), 1));
        rig.wait(0.1);
        assert_eq!(rig.view().state().players[0].score, score);
    }
}

#[test]
fn each_racer_steers_their_own_ball_and_they_can_have_a_rematch() {
    for rate in RATES {
        let mut rig = Rig::new(true, rate);
        rig.choose(Device::Keyboard, &Choice::Race);
        rig.press(PAD, Action::Confirm);
        rig.screen.handle(Event::Device(PHONE, DeviceEvent::Present));
        rig.choose(PHONE, &Choice::Overlay(Overlay::Spelling { is_address: false }));
        rig.screen.take_text(PHONE, " Tama\u{1b} ", true);
        for choice in [Choice::ChoosePage, Choice::Open(PageChoice::Bundled("news".into()))] {
            rig.choose(PAD, &choice);
        }
        rig.supply(1);
        assert_eq!(rig.view().viewports(1.5).len(), 1, "the opening is shared");
        rig.reach_goal(PHONE, 2);
        let state = &rig.view().state();
        assert_eq!(
            state.players.iter().map(|player| player.name.as_str()).collect::<Vec<_>>(),
            ["Player 1", "Player 2", "Tama"]
        );
        assert_eq!(
            (state.standings()[0], state.players[0].goal_time, rig.view().viewports(1.5).len()),
            (2, None, 4)
        );
        rig.choose(PAD, &Choice::Retry);
        assert_eq!(rig.screen.place(), "play");
    }
}

#[test]
fn every_setting_changes_and_survives_its_file() {
    let mut rig = Rig::new(true, 60);
    rig.choose(PHONE, &Choice::Overlay(Overlay::Settings));
    for setting in Setting::GENERAL.into_iter().chain(Setting::CONTROLS) {
        if setting == Setting::CONTROLS[0] {
            rig.choose(PHONE, &Choice::Overlay(Overlay::Controls));
        }
        let before = rig.screen.settings.clone();
        rig.choose(PHONE, &Choice::Change(setting));
        assert_ne!(rig.screen.settings, before, "{setting:?}");
    }
    rig.choose(PHONE, &Choice::Overlay(Overlay::Keys(None)));
    rig.choose(PHONE, &Choice::Rebind(Binding::Jump));
    rig.screen.rebind(egui::Key::W);
    assert_eq!(
        [Binding::Jump, Binding::Forward].map(|binding| rig.screen.settings.keys.get(binding)),
        [Some(egui::Key::W), Some(egui::Key::Space)]
    );
    assert_eq!(Settings::from_file(rig.screen.settings.to_file().as_bytes()).unwrap(), rig.screen.settings);
}

#[test]
fn text_and_enter_within_one_slow_frame_lose_no_letter() {
    let (mut rig, mut interface) = (Rig::new(true, 60), Interface::default());
    rig.screen.choose_page(None);
    let modifiers = egui::Modifiers::NONE;
    let enter = egui::Event::Key {
        key: egui::Key::Enter,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers,
    };
    for events in [vec![], vec![egui::Event::Text("a".into())], vec![egui::Event::Text(".png".into()), enter]]
    {
        let input = egui::RawInput { events, ..Default::default() };
        interface.run(input, &mut rig.screen, rig.now, &[]).textures_delta.clear();
    }
    rig.serve();
    assert_eq!(
        rig.asked(|request| matches!(request, Request::Load(PageChoice::Typed(text)) if text == "a.png")),
        1
    );
}

#[test]
fn a_picture_dropped_after_leaving_the_race_lobby_is_played_alone() {
    let mut rig = Rig::new(true, 60);
    rig.choose(Device::Keyboard, &Choice::Race);
    rig.press(Device::Keyboard, Action::Back);
    rig.screen.handle(Event::Open(PageChoice::File("a.png".into())));
    rig.supply(1);
    assert_eq!(rig.view().state().mode(), wwm_game_sim::Mode::Solo);
}

#[test]
fn one_mistyped_setting_resets_only_itself() {
    let settings =
        Settings::from_json(r#"{"name": "Ada", "ghost": "no", "camera": "far", "sensitivity": [1]}"#)
            .unwrap();
    assert_eq!(settings.reset_fields(), ["ghost", "sensitivity"]);
    assert_eq!(
        (&settings.name[..], settings.camera, settings.ghost),
        ("Ada", crate::settings::CameraMode::Far, true)
    );
}

#[test]
fn the_clock_waits_until_the_stage_can_be_drawn() {
    for rate in RATES {
        let mut rig = Rig::new(true, rate);
        rig.screen.drawn_stage = Some(Default::default());
        rig.screen.handle(Event::Open(PageChoice::Typed("example.org".into())));
        rig.supply(1);
        rig.press(PAD, Action::Confirm);
        rig.wait(1.0);
        assert_eq!((rig.screen.place(), rig.view().motion().tick), ("opening", 0));
        rig.screen.drawn_stage = Some(Arc::downgrade(&STAGE));
        rig.frame();
        assert_eq!(rig.screen.place(), "play");
    }
}

#[test]
fn the_titles_stage_is_freed_in_play() {
    let mut rig = Rig::playing(KEYS, 60);
    let first = Arc::new(LoadedStage::new(STAGE.textured.clone()).unwrap());
    rig.screen.handle(Event::Backdrop(Arc::clone(&first)));
    rig.frame();
    assert_eq!(Arc::strong_count(&first), 1);
    assert!(Arc::ptr_eq(rig.screen.backdrop.stage.as_ref().unwrap(), &STAGE));
}
