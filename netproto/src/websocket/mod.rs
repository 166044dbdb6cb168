//! Streams over WebSocket, for game loops that are not async.
//!
//! A [`Hub`] holds a server's connections and a [`Dialer`] a client's. Their sockets live on a background
//! thread, and no call waits for the network.
//!
//! ```no_run
//! # use wwm_netproto::{Protocol, Server, websocket::Hub};
//! # fn tick<P: Protocol<State = ()>>(server: &mut Server<P>, now: std::time::Duration) -> std::io::Result<()> {
//! let mut hub = Hub::new(|| {});
//! hub.listen("127.0.0.1:9000".parse().unwrap())?;
//! loop {
//!     hub.receive(now, server);
//!     // Poll the server's events, advance the game, publish.
//!     hub.send(server.flush(now, |_client| ()));
//! }
//! # }
//! ```

mod background;
mod bucket;
mod dialer;
mod endpoint;
mod hub;
mod socket;
#[cfg(feature = "tls")]
mod trust;

pub use dialer::Dialer;
pub use endpoint::{Endpoint, EndpointError};
pub use hub::{Acceptor, Hub, HubEvent};
#[cfg(feature = "relay")]
pub(crate) use {
    background::{Background, Inbox, Postbox, mailbox},
    bucket::Bucket,
    socket::{Io, LINGER, PATIENCE, Socket, accept, config, hang_up},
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
