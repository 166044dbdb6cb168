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
    /// Plays the tick, or the room's [batch](RoomServer::set_batch_ticks).
    pub fn run(&mut self) {
        let RoomSlot { server, room, owed_ticks, .. } = self.slot;
        let ticks = std::mem::take(owed_ticks);
        if let Route::Refusal(reason) = self.route {
            turn_away(server, reason);
        }
        self.failure = room.as_mut().and_then(|room| (0..ticks).try_for_each(|_| room.step(server)).err());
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
    /// The ticks between two motion frames, and so the longest batch that costs no frame.
    pub const MAX_BATCH_TICKS: u32 = 6;

    /// Has each room play `ticks` ticks in a row, at one [`step`](Self::step) in so many, with the rooms spread evenly
    /// over the steps. Default: 1; at most [`Self::MAX_BATCH_TICKS`].
    ///
    /// A busy host's rooms leave the cache between ticks, so that a batch costs little more than one tick. Stamped inputs
    /// give the same result, and with 2, 3 or 6 and evenly spaced times, motion is sent as often and as fresh. Effects
    /// and answers wait for the end of their batch.
    pub fn set_batch_ticks(&mut self, ticks: u32) {
        self.batch_ticks = ticks.clamp(1, Self::MAX_BATCH_TICKS);
    }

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
        self.steps = self.steps.wrapping_add(1);
        let mut tasks = Vec::new();
        for (route, slot) in &mut self.slots {
            slot.owed_ticks += 1;
            let is_turn = self.steps.wrapping_add(slot.phase).is_multiple_of(self.batch_ticks);
            if is_turn || slot.owed_ticks >= self.batch_ticks {
                tasks.push(RoomTask { now, route, slot, outgoing: Vec::new(), failure: None });
            }
        }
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
            !slot.is_current()
                || slot.connections > 0
                || slot.room.as_ref().is_some_and(|room| !room.is_empty())
        });
        self.forget_closed_rooms();
        failures
    }

    /// The phase that the fewest rooms have.
    pub(super) fn emptiest_phase(&self) -> u32 {
        let mut counts = [0; Self::MAX_BATCH_TICKS as usize];
        for slot in self.slots.values().filter(|slot| slot.room.is_some()) {
            counts[slot.phase as usize] += 1;
        }
        (0..Self::MAX_BATCH_TICKS).min_by_key(|&phase| counts[phase as usize]).unwrap_or(0)
    }
}

fn turn_away(server: &mut Server<MazeProtocol>, reason: &str) {
    while let Some(event) = server.poll_event() {
        if let ServerEvent::Joined { client, .. } = event {
            server.dismiss(client, reason);
        }
    }
}
