//! Moves clients between servers, as from a lobby to a match.

use super::{ClientId, Connection, ConnectionId, Server, ServerEvent};
use crate::wire::{self, ClientMessage};
use crate::{MAX_CLIENT_MESSAGE, Protocol};

impl<P: Protocol> Server<P> {
    /// The session that a connection's first `message` would resume here, if any. A program with several servers
    /// asks each, to route a returning client to the one that knows it.
    pub fn session_for(&self, message: &[u8]) -> Option<ClientId> {
        let hello = wire::decode::<ClientMessage>(message, MAX_CLIENT_MESSAGE).ok()?.hello?;
        self.session_with_token(hello.token.try_into().ok()?)
    }

    /// Hands a connected client to `target`, which gives it a snapshot. No command is lost, and the connection stays
    /// open: route it to `target` from now on. This server reports the client as left, and `target` as joined with
    /// `greeting`.
    ///
    /// Returns its id there and its connection. `None`, with nothing changed, if it is not connected, or `target` is
    /// full or already has a session with its token.
    pub fn transfer(
        &mut self,
        client: ClientId,
        target: &mut Self,
        greeting: Vec<u8>,
    ) -> Option<(ClientId, ConnectionId)> {
        let session = self.sessions.get(&client)?;
        let connection = session.attachment.as_ref()?.connection;
        if target.session_with_token(session.token).is_some() {
            return None;
        }
        let new_id = target.admit(greeting)?;
        let mut session = self.sessions.remove(&client)?;
        self.connections.remove(&connection);
        self.events.push_back(ServerEvent::Left(client));
        session.restart();
        target.sessions.insert(new_id, session);
        target.connections.insert(connection, Connection::Serving(new_id));
        Some((new_id, connection))
    }

    pub(super) fn session_with_token(&self, token: [u8; 16]) -> Option<ClientId> {
        // One wide comparison, so that its time says nothing about how much of a token was right.
        let matches = |known: [u8; 16]| u128::from_ne_bytes(known) ^ u128::from_ne_bytes(token) == 0;
        self.sessions.iter().find(|(_, session)| matches(session.token)).map(|(&client, _)| client)
    }

    /// Numbers a new client and tells the game, unless the server is full.
    pub(super) fn admit(&mut self, greeting: Vec<u8>) -> Option<ClientId> {
        if self.sessions.len() >= self.options.max_clients || self.next_client == u32::MAX {
            return None;
        }
        let client = ClientId(self.next_client);
        self.next_client += 1;
        self.events.push_back(ServerEvent::Joined { client, greeting });
        Some(client)
    }
}
