//! The player's end of the stream.

mod clock;
mod datagrams;
mod download;
mod held;
mod inputs;
mod options;
mod receive;
mod requests;
mod transmit;

use std::fmt;
use std::time::Duration;

use clock::TickClock;
use datagrams::Datagrams;
use download::Downloader;
pub use download::{Download, Progress};
use held::Held;
use inputs::InputSender;
pub use options::ClientOptions;
use requests::Requests;

use crate::motion::FrameDecoder;
use crate::wire::Request;
use crate::{
    ClientId, Cue, Frame, MAX_COMMAND, MAX_INPUT, Motion, MotionBuffer, MotionFormat, Payload, Playback,
    Protocol, Refusal, SendError,
};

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
    last_ping: u64,
    format: Option<MotionFormat>,
    decoder: Option<FrameDecoder>,
    motion_received: u64,
    motion_acknowledged: u64,
    acknowledged: u64,
    chunks_received: u64,
    chunks_acknowledged: u64,
    /// The number of the newest frame, whichever way it came.
    frame_number: u64,
    datagrams: Datagrams,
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
    inputs: InputSender,
    clock: TickClock,
    tick_rate: Option<f32>,
    download: Option<Downloader>,
    leaving: bool,
    round_trip: Option<Duration>,
    last_heard: Option<Duration>,
    sessions_lost: u32,
    held: Held<P>,
    playback: Playback<P>,
    latest: Option<Frame>,
    /// Where a frame is decoded, before it is known to be sound and new.
    incoming: Frame,
    frames_accepted: u64,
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
            inputs: InputSender::default(),
            clock: TickClock::default(),
            tick_rate: None,
            download: None,
            leaving: false,
            round_trip: None,
            last_heard: None,
            sessions_lost: 0,
            held: Held::new(),
            playback: Playback::new(options.playback),
            latest: None,
            incoming: Frame::default(),
            frames_accepted: 0,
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

    /// Replaces the input that goes out next, on the stream and without a tick. The newest wins.
    ///
    /// # Errors
    /// If it takes more than [`MAX_COMMAND`] bytes.
    pub fn set_input(&mut self, input: &P::Input) -> Result<(), SendError> {
        self.input = Some(bounded(input)?);
        Ok(())
    }

    /// Gives the input for `tick`, usually that of [`input_tick`](Self::input_tick). It holds until another is given,
    /// and is repeated until the server has it. Give one for every tick: only changes are sent. A
    /// [`Predictor`](crate::Predictor) calls this for you.
    ///
    /// # Errors
    /// If it takes more than [`MAX_INPUT`] bytes.
    pub fn push_input(&mut self, now: Duration, tick: u32, input: &impl Payload) -> Result<(), SendError> {
        let payload = input.to_bytes();
        if payload.len() > MAX_INPUT {
            return Err(SendError::InputTooLarge(payload.len()));
        }
        self.inputs.push(now, tick, payload);
        self.clock.note_input(now);
        Ok(())
    }

    /// Starts to fetch what the server [offers](crate::Server::offer) under `id`, in place of any other download.
    /// It comes in chunks beside the game's traffic, and resumes after a reconnection. Asking for the one that is
    /// under way changes nothing.
    pub fn download(&mut self, id: u64) {
        if self.download_progress().is_none_or(|progress| progress.id != id) {
            self.download = Some(Downloader::new(id));
        }
    }

    /// How far the download has come, until it is taken.
    pub fn download_progress(&self) -> Option<Progress> {
        self.download.as_ref().map(Downloader::progress)
    }

    /// The download, once it has ended.
    pub fn take_download(&mut self) -> Option<Download> {
        self.download.take_if(|download| download.has_ended()).map(Downloader::finish)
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

    /// What to draw at `now`: interpolated, or the newest frame if motion is not buffered.
    pub fn motion(&mut self, now: Duration) -> Option<&Motion> {
        self.frame(now).map(Frame::motion)
    }

    /// As [`motion`](Self::motion), with ids and spin.
    pub fn frame(&mut self, now: Duration) -> Option<&Frame> {
        self.buffer.as_mut().and_then(|buffer| buffer.sample_frame(now)).or(self.latest.as_ref())
    }

    /// The newest motion frame, as it came.
    pub fn latest_motion(&self) -> Option<&Motion> {
        self.latest.as_ref().map(Frame::motion)
    }

    /// As [`latest_motion`](Self::latest_motion), with ids and spin.
    pub fn latest_frame(&self) -> Option<&Frame> {
        self.latest.as_ref()
    }

    /// The server's ticks a second, once it has welcomed this client.
    pub fn tick_rate(&self) -> Option<f32> {
        self.tick_rate
    }

    /// The tick that the server is thought to be at, once a frame has come and the round trip is known.
    pub fn server_tick(&self, now: Duration) -> Option<f64> {
        Some(self.clock.server_time(now)? * f64::from(self.tick_rate?))
    }

    /// The earliest tick that an input given at `now` will nearly always reach in time. It follows what the server
    /// reports of earlier inputs, and adapts by running up to 6% faster or slower.
    pub fn input_tick(&mut self, now: Duration) -> Option<f64> {
        Some(self.clock.input_time(now)? * f64::from(self.tick_rate?))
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

    /// The server's name for this client, once welcomed. It changes if the session expired in between, or was
    /// [transferred](crate::Server::transfer).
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

    pub(crate) fn frames_accepted(&self) -> u64 {
        self.frames_accepted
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
