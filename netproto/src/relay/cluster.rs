//! Several relays as one, through NATS.
//!
//! A room lives on one node, its home. A member who reaches another node is tunnelled there, so no state is
//! replicated. When a home dies its tunnels close, and the members' tokens restore the room wherever they
//! arrive. If that happens on two nodes at once, their claims cross and the one with the higher number yields.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_nats::connection::State;
use async_nats::{Client, ConnectOptions, Event, Subscriber};
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout};

use super::frame::Frame;
use super::node::Node;
use super::rooms::Claim;
use super::wire::{Channel, Ending, Wire};
use super::{Join, Rejection, RelayError, lock, member, random};

/// The version of these notes is part of their subjects.
const SUBJECT: &str = "wwm.relay.v1";
const HEARTBEAT: Duration = Duration::from_millis(500);
const DEAD_AFTER: Duration = Duration::from_secs(2);
const FIND_TIMEOUT: Duration = Duration::from_secs(1);
const TUNNEL_FRAMES: usize = 512;

type NodeId = u64;

#[derive(Serialize, Deserialize)]
enum Note {
    Alive,
    Find { query: u64, join: Join },
    Found { query: u64, here: bool },
    Claims(Vec<Claim>),
    Open { tunnel: u64 },
    Frame { tunnel: u64, sequence: u64, text: String },
    Close { tunnel: u64 },
}

/// Sends this node's notes.
#[derive(Clone, Debug)]
struct Publisher {
    id: NodeId,
    client: Client,
}

impl Publisher {
    /// To one node, or to all. NATS may lose a note: tunnels notice by their numbering, and the rest is repeated.
    async fn send(&self, to: Option<NodeId>, note: Note) {
        let payload = serde_json::to_vec(&(self.id, note)).expect("plain data serialises");
        if let Err(error) = self.client.publish(subject(to), payload.into()).await {
            tracing::debug!("cannot publish to NATS: {error}");
        }
    }

    /// For callers that must not wait while NATS is away.
    fn post(&self, to: Option<NodeId>, note: Note) {
        let publisher = self.clone();
        tokio::spawn(async move { timeout(DEAD_AFTER, publisher.send(to, note)).await });
    }
}

fn subject(node: Option<NodeId>) -> String {
    node.map_or_else(|| format!("{SUBJECT}.all"), |id| format!("{SUBJECT}.{id}"))
}

#[derive(Debug)]
struct Tunnel {
    far_node: NodeId,
    incoming: mpsc::Sender<Frame>,
    expected: u64,
    /// Bytes taken since `incoming` was last empty.
    backlog: usize,
}

impl Tunnel {
    /// False after a gap, or if the reader is too far behind: NATS cannot be made to wait.
    fn take(&mut self, sequence: u64, text: String, limit: usize) -> bool {
        let is_empty = self.incoming.capacity() == TUNNEL_FRAMES;
        self.backlog = if is_empty { 0 } else { self.backlog + text.len() };
        let is_next = std::mem::replace(&mut self.expected, sequence.wrapping_add(1)) == sequence;
        is_next && self.backlog <= limit && self.incoming.try_send(text.into()).is_ok()
    }
}

#[derive(Debug, Default)]
struct View {
    last_heard: HashMap<NodeId, Instant>,
    tunnels: HashMap<u64, Tunnel>,
    queries: HashMap<u64, mpsc::UnboundedSender<(NodeId, bool)>>,
}

#[derive(Debug)]
pub(super) struct Cluster {
    publisher: Publisher,
    view: Mutex<View>,
}

pub(super) async fn join(node: Arc<Node>, url: String) -> Result<(), RelayError> {
    let fail = |cause: &dyn std::fmt::Display| RelayError::Nats(cause.to_string());
    let address: async_nats::ServerAddr = url.parse().map_err(|error| fail(&error))?;
    // The address holds them as they are spelled in a URL.
    let decode = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    let options = match (address.username().map(decode), address.password().map(decode)) {
        (Some(user), Some(password)) => ConnectOptions::with_user_and_password(user, password),
        (Some(token), None) => ConnectOptions::with_token(token),
        _ => ConnectOptions::new(),
    };
    let options = options.event_callback(|event| async move {
        if matches!(event, Event::Disconnected) {
            tracing::warn!("lost NATS: until it is back, this relay is on its own");
        }
    });
    let client = options.no_echo().connect(address).await.map_err(|error| fail(&error))?;
    let publisher = Publisher { id: random() as u64, client };
    let subscribe = async |to| publisher.client.subscribe(subject(to)).await.map_err(|error| fail(&error));
    let notes = stream::select(subscribe(None).await?, subscribe(Some(publisher.id)).await?);
    node.cluster.get_or_init(|| Cluster { publisher, view: Mutex::default() });
    tokio::spawn(listen(Arc::clone(&node), notes));
    tokio::spawn(beat(node));
    // The others answer a newcomer at once. Hear them before telling anyone that a code is wrong.
    sleep(HEARTBEAT / 2).await;
    Ok(())
}

async fn listen(node: Arc<Node>, mut notes: stream::Select<Subscriber, Subscriber>) {
    while let (Some(message), Some(cluster)) = (notes.next().await, node.cluster.get()) {
        if let Ok((from, note)) = serde_json::from_slice(&message.payload) {
            cluster.read(&node, from, note);
        }
    }
}

async fn beat(node: Arc<Node>) {
    while let Some(cluster) = node.cluster.get() {
        cluster.publisher.post(None, Note::Alive);
        sleep(HEARTBEAT).await;
        let View { last_heard, tunnels, .. } = &mut *lock(&cluster.view);
        last_heard.retain(|_, heard| heard.elapsed() < DEAD_AFTER);
        tunnels.retain(|_, tunnel| last_heard.contains_key(&tunnel.far_node) && !tunnel.incoming.is_closed());
    }
}

impl Cluster {
    pub(super) fn is_connected(&self) -> bool {
        self.publisher.client.connection_state() == State::Connected
    }

    pub(super) fn claim(&self, to: Option<NodeId>, claims: Vec<Claim>) {
        for chunk in claims.chunks(1000) {
            self.publisher.post(to, Note::Claims(chunk.to_vec()));
        }
    }

    /// The node that holds the room, if another does.
    pub(super) async fn find(&self, join: &Join) -> Option<NodeId> {
        let query = random() as u64;
        let (sender, mut answers) = mpsc::unbounded_channel();
        let others = {
            let mut view = lock(&self.view);
            view.queries.insert(query, sender);
            view.last_heard.len()
        };
        self.publisher.post(None, Note::Find { query, join: join.clone() });
        let first_yes = async {
            for _ in 0..others {
                if let (home, true) = answers.recv().await? {
                    return Some(home);
                }
            }
            None
        };
        let home = timeout(FIND_TIMEOUT, first_yes).await.ok().flatten();
        lock(&self.view).queries.remove(&query);
        home
    }

    /// Carries a member's frames to its room's home and back, until either side ends.
    pub(super) async fn tunnel(&self, node: &Node, home: NodeId, hello: Frame, member: &mut Wire) -> Ending {
        let tunnel = random() as u64;
        let mut far = self.attach(node, home, tunnel, Some(Note::Open { tunnel }));
        let carry = async {
            far.send([hello]).await?;
            loop {
                tokio::select! {
                    frame = member.receive() => far.send([frame?]).await?,
                    frame = far.receive() => member.send([frame?]).await?,
                    () = sleep(node.limits.idle_timeout) => return Ok(()),
                }
            }
        };
        node.stop.run_until_cancelled(carry).await.unwrap_or(Err(Some(Rejection::Moved))).err().flatten()
    }

    /// This node's end of a tunnel.
    fn attach(&self, node: &Node, far_node: NodeId, tunnel: u64, opening: Option<Note>) -> Wire {
        let (wire, Channel { sender, mut receiver }) = Wire::channel(TUNNEL_FRAMES);
        lock(&self.view)
            .tunnels
            .insert(tunnel, Tunnel { far_node, incoming: sender, expected: 0, backlog: 0 });
        let publisher = self.publisher.clone();
        node.tasks.spawn(async move {
            if let Some(note) = opening {
                publisher.send(Some(far_node), note).await;
            }
            for sequence in 0.. {
                let Some(frame) = receiver.recv().await else { break };
                publisher
                    .send(Some(far_node), Note::Frame { tunnel, sequence, text: frame.to_string() })
                    .await;
            }
            publisher.send(Some(far_node), Note::Close { tunnel }).await;
            publisher.client.flush().await.ok();
        });
        wire
    }

    fn read(&self, node: &Arc<Node>, from: NodeId, note: Note) {
        if lock(&self.view).last_heard.insert(from, Instant::now()).is_none() {
            // A newcomer, or one that was cut off and may have restored rooms that still live here.
            self.publisher.post(Some(from), Note::Alive);
            self.claim(Some(from), lock(&node.rooms).claims());
        }
        match note {
            Note::Alive => {}
            Note::Find { query, join } => {
                self.publisher.post(Some(from), Note::Found { query, here: lock(&node.rooms).holds(&join) });
            }
            Note::Found { query, here } => {
                if let Some(answers) = lock(&self.view).queries.get(&query) {
                    _ = answers.send((from, here));
                }
            }
            Note::Claims(claims) => self.settle(node, from, claims),
            Note::Open { tunnel } => {
                node.tasks.spawn(member::serve(
                    Arc::clone(node),
                    self.attach(node, from, tunnel, None),
                    None,
                ));
            }
            Note::Frame { tunnel, sequence, text } => {
                let tunnels = &mut lock(&self.view).tunnels;
                // A gap closes the tunnel: its member reconnects, and so both sides learn of the loss.
                if !tunnels.get_mut(&tunnel).is_some_and(|end| end.take(sequence, text, node.limits.queue)) {
                    tunnels.remove(&tunnel);
                }
            }
            Note::Close { tunnel } => drop(lock(&self.view).tunnels.remove(&tunnel)),
        }
    }

    fn settle(&self, node: &Node, from: NodeId, mut claims: Vec<Claim>) {
        let mut rooms = lock(&node.rooms);
        claims.retain(|claim| rooms.conflicts_with(claim));
        if self.publisher.id < from {
            // Handing its own claims back makes the other yield, in case it has not heard ours.
            return self.claim(Some(from), claims);
        }
        for claim in &claims {
            rooms.yield_to(claim);
        }
        drop(rooms);
        node.announce();
    }
}
