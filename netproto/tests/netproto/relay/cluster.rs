use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Command, Stdio};
use std::time::Instant;

use wwm_netproto::relay::{Join, Peer, PeerEvent, PeerId, Rejection, Role};

use super::program::{Process, start};
use super::{PATIENCE, assert_talk, connect, enter, expect, http};
use crate::ms;

/// `nats-server` on loopback, and its port. -1 picks one.
fn nats(port: &str) -> (Process, String) {
    nats_with(port, &[])
}

fn nats_with(port: &str, options: &[&str]) -> (Process, String) {
    // Debian puts it where only root's PATH looks.
    let spawn = |program| {
        Command::new(program)
            .args(["-a", "127.0.0.1", "-p", port])
            .args(options)
            .stderr(Stdio::piped())
            .spawn()
    };
    let child = spawn("nats-server").or_else(|_| spawn("/usr/sbin/nats-server"));
    let mut process = Process(child.expect("nats-server is installed"));
    let mut log = BufReader::new(process.0.stderr.take().unwrap()).lines().map_while(Result::ok);
    let line = log.find(|line| line.contains("Listening for client connections")).unwrap();
    std::thread::spawn(move || log.count());
    (process, line.rsplit(':').next().unwrap().to_owned())
}

fn node(port: &str) -> (Process, String) {
    start(&["--nats", &format!("nats://127.0.0.1:{port}")])
}

/// Waits until the two have seen each other, and then for a while have not lost each other.
fn assert_reunion(screen: &mut Peer, phone: &mut Peer, id: PeerId) {
    let (began, mut present, mut settled) = (Instant::now(), [false; 2], Instant::now());
    while present != [true; 2] || settled.elapsed() < ms(1500) {
        assert!(began.elapsed() < PATIENCE, "they did not meet: {present:?}");
        for (peer, present) in [&mut *screen, &mut *phone].into_iter().zip(&mut present) {
            if let Some(event) = peer.wait(ms(10)) {
                *present = matches!(event, PeerEvent::Present(_))
                    || *present && matches!(event, PeerEvent::Ready(_));
                settled = Instant::now();
            }
        }
    }
    assert_talk(screen, phone, id);
}

#[test]
#[ignore = "needs nats-server"]
fn members_meet_across_nodes_and_resume_when_their_home_dies() {
    let (_nats, port) = nats("-1");
    let [(home, a), (_second, b), (_third, c)] = [(); 3].map(|()| node(&port));
    let (mut screen, room) = enter(&a, Role::Screen, Join::New);
    expect(
        &mut connect(&b, Role::Phone, Join::Code("wrong".into())),
        PeerEvent::Rejected(Rejection::WrongCode),
    );
    let (mut phone, seat) = enter(&b, Role::Phone, Join::Code(room.code));
    assert_talk(&mut screen, &mut phone, seat.id);

    // Killed, with no goodbye. A load balancer would send the screen to another node.
    drop(home);
    expect(&mut phone, PeerEvent::Lost(PeerId::SCREEN));
    let mut screen = connect(&c, Role::Screen, Join::Token(room.token));
    assert_reunion(&mut screen, &mut phone, seat.id);
    enter(&b, Role::Phone, Join::Key(room.key));
}

#[test]
#[ignore = "needs nats-server"]
fn a_room_that_was_split_while_nats_was_away_becomes_one_again() {
    let (server, port) = nats("-1");
    let [(_first, a), (_second, b)] = [(); 2].map(|()| node(&port));
    let (mut screen, room) = enter(&a, Role::Screen, Join::New);
    let (mut phone, seat) = enter(&b, Role::Phone, Join::Key(room.key));

    drop(server);
    expect(&mut screen, PeerEvent::Lost(seat.id));
    // The phone's token restores the room on its own node, where it is alone.
    super::seat(&mut phone);
    let address: SocketAddr = b.trim_start_matches("http://").trim_end_matches('/').parse().unwrap();
    assert!(http::fetch(address, "GET /healthz", "", "").contains("503"));

    let _server = nats(&port);
    assert_reunion(&mut screen, &mut phone, seat.id);
}

#[test]
#[ignore = "needs nats-server"]
fn a_password_is_decoded_from_its_url() {
    let (_server, port) = nats_with("-1", &["--user", "relay", "--pass", "p@ss/w%rd"]);
    let (_relay, url) = start(&["--nats", &format!("nats://relay:p%40ss%2Fw%25rd@127.0.0.1:{port}")]);
    assert!(url.contains("127.0.0.1"), "{url}");
}
