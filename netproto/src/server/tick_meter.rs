//! Notices that a game ticks at another rate than its options say.

use std::time::Duration;

const WINDOW: Duration = Duration::from_millis(750);
/// A longer wait between two ticks is a pause, and says nothing about the rate.
const PAUSE: Duration = Duration::from_millis(500);
/// Two windows in a row must agree this well, so that one hitch changes nothing.
const AGREEMENT: f32 = 0.05;
/// A smaller error is absorbed by the clients' clocks.
const TOLERANCE: f32 = 0.08;

#[derive(Debug)]
pub(super) struct TickMeter {
    pub(super) rate: f32,
    /// The time and tick at which the window began.
    start: (Duration, u32),
    last: Option<(Duration, u32)>,
    previous_rate: Option<f32>,
}

impl TickMeter {
    pub(super) fn new(rate: f32) -> Self {
        Self { rate, start: (Duration::ZERO, 0), last: None, previous_rate: None }
    }

    pub(super) fn observe(&mut self, now: Duration, tick: u32) {
        if self.last.is_some_and(|(_, last)| last == tick) {
            return;
        }
        let last = self.last.replace((now, tick));
        if last.is_none_or(|(then, last)| tick < last || now.saturating_sub(then) > PAUSE) {
            self.start = (now, tick);
            self.previous_rate = None;
        }
        let elapsed = now.saturating_sub(self.start.0);
        if elapsed < WINDOW {
            return;
        }
        let measured = (tick - self.start.1) as f32 / elapsed.as_secs_f32();
        self.start = (now, tick);
        if let Some(previous) = self.previous_rate.replace(measured)
            && (measured / previous - 1.0).abs() < AGREEMENT
        {
            let mean = measured.midpoint(previous);
            if (mean / self.rate - 1.0).abs() > TOLERANCE {
                // Real rates are nearly always whole numbers.
                self.rate = if mean > 20.0 { mean.round().min(1e9) } else { mean };
            }
        }
    }
}
