//! Pairs phones with a screen by a six-digit code or a link, and passes text between them.
//!
//! A [`Relay`] is an HTTPS server: it serves a [`Site`] and keeps the rooms. A [`Peer`] is a Rust program's
//! seat in a room, on an embedded relay or on one elsewhere. Browsers use [`js::RELAY`](crate::js::RELAY).
//! Nothing here is async to its caller.
//!
//! ```no_run
//! use std::time::Duration;
//! use wwm_netproto::relay::{Join, PeerEvent, QrCode, Relay, RelayOptions, Role};
//!
//! let relay = Relay::start(RelayOptions::default())?;
//! let mut screen = relay.peer(Role::Screen, Join::New, || {})?;
//! while let Some(event) = screen.wait(Duration::MAX) {
//!     match event {
//!         PeerEvent::Ready(seat) => println!("{}", QrCode::new(&seat.link(&relay.urls()[0]))?),
//!         PeerEvent::Message(phone, text) => println!("{phone:?}: {text}"),
//!         _ => {}
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod addresses;
mod certificate;
#[cfg(feature = "nats")]
mod cluster;
mod fallback;
mod frame;
mod guard;
mod http;
mod member;
mod metrics;
mod node;
mod options;
mod outbox;
mod peer;
mod qr;
mod rooms;
mod site;
mod tcp;
mod wire;

pub use frame::{Join, PeerId, Rejection, Role, Seat};
pub use node::{Relay, RelayError};
pub use options::{DEFAULT_PORT, Limits, RelayOptions, Security};
pub use peer::{Peer, PeerEvent};
pub use qr::{QrCode, QrError};
pub use site::{Resource, Site};

use crate::websocket::lock;

fn random() -> u128 {
    u128::from_le_bytes(crate::websocket::random_token())
}

/// Five random bits a character, up to 25 characters.
fn random_text(length: usize) -> String {
    let bits = random();
    (0..length)
        .map(|i| char::from(b"0123456789abcdefghjkmnpqrstvwxyz"[(bits >> (5 * i)) as usize % 32]))
        .collect()
}
