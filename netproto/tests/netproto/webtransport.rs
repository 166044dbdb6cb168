//! Real datagrams, through a lossy proxy and in Chromium.

use std::net::SocketAddr;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use wwm_netproto::sim::Conditions;
use wwm_netproto::websocket::{Dialer, Hub, random_token};
use wwm_netproto::{Client, ClientOptions, Cue, Frame, RigidBody, Server, ServerOptions};

use crate::proxy::Proxy;
use crate::{History, Ledger, ms, value};

fn hub() -> (Hub, SocketAddr) {
    let listen = |_| {
        let mut hub = Hub::new(|| {});
        let address = hub.listen(([127, 0, 0, 1], 0).into()).ok()?;
        hub.listen_webtransport(address).ok().map(|_| (hub, address))
    };
    (0..20).find_map(listen).expect("a port is free for both TCP and UDP")
}

#[test]
fn a_game_runs_on_datagrams_through_loss_and_on_the_socket_when_udp_is_blocked() {
    let (mut hub, address) = hub();
    let link =
        Conditions::PERFECT.with_delay(ms(20)).with_jitter(ms(10)).with_loss(0.05).with_datagrams(true);
    let proxy = Proxy::start(address, link.with_duplication(0.05).with_reordering(0.05));
    let mut server = Server::<Ledger>::new(ServerOptions::DEFAULT);
    let mut client = Client::<Ledger>::new(random_token(), ClientOptions::DEFAULT);
    let mut dialer = Dialer::new(format!("ws://{}", proxy.address).parse().unwrap(), || {}).unwrap();
    let began = Instant::now();
    let mut state = History::default();
    let mut shown = Vec::new();
    let mut tick = 0;
    let mut input = 0;
    for (phase, uses_datagrams) in (1..).zip([true, false, true]) {
        proxy.blocks_udp.store(!uses_datagrams, Relaxed);
        // The input is given once the way has changed, and comes back as a body's position.
        let mut has_changed = false;
        while client
            .latest_frame()
            .and_then(|frame| frame.body(5))
            .is_none_or(|body| body.position[0].round() != phase as f32)
        {
            std::thread::sleep(ms(16));
            let now = began.elapsed();
            assert!(now < ms(90_000), "stuck in phase {phase}: {:?}", dialer.error());
            hub.receive(now, &mut server);
            if let Some(id) = client.id() {
                input = server.take_inputs(id, tick).last().map_or(input, |effect| effect.value);
                has_changed |=
                    [client.uses_datagrams(now), server.uses_datagrams(now, id)] == [uses_datagrams; 2];
            }
            tick += 1;
            state.values.push(tick as i32);
            server.publish(tick, &[value(tick as i32)]);
            let mut frame = Frame::new(tick);
            frame.insert(RigidBody::new(5, [input as f32, 0.0, 0.0]));
            server.publish_frame(&frame);
            hub.flush(now, &mut server, |_| state.clone());

            if has_changed {
                client.push_input(now, tick, &value(phase)).unwrap();
            }
            dialer.pump(now, &mut client);
            while let Some(cue) = client.poll(now) {
                match cue {
                    Cue::Snapshot(state) => shown = state.values,
                    Cue::Start(playing) => shown.push(playing.effect().value),
                    _ => {}
                }
            }
        }
    }
    assert!(shown.len() > 30 && state.values.starts_with(&shown));
}

#[cfg(feature = "relay")]
#[test]
#[ignore = "needs Chromium, node and playwright-core"]
fn chromium_has_datagrams_and_both_kinds_of_stream() {
    use wwm_netproto::Transmit;
    use wwm_netproto::relay::{Relay, Site};
    use wwm_netproto::websocket::HubEvent;

    let mut hub = Hub::new(|| {});
    let site = Site::new().with_file("/index.html", "<!doctype html>").with_socket("/play", hub.acceptor());
    let relay = Relay::start(crate::relay::loopback().with_site(site)).unwrap();
    hub.listen_webtransport(relay.local_address()).unwrap();
    let link = Conditions::PERFECT.with_delay(ms(10)).with_loss(0.05).with_datagrams(true);
    let proxy = Proxy::start(relay.local_address(), link);
    let mut browser =
        crate::node("tests/browser/link.js").arg(format!("https://{}/", proxy.address)).spawn().unwrap();
    while browser.try_wait().unwrap().is_none() {
        match hub.poll_event() {
            Some(HubEvent::Message(connection, bytes)) => hub.send([Transmit::Send(connection, bytes)]),
            Some(HubEvent::Datagram(connection, bytes)) => hub.send_datagrams([(connection, bytes)]),
            _ => std::thread::sleep(ms(1)),
        }
    }
    assert!(browser.wait().unwrap().success());
}
