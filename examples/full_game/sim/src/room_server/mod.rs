//! All of a host's rooms, and who gets into them.

mod jobs;
mod overflow;
mod step;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use wwm_netproto::{ConnectionId, Server, ServerOptions};

pub use self::step::RoomTask;
use crate::room::PageSource;
use crate::{HostedStage, MazeProtocol, Room, Submission, TICK_RATE};

/// Racers and spectators in one room.
const MAX_MEMBERS: usize = 24;
/// Clients know a dead link by the beginning of this, which every version has sent.
pub(crate) const WRONG_LINK: &str = "the link is wrong";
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
    /// Whether guests may offer a screenshot. Default: false.
    pub allows_screenshots: bool,
}

impl Default for RoomServerOptions {
    fn default() -> Self {
        Self { max_rooms: 64, allows_capture: false, allows_screenshots: false }
    }
}

/// Where a connection's messages go.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Route {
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
    /// Spreads the rooms' batches over the steps.
    phase: u32,
    /// The ticks that wait for its next batch. Zero if it played in the last step.
    owed_ticks: u32,
}

impl RoomSlot {
    /// Whether it played in the last step. Only then can it have news, and only then is it in the cache.
    fn is_current(&self) -> bool {
        self.owed_ticks == 0
    }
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
    /// Rooms, each with the page that it has asked for.
    captures: VecDeque<(Route, PageSource)>,
    is_capturing: bool,
    /// The room that waits for the capture under way, unless it has closed.
    capturing_for: Option<Route>,
    submissions: VecDeque<Submission>,
    batch_ticks: u32,
    steps: u32,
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
            submissions: VecDeque::new(),
            batch_ticks: 1,
            steps: 0,
        })
    }

    /// The rooms that are open.
    pub fn rooms(&self) -> impl Iterator<Item = &Room> {
        self.slots.values().filter_map(|slot| slot.room.as_ref())
    }

    /// The names that lead to open rooms, in lower case. That of the main room is empty.
    pub fn room_names(&self) -> impl Iterator<Item = &str> {
        self.slots
            .keys()
            .filter_map(|route| if let Route::Room(name, _) = route { Some(&**name) } else { None })
    }

    /// The name of the room that `path` asks for, as [`connect`](Self::connect) reads it; `None` if it is refused.
    pub fn room_name(&self, path: &str) -> Option<String> {
        let (code, name) = path.split_once('/').unwrap_or((path, ""));
        (code == self.code && name.len() <= Self::MAX_ROOM_NAME).then(|| name.to_ascii_lowercase())
    }

    /// Whether [`step`](Self::step) has nothing to do until the next connection.
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// A new connection, which asked for `CODE`, the main room, or for `CODE/NAME`. If that room is full, it gets a
    /// further one.
    pub fn connect(&mut self, now: Duration, connection: ConnectionId, path: &str) {
        let Some(name) = self.room_name(path) else {
            return self.attach(now, connection, Route::Refusal(WRONG_LINK));
        };
        self.attach(now, connection, Route::Undecided);
        self.wanted.insert(connection, name);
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
        self.slots
            .values_mut()
            .filter(|slot| slot.is_current())
            .flat_map(|slot| slot.server.drain_datagrams())
    }

    /// A connection has ended.
    pub fn disconnect(&mut self, connection: ConnectionId) {
        self.wanted.remove(&connection);
        if let Some(slot) = self.routes.remove(&connection).and_then(|route| self.slots.get_mut(&route)) {
            slot.connections -= 1;
            slot.server.disconnect(connection);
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
        let phase = if self.slots.contains_key(route) { 0 } else { self.emptiest_phase() };
        self.slots.entry(route.clone()).or_insert_with(|| {
            let ticking = ServerOptions::DEFAULT.with_tick_rate(TICK_RATE as f32);
            let server = Server::new(ticking.with_max_clients(MAX_MEMBERS).with_resume_window(RESUME_WINDOW));
            let room = open_room(route, &self.stages, &self.options);
            RoomSlot { server, room, connections: 0, phase, owed_ticks: 0 }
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
    Some(Room::new(stages.to_vec())?.with_options(options).with_number(*number))
}
