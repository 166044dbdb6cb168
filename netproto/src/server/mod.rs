//! The authoritative end of every client's stream.

mod event;
mod frames;
mod inputs;
mod options;
mod receive;
mod session;
mod tick_meter;
mod transfer;
mod upload;

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub use event::{ClientId, ConnectionId, ServerEvent, Transmit};
use frames::Published;
pub use options::ServerOptions;
use session::Session;
use tick_meter::TickMeter;

use crate::packet::write_packet;
use crate::wire::{Reason, Refused, ServerMessage};
use crate::{Frame, MAX_DOWNLOAD, MAX_PACKET_ITEMS, MAX_SERVER_MESSAGE, Motion, Payload, Protocol};

#[derive(Clone, Copy, Debug)]
enum Connection {
    /// Open since this time, and yet to say hello.
    Opening(Duration),
    Serving(ClientId),
}

/// Keeps one ordered stream for each client. It owns no socket and no clock.
///
/// Each tick: [`receive`](Self::receive) what arrived, drain [`poll_event`](Self::poll_event), advance the
/// game, [`publish`](Self::publish) what happened, and hand [`flush`](Self::flush) to the transport.
/// Every `now` is the time since any fixed moment.
pub struct Server<P: Protocol> {
    options: ServerOptions,
    connections: BTreeMap<ConnectionId, Connection>,
    sessions: BTreeMap<ClientId, Session>,
    next_client: u32,
    frame: Frame,
    frame_version: u64,
    tick_meter: TickMeter,
    offers: BTreeMap<u64, Arc<[u8]>>,
    events: VecDeque<ServerEvent<P>>,
    outbox: Vec<Transmit>,
    datagrams: Vec<(ConnectionId, Vec<u8>)>,
    scratch: Vec<u8>,
}

impl<P: Protocol> Server<P> {
    /// A server without clients.
    ///
    /// # Panics
    /// Unless the options' motion format [is valid](crate::MotionFormat::is_valid).
    pub fn new(options: ServerOptions) -> Self {
        assert!(options.motion_format.is_valid(), "invalid {:?}", options.motion_format);
        Self {
            options,
            connections: BTreeMap::new(),
            sessions: BTreeMap::new(),
            next_client: 0,
            frame: Frame::default(),
            frame_version: 0,
            tick_meter: TickMeter::new(options.motion_format.tick_rate),
            offers: BTreeMap::new(),
            events: VecDeque::new(),
            outbox: Vec::new(),
            datagrams: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// The transport has a new connection.
    pub fn connect(&mut self, now: Duration, connection: ConnectionId) {
        self.disconnect(connection);
        self.connections.insert(connection, Connection::Opening(now));
    }

    /// The transport has lost a connection. Its client may come back on another.
    pub fn disconnect(&mut self, connection: ConnectionId) {
        if let Some(Connection::Serving(client)) = self.connections.remove(&connection)
            && let Some(session) = self.sessions.get_mut(&client)
        {
            session.attachment = None;
            self.events.push_back(ServerEvent::Disconnected(client));
        }
    }

    /// The next piece of news.
    pub fn poll_event(&mut self) -> Option<ServerEvent<P>> {
        self.events.pop_front()
    }

    /// Queues effects for every client, encoded once. An empty list costs nothing.
    pub fn publish(&mut self, tick: u32, effects: &[P::Effect]) {
        self.publish_with_objects(tick, effects, &[]);
    }

    /// Queues effects for every client, with full objects beside them.
    pub fn publish_with_objects(&mut self, tick: u32, effects: &[P::Effect], objects: &[P::Object]) {
        self.scratch.clear();
        let items = write_packet(tick, effects, objects, &mut self.scratch);
        enqueue(self.sessions.values_mut(), &self.scratch, items, &self.options);
    }

    /// Queues for each client the effects that it may see.
    pub fn publish_visible(
        &mut self,
        tick: u32,
        effects: &[P::Effect],
        mut is_visible: impl FnMut(ClientId, &P::Effect) -> bool,
    ) {
        for (&client, session) in &mut self.sessions {
            self.scratch.clear();
            let visible = effects.iter().filter(|effect| is_visible(client, effect));
            let items = write_packet::<_, P::Object>(tick, visible, [], &mut self.scratch);
            enqueue([session], &self.scratch, items, &self.options);
        }
    }

    /// Queues effects and objects for one client alone.
    pub fn publish_to(&mut self, client: ClientId, tick: u32, effects: &[P::Effect], objects: &[P::Object]) {
        self.scratch.clear();
        let items = write_packet(tick, effects, objects, &mut self.scratch);
        enqueue(self.sessions.get_mut(&client), &self.scratch, items, &self.options);
    }

    /// Replaces the motion that clients get next. It overtakes queued effects.
    ///
    /// # Panics
    /// Beyond [`MAX_BODIES`](crate::MAX_BODIES) or [`MAX_VALUES`](crate::MAX_VALUES).
    pub fn publish_motion(&mut self, motion: &Motion) {
        crate::motion::assert_within_limits(motion);
        self.frame.set_motion(motion);
        self.frame_version += 1;
    }

    /// As [`publish_motion`](Self::publish_motion), with ids and spin.
    ///
    /// # Panics
    /// Beyond [`MAX_BODIES`](crate::MAX_BODIES) or [`MAX_VALUES`](crate::MAX_VALUES).
    pub fn publish_frame(&mut self, frame: &Frame) {
        crate::motion::assert_within_limits(frame.motion());
        self.frame.clone_from(frame);
        self.frame_version += 1;
    }

    /// Takes the changes of `client`'s [stamped input](crate::Client::push_input) that are due by `tick`, in order and
    /// each once. Call it before stepping from `tick` to the next, and keep the last: it holds until another comes.
    /// There is more than one only if some came late. A new connection begins with the input in force.
    /// A change that cannot be read is passed over.
    pub fn take_inputs(&mut self, client: ClientId, tick: u32) -> impl Iterator<Item = P::Input> {
        self.take_inputs_as(client, tick)
    }

    /// [`take_inputs`](Self::take_inputs), for stamped inputs of another type than the protocol's.
    pub fn take_inputs_as<I: Payload>(&mut self, client: ClientId, tick: u32) -> impl Iterator<Item = I> {
        let mut link = self.sessions.get_mut(&client).and_then(|session| session.attachment.as_mut());
        std::iter::from_fn(move || link.as_mut()?.inputs.pop_due(tick))
            .filter_map(|bytes| Payload::read(&bytes).ok())
    }

    /// Lets clients [download](crate::Client::download) `bytes`, such as a level. `id` must name this content and no
    /// other, as a hash does: clients resume by it, and do not ask for what they have.
    ///
    /// # Panics
    /// Beyond [`MAX_DOWNLOAD`].
    pub fn offer(&mut self, id: u64, bytes: impl Into<Arc<[u8]>>) {
        let bytes = bytes.into();
        assert!(bytes.len() <= MAX_DOWNLOAD, "a download has at most {MAX_DOWNLOAD} bytes");
        self.offers.insert(id, bytes);
    }

    /// Ends an [offer](Self::offer). Downloads that are under way go on while their connection lasts.
    pub fn withdraw(&mut self, id: u64) {
        self.offers.remove(&id);
    }

    /// Replaces what `client` is told with its next motion frame.
    pub fn set_feedback(&mut self, client: ClientId, feedback: &P::Feedback) {
        if let Some(session) = self.sessions.get_mut(&client) {
            let bytes = session.feedback.get_or_insert_default();
            bytes.clear();
            feedback.write(bytes);
        }
    }

    /// Gives `client` a snapshot at the next flush, in place of the packets that it has not been sent.
    pub fn resync(&mut self, client: ClientId) {
        if let Some(session) = self.sessions.get_mut(&client) {
            session.backlog.give_up();
        }
    }

    /// [`resync`](Self::resync) for everyone, as when a new level begins.
    pub fn resync_all(&mut self) {
        for session in self.sessions.values_mut() {
            session.backlog.give_up();
        }
    }

    /// Ends a client's session and tells it why.
    pub fn dismiss(&mut self, client: ClientId, reason: &str) {
        let Some(session) = self.sessions.remove(&client) else { return };
        if let Some(link) = session.attachment {
            self.refuse(link.connection, Reason::Dismissed, reason.to_owned());
        }
        self.events.push_back(ServerEvent::Left(client));
    }

    /// Every client that has a session, connected or not.
    pub fn clients(&self) -> impl Iterator<Item = ClientId> {
        self.sessions.keys().copied()
    }

    /// Whether `client` has a connection now.
    pub fn is_connected(&self, client: ClientId) -> bool {
        self.sessions.get(&client).is_some_and(|session| session.attachment.is_some())
    }

    /// Whether `client`'s motion travels as datagrams now.
    pub fn uses_datagrams(&self, now: Duration, client: ClientId) -> bool {
        let link = self.sessions.get(&client).and_then(|session| session.attachment.as_ref());
        link.is_some_and(|link| link.frames.uses_datagrams(now))
    }

    /// The ticks a second that clients are told: the options', unless the published frames show another rate.
    pub fn tick_rate(&self) -> f32 {
        self.tick_meter.rate
    }

    /// The bytes kept for `client`: at most [`ServerOptions::backlog`].
    pub fn backlog(&self, client: ClientId) -> usize {
        self.sessions.get(&client).map_or(0, |session| session.backlog.bytes())
    }

    /// Applies the timeouts and returns all that can be sent now.
    ///
    /// `snapshot` is asked for the state as one client may see it, when that client needs one. The state
    /// must include every effect published so far, and no other.
    pub fn flush(
        &mut self,
        now: Duration,
        mut snapshot: impl FnMut(ClientId) -> P::State,
    ) -> std::vec::Drain<'_, Transmit> {
        self.expire(now);
        // What the transport has not taken since the last flush is too old to send.
        self.datagrams.clear();
        self.tick_meter.observe(now, self.frame.tick());
        let published = Published { frame: &self.frame, version: self.frame_version };
        let mut unreachable = Vec::new();
        for (&client, session) in &mut self.sessions {
            let Some(connection) = session.attachment.as_ref().map(|link| link.connection) else { continue };
            let (urgent, datagram) =
                session.urgent_messages(now, client, &published, self.tick_meter.rate, &self.options);
            self.datagrams.extend(datagram.map(|bytes| (connection, bytes)));
            let rest = || {
                let packet = session.stream_message(self.options.window, || snapshot(client).to_bytes());
                packet.or_else(|| session.chunk_message(now))
            };
            for message in urgent.into_iter().chain(std::iter::from_fn(rest)) {
                let bytes = prost::Message::encode_to_vec(&message);
                if bytes.len() > MAX_SERVER_MESSAGE {
                    unreachable.push(client);
                    break;
                }
                self.outbox.push(Transmit::Send(connection, bytes));
            }
        }
        for client in unreachable {
            self.dismiss(client, &format!("the game's state is larger than {MAX_SERVER_MESSAGE} bytes"));
        }
        self.outbox.drain(..)
    }

    /// The datagrams of the last [`flush`](Self::flush), each of at most [`MAX_DATAGRAM`](crate::MAX_DATAGRAM) bytes.
    /// There are none for a connection on which none has been [received](Self::receive_datagram).
    pub fn drain_datagrams(&mut self) -> std::vec::Drain<'_, (ConnectionId, Vec<u8>)> {
        self.datagrams.drain(..)
    }

    /// When [`flush`](Self::flush) next has something to do, unless a message arrives or the game publishes first.
    /// A time that has passed means at once.
    pub fn poll_timeout(&self) -> Option<Duration> {
        if !self.outbox.is_empty() {
            return Some(Duration::ZERO);
        }
        let after = |since: Duration, limit| since.checked_add(limit)?.checked_add(Duration::from_nanos(1));
        let openings = self.connections.values().filter_map(|connection| match connection {
            Connection::Opening(since) => after(*since, self.options.idle_timeout),
            Connection::Serving(_) => None,
        });
        let expiries = self.sessions.values().filter_map(|session| match session.attachment {
            Some(_) => after(session.last_heard, self.options.idle_timeout),
            None => after(session.last_heard, self.options.resume_window),
        });
        let sends = self
            .sessions
            .values()
            .filter_map(|session| session.poll_timeout(self.frame_version, &self.options));
        openings.chain(expiries).chain(sends).min()
    }

    fn expire(&mut self, now: Duration) {
        let silent = self.connections.iter().filter_map(|(&id, connection)| {
            let heard = match connection {
                Connection::Opening(since) => *since,
                Connection::Serving(client) => self.sessions.get(client)?.last_heard,
            };
            (now.saturating_sub(heard) > self.options.idle_timeout).then_some(id)
        });
        for connection in silent.collect::<Vec<_>>() {
            self.close(connection);
        }
        self.sessions.retain(|&client, session| {
            let away = now.saturating_sub(session.last_heard);
            let expired = session.attachment.is_none() && away > self.options.resume_window;
            if expired {
                self.events.push_back(ServerEvent::Left(client));
            }
            !expired
        });
    }

    fn refuse(&mut self, connection: ConnectionId, reason: Reason, detail: String) {
        let refused = Some(Refused { reason: reason.into(), detail });
        self.outbox
            .push(Transmit::Send(connection, ServerMessage { refused, ..Default::default() }.to_bytes()));
        self.close(connection);
    }

    fn close(&mut self, connection: ConnectionId) {
        self.disconnect(connection);
        self.outbox.push(Transmit::Close(connection));
    }
}

/// A packet that clients would refuse as too large is replaced by a snapshot.
fn enqueue<'a>(
    sessions: impl IntoIterator<Item = &'a mut Session>,
    packet: &[u8],
    items: usize,
    options: &ServerOptions,
) {
    if items == 0 {
        return;
    }
    let fits = items <= MAX_PACKET_ITEMS && packet.len() <= MAX_SERVER_MESSAGE / 2;
    let packet = Arc::<[u8]>::from(packet);
    for session in sessions {
        session.backlog.push(Arc::clone(&packet), if fits { options.backlog } else { 0 });
    }
}

impl<P: Protocol> fmt::Debug for Server<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("connections", &self.connections).finish_non_exhaustive()
    }
}
