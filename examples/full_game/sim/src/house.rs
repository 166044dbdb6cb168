//! All of a host's rooms, and who gets into them.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use wwm_netproto::{ConnectionId, Server, ServerEvent, ServerOptions, Transmit};

use crate::{Error, MazeProtocol, Room, TICK_RATE, Track, View};

/// Racers and spectators in one room.
const MAX_MEMBERS: usize = 24;
/// Addresses that wait for the one capture under way.
const MAX_WAITING_CAPTURES: usize = 8;
const RESUME_WINDOW: Duration = Duration::from_secs(60);

/// What a [`House`] allows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HouseRules {
    /// Rooms at once. Default: 64.
    pub max_rooms: usize,
    /// Whether guests may ask for an address to be captured. Default: false.
    pub allows_capture: bool,
}

impl Default for HouseRules {
    fn default() -> Self {
        Self { max_rooms: 64, allows_capture: false }
    }
}

/// Where a connection's messages go.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Door {
    Room(String),
    /// To a server that only tells its clients this.
    Refusal(&'static str),
}

#[derive(Debug)]
struct Space {
    server: Server<MazeProtocol>,
    /// `None` behind a [`Door::Refusal`].
    room: Option<Room>,
    connections: usize,
}

/// Rooms that are opened by entering them, and all stepped together. It owns no socket, clock or browser.
#[derive(Debug)]
pub struct House {
    tracks: Vec<Arc<Track>>,
    code: String,
    rules: HouseRules,
    spaces: BTreeMap<Door, Space>,
    routes: HashMap<ConnectionId, Door>,
    /// Rooms, each with the address that it has asked for.
    captures: VecDeque<(Door, String)>,
    is_capturing: bool,
    /// The room that waits for the capture under way, unless it has closed.
    capturing_for: Option<Door>,
}

impl House {
    /// The most bytes in a room's name.
    pub const MAX_ROOM_NAME: usize = 32;

    /// Offers `tracks` to whoever knows `code`. `None` if there are no tracks.
    pub fn new(tracks: Vec<Arc<Track>>, code: &str, rules: HouseRules) -> Option<Self> {
        (!tracks.is_empty()).then(|| Self {
            tracks,
            code: code.into(),
            rules,
            spaces: BTreeMap::new(),
            routes: HashMap::new(),
            captures: VecDeque::new(),
            is_capturing: false,
            capturing_for: None,
        })
    }

    /// The rooms that are open.
    pub fn rooms(&self) -> impl Iterator<Item = &Room> {
        self.spaces.values().filter_map(|space| space.room.as_ref())
    }

    /// Whether [`step`](Self::step) has nothing to do until the next connection.
    pub fn is_empty(&self) -> bool {
        self.spaces.is_empty()
    }

    /// A new connection, which asked for `CODE`, the main room, or for `CODE/NAME`.
    pub fn connect(&mut self, now: Duration, connection: ConnectionId, path: &str) {
        let door = self.door(path);
        let space = self.spaces.entry(door.clone()).or_insert_with(|| {
            let options = ServerOptions::DEFAULT.with_tick_rate(TICK_RATE as f32);
            let server = Server::new(options.with_max_clients(MAX_MEMBERS).with_resume_window(RESUME_WINDOW));
            let room = matches!(door, Door::Room(_)).then(|| open_room(&self.tracks, &self.rules)).flatten();
            Space { server, room, connections: 0 }
        });
        space.connections += 1;
        space.server.connect(now, connection);
        self.routes.insert(connection, door);
    }

    /// One message. Whoever sends a faulty one is told so, and sent away.
    pub fn receive(&mut self, now: Duration, connection: ConnectionId, bytes: &[u8]) {
        if let Some(space) = self.routes.get(&connection).and_then(|door| self.spaces.get_mut(door)) {
            _ = space.server.receive(now, connection, bytes);
        }
    }

    /// A connection has ended.
    pub fn disconnect(&mut self, connection: ConnectionId) {
        if let Some(space) = self.routes.remove(&connection).and_then(|door| self.spaces.get_mut(&door)) {
            space.connections -= 1;
            space.server.disconnect(connection);
        }
    }

    /// Plays one tick in every room, and gives `send` what must go out. Returns why rooms failed, if any did;
    /// their members are sent away, and the other rooms go on.
    pub fn step(&mut self, now: Duration, mut send: impl FnMut(Transmit)) -> Vec<Error> {
        let mut failures = Vec::new();
        self.spaces.retain(|door, Space { server, room, connections }| {
            match (door, room.as_mut().map(|room| room.step(server))) {
                (Door::Refusal(reason), _) => turn_away(server, reason),
                (_, Some(Err(error))) => {
                    failures.push(error);
                    let clients: Vec<_> = server.clients().collect();
                    clients.into_iter().for_each(|client| server.dismiss(client, "the room has failed"));
                    *room = open_room(&self.tracks, &self.rules);
                }
                _ => {}
            }
            if let Some((address, room)) = room.as_mut().and_then(|room| Some((room.poll_capture()?, room))) {
                if self.captures.len() < MAX_WAITING_CAPTURES {
                    self.captures.push_back((door.clone(), address));
                } else {
                    room.finish_capture(Err(
                        "the server is busy with other pages; try again in a minute".into()
                    ));
                }
            }
            let view = |client| room.as_mut().map_or_else(View::default, |room| room.view(client));
            server.flush(now, view).for_each(&mut send);
            *connections > 0 || room.as_ref().is_some_and(|room| !room.is_empty())
        });
        self.captures.retain(|(door, _)| self.spaces.contains_key(door));
        self.capturing_for.take_if(|door| !self.spaces.contains_key(door));
        failures
    }

    /// The next address to capture, unless a capture is under way. A guest chose it, so it must lead only to the
    /// public web. Answer with [`finish_capture`](Self::finish_capture).
    pub fn poll_capture(&mut self) -> Option<String> {
        let (door, address) = self.captures.pop_front_if(|_| !self.is_capturing)?;
        (self.is_capturing, self.capturing_for) = (true, Some(door));
        Some(address)
    }

    /// The stages of the address that was polled last, or why it has none.
    pub fn finish_capture(&mut self, outcome: Result<Vec<Arc<Track>>, String>) {
        let shared = |track: Arc<Track>| {
            let known = self.rooms().flat_map(Room::tracks).find(|known| *known == &track);
            known.cloned().unwrap_or(track)
        };
        let outcome = outcome.map(|tracks| tracks.into_iter().map(shared).collect());
        self.is_capturing = false;
        let space = self.capturing_for.take().and_then(|door| self.spaces.get_mut(&door));
        if let Some(room) = space.and_then(|space| space.room.as_mut()) {
            room.finish_capture(outcome);
        }
    }

    fn door(&self, path: &str) -> Door {
        let (code, name) = path.split_once('/').unwrap_or((path, ""));
        let door = Door::Room(name.to_ascii_lowercase());
        if code != self.code || name.len() > Self::MAX_ROOM_NAME {
            Door::Refusal("the link is wrong, or from before the host was last started")
        } else if !self.spaces.contains_key(&door) && self.rooms().count() >= self.rules.max_rooms {
            Door::Refusal("the server is full: it cannot open another room")
        } else {
            door
        }
    }
}

fn open_room(tracks: &[Arc<Track>], rules: &HouseRules) -> Option<Room> {
    Some(Room::new(tracks.to_vec())?.with_capture(rules.allows_capture))
}

fn turn_away(server: &mut Server<MazeProtocol>, reason: &str) {
    while let Some(event) = server.poll_event() {
        if let ServerEvent::Joined { client, .. } = event {
            server.dismiss(client, reason);
        }
    }
}
