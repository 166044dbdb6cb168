//! `serve`, with clients on real sockets.

use std::io::ErrorKind;
use std::net::TcpListener;

use wwm_game_sim::{Role, RoomRequest};
use wwm_netproto::Status;

use crate::guest::{Guest, host, until};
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
