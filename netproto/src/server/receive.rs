//! How a server reads its clients.

use std::time::Duration;

use super::session::Session;
use super::{ClientId, Connection, ConnectionId, Server, ServerEvent};
use crate::wire::{self, ClientDatagram, ClientMessage, Hello, Reason};
use crate::{DecodeError, MAX_CLIENT_MESSAGE, MAX_DATAGRAM, Payload, Protocol, WIRE_VERSION};

impl<P: Protocol> Server<P> {
    /// Takes one message. Messages on a connection that is already closed are ignored.
    ///
    /// # Errors
    /// If it is malformed, too large or out of turn. The error is for the log: the next flush tells the
    /// client and closes its connection.
    pub fn receive(
        &mut self,
        now: Duration,
        connection: ConnectionId,
        bytes: &[u8],
    ) -> Result<(), DecodeError> {
        let Some(&state) = self.connections.get(&connection) else { return Ok(()) };
        wire::decode::<ClientMessage>(bytes, MAX_CLIENT_MESSAGE)
            .and_then(|mut message| match (state, message.hello.take()) {
                (Connection::Opening(_), Some(hello)) => self.greet(now, connection, hello),
                (Connection::Serving(client), None) => self.serve(now, connection, client, message),
                _ => Err(DecodeError::Unexpected("a connection begins with one hello")),
            })
            .inspect_err(|error| self.refuse(connection, Reason::Malformed, error.to_string()))
    }

    /// Takes one datagram of a connection. See [`Client::poll_datagram`](crate::Client::poll_datagram) for what the
    /// transport must do, and send the answers of [`drain_datagrams`](Self::drain_datagrams).
    ///
    /// # Errors
    /// If it is malformed or too large. It is dropped, and the connection goes on.
    pub fn receive_datagram(
        &mut self,
        now: Duration,
        connection: ConnectionId,
        bytes: &[u8],
    ) -> Result<(), DecodeError> {
        let Some(Connection::Serving(client)) = self.connections.get(&connection) else { return Ok(()) };
        let Some(link) = self.sessions.get_mut(client).and_then(|session| session.attachment.as_mut()) else {
            return Ok(());
        };
        let datagram: ClientDatagram = wire::decode(bytes, MAX_DATAGRAM)?;
        if let Some(inputs) = datagram.inputs {
            link.inputs.receive(inputs)?;
        }
        link.frames.acknowledge_datagram(now, datagram.number, datagram.hears, datagram.frame);
        Ok(())
    }

    fn greet(&mut self, now: Duration, connection: ConnectionId, hello: Hello) -> Result<(), DecodeError> {
        if (hello.wire_version, hello.game_version) != (WIRE_VERSION, P::VERSION) {
            let detail = format!(
                "it has game version {} on wire version {WIRE_VERSION}, and this client {} on {}",
                P::VERSION,
                hello.game_version,
                hello.wire_version
            );
            self.refuse(connection, Reason::Version, detail);
            return Ok(());
        }
        let token: [u8; 16] =
            hello.token.try_into().map_err(|_| DecodeError::malformed("a token has 16 bytes"))?;
        let client = if let Some(client) = self.session_with_token(token) {
            if let Some(old) = &self.sessions[&client].attachment {
                self.refuse(old.connection, Reason::Replaced, String::new());
            }
            self.events.push_back(ServerEvent::Reconnected(client));
            client
        } else if let Some(client) = self.admit(hello.greeting) {
            client
        } else {
            self.refuse(connection, Reason::Full, String::new());
            return Ok(());
        };
        let session = self.sessions.entry(client).or_insert_with(|| Session::new(token, hello.epoch));
        session.attach(connection, hello.epoch, hello.received, &self.options);
        session.last_heard = now;
        self.connections.insert(connection, Connection::Serving(client));
        Ok(())
    }

    fn serve(
        &mut self,
        now: Duration,
        connection: ConnectionId,
        client: ClientId,
        message: ClientMessage,
    ) -> Result<(), DecodeError> {
        let Some(session) = self.sessions.get_mut(&client) else { return Ok(()) };
        session.last_heard = now;
        session.acknowledge(now, &message)?;
        if let Some(link) = &mut session.attachment {
            link.pong = link.pong.max(message.ping);
            if let Some(inputs) = message.inputs {
                link.inputs.receive(inputs)?;
            }
            if let Some(request) = message.download {
                link.upload.start(request.id, request.offset, self.offers.get(&request.id));
            }
        }
        if !message.requests.is_empty() && message.first_request != session.last_request + 1 {
            return Err(DecodeError::Unexpected("a command out of order"));
        }
        for request in message.requests {
            self.events.push_back(if request.finished {
                ServerEvent::Finished { client, tick: request.tick, effect: Payload::read(&request.payload)? }
            } else {
                ServerEvent::Command(client, Payload::read(&request.payload)?)
            });
            session.last_request += 1;
        }
        if let Some(input) = message.input {
            self.events.push_back(ServerEvent::Input(client, Payload::read(&input)?));
        }
        if message.goodbye {
            self.sessions.remove(&client);
            self.close(connection);
            self.events.push_back(ServerEvent::Left(client));
        }
        Ok(())
    }
}
