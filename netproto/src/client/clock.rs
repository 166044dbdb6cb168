//! Which tick the server is at, and which tick an input given now can still reach.
//!
//! Both are kept as offsets in seconds from the client's own time to the server's timeline.

use std::collections::VecDeque;
use std::time::Duration;

/// Seconds for which a measurement counts.
const MEMORY: f64 = 3.0;
const MAX_SAMPLES: usize = 128;
/// Seconds by which inputs aim to be early while the server does not say when they arrive.
const GUESSED_MARGIN: f64 = 0.04;
/// The same, on top of what the server says.
const MEASURED_MARGIN: f64 = 0.01;
/// Seconds. Inputs never lead by more than this beyond the round trip, and a larger error is jumped over.
const MAX_MARGIN: f64 = 0.5;
/// The most by which the input clock runs faster or slower than real time.
const SLEW: f64 = 0.06;
/// After a longer wait between inputs, their lateness tells of the game and not of the link.
const INPUT_GAP: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, Debug)]
struct Sample {
    at: f64,
    /// The frame's time on the server minus its arrival.
    frame_offset: f64,
    /// The offset with which the input would just have been in time.
    input_offset: f64,
}

#[derive(Debug, Default)]
pub(super) struct TickClock {
    samples: VecDeque<Sample>,
    server_offset: f64,
    wanted_offset: f64,
    /// The time of the last reading, and its offset.
    reading: Option<(f64, f64)>,
    /// The first and last time of the current unbroken run of inputs.
    input_run: Option<(Duration, Duration)>,
}

impl TickClock {
    pub(super) fn reset(&mut self) {
        *self = Self::default();
    }

    pub(super) fn note_input(&mut self, now: Duration) {
        let run = self.input_run.filter(|(_, last)| now.saturating_sub(*last) <= INPUT_GAP);
        self.input_run = Some((run.map_or(now, |(first, _)| first), now));
    }

    /// A frame of the server's `time` has arrived. When it was sent, no input given after `stamped_at` had.
    pub(super) fn observe(
        &mut self,
        now: Duration,
        time: f64,
        round_trip: Duration,
        stamped_at: Option<Duration>,
    ) {
        let at = now.as_secs_f64();
        let frame_offset = time - at;
        let guessed = frame_offset + round_trip.as_secs_f64() + GUESSED_MARGIN;
        let is_in_run = |stamped_at: &Duration| {
            self.input_run
                .is_some_and(|(first, last)| first <= *stamped_at && now.saturating_sub(last) <= INPUT_GAP)
        };
        let measured = stamped_at.filter(is_in_run).map(|then| time - then.as_secs_f64() + MEASURED_MARGIN);
        let input_offset = measured.filter(|measured| measured - guessed < MAX_MARGIN).unwrap_or(guessed);

        while self.samples.pop_front_if(|sample| at - sample.at > MEMORY).is_some() {}
        if self.samples.len() == MAX_SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back(Sample { at, frame_offset, input_offset });
        self.server_offset =
            self.percentile(50, |sample| sample.frame_offset) + round_trip.as_secs_f64() / 2.0;
        self.wanted_offset = self.percentile(95, |sample| sample.input_offset).min(input_offset + MAX_MARGIN);
    }

    pub(super) fn server_time(&self, now: Duration) -> Option<f64> {
        (!self.samples.is_empty()).then_some(now.as_secs_f64() + self.server_offset)
    }

    pub(super) fn input_time(&mut self, now: Duration) -> Option<f64> {
        self.samples.front()?;
        let now = now.as_secs_f64();
        let offset = match self.reading {
            Some((then, offset)) if (self.wanted_offset - offset).abs() < MAX_MARGIN => {
                let most = (now - then).max(0.0) * SLEW;
                offset + (self.wanted_offset - offset).clamp(-most, most)
            }
            _ => self.wanted_offset,
        };
        self.reading = Some((now, offset));
        Some(now + offset)
    }

    fn percentile(&self, percent: usize, of: impl Fn(&Sample) -> f64) -> f64 {
        let mut numbers = [0.0; MAX_SAMPLES];
        for (number, sample) in numbers.iter_mut().zip(&self.samples) {
            *number = of(sample);
        }
        let count = self.samples.len();
        *numbers[..count].select_nth_unstable_by(count * percent / 100, f64::total_cmp).1
    }
}
