//! Between the phones and the flow: their presses go in, and what they should show comes out.

use std::sync::Arc;
use std::time::Duration;

use wwm_game_sim::TICK_RATE;

use super::{Place, Screen};
use crate::phone::{Hud, Mode, Navigation, PhoneEvent, PhoneId, Player, StageMap};
use crate::{Action, Device, DeviceNews, Steering};

/// The colour of a ball that does not race.
const LONE_COLOR: [u8; 3] = [0x2b, 0x6f, 0xd6];

impl Screen {
    /// Takes in the [`Event::Phone`](crate::Event::Phone)s so far, and answers them. Call it each frame, after
    /// such events, and four times a second while [`has_phones`](Self::has_phones). Returns whether a menu needs
    /// drawing again.
    pub fn tend_phones(&mut self, now: Duration) -> bool {
        let events = self.handsets.poll(now);
        let has_news = !events.is_empty();
        events.into_iter().for_each(|event| self.take_phone_event(event));
        for phone in self.handsets.connected() {
            let (device, control) = (Device::Phone(phone.0), self.handsets.control(phone));
            let stick = control.stick.into();
            self.set_steering(
                device,
                if control.touch {
                    Steering::stick(stick, 0.0)
                } else {
                    Steering::phone(stick, control.power)
                },
            );
            self.handsets.set_response(phone, self.settings.response());
            self.handsets.show(phone, &self.phone_mode(device));
            self.show_match_on(phone);
        }
        has_news
    }

    /// Whether any phone is connected.
    pub fn has_phones(&self) -> bool {
        self.phones().next().is_some()
    }

    fn take_phone_event(&mut self, event: PhoneEvent) {
        let device = |PhoneId(id)| Device::Phone(id);
        match event {
            PhoneEvent::Joined(phone) => {
                self.hear_of(device(phone), DeviceNews::Present);
                self.recalibrate_phone(device(phone));
            }
            PhoneEvent::Back(phone) => self.hear_of(device(phone), DeviceNews::Present),
            PhoneEvent::Lost(phone) => self.hear_of(device(phone), DeviceNews::Lost),
            PhoneEvent::Left(phone) => self.forget(device(phone)),
            PhoneEvent::Calibrating(phone, share) => {
                self.hear_of(device(phone), DeviceNews::Calibrating(share))
            }
            PhoneEvent::Calibrated(phone) => self.hear_of(device(phone), DeviceNews::Calibrated),
            PhoneEvent::CalibrationTimedOut(phone) => {
                self.hear_of(device(phone), DeviceNews::CalibrationFailed)
            }
            PhoneEvent::Jump(phone) => self.act(device(phone), Action::Jump),
            PhoneEvent::Menu(phone) => self.act(device(phone), Action::Menu),
            PhoneEvent::Navigate(phone, navigation) => self.act(device(phone), menu_action(navigation)),
            PhoneEvent::Text { phone, text, done: true } => self.take_text(device(phone), &text),
            PhoneEvent::Text { .. } => {}
        }
    }

    /// A phone that a match still waits for stays, so that the pause can say why.
    fn forget(&mut self, phone: Device) {
        if self.device != phone && !self.racers.contains(&phone) {
            self.controllers.remove(&phone);
        }
    }

    pub(super) fn recalibrate_phone(&mut self, phone: Device) {
        if let Device::Phone(id) = phone {
            self.hear_of(phone, DeviceNews::Calibrating(0.0));
            self.handsets.recalibrate(PhoneId(id));
        }
    }

    pub(super) fn phone_mode(&self, phone: Device) -> Mode {
        let text = |key, text: &str, is_address| Mode::Text {
            prompt: self.words.get(key),
            text: text.into(),
            is_address,
        };
        match self.place {
            _ if self.controllers.get(&phone).is_some_and(|own| own.calibration.is_some()) => Mode::Calibrate,
            Place::Opening | Place::Play | Place::Resuming => Mode::Play,
            Place::Spelling if self.is_spelling_address() => text("address-hint", &self.address, true),
            Place::Spelling => text("name-hint", &self.name, false),
            _ => Mode::Menu,
        }
    }

    /// Gives a phone the map, and its player's figures.
    fn show_match_on(&mut self, phone: PhoneId) -> Option<()> {
        let game = self.game.as_ref()?;
        let index = game.seats.get(self.seat_of(Device::Phone(phone.0))?)?.player;
        let (player, stage) = (game.state.players.get(index)?, game.level.course.stage());
        let mapped = std::mem::replace(&mut self.mapped, Arc::downgrade(&game.level));
        if !mapped.ptr_eq(&self.mapped) {
            self.handsets.set_map(&StageMap::of(stage));
        }
        let hud = Hud {
            ball: Some(stage.from_world(game.actors.get(index)?.position).0.into()),
            seconds: game.state.ticks_left(game.motion.tick).map(|ticks| ticks / TICK_RATE),
            score: player.score,
            balls: game.state.mode().rules().spare_balls.map(|_| player.spare_balls),
        };
        self.handsets.set_hud(phone, hud);
        let [r, g, b, _] = crate::scenery::PLAYER_COLORS.get(index)?.0;
        let badge = match game.state.mode() {
            wwm_game_sim::Mode::Race => {
                Player { name: self.words.name(&player.name, index), color: [r, g, b] }
            }
            _ => Player { name: String::new(), color: LONE_COLOR },
        };
        self.handsets.set_player(phone, &badge);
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
