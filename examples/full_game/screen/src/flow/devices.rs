//! Buttons, typed text, and phones that come and go.

use std::collections::BTreeMap;
use std::sync::Weak;

use super::{Activity, Overlay, PlayPhase, Screen};
use crate::phone::Phones;
use crate::sound::Sound;
use crate::{Action, Device, DeviceEvent, Invitation, LoadedStage, Steering};

const MAX_RACERS: usize = 4;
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

#[derive(Debug)]
pub(crate) struct Devices {
    pub controllers: BTreeMap<Device, Controller>,
    /// The device used last, which steers a solo game and decides which prompts are shown.
    pub current: Device,
    pub invitation: Option<Result<Invitation, String>>,
    pub(super) phones: Phones,
    /// The stage whose map the phones have.
    pub(super) mapped: Weak<LoadedStage>,
}

impl Default for Devices {
    fn default() -> Self {
        let controllers = [(Device::Keyboard, Controller::default())].into();
        Self {
            controllers,
            current: Device::Keyboard,
            invitation: None,
            phones: Phones::default(),
            mapped: Weak::new(),
        }
    }
}

impl Devices {
    pub(crate) fn current_controller(&self) -> Controller {
        self.controllers.get(&self.current).cloned().unwrap_or_default()
    }

    pub(super) fn connected_phones(&self) -> impl Iterator<Item = Device> {
        let present = self.controllers.iter().filter(|(_, own)| !own.is_lost);
        present.map(|(&device, _)| device).filter(|device| matches!(device, Device::Phone(_)))
    }
}

impl Controller {
    fn apply(&mut self, event: DeviceEvent) {
        match event {
            DeviceEvent::Present => self.is_lost = false,
            DeviceEvent::Lost => {
                self.is_lost = true;
                self.steering = Steering::default();
            }
            DeviceEvent::Calibrating(_) | DeviceEvent::Calibrated | DeviceEvent::CalibrationFailed => {
                self.calibration =
                    if let DeviceEvent::Calibrating(share) = event { Some(share) } else { None };
                self.has_failed_calibration = event == DeviceEvent::CalibrationFailed;
            }
        }
    }
}

impl Screen {
    /// Tells what a device holds now.
    pub fn set_steering(&mut self, device: Device, steering: Steering) {
        let Some(controller) = self.devices.controllers.get_mut(&device) else { return };
        if steering.power && !controller.steering.power {
            self.devices.current = device;
        }
        controller.steering = steering;
    }

    pub(super) fn act(&mut self, device: Device, action: Action) {
        use PlayPhase::{Opening, Paused, Portal, Resuming, Rolling};
        self.devices.controllers.entry(device).or_default();
        self.devices.current = device;
        let is_covered = self.overlay().is_some();
        let can_join =
            !is_covered && matches!(&self.activity, Activity::Lobby(racers) if !racers.contains(&device));
        match (self.activity.phase().filter(|_| !is_covered), action) {
            (Some(Opening), Action::Confirm | Action::Back | Action::Menu) => self.finish_opening(),
            (Some(Opening), Action::Jump) if matches!(device, Device::Phone(_)) => self.finish_opening(),
            (Some(Rolling), Action::Jump) => self.jump(device),
            (Some(Rolling), Action::Menu) => self.pause(Paused),
            (Some(Rolling), Action::Back) if device == Device::Keyboard => self.pause(Paused),
            (Some(Paused | Portal(_)), Action::Menu) => self.resume(),
            (Some(Opening | Rolling | Resuming), _) | (_, Action::Jump | Action::Menu) => {}
            (_, Action::Confirm) if can_join => self.join_race(device),
            (_, Action::Back) => self.back(),
            (_, Action::Confirm) => self.activate(self.menus.focus),
            (_, Action::Up) => self.move_focus(-1, 0),
            (_, Action::Down) => self.move_focus(1, 0),
            (_, Action::Left) => self.move_focus(0, -1),
            (_, Action::Right) => self.move_focus(0, 1),
        }
    }

    pub(super) fn take_text(&mut self, device: Device, text: &str) {
        if let Some(Overlay::Spelling { .. }) = self.overlay() {
            self.menus.text = text.chars().filter(|c| !c.is_control()).take(MAX_ADDRESS).collect();
            self.devices.current = device;
            self.submit();
        }
    }

    pub(super) fn join_race(&mut self, device: Device) {
        if let Activity::Lobby(racers) = &mut self.activity
            && racers.len() < MAX_RACERS
            && !racers.contains(&device)
        {
            racers.push(device);
            self.play_sound(Sound::Confirm);
        }
    }

    pub(crate) fn racer_name(&self, seat: usize, device: Device) -> String {
        self.words.name(self.devices.controllers.get(&device).map_or("", |own| &own.name), seat)
    }

    /// The device of each seat.
    pub(super) fn steering_devices(&self) -> &[Device] {
        self.activity.racers().unwrap_or(std::slice::from_ref(&self.devices.current))
    }

    /// Alone, every device steers the one ball.
    pub(super) fn seat_of(&self, device: Device) -> Option<usize> {
        self.activity.racers().map_or(Some(0), |racers| racers.iter().position(|&racer| racer == device))
    }

    /// A device that the match cannot go on without.
    pub(crate) fn missing_device(&self) -> Option<Device> {
        let is_lost = |device: &Device| self.devices.controllers.get(device).is_some_and(|own| own.is_lost);
        self.steering_devices().iter().copied().find(is_lost)
    }

    pub(super) fn handle_device(&mut self, device: Device, event: DeviceEvent) {
        let was_waiting = self.missing_device().is_some();
        let is_phone = matches!(device, Device::Phone(_));
        let is_new_phone = is_phone && !self.devices.controllers.contains_key(&device);
        self.devices.controllers.entry(device).or_default().apply(event);
        let is_waiting = self.missing_device().is_some();
        let is_current = device == self.devices.current;
        match (self.overlay(), &mut self.activity, event) {
            (_, Activity::Lobby(_), DeviceEvent::Present) if is_phone => self.join_race(device),
            (_, Activity::Lobby(racers), DeviceEvent::Lost) => racers.retain(|&racer| racer != device),
            (None, Activity::Title, DeviceEvent::Present) if is_new_phone => self.calibrate(device, None),
            (Some(Overlay::Connect(room)), _, DeviceEvent::Present) if is_new_phone => {
                self.calibrate(device, room)
            }
            (Some(Overlay::Connect(room)), _, DeviceEvent::Present) if is_phone => self.begin_playing(room),
            (Some(Overlay::Calibrate(room)), _, DeviceEvent::Calibrated) if is_current => {
                self.begin_playing(room)
            }
            (Some(Overlay::Calibrate(room)), _, DeviceEvent::Lost) if is_current => {
                self.close_overlay();
                self.open_overlay(Overlay::Connect(room));
            }
            (_, Activity::Playing(_, PlayPhase::Rolling | PlayPhase::Resuming), DeviceEvent::Lost)
                if is_waiting =>
            {
                self.pause(PlayPhase::Paused)
            }
            (None, Activity::Playing(_, PlayPhase::Paused), DeviceEvent::Present)
                if was_waiting && !is_waiting =>
            {
                // A race on another machine waits for no countdown.
                let is_remote = self.activity.remote_race().is_some();
                self.set_phase(if is_remote { PlayPhase::Rolling } else { PlayPhase::Resuming });
            }
            (_, _, DeviceEvent::Present) if is_new_phone => self.notify(self.words.get("phone-joined")),
            _ => {}
        }
    }

    fn calibrate(&mut self, phone: Device, room: Option<crate::RoomKind>) {
        self.devices.current = phone;
        self.play_sound(Sound::Confirm);
        self.close_overlay();
        self.open_overlay(Overlay::Calibrate(room));
    }

    pub(super) fn recalibrate(&mut self) {
        for phone in self.devices.connected_phones().collect::<Vec<_>>() {
            self.recalibrate_phone(phone);
        }
    }
}
