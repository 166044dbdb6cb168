//! A jitter buffer that sizes itself, and interpolation between its frames.

use std::array::from_fn;
use std::collections::VecDeque;
use std::time::Duration;

use super::rotation::slerp;
use super::{Body, Motion};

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
/// Positions follow the cubic through both frames' velocities. A body that moved further than its speed
/// explains has been teleported, and jumps. When frames stop, everything holds still at the last one.
#[derive(Clone, Debug)]
pub struct MotionBuffer {
    tick_rate: f64,
    teleport_distance: f32,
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
            teleport_distance: 2.0,
            frames: VecDeque::new(),
            shown: None,
            wanted_offset: 0.0,
            sample: Motion::default(),
        }
    }

    /// Sets how far beyond its speed a body must move between frames to count as teleported. Default: 2.
    #[must_use]
    pub fn with_teleport_distance(self, teleport_distance: f32) -> Self {
        Self { teleport_distance, ..self }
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
        let span = to.time - from.time;
        let t = ((time - from.time) / span) as f32;
        self.sample.clone_from(&from.motion);
        self.sample.tick = from.motion.tick.saturating_add(((time - from.time) * self.tick_rate) as u32);
        for (body, next) in self.sample.bodies.iter_mut().zip(&to.motion.bodies) {
            *body = blend(body, next, t, span as f32, self.teleport_distance);
        }
        for (value, next) in self.sample.values.iter_mut().zip(&to.motion.values) {
            *value += (next - *value) * t;
        }
        Some(&self.sample)
    }
}

fn length(vector: [f32; 3]) -> f32 {
    vector.iter().map(|part| part * part).sum::<f32>().sqrt()
}

fn blend(from: &Body, to: &Body, t: f32, span: f32, teleport_distance: f32) -> Body {
    let step: [f32; 3] = from_fn(|i| to.position[i] - from.position[i]);
    if length(step) > length(from.velocity).max(length(to.velocity)) * span + teleport_distance {
        return *from;
    }
    // Cubic Hermite weights.
    let along = t * t * (3.0 - 2.0 * t);
    let (leaving, arriving) = (span * t * (1.0 - t) * (1.0 - t), span * t * t * (t - 1.0));
    Body {
        position: from_fn(|i| {
            from.position[i] + along * step[i] + leaving * from.velocity[i] + arriving * to.velocity[i]
        }),
        velocity: from_fn(|i| from.velocity[i] + (to.velocity[i] - from.velocity[i]) * t),
        rotation: slerp(from.rotation, to.rotation, t),
    }
}
