//! All of a host's rooms, and who gets into them.

mod overflow;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use wwm_netproto::{ConnectionId, Server, ServerEvent, ServerOptions, Transmit};

use crate::{Error, HostedStage, MazeProtocol, Room, Snapshot, TICK_RATE};

/// Racers and spectators in one room.
const MAX_MEMBERS: usize = 24;
/// Addresses that wait for the one capture under way.
const MAX_WAITING_CAPTURES: usize = 8;
/// How long a room waits for a member to come back.
pub(crate) const RESUME_WINDOW: Duration = Duration::from_secs(60);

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
    /// To the room with this name and number.
    Room(String, u32),
    /// To a server that only times connections out, until their first message shows where they belong.
    Undecided,
    /// To a server that only tells its clients this.
    Refusal(&'static str),
}

#[derive(Debug)]
struct RoomSlot {
    server: Server<MazeProtocol>,
    /// `None` unless behind a [`Route::Room`].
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
    /// The room that each undecided connection has asked for.
    wanted: HashMap<ConnectionId, String>,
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
            wanted: HashMap::new(),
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

    /// A new connection, which asked for `CODE`, the main room, or for `CODE/NAME`. If that room is full, it gets a
    /// further one.
    pub fn connect(&mut self, now: Duration, connection: ConnectionId, path: &str) {
        let (code, name) = path.split_once('/').unwrap_or((path, ""));
        if code != self.code || name.len() > Self::MAX_ROOM_NAME {
            let refusal = Route::Refusal("the link is wrong, or from before the host was last started");
            return self.attach(now, connection, refusal);
        }
        self.attach(now, connection, Route::Undecided);
        self.wanted.insert(connection, name.to_ascii_lowercase());
    }

    /// One message. Whoever sends a faulty one is told so, and sent away.
    pub fn receive(&mut self, now: Duration, connection: ConnectionId, bytes: &[u8]) {
        if let Some(name) = self.wanted.remove(&connection) {
            let route = self.place(&name, bytes);
            self.attach(now, connection, route);
        }
        if let Some(server) = self.server_of(connection) {
            _ = server.receive(now, connection, bytes);
        }
    }

    /// One datagram. A faulty one is dropped.
    pub fn receive_datagram(&mut self, now: Duration, connection: ConnectionId, bytes: &[u8]) {
        if let Some(server) = self.server_of(connection) {
            _ = server.receive_datagram(now, connection, bytes);
        }
    }

    /// The datagrams of the last [`step`](Self::step).
    pub fn drain_datagrams(&mut self) -> impl Iterator<Item = (ConnectionId, Vec<u8>)> {
        self.slots.values_mut().flat_map(|slot| slot.server.drain_datagrams())
    }

    /// A connection has ended.
    pub fn disconnect(&mut self, connection: ConnectionId) {
        self.wanted.remove(&connection);
        if let Some(slot) = self.routes.remove(&connection).and_then(|route| self.slots.get_mut(&route)) {
            slot.connections -= 1;
            slot.server.disconnect(connection);
        }
    }

    /// Plays one tick in every room, and gives `send` what must go out. Returns why rooms failed, if any did;
    /// their members are sent away, and the other rooms go on.
    pub fn step(&mut self, now: Duration, mut send: impl FnMut(Transmit)) -> Vec<Error> {
        self.move_surplus_racers();
        let mut failures = Vec::new();
        self.slots.retain(|route, RoomSlot { server, room, connections }| {
            match (route, room.as_mut().map(|room| room.step(server))) {
                (Route::Refusal(reason), _) => turn_away(server, reason),
                (_, Some(Err(error))) => {
                    failures.push(error);
                    for client in server.clients().collect::<Vec<_>>() {
                        server.dismiss(client, "the room has failed");
                    }
                    *room = open_room(route, &self.stages, &self.options);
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
            for transmit in server.flush(now, snapshot) {
                send(transmit);
            }
            *connections > 0 || room.as_ref().is_some_and(|room| !room.is_empty())
        });
        self.forget_closed_rooms();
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

    fn attach(&mut self, now: Duration, connection: ConnectionId, route: Route) {
        self.disconnect(connection);
        let slot = self.slot(&route);
        slot.connections += 1;
        slot.server.connect(now, connection);
        self.routes.insert(connection, route);
    }

    /// The slot behind `route`, which is opened if need be.
    fn slot(&mut self, route: &Route) -> &mut RoomSlot {
        self.slots.entry(route.clone()).or_insert_with(|| {
            let ticking = ServerOptions::DEFAULT.with_tick_rate(TICK_RATE as f32);
            let server = Server::new(ticking.with_max_clients(MAX_MEMBERS).with_resume_window(RESUME_WINDOW));
            RoomSlot { server, room: open_room(route, &self.stages, &self.options), connections: 0 }
        })
    }

    fn server_of(&mut self, connection: ConnectionId) -> Option<&mut Server<MazeProtocol>> {
        Some(&mut self.slots.get_mut(self.routes.get(&connection)?)?.server)
    }

    fn forget_closed_rooms(&mut self) {
        self.captures.retain(|(route, _)| self.slots.contains_key(route));
        self.capturing_for.take_if(|route| !self.slots.contains_key(route));
    }
}

fn open_room(route: &Route, stages: &[Arc<HostedStage>], options: &RoomServerOptions) -> Option<Room> {
    let Route::Room(_, number) = route else { return None };
    Some(Room::new(stages.to_vec())?.with_capture(options.allows_capture).with_number(*number))
}

fn turn_away(server: &mut Server<MazeProtocol>, reason: &str) {
    while let Some(event) = server.poll_event() {
        if let ServerEvent::Joined { client, .. } = event {
            server.dismiss(client, reason);
        }
    }
}
