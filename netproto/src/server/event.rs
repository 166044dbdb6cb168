//! What a server tells its game and its transport.

use std::fmt;

use crate::Protocol;

/// One player or spectator, across reconnections. A server never reuses a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(pub u32);

/// One connection of the transport. The caller numbers them, and never reuses a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId(pub u64);

/// Work for the transport.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Transmit {
    /// Send these bytes as one message.
    Send(ConnectionId, Vec<u8>),
    /// Close the connection, after what was sent before.
    Close(ConnectionId),
}

/// News for the game.
#[non_exhaustive]
pub enum ServerEvent<P: Protocol> {
    /// A new client. It gets a snapshot at the next flush, unless it is dismissed first.
    Joined {
        /// The client that has joined.
        client: ClientId,
        /// What the client passed to [`Client::with_greeting`](crate::Client::with_greeting).
        greeting: Vec<u8>,
    },
    /// The client's connection is gone. It may come back.
    Disconnected(ClientId),
    /// The client is back after [`ServerEvent::Disconnected`].
    Reconnected(ClientId),
    /// The client is gone for good.
    Left(ClientId),
    /// A command: each comes exactly once, in the order sent.
    Command(ClientId, P::Command),
    /// The client's newest input.
    Input(ClientId, P::Input),
    /// The client says that a [reported](crate::Timing::reported) effect has ended. One that was made
    /// current by a snapshot never played it, so do not wait without a time limit.
    Finished {
        /// The client that played the effect.
        client: ClientId,
        /// The tick of the effect's packet.
        tick: u32,
        /// The effect that has ended.
        effect: P::Effect,
    },
}

impl<P: Protocol> fmt::Debug for ServerEvent<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, client) = match self {
            Self::Joined { client, .. } => ("Joined", client),
            Self::Disconnected(client) => ("Disconnected", client),
            Self::Reconnected(client) => ("Reconnected", client),
            Self::Left(client) => ("Left", client),
            Self::Command(client, _) => ("Command", client),
            Self::Input(client, _) => ("Input", client),
            Self::Finished { client, .. } => ("Finished", client),
        };
        write!(f, "{name}({})", client.0)
    }
}
