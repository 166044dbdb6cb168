//! `serve`, with clients on real sockets.

use std::io::ErrorKind;
use std::net::TcpListener;

use wwm_game_sim::{Role, RoomRequest};
use wwm_netproto::Status;

use crate::guest::{Guest, host, host_at, until};
use crate::program::Sandbox;

#[test]
fn guests_with_the_link_race_and_others_are_told_why_not() {
    let sandbox = Sandbox::with_stage();
    let (_host, link) = host(&sandbox, &["--rooms", "1"]);
    let mut racers = [Guest::new(&link, "left"), Guest::new(&link, "right\u{7}")];
    until(&mut racers, |guest| {
        guest.session.has_stage() && guest.session.lobby().unwrap().members.len() == 2
    });
    until(&mut racers, Guest::uses_datagrams);
    for (stranger, reason) in
        [(link.replace("/play/", "/play/x"), "link is wrong"), (link.replace('#', "/second#"), "full")]
    {
        let is_refused = |guest: &mut Guest| matches!(guest.session.client().status(), Status::Refused(why) if why.to_string().contains(reason));
        until(&mut [Guest::new(&stranger, "")], is_refused);
    }
    for guest in racers.iter_mut() {
        _ = guest.session.request(RoomRequest::role(Role::Ready));
    }
    until(&mut racers, |guest| guest.session.state().is_some_and(|state| state.end.is_some()));

    let result = racers[0].session.state().unwrap();
    assert_eq!(racers[1].session.state(), Some(result));
    assert!(result.players.iter().any(|player| player.goal_time.is_some()));
    assert!(result.players.iter().all(|player| ["left", "right"].contains(&player.name.as_str())));
}

#[test]
#[ignore = "needs Chromium"]
fn a_guest_cannot_have_the_host_open_its_own_files_or_addresses() {
    let sandbox = Sandbox::with_stage();
    let (_host, link) = host(&sandbox, &["--allow-capture"]);
    let private = TcpListener::bind("127.0.0.1:0").unwrap();
    private.set_nonblocking(true).unwrap();
    let port = private.local_addr().unwrap().port();
    let file = sandbox.path("stage-1.png");
    let addresses = [
        format!("file://{}", file.display()),
        file.display().to_string(),
        format!("http://127.0.0.1:{port}/"),
        format!("localhost:{port}"),
    ];
    for (room, address) in addresses.into_iter().enumerate() {
        let mut guest = [Guest::new(&link.replace('#', &format!("/{room}#")), "")];
        guest[0].session.request(RoomRequest::Capture(address));
        until(&mut guest, |guest| {
            guest.session.lobby().is_some_and(|lobby| !lobby.capture_failure.is_empty())
        });
        let lobby = guest[0].session.lobby().unwrap();
        let reason = if room < 2 { "web address" } else { "private" };
        assert!(lobby.count == 1 && lobby.capture_failure.contains(reason), "{lobby:?}");
    }
    assert_eq!(private.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn the_link_and_the_leaderboard_outlast_the_host_until_a_new_link_is_asked_for() {
    let sandbox = Sandbox::with_stage();
    let (first, link) = host(&sandbox, &[]);
    let address = link.split('/').nth(2).unwrap();
    let mut guest = [Guest::new(&link, "Nao")];
    assert_eq!(guest[0].earn_place(), 1);
    drop(first);

    let (second, same_link) = host_at(address, &sandbox, &[]);
    assert_eq!(same_link, link);
    until(&mut guest, |guest| {
        guest.session.lobby().is_some_and(|lobby| lobby.races == 0) && guest.sees_leader("Nao")
    });
    drop(second);

    let (_third, new_link) = host_at(address, &sandbox, &["--new-link"]);
    until(&mut guest, |guest| guest.session.is_link_dead());
    until(&mut [Guest::new(&new_link, "")], |guest| guest.sees_leader("Nao"));
}

#[test]
fn a_guests_screenshot_becomes_a_stage_and_another_file_is_refused() {
    let sandbox = Sandbox::with_stage();
    let (_host, link) = host(&sandbox, &["--allow-screenshots"]);
    let mut guest = [Guest::new(&link, "")];
    guest[0].session.offer_screenshot(b"%PDF-1.4".into());
    until(&mut guest, |guest| {
        guest.session.lobby().is_some_and(|lobby| lobby.capture_failure.contains("not a picture"))
    });
    guest[0].session.offer_screenshot(include_bytes!("../../pages/search/page.png").into());
    until(&mut guest, |guest| guest.session.lobby().unwrap().index == 1 && guest.session.has_stage());
}

#[test]
#[cfg(feature = "nats")]
#[ignore = "needs nats-server"]
fn hosts_on_one_nats_share_a_link_its_rooms_and_its_times_and_outlast_each_other() {
    let sandboxes = [(); 3].map(|()| Sandbox::with_stage());
    let (_nats, nats) = crate::guest::nats(&["-js", "-sd", sandboxes[0].path("nats").to_str().unwrap()]);
    let start = |index: usize| host(&sandboxes[index], &["--nats", &nats]);
    let (doomed, first_link) = start(0);
    let mut runner = [Guest::new(&first_link, "Nao")];
    assert_eq!(runner[0].earn_place(), 1);

    // The room is on the first host, and these guests come in at the others.
    let [(_second, second_link), (_third, third_link)] = [1, 2].map(start);
    let code = |link: &str| link.split(['/', '#']).nth(4).unwrap().to_owned();
    assert_eq!([code(&second_link), code(&third_link)], [code(&first_link), code(&first_link)]);
    let [runner] = runner;
    let mut guests = [runner, Guest::new(&second_link, "second"), Guest::new(&third_link, "third")];
    let sees = |guest: &mut Guest, members, races| {
        guest.session.lobby().is_some_and(|lobby| (lobby.members.len(), lobby.races) == (members, races))
    };
    until(&mut guests, |guest| sees(guest, 3, 1));
    drop(doomed);
    until(&mut guests[1..], |guest| sees(guest, 2, 0) && guest.sees_leader("Nao"));
}

#[test]
#[cfg(feature = "nats")]
#[ignore = "needs nats-server"]
fn hosts_play_on_without_nats_and_share_their_times_when_it_returns() {
    let sandboxes = [(); 2].map(|()| Sandbox::with_stage());
    let folder = sandboxes[0].path("nats");
    let storage = ["-js", "-sd", folder.to_str().unwrap()];
    let (nats, address) = crate::guest::nats(&storage);
    let [(_first, first_link), (_second, second_link)] =
        sandboxes.each_ref().map(|sandbox| host(sandbox, &["--nats", &address]));
    drop(nats);
    assert_eq!(Guest::new(&first_link, "Nao").earn_place(), 1);

    let mut other = [Guest::new(&second_link, "other")];
    until(&mut other, |guest| guest.session.has_stage());
    assert!(!other[0].sees_leader("Nao"));
    let port = address.rsplit(':').next().unwrap();
    let _nats = crate::guest::nats(&[&storage[..], &["-p", port]].concat());
    until(&mut other, |guest| guest.sees_leader("Nao"));
}
