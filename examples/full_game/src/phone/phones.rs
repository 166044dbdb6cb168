//! The game's handle on all of its phones.

use std::collections::BTreeMap;
use std::time::Duration;

use wwm_netproto::relay::{PeerEvent, PeerId, QrCode};
use wwm_tilt_input::Response;

use super::handset::{Display, Handset};
use super::message::{FromPhone, ToPhone, VERSION};
use super::pairing::Pairing;
use super::{Control, Hud, Mode, PhoneError, PhoneEvent, PhoneId, PhoneOptions, Player, StageMap};

/// Every phone that is paired with this game. No call waits for the network.
///
/// Say what phones should show as often as is convenient: [`Phones::poll`] sends only what has changed, and
/// all of it again to a phone that reloads. Where a call takes `Option<PhoneId>`, `None` means every phone,
/// those that join later too.
#[derive(Debug)]
pub struct Phones {
    pairing: Pairing,
    handsets: BTreeMap<PeerId, Handset>,
    joined: u32,
    display: Display,
    response: Response,
    /// As JSON.
    map: Option<String>,
}

impl Phones {
    /// Starts the relay, or begins to connect to one. `wake` is called, on another thread, when there is
    /// something to poll: five times a second for each phone in a menu, and sixty in play.
    pub fn start(
        options: &PhoneOptions,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self, PhoneError> {
        Ok(Self {
            pairing: Pairing::start(options, wake)?,
            handsets: BTreeMap::new(),
            joined: 0,
            display: Display::default(),
            response: Response::DEFAULT,
            map: None,
        })
    }

    /// What to type into a phone's browser, such as `https://192.168.1.20:8443/`.
    pub fn address(&self) -> &str {
        self.pairing.address()
    }

    /// This machine's address on each of its networks, likeliest first.
    pub fn addresses(&self) -> &[String] {
        &self.pairing.addresses
    }

    /// Switches to the next of [`Phones::addresses`]; the link and QR code change with it.
    pub fn next_address(&mut self) {
        self.pairing.choose_next();
    }

    /// The six digits. Like the link and QR code, `None` only while a relay elsewhere cannot be reached.
    pub fn code(&self) -> Option<&str> {
        self.pairing.seat.as_ref().map(|seat| seat.code.as_str())
    }

    /// The address with the code in it.
    pub fn link(&self) -> Option<String> {
        self.pairing.link()
    }

    /// The link as a grid, which `Display` also draws for a terminal.
    pub fn qr_code(&self) -> Option<&QrCode> {
        self.pairing.qr.as_ref()
    }

    /// Reads what has arrived and sends what has changed. Call it each frame, when woken, and while a phone
    /// is connected at least twice a second. `now` is the time since any fixed moment.
    pub fn poll(&mut self, now: Duration) -> Vec<PhoneEvent> {
        let mut events = Vec::new();
        while let Some(event) = self.pairing.peer.poll() {
            self.read(now, event, &mut events);
        }
        if self.pairing.refresh_addresses(now) {
            events.push(PhoneEvent::Invitation);
        }
        for (&peer, handset) in &mut self.handsets {
            handset.update(now, self.map.as_deref(), &mut events, |text| {
                self.pairing.peer.send(peer, text);
            });
        }
        events
    }

    /// What a phone held at the last poll. A lost one holds nothing.
    pub fn control(&self, phone: PhoneId) -> Control {
        self.handsets
            .values()
            .find(|handset| handset.id == phone)
            .map(|handset| handset.control)
            .unwrap_or_default()
    }

    /// The phones that are there now, in the order in which they joined.
    pub fn connected(&self) -> Vec<PhoneId> {
        let mut ids: Vec<_> = self.handsets.values().filter(|it| !it.is_lost).map(|it| it.id).collect();
        ids.sort_unstable();
        ids
    }

    /// Sets what phones are for.
    pub fn show(&mut self, to: Option<PhoneId>, mode: &Mode) {
        if to.is_none() {
            self.display.set_mode(mode);
        }
        self.each(to).for_each(|handset| handset.set_mode(mode));
    }

    /// Asks players to hold still, whatever the mode. Events tell how it goes.
    pub fn recalibrate(&mut self, to: Option<PhoneId>) {
        self.each(to).for_each(Handset::calibrate);
    }

    /// Sets the sensitivity, dead zone and inversion of tilt.
    pub fn set_response(&mut self, to: Option<PhoneId>, response: Response) {
        if to.is_none() {
            self.response = response;
        }
        self.each(to).for_each(|handset| handset.set_response(response));
    }

    /// Sets the map of every phone. Call it once a stage.
    pub fn set_map(&mut self, map: &StageMap) {
        self.map = Some(ToPhone::map(map).to_json());
        self.each(None).for_each(Handset::forget_map);
    }

    /// Sets the ball, time and score. They go out at most twenty times a second.
    pub fn set_hud(&mut self, to: Option<PhoneId>, hud: Hud) {
        if to.is_none() {
            self.display.hud = hud;
        }
        self.each(to).for_each(|handset| handset.display.hud = hud);
    }

    /// Gives a phone its name and colour.
    pub fn set_player(&mut self, phone: PhoneId, player: &Player) {
        self.each(Some(phone)).for_each(|handset| handset.set_player(player.clone()));
    }

    /// Vibrates now, on phones that can.
    pub fn vibrate(&self, to: Option<PhoneId>, duration: Duration) {
        let message = ToPhone::Vibrate(duration.as_millis().min(2000) as u32).to_json();
        for (&peer, _) in self.handsets.iter().filter(|(_, handset)| to.is_none_or(|to| to == handset.id)) {
            self.pairing.peer.send(peer, &message);
        }
    }

    fn each(&mut self, to: Option<PhoneId>) -> impl Iterator<Item = &mut Handset> {
        self.handsets.values_mut().filter(move |handset| to.is_none_or(|to| to == handset.id))
    }

    fn read(&mut self, now: Duration, event: PeerEvent, events: &mut Vec<PhoneEvent>) {
        let trouble = match event {
            PeerEvent::Message(peer, text) => return self.hear(now, peer, &text, events),
            PeerEvent::Ready(seat) => {
                self.pairing.set_seat(Some(seat));
                return events.push(PhoneEvent::Invitation);
            }
            PeerEvent::Lost(peer) => {
                return self.handsets.get_mut(&peer).map_or((), |handset| handset.lose(events));
            }
            PeerEvent::Left(peer) => {
                if let Some(mut handset) = self.handsets.remove(&peer) {
                    handset.lose(events);
                    events.push(PhoneEvent::Left(handset.id));
                }
                return;
            }
            PeerEvent::Disconnected(cause) => cause,
            PeerEvent::Rejected(rejection) => rejection.to_string(),
            _ => return,
        };
        if self.pairing.seat.is_some() {
            self.pairing.set_seat(None);
            events.push(PhoneEvent::Invitation);
        }
        events.push(PhoneEvent::RelayTrouble(trouble));
    }

    fn hear(&mut self, now: Duration, peer: PeerId, text: &str, events: &mut Vec<PhoneEvent>) {
        let message = match serde_json::from_str(text) {
            Ok(message) => message,
            Err(error) => return tracing::debug!("a phone's message was passed over: {error}"),
        };
        if let FromPhone::Hello { version, .. } = message {
            if version != VERSION {
                self.pairing.peer.send(peer, &ToPhone::Outdated(true).to_json());
                return;
            }
            self.handsets.entry(peer).or_insert_with(|| {
                let id = PhoneId(self.joined);
                self.joined += 1;
                events.push(PhoneEvent::Joined(id));
                Handset::new(id, self.display.clone(), self.response)
            });
        }
        if let Some(handset) = self.handsets.get_mut(&peer) {
            handset.receive(now, message, events);
        }
    }
}
