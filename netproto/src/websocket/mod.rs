//! Streams over WebSocket, for game loops that are not async.
//!
//! A [`Hub`] holds a server's connections and a [`Dialer`] a client's. Their sockets live on a background
//! thread, and no call waits for the network. With the feature `webtransport`, motion and stamped inputs travel
//! beside each WebSocket as datagrams, wherever those get through.
//!
//! ```no_run
//! # use wwm_netproto::{Protocol, Server, websocket::Hub};
//! # fn tick<P: Protocol<State = ()>>(server: &mut Server<P>, now: std::time::Duration) -> std::io::Result<()> {
//! let mut hub = Hub::new(|| {});
//! hub.listen("127.0.0.1:9000".parse().unwrap())?;
//! loop {
//!     hub.receive(now, server);
//!     // Poll the server's events, advance the game, publish.
//!     hub.flush(now, server, |_client| ());
//! }
//! # }
//! ```

mod background;
mod bucket;
mod coalesce;
mod datagrams;
mod dialer;
mod endpoint;
mod hub;
mod socket;
#[cfg(feature = "tls")]
mod trust;
#[cfg(feature = "webtransport")]
mod webtransport;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use dialer::Dialer;
pub use endpoint::{Endpoint, EndpointError};
pub use hub::{Acceptor, Hub, HubEvent};
#[cfg(feature = "relay")]
pub(crate) use {
    background::{Background, EventSender, Inbox, mailbox},
    bucket::Bucket,
    socket::{Content, IO_TIMEOUT, Io, LINGER, MAX_STALL, Socket, accept, config, hang_up},
    trust::{fingerprint, provider},
};

/// Sixteen bytes from the operating system's generator, for [`Client::new`](crate::Client::new).
///
/// # Panics
/// If the system has no source of randomness.
pub fn random_token() -> [u8; 16] {
    let mut token = [0; 16];
    getrandom::fill(&mut token).expect("the operating system provides randomness");
    token
}

/// One connection's panic must not take the others with it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
