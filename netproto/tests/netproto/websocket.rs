use std::time::Instant;

use wwm_netproto::sim::Conditions;
use wwm_netproto::websocket::{Dialer, Endpoint, Hub, random_token};
use wwm_netproto::{Client, ClientOptions, ConnectionId, Cue, Server, ServerEvent, ServerOptions, Transmit};

use crate::proxy::Proxy;
use crate::{History, Ledger, ms, value};

/// Sends commands across a closed socket, and leaves.
pub(crate) fn play(mut hub: Hub, endpoint: Endpoint) {
    let mut server = Server::<Ledger>::new(ServerOptions::DEFAULT);
    let mut client = Client::<Ledger>::new(random_token(), ClientOptions::DEFAULT);
    let mut dialer = Dialer::new(endpoint, || {}).unwrap();
    let began = Instant::now();
    let mut state = History::default();
    let mut shown = Vec::new();
    let mut sent = 0;
    let mut reconnected = false;
    loop {
        std::thread::sleep(ms(2));
        let now = began.elapsed();
        assert!(now < ms(30_000), "{:?} with {shown:?}", dialer.error());
        hub.receive(now, &mut server);
        while let Some(event) = server.poll_event() {
            match event {
                ServerEvent::Command(_, effect) => {
                    state.values.push(effect.value);
                    server.publish(0, &[effect]);
                    if effect.value == 20 {
                        hub.send([Transmit::Close(ConnectionId(0))]);
                    }
                }
                ServerEvent::Reconnected(_) => reconnected = true,
                ServerEvent::Left(_) => return assert!(reconnected && shown.into_iter().eq(0..100)),
                _ => {}
            }
        }
        hub.send(server.flush(now, |_| state.clone()));

        if sent < 100 {
            client.send(&value(sent)).unwrap();
            sent += 1;
        }
        dialer.pump(now, &mut client);
        while let Some(cue) = client.poll(now) {
            match cue {
                Cue::Snapshot(state) => shown = state.values,
                Cue::Start(playing) => shown.push(playing.effect().value),
                _ => {}
            }
        }
        if shown.len() >= 100 {
            client.leave();
        }
    }
}

#[test]
fn a_stream_survives_the_loss_of_its_socket() {
    let mut hub = Hub::new(|| {});
    let address = hub.listen(([127, 0, 0, 1], 0).into()).unwrap();
    play(hub, format!("ws://{address}").parse().unwrap());
}

#[test]
fn a_dialer_with_conditions_delays_both_ways() {
    let mut hub = Hub::new(|| {});
    let address = hub.listen(([127, 0, 0, 1], 0).into()).unwrap();
    let mut server = Server::<Ledger>::new(ServerOptions::DEFAULT);
    let mut client = Client::<Ledger>::new(random_token(), ClientOptions::DEFAULT);
    let dialer = Dialer::new(format!("ws://{address}").parse().unwrap(), || {}).unwrap();
    let mut dialer = dialer.with_conditions(Conditions::PERFECT.with_delay(ms(150)));
    for now in (0..5000).map(ms) {
        std::thread::sleep(ms(1));
        hub.receive(now, &mut server);
        hub.send(server.flush(now, |_| History::default()));
        dialer.pump(now, &mut client);
        if let Some(Cue::Snapshot(_)) = client.poll(now) {
            return assert!(now >= ms(300), "{now:?}");
        }
    }
    panic!("no snapshot: {:?}", dialer.error());
}

#[test]
fn a_snapshot_that_outlasts_both_timeouts_arrives_whole() {
    let mut hub = Hub::new(|| {});
    let address = hub.listen(([127, 0, 0, 1], 0).into()).unwrap();
    let proxy = Proxy::start(address, Conditions::PERFECT.with_bandwidth(Some(2_000_000)));
    let mut server = Server::<Ledger>::new(ServerOptions::DEFAULT.with_idle_timeout(ms(2000)));
    let options = ClientOptions::DEFAULT.with_ping_interval(ms(100)).with_timeout(ms(2000));
    let mut client = Client::<Ledger>::new(random_token(), options);
    let mut dialer = Dialer::new(format!("ws://{}", proxy.address).parse().unwrap(), || {}).unwrap();
    let began = Instant::now();
    // Ten megabytes: more than the system's buffers take.
    let state = History { values: vec![i32::MIN; 2_000_000] };
    loop {
        std::thread::sleep(ms(2));
        let now = began.elapsed();
        assert!(now < ms(60_000), "{:?}", dialer.error());
        hub.receive(now, &mut server);
        hub.send(server.flush(now, |_| state.clone()));
        dialer.pump(now, &mut client);
        if let Some(Cue::Snapshot(shown)) = client.poll(now) {
            return assert!(shown == state);
        }
    }
}

#[test]
fn the_ends_can_be_resources_of_an_ecs() {
    fn resource<T: Send + Sync + 'static>() {}
    resource::<(Hub, Dialer, Server<Ledger>, Client<Ledger>, wwm_netproto::Predictor<Ledger>)>();
}

#[test]
fn addresses_are_checked_when_they_are_read() {
    assert_eq!(" WS://[::1]:90/a?b#123456 ".parse::<Endpoint>().unwrap().to_string(), "http://[::1]:90/a?b");
    let moved = "ws://host:90/a?b".parse::<Endpoint>().unwrap().with_path("//other/c d?e");
    assert_eq!(moved.to_string(), "http://host:90/other/c%20d?e");
    for (text, reason) in [
        ("ftp://host", "must begin"),
        ("ws://", "not a URL"),
        ("ws://host:99999", "port"),
        ("ws://me@host", "user name"),
        ("ws://host#sha256=abc", "64"),
        ("ws://host/\r\nX: y", "not a URL"),
    ] {
        let error = text.parse::<Endpoint>().unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}
