//! One phone: what it holds, and what it has been shown.

use std::time::Duration;

use wwm_tilt_input::{Calibration, Health, Quirks, Response, Stick, Tilt, TiltOptions};

use super::message::{ControlMessage, FromPhone, MAX_TEXT, Presses, ToPhone, View};
use super::{Control, Hud, Mode, Navigation, PhoneId, PhoneInput, Player};

/// A locked phone's socket can die without a word, so silence counts as loss: seven heartbeats of it.
const LOST_AFTER: Duration = Duration::from_millis(1500);
/// The time between updates of the figures and gauges.
const REFRESH: Duration = Duration::from_millis(50);

/// What the game wants a phone to show.
#[derive(Clone, Debug, Default)]
pub(super) struct Display {
    pub(super) mode: Mode,
    pub(super) hud: Hud,
}

impl Display {
    /// Whether it changed. What the player has typed is not overwritten.
    pub(super) fn set_mode(&mut self, mode: &Mode) -> bool {
        let same = match (&self.mode, mode) {
            (
                Mode::Text { prompt, is_address, .. },
                Mode::Text { prompt: asked, is_address: address, .. },
            ) => (prompt, is_address) == (asked, address),
            (old, new) => old == new,
        };
        if !same {
            self.mode = mode.clone();
        }
        !same
    }
}

/// What the page was last sent. Forgetting it sends everything again.
#[derive(Debug, Default)]
struct Shown {
    view: Option<View>,
    has_map: bool,
    has_player: bool,
    hud: Option<Hud>,
    stick: Option<[f32; 2]>,
    progress: Option<f32>,
    next_refresh: Duration,
}

#[derive(Debug)]
pub(super) struct Connection {
    pub(super) id: PhoneId,
    pub(super) display: Display,
    pub(super) control: Control,
    pub(super) is_lost: bool,
    player: Option<Player>,
    tilt: Tilt,
    /// The player has been asked to hold still. `Tilt` also calibrates unasked at first, which does not count:
    /// the phone is then still pointing at the QR code.
    calibrating: bool,
    /// Whether the page has been switched to touch because calibration took too long.
    has_timed_out: bool,
    /// Until then, touch is what the page sent before it was asked to try tilt again.
    retries_until: Duration,
    has_level: bool,
    reported_progress: Option<f32>,
    touch: Option<[f32; 2]>,
    power: bool,
    presses: Presses,
    last_heard: Duration,
    shown: Shown,
}

impl Connection {
    pub(super) fn new(id: PhoneId) -> Self {
        // The page holds its own angle steady in play, so a change of it is always meant.
        let options = TiltOptions::DEFAULT.with_range(20.0, 45.0).with_follow_screen(true);
        Self {
            id,
            calibrating: false,
            has_timed_out: false,
            retries_until: Duration::ZERO,
            display: Display::default(),
            control: Control::default(),
            is_lost: false,
            player: None,
            tilt: Tilt::new(options),
            has_level: false,
            reported_progress: None,
            touch: None,
            power: false,
            presses: Presses::default(),
            last_heard: Duration::ZERO,
            shown: Shown::default(),
        }
    }

    pub(super) fn set_response(&mut self, response: Response) {
        if self.tilt.options().response != response {
            self.tilt.set_options(self.tilt.options().with_response(response));
        }
    }

    pub(super) fn set_mode(&mut self, mode: &Mode) {
        if self.display.set_mode(mode) {
            self.shown.view = None;
            if *mode == Mode::Calibrate {
                self.calibrate();
            }
        }
    }

    pub(super) fn set_player(&mut self, player: Player) {
        self.shown.has_player &= self.player.as_ref() == Some(&player);
        self.player = Some(player);
    }

    pub(super) fn forget_map(&mut self) {
        self.shown.has_map = false;
    }

    pub(super) fn calibrate(&mut self) {
        self.tilt.calibrate();
        self.calibrating = true;
        self.has_level = false;
        self.reported_progress = None;
    }

    pub(super) fn lose(&mut self, events: &mut Vec<PhoneInput>) {
        self.control = Control { touch: self.control.touch, ..Control::default() };
        if !std::mem::replace(&mut self.is_lost, true) {
            events.push(PhoneInput::Lost(self.id));
        }
    }

    pub(super) fn receive(&mut self, now: Duration, message: FromPhone, events: &mut Vec<PhoneInput>) {
        self.last_heard = now;
        if std::mem::take(&mut self.is_lost) {
            events.push(PhoneInput::Back(self.id));
            self.shown = Shown::default();
        }
        match message {
            FromPhone::Hello { agent, presses, .. } => {
                self.tilt.set_options(self.tilt.options().with_quirks(Quirks::from_user_agent(&agent)));
                self.presses = presses;
                self.power = false;
                self.shown = Shown::default();
            }
            FromPhone::Control(control) => self.hold(now, &control, events),
            FromPhone::Navigate(index) => {
                events.extend(Navigation::ALL.get(index).map(|&press| PhoneInput::Navigate(self.id, press)));
            }
            FromPhone::Text { text, done } => {
                if let Mode::Text { text: kept, .. } = &mut self.display.mode {
                    *kept = text.chars().filter(|c| !c.is_control()).take(MAX_TEXT.into()).collect();
                    events.push(PhoneInput::Text { phone: self.id, text: kept.clone(), done });
                }
            }
            FromPhone::Recenter => self.has_level |= self.tilt.recenter(now),
        }
    }

    fn hold(&mut self, now: Duration, control: &ControlMessage, events: &mut Vec<PhoneInput>) {
        if control.touch.is_none() || now >= self.retries_until {
            self.tilt.push(now, control.sample());
            self.touch = control.touch;
        }
        self.power = control.power;
        let old = std::mem::replace(&mut self.presses, control.presses);
        if control.presses.jumps > old.jumps {
            events.push(PhoneInput::Jump(self.id));
        }
        if control.presses.menus > old.menus {
            events.push(PhoneInput::Menu(self.id));
        }
        if control.presses.retries > old.retries {
            events.push(PhoneInput::Retry(self.id));
        }
    }

    /// Advances to `now`, and passes `send` whatever the page does not have yet.
    pub(super) fn update(
        &mut self,
        now: Duration,
        map: Option<&str>,
        events: &mut Vec<PhoneInput>,
        mut send: impl FnMut(&str),
    ) {
        if now.saturating_sub(self.last_heard) > LOST_AFTER {
            self.lose(events);
        }
        if self.is_lost {
            return;
        }
        let steers = matches!(self.display.mode, Mode::Play | Mode::Calibrate);
        if steers && !self.calibrating && !self.has_level {
            self.has_level = self.tilt.recenter(now);
        }
        if self.calibrating && std::mem::take(&mut self.has_timed_out) {
            send(&ToPhone::UseTilt(true).to_json());
            self.touch = None;
            self.retries_until = now + LOST_AFTER;
            self.tilt = Tilt::new(self.tilt.options());
            self.tilt.calibrate();
        }
        let tilted = self.tilt.update(now);
        if self.calibrating {
            self.follow_calibration(events, &mut send);
        }
        // Touch needs no sensitivity, and a stale phone must not leave the stick or POWER pushed.
        let is_fresh = now.saturating_sub(self.last_heard) <= self.tilt.options().stale_after;
        let stick = self.touch.map_or(tilted, |[x, y]| Stick::new(x, y));
        let is_active =
            is_fresh && (self.touch.is_some() || self.has_level && self.tilt.health(now) == Health::Live);
        self.control = Control {
            stick: if is_active { [stick.x, stick.y] } else { [0.0; 2] },
            power: self.power && is_fresh,
            touch: self.touch.is_some(),
        };
        self.show(now, map, &mut send);
    }

    fn follow_calibration(&mut self, events: &mut Vec<PhoneInput>, send: &mut impl FnMut(&str)) {
        match self.tilt.calibration() {
            Calibration::Running(progress) if self.touch.is_none() => {
                let progress = (progress * 50.0).round() / 50.0;
                if self.reported_progress.replace(progress) != Some(progress) {
                    events.push(PhoneInput::Calibrating(self.id, progress));
                }
                return;
            }
            Calibration::TimedOut => {
                send(&ToPhone::OfferTouch(true).to_json());
                self.has_timed_out = true;
                events.push(PhoneInput::CalibrationTimedOut(self.id));
            }
            _ => {
                self.has_level = self.touch.is_none();
                send(&ToPhone::Vibrate(40).to_json());
                events.push(PhoneInput::Calibrated(self.id));
            }
        }
        self.calibrating = false;
    }

    fn show(&mut self, now: Duration, map: Option<&str>, send: &mut impl FnMut(&str)) {
        let shown = &mut self.shown;
        let (view, prompt, text, is_address) = match &self.display.mode {
            _ if self.calibrating => (View::Calibrate, "", "", false),
            Mode::Menu => (View::Menu, "", "", false),
            Mode::Calibrate | Mode::Play => (View::Play, "", "", false),
            Mode::Text { prompt, text, is_address } => {
                (View::Text, prompt.as_str(), text.as_str(), *is_address)
            }
        };
        if let Some(map) = map.filter(|_| !shown.has_map) {
            send(map);
            shown.has_map = true;
        }
        if let Some(player) = self.player.as_ref().filter(|_| !shown.has_player) {
            send(&ToPhone::Player(player).to_json());
            shown.has_player = true;
        }
        if now >= shown.next_refresh {
            shown.next_refresh = now + REFRESH;
            let hud = Hud { ball: self.display.hud.ball.map(|at| at.map(f32::round)), ..self.display.hud };
            let stick = self.control.stick.map(|axis| (axis * 20.0).round() / 20.0);
            let changes = [
                changed(&mut shown.hud, hud).map(ToPhone::Hud),
                changed(&mut shown.stick, stick).filter(|_| self.touch.is_none()).map(ToPhone::Stick),
                changed(&mut shown.progress, self.reported_progress.unwrap_or(0.0)).map(ToPhone::Progress),
            ];
            for message in changes.iter().flatten() {
                send(&message.to_json());
            }
        }
        if changed(&mut shown.view, view).is_some() {
            send(&ToPhone::View { kind: view as u8, prompt, text, is_address }.to_json());
        }
    }
}

/// `new`, if it is not what was last shown.
fn changed<T: Copy + PartialEq>(shown: &mut Option<T>, new: T) -> Option<T> {
    (shown.replace(new) != Some(new)).then_some(new)
}
