//! Rooms over a simulated network.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::time::Duration;

use glam::{Vec2, Vec3};
use wwm_game_sim::{
    Autopilot, Command, HostedStage, KEY_TILT, LinkState, MazeProtocol, PreparedStage, Role, Room,
    RoomRequest, Session, Skill, State, TICK_RATE,
};
use wwm_netproto::sim::{Conditions, Network};
use wwm_netproto::{ClientOptions, Server, ServerOptions};

use crate::fixture::{built, three_islands};

/// 200 ms there and back, with 30 ms of jitter.
const FAR: Conditions =
    Conditions::PERFECT.with_delay(Duration::from_millis(85)).with_jitter(Duration::from_millis(30));

struct Party {
    net: Network<MazeProtocol>,
    room: Room,
    prepared: Arc<PreparedStage>,
    sessions: Vec<Session>,
    pilots: Vec<Option<Autopilot>>,
    transfers: usize,
    link: Conditions,
    skill: Skill,
}

impl Party {
    /// With this many racers in a race that has begun.
    fn racing(prepared: Arc<PreparedStage>, racers: usize) -> Self {
        Self::racing_over(FAR, prepared, racers)
    }

    fn racing_over(link: Conditions, prepared: Arc<PreparedStage>, racers: usize) -> Self {
        let room =
            Room::new(vec![HostedStage::new(Arc::clone(&prepared), b"texture".into()).unwrap().into()])
                .unwrap();
        let net = Network::new(Server::new(ServerOptions::DEFAULT.with_tick_rate(TICK_RATE as f32)), 7);
        let mut party = Self {
            net,
            room,
            prepared,
            sessions: Vec::new(),
            pilots: Vec::new(),
            transfers: 0,
            link,
            skill: Skill::Safe,
        };
        for _ in 0..racers {
            party.join();
        }
        party.wait(3.0);
        (0..racers).for_each(|index| {
            assert!(party.with(index, |session| session.request(RoomRequest::role(Role::Ready))))
        });
        party.wait(6.0);
        party
    }

    fn join(&mut self) {
        let index = self.net.join(ClientOptions::DEFAULT, self.link);
        self.sessions.push(Session::remote([index as u8; 16], ""));
        self.pilots.push(None);
    }

    fn engage_pilots(&mut self) {
        for (pilot, session) in self.pilots.iter_mut().zip(&self.sessions) {
            *pilot =
                session.lobby().unwrap().seat.map(|seat| {
                    Autopilot::new(Arc::clone(&self.prepared), seat as usize).with_skill(self.skill)
                });
        }
    }

    /// Lends a session its client, which the network holds.
    fn with<T>(&mut self, index: usize, work: impl FnOnce(&mut Session) -> T) -> T {
        std::mem::swap(self.sessions[index].client(), &mut self.net.peers[index].client);
        let result = work(&mut self.sessions[index]);
        std::mem::swap(self.sessions[index].client(), &mut self.net.peers[index].client);
        result
    }

    /// A sixtieth of a second.
    fn frame(&mut self) {
        for _ in 0..2 {
            self.room.step(&mut self.net.server).unwrap();
            self.net.step(Duration::from_secs(1) / TICK_RATE, |client| self.room.snapshot(client)).unwrap();
        }
        for index in 0..self.sessions.len() {
            let now = self.net.now();
            self.with(index, |session| session.advance(now, 0.0)).unwrap();
            if self.sessions[index].take_transfer().is_some() {
                self.transfers += 1;
                self.sessions[index].set_stage(Arc::clone(&self.prepared));
            }
            let session = &self.sessions[index];
            let seen = self.pilots[index].as_mut().zip(session.predicted_state());
            if let Some(command) = seen.and_then(|(pilot, state)| pilot.steer(&state, session.motion())) {
                assert!(self.with(index, |session| session.steer(command)));
            }
        }
    }

    fn wait(&mut self, seconds: f32) {
        for _ in 0..(seconds * 60.0) as u32 {
            self.frame();
        }
    }

    fn state(&self) -> &State {
        self.room.race().unwrap().game().state()
    }

    fn ball(&self, viewer: usize, player: usize) -> Vec3 {
        self.sessions[viewer].motion().bodies[player].position.into()
    }

    fn seat(&self, index: usize) -> usize {
        self.sessions[index].lobby().unwrap().seat.unwrap() as usize
    }

    /// Returns the seconds that it took.
    fn finish(&mut self) -> f32 {
        let frames = (0..60 * 300).take_while(|_| {
            self.frame();
            self.state().end.is_none()
        });
        let seconds = frames.count() as f32 / 60.0;
        self.wait(1.0);
        seconds
    }
}

#[test]
fn the_own_ball_answers_within_a_frame_and_nobody_steers_another() {
    let mut party = Party::racing(three_islands(), 2);
    let own = party.seat(0);
    let other = party.seat(1);
    let before = [party.ball(0, own), party.ball(1, other)];
    party.with(0, |session| session.steer(Command::steer(own, None).with_jump(true)));
    party.frame();
    assert!(party.ball(0, own).y > before[0].y + 0.1, "{}", party.ball(0, own));
    assert!(party.ball(1, own).y < before[0].y + 0.02, "the other player cannot know yet");

    party.with(0, |session| {
        session.request(RoomRequest::Steer(Command::steer(other, Some(Vec2::Y * KEY_TILT))))
    });
    party.wait(0.5);
    assert!(party.ball(1, own).y > 1.5);
    assert!(party.ball(1, other).abs_diff_eq(before[1], 0.02));
}

#[test]
fn the_autopilot_finishes_from_afar_and_its_ball_never_jerks() {
    for link in [FAR, FAR.with_loss(0.05).with_datagrams(true)] {
        finish_without_jerks(Party::racing_over(link, built(3), 1));
    }
}

#[test]
fn ferries_gaps_and_springs_are_predicted() {
    let prepared = Arc::new(PreparedStage::new(&crate::elements::every_element()).unwrap());
    for skill in [Skill::Safe, Skill::Expert] {
        let mut party = Party::racing(Arc::clone(&prepared), 1);
        party.skill = skill;
        finish_without_jerks(party);
    }
}

fn finish_without_jerks(mut party: Party) {
    party.engage_pilots();
    let mut last = party.ball(0, 0);
    for _ in 0..60 * 300 {
        party.frame();
        let ball = party.ball(0, 0);
        let velocity = Vec3::from(party.sessions[0].motion().bodies[0].velocity);
        let jerk = (ball - std::mem::replace(&mut last, ball) - velocity / 60.0).length();
        if party.state().end.is_some() {
            break;
        }
        assert!(jerk < 0.25, "{jerk} at {ball}");
    }
    assert!(party.state().players[0].goal_time.is_some() && party.state().players[0].balls_lost == 0);
}

#[test]
fn eight_racers_a_dropout_and_a_latecomer_agree_on_the_result_in_under_4_kb_a_second() {
    let mut party = Party::racing(built(5), 8);
    party.engage_pilots();
    let sent_before = party.net.peers[0].down.bytes_sent();
    party.wait(3.0);
    party.net.cut(3);
    party.join();
    party.wait(2.0);
    party.net.reconnect(3);
    let seconds = party.finish() + 6.0;

    assert!(party.state().players.iter().any(|player| player.goal_time.is_some()));
    assert!(party.sessions.iter().all(|session| session.state() == Some(party.state())));
    assert_eq!((party.sessions[8].lobby().unwrap().seat, party.transfers), (None, 9));
    let rate = (party.net.peers[0].down.bytes_sent() - sent_before) as f32 / seconds;
    assert!(rate < 4000.0, "{rate} bytes a second");

    party.wait(5.0);
    assert!(party.sessions.iter().all(|session| session.state().is_none()), "the lobby is open again");
}

#[test]
fn silence_is_reported_within_two_seconds_and_so_is_a_lost_seat() {
    let mut party = Party::racing(three_islands(), 1);
    for (seconds_away, meanwhile, afterwards) in
        [(2.0, LinkState::Silent, LinkState::Good), (125.0, LinkState::Expired, LinkState::SeatLost)]
    {
        assert_eq!(party.sessions[0].link_state(), LinkState::Good);
        party.net.cut_silently(0);
        party.wait(seconds_away);
        assert_eq!(party.sessions[0].link_state(), meanwhile);
        party.net.reconnect(0);
        party.wait(0.5);
        assert_eq!(party.sessions[0].link_state(), afterwards);
    }
}

#[test]
fn a_stage_reaches_a_slow_guest_with_progress_and_only_once() {
    let noise = |index: u64| BuildHasherDefault::<DefaultHasher>::default().hash_one(index) as u8;
    let texture: Vec<_> = (0..500_000).map(noise).collect();
    let large = HostedStage::new(three_islands(), texture.clone()).unwrap();
    let small = HostedStage::new(built(3), b"texture".into()).unwrap();
    let mut party = Party::racing_over(FAR.with_bandwidth(Some(20_000)), three_islands(), 0);
    party.room = Room::new(vec![large.into(), small.into()]).unwrap();
    party.join();
    party.wait(15.0);
    assert!((0.3..0.7).contains(&party.with(0, |session| session.download_fraction()).unwrap()));
    party.net.reconnect(0);
    while party.transfers == 0 {
        party.frame();
        assert!(
            party.sessions[0].link_state() == LinkState::Good && party.net.now() < Duration::from_secs(45)
        );
    }
    for _ in 0..2 {
        party.with(0, |session| session.request(RoomRequest::Turn(1)));
        party.wait(3.0);
    }
    assert_eq!(party.transfers, 3);
    assert!(party.net.peers[0].down.bytes_sent() < 570_000);
}
