//! A seat survives whatever its phone does.

use super::*;
use crate::phone::Mode;

const RIVAL: Device = Device::Phone(8);
const STRANGER: Device = Device::Phone(9);

impl Rig {
    fn tell(&mut self, device: Device, event: DeviceEvent) {
        self.screen.handle(Event::Device(device, event));
        self.serve();
    }

    fn lobby_of_two() -> Self {
        let mut rig = Self::new(true, 60);
        rig.choose(KEYS, &Choice::Race);
        rig.screen.change(Setting::Keyboards, -1, false);
        rig.tell(PHONE, DeviceEvent::Present);
        rig.tell(RIVAL, DeviceEvent::Present);
        rig
    }

    fn race_of_two() -> Self {
        let mut rig = Self::lobby_of_two();
        rig.choose(PHONE, &Choice::ChoosePage);
        rig.choose(PHONE, &Choice::Open(PageChoice::Bundled("news".into())));
        rig.supply(1);
        rig.press(PHONE, Action::Confirm);
        rig.wait(4.0);
        rig
    }
}

#[test]
fn a_reload_in_the_lobby_keeps_the_seats_and_only_the_asking_phone_types_or_is_levelled() {
    let mut rig = Rig::lobby_of_two();
    rig.tell(PHONE, DeviceEvent::Lost);
    rig.tell(PHONE, DeviceEvent::Present);
    assert_eq!(rig.screen.activity.racers().unwrap(), [PHONE, RIVAL]);

    rig.choose(RIVAL, &Choice::Overlay(Overlay::Spelling { is_address: false }));
    assert!(matches!([PHONE, RIVAL].map(|it| rig.screen.phone_mode(it)), [Mode::Menu, Mode::Text { .. }]));
    rig.screen.take_text(RIVAL, "Na", false);
    rig.press(PHONE, Action::Back);
    assert_eq!((rig.screen.place(), rig.screen.menus.text.as_str()), ("spelling", "Na"));
    rig.screen.take_text(RIVAL, "Nao", true);
    assert_eq!(rig.screen.racer_name(1, RIVAL), "Nao");

    rig.screen.recalibrate();
    assert_eq!([PHONE, RIVAL].map(|it| rig.screen.phone_mode(it)), [Mode::Menu, Mode::Calibrate]);
}

#[test]
fn a_racer_who_pairs_anew_gets_their_ball_back_and_a_stray_tap_resumes_nothing() {
    let mut rig = Rig::race_of_two();
    rig.tell(RIVAL, DeviceEvent::Lost);
    rig.press(PHONE, Action::Confirm);
    assert_eq!((rig.screen.place(), rig.screen.missing_device()), ("paused", Some((1, RIVAL))));
    rig.screen.devices.phones.inbox.push((5, PhoneEvent::Message(r#"{"hello": {"version": 1}}"#.into())));
    rig.screen.tend_phones(rig.now);
    let again = Device::Phone(0);
    assert_eq!((rig.screen.place(), rig.screen.activity.racers().unwrap()), ("paused", &[PHONE, again][..]));
    rig.tell(again, DeviceEvent::Calibrated);
    assert_eq!(rig.screen.place(), "resuming");
}

#[test]
fn a_browser_that_pairs_anew_is_the_same_phone() {
    let mut rig = Rig::new(true, 60);
    rig.choose(KEYS, &Choice::Race);
    let hello =
        |device: &str| PhoneEvent::Message(format!(r#"{{"hello": {{"version": 1, "device": "{device}"}}}}"#));
    for event in [(1, hello("a")), (2, hello("b")), (1, PhoneEvent::Lost), (3, hello("a"))] {
        rig.screen.devices.phones.inbox.push(event);
        rig.screen.tend_phones(rig.now);
    }
    assert_eq!(rig.screen.activity.racers().unwrap(), [KEYS, Device::Phone(0), Device::Phone(1)]);
    assert!(!rig.screen.devices.is_lost(Device::Phone(0)));
}

#[test]
fn a_dead_seat_sits_out_the_next_race_and_a_finisher_pauses_nobody() {
    let mut rig = Rig::race_of_two();
    let mut pilot = Autopilot::new(Arc::clone(&STAGE.prepared), 1);
    rig.until(100, |rig| {
        if let Some(command) = pilot.steer(rig.view().state(), rig.view().motion()) {
            rig.tilt(RIVAL, 1, command.tilt());
        }
        rig.view().state().players[1].goal_time.is_some()
    });
    rig.tell(RIVAL, DeviceEvent::Lost);
    assert_eq!(rig.screen.place(), "play");
    rig.until(40, |rig| rig.screen.place() == "result");
    rig.choose(PHONE, &Choice::Retry);
    rig.wait(0.1);
    assert_eq!((rig.screen.place(), rig.view().state().players.len()), ("play", 1));
}

#[test]
fn a_pause_that_the_player_chose_outlasts_a_locked_phone() {
    let mut rig = Rig::playing(PHONE, 60);
    rig.press(PHONE, Action::Menu);
    rig.tell(PHONE, DeviceEvent::Lost);
    rig.tell(PHONE, DeviceEvent::Present);
    assert_eq!(rig.screen.place(), "paused");
}

#[test]
fn alone_a_second_phone_cannot_take_the_steering() {
    let mut rig = Rig::playing(PHONE, 60);
    rig.tell(STRANGER, DeviceEvent::Present);
    rig.press(STRANGER, Action::Jump);
    rig.screen.set_steering(STRANGER, Steering::phone(Vec2::Y, true));
    rig.wait(0.2);
    assert_eq!((rig.screen.devices.current, rig.view().balls[0].velocity.length() < 0.1), (PHONE, true));
}
