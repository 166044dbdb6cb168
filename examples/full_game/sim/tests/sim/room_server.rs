//! Who gets into a host's rooms, and what they may ask for.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use wwm_game_sim::{
    HostedStage, Leader, Lobby, MAX_SCREENSHOT_BYTES, Mode, PreparedStage, RecordedMatch, Role, RoomRequest,
    RoomServer, RoomServerOptions, Session, Setup, TICK_RATE, Trial,
};
use wwm_netproto::{ConnectionId, Status, Transmit};

use crate::fixture::{built, three_islands};

struct Visit {
    rooms: RoomServer,
    guests: Vec<Session>,
    now: Duration,
}

fn hosted(prepared: Arc<PreparedStage>) -> Arc<HostedStage> {
    Arc::new(HostedStage::new(prepared, b"texture".into()).unwrap())
}

impl Visit {
    fn new(max_rooms: usize, allows_capture: bool) -> Self {
        let mut options = RoomServerOptions::default();
        options.max_rooms = max_rooms;
        options.allows_capture = allows_capture;
        let rooms = RoomServer::new(vec![hosted(three_islands())], "code", options).unwrap();
        Self { rooms, guests: Vec::new(), now: Duration::ZERO }
    }

    /// Returns the guest's index, or why they were refused.
    fn enter(&mut self, path: &str) -> Result<usize, String> {
        self.enter_as(self.guests.len(), path)
    }

    /// Enters with the token of the guest `owner`.
    fn enter_as(&mut self, owner: usize, path: &str) -> Result<usize, String> {
        let index = self.guests.len();
        self.guests.push(Session::remote([owner as u8; 16], ""));
        self.guests[index].client().connect();
        self.rooms.connect(self.now, ConnectionId(index as u64), path);
        self.wait(0.2);
        match self.guests[index].client().status() {
            Status::Refused(reason) => Err(reason.to_string()),
            _ => Ok(index),
        }
    }

    fn wait(&mut self, seconds: f32) {
        for _ in 0..(seconds * TICK_RATE as f32) as u32 {
            self.step();
        }
    }

    fn step(&mut self) {
        self.now += Duration::from_nanos(1_000_000_000_u64.div_ceil(TICK_RATE.into()));
        for (connection, guest) in (0..).map(ConnectionId).zip(&mut self.guests) {
            guest.advance(self.now, 0.0).unwrap();
            while let Some(bytes) = guest.client().poll_transmit(self.now) {
                self.rooms.receive(self.now, connection, &bytes);
            }
        }
        let mut closed = Vec::new();
        let failures = self.rooms.step(self.now, |transmit| match transmit {
            Transmit::Send(to, bytes) => {
                self.guests[to.0 as usize].client().receive(self.now, &bytes).unwrap()
            }
            Transmit::Close(connection) => closed.push(connection),
        });
        assert!(failures.is_empty());
        for connection in closed {
            self.rooms.disconnect(connection);
        }
    }

    fn ask(&mut self, guest: usize, address: &str) {
        self.guests[guest].request(RoomRequest::Capture(address.into()));
        self.wait(0.2);
    }

    fn lobby(&self, guest: usize) -> &Lobby {
        self.guests[guest].lobby().unwrap()
    }
}

#[test]
fn rooms_and_their_members_are_limited_and_an_abandoned_room_is_freed() {
    let mut visit = Visit::new(2, false);
    assert!(visit.enter("other").unwrap_err().contains("link is wrong"));
    assert!(visit.enter(&format!("code/{}", "x".repeat(33))).unwrap_err().contains("link is wrong"));
    let alone = visit.enter("code/own").unwrap();
    let crowd: Vec<_> =
        (0..24).map(|index| visit.enter(["code/red", "code/RED"][index % 2]).unwrap()).collect();
    assert_eq!([alone, crowd[0]].map(|guest| visit.lobby(guest).members.len()), [1, 24]);
    assert!(visit.enter("code/red").unwrap_err().contains("full"));
    assert!(visit.enter("code").unwrap_err().contains("the server is full"));

    visit.rooms.disconnect(ConnectionId(alone as u64));
    visit.wait(55.0);
    assert_eq!(visit.rooms.rooms().count(), 2, "they may still come back");
    visit.wait(6.0);
    assert_eq!(visit.rooms.rooms().count(), 1);
    assert!(visit.enter("code").is_ok());
}

#[test]
fn a_class_of_thirty_overflows_into_further_rooms_and_everyone_races() {
    let mut visit = Visit::new(64, false);
    let class: Vec<_> = (0..30).map(|_| visit.enter("code").unwrap()).collect();
    assert_eq!([23, 24].map(|guest| visit.lobby(guest).room), [0, 1]);
    for &guest in &class {
        visit.guests[guest].request(RoomRequest::role(Role::Ready));
        visit.wait(0.2);
    }
    visit.wait(11.0);
    assert!(
        class.iter().all(|&guest| visit.lobby(guest).seat.is_some() && visit.guests[guest].state().is_some())
    );
    assert_eq!(visit.rooms.rooms().count(), 4);

    // Whoever opens the link again is back in the room that they were moved to.
    visit.rooms.disconnect(ConnectionId(20));
    let back = visit.enter_as(20, "code").unwrap();
    assert!(visit.lobby(back).room > 0);
    assert_eq!(
        (visit.lobby(back).room, visit.lobby(back).seat),
        (visit.lobby(20).room, visit.lobby(20).seat)
    );
}

#[test]
fn batches_cost_no_frame_and_no_tick_and_are_spread_over_the_steps() {
    for batch in [1, 2, 3, RoomServer::MAX_BATCH_TICKS] {
        let mut visit = Visit::new(64, false);
        visit.rooms.set_batch_ticks(batch);
        for room in 0..6 {
            let guest = visit.enter(&format!("code/{room}")).unwrap();
            visit.guests[guest].request(RoomRequest::role(Role::Ready));
        }
        visit.wait(5.0);
        let ticks = |visit: &Visit| -> Vec<u32> {
            visit.rooms.rooms().map(|room| room.race().unwrap().game().tick()).collect()
        };
        let mut frames = BTreeSet::new();
        let first = ticks(&visit);
        for _ in 0..TICK_RATE {
            let before = ticks(&visit);
            visit.step();
            let after = ticks(&visit);
            assert_eq!(before.iter().zip(&after).filter(|(a, b)| a != b).count() as u32, 6 / batch);
            for (room, guest) in visit.guests.iter_mut().enumerate() {
                let sent = guest.client().latest_motion().unwrap().tick;
                assert!(after[room] - sent < RoomServer::MAX_BATCH_TICKS);
                frames.insert((room, sent));
            }
        }
        assert!(first.iter().zip(ticks(&visit)).all(|(first, last)| last - first == TICK_RATE));
        assert!((6 * 20..=6 * 21).contains(&frames.len()), "batches of {batch}: {} frames", frames.len());
    }
}

#[test]
fn closed_tabs_keep_nobody_out() {
    let mut visit = Visit::new(1, false);
    for path in ["code", "code", "code/other"] {
        let crowd: Vec<_> = (0..24).map(|_| visit.enter(path).unwrap()).collect();
        assert!(
            crowd.iter().all(|&guest| visit.lobby(guest).room == 0 && visit.lobby(guest).members.len() == 24)
        );
        for guest in crowd {
            visit.rooms.disconnect(ConnectionId(guest as u64));
        }
    }
}

#[test]
fn nothing_is_captured_unless_the_host_allows_it() {
    let mut visit = Visit::new(1, false);
    let guest = visit.enter("code").unwrap();
    visit.ask(guest, "example.org");
    assert!(!visit.lobby(guest).can_capture && !visit.lobby(guest).is_capturing);
    assert_eq!(visit.rooms.poll_capture(), None);
}

#[test]
fn captures_take_turns_in_a_queue_of_eight_and_rooms_share_what_is_alike() {
    let mut visit = Visit::new(64, true);
    for room in 0..9 {
        let guest = visit.enter(&format!("code/{room}")).unwrap();
        visit.ask(guest, &format!("{room}.example"));
    }
    visit.ask(0, "again.example");
    assert!(visit.lobby(7).is_capturing && visit.lobby(8).capture_failure.contains("busy"));
    visit.ask(8, &"x".repeat(4097));
    assert!(visit.lobby(8).capture_failure.contains("4096 bytes"));

    let first = hosted(built(3));
    let twin = hosted(built(3));
    let outcomes = [Ok(vec![Arc::clone(&first)]), Ok(vec![Arc::clone(&twin)]), Err("no such page".into())];
    for (room, outcome) in outcomes.into_iter().enumerate() {
        assert_eq!(visit.rooms.poll_capture(), Some(format!("{room}.example")));
        assert_eq!(visit.rooms.poll_capture(), None);
        visit.rooms.finish_capture(outcome);
        visit.wait(0.2);
    }
    assert_eq!(
        [0, 1, 2].map(|guest| (visit.lobby(guest).index, visit.lobby(guest).count)),
        [(1, 2), (1, 2), (0, 1)]
    );
    assert_eq!(visit.lobby(2).capture_failure, "no such page");
    assert_eq!([&first, &twin].map(Arc::strong_count), [3, 1]);
}

#[test]
fn a_guests_run_is_simulated_again_before_it_is_ranked_and_becomes_the_ghost() {
    let prepared = three_islands();
    let stage = hosted(Arc::clone(&prepared));
    stage.set_leaderboard(Vec::new(), None);
    let rooms = RoomServer::new(vec![Arc::clone(&stage)], "code", RoomServerOptions::default()).unwrap();
    let mut visit = Visit { rooms, guests: Vec::new(), now: Duration::ZERO };
    let [runner, other] = ["code/one", "code/two"].map(|path| visit.enter(path).unwrap());
    visit.guests[runner].request(RoomRequest::Name("Nao".into()));
    let honest = Trial::run_with(&prepared, &Setup::new(Mode::Solo, ["someone else"])).unwrap().take;
    let mut submit = |change: fn(&mut RecordedMatch), pause| {
        let mut run = honest.clone();
        change(&mut run);
        visit.wait(pause);
        visit.guests[runner].submit_run(&run);
        visit.wait(0.3);
        let judged = visit.rooms.poll_submission().map(|submission| {
            let judged = submission.judge();
            visit.rooms.finish_submission(submission, judged.clone().map(|_| vec![7]));
            judged
        });
        visit.wait(0.2);
        (judged, visit.lobby(runner).placing.clone().unwrap())
    };

    let (judged, placing) = submit(|run| run.last.as_mut().unwrap().players[0].goal_time = Some(1), 0.0);
    let judged = judged.unwrap().unwrap();
    let ticks = honest.last.as_ref().unwrap().players[0].goal_time.unwrap();
    assert_eq!((&judged.finishes, placing.place), (&vec![Some(Leader::new("Nao", ticks))], 7));
    assert!(submit(|_| (), 0.0).1.failure.contains("too soon"));
    let faults: [(fn(&mut RecordedMatch), _); 5] = [
        (|run| run.commands.truncate(5), "does not give its result"),
        (|run| run.ticks = u32::MAX, "over 10 minutes"),
        (|run| run.simulation += 1, "another version"),
        (|run| run.setup = Some(Setup::new(Mode::Practice, [""])), "against the clock"),
        (|run| run.commands = vec![run.commands[3]; 300_000], "over 1 MB"),
    ];
    for (change, reason) in faults {
        let (_, placing) = submit(change, 2.0);
        assert!(placing.place == 0 && placing.failure.contains(reason), "{placing:?}");
    }

    stage.set_leaderboard(vec![Leader::new("Nao", ticks)], Some(&judged.recorded));
    visit.wait(1.0);
    assert_eq!(visit.lobby(other).leaders, [Leader::new("Nao", ticks)]);
    assert_eq!(visit.guests[other].ghost(stage.identity()).unwrap().motion, honest.motion);
}

#[test]
fn a_screenshot_arrives_whole_where_the_host_allows_it_and_within_its_limit() {
    let file: Vec<_> = (0..200_000).map(|index| (index % 251) as u8).collect();
    for is_allowed in [false, true] {
        let mut options = RoomServerOptions::default();
        options.allows_screenshots = is_allowed;
        let rooms = RoomServer::new(vec![hosted(three_islands())], "code", options).unwrap();
        let mut visit = Visit { rooms, guests: Vec::new(), now: Duration::ZERO };
        let [guest, leaver] = [(); 2].map(|()| visit.enter("code").unwrap());
        visit.guests[guest].offer_screenshot(file.clone());
        visit.wait(2.0);
        assert_eq!(visit.rooms.poll_capture(), None);
        assert_eq!(visit.rooms.poll_screenshot(), is_allowed.then(|| file.clone()));
        if !is_allowed {
            continue;
        }
        visit.rooms.finish_capture(Ok(vec![hosted(built(1))]));
        visit.wait(0.3);
        assert_eq!((visit.lobby(leaver).index, visit.lobby(leaver).count), (1, 2));

        visit.guests[leaver].offer_screenshot(vec![0; MAX_SCREENSHOT_BYTES]);
        visit.wait(0.2);
        assert!(visit.lobby(guest).is_capturing);
        visit.guests[leaver].client().leave();
        visit.wait(0.3);
        assert!(visit.lobby(guest).capture_failure.contains("did not arrive"));
        visit.guests[guest].offer_screenshot(vec![0; MAX_SCREENSHOT_BYTES + 1]);
        visit.wait(0.3);
        assert!(visit.lobby(guest).capture_failure.contains("8 MB"));
    }
}
