//! Carries text between the relay and the screen, and says how phones join.

use std::io::{IsTerminal, Write};
use std::sync::Arc;
use std::time::Duration;

use wwm_game_screen::{Event, Invitation, PhoneEvent, Screen};
use wwm_netproto::relay::{PeerEvent, PeerId, QrCode};

use super::EventSender;
use crate::pairing::{Pairing, PhoneOptions};
use crate::terminal::{note, say, say_json};

pub(super) struct PhoneRelay {
    pairing: Pairing,
    events: EventSender,
    announced: Option<String>,
    prints_json: bool,
}

impl PhoneRelay {
    /// `None` if the relay did not start. The game then goes on with keys and gamepads.
    pub(super) fn start(options: &PhoneOptions, prints_json: bool, events: &EventSender) -> Option<Self> {
        let wake = Arc::clone(&events.wake);
        let pairing = Pairing::start(options, move || wake()).inspect_err(|error| {
            note(format_args!("warning: phones cannot connect: {error}"));
            events.post(Event::Invitation(Err(error.to_string())));
        });
        let mut relay = Self { pairing: pairing.ok()?, events: events.clone(), announced: None, prints_json };
        relay.invite();
        Some(relay)
    }

    pub(super) fn deliver(&mut self, screen: &mut Screen, now: Duration) {
        while let Some(event) = self.pairing.peer.poll_event() {
            let mut tell = |PeerId(peer), event| screen.handle(Event::Phone(peer, event));
            match event {
                PeerEvent::Message(peer, text) => tell(peer, PhoneEvent::Message(text)),
                PeerEvent::Lost(peer) => tell(peer, PhoneEvent::Lost),
                PeerEvent::Left(peer) => tell(peer, PhoneEvent::Left),
                PeerEvent::Ready(seat) => {
                    self.pairing.seat = Some(seat);
                    self.invite();
                }
                PeerEvent::Disconnected(cause) => self.withdraw(cause),
                PeerEvent::Rejected(rejection) => self.withdraw(rejection.to_string()),
                _ => {}
            }
        }
        if self.pairing.refresh_addresses(now) {
            self.invite();
        }
    }

    pub(super) fn tell(&self, peer: u64, text: &str) {
        _ = self.pairing.peer.send(PeerId(peer), text);
    }

    pub(super) fn switch_address(&mut self) {
        self.pairing.choose_next();
        self.invite();
    }

    fn withdraw(&mut self, reason: String) {
        self.pairing.seat = None;
        self.events.post(Event::Invitation(Err(reason)));
    }

    /// Shows the address and the code in the window and the terminal.
    fn invite(&mut self) {
        let (Some(seat), address) = (&self.pairing.seat, self.pairing.address()) else { return };
        let link = seat.link(address);
        let code = &seat.code;
        let mut invitation = Invitation::new(&link, code);
        invitation.has_alternatives = self.pairing.addresses.len() > 1;
        self.events.post(Event::Invitation(Ok(invitation)));
        if self.announced.replace(link.clone()).as_ref() == Some(&link) {
            return;
        }
        if self.prints_json {
            return say_json(&serde_json::json!({"link": link, "address": address, "code": code}));
        }
        if let Some(qr) = QrCode::new(&link).ok().filter(|_| std::io::stdout().is_terminal()) {
            _ = writeln!(std::io::stdout(), "{qr}");
        }
        say(format_args!("To steer with a phone, open {link} (or {address} and enter the code {code})."));
        note(
            "Its browser will warn of the certificate, which this computer made itself: go on past the warning.",
        );
    }
}
