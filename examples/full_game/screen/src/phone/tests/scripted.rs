use std::time::Duration;

use serde_json::{Value, json};
use wwm_netproto::relay::{Join, Peer, PeerEvent, Role};
use wwm_tilt_input::Response;

use super::{FIRST, Game};
use crate::phone::{Mode, PhoneInput, message};

/// A game, and a phone that says what the test wants.
struct Table {
    game: Game,
    phone: Peer,
}

impl Table {
    fn new(version: u32) -> Self {
        let game = Game::start();
        let phone = game.relay.peer(Role::Phone, Join::parse(&game.link()).unwrap(), || {}).unwrap();
        let table = Self { game, phone };
        table.say(json!({"hello": {"version": version, "jumps": 7}}));
        table
    }

    fn joined() -> Self {
        let mut table = Self::new(message::VERSION);
        table.game.expect(PhoneInput::Joined(FIRST));
        table
    }

    fn say(&self, message: Value) {
        self.phone.broadcast(&message.to_string()).unwrap();
    }

    fn hear(&mut self, part: &str) {
        self.game.until(
            part,
            |_| matches!(self.phone.poll_event(), Some(PeerEvent::Message(_, text)) if text.contains(part)),
        );
    }
}

#[test]
fn a_silent_phone_is_lost_holds_nothing_and_comes_back() {
    let mut table = Table::joined();
    table.say(json!({"control": {"touch": [0.5, -9.0], "power": true, "jumps": 7}}));
    table.game.expect_stick([0.5, -1.0], true);
    table.game.skipped += Duration::from_secs(2);
    table.game.expect(PhoneInput::Lost(FIRST));
    table.game.expect_stick([0.0; 2], false);
    assert_eq!(table.game.phones.connected(), []);

    table.say(json!({"control": {"touch": [0.0, 0.0], "jumps": 8}}));
    table.game.expect(PhoneInput::Back(FIRST));
    table.game.expect(PhoneInput::Jump(FIRST));
    drop(table.phone);
    table.game.expect(PhoneInput::Left(FIRST));
}

#[test]
fn an_uncalibrated_phone_is_level_as_play_begins_and_follows_the_settings() {
    let mut table = Table::joined();
    table.game.phones.set_response(FIRST, Response::DEFAULT.with_sensitivity(2.0).with_invert_y(true));
    table.game.phones.show(FIRST, &Mode::Play);
    table.say(json!({"control": {"beta": 40, "gamma": 0, "power": true}}));
    table.game.expect_stick([0.0; 2], true);
    table.say(json!({"control": {"beta": 28.75, "gamma": 0}}));
    table.game.expect_stick([0.0, -0.5], false);
}

#[test]
fn a_calibration_that_times_out_offers_touch_and_can_be_tried_again() {
    let mut table = Table::joined();
    table.game.phones.show(FIRST, &Mode::Calibrate);
    for wave in 0..60 {
        table.say(json!({"control": {"beta": wave % 2 * 40, "gamma": 0, "menus": wave + 1}}));
        table.game.until("press", |game| {
            game.events.extract_if(.., |it| *it == PhoneInput::Menu(FIRST)).count() > 0
        });
        table.game.skipped += Duration::from_millis(260);
    }
    table.game.expect(PhoneInput::CalibrationTimedOut(FIRST));
    table.hear("offer_touch");

    table.game.phones.recalibrate(FIRST);
    table.hear("use_tilt");
    table.say(json!({"control": {"touch": [0.0, 0.0], "menus": 61}}));
    table.game.expect(PhoneInput::Menu(FIRST));
    for sample in 0..30 {
        assert!(
            sample > 2 || !table.game.events.contains(&PhoneInput::Calibrated(FIRST)),
            "nothing was measured"
        );
        table.say(json!({"control": {"beta": 30, "gamma": 0, "menus": 62 + sample}}));
        table.game.until("press", |game| {
            game.events.extract_if(.., |it| *it == PhoneInput::Menu(FIRST)).count() > 0
        });
        table.game.skipped += Duration::from_millis(100);
    }
    table.game.expect(PhoneInput::Calibrated(FIRST));
    assert!(!table.game.control().touch);
}

#[test]
fn nonsense_is_passed_over_and_text_stays_plain() {
    let mut table = Table::joined();
    table
        .game
        .phones
        .show(FIRST, &Mode::Text { prompt: "Name".into(), text: String::new(), is_address: false });
    for nonsense in
        [json!(null), json!({"navigate": 99}), json!({"control": {"beta": "x"}}), json!({"other": 1})]
    {
        table.say(nonsense);
    }
    table.say(json!({"text": {"text": "Zoë\u{1b}\n", "done": true}}));
    table.game.until("text", |game| !game.events.is_empty());
    assert_eq!(table.game.events[0], PhoneInput::Text { phone: FIRST, text: "Zoë".into(), done: true });
}

#[test]
fn a_page_of_another_version_is_told_so() {
    let mut table = Table::new(message::VERSION + 1);
    table.hear("outdated");
    assert_eq!(table.game.phones.connected(), []);
}
