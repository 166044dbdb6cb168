//! `tests/vectors.jsonl`: what a client is given, and what it must answer. This test holds the Rust client to
//! it, and `tests/client.test.js` the JavaScript one.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};
use wwm_netproto::{
    Client, ClientId, ClientOptions, ConnectionId, Cue, Effect, Server, ServerEvent, ServerOptions, Transmit,
};

use crate::{History, Ledger, assert_current, ms, node};

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn describe(cue: Cue<Ledger>) -> Value {
    match cue {
        Cue::Snapshot(state) => json!(["snapshot", state.values]),
        Cue::Objects(packet) => json!(["objects", packet.objects[0].values]),
        Cue::Start(playing) => {
            json!(["start", playing.effect().value, playing.packet().tick, playing.is_skipped()])
        }
        Cue::End(playing) => json!(["end", playing.effect().value]),
        other => panic!("the vectors do not cover {other:?}"),
    }
}

/// A session with lost messages, damaged ones, restarts of the server, long animations and long silences.
fn session() -> Vec<Value> {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
    let mut below = |limit: i32| (random.next_u32() % limit as u32) as i32;
    let new_server = || Server::<Ledger>::new(ServerOptions::DEFAULT.with_backlog(400));
    let (mut server, mut client) = (new_server(), Client::<Ledger>::new([9; 16], ClientOptions::DEFAULT));
    let mut steps = Vec::new();
    let mut clock = 0;
    let mut connection = ConnectionId(0);
    let mut works = false;
    for tick in 0..400 {
        clock += [16, 16, 100, 500, 2000][below(5) as usize];
        let now = ms(clock);
        let mut step = json!({ "now": clock });
        match below(24) {
            0 => works = false,
            1 if below(3) == 0 => {
                server = new_server();
                works = false;
            }
            2..=5 if !works => {
                connection = ConnectionId(connection.0 + 1);
                works = true;
                server.connect(now, connection);
                client.connect();
                step["connect"] = json!(true);
            }
            6..=9 => {
                step["send"] = json!(-tick);
                client.send(&crate::value(-tick)).unwrap();
            }
            10 => {
                step["input"] = json!(tick);
                client.set_input(&crate::value(tick)).unwrap();
            }
            11..=17 => {
                let longest = [1, 400, 400, 3000, 30_000][below(5) as usize];
                let effect = |index| Effect {
                    value: tick * 10 + index,
                    place: below(longest),
                    subtype: below(4),
                    ..Effect::default()
                };
                let effects: Vec<_> = (0..1 + tick % 3).map(effect).collect();
                server.publish_with_objects(
                    tick as u32,
                    &effects,
                    &[History { values: vec![tick] }][..below(2) as usize],
                );
            }
            _ => {}
        }
        if tick == 399 {
            for id in server.clients().collect::<Vec<ClientId>>() {
                server.dismiss(id, "over");
            }
        }

        let mut received = Vec::new();
        for transmit in server.flush(now, |_| History { values: vec![tick, -1] }) {
            if let Transmit::Send(to, mut bytes) = transmit
                && works
                && to == connection
            {
                if below(60) == 0 {
                    bytes.pop();
                    works = false;
                }
                received.push(json!([hex(&bytes), client.receive(now, &bytes).is_ok()]));
            }
        }
        let cues: Vec<_> = std::iter::from_fn(|| client.poll(now)).map(describe).collect();
        let sent: Vec<_> = std::iter::from_fn(|| client.poll_transmit(now)).collect();
        for bytes in sent.iter().filter(|_| works) {
            server.receive(now, connection, bytes).unwrap();
        }
        while let Some(event) = server.poll_event() {
            if let ServerEvent::Command(_, effect) = event {
                server.publish(tick as u32, &[effect]);
            }
        }
        let status = format!("{:?}", client.status()).split('(').next().unwrap().to_lowercase();
        works &= status != "disconnected";
        step["receive"] = json!(received);
        let sent: Vec<_> = sent.iter().map(|bytes| hex(bytes)).collect();
        step["expect"] =
            json!([cues, sent, status, client.playback().behind().as_millis(), client.commands_in_doubt()]);
        steps.push(step);
    }
    steps
}

#[test]
fn the_rust_client_passes_the_vectors() {
    // As pairs, because the order of an object's keys depends on serde_json's features.
    let line = |step: &Value| {
        let pairs: std::collections::BTreeMap<_, _> = step.as_object().unwrap().iter().collect();
        serde_json::to_string(&pairs).unwrap() + "\n"
    };
    let vectors: String = session().iter().map(line).collect();
    for covered in ["snapshot", "objects", "\"end\"", "true]", "disconnected", "\",false]"] {
        assert!(vectors.contains(covered), "the vectors have no {covered}");
    }
    assert_current("tests/vectors.jsonl", &vectors);
}

#[test]
#[ignore = "needs node"]
fn the_javascript_client_passes_the_vectors() {
    assert!(node("tests/client.test.js").status().unwrap().success());
}
