//! All of a screen's phones.

use std::collections::BTreeMap;
use std::time::Duration;

use wwm_tilt_input::Response;

use super::handset::Handset;
use super::message::{FromPhone, ToPhone, VERSION};
use super::{Control, Hud, Mode, PhoneEvent, PhoneId, Player, StageMap};
use crate::PhoneNews;

/// Every phone that is paired with this screen, by the number that its transport gives it.
///
/// Say what phones should show as often as is convenient: [`Phones::poll`] sends only what has changed, and
/// all of it again to a phone that reloads.
#[derive(Debug, Default)]
pub(crate) struct Phones {
    pub inbox: Vec<(u64, PhoneNews)>,
    pub outbox: Vec<(u64, String)>,
    handsets: BTreeMap<u64, Handset>,
    joined: u32,
    /// As JSON.
    map: Option<String>,
}

impl Phones {
    /// Reads what has arrived and sends what has changed.
    pub(crate) fn poll(&mut self, now: Duration) -> Vec<PhoneEvent> {
        let mut events = Vec::new();
        for (peer, news) in std::mem::take(&mut self.inbox) {
            match news {
                PhoneNews::Message(text) => self.hear(now, peer, &text, &mut events),
                PhoneNews::Lost => self.handsets.get_mut(&peer).map_or((), |lost| lost.lose(&mut events)),
                PhoneNews::Left => {
                    if let Some(mut handset) = self.handsets.remove(&peer) {
                        handset.lose(&mut events);
                        events.push(PhoneEvent::Left(handset.id));
                    }
                }
            }
        }
        for (&peer, handset) in &mut self.handsets {
            handset
                .update(now, self.map.as_deref(), &mut events, |text| self.outbox.push((peer, text.into())));
        }
        events
    }

    /// What a phone held at the last poll. A lost one holds nothing.
    pub(crate) fn control(&self, phone: PhoneId) -> Control {
        let handset = self.handsets.values().find(|handset| handset.id == phone);
        handset.map(|handset| handset.control).unwrap_or_default()
    }

    /// The phones that are there now, in the order in which they joined.
    pub(crate) fn connected(&self) -> Vec<PhoneId> {
        let mut ids: Vec<_> = self.handsets.values().filter(|it| !it.is_lost).map(|it| it.id).collect();
        ids.sort_unstable();
        ids
    }

    /// Sets what a phone is for.
    pub(crate) fn show(&mut self, phone: PhoneId, mode: &Mode) {
        self.only(phone).for_each(|handset| handset.set_mode(mode));
    }

    /// Asks its player to hold still, whatever the mode. Events tell how it goes.
    pub(crate) fn recalibrate(&mut self, phone: PhoneId) {
        self.only(phone).for_each(Handset::calibrate);
    }

    pub(crate) fn set_response(&mut self, phone: PhoneId, response: Response) {
        self.only(phone).for_each(|handset| handset.set_response(response));
    }

    /// Sets the map of every phone. Call it once a stage.
    pub(crate) fn set_map(&mut self, map: &StageMap) {
        self.map = Some(ToPhone::map(map).to_json());
        self.handsets.values_mut().for_each(Handset::forget_map);
    }

    /// Sets the ball, time and score. They go out at most twenty times a second.
    pub(crate) fn set_hud(&mut self, phone: PhoneId, hud: Hud) {
        self.only(phone).for_each(|handset| handset.display.hud = hud);
    }

    pub(crate) fn set_player(&mut self, phone: PhoneId, player: &Player) {
        self.only(phone).for_each(|handset| handset.set_player(player.clone()));
    }

    /// Phones have one strength, so a harder knock, from 0 to 1, is a longer one.
    pub(crate) fn vibrate(&mut self, phone: PhoneId, strength: f32) {
        let peer = self.handsets.iter().find(|(_, handset)| handset.id == phone).map(|(&peer, _)| peer);
        self.outbox.extend(peer.zip(Some(ToPhone::Vibrate((15.0 + 100.0 * strength) as u32).to_json())));
    }

    fn only(&mut self, phone: PhoneId) -> impl Iterator<Item = &mut Handset> {
        self.handsets.values_mut().filter(move |handset| handset.id == phone)
    }

    fn hear(&mut self, now: Duration, peer: u64, text: &str, events: &mut Vec<PhoneEvent>) {
        let Ok(message) = serde_json::from_str(text) else { return }; // perhaps a later version's
        if let FromPhone::Hello { version, .. } = message {
            if version != VERSION {
                return self.outbox.push((peer, ToPhone::Outdated(true).to_json()));
            }
            self.handsets.entry(peer).or_insert_with(|| {
                let id = PhoneId(self.joined);
                self.joined += 1;
                events.push(PhoneEvent::Joined(id));
                Handset::new(id)
            });
        }
        if let Some(handset) = self.handsets.get_mut(&peer) {
            handset.receive(now, message, events);
        }
    }
}
