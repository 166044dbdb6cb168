//! Devices that come and go. A seat belongs to a person, and survives whatever their phone does.

use super::{Activity, Overlay, PlayPhase, Screen};
use crate::sound::Sound;
use crate::{Device, DeviceEvent, RoomKind};

impl Screen {
    /// The device of each seat.
    pub(super) fn steering_devices(&self) -> &[Device] {
        self.activity.racers().unwrap_or(std::slice::from_ref(&self.devices.current))
    }

    /// Alone, every device steers the one ball.
    pub(super) fn seat_of(&self, device: Device) -> Option<usize> {
        self.activity.racers().map_or(Some(0), |racers| racers.iter().position(|&racer| racer == device))
    }

    /// The seats whose device is lost while their ball is still in play.
    fn absent_seats(&self) -> impl Iterator<Item = (usize, Device)> {
        let view = self.activity.game().map(|game| &game.view).filter(|view| view.is_steered);
        self.steering_devices().iter().copied().enumerate().filter(move |&(seat, device)| {
            let player = view.and_then(|view| view.state().players.get(view.seats.get(seat)?.player));
            view.is_some() && self.devices.is_lost(device) && player.is_none_or(|player| player.is_playing())
        })
    }

    /// A seat that the match waits for, and its device.
    pub(crate) fn missing_device(&self) -> Option<(usize, Device)> {
        let left_behind = &self.activity.game()?.left_behind;
        self.absent_seats().find(|(_, device)| !left_behind.contains(device))
    }

    /// Stops waiting for the devices that are lost now.
    pub(super) fn go_on_without_absent(&mut self) {
        let absent: Vec<_> = self.absent_seats().map(|(_, device)| device).collect();
        if let Some(game) = self.activity.game_mut() {
            game.left_behind = absent;
        }
    }

    pub(super) fn leave_seat(&mut self, device: Device) {
        if let Activity::Lobby(lineup) = &mut self.activity {
            lineup.racers.retain(|&racer| racer != device);
        }
    }

    /// Gives a phone without a seat that of a lost one: the person has come back in another browser.
    fn take_absent_seat(&mut self, phone: Device) {
        let lost =
            self.absent_seats().map(|(_, device)| device).find(|device| matches!(device, Device::Phone(_)));
        let Some(lost) = lost.filter(|_| !self.steering_devices().contains(&phone)) else { return };
        let name = self.devices.controllers.remove(&lost).unwrap_or_default().name;
        self.devices.controllers.entry(phone).or_default().name = name;
        let replace = |devices: &mut [Device]| {
            for device in devices.iter_mut().filter(|device| **device == lost) {
                *device = phone;
            }
        };
        replace(std::slice::from_mut(&mut self.devices.current));
        if let Some(racers) = self.activity.game_mut().and_then(|game| game.racers.as_mut()) {
            replace(racers);
        }
        if let Some(lineup) = self.activity.lineup_mut() {
            replace(&mut lineup.racers);
        }
    }

    pub(super) fn handle_device(&mut self, device: Device, event: DeviceEvent) {
        let was_waiting = self.missing_device().is_some();
        let is_phone = matches!(device, Device::Phone(_));
        let is_new_phone = is_phone && !self.devices.controllers.contains_key(&device);
        self.change_menu(|screen| {
            screen.devices.controllers.entry(device).or_default().apply(event);
            if is_new_phone && event == DeviceEvent::Present {
                screen.take_absent_seat(device);
            }
        });
        if let Some(game) = self.activity.game_mut().filter(|_| event == DeviceEvent::Present) {
            game.left_behind.retain(|&other| other != device);
        }
        let is_waiting = self.missing_device().is_some();
        let is_current = device == self.devices.current;
        match (self.overlay(), &self.activity, event) {
            (_, Activity::Lobby(_), DeviceEvent::Present) if is_phone => self.join_race(device),
            (_, Activity::Lobby(_), DeviceEvent::Lost) if !is_phone => self.leave_seat(device),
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
            (_, Activity::Playing(_, PlayPhase::Paused), _) if was_waiting && !is_new_phone => {
                self.resume_if_all_are_back()
            }
            (_, Activity::Playing(..), DeviceEvent::Calibrated | DeviceEvent::CalibrationFailed) => {
                self.resume_if_all_are_back()
            }
            (_, _, DeviceEvent::Present) if is_new_phone && !was_waiting => {
                self.notify(self.words.get("phone-joined"))
            }
            _ => {}
        }
    }

    /// Ends a pause that a lost device began, and no other. A phone that has paired anew is levelled first.
    fn resume_if_all_are_back(&mut self) {
        let is_calibrating =
            |device| self.devices.controllers.get(device).is_some_and(|own| own.calibration.is_some());
        if matches!(&self.activity, Activity::Playing(game, PlayPhase::Paused) if game.is_waiting)
            && self.overlay().is_none()
            && self.missing_device().is_none()
            && !self.steering_devices().iter().any(is_calibrating)
        {
            // A race on another machine waits for no countdown.
            let is_remote = self.activity.remote_race().is_some();
            self.set_phase(if is_remote { PlayPhase::Rolling } else { PlayPhase::Resuming });
        }
    }

    fn calibrate(&mut self, phone: Device, room: Option<RoomKind>) {
        self.devices.current = phone;
        self.play_sound(Sound::Confirm);
        self.close_overlay();
        self.open_overlay(Overlay::Calibrate(room));
    }
}
