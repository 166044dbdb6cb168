//! Phones that scan the QR code. Each becomes a player of its own.

use std::{collections::HashMap, net::SocketAddr, time::Duration};

use anyhow::Result;
use glam::Vec2;
use serde_json::Value;
use wwm_netproto::relay::{Join, Peer, PeerEvent, PeerId, QrCode, Relay, RelayOptions, Role};
use wwm_tilt_input::{Health, Tilt};

use crate::{player::Player, protocol::Input};

pub(crate) struct Phones {
    pub invitation: Option<QrCode>,
    relay: Relay,
    screen: Peer,
    /// The address of the host that they play on.
    host: String,
    /// The last message of the relay's page is kept for its thumb stick and its first button.
    phones: HashMap<PeerId, (Player, Tilt, Value)>,
}

impl Phones {
    pub(crate) fn start(listen: Option<SocketAddr>, host: String) -> Result<Self> {
        let mut options = RelayOptions::default();
        options.listen = listen.unwrap_or(options.listen);
        let relay = Relay::start(options)?;
        let screen = relay.peer(Role::Screen, Join::New, || {})?;
        Ok(Self { invitation: None, relay, screen, host, phones: HashMap::new() })
    }

    pub(crate) fn update(&mut self, now: Duration) -> Result<()> {
        while let Some(event) = self.screen.poll_event() {
            match event {
                PeerEvent::Ready(seat) => {
                    let link = seat.link(&self.relay.urls()[0]);
                    println!("To join with a phone, scan the code or open {link}");
                    self.invitation = Some(QrCode::new(&link)?);
                }
                PeerEvent::Present(id) if !self.phones.contains_key(&id) => {
                    self.phones.insert(id, (Player::join(&self.host, 0.0)?, Tilt::default(), Value::Null));
                }
                PeerEvent::Message(id, text) => {
                    let Some((_, tilt, last)) = self.phones.get_mut(&id) else { continue };
                    *last = serde_json::from_str(&text).unwrap_or_default();
                    let Ok(message) = serde_json::from_str(&text) else { continue };
                    tilt.receive(now, message);
                }
                PeerEvent::Lost(id) | PeerEvent::Left(id) => _ = self.phones.remove(&id),
                _ => {}
            }
        }
        // A phone that finds every seat taken is dropped, and the game goes on.
        self.phones.retain(|_, (player, tilt, last)| {
            let thumb = ["x", "y"].map(|axis| last[axis].as_f64().unwrap_or(0.0) as f32);
            let stick = tilt.update(now);
            let [x, y] = if tilt.health(now) == Health::Live { [stick.x, stick.y] } else { thumb };
            player.update(now, Input::new(Vec2::new(x, -y), last["a"] == true)).is_ok()
        });
        Ok(())
    }
}
