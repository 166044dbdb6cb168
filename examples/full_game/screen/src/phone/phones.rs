//! All of a screen's phones.

use std::collections::BTreeMap;
use std::time::Duration;

use wwm_tilt_input::Response;

use super::connection::Connection;
use super::message::{FromPhone, ToPhone, VERSION};
use super::{Control, Hud, Mode, PhoneId, PhoneInput, Player, StageMap};
use crate::PhoneEvent;

/// How many browsers are remembered, and the bytes by which each may name itself.
const MAX_DEVICES: usize = 1000;
const MAX_DEVICE_NAME: usize = 64;

/// Every phone that is paired with this screen, by the number that its transport gives it.
///
/// Say what phones should show as often as is convenient: [`Phones::poll`] sends only what has changed, and
/// all of it again to a phone that reloads.
#[derive(Debug, Default)]
pub(crate) struct Phones {
    pub inbox: Vec<(u64, PhoneEvent)>,
    pub outbox: Vec<(u64, String)>,
    connections: BTreeMap<u64, Connection>,
    joined: u32,
    /// Which phone each browser was last.
    devices: BTreeMap<String, PhoneId>,
    /// The stage's map as JSON, kept for phones that join later.
    map: Option<String>,
}

impl Phones {
    /// Reads what has arrived and sends what has changed.
    pub(crate) fn poll(&mut self, now: Duration) -> Vec<PhoneInput> {
        let mut events = Vec::new();
        for (peer, event) in std::mem::take(&mut self.inbox) {
            match event {
                PhoneEvent::Message(text) => self.receive(now, peer, &text, &mut events),
                PhoneEvent::Lost => self.connections.get_mut(&peer).map_or((), |lost| lost.lose(&mut events)),
                PhoneEvent::Left => {
                    if let Some(mut connection) = self.connections.remove(&peer) {
                        connection.lose(&mut events);
                        events.push(PhoneInput::Left(connection.id));
                    }
                }
            }
        }
        for (&peer, connection) in &mut self.connections {
            connection
                .update(now, self.map.as_deref(), &mut events, |text| self.outbox.push((peer, text.into())));
        }
        events
    }

    /// What a phone held at the last poll. A lost one holds nothing.
    pub(crate) fn control(&self, phone: PhoneId) -> Control {
        let connection = self.connections.values().find(|connection| connection.id == phone);
        connection.map(|connection| connection.control).unwrap_or_default()
    }

    /// The phones that are there now, in the order in which they joined.
    pub(crate) fn connected(&self) -> Vec<PhoneId> {
        let mut ids: Vec<_> = self.connections.values().filter(|it| !it.is_lost).map(|it| it.id).collect();
        ids.sort_unstable();
        ids
    }

    /// Sets what a phone is for.
    pub(crate) fn show(&mut self, phone: PhoneId, mode: &Mode) {
        if let Some(connection) = self.get_mut(phone) {
            connection.set_mode(mode);
        }
    }

    /// Asks its player to hold still, whatever the mode. Events tell how it goes.
    pub(crate) fn recalibrate(&mut self, phone: PhoneId) {
        if let Some(connection) = self.get_mut(phone) {
            connection.calibrate();
        }
    }

    pub(crate) fn set_response(&mut self, phone: PhoneId, response: Response) {
        if let Some(connection) = self.get_mut(phone) {
            connection.set_response(response);
        }
    }

    /// Sets the map of every phone. Call it once a stage.
    pub(crate) fn set_map(&mut self, map: &StageMap) {
        self.map = Some(ToPhone::map(map).to_json());
        for connection in self.connections.values_mut() {
            connection.forget_map();
        }
    }

    /// Sets the ball, time and score. They go out at most twenty times a second.
    pub(crate) fn set_hud(&mut self, phone: PhoneId, hud: Hud) {
        if let Some(connection) = self.get_mut(phone) {
            connection.display.hud = hud;
        }
    }

    pub(crate) fn set_player(&mut self, phone: PhoneId, player: &Player) {
        if let Some(connection) = self.get_mut(phone) {
            connection.set_player(player.clone());
        }
    }

    /// Phones have one strength, so a harder knock, from 0 to 1, is a longer one.
    pub(crate) fn vibrate(&mut self, phone: PhoneId, strength: f32) {
        let peer =
            self.connections.iter().find(|(_, connection)| connection.id == phone).map(|(&peer, _)| peer);
        self.outbox.extend(peer.zip(Some(ToPhone::Vibrate((15.0 + 100.0 * strength) as u32).to_json())));
    }

    fn get_mut(&mut self, phone: PhoneId) -> Option<&mut Connection> {
        self.connections.values_mut().find(|connection| connection.id == phone)
    }

    /// A browser that pairs anew is the phone that it was, unless that is still connected in another tab.
    fn identify(&mut self, device: &str) -> PhoneId {
        let known = self.devices.get(device).copied().filter(|id| !self.connected().contains(id));
        self.connections.retain(|_, connection| Some(connection.id) != known);
        let id = known.unwrap_or(PhoneId(self.joined));
        self.joined += 1;
        if (1..=MAX_DEVICE_NAME).contains(&device.len()) && self.devices.len() < MAX_DEVICES {
            self.devices.insert(device.into(), id);
        }
        id
    }

    fn receive(&mut self, now: Duration, peer: u64, text: &str, events: &mut Vec<PhoneInput>) {
        let Ok(message) = serde_json::from_str(text) else { return }; // perhaps a later version's
        if let FromPhone::Hello { version, device, .. } = &message {
            if *version != VERSION {
                return self.outbox.push((peer, ToPhone::Outdated(true).to_json()));
            }
            if !self.connections.contains_key(&peer) {
                let id = self.identify(device);
                events.push(PhoneInput::Joined(id));
                self.connections.insert(peer, Connection::new(id));
            }
        }
        if let Some(connection) = self.connections.get_mut(&peer) {
            connection.receive(now, message, events);
        }
    }
}
