//! Buttons, typed text, and phones that come and go.

use wwm_game_sim::Mode;

use super::{Place, Screen};
use crate::sound::Sound;
use crate::{Action, Device, DeviceNews, Steering};

pub(super) const MAX_RACERS: usize = 4;
const MAX_ADDRESS: usize = 4096;

#[derive(Clone, Debug, Default)]
pub(crate) struct Controller {
    pub steering: Steering,
    pub is_lost: bool,
    /// How far it is, while it goes on.
    pub calibration: Option<f32>,
    pub has_failed_calibration: bool,
    /// Its player's name in a race.
    pub name: String,
}

impl Screen {
    pub(super) fn act(&mut self, device: Device, action: Action) {
        self.controllers.entry(device).or_default();
        self.device = device;
        match (self.place, action) {
            (Place::Opening, Action::Confirm | Action::Back | Action::Menu) => self.finish_opening(),
            (Place::Opening, Action::Jump) if matches!(device, Device::Phone(_)) => self.finish_opening(),
            (Place::Play, Action::Jump) => self.jump(device),
            (Place::Play, Action::Menu) => self.pause(Place::Paused),
            (Place::Play, Action::Back) if device == Device::Keyboard => self.pause(Place::Paused),
            (Place::Paused | Place::Portal(_), Action::Menu) => self.resume(),
            (Place::Opening | Place::Play | Place::Resuming, _) | (_, Action::Jump | Action::Menu) => {}
            (Place::Lobby, Action::Confirm) if !self.racers.contains(&device) => self.join_race(device),
            (_, Action::Back) => self.back(),
            (_, Action::Confirm) => self.activate(self.focus),
            (_, Action::Up) => self.move_focus(-1, 0),
            (_, Action::Down) => self.move_focus(1, 0),
            (_, Action::Left) => self.move_focus(0, -1),
            (_, Action::Right) => self.move_focus(0, 1),
        }
    }

    /// The text that the place's field holds, if it has one.
    pub(crate) fn field(&mut self) -> Option<&mut String> {
        match self.base() {
            _ if self.is_spelling_address() => Some(&mut self.address),
            Place::NameEntry | Place::Lobby | Place::Room => Some(&mut self.name),
            _ => None,
        }
    }

    pub(super) fn is_spelling_address(&self) -> bool {
        self.base() == Place::Choose || self.base() == Place::Room && self.spells_address
    }

    pub(super) fn take_text(&mut self, device: Device, text: &str) {
        if self.place == Place::Spelling
            && let Some(field) = self.field()
        {
            *field = text.chars().filter(|c| !c.is_control()).take(MAX_ADDRESS).collect();
            self.device = device;
            self.ascend();
            self.submit();
        }
    }

    pub(super) fn join_race(&mut self, device: Device) {
        if self.racers.len() < MAX_RACERS && !self.racers.contains(&device) {
            self.racers.push(device);
            self.play_sound(Sound::Confirm);
        }
    }

    pub(crate) fn racer_name(&self, seat: usize) -> String {
        let own = self.racers.get(seat).and_then(|device| self.controllers.get(device));
        self.words.name(own.map_or("", |own| &own.name), seat)
    }

    /// A device that the match cannot go on without.
    pub(crate) fn missing_device(&self) -> Option<Device> {
        let needed =
            if self.mode == Mode::Race { self.racers.as_slice() } else { std::slice::from_ref(&self.device) };
        needed.iter().copied().find(|device| self.controllers.get(device).is_some_and(|own| own.is_lost))
    }

    pub(super) fn hear_of(&mut self, device: Device, news: DeviceNews) {
        let was_waiting = self.missing_device().is_some();
        let is_new = !self.controllers.contains_key(&device);
        let own = self.controllers.entry(device).or_default();
        match news {
            DeviceNews::Present => own.is_lost = false,
            DeviceNews::Lost => (own.is_lost, own.steering) = (true, Steering::default()),
            DeviceNews::Calibrating(share) => {
                (own.calibration, own.has_failed_calibration) = (Some(share), false)
            }
            DeviceNews::Calibrated => (own.calibration, own.has_failed_calibration) = (None, false),
            DeviceNews::CalibrationFailed => (own.calibration, own.has_failed_calibration) = (None, true),
        }
        let is_phone = matches!(device, Device::Phone(_));
        match (self.place, news) {
            (Place::Lobby, DeviceNews::Present) if is_phone => self.join_race(device),
            (Place::Lobby, DeviceNews::Lost) => self.racers.retain(|&racer| racer != device),
            (Place::Title | Place::Connect, DeviceNews::Present) if is_phone && is_new => {
                (self.device, self.mode) = (device, Mode::Solo);
                self.play_sound(Sound::Confirm);
                self.go(Place::Calibrate);
            }
            (Place::Connect, DeviceNews::Present) if is_phone => self.begin_playing(),
            (Place::Calibrate, DeviceNews::Calibrated) if device == self.device => self.begin_playing(),
            (Place::Calibrate, DeviceNews::Lost) if device == self.device => self.go(Place::Connect),
            (Place::Play | Place::Resuming, DeviceNews::Lost) if self.missing_device().is_some() => {
                self.pause(Place::Paused)
            }
            (Place::Paused, DeviceNews::Present) if was_waiting && self.missing_device().is_none() => {
                // A race on another machine waits for no countdown.
                self.go(if self.online.is_some() { Place::Play } else { Place::Resuming })
            }
            (_, DeviceNews::Present) if is_phone && is_new => self.notify(self.words.get("phone-joined")),
            _ => {}
        }
    }

    pub(super) fn recalibrate(&mut self) {
        self.phones().collect::<Vec<_>>().into_iter().for_each(|phone| self.recalibrate_phone(phone));
    }

    /// The phones that are connected.
    pub(crate) fn phones(&self) -> impl Iterator<Item = Device> {
        let present = self.controllers.iter().filter(|(_, own)| !own.is_lost);
        present.map(|(&device, _)| device).filter(|device| matches!(device, Device::Phone(_)))
    }
}
