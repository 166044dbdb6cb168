//! All of a host's rooms, and who gets into them.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use wwm_netproto::{ConnectionId, Server, ServerEvent, ServerOptions, Transmit};

use crate::{Error, HostedStage, MazeProtocol, Room, Snapshot, TICK_RATE};

/// Racers and spectators in one room.
const MAX_MEMBERS: usize = 24;
/// Addresses that wait for the one capture under way.
const MAX_WAITING_CAPTURES: usize = 8;
const RESUME_WINDOW: Duration = Duration::from_secs(60);

/// What a [`RoomServer`] allows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RoomServerOptions {
    /// Rooms at once. Default: 64.
    pub max_rooms: usize,
    /// Whether guests may ask for an address to be captured. Default: false.
    pub allows_capture: bool,
}

impl Default for RoomServerOptions {
    fn default() -> Self {
        Self { max_rooms: 64, allows_capture: false }
    }
}

/// Where a connection's messages go.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Route {
    Room(String),
    /// To a server that only tells its clients this.
    Refusal(&'static str),
}

#[derive(Debug)]
struct RoomSlot {
    server: Server<MazeProtocol>,
    /// `None` behind a [`Route::Refusal`].
    room: Option<Room>,
    connections: usize,
}

/// Rooms that are opened by entering them, and all stepped together. It owns no socket, clock or browser.
#[derive(Debug)]
pub struct RoomServer {
    stages: Vec<Arc<HostedStage>>,
    code: String,
    options: RoomServerOptions,
    slots: BTreeMap<Route, RoomSlot>,
    routes: HashMap<ConnectionId, Route>,
    /// Rooms, each with the address that it has asked for.
    captures: VecDeque<(Route, String)>,
    is_capturing: bool,
    /// The room that waits for the capture under way, unless it has closed.
    capturing_for: Option<Route>,
}

impl RoomServer {
    /// The most bytes in a room's name.
    pub const MAX_ROOM_NAME: usize = 32;

    /// Offers `stages` to whoever knows `code`. `None` if there are no stages.
    pub fn new(stages: Vec<Arc<HostedStage>>, code: &str, options: RoomServerOptions) -> Option<Self> {
        (!stages.is_empty()).then(|| Self {
            stages,
            code: code.into(),
            options,
            slots: BTreeMap::new(),
            routes: HashMap::new(),
            captures: VecDeque::new(),
            is_capturing: false,
            capturing_for: None,
        })
    }

    /// The rooms that are open.
    pub fn rooms(&self) -> impl Iterator<Item = &Room> {
        self.slots.values().filter_map(|slot| slot.room.as_ref())
    }

    /// Whether [`step`](Self::step) has nothing to do until the next connection.
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// A new connection, which asked for `CODE`, the main room, or for `CODE/NAME`.
    pub fn connect(&mut self, now: Duration, connection: ConnectionId, path: &str) {
        let route = self.route(path);
        let slot = self.slots.entry(route.clone()).or_insert_with(|| {
            let ticking = ServerOptions::DEFAULT.with_tick_rate(TICK_RATE as f32);
            let server = Server::new(ticking.with_max_clients(MAX_MEMBERS).with_resume_window(RESUME_WINDOW));
            let room =
                matches!(route, Route::Room(_)).then(|| open_room(&self.stages, &self.options)).flatten();
            RoomSlot { server, room, connections: 0 }
        });
        slot.connections += 1;
        slot.server.connect(now, connection);
        self.routes.insert(connection, route);
    }

    /// One message. Whoever sends a faulty one is told so, and sent away.
    pub fn receive(&mut self, now: Duration, connection: ConnectionId, bytes: &[u8]) {
        if let Some(slot) = self.routes.get(&connection).and_then(|route| self.slots.get_mut(route)) {
            _ = slot.server.receive(now, connection, bytes);
        }
    }

    /// A connection has ended.
    pub fn disconnect(&mut self, connection: ConnectionId) {
        if let Some(slot) = self.routes.remove(&connection).and_then(|route| self.slots.get_mut(&route)) {
            slot.connections -= 1;
            slot.server.disconnect(connection);
        }
    }

    /// Plays one tick in every room, and gives `send` what must go out. Returns why rooms failed, if any did;
    /// their members are sent away, and the other rooms go on.
    pub fn step(&mut self, now: Duration, mut send: impl FnMut(Transmit)) -> Vec<Error> {
        let mut failures = Vec::new();
        self.slots.retain(|route, RoomSlot { server, room, connections }| {
            match (route, room.as_mut().map(|room| room.step(server))) {
                (Route::Refusal(reason), _) => turn_away(server, reason),
                (_, Some(Err(error))) => {
                    failures.push(error);
                    for client in server.clients().collect::<Vec<_>>() {
                        server.dismiss(client, "the room has failed");
                    }
                    *room = open_room(&self.stages, &self.options);
                }
                _ => {}
            }
            if let Some((address, room)) = room.as_mut().and_then(|room| Some((room.poll_capture()?, room))) {
                if self.captures.len() < MAX_WAITING_CAPTURES {
                    self.captures.push_back((route.clone(), address));
                } else {
                    room.finish_capture(Err(
                        "the server is busy with other pages; try again in a minute".into()
                    ));
                }
            }
            let snapshot =
                |client| room.as_mut().map_or_else(Snapshot::default, |room| room.snapshot(client));
            server.flush(now, snapshot).for_each(&mut send);
            *connections > 0 || room.as_ref().is_some_and(|room| !room.is_empty())
        });
        self.captures.retain(|(route, _)| self.slots.contains_key(route));
        self.capturing_for.take_if(|route| !self.slots.contains_key(route));
        failures
    }

    /// The next address to capture, unless a capture is under way. A guest chose it, so it must lead only to the
    /// public web. Answer with [`finish_capture`](Self::finish_capture).
    pub fn poll_capture(&mut self) -> Option<String> {
        let (route, address) = self.captures.pop_front_if(|_| !self.is_capturing)?;
        self.is_capturing = true;
        self.capturing_for = Some(route);
        Some(address)
    }

    /// The stages of the address that was polled last, or why it has none.
    pub fn finish_capture(&mut self, outcome: Result<Vec<Arc<HostedStage>>, String>) {
        let shared = |stage: Arc<HostedStage>| {
            let known = self.rooms().flat_map(Room::stages).find(|known| *known == &stage);
            known.cloned().unwrap_or(stage)
        };
        let outcome = outcome.map(|stages| stages.into_iter().map(shared).collect());
        self.is_capturing = false;
        let slot = self.capturing_for.take().and_then(|route| self.slots.get_mut(&route));
        if let Some(room) = slot.and_then(|slot| slot.room.as_mut()) {
            room.finish_capture(outcome);
        }
    }

    fn route(&self, path: &str) -> Route {
        let (code, name) = path.split_once('/').unwrap_or((path, ""));
        let route = Route::Room(name.to_ascii_lowercase());
        if code != self.code || name.len() > Self::MAX_ROOM_NAME {
            Route::Refusal("the link is wrong, or from before the host was last started")
        } else if !self.slots.contains_key(&route) && self.rooms().count() >= self.options.max_rooms {
            Route::Refusal("the server is full: it cannot open another room")
        } else {
            route
        }
    }
}

fn open_room(stages: &[Arc<HostedStage>], options: &RoomServerOptions) -> Option<Room> {
    Some(Room::new(stages.to_vec())?.with_capture(options.allows_capture))
}

fn turn_away(server: &mut Server<MazeProtocol>, reason: &str) {
    while let Some(event) = server.poll_event() {
        if let ServerEvent::Joined { client, .. } = event {
            server.dismiss(client, reason);
        }
    }
}
