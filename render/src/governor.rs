use std::time::Duration;

use crate::Quality;

const LOWEST: usize = Quality::LOWEST_LEVEL;
/// The frame rate under which each level gives way to the next.
const SHED_BELOW: [f32; LOWEST] = [45.0, 40.0, 40.0, 30.0, 30.0, 30.0];
/// A better level is only tried at this multiple of the rate that it must hold.
const HEADROOM: f32 = 1.28;
/// A verdict needs this many seconds and this many frames.
const WINDOW_SECONDS: f32 = 0.5;
const WINDOW_FRAMES: usize = 6;
const MOST_FRAMES: usize = 1024;
/// Seconds of headroom before a better level is tried. Each failed try multiplies them, up to a limit.
const FIRST_PATIENCE: f32 = 3.0;
const PATIENCE_GROWTH: f32 = 5.0;
const MOST_PATIENCE: f32 = 600.0;
/// A level that has held this long was no failed try.
const PROVEN_SECONDS: f32 = 30.0;
/// What a 30 Hz display, or a power saver's cap, looks like.
const SLOW_DISPLAY: std::ops::Range<f32> = 28.5..31.5;

/// Chooses a [`Quality`] from frame times. It owns no clock and needs no device.
///
/// It steps down the ladder of [`Quality::lowered`] while the rate is under 45, 40, 40, 30, 30 and 30 frames a second.
/// It steps up after three seconds with room to spare, and waits five times as long after each try that fails.
/// The slowest frames of each half second are left out, so a hitch changes nothing.
///
/// ```
/// use std::time::Duration;
/// use wwm_render::{Governor, Quality};
///
/// let mut governor = Governor::new();
/// for _ in 0..100 {
///     governor.record(Duration::from_secs_f32(1.0 / 42.0));
/// }
/// assert_eq!(governor.quality(), Quality::FULL.with_reflections(false));
/// ```
#[derive(Clone, Debug)]
pub struct Governor {
    level: usize,
    best: Quality,
    is_software: bool,
    stated_display_rate: Option<f32>,
    found_display_rate: Option<f32>,
    window: Vec<f32>,
    window_seconds: f32,
    seconds_at_level: f32,
    seconds_with_headroom: f32,
    /// For each level, the seconds of headroom needed to climb to it.
    patience: [f32; LOWEST],
    /// Whether this level was reached by climbing.
    is_on_trial: bool,
    probe: Probe,
}

/// A steady 30 frames a second is either a slow display or a fast one missing every other refresh.
/// Half a second at the lowest level tells them apart.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Probe {
    /// The rate is not a steady 30.
    Idle,
    /// It has been since this level.
    Suspicious {
        since: usize,
    },
    Running {
        since: usize,
        from: usize,
    },
    /// The load was to blame.
    Done,
}

impl Default for Governor {
    fn default() -> Self {
        Self::new()
    }
}

impl Governor {
    /// Starts at full quality.
    pub fn new() -> Self {
        Self {
            level: 0,
            best: Quality::FULL,
            is_software: false,
            stated_display_rate: None,
            found_display_rate: None,
            window: Vec::new(),
            window_seconds: 0.0,
            seconds_at_level: 0.0,
            seconds_with_headroom: 0.0,
            patience: [FIRST_PATIENCE; LOWEST],
            is_on_trial: false,
            probe: Probe::Idle,
        }
    }

    /// Starts a software rasteriser at the lowest level, and never gives it anisotropy, which costs it
    /// more than all else together. Other devices start at full quality.
    pub fn for_device_type(device_type: wgpu::DeviceType) -> Self {
        let is_software = device_type == wgpu::DeviceType::Cpu;
        Self { is_software, level: if is_software { LOWEST } else { 0 }, ..Self::new() }
    }

    /// Sets the top of the ladder, such as [`Quality::FINEST`] for shadows and MSAA. Default [`Quality::FULL`].
    #[must_use]
    pub fn with_best(self, best: Quality) -> Self {
        Self { best, ..self }
    }

    /// States the display's refresh rate, or your own cap, in hertz; no more is then expected.
    /// Without it a 30 Hz display is found out within three seconds.
    pub fn set_display_rate(&mut self, hertz: Option<f32>) {
        self.stated_display_rate = hertz.filter(|hertz| *hertz >= 1.0);
    }

    /// The level on the ladder of [`Quality::lowered`]; 0 is the best.
    pub fn level(&self) -> usize {
        self.level
    }

    /// What to draw the next frame with.
    pub fn quality(&self) -> Quality {
        let quality = self.best.lowered(self.level);
        if self.is_software { quality.with_anisotropy(1) } else { quality }
    }

    /// Takes the time from the start of the last frame to the start of this one, and returns [`Self::quality`].
    pub fn record(&mut self, frame_time: Duration) -> Quality {
        let seconds = frame_time.as_secs_f32().max(1e-5);
        self.window.push(seconds);
        // A stall must not fill the window by itself.
        self.window_seconds += seconds.min(WINDOW_SECONDS / 4.0);
        let frames = self.window.len();
        if (self.window_seconds >= WINDOW_SECONDS && frames >= WINDOW_FRAMES) || frames >= MOST_FRAMES {
            self.window.sort_by(f32::total_cmp);
            let kept = &self.window[..frames - (frames / 8).max(2)];
            let rate = kept.len() as f32 / kept.iter().sum::<f32>();
            let is_steady = self.window[frames * 3 / 4] < self.window[frames / 4] * 1.15;
            self.judge(rate, is_steady && SLOW_DISPLAY.contains(&rate));
            self.window.clear();
            self.window_seconds = 0.0;
        }
        self.quality()
    }

    fn judge(&mut self, rate: f32, looks_capped: bool) {
        self.found_display_rate.take_if(|found| rate > *found * 1.2);
        if self.advance_probe(rate, looks_capped) {
            return;
        }
        self.seconds_at_level += self.window_seconds;
        if self.is_on_trial && self.seconds_at_level >= PROVEN_SECONDS {
            self.is_on_trial = false;
            self.patience[self.level] = FIRST_PATIENCE;
        }
        let display = self.found_display_rate.or(self.stated_display_rate).unwrap_or(f32::INFINITY);
        if self.level < LOWEST && rate < SHED_BELOW[self.level].min(display * 0.88) {
            if self.is_on_trial {
                self.patience[self.level] = (self.patience[self.level] * PATIENCE_GROWTH).min(MOST_PATIENCE);
            }
            self.move_to(self.level + 1);
        } else if self.level > 0 && rate >= (SHED_BELOW[self.level - 1] * HEADROOM).min(display * 0.96) {
            self.seconds_with_headroom += self.window_seconds;
            if self.seconds_with_headroom >= self.patience[self.level - 1] {
                self.move_to(self.level - 1);
                self.is_on_trial = true;
            }
        } else {
            self.seconds_with_headroom = 0.0;
        }
    }

    /// Returns whether the probe has dealt with this window.
    fn advance_probe(&mut self, rate: f32, looks_capped: bool) -> bool {
        let is_explained = self.found_display_rate.is_some()
            || self.stated_display_rate.is_some_and(|rate| rate < SLOW_DISPLAY.end);
        let (probe, level) = match self.probe {
            Probe::Running { since, .. } if looks_capped => {
                self.found_display_rate = Some(rate);
                (Probe::Idle, Some(since))
            }
            Probe::Running { from, .. } => (Probe::Done, Some(from)),
            Probe::Done if rate < SHED_BELOW[2] => (Probe::Done, None),
            _ if !looks_capped || is_explained => (Probe::Idle, None),
            Probe::Suspicious { since }
                if SHED_BELOW.get(self.level).is_none_or(|&floor| floor < SLOW_DISPLAY.end) =>
            {
                (Probe::Running { since, from: self.level }, Some(LOWEST))
            }
            Probe::Idle => (Probe::Suspicious { since: self.level }, None),
            unchanged => (unchanged, None),
        };
        self.probe = probe;
        level.map(|level| self.move_to(level)).is_some()
    }

    fn move_to(&mut self, level: usize) {
        tracing::debug!(from = self.level, to = level, "quality level changes");
        self.level = level;
        self.seconds_at_level = 0.0;
        self.seconds_with_headroom = 0.0;
        self.is_on_trial = false;
    }
}
