//! `tests/samples/stream-1.txt` holds a session at wire version 1, and is never written anew. Today's server and
//! client act it out, but each is given the other end's messages from the sample.

use std::iter::from_fn;

use wwm_netproto::{
    Body, Client, ClientId, ClientOptions, ConnectionId, Cue, Effect, Motion, Refusal, Server, ServerEvent,
    ServerOptions, Status,
};

use crate::{BLOCKS, History, Ledger, REPORTS, ms, value};

const SAMPLE: &str = include_str!("../samples/stream-1.txt");
const CONNECTION: ConnectionId = ConnectionId(0);

/// The messages that `sender` sent at `time`.
pub(crate) fn messages(time: u64, sender: &str) -> Vec<Vec<u8>> {
    let prefix = format!("{time} {sender} ");
    let byte = |pair: &[u8]| u8::from_str_radix(str::from_utf8(pair).unwrap(), 16).unwrap();
    let lines = SAMPLE.lines().filter_map(|line| line.strip_prefix(&prefix));
    lines.map(|hex| hex.as_bytes().chunks(2).map(byte).collect()).collect()
}

struct Session {
    server: Server<Ledger>,
    client: Client<Ledger>,
}

impl Session {
    fn open(time: u64) -> Self {
        let mut server = Server::new(ServerOptions::DEFAULT);
        let mut client = Client::new([9; 16], ClientOptions::DEFAULT).with_greeting("Ann");
        server.connect(ms(time), CONNECTION);
        client.connect();
        Self { server, client }
    }

    fn up(&mut self, time: u64) -> Vec<ServerEvent<Ledger>> {
        assert!(from_fn(|| self.client.poll_transmit(ms(time))).count() > 0);
        for bytes in messages(time, "client") {
            self.server.receive(ms(time), CONNECTION, &bytes).unwrap();
        }
        from_fn(|| self.server.poll_event()).collect()
    }

    fn down(&mut self, time: u64) -> Vec<Cue<Ledger>> {
        assert!(self.server.flush(ms(time), |_| History { values: vec![1, -2] }).count() > 0);
        for bytes in messages(time, "server") {
            self.client.receive(ms(time), &bytes).unwrap();
        }
        from_fn(|| self.client.poll(ms(time))).collect()
    }
}

#[test]
fn a_session_of_version_1_is_still_understood() {
    use ServerEvent::{Command, Finished, Input, Joined, Left};
    let mut session = Session::open(0);
    assert!(matches!(&session.up(0)[..], [Joined { greeting, .. }] if greeting == b"Ann"));
    assert!(matches!(&session.down(10)[..], [Cue::Snapshot(state)] if state.values == [1, -2]));
    assert_eq!(session.client.id(), Some(ClientId(0)));

    session.client.send(&value(5)).unwrap();
    session.client.set_input(&value(-6)).unwrap();
    assert!(matches!(session.up(20)[..], [Command(_, a), Input(_, b)] if [a, b] == [value(5), value(-6)]));

    let effect = Effect { kind: 4, target: 300, place: 50, value: -70_000, subtype: BLOCKS | REPORTS };
    session.server.publish_with_objects(12, &[effect], &[History { values: vec![8] }]);
    let cues = session.down(30);
    let [Cue::Objects(packet), Cue::Start(playing)] = &cues[..] else { panic!("{cues:?}") };
    assert_eq!((packet.tick, &packet.objects[0].values[..], playing.effect()), (12, &[8][..], &effect));
    assert_eq!((session.client.pending(), session.client.round_trip()), (0, Some(ms(10))));

    // The second frame is coded against the first.
    for (time, tick, x, rotation) in
        [(100, 12, 1.5, [0.0, 0.0, 0.0, 1.0]), (200, 18, 1.8, [0.0, 0.6, 0.0, 0.8])]
    {
        let body = Body { position: [x, -20.0, 300.25], velocity: [2.0, 0.0, -0.5], rotation };
        session.server.publish_motion(&Motion { tick, bodies: vec![body], values: vec![x] });
        session.server.set_feedback(ClientId(0), &value(tick as i32));
        session.down(time);
        let motion = session.client.latest_motion().unwrap();
        let numbers = |body: Body, x| [&body.position[..], &body.velocity, &body.rotation, &[x]].concat();
        let read = numbers(motion.bodies[0], motion.values[0]);
        assert!(read.iter().zip(numbers(body, x)).all(|(a, b)| (a - b).abs() < 0.005), "{motion:?}");
        assert_eq!((motion.tick, session.client.take_feedback()), (tick, Some(value(tick as i32))));
    }

    session.client.leave();
    assert!(
        matches!(session.up(210)[..], [Finished { tick: 12, effect: ended, .. }, Left(_)] if ended == effect)
    );
}

#[test]
fn a_refusal_of_version_1_is_still_understood() {
    let mut session = Session::open(1000);
    session.up(1000);
    session.server.dismiss(ClientId(0), "closed today");
    session.down(1010);
    assert_eq!(session.client.status(), &Status::Refused(Refusal::Dismissed("closed today".into())));
}
