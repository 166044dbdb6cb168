//! Hands finishes on to be ranked, and shows the stage's leaderboard.

use std::sync::Arc;

use wwm_netproto::{ClientId, Server};

use super::{Guest, Room};
use crate::leaderboard::Evidence;
use crate::room_server::Route;
use crate::{MazeProtocol, Placing, Submission, TICK_RATE};

/// The least time between two runs that one member submits.
const CLAIM_TICKS: u32 = 2 * TICK_RATE;

impl Guest {
    pub(super) fn tell_place(&mut self, outcome: Result<u32, String>) {
        let number = self.placing.as_ref().map_or(1, |last| last.number.wrapping_add(1));
        let place = *outcome.as_ref().unwrap_or(&0);
        self.placing = Some(Placing { number, place, failure: outcome.err().unwrap_or_default() });
    }
}

impl Room {
    pub(super) fn submit_claim(&mut self, guest: usize, stage: u64, run: Vec<u8>) {
        let guest = &mut self.guests[guest];
        let stage = self.stages.iter().find(|own| own.identity() == stage);
        let Some(stage) = stage.filter(|stage| stage.leaderboard().is_some()) else { return };
        if guest.last_claim.is_some_and(|last| self.clock.wrapping_sub(last) < CLAIM_TICKS) {
            self.change_age.get_or_insert(0);
            return guest.tell_place(Err("it came too soon after the last".into()));
        }
        guest.last_claim = Some(self.clock);
        self.submissions.push(Submission {
            stage: Arc::clone(stage),
            evidence: Evidence::Claimed(guest.member.name.clone(), run),
            clients: vec![(guest.client, 0)],
            room: Route::Undecided,
        });
    }

    /// Submits the race that has just ended.
    pub(super) fn submit_race(&mut self) {
        let stage = &self.stages[self.current];
        let Some(race) = self.race.as_ref().filter(|_| stage.leaderboard().is_some()) else { return };
        let players = &race.game().state().players;
        if players.iter().any(|player| player.goal_time.is_some()) {
            let seats = self.guests.iter().filter_map(|guest| Some((guest.client, guest.seat? as usize)));
            self.submissions.push(Submission {
                stage: Arc::clone(stage),
                evidence: Evidence::Played(Box::new(race.recording())),
                clients: seats.filter(|&(_, player)| players[player].goal_time.is_some()).collect(),
                room: Route::Undecided,
            });
        }
    }

    pub(crate) fn take_submissions(&mut self) -> Vec<Submission> {
        std::mem::take(&mut self.submissions)
    }

    pub(crate) fn tell_place(&mut self, client: ClientId, outcome: Result<u32, String>) {
        if let Some(guest) = self.guests.iter_mut().find(|guest| guest.client == client) {
            guest.tell_place(outcome);
            self.change_age.get_or_insert(0);
        }
    }

    /// A race keeps the leaderboard that it began with, since every change costs each member a snapshot.
    pub(super) fn follow_leaderboard(&mut self, server: &mut Server<MazeProtocol>) {
        if self.is_racing() {
            return;
        }
        let board = self.stages[self.current].leaderboard();
        if board.as_ref().map(Arc::as_ptr) == self.leaderboard.as_ref().map(Arc::as_ptr) {
            return;
        }
        if let Some((id, _)) = self.leaderboard.as_ref().and_then(|old| old.ghost.as_ref()) {
            server.withdraw(*id);
        }
        if let Some((id, run)) = board.as_ref().and_then(|new| new.ghost.as_ref()) {
            server.offer(*id, Arc::clone(run));
        }
        self.leaderboard = board;
        self.change_age.get_or_insert(0);
    }
}
