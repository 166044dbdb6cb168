use std::time::Duration;

use glam::Vec2;
use wwm_game_sim::{Autopilot, Command, Host, KEY_TILT, MazeProtocol, Mode, Setup, State, TICK_RATE};
use wwm_netproto::sim::{Conditions, Network};
use wwm_netproto::{ClientOptions, Cue, Server, ServerEvent, ServerOptions};

use crate::table::three_islands;

#[test]
fn clients_steer_only_their_own_ball_and_agree_on_the_result() {
    let course = three_islands();
    let mut host = Host::new(course.clone(), &Setup::new(Mode::Race, ["", ""])).unwrap();
    let server = Server::<MazeProtocol>::new(ServerOptions::DEFAULT.with_tick_rate(TICK_RATE as f32));
    let mut net = Network::new(server, 7);
    let link = Conditions::PERFECT.with_delay(Duration::from_millis(20));
    let [driver, spectator] = [0, 1].map(|_| net.join(ClientOptions::DEFAULT, link));
    let (mut pilot, mut states) = (Autopilot::new(course, 1), [State::default(), State::default()]);
    let theft = Command { jump: true, ..Command::steer(0, Some(Vec2::Y * KEY_TILT)) };

    let mut free_seats = Some(1..2);

    for tick in 0..60 * TICK_RATE {
        while let Some(event) = net.server.poll_event() {
            if let ServerEvent::Joined { client, .. } = event
                && let Some(players) = free_seats.take()
            {
                host.seat(client, players);
            }
            host.handle(&event);
        }
        host.step(&mut net.server).unwrap();
        net.step(Duration::from_secs(1) / TICK_RATE, |_| host.game().state().clone()).unwrap();
        if tick == 300 {
            net.reconnect(spectator);
        }
        let now = net.now();
        for (peer, state) in net.peers.iter_mut().zip(&mut states) {
            while let Some(cue) = peer.client.poll(now) {
                match cue {
                    Cue::Snapshot(snapshot) => *state = snapshot,
                    Cue::Start(playing) => state.apply(playing.effect()),
                    _ => {}
                }
            }
            peer.client.send(&theft).unwrap();
        }
        let client = &mut net.peers[driver].client;
        if let Some(command) = client.latest_motion().and_then(|motion| pilot.steer(&states[driver], motion))
        {
            client.send(&command).unwrap();
        }
    }
    let result = host.game().state();
    assert!(result.end.is_some() && result.players[1].goal_time.is_some() && !result.players[0].power);
    assert_eq!([&states[0], &states[1]], [result, result]);
}
