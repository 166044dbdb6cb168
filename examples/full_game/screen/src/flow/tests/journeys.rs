//! Ways through the flow.

use super::*;

#[test]
fn a_newcomer_with_a_phone_is_calibrated_taught_and_offered_pages() {
    let mut rig = Rig::new(false);
    rig.press(Device::Keyboard, Action::Confirm);
    assert_eq!(rig.screen.place, Place::Connect);
    for news in [DeviceNews::Present, DeviceNews::Calibrating(0.5)] {
        rig.screen.handle(Event::Device(PHONE, news));
    }
    assert_eq!(
        (rig.screen.place, rig.screen.phone_mode(PHONE)),
        (Place::Calibrate, crate::phone::Mode::Calibrate)
    );
    rig.screen.handle(Event::Device(PHONE, DeviceNews::Calibrated));
    rig.supply(1);
    rig.wait(crate::scenery::OPENING_SECONDS);
    let lesson = |rig: &Rig| rig.screen.run.as_ref().unwrap().lesson.unwrap();
    assert_eq!((rig.screen.place, lesson(&rig)), (Place::Play, Lesson::Roll));
    rig.screen.set_steering(PHONE, Steering::phone(Vec2::Y * 0.02, true));
    rig.wait(3.0);
    assert_eq!(lesson(&rig), Lesson::Jump);
    for action in [Action::Jump, Action::Menu, Action::Confirm] {
        rig.press(PHONE, action);
    }
    assert_eq!(lesson(&rig), Lesson::Goal);
    rig.reach_goal(PHONE, 0);
    rig.press(PHONE, Action::Confirm);
    assert_eq!((rig.screen.place, rig.screen.mode), (Place::Choose, Mode::Solo));
    assert!(rig.screen.settings.has_seen_tutorial);
}

#[test]
fn a_gamepad_alone_gets_from_the_title_to_the_ranking_and_a_replay() {
    let mut rig = Rig::new(true);
    for choice in
        [Choice::Play, Choice::Proceed, Choice::Field, Choice::Spell('a'), Choice::Spell('.'), Choice::Submit]
    {
        rig.choose(PAD, &choice);
    }
    assert_eq!(
        rig.asked(|request| matches!(request, Request::Load(PageChoice::Typed(text)) if text == "a.")),
        1
    );
    rig.supply(2);
    rig.reach_goal(PAD, 0);
    let first = rig.game().state.players[0].score;
    rig.choose(PAD, &Choice::NextStage);
    rig.wait(0.1);
    assert_eq!(rig.game().state.players[0].score, first, "the score is carried over");
    rig.reach_goal(PAD, 0);
    for choice in [Choice::Finish, Choice::Field, Choice::Spell('z'), Choice::Submit] {
        rig.choose(PAD, &choice);
    }
    assert_eq!(
        (rig.screen.place, rig.screen.settings.recent.as_slice()),
        (Place::Ranking, ["a.".to_owned()].as_slice())
    );
    assert_eq!(rig.asked(|request| matches!(request, Request::EndMatch)), 2);
    assert_eq!(rig.asked(|request| matches!(request, Request::BeginRun)), 1);
    assert_eq!(rig.asked(|request| matches!(request, Request::NameRun(name) if name == "z")), 1);

    rig.screen.handle(Event::Ranking(vec![entry()]));
    rig.choose(PAD, &Choice::Watch(RecordingId::Run(1)));
    rig.screen.handle(Event::Take(Arc::clone(&LEVEL), Box::new(LEVEL.trial.take.clone())));
    rig.wait(wwm_game_sim::seconds(LEVEL.trial.take.ticks) + 1.0);
    assert!(rig.screen.show().unwrap().state.players[0].goal_time.is_some());
    rig.wait(3.0);
    assert_eq!(rig.screen.place, Place::Ranking);
}

fn entry() -> Entry {
    let (name, title) = ("z".into(), "A page".into());
    Entry {
        recording: RecordingId::Run(1),
        stage: 1,
        name,
        title,
        score: 9,
        seconds: 1.0,
        medal: None,
        is_latest: true,
    }
}

#[test]
fn a_jump_shows_in_the_next_frame() {
    let mut rig = Rig::playing(PHONE);
    let before = rig.game().actors[0].position.y;
    rig.press(PHONE, Action::Jump);
    rig.frame();
    assert!(rig.game().actors[0].position.y > before + 0.2);
}

#[test]
fn a_lost_phone_pauses_and_its_return_resumes_after_a_countdown() {
    let mut rig = Rig::playing(PHONE);
    rig.screen.handle(Event::Device(PHONE, DeviceNews::Lost));
    rig.wait(1.0);
    let tick = rig.game().motion.tick;
    assert_eq!(
        (rig.screen.place, rig.screen.next_frame()),
        (Place::Paused, None),
        "and nothing needs drawing"
    );
    rig.screen.handle(Event::Device(PHONE, DeviceNews::Present));
    rig.wait(RESUME_SECONDS - 0.1);
    assert_eq!((rig.screen.place, rig.game().motion.tick), (Place::Resuming, tick));
    rig.wait(0.5);
    assert!(rig.screen.place == Place::Play && rig.game().motion.tick > tick);

    rig.screen.handle(Event::Focus(false));
    assert_eq!(rig.screen.place, Place::Paused);
}

#[test]
fn a_failure_or_a_cancel_returns_to_the_chooser() {
    let mut rig = Rig::new(true);
    rig.screen.handle(Event::Open(PageChoice::Typed("nowhere.invalid".into())));
    rig.screen.handle(Event::Failed("no such host".into()));
    assert_eq!((rig.screen.place, rig.screen.failure.as_deref()), (Place::Choose, Some("no such host")));
    assert!(rig.screen.settings.recent.is_empty());
    rig.choose(PAD, &Choice::Open(PageChoice::Bundled("news".into())));
    rig.press(PAD, Action::Back);
    assert_eq!(
        (rig.screen.place, rig.asked(|request| matches!(request, Request::CancelLoad))),
        (Place::Choose, 1)
    );
}

#[test]
fn a_portal_leads_only_to_the_public_web_and_keeps_the_score() {
    let mut rig = Rig::playing(PAD);
    let game = rig.screen.game.as_mut().unwrap();
    game.state.players[0].score = 77;
    game.reactions.push(crate::show::Reaction::Portal(0));
    rig.frame();
    assert!(rig.is_paused);
    rig.choose(PAD, &Choice::FollowPortal(0));
    assert_eq!(rig.asked(|request| matches!(request, Request::Load(PageChoice::Linked(url)) if url == "https://example.org/next")), 1);
    rig.supply(1);
    assert_eq!(rig.game().state.players[0].score, 77);
}

#[test]
fn each_racer_steers_their_own_ball_and_they_can_have_a_rematch() {
    let mut rig = Rig::new(true);
    rig.choose(Device::Keyboard, &Choice::Race);
    rig.press(PAD, Action::Confirm);
    rig.screen.handle(Event::Device(PHONE, DeviceNews::Present));
    rig.choose(PHONE, &Choice::Descend(Place::Spelling));
    rig.screen.take_text(PHONE, " Tama\u{1b} ");
    for choice in [Choice::Proceed, Choice::Open(PageChoice::Bundled("news".into()))] {
        rig.choose(PAD, &choice);
    }
    rig.supply(1);
    assert_eq!(rig.game().viewports(1.5).len(), 1, "the opening is shared");
    rig.reach_goal(PHONE, 2);
    let state = &rig.game().state;
    assert_eq!(
        state.players.iter().map(|player| player.name.as_str()).collect::<Vec<_>>(),
        ["Player 1", "Player 2", "Tama"]
    );
    assert_eq!(
        (state.standings()[0], state.players[0].goal_time, rig.game().viewports(1.5).len()),
        (2, None, 4)
    );
    rig.choose(PAD, &Choice::Rematch);
    assert_eq!(rig.screen.place, Place::Opening);
}

#[test]
fn every_setting_changes_and_survives_its_file() {
    let mut rig = Rig::new(true);
    rig.choose(PHONE, &Choice::Descend(Place::Settings));
    for setting in options::Setting::ALL {
        let before = rig.screen.settings.clone();
        rig.choose(PHONE, &Choice::Change(setting));
        assert_ne!(rig.screen.settings, before, "{setting:?}");
    }
    rig.choose(PHONE, &Choice::Descend(Place::Keys));
    rig.choose(PHONE, &Choice::Rebind(Binding::Jump));
    rig.screen.rebind(egui::Key::W);
    assert_eq!(
        [Binding::Jump, Binding::Forward].map(|binding| rig.screen.settings.keys.name(binding)),
        ["W", "Space"]
    );
    assert_eq!(Settings::from_file(rig.screen.settings.to_file().as_bytes()).unwrap(), rig.screen.settings);
}

/// A missing message fails a debug assertion.
#[test]
fn every_place_draws_in_every_language_for_every_device() {
    use Place::*;
    let (mut rig, mut interface) = (Rig::playing(PAD), Interface::default());
    rig.screen.ranking.entries = Some(vec![entry()]);
    let places = [
        Title,
        Connect,
        Calibrate,
        Lobby,
        Room,
        Choose,
        Building,
        Opening,
        Play,
        Paused,
        Resuming,
        Portal(0),
        Result,
    ];
    for place in places.into_iter().chain([NameEntry, Ranking, Watch, Settings, Keys, Spelling]) {
        for (&(tag, ..), device) in crate::words::LANGUAGES.iter().zip([Device::Keyboard, PAD, PHONE, PAD]) {
            (rig.screen.place, rig.screen.words, rig.screen.device, rig.screen.dwell) =
                (place, Words::new(tag), device, 1.0);
            let mut output = interface.run(egui::RawInput::default(), &mut rig.screen, rig.now, &[]);
            output.textures_delta.clear();
            assert!(!output.shapes.is_empty(), "{place:?}");
            assert!(
                rig.screen
                    .menu()
                    .rows
                    .concat()
                    .iter()
                    .all(|item| !item.label.is_empty() || matches!(item.look, Look::Entry(_) | Look::Field))
            );
        }
    }
}

#[test]
fn text_and_enter_within_one_slow_frame_lose_no_letter() {
    let (mut rig, mut interface) = (Rig::new(true), Interface::default());
    rig.screen.go(Place::Choose);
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
