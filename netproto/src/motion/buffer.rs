//! A jitter buffer that sizes itself.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Interpolator, Motion};

/// Frames kept, and so the memory of how late they come: 3 s at 20 Hz.
const CAPACITY: usize = 64;
/// The most by which shown time runs faster or slower than real time while the delay adapts.
const SLEW: f64 = 0.1;
/// Seconds. An error this large comes from a pause or an outage, and is not worth gliding over.
const RESYNC: f64 = 0.75;

#[derive(Clone, Debug)]
struct Frame {
    motion: Motion,
    /// Seconds on the sender's clock.
    time: f64,
    /// Arrival minus `time`: the trip, plus the unknown difference between the clocks.
    transit: f64,
}

/// Shows motion smoothly, just late enough that the next frame has nearly always arrived.
///
/// Frames are blended by an [`Interpolator`]. When frames stop, everything holds still at the last one.
#[derive(Clone, Debug)]
pub struct MotionBuffer {
    tick_rate: f64,
    interpolator: Interpolator,
    frames: VecDeque<Frame>,
    /// The time of the last sample, and how far the sender's time shown then lay behind it.
    shown: Option<(f64, f64)>,
    wanted_offset: f64,
    sample: Motion,
}

impl MotionBuffer {
    /// A buffer for frames whose ticks count at `tick_rate` a second.
    pub fn new(tick_rate: f32) -> Self {
        Self {
            tick_rate: tick_rate.into(),
            interpolator: Interpolator::new(tick_rate),
            frames: VecDeque::new(),
            shown: None,
            wanted_offset: 0.0,
            sample: Motion::default(),
        }
    }

    /// Sets how far beyond its speed a body must move between frames to count as teleported. Default: 2.
    #[must_use]
    pub fn with_teleport_distance(self, teleport_distance: f32) -> Self {
        Self { interpolator: self.interpolator.with_teleport_distance(teleport_distance), ..self }
    }

    /// Adds a frame that arrived at `now`.
    pub fn push(&mut self, now: Duration, motion: &Motion) {
        let time = f64::from(motion.tick) / self.tick_rate;
        let transit = now.as_secs_f64() - time;
        if let Some(last) = self.frames.back_mut() {
            if motion.tick == last.motion.tick {
                return last.motion.clone_from(motion);
            }
            if time < last.time || (transit - self.wanted_offset).abs() > RESYNC {
                self.frames.clear();
                self.shown = None;
            }
        }
        let spare = if self.frames.len() == CAPACITY { self.frames.pop_front() } else { None };
        let mut copy = spare.map(|frame| frame.motion).unwrap_or_default();
        copy.clone_from(motion);
        self.frames.push_back(Frame { motion: copy, time, transit });

        // A frame is needed from the moment that the one before it is shown. Give up on the latest 5%.
        let mut needs = [transit; CAPACITY];
        let pairs = self.frames.iter().zip(self.frames.iter().skip(1));
        for (need, (before, frame)) in needs.iter_mut().zip(pairs) {
            *need = frame.transit + (frame.time - before.time).min(RESYNC / 2.0);
        }
        let count = (self.frames.len() - 1).max(1);
        self.wanted_offset = *needs[..count].select_nth_unstable_by(count - 1 - count / 20, f64::total_cmp).1;
    }

    /// The newest frame, as it came.
    pub fn latest(&self) -> Option<&Motion> {
        self.frames.back().map(|frame| &frame.motion)
    }

    /// What to draw at `now`. Its tick is the last one passed.
    pub fn sample(&mut self, now: Duration) -> Option<&Motion> {
        let newest = self.frames.len().checked_sub(1)?;
        let now = now.as_secs_f64();
        let offset = match self.shown {
            Some((then, offset)) if (self.wanted_offset - offset).abs() < RESYNC => {
                let most = (now - then).max(0.0) * SLEW;
                offset + (self.wanted_offset - offset).clamp(-most, most)
            }
            _ => self.wanted_offset,
        };
        self.shown = Some((now, offset));

        let time = now - offset;
        let next = self.frames.partition_point(|frame| frame.time <= time);
        if next == 0 || next > newest {
            return Some(&self.frames[next.min(newest)].motion);
        }
        let (from, to) = (&self.frames[next - 1], &self.frames[next]);
        self.interpolator.blend(&from.motion, &to.motion, time * self.tick_rate, &mut self.sample);
        Some(&self.sample)
    }
}
