use std::time::Instant;

use wwm_netproto::relay::{
    Join, Limits, PeerEvent, PeerId, QrCode, Rejection, Relay, Role, Seat, Security, Site,
};
use wwm_netproto::websocket::{Endpoint, Hub};

use super::{Raw, assert_talk, connect, enter, expect, find, loopback, plain, seat, url};
use crate::ms;

#[test]
fn several_phones_join_one_screen_by_code_or_link_over_tls() {
    let relay = Relay::start(loopback()).unwrap();
    let mut screen = relay.peer(Role::Screen, Join::New, || {}).unwrap();
    let room = seat(&mut screen);
    let typed = format!("{} {}", &room.code[..3], &room.code[3..]);
    let [(mut first, one), (mut second, two)] = [typed, room.link("https://host/")]
        .map(|text| enter(&url(&relay), Role::Phone, Join::parse(&text).unwrap()));
    assert_talk(&mut screen, &mut first, one.id);
    assert_talk(&mut screen, &mut second, two.id);

    // Neither heard the other, nor what was meant for the other.
    first.send(two.id, "psst").unwrap();
    drop(first);
    expect(&mut screen, PeerEvent::Left(one.id));
    screen.broadcast("all").unwrap();
    assert_eq!(second.wait(super::PATIENCE), Some(PeerEvent::Message(PeerId::SCREEN, "all".into())));
}

#[test]
fn the_phone_may_come_first_and_a_room_has_one_screen() {
    let relay = plain(Limits::DEFAULT);
    let (mut phone, room) = enter(&url(&relay), Role::Phone, Join::New);
    let (mut screen, _) = enter(&url(&relay), Role::Screen, Join::Code(room.code.clone()));
    expect(&mut screen, PeerEvent::Present(room.id));
    assert_talk(&mut screen, &mut phone, room.id);
    for join in [Join::Code(room.code), Join::Token(room.token)] {
        expect(&mut connect(&url(&relay), Role::Screen, join), PeerEvent::Rejected(Rejection::RoomFull));
    }
}

#[test]
fn a_token_replaces_a_half_open_connection() {
    let relay = plain(Limits::DEFAULT);
    let (mut screen, room) = enter(&url(&relay), Role::Screen, Join::New);
    let (mut old, before) = enter(&url(&relay), Role::Phone, Join::Key(room.key));
    let (mut new, after) = enter(&url(&relay), Role::Phone, Join::Token(before.token.clone()));
    assert_eq!(before, after);
    expect(&mut old, PeerEvent::Rejected(Rejection::Replaced));
    assert_talk(&mut screen, &mut new, before.id);
}

#[test]
fn members_find_each_other_again_after_the_relay_restarts() {
    let options = loopback().with_security(Security::Plain);
    let relay = Relay::start(options.clone()).unwrap();
    let (mut screen, room) = enter(&url(&relay), Role::Screen, Join::New);
    let (mut phone, Seat { id, .. }) = enter(&url(&relay), Role::Phone, Join::Code(room.code));
    let address = relay.local_address();
    drop(relay);
    expect(&mut screen, PeerEvent::Lost(id));
    expect(&mut phone, PeerEvent::Disconnected(Rejection::Moved.to_string()));

    let _relay = Relay::start(options.with_listen(address)).unwrap();
    expect(&mut screen, PeerEvent::Present(id));
    expect(&mut phone, PeerEvent::Present(PeerId::SCREEN));
    assert_talk(&mut screen, &mut phone, id);
}

#[test]
fn a_client_that_asks_gets_a_filler_while_it_plays() {
    let relay = plain(Limits::DEFAULT);
    let (_screen, room) = enter(&url(&relay), Role::Screen, Join::New);
    let mut phone = Raw::phone(&relay, &room, true);
    phone.send("mtilt");
    let began = Instant::now();
    for _ in 0..5 {
        phone.until('.');
    }
    assert!(began.elapsed() >= ms(150));
}

#[test]
fn another_certificate_than_the_pinned_one_is_refused() {
    let relay = Relay::start(loopback()).unwrap();
    let mut peer =
        connect(&format!("{}#sha256={}", relay.urls()[0], "0".repeat(64)), Role::Screen, Join::New);
    find(&mut peer, |event| {
        matches!(event, PeerEvent::Disconnected(why) if why.contains("fingerprint")).then_some(())
    });
}

#[test]
fn a_games_stream_shares_the_relays_port_and_certificate() {
    let hub = Hub::new(|| {});
    let relay = Relay::start(loopback().with_site(Site::new().with_socket("/play", hub.acceptor()))).unwrap();
    crate::websocket::play(hub, url(&relay).parse::<Endpoint>().unwrap().with_path("/play/room-1"));
}

#[test]
fn a_link_fits_a_small_qr_code_with_a_margin() {
    let code = QrCode::new("https://192.168.100.200:8443/#123456-0123456789abcdef").unwrap();
    assert_eq!((code.size(), code.modules().iter().position(|&dark| dark)), (35, Some(3 * 35 + 3)));
    assert_eq!(format!("{code:#}").lines().count(), 18);
    assert_eq!(code.to_rgba()[4 * (3 * 35 + 2)..][..8], [255, 255, 255, 255, 0, 0, 0, 255]);
    assert!(QrCode::new(&"x".repeat(4000)).is_err());
}
