//! One tick of all rooms. They share nothing that changes, so any thread can play any of them.

use std::time::Duration;

use wwm_netproto::{Server, ServerEvent, Transmit};

use super::{RoomServer, RoomSlot, Route, open_room};
use crate::{Error, MazeProtocol, Snapshot};

/// One room's part of a tick. See [`RoomServer::step_with`].
#[derive(Debug)]
pub struct RoomTask<'a> {
    now: Duration,
    route: &'a Route,
    slot: &'a mut RoomSlot,
    outgoing: Vec<Transmit>,
    failure: Option<Error>,
}

impl RoomTask<'_> {
    /// Plays the tick.
    pub fn run(&mut self) {
        let RoomSlot { server, room, .. } = self.slot;
        if let Route::Refusal(reason) = self.route {
            turn_away(server, reason);
        }
        self.failure = room.as_mut().and_then(|room| room.step(server).err());
        if self.failure.is_some() {
            for client in server.clients().collect::<Vec<_>>() {
                server.dismiss(client, "the room has failed");
            }
        }
        let snapshot = |client| room.as_mut().map_or_else(Snapshot::default, |room| room.snapshot(client));
        self.outgoing.extend(server.flush(self.now, snapshot));
    }
}

impl RoomServer {
    /// Plays one tick in every room, and gives `send` what must go out. Returns why rooms failed, if any did;
    /// their members are sent away, and the other rooms go on.
    pub fn step(&mut self, now: Duration, send: impl FnMut(Transmit)) -> Vec<Error> {
        self.step_with(now, |tasks| tasks.iter_mut().for_each(RoomTask::run), send)
    }

    /// Does what [`step`](Self::step) does, and leaves it to `run_all` to run each task once, on as many threads
    /// as it likes.
    pub fn step_with(
        &mut self,
        now: Duration,
        run_all: impl FnOnce(&mut [RoomTask<'_>]),
        mut send: impl FnMut(Transmit),
    ) -> Vec<Error> {
        self.move_surplus_racers();
        let task = |(route, slot)| RoomTask { now, route, slot, outgoing: Vec::new(), failure: None };
        let mut tasks: Vec<_> = self.slots.iter_mut().map(task).collect();
        run_all(&mut tasks);
        let mut failures = Vec::new();
        for RoomTask { route, slot, outgoing, failure, .. } in tasks {
            outgoing.into_iter().for_each(&mut send);
            if let Some(failure) = failure {
                failures.push(failure);
                slot.room = open_room(route, &self.stages, &self.options);
            }
        }
        self.collect_jobs();
        self.slots.retain(|_, slot| {
            slot.connections > 0 || slot.room.as_ref().is_some_and(|room| !room.is_empty())
        });
        self.forget_closed_rooms();
        failures
    }
}

fn turn_away(server: &mut Server<MazeProtocol>, reason: &str) {
    while let Some(event) = server.poll_event() {
        if let ServerEvent::Joined { client, .. } = event {
            server.dismiss(client, reason);
        }
    }
}
