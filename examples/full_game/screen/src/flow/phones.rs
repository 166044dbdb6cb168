//! Between the phones and the flow: their presses go in, and what they should show comes out.

use std::sync::Arc;
use std::time::Duration;

use wwm_game_sim::TICK_RATE;

use super::{Overlay, PlayPhase, Screen};
use crate::phone::{Hud, Mode, Navigation, PhoneId, PhoneInput, Player, StageMap};
use crate::{Action, Device, DeviceEvent, Steering};

/// The colour of a ball that does not race.
const LONE_COLOR: [u8; 3] = [0x2b, 0x6f, 0xd6];

impl Screen {
    /// Takes in the [`Event::Phone`](crate::Event::Phone)s so far, and answers them. Call it each frame, after
    /// such events, and four times a second while [`has_phones`](Self::has_phones). Returns whether a menu needs
    /// drawing again.
    pub fn tend_phones(&mut self, now: Duration) -> bool {
        let events = self.devices.phones.poll(now);
        let has_input = !events.is_empty();
        for event in events {
            self.handle_phone(event);
        }
        for phone in self.devices.phones.connected() {
            let device = Device::Phone(phone.0);
            let control = self.devices.phones.control(phone);
            let stick = control.stick.into();
            let steering = if control.touch {
                Steering::stick(stick, 0.0)
            } else {
                Steering::phone(stick, control.power)
            };
            self.set_steering(device, steering);
            self.devices.phones.set_response(phone, self.settings.response());
            self.devices.phones.show(phone, &self.phone_mode(device));
            self.show_match_on(phone);
        }
        has_input
    }

    /// Whether any phone is connected.
    pub fn has_phones(&self) -> bool {
        self.devices.connected_phones().next().is_some()
    }

    fn handle_phone(&mut self, event: PhoneInput) {
        let device = |PhoneId(id)| Device::Phone(id);
        match event {
            PhoneInput::Joined(phone) => {
                // A match that waits for this phone must not go on before it is level.
                if let Some(known) = self.devices.controllers.get_mut(&device(phone)) {
                    known.calibration = Some(0.0);
                }
                self.handle_device(device(phone), DeviceEvent::Present);
                self.recalibrate_phone(device(phone));
            }
            PhoneInput::Back(phone) => self.handle_device(device(phone), DeviceEvent::Present),
            PhoneInput::Lost(phone) => self.handle_device(device(phone), DeviceEvent::Lost),
            PhoneInput::Left(phone) => self.forget(device(phone)),
            PhoneInput::Calibrating(phone, share) => {
                self.handle_device(device(phone), DeviceEvent::Calibrating(share))
            }
            PhoneInput::Calibrated(phone) => self.handle_device(device(phone), DeviceEvent::Calibrated),
            PhoneInput::CalibrationTimedOut(phone) => {
                self.handle_device(device(phone), DeviceEvent::CalibrationFailed)
            }
            PhoneInput::Jump(phone) => self.act(device(phone), Action::Jump),
            PhoneInput::Menu(phone) => self.act(device(phone), Action::Menu),
            PhoneInput::Navigate(phone, navigation) => self.act(device(phone), menu_action(navigation)),
            PhoneInput::Retry(phone) => self.act(device(phone), Action::Retry),
            PhoneInput::Text { phone, text, done } => self.take_text(device(phone), &text, done),
        }
    }

    /// A phone that has a seat in a match keeps it, for when its player pairs anew.
    fn forget(&mut self, phone: Device) {
        self.leave_seat(phone);
        let is_seated = self.activity.lineup_mut().is_some_and(|lineup| lineup.racers.contains(&phone));
        if self.devices.current != phone && !is_seated {
            self.devices.controllers.remove(&phone);
        }
    }

    pub(super) fn recalibrate_phone(&mut self, phone: Device) {
        if let Device::Phone(id) = phone {
            self.handle_device(phone, DeviceEvent::Calibrating(0.0));
            self.devices.phones.recalibrate(PhoneId(id));
        }
    }

    pub(super) fn phone_mode(&self, phone: Device) -> Mode {
        match (self.overlay(), self.activity.phase()) {
            _ if self.devices.controllers.get(&phone).is_some_and(|own| own.calibration.is_some()) => {
                Mode::Calibrate
            }
            (Some(Overlay::Spelling { is_address }), _) if self.types_on(phone) => {
                let prompt = self.words.get(if is_address { "address-hint" } else { "name-hint" });
                Mode::Text { prompt, text: self.menus.text.clone(), is_address }
            }
            (_, Some(PlayPhase::Opening | PlayPhase::Rolling | PlayPhase::Resuming)) => Mode::Play,
            _ => Mode::Menu,
        }
    }

    /// Gives a phone the map, and its player's figures.
    fn show_match_on(&mut self, phone: PhoneId) -> Option<()> {
        let view = &self.activity.game()?.view;
        let index = view.seats.get(self.seat_of(Device::Phone(phone.0))?)?.player;
        let player = view.state().players.get(index)?;
        let stage = view.stage();
        let mapped = std::mem::replace(&mut self.devices.mapped, Arc::downgrade(&view.loaded));
        if !mapped.ptr_eq(&self.devices.mapped) {
            self.devices.phones.set_map(&StageMap::of(stage));
        }
        let hud = Hud {
            ball: Some(stage.from_world(view.balls.get(index)?.position).0.into()),
            seconds: view.state().ticks_left(view.motion().tick).map(|ticks| ticks / TICK_RATE),
            score: player.score,
            balls: view.state().rules().spare_balls.map(|_| player.spare_balls),
            is_urgent: view.state().is_urgent(view.motion().tick),
            can_retry: self.can_retry() && self.steering_devices().len() == 1,
        };
        self.devices.phones.set_hud(phone, hud);
        let [r, g, b, _] = crate::scenery::PLAYER_COLORS.get(index)?.0;
        let badge = match view.state().mode() {
            wwm_game_sim::Mode::Race => Player { name: self.words.player(player, index), color: [r, g, b] },
            _ => Player { name: String::new(), color: LONE_COLOR },
        };
        self.devices.phones.set_player(phone, &badge);
        Some(())
    }
}

fn menu_action(navigation: Navigation) -> Action {
    match navigation {
        Navigation::Up => Action::Up,
        Navigation::Down => Action::Down,
        Navigation::Left => Action::Left,
        Navigation::Right => Action::Right,
        Navigation::Confirm => Action::Confirm,
        Navigation::Back => Action::Back,
    }
}
