use std::time::Duration;

use proptest::prelude::*;
use wwm_netproto::sim::{Conditions, Network};
use wwm_netproto::{
    Client, ClientOptions, ConnectionId, Cue, Frame, MotionBuffer, RigidBody, Server, ServerOptions, Transmit,
};

use super::BAD;
use super::rink::{Game, Stick};
use crate::{BLOCKS, History, Ledger, ms, seeded, value};

fn network(conditions: Conditions, seed: u64) -> Network<Game> {
    let mut net = Network::new(Server::new(ServerOptions::DEFAULT), seed);
    net.join(ClientOptions::DEFAULT, conditions);
    net
}

fn frame(tick: u32, bodies: impl IntoIterator<Item = RigidBody>) -> Frame {
    let mut frame = Frame::new(tick);
    for body in bodies {
        frame.insert(body);
    }
    frame
}

#[test]
fn bodies_keep_their_identity_when_one_is_removed() {
    let at = |id, x| RigidBody::new(id, [x, 0.0, 0.0]);
    let mut buffer = MotionBuffer::new(10.0);
    buffer.push_frame(ms(1000), &frame(10, [at(0, 0.0), at(1, 1.5)]));
    buffer.push_frame(ms(1100), &frame(11, [at(1, 2.5)]));
    let between = buffer.sample_frame(ms(1150)).unwrap();
    assert_eq!(between.body(0), Some(at(0, 0.0)));
    assert!((between.body(1).unwrap().position[0] - 2.0).abs() < 1e-3);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: seeded().cases / 4, ..seeded() })]

    /// A frame of 150 bodies is too large for a datagram, and the last frame must arrive although no other follows.
    #[test]
    fn every_frame_that_arrives_is_whole_and_the_last_one_does(
        sets in prop::collection::vec(
            prop_oneof![
                5 => prop::collection::btree_set(prop_oneof![0..6_u32, any::<u32>(), Just(u32::MAX)], 0..6),
                1 => (0..50_u32).prop_map(|first| (first..first + 150).collect()),
            ],
            1..40,
        ),
        seed: u64,
    ) {
        let made = |tick: u32| {
            let body = |&id: &u32| {
                let number = ((id % 97 + 1) * (tick + 1) % 400) as f32;
                RigidBody::new(id, [number, 1.0, -number]).with_spin([0.0, (id % 3) as f32 * number, 0.0])
            };
            frame(tick, sets[tick as usize % sets.len()].iter().map(body))
        };
        let mut net = network(BAD.with_datagrams(true).with_duplication(0.3).with_reordering(0.3), seed);
        let mut newest = 0;
        for tick in 0..400 {
            if tick < 200 {
                net.server.publish_frame(&made(tick));
            }
            net.step(Duration::from_secs(1) / 60, |_| 0).unwrap();
            if let Some(latest) = net.peers[0].client.latest_frame() {
                prop_assert!(latest.tick() >= newest);
                newest = latest.tick();
                let wanted = made(newest);
                prop_assert_eq!(latest.bodies().len(), wanted.bodies().len());
                for (got, sent) in latest.bodies().zip(wanted.bodies()) {
                    prop_assert_eq!(got.id, sent.id);
                    prop_assert!((got.position[0] - sent.position[0]).abs() + (got.spin[1] - sent.spin[1]).abs() < 0.01);
                }
            }
        }
        prop_assert_eq!(newest, 199);
    }

    #[test]
    fn each_change_of_input_arrives_once_in_order_and_never_early(seed: u64, datagrams: bool) {
        let link = BAD.with_datagrams(datagrams).with_loss(0.1).with_duplication(0.3).with_reordering(0.3);
        let mut net = network(link, seed);
        let mut taken = Vec::new();
        for tick in 0..700_u32 {
            let now = net.now();
            let client = &mut net.peers[0].client;
            let Some(id) = client.id() else {
                net.step(ms(16), |_| 0).unwrap();
                continue;
            };
            if tick < 400 {
                client.push_input(now, tick + 12, &Stick { x: (tick as i32 + 12) / 2, z: 0 }).unwrap();
            }
            for stick in net.server.take_inputs(id, tick) {
                prop_assert!(2 * stick.x as u32 <= tick);
                taken.push(stick.x);
            }
            net.server.publish_frame(&Frame::new(tick));
            net.step(ms(16), |_| 0).unwrap();
        }
        prop_assert!(taken.iter().copied().eq(taken[0]..=205), "{taken:?}");
    }
}

#[test]
fn clients_learn_a_tick_rate_that_the_options_got_wrong() {
    for rate in [120, 30, 60] {
        let mut net = network(Conditions::PERFECT.with_delay(ms(30)).with_jitter(ms(20)), 1);
        let mut last = 0.0;
        for tick in 0..8 * rate {
            let body = RigidBody::new(0, [tick as f32 / rate as f32 * 10.0, 0.0, 0.0])
                .with_velocity([10.0, 0.0, 0.0]);
            net.server.publish_frame(&frame(tick, [body]));
            net.step(Duration::from_secs(1) / rate, |_| 0).unwrap();
            let now = net.now();
            let x = net.peers[0].client.frame(now).map_or(0.0, |frame| frame.body(0).unwrap().position[0]);
            let speed = (x - std::mem::replace(&mut last, x)) * rate as f32;
            assert!(tick < 4 * rate || (speed - 10.0).abs() < 2.5, "{speed} at tick {tick} of {rate}");
        }
        assert_eq!(net.peers[0].client.tick_rate(), Some(rate as f32));
    }
}

#[test]
fn ends_that_sleep_until_their_timeouts_miss_nothing() {
    const CONNECTION: ConnectionId = ConnectionId(0);
    let mut server = Server::<Ledger>::new(ServerOptions::DEFAULT);
    let mut client = Client::<Ledger>::new([1; 16], ClientOptions::DEFAULT);
    assert_eq!((server.poll_timeout(), client.poll_timeout(ms(0))), (None, None));
    server.connect(ms(0), CONNECTION);
    client.connect();
    let mut now = ms(0);
    let mut starts = Vec::new();
    let mut wakings = 0;
    while now < ms(10_000) {
        wakings += 1;
        while let Some(bytes) = client.poll_transmit(now) {
            server.receive(now, CONNECTION, &bytes).unwrap();
        }
        for transmit in server.flush(now, |_| History::default()) {
            let Transmit::Send(_, bytes) = transmit else { panic!("closed at {now:?}") };
            client.receive(now, &bytes).unwrap();
        }
        while let Some(cue) = client.poll(now) {
            match cue {
                Cue::Snapshot(_) => server.publish(0, &[value(1).with_place(1250).with_subtype(BLOCKS); 3]),
                Cue::Start(_) => starts.push(now),
                _ => {}
            }
        }
        now = now.max(server.poll_timeout().unwrap().min(client.poll_timeout(now).unwrap()));
    }
    assert_eq!(starts, [ms(0), ms(1250), ms(2500)]);
    assert!(wakings < 20, "{wakings}");

    // Left alone, the server closes the connection and later forgets the session.
    while let Some(due) = server.poll_timeout() {
        assert!(due > now);
        now = due;
        server.flush(now, |_| History::default());
    }
    assert_eq!(server.clients().count(), 0);
}
