//! A client's connection.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fmt, io};

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::Endpoint;
use super::background::{Background, EventSender, Inbox, Wake, mailbox};
use super::datagrams::DatagramSender;
use super::socket::{Content, Socket, carry};
use crate::sim::{Conditions, Pipe};
use crate::{Client, LinkAction, MAX_SERVER_MESSAGE, Protocol, Reconnector, Status};

const QUEUE: usize = 256;
/// The wait before asking again for datagrams that do not get through. It doubles each time.
const DATAGRAM_RETRY: Duration = Duration::from_secs(8);

enum Event {
    Opened,
    Message(Vec<u8>),
    #[cfg(feature = "webtransport")]
    Datagram(Vec<u8>),
    Closed(String),
}

/// One connection, from the attempt to open it.
struct Link {
    inbox: Inbox<Event>,
    sender: UnboundedSender<Content>,
    datagrams: DatagramSender,
    /// Set whenever bytes arrive.
    has_read: Arc<AtomicBool>,
    ask_for_datagrams_at: Duration,
    datagram_retry: Duration,
    /// Everything passes through these, which delay and lose nothing unless the dialer has conditions.
    incoming: Pipe,
    outgoing: Pipe,
}

/// Keeps one [`Client`] connected, until it leaves or is refused.
///
/// With the feature `webtransport`, motion and stamped inputs go as datagrams whenever the server offers them and
/// they get through.
pub struct Dialer {
    endpoint: Endpoint,
    conditions: Conditions,
    wake: Wake,
    link: Option<Link>,
    reconnector: Reconnector,
    background: Background,
}

impl Dialer {
    /// `wake` is called, on another thread, whenever [`Dialer::pump`] has something to do.
    ///
    /// # Errors
    /// If the system cannot start a thread. A server that cannot be reached shows in [`Dialer::error`].
    pub fn new(endpoint: Endpoint, wake: impl Fn() + Send + Sync + 'static) -> io::Result<Self> {
        let background = Background::new(1)?;
        Ok(Self {
            endpoint,
            conditions: Conditions::PERFECT,
            wake: Arc::new(wake),
            link: None,
            reconnector: Reconnector::new(),
            background,
        })
    }

    /// Adds delay and loss to the real connection, both ways, to try a game on a bad network. What is held back moves
    /// on in a later [`pump`](Self::pump), without a call of `wake`. The real connection decides whether there are
    /// datagrams.
    #[must_use]
    pub fn with_conditions(self, conditions: Conditions) -> Self {
        Self { conditions, ..self }
    }

    /// Moves messages both ways, and connects again when needed. Call it each frame, and at least once a second.
    pub fn pump<P: Protocol>(&mut self, now: Duration, client: &mut Client<P>) {
        if let Some(link) = &mut self.link {
            if link.has_read.swap(false, Ordering::Relaxed) {
                client.receive_partial(now);
            }
            let mut closed = None;
            while let Some(event) = link.inbox.poll() {
                match event {
                    Event::Opened => self.reconnector.opened(client),
                    Event::Message(bytes) => link.incoming.send(now, bytes),
                    #[cfg(feature = "webtransport")]
                    Event::Datagram(bytes) => link.incoming.send_datagram(now, bytes),
                    Event::Closed(cause) => closed = Some(cause),
                }
            }
            // The last words before a close, such as a refusal, are not held back.
            let due = if closed.is_some() { Duration::MAX } else { now };
            while let Some(bytes) = link.incoming.receive(due) {
                self.reconnector.receive(now, client, &bytes);
            }
            while let Some(bytes) = link.incoming.receive_datagram(now) {
                _ = client.receive_datagram(now, &bytes);
            }
            if let Some(cause) = closed {
                self.reconnector.closed(now, client, &cause);
            }
            link.transmit(now, client);
        }
        while let Some(action) = self.reconnector.poll(now, client) {
            self.link = match action {
                LinkAction::Open { .. } => Some(self.dial()),
                LinkAction::Close => None,
            };
        }
    }

    /// When [`pump`](Self::pump) or the client next has something to do, unless `wake` is called first.
    pub fn poll_timeout<P: Protocol>(&self, now: Duration, client: &Client<P>) -> Option<Duration> {
        self.reconnector.poll_timeout().into_iter().chain(client.poll_timeout(now)).min()
    }

    /// Why the last attempt failed or the last connection ended, until there is a new one.
    pub fn error(&self) -> Option<&str> {
        self.reconnector.error()
    }

    fn dial(&self) -> Link {
        let (event_sender, inbox) = mailbox(QUEUE, Arc::clone(&self.wake));
        let (sender, outgoing) = unbounded_channel();
        let datagrams = DatagramSender::default();
        let has_read = Arc::new(AtomicBool::new(false));
        let link = Link {
            inbox,
            sender,
            datagrams: datagrams.clone(),
            has_read: Arc::clone(&has_read),
            ask_for_datagrams_at: Duration::ZERO,
            datagram_retry: DATAGRAM_RETRY,
            incoming: Pipe::new(self.conditions.with_datagrams(true), 1),
            outgoing: Pipe::new(self.conditions.with_datagrams(true), 2),
        };
        let endpoint = self.endpoint.clone();
        let stop = self.background.stop.clone();
        self.background.spawn(async move {
            let on_read = move || has_read.store(true, Ordering::Relaxed);
            let cause = match stop.run_until_cancelled(endpoint.dial(MAX_SERVER_MESSAGE, on_read)).await {
                None => return,
                Some(Err(cause)) => cause,
                Some(Ok((socket, server))) => {
                    event_sender.post(Event::Opened).await;
                    run_connection(socket, server, outgoing, datagrams, &event_sender).await;
                    "the connection was lost".into()
                }
            };
            event_sender.post(Event::Closed(cause)).await;
        });
        link
    }
}

impl Link {
    /// If the socket is gone, its `Closed` is on the way.
    fn transmit<P: Protocol>(&mut self, now: Duration, client: &mut Client<P>) {
        while let Some(bytes) = client.poll_transmit(now) {
            self.outgoing.send(now, bytes);
        }
        while let Some(bytes) = self.outgoing.receive(now) {
            self.sender.send(Content::Binary(bytes)).ok();
        }
        while self.datagrams.is_attached()
            && let Some(bytes) = client.poll_datagram(now)
        {
            self.outgoing.send_datagram(now, bytes);
        }
        while let Some(bytes) = self.outgoing.receive_datagram(now) {
            self.datagrams.send(bytes);
        }
        if client.uses_datagrams(now) {
            self.datagram_retry = DATAGRAM_RETRY;
            self.ask_for_datagrams_at = now.saturating_add(DATAGRAM_RETRY);
        } else if cfg!(feature = "webtransport")
            && *client.status() == Status::Connected
            && now >= self.ask_for_datagrams_at
        {
            self.sender.send(Content::Binary(Vec::new())).ok();
            self.ask_for_datagrams_at = now.saturating_add(self.datagram_retry);
            self.datagram_retry = self.datagram_retry.saturating_mul(2);
        }
    }
}

#[cfg_attr(not(feature = "webtransport"), allow(unused_variables, reason = "they serve datagrams"))]
async fn run_connection(
    socket: Socket,
    server: std::net::SocketAddr,
    outgoing: UnboundedReceiver<Content>,
    datagrams: DatagramSender,
    event_sender: &EventSender<Event>,
) {
    // Replacing or dropping the set ends its session.
    #[cfg(feature = "webtransport")]
    let mut session = tokio::task::JoinSet::new();
    let read = |content| match content {
        Content::Binary(bytes) => Some(Event::Message(bytes)),
        Content::Text(offer) => {
            #[cfg(feature = "webtransport")]
            {
                let event_sender = event_sender.clone();
                let deliver = move |bytes| event_sender.try_post(Event::Datagram(bytes));
                session = tokio::task::JoinSet::new();
                session.spawn(super::webtransport::connect(server, offer, datagrams.clone(), deliver));
            }
            None
        }
    };
    carry(socket, outgoing, None, event_sender, read).await;
}

impl fmt::Debug for Dialer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dialer")
            .field("endpoint", &self.endpoint)
            .field("error", &self.error())
            .finish_non_exhaustive()
    }
}
