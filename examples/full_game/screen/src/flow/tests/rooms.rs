//! The flow in a host's rooms, 40 ms away.

use wwm_game_sim::{HostedStage, Phase, Role, RoomRequest, RoomServer, Session, StageTransfer, TICK_RATE};
use wwm_netproto::{Client, ConnectionId, Transmit};

use super::*;
use crate::view::way_to_goal;

const DELAY: Duration = Duration::from_millis(40);

/// A stage's texture is only its index.
pub(super) fn unpack(transfer: &StageTransfer) -> Arc<LoadedStage> {
    Arc::clone(&STAGES[usize::from(transfer.texture[0])])
}

/// A room server, its other guests, and the messages on their way. The screen's connection comes after the guests'.
pub(super) struct Host {
    rooms: RoomServer,
    now: Duration,
    guests: Vec<Session>,
    stages: Vec<Arc<HostedStage>>,
    /// What the screen's link holds.
    code: &'static str,
    /// Each with its time of arrival, its connection and whether it goes to the server.
    messages: VecDeque<(Duration, usize, bool, Vec<u8>)>,
}

impl Host {
    pub(super) fn admit(&mut self, screen: &mut Screen, kind: RoomKind) {
        screen.join_room([99; 16], kind);
        screen.room_client().unwrap().connect();
        self.rooms.connect(self.now, ConnectionId(self.guests.len() as u64), self.code);
    }

    pub(super) fn advance(&mut self, until: Duration, screen: &mut Screen) {
        while self.now < until {
            self.now += Duration::from_secs(1) / TICK_RATE;
            let now = self.now;
            for guest in &mut self.guests {
                guest.advance(now, 0.0).unwrap();
            }
            let mut clients: Vec<&mut Client<_>> =
                self.guests.iter_mut().map(Session::client).chain(screen.room_client()).collect();
            while let Some((_, index, is_up, bytes)) = self.messages.pop_front_if(|message| message.0 <= now)
            {
                if is_up {
                    self.rooms.receive(now, ConnectionId(index as u64), &bytes);
                } else if let Some(client) = clients.get_mut(index) {
                    client.receive(now, &bytes).unwrap();
                }
            }
            for (index, client) in clients.iter_mut().enumerate() {
                while let Some(bytes) = client.poll_transmit(now) {
                    self.messages.push_back((now + DELAY, index, true, bytes));
                }
            }
            let failures = self.rooms.step(now, |transmit| {
                if let Transmit::Send(to, bytes) = transmit {
                    self.messages.push_back((now + DELAY, to.0 as usize, false, bytes));
                }
            });
            assert!(failures.is_empty());
        }
        screen.follow_room(until, None);
    }
}

impl Rig {
    /// A browser's screen in a room's lobby, which this many nameless guests have entered before it.
    pub(super) fn in_room(kind: RoomKind, guests: u8, rate: u32) -> Self {
        let hosted = (0..).zip(&*STAGES).map(|(index, stage)| {
            Arc::new(HostedStage::new(Arc::clone(&stage.prepared), vec![index]).unwrap())
        });
        let stages: Vec<_> = hosted.collect();
        let mut options = wwm_game_sim::RoomServerOptions::default();
        options.allows_capture = true;
        options.allows_screenshots = true;
        let mut rooms = RoomServer::new(stages.clone(), "code", options).unwrap();
        let guest = |index: u8| {
            let mut session = Session::remote([index; 16], "");
            session.client().connect();
            rooms.connect(Duration::ZERO, ConnectionId(index.into()), "code");
            session
        };
        let guests = (0..guests).map(guest).collect();
        let mut rig = Self::new(true, rate);
        rig.screen.capabilities = Capabilities::HOSTED;
        rig.host = Some(Host {
            rooms,
            now: Duration::ZERO,
            guests,
            stages,
            code: "code",
            messages: VecDeque::new(),
        });
        rig.wait(0.2);
        rig.choose(KEYS, &Choice::Play(Some(kind)));
        rig.choose(KEYS, &Choice::Proceed(Some(kind)));
        rig.wait(1.0);
        assert_eq!(rig.screen.place(), "room");
        rig
    }

    /// The guests take these roles and the screen its own, and the race begins.
    pub(super) fn race(guests: &[Role], own: Role, rate: u32) -> Self {
        let mut rig = Self::in_room(RoomKind::Shared, guests.len() as u8, rate);
        for (index, &role) in guests.iter().enumerate() {
            rig.guest(index).request(RoomRequest::role(role));
        }
        rig.choose(KEYS, &Choice::Role(own));
        rig.until(2, |rig| rig.screen.place() == "play");
        rig
    }

    /// Gives the first stage a leaderboard, led by the safe pilot.
    pub(super) fn rank_stage(&mut self) {
        let names = ["Nao", "", "Wilhelmina-Marie", "Ян", "ハル"];
        let leaders =
            (0..).zip(names).map(|(place, name)| wwm_game_sim::Leader::new(name, 3000 + 321 * place));
        let best = STAGE.trial.take.clone().with_name("Nao");
        self.host.as_ref().unwrap().stages[0].set_leaderboard(leaders.collect(), Some(&best));
        self.wait(1.0);
    }

    fn guest(&mut self, index: usize) -> &mut Session {
        &mut self.host.as_mut().unwrap().guests[index]
    }

    fn phase(&self) -> Phase {
        self.view().state().players[self.view().seats[0].player].phase()
    }

    fn shown_stage(&mut self) -> u64 {
        let (room, session) = self.screen.activity.room_mut().unwrap();
        room.stage(session).unwrap().prepared.stage().identity()
    }

    /// Has `leap` send the first seat's ball over the rails, and checks how it comes back.
    fn fall_and_restart(&mut self, mut leap: impl FnMut(&mut Self, bool)) {
        self.until(30, |rig| {
            let has_fallen = rig.phase() == Phase::Lost;
            leap(rig, !has_fallen);
            has_fallen
        });
        self.until(3, |rig| rig.phase() == Phase::Rolling);
        self.wait(0.1);
        let ball = self.view().drawn_balls()[0];
        assert!(ball.formed > 0.9, "the ball is invisible at {} frames a second", self.rate);
        let way = way_to_goal(&self.view().loaded, ball.position).unwrap();
        let chase = &self.view().seats[0].chase;
        assert!(
            chase.focus().distance(ball.position) < 1.0 && chase.heading().dot(way) > 0.99,
            "the camera faces away"
        );
    }
}

#[test]
fn after_every_fall_the_ball_is_back_in_view_and_the_camera_faces_the_way() {
    for rate in [30, 36, 48, 60, 144] {
        let mut rig = Rig::race(&[Role::Ready], Role::Ready, rate);
        for _ in 0..6 {
            rig.fall_and_restart(|rig, is_on| {
                rig.screen.set_steering(KEYS, Steering::default());
                if is_on {
                    rig.tilt(KEYS, 0, Vec2::NEG_Y * 0.4);
                    rig.press(KEYS, Action::Jump);
                }
            });
        }
    }
}

#[test]
fn a_spectator_sees_the_same() {
    for rate in RATES {
        let mut rig = Rig::race(&[Role::Ready, Role::Ready], Role::Watching, rate);
        for _ in 0..6 {
            rig.fall_and_restart(|rig, is_on| {
                let command = wwm_game_sim::Command::steer(0, is_on.then_some(Vec2::NEG_Y * 0.4));
                rig.guest(0).request(RoomRequest::Steer(command.with_jump(is_on)));
            });
        }
    }
}

#[test]
fn alone_in_a_browser_the_pause_stops_the_clock_and_the_score_is_carried_over() {
    for rate in RATES {
        let mut rig = Rig::in_room(RoomKind::Own, 0, rate);
        rig.choose(KEYS, &Choice::StartAlone);
        rig.wait(5.0);
        rig.press(KEYS, Action::Back);
        rig.wait(0.1);
        let tick = rig.view().motion().tick;
        rig.wait(2.0);
        assert!(rig.view().motion().tick == tick && rig.screen.activity.remote_race().is_none());
        rig.choose(KEYS, &Choice::Resume);
        rig.reach_goal(KEYS, 0);
        let score = rig.view().state().players[0].score;
        rig.choose(KEYS, &Choice::Finish);
        rig.choose(KEYS, &Choice::StartAlone);
        rig.wait(0.2);
        assert!(score > 0 && Arc::ptr_eq(&rig.view().loaded, &STAGES[1]));
        assert_eq!(rig.view().state().players[0].score, score);
    }
}

#[test]
fn starting_again_right_after_giving_up_plays_the_stage_that_is_shown() {
    for rate in RATES {
        for (kind, start) in
            [(RoomKind::Own, Choice::StartAlone), (RoomKind::Shared, Choice::Role(Role::Ready))]
        {
            let mut rig = Rig::in_room(kind, 0, rate);
            rig.choose(KEYS, &start);
            rig.wait(5.0);
            rig.press(KEYS, Action::Back);
            rig.choose(KEYS, &Choice::Overlay(Overlay::GiveUp));
            rig.choose(KEYS, &Choice::Finish);
            rig.wait(1.0);
            let shown = rig.shown_stage();
            rig.choose(KEYS, &start);
            rig.until(8, |rig| rig.screen.place() == "play");
            assert_eq!(rig.view().stage().identity(), shown);
        }
    }
}

#[test]
fn a_nameless_winner_keeps_the_number_that_the_lobby_gave_them() {
    for rate in RATES {
        let mut rig = Rig::race(&[Role::Watching, Role::Ready], Role::Ready, rate);
        rig.guest(1).request(RoomRequest::Steer(wwm_game_sim::Command::steer(0, None).with_retire(true)));
        rig.reach_goal(KEYS, 0);
        let state = rig.view().state();
        let winner = state.standings()[0];
        assert_eq!(rig.screen.words.player(&state.players[winner], winner), "Player 3");

        rig.choose(KEYS, &Choice::Finish);
        rig.wait(2.0);
        assert_eq!(rig.shown_stage(), STAGES[1].prepared.stage().identity());
        rig.press(KEYS, Action::Back);
        assert_eq!(
            (rig.screen.place(), rig.asked(|request| matches!(request, Request::LeftRoom(_)))),
            ("title", 1)
        );
    }
}

#[test]
fn a_race_is_recorded_and_a_rematch_keeps_its_stage() {
    for (is_same_stage, pause) in [(true, 0.0), (true, 6.0), (false, 0.0), (false, 6.0)] {
        let mut rig = Rig::race(&[Role::Ready], Role::Ready, 60);
        rig.guest(0).request(RoomRequest::Steer(wwm_game_sim::Command::steer(0, None).with_retire(true)));
        rig.screen.capabilities.store_scores = true;
        assert!(rig.view().session.lobby().unwrap().members.iter().all(|member| member.is_racing));
        rig.reach_goal(KEYS, 0);
        let Some(Request::StoreRace(_, recorded)) =
            rig.log.iter().find(|it| matches!(it, Request::StoreRace(..)))
        else {
            panic!("the race was not stored");
        };
        let mut replay = MatchView::recorded(Arc::clone(&STAGE), recorded, &rig.screen.settings).unwrap();
        replay.fast_forward(wwm_game_sim::seconds(recorded.ticks) + 0.1, &rig.screen.settings);
        assert_eq!(replay.state(), rig.view().state());
        assert!(replay.balls[1].position.distance(STAGE.prepared.ball_at(STAGE.textured.stage.goal)) < 2.0);

        rig.wait(pause);
        rig.choose(KEYS, &Choice::Rematch { is_same_stage });
        rig.wait(1.0);
        rig.guest(0).request(RoomRequest::role(Role::Ready));
        rig.until(8, |rig| rig.screen.place() == "play");
        assert!(
            Arc::ptr_eq(&rig.view().loaded, &STAGES[usize::from(!is_same_stage)]),
            "{is_same_stage} {pause}"
        );
    }
}

#[test]
fn the_countdown_reaches_someone_who_still_reads_the_standings() {
    let mut rig = Rig::race(&[Role::Ready], Role::Ready, 60);
    rig.guest(0).request(RoomRequest::Steer(wwm_game_sim::Command::steer(0, None).with_retire(true)));
    rig.reach_goal(KEYS, 0);
    rig.wait(5.0);
    rig.guest(0).request(RoomRequest::role(Role::Ready));
    rig.wait(10.5);
    assert_eq!(
        (rig.screen.place(), rig.view().session.lobby().unwrap().seconds_to_start),
        ("result", Some(20))
    );
}

#[test]
fn a_spectator_chooses_whom_to_watch_and_can_leave_and_return() {
    let mut rig = Rig::race(&[Role::Ready, Role::Ready], Role::Watching, 60);
    rig.press(KEYS, Action::Right);
    assert_eq!(rig.view().seats.iter().map(|seat| seat.player).collect::<Vec<_>>(), [1]);
    rig.press(KEYS, Action::Back);
    rig.choose(KEYS, &Choice::Finish);
    rig.wait(1.0);
    rig.choose(KEYS, &Choice::Spectate);
    assert_eq!(rig.screen.place(), "play");
}

#[test]
fn a_name_that_is_typed_in_the_lobby_goes_with_ready() {
    let mut rig = Rig::in_room(RoomKind::Shared, 1, 60);
    rig.screen.menus.text = "Nao".into();
    rig.choose(KEYS, &Choice::Role(Role::Ready));
    rig.wait(0.5);
    assert_eq!(rig.guest(0).lobby().unwrap().members[1].name, "Nao");
}

#[test]
fn alone_a_guest_races_the_hosts_ghost_and_is_told_their_place() {
    for (kind, start) in [(RoomKind::Own, Choice::StartAlone), (RoomKind::Shared, Choice::Role(Role::Ready))]
    {
        let mut rig = Rig::in_room(kind, 0, 60);
        rig.rank_stage();
        assert!(
            rig.screen.outline().unwrap().lines.contains(&"1. Nao · 0:25.00".into()),
            "{:?}",
            rig.screen.outline()
        );
        rig.screen.menus.text = "Ada".into();
        rig.choose(KEYS, &start);
        rig.wait(5.0);
        assert_eq!(
            (rig.view().ghost.as_ref().unwrap().name.as_str(), rig.view().drawn_balls().len()),
            ("Nao", 2)
        );
        rig.reach_goal(KEYS, 0);
        rig.wait(1.0);

        let rooms = &mut rig.host.as_mut().unwrap().rooms;
        let submission = rooms.poll_submission().unwrap();
        let finish = submission.judge().unwrap().finishes.remove(0).unwrap();
        rooms.finish_submission(submission, Ok(vec![3]));
        assert_eq!(
            (finish.name.as_str(), Some(finish.ticks)),
            ("Ada", rig.view().state().players[0].goal_time)
        );
        rig.wait(0.5);
        assert!(rig.screen.notice().unwrap().contains('3'));
    }
}

#[test]
fn the_news_of_a_dead_link_stays_until_it_is_dismissed() {
    let mut rig = Rig::in_room(RoomKind::Shared, 0, 60);
    rig.press(KEYS, Action::Back);
    rig.wait(1.0);
    rig.host.as_mut().unwrap().code = "old";
    rig.choose(KEYS, &Choice::Play(Some(RoomKind::Shared)));
    rig.wait(60.0);
    assert_eq!(rig.screen.place(), "dead-link");
    rig.choose(KEYS, &Choice::Back);
    assert_eq!(rig.screen.place(), "title");
}
