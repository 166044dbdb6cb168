//! Effects and motion on one timeline.

use std::time::Duration;

use wwm_netproto::sim::{Conditions, Network};
use wwm_netproto::{ClientOptions, Cue, Motion, Server, ServerOptions};

use crate::{History, Ledger, ms, value};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 120);

fn network(follows: bool) -> Network<Ledger> {
    let mut net = Network::new(Server::new(ServerOptions::DEFAULT.with_tick_rate(120.0)), 3);
    let conditions = Conditions::PERFECT.with_delay(ms(75)).with_jitter(ms(30));
    net.join(ClientOptions::DEFAULT.with_effects_follow_motion(follows), conditions);
    net
}

/// Lets a tick pass, and returns the values of the effects that began.
fn step(net: &mut Network<Ledger>) -> Vec<i32> {
    net.step(TICK, |_| History::default()).unwrap();
    let now = net.now();
    let mut begun = Vec::new();
    while let Some(cue) = net.peers[0].client.poll(now) {
        if let Cue::Start(playing) = cue {
            assert!(!playing.is_skipped());
            begun.push(playing.effect().value);
        }
    }
    begun
}

#[test]
fn effects_play_at_the_tick_that_motion_shows() {
    for (follows, allowed_leads) in [(true, -1..=0), (false, 1..=20)] {
        let mut net = network(follows);
        let mut played = Vec::new();
        for tick in 0..1200 {
            net.server.publish_motion(&Motion { tick, ..Motion::default() });
            if (240..1100).contains(&tick) && tick % 7 == 0 {
                net.server.publish(tick, &[value(tick as i32)]);
            }
            for happened in step(&mut net) {
                let now = net.now();
                let lead = happened - net.peers[0].client.motion(now).unwrap().tick as i32;
                assert!(allowed_leads.contains(&lead), "{lead} ticks ahead");
                played.push(happened);
            }
        }
        assert!(played.into_iter().eq((240..1100).filter(|tick| tick % 7 == 0)));
    }
}

#[test]
fn effects_do_not_wait_for_a_tick_that_never_comes() {
    for (begins_anew, most_ticks) in [(true, 30), (false, 140)] {
        let mut net = network(true);
        for tick in 0..240 {
            net.server.publish_motion(&Motion { tick, ..Motion::default() });
            step(&mut net);
        }
        net.server.publish(250, &[value(1)]);
        step(&mut net);
        if begins_anew {
            net.server.publish_motion(&Motion::default());
        }
        assert!((0..most_ticks).any(|_| step(&mut net) == [1]));
    }
}

#[test]
fn a_client_knows_of_silence_and_of_a_lost_session() {
    let mut net = network(false);
    for _ in 0..600 {
        step(&mut net);
        assert!(net.peers[0].client.silence(net.now()) < ms(1100));
    }
    for (ticks_away, sessions_lost) in [(240, 0), (130 * 120, 1)] {
        net.cut_silently(0);
        for _ in 0..ticks_away {
            step(&mut net);
        }
        assert!(net.peers[0].client.silence(net.now()) > ms(1990));
        net.reconnect(0);
        for _ in 0..60 {
            step(&mut net);
        }
        assert_eq!(net.peers[0].client.sessions_lost(), sessions_lost);
    }
}
