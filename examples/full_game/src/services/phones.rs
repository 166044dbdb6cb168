//! Translates between the phones and the screen.

use std::collections::BTreeMap;
use std::io::{IsTerminal, Write};
use std::sync::Arc;
use std::time::Duration;

use wwm_game_screen::{
    Action, Device, DeviceNews, Event, Level, Pairing, PhoneView, Screen, Settings, Steering,
};
use wwm_maze_core::{BridgeKind, Stage};

use super::Mailbox;
use crate::phone::{
    Hud, MapBridge, Mode, Navigation, PhoneEvent, PhoneId, PhoneOptions, Phones, Player, Response, StageMap,
};
use crate::terminal::note;

pub(super) struct PhoneDesk {
    /// `None` if the relay did not start.
    phones: Option<Phones>,
    mailbox: Mailbox,
    mapped: Option<Arc<Level>>,
    /// How each connected phone answers to tilt.
    responses: BTreeMap<u32, Response>,
    announced: Option<String>,
    prints_json: bool,
}

impl PhoneDesk {
    pub(super) fn start(options: &PhoneOptions, prints_json: bool, mailbox: &Mailbox) -> Self {
        let wake = Arc::clone(&mailbox.wake);
        let phones = Phones::start(options, move || wake()).inspect_err(|error| {
            note(format_args!("warning: phones cannot connect: {error}"));
            mailbox.post(Event::Pairing(Err(error.to_string())));
        });
        let mut desk = Self {
            phones: phones.ok(),
            mailbox: mailbox.clone(),
            mapped: None,
            responses: BTreeMap::new(),
            announced: None,
            prints_json,
        };
        desk.invite();
        desk
    }

    pub(super) fn patience(&self) -> Option<Duration> {
        (!self.responses.is_empty()).then_some(Duration::from_millis(250))
    }

    /// Returns whether anything but a stick has changed.
    pub(super) fn deliver(&mut self, screen: &mut Screen, now: Duration) -> bool {
        let events = self.phones.as_mut().map(|phones| phones.poll(now)).unwrap_or_default();
        let has_news = !events.is_empty();
        events.into_iter().for_each(|event| self.translate(event, screen));
        let Some(phones) = &mut self.phones else { return has_news };
        let (connected, response) = (phones.connected(), response(screen.settings()));
        self.responses.retain(|&id, _| connected.contains(&PhoneId(id)));
        for phone in connected {
            let (device, control) = (Device::Phone(phone.0), phones.control(phone));
            let touch = || Steering::stick(control.stick.into(), 0.0);
            screen.set_steering(
                device,
                if control.touch { touch() } else { Steering::phone(control.stick.into(), control.power) },
            );
            if self.responses.insert(phone.0, response) != Some(response) {
                phones.set_response(Some(phone), response);
            }
            phones.show(Some(phone), &mode(screen.phone_view(device)));
            let Some(status) = screen.phone_status(device) else { continue };
            if self
                .mapped
                .replace(Arc::clone(&status.level))
                .is_none_or(|mapped| !Arc::ptr_eq(&mapped, &status.level))
            {
                phones.set_map(&map(status.level.course.stage()));
            }
            let hud = Hud {
                ball: Some(status.ball.into()),
                seconds: status.seconds_left,
                score: status.score,
                balls: status.spare_balls,
            };
            phones.set_hud(Some(phone), hud);
            let (name, color) = status.badge.unwrap_or((String::new(), [0x2b, 0x6f, 0xd6]));
            phones.set_player(phone, &Player { name, color });
        }
        has_news
    }

    fn translate(&mut self, event: PhoneEvent, screen: &mut Screen) {
        let news = |PhoneId(id), news| Event::Device(Device::Phone(id), news);
        let action = |PhoneId(id), action| Event::Action(Device::Phone(id), action);
        let event = match event {
            PhoneEvent::Invitation => return self.invite(),
            PhoneEvent::RelayTrouble(reason) => Event::Pairing(Err(reason)),
            PhoneEvent::Joined(phone) => {
                screen.handle(news(phone, DeviceNews::Present));
                self.recalibrate(Device::Phone(phone.0));
                news(phone, DeviceNews::Calibrating(0.0))
            }
            PhoneEvent::Back(phone) => news(phone, DeviceNews::Present),
            PhoneEvent::Lost(phone) | PhoneEvent::Left(phone) => news(phone, DeviceNews::Lost),
            PhoneEvent::Calibrating(phone, share) => news(phone, DeviceNews::Calibrating(share)),
            PhoneEvent::Calibrated(phone) => news(phone, DeviceNews::Calibrated),
            PhoneEvent::CalibrationTimedOut(phone) => news(phone, DeviceNews::CalibrationFailed),
            PhoneEvent::Jump(phone) => action(phone, Action::Jump),
            PhoneEvent::Menu(phone) => action(phone, Action::Menu),
            PhoneEvent::Navigate(phone, navigation) => action(phone, menu_action(navigation)),
            PhoneEvent::Text { phone, text, done: true } => Event::Text(Device::Phone(phone.0), text),
            PhoneEvent::Text { .. } => return,
        };
        screen.handle(event);
    }

    /// Shows the address and the code in the window and the terminal.
    fn invite(&mut self) {
        let Some(phones) = &self.phones else { return };
        let (Some(code), Some(link), Some(qr)) = (phones.code(), phones.link(), phones.qr_code()) else {
            return;
        };
        let mut pairing = Pairing::default();
        pairing.address = phones.address().trim_start_matches("https://").trim_end_matches('/').into();
        pairing.code = code.into();
        pairing.qr = qr.modules().chunks(qr.size()).map(<[bool]>::to_vec).collect();
        pairing.has_alternatives = phones.addresses().len() > 1;
        self.mailbox.post(Event::Pairing(Ok(pairing)));
        if self.announced.replace(link.clone()).as_ref() != Some(&link) {
            if self.prints_json {
                return crate::terminal::say_json(
                    &serde_json::json!({"link": link, "address": phones.address(), "code": code}),
                );
            }
            if std::io::stdout().is_terminal() {
                _ = writeln!(std::io::stdout(), "{qr}");
            }
            crate::terminal::say(format_args!(
                "To steer with a phone, open {link} (or {} and enter the code {code}).",
                phones.address()
            ));
            note(
                "Its browser will warn of the certificate, which this computer made itself: go on past the warning.",
            );
        }
    }

    pub(super) fn switch_address(&mut self) {
        self.phones.iter_mut().for_each(Phones::next_address);
        self.invite();
    }

    pub(super) fn recalibrate(&mut self, device: Device) {
        if let (Some(phones), Device::Phone(id)) = (&mut self.phones, device) {
            phones.recalibrate(Some(PhoneId(id)));
        }
    }

    pub(super) fn vibrate(&self, device: Device, strength: f32) {
        if let (Some(phones), Device::Phone(id)) = (&self.phones, device) {
            // Phones have one strength, so a harder knock is a longer one.
            phones.vibrate(Some(PhoneId(id)), Duration::from_secs_f32(0.015 + 0.1 * strength));
        }
    }
}

pub(super) fn response(settings: &Settings) -> Response {
    let response =
        Response::DEFAULT.with_sensitivity(settings.sensitivity).with_dead_zone(settings.dead_zone);
    response.with_inversion(settings.invert_sideways, settings.invert_forward)
}

fn mode(view: PhoneView) -> Mode {
    match view {
        PhoneView::Calibrate => Mode::Calibrate,
        PhoneView::Play => Mode::Play,
        PhoneView::Text { prompt, text, is_address } => Mode::Text { prompt, text, is_address },
        _ => Mode::Menu,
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

fn map(stage: &Stage) -> StageMap {
    let rings = stage.islands.iter().flat_map(|island| island.rings());
    let bridges = stage.bridges.iter().map(|bridge| MapBridge {
        from: bridge.from.into(),
        to: bridge.to.into(),
        width: bridge.width,
        lift: bridge.kind == BridgeKind::Lift,
    });
    StageMap {
        rings: rings.map(|ring| ring.iter().map(|point| point.to_array()).collect()).collect(),
        bridges: bridges.collect(),
        goal: stage.goal.at.into(),
    }
}
