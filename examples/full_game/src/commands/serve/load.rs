//! How hard the rooms' thread works.

use std::time::Duration;

use serde::Serialize;
use wwm_game_sim::{RoomServer, TICK_RATE};

const INTERVAL: Duration = Duration::from_secs(5);

#[derive(Debug, Serialize)]
pub(super) struct Report {
    rooms: usize,
    matches: usize,
    ticks: u32,
    /// Those that began after the next was due, or were dropped.
    late_ticks: u32,
    /// The share of the time that the thread was at work.
    busy: f32,
    /// The ticks that each room now plays in a row.
    batch_ticks: u32,
}

#[derive(Debug, Default)]
pub(super) struct Load {
    since: Duration,
    ticks: u32,
    /// The times that any ticks were played. The last of each was on time.
    rounds: u32,
    busy: Duration,
}

impl Load {
    pub(super) fn since(now: Duration) -> Self {
        Self { since: now, ..Self::default() }
    }

    /// Counts `ticks` that were played at `now`, and reports every few seconds.
    pub(super) fn record(
        &mut self,
        now: Duration,
        ticks: u32,
        busy: Duration,
        batch_ticks: u32,
        rooms: &RoomServer,
    ) -> Option<Report> {
        self.ticks += ticks;
        self.rounds += ticks.min(1);
        self.busy += busy;
        let elapsed = Some(now - self.since).filter(|&elapsed| elapsed >= INTERVAL)?.as_secs_f32();
        let Self { ticks, rounds, busy, .. } = std::mem::replace(self, Self::since(now));
        let due = ticks.max((elapsed * TICK_RATE as f32) as u32 - 1);
        let is_playing =
            |room: &&wwm_game_sim::Room| room.race().is_some_and(|race| race.game().state().end.is_none());
        Some(Report {
            rooms: rooms.rooms().count(),
            matches: rooms.rooms().filter(is_playing).count(),
            ticks,
            late_ticks: due - rounds,
            busy: (busy.as_secs_f32() / elapsed * 1000.0).round() / 1000.0,
            batch_ticks,
        })
    }
}
