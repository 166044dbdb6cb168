//! Bad networks on virtual time, for tests.
//!
//! A [`Pipe`] delays any bytes. A [`Network`] joins a [`Server`] and its [`Client`]s with pipes. Like TCP
//! they never reorder, and lose messages only when the connection is cut. Equal seeds give equal runs.

use std::collections::VecDeque;
use std::time::Duration;

use crate::setters::setters;
use crate::{Client, ClientId, ClientOptions, ConnectionId, DecodeError, Protocol, Server, Transmit};

/// How a link treats messages, in each direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conditions {
    /// The least time under way: half the round trip.
    pub delay: Duration,
    /// Each message takes up to this much longer.
    pub jitter: Duration,
    /// Messages arrive only at multiples of this time, as under Nagle's algorithm or a dozing radio.
    pub clump: Duration,
}

impl Conditions {
    /// Everything arrives at once.
    pub const PERFECT: Self = Self { delay: Duration::ZERO, jitter: Duration::ZERO, clump: Duration::ZERO };

    setters! {
        with_delay => delay: Duration,
        with_jitter => jitter: Duration,
        with_clump => clump: Duration,
    }
}

/// One direction of a link.
#[derive(Clone, Debug)]
pub struct Pipe {
    conditions: Conditions,
    random: u64,
    under_way: VecDeque<(Duration, Vec<u8>)>,
    bytes_sent: u64,
}

impl Pipe {
    /// An empty pipe.
    pub fn new(conditions: Conditions, seed: u64) -> Self {
        Self { conditions, random: seed, under_way: VecDeque::new(), bytes_sent: 0 }
    }

    /// Puts a message in.
    pub fn send(&mut self, now: Duration, bytes: Vec<u8>) {
        let Conditions { delay, jitter, clump } = self.conditions;
        let mut due = now + delay + jitter.mul_f64(self.next_fraction());
        if !clump.is_zero() {
            due = Duration::from_nanos(due.as_nanos().next_multiple_of(clump.as_nanos()) as u64);
        }
        self.bytes_sent += bytes.len() as u64;
        self.under_way.push_back((due, bytes));
    }

    /// Takes out the next message that has arrived by `now`.
    pub fn receive(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.under_way.pop_front_if(|(due, _)| *due <= now).map(|(_, bytes)| bytes)
    }

    /// Loses all that is under way.
    pub fn cut(&mut self) {
        self.under_way.clear();
    }

    /// The bytes put in so far.
    pub fn bytes_sent(&self) -> u64 {
        self.bytes_sent
    }

    /// SplitMix64.
    fn next_fraction(&mut self) -> f64 {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.random ^ (self.random >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1u64 << 53) as f64
    }
}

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
        (peer.connection, peer.closing) = (None, false);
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
        let sent_at = self.now;
        self.now += elapsed;
        for peer in &mut self.peers {
            while let Some(bytes) = peer.client.poll_transmit(sent_at) {
                if peer.connection.is_some() {
                    peer.up.send(sent_at, bytes);
                }
            }
            let Some(connection) = peer.connection else { continue };
            while let Some(bytes) = peer.up.receive(self.now) {
                self.server.receive(self.now, connection, &bytes)?;
            }
            while let Some(bytes) = peer.down.receive(self.now) {
                peer.client.receive(self.now, &bytes)?;
            }
            if peer.closing && peer.down.under_way.is_empty() {
                peer.connection = None;
                peer.client.disconnect();
            }
        }
        Ok(())
    }
}
