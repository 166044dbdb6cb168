//! A server's connections.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, WeakUnboundedSender, unbounded_channel};
use tokio::time::{Instant, timeout};
use tokio_tungstenite::accept_hdr_async_with_config;
use tokio_tungstenite::tungstenite::handshake::server::Request;

use super::background::{Background, EventSender, Inbox, mailbox};
use super::bucket::Bucket;
use super::datagrams::{DatagramSender, Ticket, Tickets};
use super::socket::{Content, IO_TIMEOUT, Io, Socket, accept, carry, config};
use crate::{ClientId, ConnectionId, MAX_CLIENT_MESSAGE, Protocol, Server, Transmit};

const QUEUE: usize = 1024;
const MAX_CONNECTIONS: usize = 4096;

/// What happened on a [`Hub`]'s sockets.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HubEvent {
    /// A new connection.
    Opened {
        /// The number by which later events name the connection.
        connection: ConnectionId,
        /// The path and query that the client asked for, which may name a room.
        path: String,
        /// The client's address.
        address: IpAddr,
    },
    /// One message, for [`Server::receive`].
    Message(ConnectionId, Vec<u8>),
    /// The connection has ended.
    Closed(ConnectionId),
    /// One datagram, for [`Server::receive_datagram`].
    Datagram(ConnectionId, Vec<u8>),
}

/// The ways to one client.
#[derive(Debug)]
pub(super) struct Senders {
    stream: UnboundedSender<Content>,
    datagrams: DatagramSender,
}

/// An event, and for `Opened` the ways to answer.
type Delivery = (HubEvent, Option<Senders>);

/// A connection that the hub has been told of.
pub(crate) struct Accepted {
    pub(crate) connection: ConnectionId,
    /// Unbounded, but a server sends only so much without acknowledgement, and a stuck write is given up.
    pub(crate) outgoing: UnboundedReceiver<Content>,
    pub(crate) limit: Bucket,
    stream: WeakUnboundedSender<Content>,
    datagrams: DatagramSender,
}

/// Lets another HTTP server, such as the relay's, hand sockets to a [`Hub`].
#[derive(Clone, Debug)]
pub struct Acceptor {
    pub(super) event_sender: EventSender<Delivery>,
    pub(super) tickets: Arc<Mutex<Tickets>>,
    count: Arc<AtomicU64>,
}

impl Acceptor {
    /// `None` if the hub is gone. Otherwise the caller must [`post`](Self::post) `Closed` in the end.
    pub(crate) async fn open(&self, path: String, address: IpAddr) -> Option<Accepted> {
        let connection = ConnectionId(self.count.fetch_add(1, Ordering::Relaxed));
        let (stream, outgoing) = unbounded_channel();
        let accepted = Accepted {
            connection,
            outgoing,
            limit: Bucket::new(Instant::now(), Duration::from_millis(1), 256),
            stream: stream.downgrade(),
            datagrams: DatagramSender::default(),
        };
        let senders = Senders { stream, datagrams: accepted.datagrams.clone() };
        self.event_sender
            .post((HubEvent::Opened { connection, path, address }, Some(senders)))
            .await
            .then_some(accepted)
    }

    pub(crate) async fn post(&self, event: HubEvent) -> bool {
        self.event_sender.post((event, None)).await
    }

    pub(crate) async fn serve(&self, socket: Socket, path: String, address: IpAddr) {
        let Some(Accepted { connection, outgoing, limit, stream, datagrams }) =
            self.open(path, address).await
        else {
            return;
        };
        let mut ticket = None;
        let read = |content| {
            let Content::Binary(bytes) = content else { return None };
            if bytes.is_empty()
                && let Some(issued) = Ticket::issue(&self.tickets, connection, &datagrams)
            {
                let offer = ticket.insert(issued).offer.clone();
                stream.upgrade()?.send(Content::Text(offer)).ok();
                return None;
            }
            Some((HubEvent::Message(connection, bytes), None))
        };
        carry(socket, outgoing, Some(limit), &self.event_sender, read).await;
        drop(ticket);
        self.post(HubEvent::Closed(connection)).await;
    }

    #[allow(clippy::result_large_err, reason = "tungstenite fixes the callback's type")]
    async fn upgrade(&self, tcp: TcpStream, address: IpAddr) {
        let mut path = String::new();
        let note_path = |request: &Request, response| {
            path = request.uri().to_string();
            Ok(response)
        };
        let io: Box<dyn Io> = Box::new(tcp);
        let handshake = accept_hdr_async_with_config(io, note_path, Some(config(MAX_CLIENT_MESSAGE)));
        if let Ok(Ok(socket)) = timeout(IO_TIMEOUT, handshake).await {
            self.serve(socket, path, address).await;
        }
    }
}

/// The WebSocket connections of one [`Server`], or of many. Each is read at up to 1,000 messages a second.
///
/// Beyond a thousand messages a second in all, sockets are served in batches, for which a message waits a millisecond at most.
#[derive(Debug)]
pub struct Hub {
    inbox: Inbox<Delivery>,
    acceptor: Acceptor,
    senders: HashMap<ConnectionId, Senders>,
    /// Last, so that the sockets are closing by the time that it waits for them.
    listeners: Vec<Background>,
}

impl Hub {
    /// A hub without connections. `wake` is called, on another thread, whenever there is something to poll.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (event_sender, inbox) = mailbox(QUEUE, Arc::new(wake));
        let acceptor = Acceptor { event_sender, tickets: Arc::default(), count: Arc::default() };
        Self { inbox, acceptor, senders: HashMap::new(), listeners: Vec::new() }
    }

    /// Accepts up to 4,096 plain `ws://` connections, from any origin, and returns the address that was bound.
    ///
    /// For TLS, a check of the origin and limits by address, give [`Hub::acceptor`] to a relay's site instead.
    ///
    /// # Errors
    /// If the address cannot be bound, or no thread can be started.
    pub fn listen(&mut self, address: SocketAddr) -> io::Result<SocketAddr> {
        let background = Background::coalescing(1)?;
        let listener = background.run(TcpListener::bind(address)).ok_or(io::ErrorKind::Other)??;
        let bound = listener.local_addr()?;
        let acceptor = self.acceptor();
        let tasks = background.tasks.clone();
        background.handle.spawn(async move {
            let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
            loop {
                let (tcp, address) = accept(&listener).await;
                let Ok(place) = Arc::clone(&places).try_acquire_owned() else { continue };
                let acceptor = acceptor.clone();
                tasks.spawn(async move {
                    acceptor.upgrade(tcp, address.ip()).await;
                    drop(place);
                });
            }
        });
        self.listeners.push(background);
        Ok(bound)
    }

    /// Offers datagrams over WebTransport to every WebSocket client, and returns the UDP address that was bound.
    ///
    /// Clients send to the host and port of their WebSocket, so give the address that [`listen`](Self::listen) or the
    /// relay has bound. No certificate is needed: the hub makes its own, and names it over the WebSocket. A client
    /// whose UDP is blocked plays on over its WebSocket. Send with [`flush`](Self::flush) or
    /// [`send_datagrams`](Self::send_datagrams).
    ///
    /// # Errors
    /// If the address cannot be bound, or no thread can be started.
    #[cfg(feature = "webtransport")]
    pub fn listen_webtransport(&mut self, address: SocketAddr) -> io::Result<SocketAddr> {
        let background = Background::coalescing(1)?;
        let listening = super::webtransport::listen(address, self.acceptor());
        let bound = background.run(listening).ok_or(io::ErrorKind::Other)??;
        self.listeners.push(background);
        Ok(bound)
    }

    /// A handle through which another HTTP server adds connections.
    pub fn acceptor(&self) -> Acceptor {
        self.acceptor.clone()
    }

    /// Gives `server` what has arrived. With several servers, route [`Hub::poll_event`] yourself instead.
    pub fn receive<P: Protocol>(&mut self, now: Duration, server: &mut Server<P>) {
        for event in std::iter::from_fn(|| self.poll_event()).take(QUEUE) {
            match event {
                HubEvent::Opened { connection, .. } => server.connect(now, connection),
                HubEvent::Closed(connection) => server.disconnect(connection),
                HubEvent::Message(connection, bytes) => {
                    if let Err(error) = server.receive(now, connection, &bytes) {
                        tracing::debug!("closing {connection:?}: {error}");
                    }
                }
                HubEvent::Datagram(connection, bytes) => _ = server.receive_datagram(now, connection, &bytes),
            }
        }
    }

    /// The next event, if there is one.
    pub fn poll_event(&mut self) -> Option<HubEvent> {
        let (event, senders) = self.inbox.poll()?;
        match (&event, senders) {
            (HubEvent::Opened { connection, .. }, Some(senders)) => {
                _ = self.senders.insert(*connection, senders)
            }
            (HubEvent::Closed(connection), _) => _ = self.senders.remove(connection),
            _ => {}
        }
        Some(event)
    }

    /// [Flushes](Server::flush) `server`, and sends its messages and datagrams.
    pub fn flush<P: Protocol>(
        &mut self,
        now: Duration,
        server: &mut Server<P>,
        snapshot: impl FnMut(ClientId) -> P::State,
    ) {
        self.send(server.flush(now, snapshot));
        self.send_datagrams(server.drain_datagrams());
    }

    /// Carries out what [`Server::flush`] returned.
    pub fn send(&mut self, transmits: impl IntoIterator<Item = Transmit>) {
        for transmit in transmits {
            match transmit {
                Transmit::Send(connection, bytes) => {
                    if let Some(senders) = self.senders.get(&connection) {
                        // If the socket is gone, its `Closed` is on the way.
                        senders.stream.send(Content::Binary(bytes)).ok();
                    }
                }
                Transmit::Close(connection) => _ = self.senders.remove(&connection),
            }
        }
    }

    /// Sends what [`Server::drain_datagrams`] returned.
    pub fn send_datagrams(&mut self, datagrams: impl IntoIterator<Item = (ConnectionId, Vec<u8>)>) {
        for (connection, bytes) in datagrams {
            if let Some(senders) = self.senders.get(&connection) {
                senders.datagrams.send(bytes);
            }
        }
    }
}
