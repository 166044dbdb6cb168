use wwm_netproto::sim::Conditions;
use wwm_netproto::{
    Client, ClientId, ClientOptions, ConnectionId, Effect, Effects, MAX_COMMAND, MAX_PACKET_ITEMS, Motion,
    Packet, Payload, Protocol, Refusal, SendError, Server, ServerOptions, Status, Transmit,
};

use super::World;
use crate::{BLOCKS, Ledger, REPORTS, ms, value};

fn connected(options: ServerOptions) -> World {
    let mut world = World::new(options, 1);
    world.join(Conditions::PERFECT.with_delay(ms(20)));
    world.run(200);
    world
}

#[test]
fn zero_fields_cost_nothing_and_small_negative_values_stay_small() {
    assert!(Effect::default().to_bytes().is_empty());
    assert_eq!(Effect::new(3).with_value(-5).to_bytes(), [0x08, 3, 0x20, 9]);
}

#[test]
fn empty_lists_allocate_nothing_and_chaining_keeps_the_order() {
    let chain = || assert!((Effects::<Effect>::new().then(Effects::new()) + Effects::new()).is_empty());
    assert_eq!(allocation_counter::measure(chain).count_total, 0);
    let list: Effects =
        [Effects::from(value(1)), Effects::new(), Effects::from(value(2)) + value(3)].into_iter().collect();
    assert_eq!(*list, [1, 2, 3].map(value));
}

#[test]
fn a_packet_is_the_message_that_the_proto_file_describes() {
    #[derive(PartialEq, prost::Message)]
    struct Generated {
        #[prost(uint32, tag = "1")]
        tick: u32,
        #[prost(message, repeated, tag = "2")]
        effects: Vec<Effect>,
        #[prost(message, repeated, tag = "3")]
        objects: Vec<String>,
        #[prost(string, tag = "40")]
        from_the_future: String,
    }
    let packet = Packet::new(300, vec![value(-1), Effect::default()], vec!["long".repeat(5000)]);
    let effects = packet.effects.clone();
    let objects = packet.objects.clone();
    let mut generated = Generated { tick: 300, effects, objects, from_the_future: String::new() };
    assert_eq!(packet.to_bytes(), generated.to_bytes());
    generated.from_the_future = "passed over".into();
    assert_eq!(Packet::read(&generated.to_bytes()), Ok(packet));
}

#[test]
fn a_returning_client_gets_what_it_missed_or_else_a_snapshot() {
    for (missed, snapshots) in [(3, 1), (100, 2)] {
        let mut world = connected(ServerOptions::DEFAULT.with_backlog(1000));
        world.net.cut(0);
        for number in 0..missed {
            world.happen(value(number));
        }
        world.net.reconnect(0);
        world.run(200);
        assert_eq!((world.screens[0].values.len(), world.screens[0].snapshots), (missed as usize, snapshots));
        assert_eq!(world.log, ["Joined(0)", "Disconnected(0)", "Reconnected(0)"]);
    }
}

#[test]
fn a_client_that_stops_reading_costs_bounded_memory_and_holds_nobody_up() {
    let mut world = World::new(ServerOptions::DEFAULT.with_backlog(8000).with_window(2000), 1);
    let slow = world.join(Conditions::PERFECT);
    let quick = world.join(Conditions::PERFECT);
    world.run(100);
    world.net.peers[slow].up = wwm_netproto::sim::Pipe::new(Conditions::PERFECT.with_delay(ms(60_000)), 0);
    for tick in 0..1000 {
        world.happen(value(tick));
        world.net.server.publish_motion(&Motion {
            tick: tick as u32,
            values: vec![tick as f32],
            ..Motion::default()
        });
        world.step(ms(10));
        assert_eq!(world.screens[quick].values.len(), tick as usize + 1);
        assert!(world.net.server.backlog(ClientId(0)) <= 8000);
    }
    assert!(world.net.peers[slow].down.bytes_sent() < 2000);
}

#[test]
fn motion_overtakes_effects_and_the_newest_input_wins() {
    let mut world = connected(ServerOptions::DEFAULT.with_window(1));
    for number in 0..50 {
        world.happen(value(number).with_place(1000).with_subtype(BLOCKS));
    }
    for tick in 1..=3 {
        world.net.server.publish_motion(&Motion { tick, ..Motion::default() });
        world.net.server.set_feedback(ClientId(0), &value(tick as i32));
        world.net.peers[0].client.set_input(&value(tick as i32)).unwrap();
    }
    world.run(20);
    let client = &mut world.net.peers[0].client;
    assert_eq!((client.latest_motion().unwrap().tick, client.take_feedback()), (3, Some(value(3))));
    assert_eq!(world.log, ["Joined(0)", "Input 3"]);
    assert_eq!(world.screens[0].values, [0]);
}

#[test]
fn a_local_link_shows_every_tick_and_a_command_within_two_frames() {
    let mut world = World::new(ServerOptions::LOCAL.with_tick_rate(120.0), 1);
    world.screens.push(Default::default());
    world.net.join(ClientOptions::LOCAL, Conditions::PERFECT);
    world.run(20);
    for tick in 0..5000 {
        world.net.server.publish_motion(&Motion { tick, ..Motion::default() });
        world.net.peers[0].client.send(&value(1)).unwrap();
        world.step(ms(8));
        let now = world.net.now();
        assert_eq!(world.net.peers[0].client.motion(now).unwrap().tick, tick);
        assert_eq!(world.screens[0].values.len(), tick as usize);
    }
}

#[test]
fn the_server_hears_when_an_animation_has_ended_and_the_client_knows_the_round_trip() {
    let mut world = connected(ServerOptions::DEFAULT);
    world.happen(value(9).with_place(500).with_subtype(REPORTS));
    world.run(500);
    assert_eq!(world.log, ["Joined(0)"]);
    world.run(60);
    assert_eq!(world.log, ["Joined(0)", "Finished 1 9"]);
    assert_eq!(world.net.peers[0].client.round_trip(), Some(ms(40)));
}

#[test]
fn a_silent_client_times_out_then_expires_and_its_unconfirmed_command_is_not_repeated() {
    let mut world = connected(ServerOptions::DEFAULT);
    world.net.peers[0].client.send(&value(1)).unwrap();
    world.run(20);
    world.net.cut_silently(0);
    world.run(7000);
    assert_eq!(*world.net.peers[0].client.status(), Status::Disconnected);
    world.net.peers[0].client.send(&value(2)).unwrap();
    world.run(120_000);
    world.net.reconnect(0);
    world.run(200);
    assert_eq!(world.log, ["Joined(0)", "Disconnected(0)", "Left(0)", "Joined(1)"]);
    assert_eq!((&world.screens[0].values, world.net.peers[0].client.commands_in_doubt()), (&vec![1, 2], 1));
}

#[test]
fn refusals_say_why() {
    let mut world = connected(ServerOptions::DEFAULT.with_max_clients(1));
    let status = |world: &mut World, index: usize| {
        world.run(200);
        world.net.peers[index].client.status().clone()
    };
    let late = world.join(Conditions::PERFECT);
    assert_eq!(status(&mut world, late), Status::Refused(Refusal::Full));
    let twin = world.net.add(Client::new([0; 16], ClientOptions::DEFAULT), Conditions::PERFECT);
    assert_eq!(status(&mut world, 0), Status::Refused(Refusal::Replaced));
    world.net.server.dismiss(ClientId(0), "The match is over");
    assert_eq!(status(&mut world, twin), Status::Refused(Refusal::Dismissed("The match is over".into())));
}

#[test]
fn leaving_delivers_the_last_commands_first() {
    let mut world = connected(ServerOptions::DEFAULT);
    for number in 0..4000 {
        world.net.peers[0].client.send(&value(number)).unwrap();
    }
    world.net.peers[0].client.leave();
    world.run(100);
    assert_eq!((world.effects.len(), world.log.last().unwrap().as_str()), (4000, "Left(0)"));
}

#[test]
fn a_packet_beyond_the_limit_becomes_a_snapshot() {
    let mut world = connected(ServerOptions::DEFAULT.with_backlog(usize::MAX));
    world.effects = vec![value(1); MAX_PACKET_ITEMS + 1];
    world.net.server.publish(1, &world.effects);
    world.run(100);
    assert_eq!((world.screens[0].values.len(), world.screens[0].snapshots), (MAX_PACKET_ITEMS + 1, 2));
}

struct Newer;

impl Protocol for Newer {
    const VERSION: u32 = 4;
    type State = ();
    type Command = String;
    type Effect = ();
    type Object = ();
    type Input = ();
    type Feedback = ();
}

#[test]
fn different_versions_refuse_each_other() {
    let mut server = Server::<Ledger>::new(ServerOptions::DEFAULT);
    let mut client = Client::<Newer>::new([1; 16], ClientOptions::DEFAULT);
    client.connect();
    server.connect(ms(0), ConnectionId(0));
    server.receive(ms(0), ConnectionId(0), &client.poll_transmit(ms(0)).unwrap()).unwrap();
    let sent: Vec<_> = server.flush(ms(0), |_| unreachable!()).collect();
    let [Transmit::Send(_, refusal), Transmit::Close(_)] = &sent[..] else { panic!("{sent:?}") };
    client.receive(ms(0), refusal).unwrap();
    assert!(matches!(client.status(), Status::Refused(Refusal::Version(why)) if why.contains("version 3")));
}

#[test]
fn commands_are_bounded_in_size_and_number() {
    let mut client = Client::<Newer>::new([1; 16], ClientOptions::DEFAULT.with_max_pending(1));
    assert!(matches!(client.send(&"x".repeat(MAX_COMMAND)), Err(SendError::TooLarge(_))));
    assert_eq!([client.send(&String::new()), client.send(&String::new())], [Ok(()), Err(SendError::Backlog)]);
}

#[cfg(feature = "serde")]
#[test]
fn serde_types_travel_too() {
    use wwm_netproto::Serde;

    #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    enum Move {
        Pass,
        Play { card: u8, words: String },
    }
    let moves = vec![Serde(Move::Pass), Serde(Move::Play { card: 7, words: "snap".into() })];
    let packet = Packet::new(1, moves, vec![Serde(vec![(1u8, -2.5f32)])]);
    assert_eq!(Packet::read(&packet.to_bytes()), Ok(packet));
    assert!(Serde::<Move>::read(&[0, 0]).is_err());
    assert!(Serde::<Vec<u64>>::read(&[0xff, 0xff, 0xff, 0xff, 0x0f]).is_err());
}

#[test]
fn a_transferred_client_keeps_its_connection_and_its_commands() {
    use wwm_netproto::{Client, Server, ServerEvent};

    let mut world = World::new(ServerOptions::DEFAULT, 1);
    world.join(Conditions::PERFECT);
    world.run(50);
    let mover = world.join(Conditions::PERFECT.with_delay(ms(40)));
    world.run(200);
    world.net.peers[mover].client.send(&value(7)).unwrap();
    world.run(10);

    let mut full = Server::new(ServerOptions::DEFAULT.with_max_clients(0));
    assert_eq!(world.net.server.transfer(ClientId(1), &mut full, Vec::new()), None);
    let mut other = Server::new(ServerOptions::DEFAULT);
    assert_eq!(world.net.server.transfer(ClientId(1), &mut other, b"moved".into()).unwrap().0, ClientId(0));
    assert!(matches!(world.net.server.poll_event(), Some(ServerEvent::Left(ClientId(1)))));
    let mut reloaded = Client::<crate::Ledger>::new((mover as u128).to_le_bytes(), ClientOptions::DEFAULT);
    reloaded.connect();
    let hello = reloaded.poll_transmit(ms(0)).unwrap();
    assert_eq!(
        [&world.net.server, &other].map(|server| server.session_for(&hello)),
        [None, Some(ClientId(0))]
    );

    world.net.server = other;
    world.run(200);
    assert_eq!((world.screens[mover].snapshots, &world.screens[mover].values[..]), (2, &[7][..]));
    assert_eq!(world.net.peers[mover].client.id(), Some(ClientId(0)));
}
