//! Buttons and typed text.

use std::collections::BTreeMap;
use std::sync::Weak;

use super::{Activity, Overlay, PlayPhase, Screen};
use crate::phone::Phones;
use crate::{Action, Device, DeviceEvent, Invitation, LoadedStage, PadButton, Steering};

/// The offer of a portal comes unasked, and ignores presses for this long: they were meant for the ball.
const PORTAL_DEAF_SECONDS: f32 = 0.5;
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
        let controllers =
            [Device::Keyboard, Device::Arrows].map(|device| (device, Controller::default())).into();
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

    pub(crate) fn is_lost(&self, device: Device) -> bool {
        self.controllers.get(&device).is_some_and(|own| own.is_lost)
    }

    pub(super) fn connected_phones(&self) -> impl Iterator<Item = Device> {
        let present = self.controllers.iter().filter(|(_, own)| !own.is_lost);
        present.map(|(&device, _)| device).filter(|device| matches!(device, Device::Phone(_)))
    }
}

impl Controller {
    pub(super) fn apply(&mut self, event: DeviceEvent) {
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
        let may_take_over = !self.is_bystander(device) && device != Device::Arrows;
        let Some(controller) = self.devices.controllers.get_mut(&device) else { return };
        if steering.power && !controller.steering.power && may_take_over {
            self.devices.current = device;
        }
        controller.steering = steering;
    }

    /// Whether `device` is a phone that must not interfere: another is typing, or steers a game for one.
    fn is_bystander(&self, device: Device) -> bool {
        let owner = match (self.overlay(), &self.activity) {
            (Some(Overlay::Spelling { .. }), _) => self.menus.typist,
            (_, Activity::Playing(game, _)) if game.racers.is_none() => Some(self.devices.current),
            _ => None,
        };
        let is_other_phone =
            |owner| matches!(owner, Device::Phone(_)) && owner != device && !self.devices.is_lost(owner);
        matches!(device, Device::Phone(_)) && owner.is_some_and(is_other_phone)
    }

    pub(super) fn press_button(&mut self, device: Device, button: PadButton) {
        if let Some(Overlay::Buttons(Some(binding))) = self.overlay() {
            self.settings.buttons.bind(binding, button);
            self.save_settings();
            return self.set_overlay(Overlay::Buttons(None));
        }
        let in_menus = match button {
            PadButton::South => Some(Action::Confirm),
            PadButton::East => Some(Action::Back),
            _ => None,
        };
        let is_rolling = self.activity.phase() == Some(PlayPhase::Rolling);
        let in_play = self.settings.buttons.action(button);
        if let Some(action) = if is_rolling { in_play } else { in_menus.or(in_play) } {
            self.act(device, action);
        }
    }

    pub(super) fn act(&mut self, device: Device, action: Action) {
        use PlayPhase::{Opening, Paused, Portal, Resuming, Rolling};
        self.devices.controllers.entry(device).or_default();
        if self.is_bystander(device) {
            return;
        }
        if device != Device::Arrows {
            self.devices.current = device;
        }
        let is_covered = self.overlay().is_some();
        let seats = if let (Activity::Lobby(lineup), false) = (&self.activity, is_covered) {
            &lineup.racers[..]
        } else {
            &[]
        };
        let is_in_lobby =
            !is_covered && matches!(self.activity, Activity::Lobby(_)) && device != Device::Keyboard;
        let can_join = is_in_lobby && !seats.contains(&device) && seats.len() < super::MAX_RACERS;
        let can_leave = is_in_lobby && seats.len() > 1 && seats[1..].contains(&device);
        let is_spectator = self.activity.game().is_some_and(|game| !game.view.is_steered);
        match (self.activity.phase().filter(|_| !is_covered), action) {
            // In a race, one player's slip would restart everyone.
            (_, Action::Retry) if !is_covered && self.steering_devices().len() == 1 => self.retry(),
            (Some(Opening), Action::Confirm | Action::Back | Action::Menu) => self.finish_opening(),
            (Some(Opening), Action::Jump) if matches!(device, Device::Phone(_)) => self.finish_opening(),
            (Some(Rolling), Action::Left) if is_spectator => self.follow_next(-1),
            (Some(Rolling), Action::Right | Action::Jump) if is_spectator => self.follow_next(1),
            (Some(Rolling), Action::Jump) => self.jump(device),
            (Some(Rolling), Action::Menu) => self.pause(Paused),
            (Some(Rolling), Action::Back) if device == Device::Keyboard => self.pause(Paused),
            (Some(Portal(_)), _) if self.menus.dwell < PORTAL_DEAF_SECONDS => {}
            (Some(Paused | Portal(_)), Action::Menu) => self.resume(),
            (Some(Opening | Rolling | Resuming), _) | (_, Action::Jump | Action::Menu | Action::Retry) => {}
            (_, Action::Confirm) if can_join => self.join_race(device),
            (_, Action::Back) if can_leave => self.leave_seat(device),
            (_, Action::Back) => self.back(),
            (_, Action::Confirm) => self.activate(self.menus.focus),
            (_, Action::Up) => self.move_focus(-1, 0),
            (_, Action::Down) => self.move_focus(1, 0),
            (_, Action::Left) => self.move_focus(0, -1),
            (_, Action::Right) => self.move_focus(0, 1),
        }
    }

    fn follow_next(&mut self, by: isize) {
        if let Some(game) = self.activity.game_mut() {
            game.view.follow_next(by);
        }
    }

    /// Whether `phone` shows a text field: it has asked for one, or could help a keyboard or gamepad that has.
    pub(super) fn types_on(&self, phone: Device) -> bool {
        let may_help = !matches!(self.menus.typist, Some(Device::Phone(_)))
            && !matches!(self.activity, Activity::Lobby(_));
        matches!(self.overlay(), Some(Overlay::Spelling { .. }))
            && (may_help || self.menus.typist == Some(phone))
    }

    pub(super) fn take_text(&mut self, device: Device, text: &str, is_done: bool) {
        if self.types_on(device) {
            let most = if self.takes_address() { MAX_ADDRESS } else { wwm_game_sim::MAX_NAME };
            self.menus.text = text.chars().filter(|c| !c.is_control()).take(most).collect();
            self.menus.typist = Some(device);
            self.devices.current = device;
            if is_done {
                self.submit();
            }
        }
    }

    /// Levels the phone that asks for it or, if another device does, the only one.
    pub(super) fn recalibrate(&mut self) {
        let phones: Vec<_> = self.devices.connected_phones().collect();
        match phones[..] {
            [only] => self.recalibrate_phone(only),
            _ if phones.contains(&self.devices.current) => self.recalibrate_phone(self.devices.current),
            _ => self.notify(self.words.get("recentre-own")),
        }
    }
}
