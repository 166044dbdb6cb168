//! Prediction, datagrams and downloads, through the link simulator.

mod download;
mod frames;
mod rink;

use proptest::prelude::*;
use rink::{Experience, Session, Stick, distance};
use wwm_netproto::sim::Conditions;

use crate::{ms, seeded};

const BAD: Conditions = Conditions::PERFECT.with_delay(ms(60)).with_jitter(ms(30)).with_loss(0.05);

fn run(session: &mut Session, frames: u32) {
    for _ in 0..frames {
        session.steer_about();
        session.frame();
    }
}

#[test]
fn play_is_smooth_at_five_percent_loss() {
    let datagrams = Experience::measure(BAD.with_datagrams(true), 30, 1);
    let stream = Experience::measure(BAD, 30, 1);
    assert!(datagrams.correction <= 0.1 && datagrams.frozen < 0.01, "{datagrams:?}");
    assert!(datagrams.response == 1 && datagrams.bytes[0] < 4000 && datagrams.effects > 100, "{datagrams:?}");
    assert!(stream.correction <= 0.1 && stream.response == 1, "{stream:?}");
}

#[test]
fn a_bump_is_felt_at_once_if_the_other_ball_is_predicted() {
    for predicts_others in [true, false] {
        let mut session = Session::new(2, Conditions::PERFECT.with_delay(ms(100)).with_datagrams(true), 2);
        session.players[0].local.predicts_others = predicts_others;
        session.settle();
        session.players[0].stick = Stick { x: 100, z: 0 };
        let own = session.players[0].local.own;
        let mut worst: f32 = 0.0;
        for _ in 0..80 {
            session.frame();
            worst = worst.max(session.players[0].predictor.correction(own).unwrap_or(0.0));
        }
        assert!(session.rink.touched.contains_key(&own));
        assert!(if predicts_others { worst < 0.1 } else { worst > 1.0 }, "{worst}");
    }
}

#[test]
fn a_correction_glides() {
    let mut session = Session::new(1, Conditions::PERFECT.with_delay(ms(50)), 2);
    session.settle();
    session.rink.balls[0].position[2] += 2.0;
    for _ in 0..60 {
        let before = session.players[0].shown.bodies().next().unwrap();
        session.frame();
        assert!(distance(&before, &session.players[0].shown.bodies().next().unwrap()) < 0.3);
    }
    assert!(distance(&session.rink.balls[0], &session.players[0].shown.bodies().next().unwrap()) < 0.01);
}

#[test]
fn both_ends_fall_back_to_the_stream_and_return_to_datagrams() {
    let link = Conditions::PERFECT.with_delay(ms(40));
    let mut session = Session::new(1, link.with_datagrams(true), 3);
    for (up, down) in [(true, true), (true, false), (true, true), (false, true), (true, true)] {
        session.net.peers[0].up.set_conditions(link.with_datagrams(up));
        session.net.peers[0].down.set_conditions(link.with_datagrams(down));
        run(&mut session, 150);
        let now = session.net.now();
        let client = &session.net.peers[0].client;
        assert_eq!(client.uses_datagrams(now), up && down);
        assert_eq!(session.net.server.uses_datagrams(now, client.id().unwrap()), up && down);
        assert!(session.tick - client.latest_frame().unwrap().tick() < 14);
        assert!((client.server_tick(now).unwrap() - f64::from(session.tick)).abs() < 3.0);
    }
}

#[test]
fn prediction_starts_again_with_a_new_timeline() {
    let mut session = Session::new(1, BAD.with_datagrams(true), 4);
    run(&mut session, 300);
    session.tick = 0;
    session.players[0].stick = Stick { x: 50, z: 0 };
    for _ in 0..120 {
        session.frame();
    }
    assert!((session.tick..session.tick + 40).contains(&session.players[0].predictor.tick().unwrap()));
    assert!(session.rink.balls[0].velocity[0] > 0.0 || session.rink.balls[0].position[0] > 29.0);
}

#[derive(Clone, Debug)]
enum Fault {
    Link(Conditions),
    Reconnect,
    Outage,
}

fn fault() -> impl Strategy<Value = Fault> {
    let chances = (0.0..0.5_f32, 0.0..0.5_f32, 0.0..0.5_f32);
    let link =
        (0..250_u64, 0..150_u64, chances, prop::option::of(1000..50_000_u32), prop::bool::weighted(0.7));
    let link = link.prop_map(|(delay, jitter, (loss, duplication, reordering), bandwidth, datagrams)| {
        let timing =
            Conditions::PERFECT.with_delay(ms(delay)).with_jitter(ms(jitter)).with_bandwidth(bandwidth);
        Fault::Link(
            timing
                .with_loss(loss)
                .with_duplication(duplication)
                .with_reordering(reordering)
                .with_datagrams(datagrams),
        )
    });
    prop_oneof![5 => link, 1 => Just(Fault::Reconnect), 1 => Just(Fault::Outage)]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: seeded().cases / 8, ..seeded() })]

    #[test]
    fn every_screen_converges_after_any_schedule_of_faults(
        schedule in prop::collection::vec((0..3_usize, fault(), 1..90_u32), 1..12),
        datagrams: bool,
        seed: u64,
    ) {
        let mut session = Session::new(3, BAD.with_datagrams(true), seed);
        session.players[0].local.predicts_others = true;
        for (index, fault, frames) in schedule {
            match fault {
                Fault::Link(conditions) => session.net.set_conditions(index, conditions),
                Fault::Reconnect => session.net.reconnect(index),
                Fault::Outage => session.net.cut_silently(index),
            }
            run(&mut session, frames);
        }
        // The links recover, and a client that has given its connection up opens another.
        for _ in 0..2 {
            for index in 0..3 {
                session.net.set_conditions(index, Conditions::PERFECT.with_delay(ms(30)).with_datagrams(datagrams));
                if *session.net.peers[index].client.status() == wwm_netproto::Status::Disconnected {
                    session.net.reconnect(index);
                }
            }
            session.settle();
        }
        for player in &session.players {
            prop_assert!(session.effects - player.effects <= 1);
            prop_assert_eq!(player.shown.bodies().len(), 3);
            for ball in &session.rink.balls {
                prop_assert!(distance(ball, &player.shown.body(ball.id).unwrap()) < 0.02);
            }
        }
    }
}
