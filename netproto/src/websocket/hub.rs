//! A server's connections.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::time::{Instant, timeout};
use tokio_tungstenite::accept_hdr_async_with_config;
use tokio_tungstenite::tungstenite::handshake::server::Request;

use super::background::{Background, Inbox, Postbox, mailbox};
use super::bucket::Bucket;
use super::socket::{Io, PATIENCE, Socket, accept, carry, config};
use crate::{ConnectionId, MAX_CLIENT_MESSAGE, Protocol, Server, Transmit};

const QUEUE: usize = 1024;
const MAX_CONNECTIONS: usize = 4096;

/// What happened on a [`Hub`]'s sockets.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HubEvent {
    /// A new connection.
    Opened {
        /// Its number.
        connection: ConnectionId,
        /// The path and query that it asked for, which may name a room.
        path: String,
        /// Where it comes from.
        address: IpAddr,
    },
    /// One message.
    Message(ConnectionId, Vec<u8>),
    /// The connection has ended.
    Closed(ConnectionId),
}

/// An event, and for `Opened` the way to answer.
type Letter = (HubEvent, Option<UnboundedSender<Vec<u8>>>);

/// Lets another HTTP server, such as the relay's, hand sockets to a [`Hub`].
#[derive(Clone, Debug)]
pub struct Acceptor {
    postbox: Postbox<Letter>,
    count: Arc<AtomicU64>,
}

impl Acceptor {
    pub(crate) async fn serve(&self, socket: Socket, path: String, address: IpAddr) {
        let connection = ConnectionId(self.count.fetch_add(1, Ordering::Relaxed));
        // Unbounded, but a server sends only so much without acknowledgement, and a stuck write times out.
        let (sender, outgoing) = unbounded_channel();
        if self.postbox.post((HubEvent::Opened { connection, path, address }, Some(sender))).await {
            let limit = Bucket::new(Instant::now(), Duration::from_millis(1), 256);
            let wrap = |bytes| (HubEvent::Message(connection, bytes), None);
            carry(socket, outgoing, Some(limit), &self.postbox, wrap).await;
            self.postbox.post((HubEvent::Closed(connection), None)).await;
        }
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
        if let Ok(Ok(socket)) = timeout(PATIENCE, handshake).await {
            self.serve(socket, path, address).await;
        }
    }
}

/// The WebSocket connections of one [`Server`], or of many. Each is read at up to 1,000 messages a second.
#[derive(Debug)]
pub struct Hub {
    inbox: Inbox<Letter>,
    acceptor: Acceptor,
    senders: HashMap<ConnectionId, UnboundedSender<Vec<u8>>>,
    /// Last, so that the sockets are closing by the time that it waits for them.
    listeners: Vec<Background>,
}

impl Hub {
    /// A hub without connections. `wake` is called, on another thread, whenever there is something to poll.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (postbox, inbox) = mailbox(QUEUE, Arc::new(wake));
        let acceptor = Acceptor { postbox, count: Arc::default() };
        Self { inbox, acceptor, senders: HashMap::new(), listeners: Vec::new() }
    }

    /// Accepts up to 4,096 plain `ws://` connections, from any origin, and returns the address that was bound.
    ///
    /// For TLS, a check of the origin and limits by address, give [`Hub::acceptor`] to a relay's site instead.
    ///
    /// # Errors
    /// If the address cannot be bound, or no thread can be started.
    pub fn listen(&mut self, address: SocketAddr) -> io::Result<SocketAddr> {
        let background = Background::new(1)?;
        let listener = background.run(TcpListener::bind(address)).ok_or(io::ErrorKind::Other)??;
        let bound = listener.local_addr()?;
        let (acceptor, tasks) = (self.acceptor(), background.tasks.clone());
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
            }
        }
    }

    /// The next event, if there is one.
    pub fn poll_event(&mut self) -> Option<HubEvent> {
        let (event, sender) = self.inbox.try_recv().ok()?;
        match event {
            HubEvent::Opened { connection, .. } => {
                self.senders.extend(sender.map(|sender| (connection, sender)))
            }
            HubEvent::Closed(connection) => drop(self.senders.remove(&connection)),
            HubEvent::Message(..) => {}
        }
        Some(event)
    }

    /// Carries out what [`Server::flush`] returned.
    pub fn send(&mut self, transmits: impl IntoIterator<Item = Transmit>) {
        for transmit in transmits {
            match transmit {
                Transmit::Send(connection, bytes) => {
                    // If the socket is gone, its `Closed` is on the way.
                    self.senders.get(&connection).and_then(|sender| sender.send(bytes).ok());
                }
                Transmit::Close(connection) => drop(self.senders.remove(&connection)),
            }
        }
    }
}
