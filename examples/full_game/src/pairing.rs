//! The way to the phones: a relay in this process, or one elsewhere.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::time::Duration;

use wwm_netproto::relay::{
    DEFAULT_PORT, Join, Peer, PeerEvent, Relay, RelayError, RelayOptions, Role, Seat, Security, Site,
};
use wwm_netproto::websocket::{Endpoint, EndpointError};

/// Ports tried from the default upwards, so that a second copy of the game has a stable one too.
const PORTS: u16 = 10;
/// How often to look for a change of network.
const ADDRESS_CHECK: Duration = Duration::from_secs(3);

/// Why phones cannot be used. Each message includes its cause, which is therefore no `source`.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PhoneError {
    #[error("{0}{cure}", cure = cure(.0))]
    Relay(RelayError),
    #[error("--relay: {0}")]
    Address(EndpointError),
    #[error("cannot start the phones' thread: {0}")]
    Thread(std::io::Error),
}

fn cure(error: &RelayError) -> &'static str {
    match error {
        RelayError::Listen { .. } => "; choose another address with --listen (port 0 picks a free one)",
        _ => "",
    }
}

/// The phone page, with all that it loads.
pub(crate) fn site() -> Site {
    wwm_game_screen::phone_page().fold(Site::new(), |site, (path, text)| site.with_file(path, text))
}

/// Where the relay is.
#[derive(Clone, Debug, Default)]
pub(crate) struct PhoneOptions {
    /// `--listen`. By default every interface, at port 8443 or the next that is free.
    pub listen: Option<SocketAddr>,
    /// `--relay`: the URL of a `full_game relay` elsewhere, to use in place of an embedded one.
    pub relay: Option<String>,
    /// `--nats`: a server through which several relays act as one.
    pub nats: Option<String>,
    /// Where the certificate comes from. Plain HTTP is for a proxy, whose word on addresses is taken.
    pub security: Security,
    /// `--allow-origin`: sites elsewhere that may use the relay.
    pub allowed_origins: Vec<String>,
}

impl PhoneOptions {
    /// Starts a relay that serves `site`: [`site()`], perhaps with more.
    pub(crate) fn start_relay(&self, site: Site) -> Result<Relay, PhoneError> {
        let mut options = RelayOptions::default().with_site(site).with_security(self.security.clone());
        options.behind_proxy = self.security == Security::Plain;
        options.listen = self.listen.unwrap_or(options.listen);
        options.nats.clone_from(&self.nats);
        options.allowed_origins.clone_from(&self.allowed_origins);
        loop {
            match Relay::start(options.clone()) {
                Err(RelayError::Listen { address, cause })
                    if self.listen.is_none()
                        && cause.kind() == ErrorKind::AddrInUse
                        && address.port() < DEFAULT_PORT + PORTS =>
                {
                    options.listen.set_port(address.port() + 1);
                }
                result => return result.map_err(PhoneError::Relay),
            }
        }
    }
}

#[derive(Debug)]
pub(crate) struct Pairing {
    pub(crate) peer: Peer,
    /// After the peer, which says goodbye through it.
    relay: Option<Relay>,
    /// Best first, and never empty.
    pub(crate) addresses: Vec<String>,
    chosen: usize,
    checked: Duration,
    pub(crate) seat: Option<Seat>,
}

impl Pairing {
    pub(crate) fn start(
        options: &PhoneOptions,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self, PhoneError> {
        let (peer, addresses, relay) = if let Some(url) = &options.relay {
            let endpoint: Endpoint = url.parse().map_err(PhoneError::Address)?;
            let peer = Peer::connect(endpoint.clone(), Role::Screen, Join::New, wake);
            (peer.map_err(PhoneError::Thread)?, vec![endpoint.to_string()], None)
        } else {
            let relay = options.start_relay(site())?;
            (
                relay.peer(Role::Screen, Join::New, wake).map_err(PhoneError::Thread)?,
                relay.urls(),
                Some(relay),
            )
        };
        let mut pairing = Self { peer, relay, addresses, chosen: 0, checked: Duration::ZERO, seat: None };
        // An embedded relay answers at once, so the caller can print the code straight away.
        if pairing.relay.is_some()
            && let Some(PeerEvent::Ready(seat)) = pairing.peer.wait(Duration::from_secs(2))
        {
            pairing.seat = Some(seat);
        }
        Ok(pairing)
    }

    pub(crate) fn address(&self) -> &str {
        &self.addresses[self.chosen]
    }

    pub(crate) fn choose_next(&mut self) {
        self.chosen = (self.chosen + 1) % self.addresses.len();
    }

    /// Whether the machine's addresses have changed. The player's choice stands while it exists.
    pub(crate) fn refresh_addresses(&mut self, now: Duration) -> bool {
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
        self.chosen = kept.unwrap_or(0);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relay_elsewhere_is_joined_and_failures_name_their_cure() {
        let loopback =
            || PhoneOptions { listen: Some(([127, 0, 0, 1], 0).into()), ..PhoneOptions::default() };
        let relay = loopback().start_relay(site()).unwrap();
        let error = |options| Pairing::start(&options, || {}).unwrap_err().to_string();
        assert!(
            error(PhoneOptions { listen: Some(relay.local_address()), ..loopback() }).contains("--listen")
        );
        assert!(
            error(PhoneOptions { relay: Some("ftp://127.0.0.1".into()), ..loopback() }).contains("https://")
        );

        let first_news = |relay| {
            let mut pairing = Pairing::start(&PhoneOptions { relay, ..loopback() }, || {}).unwrap();
            pairing.peer.wait(Duration::from_secs(30)).unwrap()
        };
        assert!(matches!(first_news(relay.pinned_url()), PeerEvent::Ready(_)));
        let unpinned = first_news(relay.urls().pop());
        assert!(
            matches!(&unpinned, PeerEvent::Disconnected(cause) if cause.contains("#sha256=")),
            "{unpinned:?}"
        );
    }
}
