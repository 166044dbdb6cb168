use std::time::Duration;

use proptest::prelude::*;
use wwm_netproto::sim::{Conditions, Network};
use wwm_netproto::{
    Body, ClientOptions, Interpolator, Motion, MotionBuffer, MotionDecoder, MotionEncoder, MotionFormat,
    Server, ServerOptions,
};

use crate::{History, Ledger, ms, seeded};

/// A ball on a circle of radius 10, at 15 units a second, turning 20 radians a second.
fn circling(tick: u32) -> Motion {
    let seconds = tick as f32 / 120.0;
    let (sin, cos) = (1.5 * seconds).sin_cos();
    let (half_sin, half_cos) = (10.0 * seconds).sin_cos();
    let position = [10.0 * cos, 0.0, 10.0 * sin];
    let velocity = [-15.0 * sin, 0.0, 15.0 * cos];
    Motion {
        tick,
        bodies: vec![Body { position, velocity, rotation: [half_sin, 0.0, 0.0, half_cos] }],
        values: vec![],
    }
}

fn degrees_between(a: [f32; 4], b: [f32; 4]) -> f64 {
    let dot =
        |a: [f32; 4], b: [f32; 4]| a.iter().zip(b).map(|(&a, b)| f64::from(a) * f64::from(b)).sum::<f64>();
    2.0 * (dot(a, b).abs() / (dot(a, a) * dot(b, b)).sqrt()).min(1.0).acos().to_degrees()
}

fn frame(number: impl Strategy<Value = f32> + Clone) -> impl Strategy<Value = Motion> {
    let vector = prop::array::uniform3(number.clone());
    let body = (vector.clone(), vector, prop::array::uniform4(number.clone()))
        .prop_map(|(position, velocity, rotation)| Body { position, velocity, rotation });
    (any::<u32>(), prop::collection::vec(body, 0..5), prop::collection::vec(number, 0..5))
        .prop_map(|(tick, bodies, values)| Motion { tick, bodies, values })
}

fn round_trip(frames: &[Motion]) -> Vec<Motion> {
    let mut encoder = MotionEncoder::new(MotionFormat::DEFAULT);
    let mut decoder = MotionDecoder::new(MotionFormat::DEFAULT);
    let pass = |frame| {
        let mut bytes = Vec::new();
        let mut decoded = Motion::default();
        encoder.encode(frame, &mut bytes);
        decoder.decode(&bytes, &mut decoded).unwrap();
        decoded
    };
    frames.iter().map(pass).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn frames_arrive_within_half_a_step_and_a_degree(frames in prop::collection::vec(frame(-900.0..900f32), 1..20)) {
        for (sent, got) in frames.iter().zip(round_trip(&frames)) {
            let numbers = |motion: &Motion| -> Vec<f32> {
                let bodies = motion.bodies.iter().flat_map(|body| [body.position, body.velocity]).flatten();
                bodies.chain(motion.values.iter().copied()).collect()
            };
            prop_assert_eq!((sent.tick, sent.bodies.len(), sent.values.len()), (got.tick, got.bodies.len(), got.values.len()));
            prop_assert!(numbers(sent).iter().zip(numbers(&got)).all(|(a, b)| (a - b).abs() < 0.0051));
            prop_assert!(sent.bodies.iter().zip(&got.bodies).all(|(a, b)| degrees_between(a.rotation, b.rotation) < 0.6));
        }
    }

    #[test]
    fn wild_numbers_do_not_spoil_later_frames(mut frames in prop::collection::vec(frame(prop::num::f32::ANY), 1..8)) {
        frames.push(circling(0));
        prop_assert_eq!(round_trip(&frames).pop(), round_trip(&[circling(0)]).pop());
    }
}

#[test]
fn a_steady_stream_allocates_nothing_and_rest_costs_a_bit() {
    let mut encoder = MotionEncoder::new(MotionFormat::DEFAULT);
    let mut decoder = MotionDecoder::new(MotionFormat::DEFAULT);
    let mut bytes = Vec::new();
    let mut got = Motion::default();
    let mut still = Motion { tick: 0, bodies: vec![circling(9).bodies[0]; 8], values: vec![3.0; 40] };
    let mut pass = || {
        still.tick += 3;
        bytes.clear();
        encoder.encode(&still, &mut bytes);
        decoder.decode(&bytes, &mut got).unwrap();
    };
    pass();
    assert_eq!(allocation_counter::measure(pass).count_total, 0);
    assert_eq!(bytes.len(), 2);
}

#[test]
fn the_jitter_buffer_turns_a_bad_link_into_smooth_motion() {
    let jittery = Conditions::PERFECT.with_delay(ms(100)).with_jitter(ms(30));
    for (conditions, most_lag) in [(jittery, 200), (Conditions::PERFECT.with_clump(ms(300)), 400)] {
        let mut net = Network::new(Server::<Ledger>::new(ServerOptions::DEFAULT.with_tick_rate(120.0)), 5);
        net.join(ClientOptions::DEFAULT, conditions);
        let (mut last, mut stutters) = ([0.0; 3], 0);
        for tick in 0..2400 {
            net.server.publish_motion(&circling(tick));
            net.step(Duration::from_secs(1) / 120, |_| History::default()).unwrap();
            let now = net.now();
            let Some(shown) = net.peers[0].client.motion(now) else { continue };
            let Body { position: [x, y, z], rotation, .. } = shown.bodies[0];
            let speed = (x - last[0]).hypot(z - last[2]) * 120.0;
            last = [x, y, z];
            if tick > 600 {
                assert!((x.hypot(z) - 10.0).abs() < 0.02 && (tick - shown.tick) * 1000 / 120 < most_lag);
                assert!(degrees_between(rotation, circling(shown.tick).bodies[0].rotation) < 11.0);
                stutters += usize::from((speed - 15.0).abs() > 3.0);
            }
        }
        assert!(stutters < 36, "{stutters} of 1800 frames stuttered under {conditions:?}");
        assert!(net.peers[0].down.bytes_sent() < 20 * 400);
    }
}

#[test]
fn a_teleport_jumps_and_a_new_timeline_starts_at_once() {
    let at = |tick, x| Motion {
        tick,
        bodies: vec![Body { position: [x, 0.0, 0.0], ..Body::default() }],
        values: vec![x],
    };
    let mut buffer = MotionBuffer::new(10.0);
    buffer.push(ms(1000), &at(10, 0.0));
    buffer.push(ms(1100), &at(11, 50.0));
    let between = buffer.sample(ms(1150)).unwrap();
    assert!(between.bodies[0].position[0] == 0.0 && (between.values[0] - 25.0).abs() < 1e-3);
    assert_eq!(buffer.sample(ms(5000)), Some(&at(11, 50.0)));
    buffer.push(ms(5000), &at(0, 7.0));
    assert_eq!(buffer.sample(ms(5000)), Some(&at(0, 7.0)));
}

#[test]
fn a_removal_does_not_blend_two_bodies() {
    let at = |tick, places: &[f32]| Motion {
        tick,
        bodies: places.iter().map(|&x| Body { position: [x, 0.0, 0.0], ..Body::default() }).collect(),
        values: vec![],
    };
    let mut shown = Motion::default();
    Interpolator::new(60.0).blend(&at(0, &[0.0, 1.5]), &at(4, &[1.5]), 2.0, &mut shown);
    assert_eq!(shown, at(2, &[0.0, 1.5]));
    Interpolator::new(60.0).blend(&at(0, &[0.0]), &at(4, &[1.5]), 2.0, &mut shown);
    assert_eq!(shown, at(2, &[0.75]));
}
