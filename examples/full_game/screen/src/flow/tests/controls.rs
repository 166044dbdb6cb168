//! Keys, buttons, the text field and the camera.

use egui::Key;

use super::*;
use crate::bindings::Binding;

#[test]
fn keys_that_are_held_or_pressed_late_do_not_work_the_portal() {
    let (mut rig, mut interface) = (Rig::playing(KEYS, 60), Interface::default());
    rig.type_in(&mut interface, vec![key(Key::ArrowLeft, true)]);
    rig.screen.activity.game_mut().unwrap().view.reactions.push(crate::view::Reaction::Portal(0));
    rig.wait(0.1);
    let focus = rig.screen.menus.focus;
    rig.type_in(&mut interface, vec![key(Key::Space, true), key(Key::Space, false)]);
    rig.wait(1.0);
    // egui takes a press of a key that is down for a repeat.
    rig.type_in(&mut interface, vec![key(Key::ArrowLeft, true)]);
    assert_eq!((rig.screen.place(), rig.screen.menus.focus), ("portal", focus));
}

#[test]
fn arrows_cannot_be_bound_and_the_defaults_come_back() {
    let mut rig = Rig::new(true, 60);
    rig.screen.open_overlay(Overlay::Keys(None));
    for (key, name) in [(Key::ArrowUp, "Space"), (Key::ShiftLeft, "Left Shift")] {
        rig.choose(KEYS, &Choice::Rebind(Binding::Jump));
        rig.screen.rebind(key);
        assert_eq!(rig.screen.words.key_name(rig.screen.settings.keys.get(Binding::Jump)), name);
    }
    rig.choose(KEYS, &Choice::ResetBindings);
    assert_eq!(rig.screen.settings.keys, Settings::default().keys);

    let old = Settings::from_json(r#"{"keys": {"map": "R"}}"#).unwrap();
    assert_eq!(
        [Binding::Map, Binding::Retry].map(|it| old.keys.get(it)),
        [Some(Key::R), Some(Key::Backspace)]
    );
}

#[test]
fn a_pads_buttons_swap_in_play_and_not_in_menus() {
    let mut rig = Rig::playing(PAD, 60);
    rig.screen.handle(Event::Button(PAD, PadButton::Start));
    rig.screen.open_overlay(Overlay::Buttons(None));
    rig.choose(PAD, &Choice::Rebind(Binding::Retry));
    for button in [PadButton::South, PadButton::East, PadButton::South] {
        rig.screen.handle(Event::Button(PAD, button));
    }
    assert_eq!((rig.screen.place(), rig.screen.retries()), ("play", 0));
    rig.screen.handle(Event::Button(PAD, PadButton::North));
    rig.wait(0.2);
    assert!(rig.view().balls[0].position.y > STAGE.prepared.ball_at(STAGE.textured.stage.start).y + 1.0);
}

#[test]
fn two_players_share_the_keyboard() {
    let (mut rig, mut interface) = (Rig::new(true, 60), Interface::default());
    for choice in [
        Choice::Race,
        Choice::Change(Setting::Keyboards),
        Choice::ChoosePage,
        Choice::Open(PageChoice::Bundled("news".into())),
    ] {
        rig.choose(KEYS, &choice);
    }
    rig.supply(1);
    rig.press(KEYS, Action::Confirm);
    rig.wait(3.5);
    let before = [0, 1].map(|ball| rig.view().balls[ball].position);
    rig.type_in(&mut interface, vec![key(Key::W, true), key(Key::Enter, true)]);
    rig.wait(0.3);
    let [first, second] = [0, 1].map(|ball| rig.view().balls[ball].position - before[ball]);
    assert!(first.y < 0.1 && first.length() > 0.2, "{first}");
    assert!(second.y > 1.0 && second.with_y(0.0).length() < 0.1, "{second}");
}

#[test]
fn a_failure_keeps_the_focus_in_the_field_is_translated_and_clears() {
    let mut rig = Rig::new(true, 60);
    rig.screen.words = Words::new("de");
    rig.screen.choose_page(None);
    rig.screen.menus.text = "nowhere.png".into();
    rig.choose(KEYS, &Choice::Field);
    rig.screen.handle(Event::Error(Problem::NotFound, "no such file".into()));
    rig.wait(1.0);
    assert!(rig.screen.is_typing());
    assert!(
        matches!(&rig.screen.activity, Activity::Choosing { failure: Some(it), .. } if it.reason.contains("Datei"))
    );
    rig.screen.menus.text.pop();
    rig.frame();
    assert!(matches!(rig.screen.activity, Activity::Choosing { failure: None, .. }));
}

#[test]
fn whoever_chose_the_keyboard_is_not_asked_again() {
    let mut rig = Rig::new(true, 60);
    for choice in [Choice::Play(None), Choice::Proceed(None), Choice::Back, Choice::Play(None)] {
        rig.choose(KEYS, &choice);
    }
    assert_eq!(rig.screen.place(), "choose");
}

#[test]
fn the_camera_turns_upright_when_that_is_chosen_in_a_pause() {
    let mut rig = Rig::playing(KEYS, 60);
    assert!(rig.view().seats[0].chase.heading().y > -0.5);
    rig.press(KEYS, Action::Back);
    rig.screen.settings.camera = crate::settings::CameraMode::Fixed;
    rig.press(KEYS, Action::Back);
    rig.wait(0.1);
    assert!(rig.view().seats[0].chase.heading().y < -0.99);
}

#[test]
fn a_falling_ball_stays_in_sight() {
    for rate in RATES {
        let mut rig = Rig::playing(KEYS, rate);
        let floors = STAGE.prepared.obstacles().unwrap();
        let mut seen = Vec::new();
        rig.until(20, |rig| {
            rig.tilt(KEYS, 0, Vec2::NEG_Y * 0.4);
            rig.press(KEYS, Action::Jump);
            let ball = rig.view().balls[0].position;
            if ball.y < -2.5 {
                let camera = rig.view().viewports(1.5)[0].camera;
                let is_framed = camera
                    .project(ball, Vec2::new(1.5, 1.0))
                    .is_some_and(|at| at.distance(Vec2::new(0.75, 0.5)) < 0.4);
                seen.push(is_framed && floors.cast_ray(camera.eye, ball).unwrap().is_none());
            }
            ball.y < -5.0
        });
        assert!(!seen.is_empty() && seen.iter().all(|&is_seen| is_seen), "{seen:?}");
    }
}
