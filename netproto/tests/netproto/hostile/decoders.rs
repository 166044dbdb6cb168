//! Feeds any bytes to each decoder. The property tests and the fuzz targets both run these.

use std::time::Duration;

use wwm_netproto::sim::{Conditions, Network};
use wwm_netproto::{
    ClientOptions, ConnectionId, Effect, Frame, Motion, MotionBuffer, MotionDecoder, MotionFormat, Packet,
    Payload, Protocol, RigidBody, Server, ServerOptions, Status, Timing,
};

const STEP: Duration = Duration::from_millis(30);

struct Game;

impl Protocol for Game {
    const VERSION: u32 = 0;
    type State = Effect;
    type Command = Effect;
    type Effect = Effect;
    type Object = String;
    type Input = Effect;
    type Feedback = Effect;

    fn timing(effect: &Effect) -> Timing {
        Timing::blocking(Duration::from_millis(effect.value.unsigned_abs().into())).reported()
    }
}

/// Each message is preceded by a byte of length.
fn messages(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (&length, rest) = bytes.split_first()?;
        let message;
        (message, bytes) = rest.split_at(rest.len().min(length.into()));
        Some(message)
    })
}

pub(crate) fn packet(bytes: &[u8]) {
    if let Ok(packet) = Packet::<Effect, String>::read(bytes) {
        assert_eq!(Packet::read(&packet.to_bytes()), Ok(packet));
    }
}

pub(crate) fn motion(bytes: &[u8]) {
    let mut decoder = MotionDecoder::new(MotionFormat::DEFAULT);
    let mut buffer = MotionBuffer::new(60.0);
    let mut motion = Motion::default();
    for (index, message) in (0..).zip(messages(bytes)) {
        if decoder.decode(message, &mut motion).is_ok() {
            buffer.push(STEP * index, &motion);
            let shown = buffer.sample(STEP * index + STEP / 2).unwrap();
            assert!(
                shown.bodies.iter().all(|body| body
                    .position
                    .iter()
                    .chain(&body.rotation)
                    .all(|n| n.is_finite()))
            );
        }
    }
}

/// A first byte that is even makes a message the server's, to a client; an odd one makes it a client's. Each
/// end is connected anew after a mistake, so that what follows is still read. A bystander must not notice.
pub(crate) fn stream(bytes: &[u8]) {
    let mut net = Network::new(Server::<Game>::new(ServerOptions::DEFAULT), 0);
    let [victim, bystander] = [0x55, 0xaa].map(|token| {
        net.add(wwm_netproto::Client::new([token; 16], ClientOptions::DEFAULT), Conditions::PERFECT)
    });
    net.server.offer(1, [7; 3000]);
    let step = |net: &mut Network<Game>| {
        net.server.publish(1, &[Effect::new(1)]);
        let result = net.step(STEP, |_| Effect::default());
        while net.server.poll_event().is_some() {}
        result
    };
    for _ in 0..3 {
        step(&mut net).unwrap();
    }
    // The victim's connection was the first. From here on, only the input speaks on it.
    net.cut_silently(victim);
    let mut connection = ConnectionId(0);
    for message in messages(bytes) {
        let (Some((side, message)), now) = (message.split_first(), net.now()) else { continue };
        let client = &mut net.peers[victim].client;
        if side % 2 == 1 {
            if net.server.receive(now, connection, message).is_err() {
                connection = ConnectionId(connection.0 + 100);
                net.server.connect(now, connection);
            }
        } else if client.receive(now, message).is_err() {
            client.connect();
        }
        client.send(&Effect::default()).ok();
        client.download(1);
        client.take_download();
        client.input_tick(now);
        client.poll_timeout(now);
        client.motion(now);
        while client.poll(now).is_some() {}
        step(&mut net).unwrap();
        while net.peers[bystander].client.poll(now).is_some() {}
    }
}

/// As for `stream`, a first byte says which end gets the datagram. No datagram may end the connection.
pub(crate) fn datagram(bytes: &[u8]) {
    let mut net = Network::new(Server::<Game>::new(ServerOptions::DEFAULT), 0);
    net.join(ClientOptions::DEFAULT, Conditions::PERFECT.with_datagrams(true));
    let mut tick = 0;
    let mut step = |net: &mut Network<Game>| {
        tick += 2;
        let mut frame = Frame::new(tick);
        frame.insert(RigidBody::new(3, [tick as f32; 3]).with_spin([1.0; 3]));
        net.server.publish_frame(&frame);
        let now = net.now();
        let client = &mut net.peers[0].client;
        client.push_input(now, tick, &Effect::new(tick as i32)).unwrap();
        client.input_tick(now);
        client.frame(now);
        // A forged frame can spoil the baseline of the true ones, which are then dropped too.
        net.step(STEP, |_| Effect::default()).ok();
        net.server.take_inputs(wwm_netproto::ClientId(0), tick).count();
    };
    for _ in 0..8 {
        step(&mut net);
    }
    assert!(net.peers[0].client.uses_datagrams(net.now()));
    for message in messages(bytes) {
        let Some((side, message)) = message.split_first() else { continue };
        let now = net.now();
        if side % 2 == 1 {
            net.server.receive_datagram(now, ConnectionId(0), message).ok();
        } else {
            net.peers[0].client.receive_datagram(now, message).ok();
        }
        step(&mut net);
    }
    assert_eq!(*net.peers[0].client.status(), Status::Connected);
}
