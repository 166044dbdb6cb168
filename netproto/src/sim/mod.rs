//! Bad networks on virtual time, for tests.
//!
//! A [`Pipe`] delays, loses and throttles any bytes, as its [`Conditions`] say. A [`Network`] joins a [`Server`] and
//! its [`Client`]s with pipes. Equal seeds give equal runs.

mod conditions;
mod pipe;

use std::time::Duration;

pub use conditions::Conditions;
pub use pipe::Pipe;

use crate::{Client, ClientId, ClientOptions, ConnectionId, DecodeError, Protocol, Server, Transmit};

/// A client and its link.
#[derive(Debug)]
#[non_exhaustive]
pub struct Peer<P: Protocol> {
    /// The client. Replace it with one of the same token, and reconnect, to act out a reload.
    pub client: Client<P>,
    /// From the client to the server.
    pub up: Pipe,
    /// From the server to the client.
    pub down: Pipe,
    connection: Option<ConnectionId>,
    /// The server has closed the connection; the client learns of it after the last message.
    closing: bool,
}

/// A server and its clients on simulated links. Methods that take a peer's index panic if there is none.
#[derive(Debug)]
#[non_exhaustive]
pub struct Network<P: Protocol> {
    /// The server.
    pub server: Server<P>,
    /// The clients, in the order added.
    pub peers: Vec<Peer<P>>,
    now: Duration,
    seed: u64,
    connections: u64,
}

impl<P: Protocol> Network<P> {
    /// A network at time zero.
    pub fn new(server: Server<P>, seed: u64) -> Self {
        Self { server, peers: Vec::new(), now: Duration::ZERO, seed, connections: 0 }
    }

    /// The virtual time.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// Connects a new client, whose token is sixteen bytes of its index, little-endian. Returns the index.
    pub fn join(&mut self, options: ClientOptions, conditions: Conditions) -> usize {
        self.add(Client::new((self.peers.len() as u128).to_le_bytes(), options), conditions)
    }

    /// Connects `client`, and returns its index.
    pub fn add(&mut self, client: Client<P>, conditions: Conditions) -> usize {
        let index = self.peers.len();
        let pipe = |direction| Pipe::new(conditions, self.seed ^ ((2 * index as u64 + direction) << 32));
        self.peers.push(Peer { client, up: pipe(0), down: pipe(1), connection: None, closing: false });
        self.reconnect(index);
        index
    }

    /// Changes a peer's link, in both directions, for what is sent from now on.
    pub fn set_conditions(&mut self, index: usize, conditions: Conditions) {
        self.peers[index].up.set_conditions(conditions);
        self.peers[index].down.set_conditions(conditions);
    }

    /// Breaks a peer's connection, losing what is under way. Both ends notice at once.
    pub fn cut(&mut self, index: usize) {
        if let Some(connection) = self.peers[index].connection {
            self.server.disconnect(connection);
        }
        self.cut_silently(index);
        self.peers[index].client.disconnect();
    }

    /// Breaks a peer's connection without either end noticing, as a locked phone does.
    pub fn cut_silently(&mut self, index: usize) {
        let peer = &mut self.peers[index];
        peer.connection = None;
        peer.closing = false;
        peer.up.cut();
        peer.down.cut();
    }

    /// Gives a peer a new connection. An old one is left half open.
    pub fn reconnect(&mut self, index: usize) {
        self.cut_silently(index);
        let connection = ConnectionId(self.connections);
        self.connections += 1;
        self.server.connect(self.now, connection);
        self.peers[index].connection = Some(connection);
        self.peers[index].client.connect();
    }

    /// Flushes the server, lets `elapsed` pass, and delivers what has arrived at either end.
    ///
    /// # Errors
    /// If either end cannot read a message.
    pub fn step(
        &mut self,
        elapsed: Duration,
        snapshot: impl FnMut(ClientId) -> P::State,
    ) -> Result<(), DecodeError> {
        for transmit in self.server.flush(self.now, snapshot) {
            let (Transmit::Send(connection, _) | Transmit::Close(connection)) = transmit;
            let Some(peer) = self.peers.iter_mut().find(|peer| peer.connection == Some(connection)) else {
                continue;
            };
            match transmit {
                Transmit::Send(_, bytes) => peer.down.send(self.now, bytes),
                Transmit::Close(_) => peer.closing = true,
            }
        }
        for (connection, bytes) in self.server.drain_datagrams() {
            if let Some(peer) = self.peers.iter_mut().find(|peer| peer.connection == Some(connection)) {
                peer.down.send_datagram(self.now, bytes);
            }
        }
        let sent_at = self.now;
        self.now += elapsed;
        for peer in &mut self.peers {
            while let Some(bytes) = peer.client.poll_transmit(sent_at) {
                if peer.connection.is_some() {
                    peer.up.send(sent_at, bytes);
                }
            }
            let Some(connection) = peer.connection else { continue };
            while peer.up.carries_datagrams()
                && let Some(bytes) = peer.client.poll_datagram(sent_at)
            {
                peer.up.send_datagram(sent_at, bytes);
            }
            while let Some(bytes) = peer.up.receive_datagram(self.now) {
                self.server.receive_datagram(self.now, connection, &bytes)?;
            }
            while let Some(bytes) = peer.down.receive_datagram(self.now) {
                peer.client.receive_datagram(self.now, &bytes)?;
            }
            while let Some(bytes) = peer.up.receive(self.now) {
                self.server.receive(self.now, connection, &bytes)?;
            }
            while let Some(bytes) = peer.down.receive(self.now) {
                peer.client.receive(self.now, &bytes)?;
            }
            if peer.closing && peer.down.is_stream_empty() {
                peer.connection = None;
                peer.client.disconnect();
            }
        }
        Ok(())
    }
}
