//! wwm-netproto beside prost and JSON: the time to code effect lists, the bytes of packed motion, and play on a bad link.

mod derived;
mod race;
#[path = "../../../netproto/tests/netproto/action/rink.rs"]
mod rink;

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput};
use prost::Message as _;
use race::{Race, TICK_RATE};
use rink::Experience;
use wwm_netproto::sim::Conditions;
use wwm_netproto::{
    Client, ClientOptions, ConnectionId, Effect, Motion, MotionDecoder, MotionEncoder, MotionFormat, Packet,
    Payload, Protocol, Server, ServerOptions, Transmit,
};

/// A fight's effects: small numbers, some negative and some zero.
fn effects(count: i32) -> Vec<Effect> {
    let effect = |i: i32| {
        let value = [-12, 0, 340, -1, 25][i as usize % 5];
        Effect::new(1 + i % 7)
            .with_target(i % 8)
            .with_place(i * 37 % 200)
            .with_value(value)
            .with_subtype(i % 3)
    };
    (1..=count).map(effect).collect()
}

fn effect_lists(criterion: &mut Criterion) {
    for count in [1, 10, 100] {
        let mut group = criterion.benchmark_group(format!("encode and decode {count} effects"));
        group.throughput(Throughput::Elements(count as u64));
        let packet: Packet = Packet::new(4000, effects(count), Vec::new());
        let mut bytes = Vec::new();
        group.bench_function("ours", |bencher| {
            bencher.iter(|| {
                bytes.clear();
                black_box(&packet).write(&mut bytes);
                Packet::<Effect>::read(black_box(&bytes)).unwrap()
            });
        });
        let derived = derived::Packet::same_as(&packet);
        group.bench_function("prost", |bencher| {
            bencher.iter(|| {
                bytes.clear();
                black_box(&derived).encode(&mut bytes).unwrap();
                derived::Packet::decode(black_box(&bytes[..])).unwrap()
            });
        });
        group.bench_function("serde_json", |bencher| {
            bencher.iter(|| {
                bytes.clear();
                serde_json::to_writer(&mut bytes, black_box(&(packet.tick, &packet.effects))).unwrap();
                serde_json::from_slice::<(u32, Vec<Effect>)>(black_box(&bytes)).unwrap()
            });
        });
    }
}

struct Racing;

impl Protocol for Racing {
    const VERSION: u32 = 1;
    type State = ();
    type Command = ();
    type Effect = ();
    type Object = ();
    type Input = ();
    type Feedback = ();
}

/// The same numbers to the same precision, with no names.
fn as_json(motion: &Motion) -> Vec<u8> {
    let round =
        |numbers: &[f32], scale: f32| numbers.iter().map(|n| (n * scale).round() / scale).collect::<Vec<_>>();
    let bodies = motion
        .bodies
        .iter()
        .map(|it| [round(&it.position, 1e2), round(&it.velocity, 1e2), round(&it.rotation, 1e3)]);
    serde_json::to_vec(&(motion.tick, bodies.collect::<Vec<_>>())).unwrap()
}

/// Whole messages, as a server sends them to a client for five minutes.
fn report_sizes(balls: usize) {
    let mut server = Server::<Racing>::new(ServerOptions::DEFAULT.with_tick_rate(TICK_RATE as f32));
    let mut client = Client::<Racing>::new([0; 16], ClientOptions::DEFAULT);
    server.connect(Duration::ZERO, ConnectionId(0));
    client.connect();
    let mut race = Race::new(balls);
    let mut sizes = Vec::new();
    let mut json = 0;
    for tick in 0..300 * TICK_RATE {
        let now = Duration::from_secs(tick.into()) / TICK_RATE;
        while let Some(bytes) = client.poll_transmit(now) {
            server.receive(now, ConnectionId(0), &bytes).unwrap();
        }
        let motion = race.step();
        // The handshake goes first, by itself.
        if tick > 0 {
            server.publish_motion(motion);
        }
        for transmit in server.flush(now, |_| ()) {
            let Transmit::Send(_, bytes) = transmit else { panic!("the server closed the connection") };
            client.receive(now, &bytes).unwrap();
            if client.latest_motion().is_some_and(|latest| latest.tick == motion.tick) {
                sizes.push(bytes.len());
                json += as_json(motion).len();
            }
        }
    }
    let count = sizes.len();
    let first = sizes[0];
    let mean = sizes.iter().sum::<usize>() as f64 / count as f64;
    let largest = sizes[1..].iter().max().unwrap();
    println!(
        "{balls} racing, {count} packets: mean {mean:.1} B, largest {largest} B, first {first} B; JSON {} B",
        json / count
    );
}

/// Eight predicting players for two minutes of virtual time, with a mean round trip of 150 ms.
fn report_experience() {
    let link =
        Conditions::PERFECT.with_delay(Duration::from_millis(60)).with_jitter(Duration::from_millis(30));
    for percent in [0_u8, 2, 5] {
        for (name, datagrams) in [("datagrams", true), ("ordered stream", false)] {
            let conditions = link.with_loss(f32::from(percent) / 100.0).with_datagrams(datagrams);
            let Experience { correction, frozen, bytes: [payload, with_headers], response, effects } =
                Experience::measure(conditions, 120, 7);
            println!(
                "{percent}% loss, {name}: answers in {response} frame, p95 correction {correction:.3} D, \
                 {:.2}% of frames frozen, {payload} B/s ({with_headers} with headers), {effects} effects in order",
                100.0 * frozen
            );
        }
    }
}

fn motion_frames(criterion: &mut Criterion) {
    let mut race = Race::new(8);
    let frames: Vec<_> = std::iter::repeat_with(|| race.step().clone()).step_by(6).take(200).collect();
    let format = MotionFormat::DEFAULT.with_tick_rate(TICK_RATE as f32);
    let mut encoder = MotionEncoder::new(format);
    let mut decoder = MotionDecoder::new(format);
    let mut frames = frames.iter().cycle();
    let mut bytes = Vec::new();
    let mut decoded = Motion::default();
    criterion.benchmark_group("encode and decode 8 balls").bench_function("ours", |bencher| {
        bencher.iter(|| {
            bytes.clear();
            encoder.encode(frames.next().unwrap(), &mut bytes);
            decoder.decode(&bytes, black_box(&mut decoded)).unwrap();
        });
    });
}

fn main() {
    report_sizes(1);
    report_sizes(8);
    report_experience();
    let quick = Criterion::default()
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2));
    let mut criterion = quick.configure_from_args();
    effect_lists(&mut criterion);
    motion_frames(&mut criterion);
    criterion.final_summary();
}
