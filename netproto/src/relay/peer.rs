//! A Rust program's seat in a room.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep};
use tokio_util::sync::CancellationToken;

use super::frame::{BEAT, Down, Frame, GOODBYE, Hello, VERSION};
use super::node::Node;
use super::wire::{Ending, Wire};
use super::{Join, PeerId, Rejection, Role, Seat, member};
use crate::SendError;
use crate::reconnect::retry_delay;
use crate::websocket::{Background, Endpoint, EventSender, Inbox, mailbox};

const QUEUE: usize = 1024;
const PING_INTERVAL: Duration = Duration::from_secs(2);
/// Pings without any answer that mean a dead connection.
const MISSED_PINGS: u32 = 3;
const MAX_FRAME: usize = 4 << 20;

/// News from a room.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PeerEvent {
    /// This peer has its seat. It comes again after each reconnection, and when the code changes.
    Ready(Seat),
    /// A member of the other side has a new connection. Messages are not kept for the absent, so send it
    /// whatever it needs to know.
    Present(PeerId),
    /// A member can no longer be reached, and may come back.
    Lost(PeerId),
    /// A member said goodbye, or stayed away too long.
    Left(PeerId),
    /// A member's message.
    Message(PeerId, String),
    /// The relay cannot be reached, for this reason. The peer keeps trying.
    Disconnected(String),
    /// The relay refused this peer, which has stopped.
    Rejected(Rejection),
}

pub(super) enum Route {
    Embedded(Arc<Node>, Handle),
    Remote(Endpoint),
}

/// A screen or a phone. It reconnects by itself, and says goodbye when dropped.
#[derive(Debug)]
pub struct Peer {
    inbox: Inbox<PeerEvent>,
    outgoing: mpsc::Sender<Frame>,
    _background: Background,
}

impl Peer {
    /// Enters a room on the relay at `endpoint`, in the background. `wake` is called, on another thread,
    /// whenever there is something to poll.
    ///
    /// # Errors
    /// If the system cannot start a thread. A relay that cannot be reached is a [`PeerEvent::Disconnected`].
    pub fn connect(
        endpoint: Endpoint,
        role: Role,
        join: Join,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> io::Result<Self> {
        Self::start(Route::Remote(endpoint.with_path("/relay/socket")), role, join, wake)
    }

    pub(super) fn start(
        route: Route,
        role: Role,
        join: Join,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let background = Background::new(1)?;
        let (event_sender, inbox) = mailbox(QUEUE, Arc::new(wake));
        let (outgoing, queue) = mpsc::channel(QUEUE);
        let hello = Hello { version: VERSION, role, join, filler: false };
        let stop = background.stop.clone();
        background.spawn(
            Keeper { hello, seat: None, present: BTreeSet::new(), event_sender, queue, stop }.run(route),
        );
        Ok(Self { inbox, outgoing, _background: background })
    }

    /// The next event, if there is one.
    pub fn poll_event(&mut self) -> Option<PeerEvent> {
        self.inbox.poll()
    }

    /// Waits for the next event. `None` means that the time ran out or that the peer has stopped.
    pub fn wait(&mut self, timeout: Duration) -> Option<PeerEvent> {
        self.inbox.wait(timeout)
    }

    /// Sends to one member of the other side.
    ///
    /// # Errors
    /// If 1,024 messages are waiting, or the peer has stopped.
    pub fn send(&self, to: PeerId, text: &str) -> Result<(), SendError> {
        self.enqueue(format!("t{} {text}", to.0))
    }

    /// Like [`Peer::send`], to all of the other side.
    ///
    /// # Errors
    /// Those of [`Peer::send`].
    pub fn broadcast(&self, text: &str) -> Result<(), SendError> {
        self.enqueue(format!("m{text}"))
    }

    fn enqueue(&self, frame: String) -> Result<(), SendError> {
        self.outgoing.try_send(frame.into()).map_err(|error| match error {
            mpsc::error::TrySendError::Full(_) => SendError::Backlog,
            mpsc::error::TrySendError::Closed(_) => SendError::Stopped,
        })
    }
}

/// The task behind a [`Peer`].
struct Keeper {
    hello: Hello,
    /// The seat, while connected.
    seat: Option<Seat>,
    present: BTreeSet<PeerId>,
    event_sender: EventSender<PeerEvent>,
    queue: mpsc::Receiver<Frame>,
    stop: CancellationToken,
}

impl Keeper {
    async fn run(mut self, route: Route) {
        let mut failures = 0;
        while let Some(opened) = self.stop.run_until_cancelled(route.open()).await {
            let cause = match opened {
                Err(cause) => cause,
                Ok(mut wire) => {
                    let ending = self.run_connection(&mut wire).await;
                    wire.close().await;
                    for id in std::mem::take(&mut self.present) {
                        self.event_sender.post(PeerEvent::Lost(id)).await;
                    }
                    match ending {
                        Ok(()) => return,
                        Err(Some(rejection)) if rejection.is_temporary() => rejection.to_string(),
                        Err(Some(rejection)) => {
                            self.event_sender.post(PeerEvent::Rejected(rejection)).await;
                            return;
                        }
                        Err(None) => "the connection to the relay was lost".into(),
                    }
                }
            };
            failures = if self.seat.take().is_some() { 0 } else { failures + 1 };
            self.event_sender.post(PeerEvent::Disconnected(cause)).await;
            self.stop.run_until_cancelled(sleep(retry_delay(failures))).await;
            // These were meant for a moment that has passed.
            while self.queue.try_recv().is_ok() {}
        }
    }

    /// `Ok` once the peer has been dropped.
    async fn run_connection(&mut self, wire: &mut Wire) -> Result<(), Ending> {
        wire.send([self.hello.to_frame()]).await?;
        let mut pings = interval_at(Instant::now() + PING_INTERVAL, PING_INTERVAL);
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut batch = Vec::new();
        let mut unanswered = 0;
        loop {
            tokio::select! {
                frame = wire.receive() => {
                    unanswered = 0;
                    if let Some(event) = self.read(&frame?)? {
                        self.event_sender.post(event).await;
                    }
                }
                count = self.queue.recv_many(&mut batch, 64) => {
                    if count == 0 {
                        return wire.send([GOODBYE]).await.or(Ok(()));
                    }
                    wire.send(batch.drain(..)).await?;
                }
                _ = pings.tick() => {
                    unanswered += 1;
                    if unanswered > MISSED_PINGS {
                        return Err(None);
                    }
                    wire.send([BEAT]).await?;
                }
            }
        }
    }

    /// Frames of a kind that this version does not know are passed over.
    fn read(&mut self, frame: &str) -> Result<Option<PeerEvent>, Ending> {
        Ok(match Down::parse(frame) {
            None | Some(Down::Beat) => None,
            Some(Down::Rejected(rejection)) => return Err(Some(rejection)),
            Some(Down::Welcome(seat)) => {
                self.hello.join = Join::Token(seat.token.clone());
                Some(PeerEvent::Ready(self.seat.insert(seat).clone()))
            }
            Some(Down::Code(code)) => self.seat.as_mut().map(|seat| {
                seat.code = code.to_owned();
                PeerEvent::Ready(seat.clone())
            }),
            Some(Down::Present(id)) => {
                self.present.insert(id);
                Some(PeerEvent::Present(id))
            }
            Some(Down::Lost(id)) => self.present.remove(&id).then_some(PeerEvent::Lost(id)),
            Some(Down::Left(id)) => {
                self.present.remove(&id);
                Some(PeerEvent::Left(id))
            }
            Some(Down::Message(from, text)) => Some(PeerEvent::Message(from, text.to_owned())),
        })
    }
}

impl Route {
    async fn open(&self) -> Result<Wire, String> {
        match self {
            Self::Remote(endpoint) => Ok(Wire::Socket(Box::new(endpoint.dial(MAX_FRAME, || {}).await?.0))),
            Self::Embedded(node, runtime) => {
                let (near, far) = Wire::channel(QUEUE);
                node.tasks.spawn_on(member::serve(Arc::clone(node), Wire::Channel(far), None), runtime);
                Ok(near)
            }
        }
    }
}
