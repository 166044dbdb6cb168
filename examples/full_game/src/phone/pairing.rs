//! The way to the phones: a relay in this process, or one elsewhere.

use std::io::{ErrorKind, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use wwm_netproto::relay::{
    DEFAULT_PORT, Join, Peer, PeerEvent, QrCode, Relay, RelayError, RelayOptions, Role, Seat, Security, Site,
};
use wwm_netproto::websocket::Endpoint;

use super::PhoneError;

/// Ports tried from the default upwards, so that a second copy of the game has a stable one too.
const PORTS: u16 = 10;
/// How often to look for a change of network.
const ADDRESS_CHECK: Duration = Duration::from_secs(3);

/// Where the relay is.
#[derive(Clone, Debug, Default)]
pub struct PhoneOptions {
    /// `--listen`. By default every interface, at port 8443 or the next that is free.
    pub listen: Option<SocketAddr>,
    /// `--relay`: the URL of a `full_game relay` elsewhere, to use in place of an embedded one.
    pub relay: Option<String>,
    /// `--nats`: a server through which several relays act as one.
    pub nats: Option<String>,
    /// Where the certificate is kept. Without it, phones warn on every run.
    pub home: Option<PathBuf>,
}

impl PhoneOptions {
    /// Starts a relay that serves `site`: [`site()`](super::site), perhaps with more.
    pub fn start_relay(&self, site: Site) -> Result<Relay, PhoneError> {
        let security = self.home.clone().map_or(Security::Temporary, Security::Kept);
        let mut options = RelayOptions::default().with_site(site).with_security(security);
        options.listen = self.listen.unwrap_or(options.listen);
        options.nats.clone_from(&self.nats);
        loop {
            match Relay::start(options.clone()) {
                Err(RelayError::Listen { address, source })
                    if self.listen.is_none()
                        && source.kind() == ErrorKind::AddrInUse
                        && address.port() < DEFAULT_PORT + PORTS =>
                {
                    options.listen.set_port(address.port() + 1);
                }
                result => return Ok(result?),
            }
        }
    }
}

/// `full_game relay`: prints its address and serves the phone page until `wait` returns, then shuts down cleanly.
pub fn run_relay(options: &PhoneOptions, wait: impl FnOnce()) -> Result<(), PhoneError> {
    let relay = options.start_relay(super::site())?;
    // Whoever reads the address may close the pipe afterwards.
    writeln!(std::io::stdout(), "{}", relay.urls().join("\n")).ok();
    if let Some(url) = relay.pinned_url() {
        eprintln!(
            "Phones open the address above. Start a game that uses this relay with:\n  full_game --relay '{url}'"
        );
    }
    wait();
    Ok(())
}

#[derive(Debug)]
pub(super) struct Pairing {
    pub(super) peer: Peer,
    /// After the peer, which says goodbye through it.
    relay: Option<Relay>,
    /// Best first, and never empty.
    pub(super) addresses: Vec<String>,
    chosen: usize,
    checked: Duration,
    pub(super) seat: Option<Seat>,
    pub(super) qr: Option<QrCode>,
}

impl Pairing {
    pub(super) fn start(
        options: &PhoneOptions,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self, PhoneError> {
        let (peer, addresses, relay) = if let Some(url) = &options.relay {
            let endpoint: Endpoint = url.parse()?;
            (
                Peer::connect(endpoint.clone(), Role::Screen, Join::New, wake)?,
                vec![endpoint.to_string()],
                None,
            )
        } else {
            let relay = options.start_relay(super::site())?;
            (relay.peer(Role::Screen, Join::New, wake)?, relay.urls(), Some(relay))
        };
        let mut pairing =
            Self { peer, relay, addresses, chosen: 0, checked: Duration::ZERO, seat: None, qr: None };
        // An embedded relay answers at once, so the caller can print the code straight away.
        if pairing.relay.is_some()
            && let Some(PeerEvent::Ready(seat)) = pairing.peer.wait(Duration::from_secs(2))
        {
            pairing.set_seat(Some(seat));
        }
        Ok(pairing)
    }

    pub(super) fn address(&self) -> &str {
        &self.addresses[self.chosen]
    }

    pub(super) fn link(&self) -> Option<String> {
        self.seat.as_ref().map(|seat| seat.link(self.address()))
    }

    pub(super) fn set_seat(&mut self, seat: Option<Seat>) {
        self.seat = seat;
        self.choose(self.chosen);
    }

    pub(super) fn choose(&mut self, index: usize) {
        self.chosen = index % self.addresses.len();
        self.qr = self.link().and_then(|link| QrCode::new(&link).ok());
    }

    pub(super) fn choose_next(&mut self) {
        self.choose(self.chosen + 1);
    }

    /// Whether the machine's addresses have changed. The player's choice stands while it exists.
    pub(super) fn refresh_addresses(&mut self, now: Duration) -> bool {
        let Some(relay) = self.relay.as_ref().filter(|_| now.saturating_sub(self.checked) >= ADDRESS_CHECK)
        else {
            return false;
        };
        self.checked = now;
        let addresses = relay.urls();
        if addresses == self.addresses {
            return false;
        }
        let kept = addresses.iter().position(|address| self.chosen > 0 && address == self.address());
        self.addresses = addresses;
        self.choose(kept.unwrap_or(0));
        true
    }
}
