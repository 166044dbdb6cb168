//! Chooses how many ticks a room plays in a row: one while there is time, and more as the host gets busy.

use std::time::Duration;

use wwm_game_sim::RoomServer;

/// Those that divide the ticks between two motion frames.
const BATCH_TICKS: [u32; 4] = [1, 2, 3, RoomServer::MAX_BATCH_TICKS];
const WINDOW: Duration = Duration::from_millis(250);
/// The share of the time in rooms above which batches grow. Sockets need about as much again.
const GROW_ABOVE: f32 = 0.4;
/// A shorter batch at most doubles the work, so shrinking below this never leads to growing.
const SHRINK_BELOW: f32 = GROW_ABOVE / 2.0;

#[derive(Debug, Default)]
pub(super) struct Batching {
    level: usize,
    since: Duration,
    busy: Duration,
}

impl Batching {
    pub(super) fn ticks(&self) -> u32 {
        BATCH_TICKS[self.level]
    }

    /// Counts time that was spent on rooms, up to `now`.
    pub(super) fn record(&mut self, now: Duration, busy: Duration) {
        self.busy += busy;
        let elapsed = now - self.since;
        if elapsed < WINDOW {
            return;
        }
        let share = std::mem::take(&mut self.busy).div_duration_f32(elapsed);
        self.since = now;
        if share > GROW_ABOVE {
            self.level = (self.level + 1).min(BATCH_TICKS.len() - 1);
        } else if share < SHRINK_BELOW {
            self.level = self.level.saturating_sub(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_follow_the_load_and_settle() {
        let step = Duration::from_secs(1) / 120;
        let mut batching = Batching::default();
        let mut now = Duration::ZERO;
        for (rooms, expected) in [(10, 1), (130, 2), (400, 6), (10, 1)] {
            for count in 0..600 {
                // The first tick of a batch costs 28 µs, and each further one 6.
                let batch = Duration::from_micros(22 + 6 * u64::from(batching.ticks()));
                now += step;
                batching.record(now, batch * rooms / batching.ticks());
                assert!(count < 150 || batching.ticks() == expected, "{rooms} rooms: {batching:?}");
            }
        }
    }
}
