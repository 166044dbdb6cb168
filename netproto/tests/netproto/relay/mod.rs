//! Real relays, on loopback.

#[cfg(all(feature = "nats", feature = "cli"))]
mod cluster;
mod http;
mod limits;
mod pairing;
#[cfg(feature = "cli")]
mod program;

use std::net::TcpStream;
use std::time::{Duration, Instant};

use tokio_tungstenite::tungstenite::{self, WebSocket};
use wwm_netproto::relay::{Join, Limits, Peer, PeerEvent, PeerId, Relay, RelayOptions, Role, Seat, Security};

const PATIENCE: Duration = Duration::from_secs(20);

pub(crate) fn loopback() -> RelayOptions {
    RelayOptions::default().with_listen(([127, 0, 0, 1], 0).into())
}

fn plain(limits: Limits) -> Relay {
    Relay::start(loopback().with_security(Security::Plain).with_limits(limits)).unwrap()
}

fn url(relay: &Relay) -> String {
    relay.pinned_url().unwrap_or_else(|| relay.urls().remove(0))
}

fn connect(url: &str, role: Role, join: Join) -> Peer {
    Peer::connect(url.parse().unwrap(), role, join, || {}).unwrap()
}

/// The first event that `pick` wants.
#[track_caller]
pub(crate) fn find<T>(peer: &mut Peer, mut pick: impl FnMut(&PeerEvent) -> Option<T>) -> T {
    let began = Instant::now();
    let mut passed = Vec::new();
    while let Some(event) = peer.wait(PATIENCE.saturating_sub(began.elapsed())) {
        match pick(&event) {
            Some(found) => return found,
            None => passed.push(event),
        }
    }
    panic!("the event did not come, only {passed:?}");
}

#[track_caller]
fn expect(peer: &mut Peer, wanted: PeerEvent) {
    find(peer, |event| (*event == wanted).then_some(()));
}

#[track_caller]
pub(crate) fn seat(peer: &mut Peer) -> Seat {
    find(peer, |event| if let PeerEvent::Ready(seat) = event { Some(seat.clone()) } else { None })
}

#[track_caller]
fn enter(url: &str, role: Role, join: Join) -> (Peer, Seat) {
    let mut peer = connect(url, role, join);
    let seat = seat(&mut peer);
    (peer, seat)
}

/// A hundred messages pass each way, in order.
#[track_caller]
fn assert_talk(screen: &mut Peer, phone: &mut Peer, id: PeerId) {
    let text = |number| format!("{number} \"é😀\"\n");
    assert!(
        (0..100).all(|number| screen.send(id, &text(number)).and(phone.broadcast(&text(number))).is_ok())
    );
    for (peer, from) in [(screen, id), (phone, PeerId::SCREEN)] {
        for number in 0..100 {
            let message = find(peer, |event| matches!(event, PeerEvent::Message(..)).then(|| event.clone()));
            assert_eq!(message, PeerEvent::Message(from, text(number)));
        }
    }
}

/// A client that writes its own frames.
struct Raw(WebSocket<TcpStream>);

impl Raw {
    fn open(relay: &Relay) -> Self {
        let tcp = TcpStream::connect(relay.local_address()).unwrap();
        tcp.set_read_timeout(Some(PATIENCE)).unwrap();
        Self(tungstenite::client(format!("ws://{}/relay/socket", relay.local_address()), tcp).unwrap().0)
    }

    fn phone(relay: &Relay, seat: &Seat, filler: bool) -> Self {
        let mut raw = Self::open(relay);
        raw.send(&format!(
            r#"h{{"version":1,"role":"phone","join":{{"key":"{}"}},"filler":{filler}}}"#,
            seat.key
        ));
        raw.until('p');
        raw
    }

    fn send(&mut self, frame: &str) {
        self.0.send(frame.into()).unwrap();
    }

    /// The next frame of this kind.
    #[track_caller]
    fn until(&mut self, kind: char) -> String {
        loop {
            let frame = self.0.read().unwrap().into_text().unwrap();
            if frame.starts_with(kind) {
                return frame.to_string();
            }
        }
    }
}
