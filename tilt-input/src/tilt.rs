//! The whole way from samples to a stick.

use core::time::Duration;

use crate::calibration::Calibrator;
use crate::setters::setters;
use crate::{
    Calibration, CalibrationOptions, Filter, Gravity, Neutral, Quirks, Reading, Response, Sample,
    ScreenAngle, Stick,
};

/// Whether a phone's tilt can be trusted. The stick rests unless it is [`Health::Live`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Health {
    /// No usable sample yet.
    Waiting,
    /// Samples or heartbeats are coming.
    Live,
    /// Nothing has come for [`TiltOptions::stale_after`].
    Stale,
    /// The phone says that it has no sensor: offer touch.
    NoSensor,
}

/// How a [`Tilt`] behaves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TiltOptions {
    /// The degrees sideways and forward that give full output. Default: 25 and 25.
    pub range: [f32; 2],
    /// The player's preferences.
    pub response: Response,
    /// Smooths each axis, in degrees.
    pub filter: Filter,
    /// The device's corrections.
    pub quirks: Quirks,
    /// What counts as holding still.
    pub calibration: CalibrationOptions,
    /// The silence after which the stick rests. Default: 600 ms, three of the browser module's heartbeats.
    pub stale_after: Duration,
    /// Whether the axes turn with the picture. By default they stay as they were at calibration, because
    /// tilting can make a phone rotate its picture in mid-game.
    pub follow_screen: bool,
}

impl TiltOptions {
    /// The defaults.
    pub const DEFAULT: Self = Self {
        range: [25.0; 2],
        response: Response::DEFAULT,
        filter: Filter::DEFAULT,
        quirks: Quirks::NONE,
        calibration: CalibrationOptions::DEFAULT,
        stale_after: Duration::from_millis(600),
        follow_screen: false,
    };

    /// Sets [`range`](Self::range).
    #[must_use]
    pub const fn with_range(self, sideways: f32, forward: f32) -> Self {
        Self { range: [sideways, forward], ..self }
    }

    setters! {
        with_response => response: Response,
        with_filter => filter: Filter,
        with_quirks => quirks: Quirks,
        with_calibration => calibration: CalibrationOptions,
        with_stale_after => stale_after: Duration,
        with_follow_screen => follow_screen: bool,
    }
}

impl Default for TiltOptions {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// One phone as a stick: [`push`](Self::push) samples as they come, and [`update`](Self::update) each frame.
///
/// It begins by calibrating. Every `now` is the time since any fixed moment.
#[derive(Clone, Debug)]
pub struct Tilt {
    options: TiltOptions,
    /// The newest sample that held a direction.
    sample: Option<Sample>,
    no_sensor: bool,
    last_heard: Duration,
    last_update: Duration,
    calibrator: Calibrator,
    calibration: Calibration,
    neutral: Neutral,
    /// The picture's rotation when the neutral pose was taken.
    screen: ScreenAngle,
    filters: [Filter; 2],
    #[cfg(feature = "serde")]
    recenters: u32,
}

impl Tilt {
    /// A stick that waits for its first sample.
    pub fn new(options: TiltOptions) -> Self {
        Self {
            options,
            sample: None,
            no_sensor: false,
            last_heard: Duration::ZERO,
            last_update: Duration::ZERO,
            calibrator: Calibrator::default(),
            calibration: Calibration::Running(0.0),
            neutral: Neutral::FACE_UP,
            screen: ScreenAngle::Deg0,
            filters: [options.filter; 2],
            #[cfg(feature = "serde")]
            recenters: 0,
        }
    }

    /// Takes a sample that arrived at `now`. The newest wins; one that is not finite is ignored.
    pub fn push(&mut self, now: Duration, sample: Sample) {
        match sample.reading {
            Reading::Heartbeat => {}
            Reading::NoSensor => {
                self.sample = None;
                self.no_sensor = true;
            }
            _ if sample.gravity(self.options.quirks).is_none() => return,
            _ => {
                // The player may allow the sensor long after the phone first said that it had none.
                if self.no_sensor && self.calibration != Calibration::Done {
                    self.calibrate();
                }
                self.sample = Some(sample);
                self.no_sensor = false;
            }
        }
        self.last_heard = now;
    }

    /// Takes a browser's message that arrived at `now`: its sample, its quirks, and a request to recentre.
    #[cfg(feature = "serde")]
    pub fn receive(&mut self, now: Duration, message: crate::Message) {
        if let Some(quirks) = message.quirks {
            self.options.quirks = quirks;
        }
        self.push(now, message.sample);
        // The count falls when the page is reloaded.
        if message.recenters > self.recenters {
            self.recenter(now);
        }
        self.recenters = message.recenters;
    }

    /// Advances calibration and smoothing to `now`, and returns the stick.
    pub fn update(&mut self, now: Duration) -> Stick {
        let elapsed = now.saturating_sub(self.last_update);
        self.last_update += elapsed;
        let has_sample = self.no_sensor || self.live_sample(now).is_some();
        if matches!(self.calibration, Calibration::Running(_)) && (has_sample || self.calibrator.has_begun())
        {
            self.calibration =
                self.calibrator.update(now, elapsed, self.gravity(now), &self.options.calibration);
            if let (Calibration::Done, Some(mean)) = (self.calibration, self.calibrator.mean()) {
                self.set_neutral(mean, self.sample.map_or(self.screen, |sample| sample.screen));
            }
        }
        let (Calibration::Done, Some(gravity)) = (self.calibration, self.gravity(now)) else {
            self.filters = [self.options.filter; 2];
            return Stick::CENTER;
        };
        let degrees = self.neutral.degrees(gravity);
        let [x, y] =
            [0, 1].map(|i| self.filters[i].filter(elapsed, degrees[i]) as f32 / self.options.range[i]);
        self.options.response.apply(x, y)
    }

    /// Whether the phone is still there at `now`.
    pub fn health(&self, now: Duration) -> Health {
        match self.sample {
            None if self.no_sensor => Health::NoSensor,
            None => Health::Waiting,
            Some(_) if now.saturating_sub(self.last_heard) > self.options.stale_after => Health::Stale,
            Some(_) => Health::Live,
        }
    }

    /// How far calibration had come at the last update.
    pub fn calibration(&self) -> Calibration {
        self.calibration
    }

    /// Begins calibration again. Its time limit runs from the next update at which the phone is there.
    pub fn calibrate(&mut self) {
        self.calibrator = Calibrator::default();
        self.calibration = Calibration::Running(0.0);
    }

    /// Takes the present pose as neutral, at once. Returns false, and changes nothing, unless the phone is live.
    pub fn recenter(&mut self, now: Duration) -> bool {
        let Some(sample) = self.live_sample(now) else { return false };
        let Some(gravity) = sample.gravity(self.options.quirks) else { return false };
        self.set_neutral(gravity, sample.screen);
        true
    }

    /// Takes a known pose as neutral, such as a saved one or [`Gravity::FACE_UP`], with no calibration.
    pub fn set_neutral(&mut self, down: Gravity, screen: ScreenAngle) {
        self.neutral = Neutral::new(down);
        self.screen = screen;
        self.calibration = Calibration::Done;
        self.filters = [self.options.filter; 2];
    }

    /// The neutral pose and the picture's rotation then, once calibrated.
    pub fn neutral(&self) -> Option<(Gravity, ScreenAngle)> {
        (self.calibration == Calibration::Done).then_some((self.neutral.down(), self.screen))
    }

    /// The present options.
    pub fn options(&self) -> TiltOptions {
        self.options
    }

    /// Changes the options, and keeps the neutral pose.
    pub fn set_options(&mut self, options: TiltOptions) {
        if options.filter != self.options.filter {
            self.filters = [options.filter; 2];
        }
        self.options = options;
    }

    fn live_sample(&self, now: Duration) -> Option<Sample> {
        self.sample.filter(|_| self.health(now) == Health::Live)
    }

    fn gravity(&self, now: Duration) -> Option<Gravity> {
        let sample = self.live_sample(now)?;
        let locked = self.calibration == Calibration::Done && !self.options.follow_screen;
        (if locked { sample.with_screen(self.screen) } else { sample }).gravity(self.options.quirks)
    }
}

impl Default for Tilt {
    fn default() -> Self {
        Self::new(TiltOptions::DEFAULT)
    }
}
