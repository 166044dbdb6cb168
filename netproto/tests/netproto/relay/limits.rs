use std::io::{Read, Write};
use std::net::TcpStream;

use wwm_netproto::relay::{Join, Limits, PeerEvent, Rejection, Role};

use super::{PATIENCE, Raw, assert_talk, connect, enter, expect, find, plain, seat, url};
use crate::ms;

#[test]
fn guesses_are_limited_but_links_and_tokens_still_work() {
    let relay = plain(Limits::DEFAULT.with_guesses(3).with_guess_interval(ms(600_000)));
    let (mut screen, room) = enter(&url(&relay), Role::Screen, Join::New);
    let refused = |join, rejection| {
        expect(&mut connect(&url(&relay), Role::Phone, join), PeerEvent::Rejected(rejection))
    };
    // Right codes cost nothing.
    for _ in 0..5 {
        enter(&url(&relay), Role::Phone, Join::Code(room.code.clone()));
    }
    for _ in 0..3 {
        refused(Join::Code("wrong".into()), Rejection::WrongCode);
    }
    refused(Join::Code(room.code.clone()), Rejection::TooManyGuesses);
    refused(Join::Key("0123456789abcdef".into()), Rejection::ExpiredLink);

    let (_old, linked) = enter(&url(&relay), Role::Phone, Join::Key(room.key));
    let (mut phone, _) = enter(&url(&relay), Role::Phone, Join::Token(linked.token));
    assert_talk(&mut screen, &mut phone, linked.id);
}

#[test]
fn a_code_expires_and_its_link_does_not() {
    let relay = plain(Limits::DEFAULT.with_code_lifetime(ms(200)));
    let (mut screen, first) = enter(&url(&relay), Role::Screen, Join::New);
    let [_, third] = [seat(&mut screen), seat(&mut screen)];
    assert!(third.code != first.code && third.key == first.key);
    let link = Join::parse(&first.link("")).unwrap();
    expect(
        &mut connect(&url(&relay), Role::Phone, Join::Code(first.code)),
        PeerEvent::Rejected(Rejection::WrongCode),
    );
    enter(&url(&relay), Role::Phone, link);
}

#[test]
fn a_silent_member_is_lost_and_later_gone() {
    let relay = plain(Limits::DEFAULT.with_idle_timeout(ms(3500)).with_resume_window(ms(200)));
    let (mut screen, room) = enter(&url(&relay), Role::Screen, Join::New);
    let _phone = Raw::phone(&relay, &room, false);
    let id = find(&mut screen, |event| if let PeerEvent::Lost(id) = event { Some(*id) } else { None });
    expect(&mut screen, PeerEvent::Left(id));
}

#[test]
fn a_full_room_gives_away_only_the_seats_of_the_absent() {
    let relay = plain(Limits::DEFAULT.with_phones_per_room(1).with_rooms(1));
    let (mut screen, room) = enter(&url(&relay), Role::Screen, Join::New);
    let first = Raw::phone(&relay, &room, false);
    let key = Join::Key(room.key);
    expect(&mut connect(&url(&relay), Role::Phone, key.clone()), PeerEvent::Rejected(Rejection::RoomFull));
    expect(
        &mut connect(&url(&relay), Role::Screen, Join::New),
        PeerEvent::Disconnected(Rejection::Busy.to_string()),
    );
    drop(first);
    find(&mut screen, |event| matches!(event, PeerEvent::Lost(_)).then_some(()));
    enter(&url(&relay), Role::Phone, key);
}

#[test]
fn bad_frames_end_a_connection_with_the_reason() {
    let relay =
        plain(Limits::DEFAULT.with_message_rate(10).with_phone_message(100).with_screen_message(1000));
    let (_screen, room) = enter(&url(&relay), Role::Screen, Join::New);
    for (hello, reason) in [("", "malformed"), ("h{", "malformed"), (r#"h{"version":2}"#, "version")] {
        let mut raw = Raw::open(&relay);
        raw.send(hello);
        assert_eq!(raw.until('e'), format!("e\"{reason}\""));
    }
    let long = |length| "m".repeat(length);
    for (frame, times, reason) in [
        (long(102), 1, "too-large"),
        (long(1100), 1, "too-large"),
        (long(2), 200, "too-fast"),
        ("é".into(), 1, "malformed"),
    ] {
        let mut phone = Raw::phone(&relay, &room, false);
        for _ in 0..times {
            phone.send(&frame);
        }
        assert_eq!(phone.until('e'), format!("e\"{reason}\""));
    }
}

#[test]
fn a_phone_that_does_not_read_is_dropped_and_holds_nobody_up() {
    let relay = plain(Limits::DEFAULT);
    let (mut screen, room) = enter(&url(&relay), Role::Screen, Join::New);
    let mut deaf = Raw::phone(&relay, &room, false);
    let id = find(&mut screen, |event| if let PeerEvent::Present(id) = event { Some(*id) } else { None });
    let (mut phone, seat) = enter(&url(&relay), Role::Phone, Join::Key(room.key));
    assert!((0..100).all(|_| screen.send(id, &"x".repeat(200_000)).is_ok()));
    assert_talk(&mut screen, &mut phone, seat.id);
    assert_eq!(deaf.until('e'), "e\"too-slow\"");
}

#[test]
fn connections_beyond_an_addresss_share_are_told_so() {
    let relay = plain(Limits::DEFAULT.with_connections_per_address(2));
    let _held = [Raw::open(&relay), Raw::open(&relay)];
    let mut third = TcpStream::connect(relay.local_address()).unwrap();
    third.set_read_timeout(Some(PATIENCE / 4)).unwrap();
    third.write_all(b"GET / HTTP/1.1\r\nHost: relay\r\n\r\n").unwrap();
    let mut answer = String::new();
    third.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 429") && answer.contains("too many connections"), "{answer}");
}

#[test]
fn a_class_gets_in_although_everyone_mistypes_once() {
    let relay = plain(Limits::DEFAULT.with_phones_per_room(30));
    let (_screen, room) = enter(&url(&relay), Role::Screen, Join::New);
    let _browsers: Vec<_> =
        (0..30 * 13).map(|_| TcpStream::connect(relay.local_address()).unwrap()).collect();
    for _ in 0..30 {
        let mut phone = connect(&url(&relay), Role::Phone, Join::Code("wrong".into()));
        expect(&mut phone, PeerEvent::Rejected(Rejection::WrongCode));
        enter(&url(&relay), Role::Phone, Join::Code(room.code.clone()));
    }
    // A code works a tenth longer than its lifetime.
    let Limits { guesses, guess_interval, code_lifetime, .. } = Limits::DEFAULT;
    assert!(f64::from(guesses) + 1.1 * code_lifetime.div_duration_f64(guess_interval) <= 74.0);
}
