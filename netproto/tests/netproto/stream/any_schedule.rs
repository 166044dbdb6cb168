use proptest::prelude::*;
use wwm_netproto::sim::Conditions;
use wwm_netproto::{Client, ClientOptions, Effect, ServerOptions, Status};

use super::{Screen, World, view};
use crate::{ms, seeded};

#[derive(Clone, Copy, Debug)]
enum Action {
    Wait(u64),
    Happen(Effect),
    Command,
    Join(Conditions),
    Cut,
    CutSilently,
    Reconnect,
    Reload,
}

fn action() -> impl Strategy<Value = Action> {
    let conditions =
        (0..200u64, 0..200u64, prop_oneof![Just(0), Just(500u64)]).prop_map(|(delay, jitter, clump)| {
            Conditions::PERFECT.with_delay(ms(delay)).with_jitter(ms(jitter)).with_clump(ms(clump))
        });
    let effect = (0..3, 0..400, 0..4).prop_map(|(target, place, subtype)| Effect {
        target,
        place,
        subtype,
        ..Effect::default()
    });
    prop_oneof![
        12 => (1..300u64).prop_map(Action::Wait),
        8 => effect.prop_map(Action::Happen),
        8 => Just(Action::Command),
        1 => conditions.prop_map(Action::Join),
        1 => Just(Action::Cut),
        1 => Just(Action::CutSilently),
        3 => Just(Action::Reconnect),
        1 => Just(Action::Reload),
    ]
}

/// At every moment, each client's state is one that the server has been in.
fn assert_consistent(world: &World) {
    for (peer, screen) in world.net.peers.iter().zip(&world.screens) {
        if let Some(id) = peer.client.id() {
            assert!(view(&world.effects, id).values.starts_with(&screen.values));
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_client_ends_in_the_servers_state_and_every_command_counts_once(
        schedule in prop::collection::vec((action(), any::<prop::sample::Index>()), 0..250),
        backlog in prop_oneof![Just(150), Just(1 << 20)],
        window in prop_oneof![Just(1), Just(1 << 16)],
        seed: u64,
    ) {
        let mut world = World::new(ServerOptions::DEFAULT.with_backlog(backlog).with_window(window), seed);
        world.join(Conditions::PERFECT.with_delay(ms(30)).with_jitter(ms(60)));
        // Each client's commands, and those that a reload may have taken with it.
        let (mut given, mut forgotten) = (vec![Vec::new(); 256], Vec::new());
        for (number, (action, who)) in (1..).zip(schedule) {
            let who = who.index(world.screens.len());
            match action {
                Action::Wait(milliseconds) => world.step(ms(milliseconds)),
                Action::Happen(effect) => world.happen(effect.with_value(number)),
                Action::Command => {
                    world.net.peers[who].client.send(&crate::value(number)).unwrap();
                    given[who].push(number);
                }
                Action::Join(conditions) => _ = world.join(conditions),
                Action::Cut => world.net.cut(who),
                Action::CutSilently => world.net.cut_silently(who),
                Action::Reconnect => world.net.reconnect(who),
                Action::Reload => {
                    let client = &mut world.net.peers[who].client;
                    forgotten.extend(given[who].iter().rev().take(client.pending()).copied());
                    *client = Client::new((who as u128).to_le_bytes(), ClientOptions::DEFAULT);
                    world.screens[who] = Screen::default();
                    world.net.reconnect(who);
                }
            }
            assert_consistent(&world);
            prop_assert!(world.net.server.clients().all(|client| world.net.server.backlog(client) <= backlog));
        }

        for _ in 0..1000 {
            for who in 0..world.screens.len() {
                if *world.net.peers[who].client.status() == Status::Disconnected {
                    world.net.reconnect(who);
                }
            }
            world.step(ms(250));
        }
        for ((peer, screen), given) in world.net.peers.iter().zip(&world.screens).zip(&given) {
            prop_assert_eq!(&screen.values, &view(&world.effects, peer.client.id().unwrap()).values);
            prop_assert_eq!((peer.client.pending(), peer.client.commands_in_doubt()), (0, 0));
            let applied: Vec<_> = world.effects.iter().map(|it| it.value).filter(|it| given.contains(it)).collect();
            prop_assert!(applied.is_sorted_by(|a, b| a < b), "repeated or out of order: {applied:?}");
            prop_assert!(given.iter().all(|command| applied.contains(command) || forgotten.contains(command)));
        }
    }
}
