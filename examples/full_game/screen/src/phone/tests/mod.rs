//! The phones' side of the game, with a scripted peer or real Chromium as the phone.

mod browser;
mod page;
mod scripted;

use std::time::{Duration, Instant};

use wwm_netproto::relay::{Join, Peer, PeerEvent, PeerId, Relay, RelayOptions, Role, Seat, Site};

use super::{Control, MapBridge, PhoneId, PhoneInput, Phones, StageMap, phone_page};
use crate::PhoneEvent;

const FIRST: PhoneId = PhoneId(0);

/// Stands in for the game's frame loop and its relay.
struct Game {
    phones: Phones,
    peer: Peer,
    seat: Seat,
    relay: Relay,
    began: Instant,
    /// Added to the clock, to pass over time limits.
    skipped: Duration,
    events: Vec<PhoneInput>,
}

impl Game {
    fn start() -> Self {
        let site = phone_page().fold(Site::new(), |site, (path, text)| site.with_file(path, text));
        let mut options = RelayOptions::default().with_site(site);
        options.listen = ([127, 0, 0, 1], 0).into();
        let relay = Relay::start(options).unwrap();
        let mut peer = relay.peer(Role::Screen, Join::New, || {}).unwrap();
        let Some(PeerEvent::Ready(seat)) = peer.wait(Duration::from_secs(30)) else { panic!("no seat") };
        let (phones, began) = (Phones::default(), Instant::now());
        Self { phones, peer, seat, relay, began, skipped: Duration::ZERO, events: Vec::new() }
    }

    fn link(&self) -> String {
        self.seat.link(&self.relay.urls()[0])
    }

    fn frame(&mut self) {
        std::thread::sleep(Duration::from_millis(8));
        while let Some(event) = self.peer.poll_event() {
            self.phones.inbox.extend(match event {
                PeerEvent::Message(peer, text) => Some((peer.0, PhoneEvent::Message(text))),
                PeerEvent::Lost(peer) => Some((peer.0, PhoneEvent::Lost)),
                PeerEvent::Left(peer) => Some((peer.0, PhoneEvent::Left)),
                _ => None,
            });
        }
        self.events.extend(self.phones.poll(self.began.elapsed() + self.skipped));
        for (peer, text) in self.phones.outbox.drain(..) {
            _ = self.peer.send(PeerId(peer), &text);
        }
    }

    #[track_caller]
    fn until(&mut self, what: &str, mut is_done: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(30);
        while !is_done(self) {
            assert!(Instant::now() < deadline, "no {what}: {:?} after {:?}", self.control(), self.events);
            self.frame();
        }
    }

    /// Waits for `event`, and forgets it and those before it.
    #[track_caller]
    fn expect(&mut self, event: PhoneInput) {
        self.until(&format!("{event:?}"), |game| {
            let found = game.events.iter().position(|other| *other == event);
            found.map(|index| game.events.drain(..=index).count()).is_some()
        });
    }

    #[track_caller]
    fn expect_stick(&mut self, [x, y]: [f32; 2], power: bool) {
        self.until(&format!("stick at {x}, {y} with power {power}"), |game| {
            let control = game.control();
            (control.stick[0] - x).abs() < 0.04
                && (control.stick[1] - y).abs() < 0.04
                && control.power == power
        });
    }

    fn control(&self) -> Control {
        self.phones.control(FIRST)
    }
}

fn stage_map() -> StageMap {
    let slab = |x: f32, y: f32, w: f32, h: f32| vec![[x, y], [x + w, y], [x + w, y + h], [x, y + h]];
    let bridge = |from, to, lift| MapBridge { from, to, width: 40.0, lift };
    StageMap {
        rings: vec![
            slab(40.0, 40.0, 1200.0, 140.0),
            slab(40.0, 280.0, 740.0, 520.0),
            slab(300.0, 440.0, 200.0, 180.0),
            slab(900.0, 280.0, 340.0, 900.0),
            slab(40.0, 900.0, 740.0, 280.0),
        ],
        bridges: vec![
            bridge([200.0, 180.0], [200.0, 280.0], false),
            bridge([780.0, 500.0], [900.0, 500.0], true),
            bridge([780.0, 1040.0], [900.0, 1040.0], false),
        ],
        goal: [1100.0, 1050.0],
    }
}
