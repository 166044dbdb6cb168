//! How a relay is set up.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use super::Site;
use crate::setters::setters;

/// The port by default. A stable one keeps a phone's exception for the certificate, and a firewall's rule.
pub const DEFAULT_PORT: u16 = 8443;

/// Where the certificate comes from. Browsers give sensors only to pages that came over HTTPS.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Security {
    /// A self-signed one for this run only, so that phones warn every time.
    #[default]
    Temporary,
    /// A self-signed one that is kept in this folder, and renewed when it is old or the addresses change.
    Kept(PathBuf),
    /// PEM files, read again when they change.
    Supplied {
        /// The chain, leaf first.
        certificate: PathBuf,
        /// The private key.
        key: PathBuf,
    },
    /// Plain HTTP, for use behind a proxy that does the TLS.
    Plain,
}

/// What a relay allows. An *address* is one IPv4 address or one IPv6 /64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Open connections. Default: 20,000.
    pub connections: usize,
    /// Open connections from one address. A browser opens up to seven, and a class shares one address. It may
    /// also open this many rooms a minute, up to 256. Default: 1,024.
    pub connections_per_address: u32,
    /// Rooms, counting those whose members may still come back. Default: 50,000.
    pub rooms: usize,
    /// Phones in a room. Default: 16.
    pub phones_per_room: usize,
    /// Bytes in a screen's message. Default: 256 KiB.
    pub screen_message: usize,
    /// Bytes in a phone's message. Default: 8 KiB.
    pub phone_message: usize,
    /// A phone's messages a second, averaged over five. A screen may send as many for each seat. Default: 200.
    pub message_rate: u32,
    /// Bytes waiting for a member before it is dropped as too slow. Default: 1 MiB.
    pub queue: usize,
    /// Wrong codes that an address may try in a row. Default: 40, for a class that shares one address.
    pub guesses: u32,
    /// The time after which it may try one more. Default: 20 s, which makes 73 tries in a code's life.
    pub guess_interval: Duration,
    /// The time after which a room gets a new code. The old one works a tenth longer. Default: 10 minutes.
    pub code_lifetime: Duration,
    /// The silence after which a connection is closed. Default: 15 s.
    pub idle_timeout: Duration,
    /// How long a seat waits for its member to come back. Default: 10 minutes.
    pub resume_window: Duration,
}

impl Limits {
    /// Limits for a public relay.
    pub const DEFAULT: Self = Self {
        connections: 20_000,
        connections_per_address: 1024,
        rooms: 50_000,
        phones_per_room: 16,
        screen_message: 256 << 10,
        phone_message: 8 << 10,
        message_rate: 200,
        queue: 1 << 20,
        guesses: 40,
        guess_interval: Duration::from_secs(20),
        code_lifetime: Duration::from_secs(600),
        idle_timeout: Duration::from_secs(15),
        resume_window: Duration::from_secs(600),
    };

    setters! {
        with_connections => connections: usize,
        with_connections_per_address => connections_per_address: u32,
        with_rooms => rooms: usize,
        with_phones_per_room => phones_per_room: usize,
        with_screen_message => screen_message: usize,
        with_phone_message => phone_message: usize,
        with_message_rate => message_rate: u32,
        with_queue => queue: usize,
        with_guesses => guesses: u32,
        with_guess_interval => guess_interval: Duration,
        with_code_lifetime => code_lifetime: Duration,
        with_idle_timeout => idle_timeout: Duration,
        with_resume_window => resume_window: Duration,
    }

    /// The longest frame: a message and its heading.
    pub(super) fn frame(&self) -> usize {
        self.screen_message.max(self.phone_message).max(512).saturating_add(32)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// How a [`Relay`](super::Relay) is set up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RelayOptions {
    /// Where to listen. Default: every IPv4 interface, at [`DEFAULT_PORT`].
    pub listen: SocketAddr,
    /// Where the certificate comes from.
    pub security: Security,
    /// What is served. Default: [`Site::controller`].
    pub site: Site,
    /// What is allowed.
    pub limits: Limits,
    /// Origins besides its own whose pages may use the relay, such as `https://game.example`.
    pub allowed_origins: Vec<String>,
    /// Whether a client's address is the last one in `X-Forwarded-For`. Only safe behind a proxy that sets it.
    pub behind_proxy: bool,
    /// Threads for the connections. Default: 1.
    pub threads: usize,
    /// A NATS server through which several relays act as one. It needs the `nats` feature.
    pub nats: Option<String>,
}

impl RelayOptions {
    setters! {
        with_listen => listen: SocketAddr,
        with_limits => limits: Limits,
        with_behind_proxy => behind_proxy: bool,
        with_threads => threads: usize,
    }

    /// Sets [`security`](Self::security).
    #[must_use]
    pub fn with_security(self, security: Security) -> Self {
        Self { security, ..self }
    }

    /// Sets [`site`](Self::site).
    #[must_use]
    pub fn with_site(self, site: Site) -> Self {
        Self { site, ..self }
    }

    /// Adds to [`allowed_origins`](Self::allowed_origins).
    #[must_use]
    pub fn with_allowed_origin(mut self, origin: impl Into<String>) -> Self {
        self.allowed_origins.push(origin.into());
        self
    }

    /// Sets [`nats`](Self::nats).
    #[must_use]
    pub fn with_nats(self, url: impl Into<String>) -> Self {
        Self { nats: Some(url.into()), ..self }
    }
}

impl Default for RelayOptions {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::UNSPECIFIED, DEFAULT_PORT).into(),
            security: Security::default(),
            site: Site::controller(),
            limits: Limits::DEFAULT,
            allowed_origins: Vec::new(),
            behind_proxy: false,
            threads: 1,
            nats: None,
        }
    }
}
