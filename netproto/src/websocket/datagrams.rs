//! What ties a connection's datagrams to its WebSocket.
//!
//! A client asks for datagrams with an empty message, which a server without them takes for an empty report. The
//! answer is a text message: the fingerprint of the server's QUIC certificate, a space, and a ticket. The client then
//! opens a WebTransport session at `/TICKET`, on the WebSocket's host and port.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex};

use tokio_util::sync::CancellationToken;

use super::{lock, random_token};
use crate::ConnectionId;

type SendDatagram = Box<dyn Fn(Vec<u8>) + Send>;

/// Sends a connection's datagrams once it has a way for them, and drops them until then.
#[derive(Clone, Default)]
pub(super) struct DatagramSender(Arc<Mutex<Option<SendDatagram>>>);

impl DatagramSender {
    #[cfg(feature = "webtransport")]
    pub(super) fn attach(&self, send: impl Fn(Vec<u8>) + Send + 'static) {
        *lock(&self.0) = Some(Box::new(send));
    }

    pub(super) fn is_attached(&self) -> bool {
        lock(&self.0).is_some()
    }

    pub(super) fn send(&self, bytes: Vec<u8>) {
        if let Some(send) = &*lock(&self.0) {
            send(bytes);
        }
    }
}

impl fmt::Debug for DatagramSender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("DatagramSender")
    }
}

/// What a ticket entitles its bearer to.
#[derive(Debug)]
#[cfg_attr(not(feature = "webtransport"), allow(dead_code, reason = "only WebTransport redeems tickets"))]
pub(super) struct Grant {
    pub(super) connection: ConnectionId,
    pub(super) sender: DatagramSender,
    /// Cancelled when the WebSocket ends, or asks for another ticket.
    pub(super) revoked: CancellationToken,
}

/// The tickets that have been issued and not yet used.
#[derive(Debug, Default)]
pub(super) struct Tickets {
    /// `None` while nothing listens for WebTransport.
    pub(super) fingerprint: Option<String>,
    pub(super) grants: HashMap<String, Grant>,
}

/// One connection's ticket. Dropping it revokes it.
pub(super) struct Ticket {
    tickets: Arc<Mutex<Tickets>>,
    secret: String,
    revoked: CancellationToken,
    pub(super) offer: String,
}

impl Ticket {
    pub(super) fn issue(
        tickets: &Arc<Mutex<Tickets>>,
        connection: ConnectionId,
        sender: &DatagramSender,
    ) -> Option<Self> {
        let mut issued = lock(tickets);
        let secret = format!("{:032x}", u128::from_le_bytes(random_token()));
        let offer = format!("{} {secret}", issued.fingerprint.as_ref()?);
        let revoked = CancellationToken::new();
        issued
            .grants
            .insert(secret.clone(), Grant { connection, sender: sender.clone(), revoked: revoked.clone() });
        Some(Self { tickets: Arc::clone(tickets), secret, revoked, offer })
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.revoked.cancel();
        lock(&self.tickets).grants.remove(&self.secret);
    }
}
