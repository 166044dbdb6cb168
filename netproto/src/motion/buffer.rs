//! A jitter buffer that sizes itself.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Frame, Interpolator, Motion};

/// Frames kept, and so the memory of how late they come: 3 s at 20 Hz.
const CAPACITY: usize = 64;
/// The most by which shown time runs faster or slower than real time while the delay adapts.
const SLEW: f64 = 0.1;
/// Seconds. An error this large comes from a pause or an outage, and is not worth gliding over.
const RESYNC: f64 = 0.75;
/// How many frames a loss is remembered for: 10 s at 20 Hz.
const LOSS_MEMORY: u32 = 200;

#[derive(Clone, Debug)]
struct Entry {
    frame: Frame,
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
    frames: VecDeque<Entry>,
    /// The time of the last sample, and how far the sender's time shown then lay behind it.
    shown: Option<(f64, f64)>,
    wanted_offset: f64,
    /// For this many more frames, the delay allows for one being lost.
    wary_frames: u32,
    sample: Frame,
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
            wary_frames: 0,
            sample: Frame::default(),
        }
    }

    /// Sets how far beyond its speed a body must move between frames to count as teleported. Default: 2.
    #[must_use]
    pub fn with_teleport_distance(self, teleport_distance: f32) -> Self {
        Self { interpolator: self.interpolator.with_teleport_distance(teleport_distance), ..self }
    }

    /// Adds motion that arrived at `now`.
    pub fn push(&mut self, now: Duration, motion: &Motion) {
        self.entry(now, motion.tick).set_motion(motion);
    }

    /// Adds a frame that arrived at `now`.
    pub fn push_frame(&mut self, now: Duration, frame: &Frame) {
        self.entry(now, frame.tick()).clone_from(frame);
    }

    /// Says that a frame was lost. For a while, motion is then shown late enough to bridge the next loss.
    pub fn note_loss(&mut self) {
        self.wary_frames = LOSS_MEMORY;
    }

    /// The newest frame, as it came.
    pub fn latest(&self) -> Option<&Motion> {
        self.frames.back().map(|entry| entry.frame.motion())
    }

    /// What to draw at `now`. Its tick is the last one passed.
    pub fn sample(&mut self, now: Duration) -> Option<&Motion> {
        self.sample_frame(now).map(Frame::motion)
    }

    /// As [`sample`](Self::sample), with ids and spin.
    pub fn sample_frame(&mut self, now: Duration) -> Option<&Frame> {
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
        let next = self.frames.partition_point(|entry| entry.time <= time);
        if next == 0 || next > newest {
            return Some(&self.frames[next.min(newest)].frame);
        }
        let from = &self.frames[next - 1].frame;
        self.interpolator.blend_frames(
            from,
            &self.frames[next].frame,
            time * self.tick_rate,
            &mut self.sample,
        );
        Some(&self.sample)
    }

    /// The place for the frame of `tick`, which arrived at `now`.
    fn entry(&mut self, now: Duration, tick: u32) -> &mut Frame {
        if self.frames.back().is_none_or(|last| last.frame.tick() != tick) {
            let time = f64::from(tick) / self.tick_rate;
            let transit = now.as_secs_f64() - time;
            if self
                .frames
                .back()
                .is_some_and(|last| time < last.time || (transit - self.wanted_offset).abs() > RESYNC)
            {
                self.frames.clear();
                self.shown = None;
            }
            let spare = if self.frames.len() == CAPACITY { self.frames.pop_front() } else { None };
            let frame = spare.map(|entry| entry.frame).unwrap_or_default();
            self.frames.push_back(Entry { frame, time, transit });
            self.wary_frames = self.wary_frames.saturating_sub(1);
            self.wanted_offset = self.needed_offset(transit);
        }
        let newest = self.frames.len() - 1;
        &mut self.frames[newest].frame
    }

    /// A frame is needed from the moment that the one before it is shown. This gives up on the latest 5%.
    fn needed_offset(&self, newest_transit: f64) -> f64 {
        let pairs = || self.frames.iter().zip(self.frames.iter().skip(1));
        let interval = pairs().map(|(before, entry)| entry.time - before.time).fold(RESYNC, f64::min);
        let least_gap = if self.wary_frames > 0 { 2.0 * interval } else { 0.0 };
        let mut needs = [newest_transit; CAPACITY];
        for (need, (before, entry)) in needs.iter_mut().zip(pairs()) {
            *need = entry.transit + (entry.time - before.time).max(least_gap).min(RESYNC / 2.0);
        }
        let count = (self.frames.len() - 1).max(1);
        *needs[..count].select_nth_unstable_by(count - 1 - count / 20, f64::total_cmp).1
    }
}
