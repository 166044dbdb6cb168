//! The player's end of the stream.

mod held;
mod options;
mod requests;

use std::fmt;
use std::time::Duration;

use held::{Held, Item};
pub use options::ClientOptions;
use requests::Requests;

use crate::wire::{self, ClientMessage, Hello, Request, ServerMessage, Welcome};
use crate::{
    ClientId, Cue, DecodeError, MAX_COMMAND, MAX_SERVER_MESSAGE, Motion, MotionBuffer, MotionDecoder,
    MotionFormat, Payload, Playback, Protocol, Refusal, SendError, WIRE_VERSION,
};

/// Motion alone is acknowledged after this many frames.
pub(crate) const MOTION_ACK_INTERVAL: u64 = 8;

/// Where a [`Client`] stands with its server.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// No connection, or one that broke or fell silent: close it, open another and call [`Client::connect`].
    Disconnected,
    /// Waiting for the server's welcome.
    Connecting,
    /// The stream flows.
    Connected,
    /// The server turned the client away.
    Refused(Refusal),
    /// The client has [left](Client::leave).
    Left,
}

/// What lasts for one connection.
#[derive(Debug, Default)]
struct Connection {
    hello_sent: bool,
    /// Since when the server owes an answer.
    waiting_since: Option<Duration>,
    ping_due: Duration,
    decoder: Option<MotionDecoder>,
    motion_received: u64,
    motion_acknowledged: u64,
    acknowledged: u64,
}

/// One client's stream, with its playback queue and its motion. It owns no socket and no clock.
///
/// Each frame: [`receive`](Self::receive) what arrived, drain [`poll`](Self::poll), draw
/// [`motion`](Self::motion), and send what [`poll_transmit`](Self::poll_transmit) gives.
/// Every `now` is the time since any fixed moment.
pub struct Client<P: Protocol> {
    options: ClientOptions,
    token: [u8; 16],
    greeting: Vec<u8>,
    status: Status,
    connection: Connection,
    id: Option<ClientId>,
    epoch: u32,
    received: u64,
    requests: Requests,
    input: Option<Vec<u8>>,
    leaving: bool,
    round_trip: Option<Duration>,
    last_heard: Option<Duration>,
    sessions_lost: u32,
    held: Held<P>,
    playback: Playback<P>,
    latest: Option<Motion>,
    buffer: Option<MotionBuffer>,
    feedback: Option<P::Feedback>,
}

impl<P: Protocol> Client<P> {
    /// A client that is not yet connected.
    ///
    /// Whoever knows `token` is this client, so over a network it must be random. Keep it to remain the same
    /// player after a restart.
    pub fn new(token: [u8; 16], options: ClientOptions) -> Self {
        Self {
            options,
            token,
            greeting: Vec::new(),
            status: Status::Disconnected,
            connection: Connection::default(),
            id: None,
            epoch: 0,
            received: 0,
            requests: Requests::default(),
            input: None,
            leaving: false,
            round_trip: None,
            last_heard: None,
            sessions_lost: 0,
            held: Held::new(),
            playback: Playback::new(options.playback),
            latest: None,
            buffer: None,
            feedback: None,
        }
    }

    /// Sets what the game is told when this client joins, such as a name: up to [`MAX_COMMAND`] bytes.
    #[must_use]
    pub fn with_greeting(self, greeting: impl Into<Vec<u8>>) -> Self {
        Self { greeting: greeting.into(), ..self }
    }

    /// The transport has a new connection. The stream resumes where it broke off.
    pub fn connect(&mut self) {
        self.connection = Connection::default();
        self.status = Status::Connecting;
    }

    /// The transport has lost its connection. Commands wait, and queued effects play on.
    pub fn disconnect(&mut self) {
        if self.is_open() {
            self.status = Status::Disconnected;
        }
    }

    /// Ends the session for good, after the commands already given.
    pub fn leave(&mut self) {
        self.leaving = true;
    }

    /// Queues a command, which takes effect exactly once however often the connection breaks.
    ///
    /// # Errors
    /// If it takes more than [`MAX_COMMAND`] bytes, or [`ClientOptions::max_pending`] commands are waiting.
    pub fn send(&mut self, command: &P::Command) -> Result<(), SendError> {
        if self.requests.len() >= self.options.max_pending {
            return Err(SendError::Backlog);
        }
        self.requests.push(Request { payload: bounded(command)?, ..Request::default() });
        Ok(())
    }

    /// Replaces the input that goes out next.
    ///
    /// # Errors
    /// If it takes more than [`MAX_COMMAND`] bytes.
    pub fn set_input(&mut self, input: &P::Input) -> Result<(), SendError> {
        self.input = Some(bounded(input)?);
        Ok(())
    }

    /// Takes one message.
    ///
    /// # Errors
    /// If it is malformed, too large or out of turn. The client is then [`Status::Disconnected`], with
    /// nothing lost.
    pub fn receive(&mut self, now: Duration, bytes: &[u8]) -> Result<(), DecodeError> {
        if !self.is_open() {
            return Ok(());
        }
        self.connection.waiting_since = None;
        self.last_heard = Some(now);
        wire::decode(bytes, MAX_SERVER_MESSAGE)
            .and_then(|message| self.read(now, message))
            .inspect_err(|_| self.disconnect())
    }

    /// The next cue that is due. Call it until it returns `None`.
    pub fn poll(&mut self, now: Duration) -> Option<Cue<P>> {
        if !self.held.is_empty() {
            let shown = self.motion(now).map_or(u32::MAX, |motion| motion.tick);
            self.held.release(now, shown, &mut self.playback);
        }
        let cue = self.playback.poll(now)?;
        if let Cue::End(playing) = &cue
            && playing.timing().reports
            && self.requests.len() < self.options.max_pending.saturating_mul(2)
            && let Ok(payload) = bounded(playing.effect())
        {
            self.requests.push(Request { payload, finished: true, tick: playing.packet().tick });
        }
        Some(cue)
    }

    /// The next message to send. Call it until it returns `None`, at least once a second.
    pub fn poll_transmit(&mut self, now: Duration) -> Option<Vec<u8>> {
        if self.connection.waiting_since.is_some_and(|since| now.saturating_sub(since) > self.options.timeout)
        {
            self.disconnect();
        }
        let message = match self.status {
            Status::Connecting if !self.connection.hello_sent => self.hello(now),
            Status::Connected => self.report(now)?,
            _ => return None,
        };
        Some(message.to_bytes())
    }

    /// What to draw at `now`: interpolated, or the newest frame if motion is not buffered.
    pub fn motion(&mut self, now: Duration) -> Option<&Motion> {
        self.buffer.as_mut().and_then(|buffer| buffer.sample(now)).or(self.latest.as_ref())
    }

    /// The newest motion frame, as it came.
    pub fn latest_motion(&self) -> Option<&Motion> {
        self.latest.as_ref()
    }

    /// The newest feedback, if any has come since the last call.
    pub fn take_feedback(&mut self) -> Option<P::Feedback> {
        self.feedback.take()
    }

    /// The queue: what is playing, and how far behind it is.
    pub fn playback(&self) -> &Playback<P> {
        &self.playback
    }

    /// See [`Playback::skip`].
    pub fn skip_playback(&mut self, now: Duration) {
        self.held.release(now, u32::MAX, &mut self.playback);
        self.playback.skip(now);
    }

    /// Where the client stands.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// The server's name for this client, once welcomed. It changes if the session expired in between.
    pub fn id(&self) -> Option<ClientId> {
        self.id
    }

    /// The smoothed time to the server and back.
    pub fn round_trip(&self) -> Option<Duration> {
        self.round_trip
    }

    /// How long the server has been silent, across reconnections; zero before its first word. On a working link it
    /// stays under [`ClientOptions::ping_interval`] plus the jitter, so more than that is worth telling the player.
    pub fn silence(&self, now: Duration) -> Duration {
        self.last_heard.map_or(Duration::ZERO, |heard| now.saturating_sub(heard))
    }

    /// How often this client came back to find that the server had forgotten it, and joined as a new one.
    pub fn sessions_lost(&self) -> u32 {
        self.sessions_lost
    }

    /// How many commands and reports the server has yet to acknowledge.
    pub fn pending(&self) -> usize {
        self.requests.len()
    }

    /// How many commands may or may not have taken effect, because the server forgot the session first.
    pub fn commands_in_doubt(&self) -> u64 {
        self.requests.in_doubt
    }

    fn is_open(&self) -> bool {
        matches!(self.status, Status::Connecting | Status::Connected)
    }

    fn hello(&mut self, now: Duration) -> ClientMessage {
        self.connection.hello_sent = true;
        self.connection.waiting_since = Some(now);
        let hello = Hello {
            wire_version: WIRE_VERSION,
            game_version: P::VERSION,
            token: self.token.to_vec(),
            epoch: self.epoch,
            received: self.received,
            greeting: self.greeting.clone(),
        };
        ClientMessage { hello: Some(hello), ..ClientMessage::default() }
    }

    fn report(&mut self, now: Duration) -> Option<ClientMessage> {
        let link = &mut self.connection;
        let mut message = ClientMessage { input: self.input.take(), ..ClientMessage::default() };
        self.requests.fill(&mut message);
        if link.acknowledged != self.received {
            link.acknowledged = self.received;
            message.received = self.received;
        }
        if link.motion_received - link.motion_acknowledged >= MOTION_ACK_INTERVAL {
            link.motion_acknowledged = link.motion_received;
            message.motion_received = link.motion_received;
        }
        if now >= link.ping_due {
            link.ping_due = now.saturating_add(self.options.ping_interval);
            link.waiting_since.get_or_insert(now);
            message.ping = (now.as_millis() as u64).saturating_add(1);
        }
        if self.leaving && self.requests.all_sent() {
            message.goodbye = true;
            self.status = Status::Left;
        }
        (message != ClientMessage::default()).then_some(message)
    }

    fn read(&mut self, now: Duration, message: ServerMessage) -> Result<(), DecodeError> {
        if let Some(refused) = message.refused {
            self.status = Status::Refused(Refusal::from_wire(refused));
            return Ok(());
        }
        match (message.welcome, &self.status) {
            (Some(welcome), Status::Connecting) => self.welcome(welcome, message.last_request)?,
            (None, Status::Connected) => self.requests.acknowledge(message.last_request)?,
            _ => return Err(DecodeError::Unexpected("a connection begins with one welcome")),
        }
        if let Some(trip) =
            message.pong.checked_sub(1).and_then(|ms| now.checked_sub(Duration::from_millis(ms)))
        {
            self.round_trip = Some(self.round_trip.map_or(trip, |old| old - old / 4 + trip / 4));
        }
        if let (Some(bytes), Some(decoder)) = (message.motion, &mut self.connection.decoder) {
            let previous_tick = self.latest.as_ref().map_or(0, |motion| motion.tick);
            let mut first = Motion::default();
            decoder.decode(&bytes, self.latest.as_mut().unwrap_or(&mut first))?;
            let motion = self.latest.get_or_insert(first);
            self.connection.motion_received += 1;
            if let Some(buffer) = &mut self.buffer {
                buffer.push(now, motion);
            }
            if motion.tick < previous_tick {
                // The ticks that these wait for belong to a timeline that has ended.
                self.held.release(now, u32::MAX, &mut self.playback);
            }
        }
        if let Some(bytes) = message.feedback {
            self.feedback = Some(Payload::read(&bytes)?);
        }
        if let Some(bytes) = message.snapshot {
            if message.sequence <= self.received {
                return Err(DecodeError::Unexpected("a snapshot out of order"));
            }
            self.enqueue(now, Item::Snapshot(Payload::read(&bytes)?));
            self.received = message.sequence;
        } else if let Some(bytes) = message.packet {
            if self.received == 0 || message.sequence.checked_sub(1) != Some(self.received) {
                return Err(DecodeError::Unexpected("a packet out of order"));
            }
            self.enqueue(now, Item::Packet(Payload::read(&bytes)?));
            self.received = message.sequence;
        }
        Ok(())
    }

    fn enqueue(&mut self, now: Duration, item: Item<P>) {
        if !self.options.effects_follow_motion {
            return item.play(now, &mut self.playback);
        }
        let tick = match &item {
            // A snapshot has no tick, and is about as new as the newest frame.
            Item::Snapshot(_) => self.latest.as_ref().map_or(0, |motion| motion.tick),
            Item::Packet(packet) => packet.tick,
        };
        self.held.push(now, tick, item);
    }

    fn welcome(&mut self, welcome: Welcome, last_request: u64) -> Result<(), DecodeError> {
        let Welcome { client, epoch, tick_rate, position_step, velocity_step, value_step, rotation_bits } =
            welcome;
        let format = MotionFormat { tick_rate, position_step, velocity_step, value_step, rotation_bits };
        if !format.is_valid() {
            return Err(DecodeError::malformed("the motion format is out of range"));
        }
        self.requests.resume(epoch == self.epoch, last_request);
        if epoch != self.epoch {
            self.sessions_lost = self.sessions_lost.saturating_add(self.id.is_some().into());
            self.epoch = epoch;
            self.received = 0;
        }
        self.id = Some(ClientId(client));
        self.status = Status::Connected;
        self.connection.acknowledged = self.received;
        self.connection.decoder = Some(MotionDecoder::new(format));
        let ClientOptions { buffer_motion, teleport_distance, .. } = self.options;
        self.buffer =
            buffer_motion.then(|| MotionBuffer::new(tick_rate).with_teleport_distance(teleport_distance));
        Ok(())
    }
}

fn bounded(payload: &impl Payload) -> Result<Vec<u8>, SendError> {
    let bytes = payload.to_bytes();
    if bytes.len() > MAX_COMMAND { Err(SendError::TooLarge(bytes.len())) } else { Ok(bytes) }
}

impl<P: Protocol> fmt::Debug for Client<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("id", &self.id).field("status", &self.status).finish_non_exhaustive()
    }
}
