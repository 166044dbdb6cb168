//! When to open a connection, over which transport, and when to give one up.

use std::time::Duration;

use crate::{Client, Protocol, Status};

/// How long a transport may take to open while there is another to try. On iOS, `wss:` to a self-signed
/// certificate can hang with no error, so only time can tell.
const FALLBACK_TIMEOUT: Duration = Duration::from_secs(2);
/// How long the last transport may take to open.
const OPEN_TIMEOUT: Duration = Duration::from_secs(10);
/// A transport that has worked is given up for the next only after this many failures: an outage is likelier.
const FAILURES_BEFORE_FALLBACK: u32 = 4;

/// From a quarter of a second up to four.
pub(crate) fn retry_delay(failures: u32) -> Duration {
    Duration::from_millis(250 << failures.min(4))
}

/// What a [`Reconnector`] asks of the transport.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkAction {
    /// Open a connection, and answer with [`Reconnector::opened`] or [`Reconnector::closed`].
    Open {
        /// Which transport to use, from 0, the best. See [`Reconnector::with_transports`].
        transport: usize,
    },
    /// Close the connection after what was sent, and report nothing more of it.
    Close,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Waiting {
        until: Duration,
    },
    Opening {
        until: Duration,
    },
    Open,
    /// The connection has failed, and the transport has yet to be told to close it.
    Failed {
        retry_at: Duration,
    },
    Stopped,
}

/// Keeps a [`Client`] connected until it leaves or is refused. It owns no socket and no clock, so native programs
/// and browsers share it.
///
/// ```
/// # use wwm_netproto::{Client, LinkAction, Protocol, Reconnector};
/// # fn frame<P: Protocol>(now: std::time::Duration, client: &mut Client<P>, link: &mut Reconnector) {
/// // The socket's events go to `link.opened`, `link.receive` and `link.closed`. Then, each frame:
/// while let Some(bytes) = client.poll_transmit(now) {
///     // Send the bytes.
/// }
/// while let Some(action) = link.poll(now, client) {
///     match action {
///         LinkAction::Open { .. } => { /* Open a socket. */ }
///         _ => { /* Close it. */ }
///     }
/// }
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Reconnector {
    state: State,
    transports: usize,
    transport: usize,
    /// The best transport on which the server has answered.
    proven: Option<usize>,
    /// The rounds of attempts that have failed since the last welcome.
    failures: u32,
    error: Option<String>,
}

impl Reconnector {
    /// A reconnector for one transport, whose first poll asks for a connection.
    pub const fn new() -> Self {
        let state = State::Waiting { until: Duration::ZERO };
        Self { state, transports: 1, transport: 0, proven: None, failures: 0, error: None }
    }

    /// Sets how many transports there are. One that fails, or has not opened in 2 s, gives way to the next.
    #[must_use]
    pub fn with_transports(self, count: usize) -> Self {
        Self { transports: count.max(1), ..self }
    }

    /// The connection that was asked for has opened.
    pub fn opened<P: Protocol>(&mut self, client: &mut Client<P>) {
        if matches!(self.state, State::Opening { .. }) {
            self.state = State::Open;
            client.connect();
        }
    }

    /// Gives `client` a message of the connection. One that it cannot read ends the connection.
    pub fn receive<P: Protocol>(&mut self, now: Duration, client: &mut Client<P>, bytes: &[u8]) {
        if self.state != State::Open {
            return;
        }
        if let Err(error) = client.receive(now, bytes) {
            self.closed(now, client, &error.to_string());
        } else if *client.status() == Status::Connected {
            self.note_success();
        }
    }

    /// The connection has ended, or could not be opened. `cause` is for people.
    pub fn closed<P: Protocol>(&mut self, now: Duration, client: &mut Client<P>, cause: &str) {
        if !matches!(self.state, State::Opening { .. } | State::Open) {
            return;
        }
        client.disconnect();
        let may_fall_back = self.proven.is_none() || self.failures >= FAILURES_BEFORE_FALLBACK;
        if may_fall_back && self.transport + 1 < self.transports {
            self.transport += 1;
            self.state = State::Failed { retry_at: now };
            return;
        }
        self.state = State::Failed { retry_at: now.saturating_add(retry_delay(self.failures)) };
        self.transport = self.proven.unwrap_or(0);
        self.failures = self.failures.saturating_add(1);
        self.error = Some(cause.to_owned());
    }

    /// The next thing for the transport to do. Call it until it returns `None`, after [`Client::poll_transmit`].
    pub fn poll<P: Protocol>(&mut self, now: Duration, client: &mut Client<P>) -> Option<LinkAction> {
        match (self.state, client.status()) {
            (_, Status::Refused(_) | Status::Left) => return self.stop(client.status()),
            (State::Stopped, _) => self.state = State::Waiting { until: now },
            (State::Open, Status::Connected) => self.note_success(),
            (State::Open, Status::Disconnected) => {
                self.closed(now, client, "the server has stopped answering")
            }
            (State::Opening { until }, _) if now >= until => {
                self.closed(now, client, "the server does not answer");
            }
            _ => {}
        }
        match self.state {
            State::Failed { retry_at } => {
                self.state = State::Waiting { until: retry_at };
                Some(LinkAction::Close)
            }
            State::Waiting { until } if now >= until => {
                let is_last = self.transport + 1 == self.transports;
                let is_unproven = self.proven != Some(self.transport);
                let timeout = if is_unproven && !is_last { FALLBACK_TIMEOUT } else { OPEN_TIMEOUT };
                self.state = State::Opening { until: now.saturating_add(timeout) };
                Some(LinkAction::Open { transport: self.transport })
            }
            _ => None,
        }
    }

    /// The time at which [`poll`](Self::poll) next has something to do, if no event comes first.
    pub fn poll_timeout(&self) -> Option<Duration> {
        match self.state {
            State::Waiting { until } | State::Opening { until } => Some(until),
            State::Failed { .. } => Some(Duration::ZERO),
            State::Open | State::Stopped => None,
        }
    }

    /// Why the last attempt failed or the last connection ended, until the server answers again.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    fn note_success(&mut self) {
        self.proven = Some(self.proven.map_or(self.transport, |best| best.min(self.transport)));
        self.failures = 0;
        self.error = None;
    }

    fn stop(&mut self, status: &Status) -> Option<LinkAction> {
        if self.state == State::Stopped {
            return None;
        }
        self.error = Some(match status {
            Status::Refused(refusal) => refusal.to_string(),
            _ => "the connection ended".into(),
        });
        let had_connection = !matches!(self.state, State::Waiting { .. });
        self.state = State::Stopped;
        had_connection.then_some(LinkAction::Close)
    }
}

impl Default for Reconnector {
    fn default() -> Self {
        Self::new()
    }
}
