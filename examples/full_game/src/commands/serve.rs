//! `serve`: rooms for players on other machines, without a window.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use wwm_game_sim::{MazeProtocol, Room, TICK_RATE, Track, View};
use wwm_netproto::websocket::{Hub, HubEvent, random_token};
use wwm_netproto::{ConnectionId, Server, ServerEvent, ServerOptions};
use wwm_physics::FixedClock;

use super::{open_book, phone_options};
use crate::cli::{MAX_ROOM_NAME, Options};
use crate::pages::{BUNDLED, Book, Material};
use crate::storage::Home;
use crate::terminal::{note, say, say_json};

/// Racers and spectators in one room.
const MAX_MEMBERS: usize = 24;
const PATH: &str = "/play/";

pub(super) fn run(page: Option<&OsStr>, max_rooms: usize, options: &Options) -> Result<()> {
    let tracks = tracks(page, options)?;
    let (main_thread, should_stop) = (std::thread::current(), Arc::new(AtomicBool::new(false)));
    let (waker, stopper, is_idle) =
        (main_thread.clone(), Arc::clone(&should_stop), Arc::new(AtomicBool::new(true)));
    let sleeps = Arc::clone(&is_idle);
    // While there are rooms, the next tick is soon enough for any message.
    let mut hub = Hub::new(move || {
        if sleeps.load(Ordering::SeqCst) {
            waker.unpark()
        }
    });
    let relay = phone_options(options, &Home::find())
        .start_relay(crate::phone::site().with_socket(PATH, hub.acceptor()))?;
    crate::interrupt::on_interrupt(move || {
        stopper.store(true, Ordering::Relaxed);
        main_thread.unpark();
    });

    // Fifty random bits, in letters that are not mistaken for each other.
    let code: String = random_token()
        .iter()
        .take(10)
        .map(|byte| char::from(b"23456789abcdefghijkmnpqrstuvwxyz"[usize::from(byte % 32)]))
        .collect();
    let pin = relay.fingerprint().map_or(String::new(), |fingerprint| format!("#sha256={fingerprint}"));
    note("Whoever has a link can join with `full_game join 'LINK'`:");
    for url in relay.urls() {
        let link = format!("{}{PATH}{code}{pin}", url.trim_end_matches('/'));
        if options.json { say_json(&serde_json::json!({"link": link})) } else { say(link) }
    }

    let mut house = House::new(tracks, code, max_rooms);
    let (started, mut clock, mut last) = (Instant::now(), FixedClock::new(TICK_RATE)?, Duration::ZERO);
    while !should_stop.load(Ordering::Relaxed) {
        let now = started.elapsed();
        is_idle.store(house.routes.is_empty(), Ordering::SeqCst);
        std::iter::from_fn(|| hub.poll()).for_each(|event| house.route(now, event));
        for _ in 0..clock.advance(now - std::mem::replace(&mut last, now)) {
            house.step(now, &mut hub);
        }
        let is_asleep = house.routes.is_empty() && house.rooms.is_empty() && is_idle.load(Ordering::SeqCst);
        let wait = clock.until_next_step().saturating_sub(started.elapsed() - now);
        std::thread::park_timeout(if is_asleep { Duration::from_secs(1) } else { wait });
    }
    Ok(())
}

fn tracks(page: Option<&OsStr>, options: &Options) -> Result<Arc<[Track]>> {
    let mut tracks = Vec::new();
    let mut add = |book: Book| {
        (0..book.len()).try_for_each(|index| {
            let level = book.proven_level(index)?;
            tracks.push(
                Track::new(Arc::clone(&level.course), level.textured.texture_png()?)
                    .with_context(|| format!("stage {}", index + 1))?,
            );
            anyhow::Ok(())
        })
    };
    match page {
        Some(page) => add(open_book(page, options)?)?,
        None => BUNDLED
            .iter()
            .try_for_each(|bundled| add(Book::new(Material::Page(bundled.page()?), options.seed)?))?,
    }
    Ok(tracks.into())
}

/// Where a connection's messages go.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Door {
    Room(String),
    /// To a server that only tells its clients this.
    Refusal(&'static str),
}

struct Space {
    server: Server<MazeProtocol>,
    /// `None` behind a [`Door::Refusal`].
    room: Option<Room>,
    connections: usize,
}

/// All rooms, stepped on one thread.
struct House {
    tracks: Arc<[Track]>,
    code: String,
    max_rooms: usize,
    rooms: BTreeMap<Door, Space>,
    routes: HashMap<ConnectionId, Door>,
}

impl House {
    fn new(tracks: Arc<[Track]>, code: String, max_rooms: usize) -> Self {
        Self { tracks, code, max_rooms, rooms: BTreeMap::new(), routes: HashMap::new() }
    }

    /// `/play/CODE` is the main room, and `/play/CODE/NAME` another, which is opened by entering it.
    fn door(&self, path: &str) -> Door {
        let rest = path.strip_prefix(PATH).unwrap_or_default();
        let (code, name) = rest.split_once('/').unwrap_or((rest, ""));
        let door = Door::Room(name.into());
        if code != self.code || name.len() > MAX_ROOM_NAME {
            Door::Refusal("the link is wrong, or from before the host was last started")
        } else if !self.rooms.contains_key(&door)
            && self.rooms.values().filter(|space| space.room.is_some()).count() >= self.max_rooms
        {
            Door::Refusal("the server is full: it cannot open another room")
        } else {
            door
        }
    }

    fn route(&mut self, now: Duration, event: HubEvent) {
        match event {
            HubEvent::Opened { connection, path, .. } => {
                let door = self.door(&path);
                let space = self.rooms.entry(door.clone()).or_insert_with(|| {
                    let mut options = ServerOptions::DEFAULT.with_tick_rate(TICK_RATE as f32);
                    (options.max_clients, options.resume_window) = (MAX_MEMBERS, Duration::from_secs(60));
                    let room = Room::new(Arc::clone(&self.tracks)).filter(|_| matches!(door, Door::Room(_)));
                    Space { server: Server::new(options), room, connections: 0 }
                });
                space.connections += 1;
                space.server.connect(now, connection);
                self.routes.insert(connection, door);
            }
            HubEvent::Message(connection, bytes) => {
                if let Some(space) = self.routes.get(&connection).and_then(|door| self.rooms.get_mut(door)) {
                    _ = space.server.receive(now, connection, &bytes); // the sender is told, and sent away
                }
            }
            HubEvent::Closed(connection) => {
                if let Some(space) =
                    self.routes.remove(&connection).and_then(|door| self.rooms.get_mut(&door))
                {
                    space.connections -= 1;
                    space.server.disconnect(connection);
                }
            }
            _ => {}
        }
    }

    fn step(&mut self, now: Duration, hub: &mut Hub) {
        self.rooms.retain(|door, Space { server, room, connections }| {
            if let Some(Err(error)) = room.as_mut().map(|room| room.step(server)) {
                note(format_args!("warning: a room was closed: {error}"));
                server
                    .clients()
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|client| server.dismiss(client, "the room has failed"));
                *room = Room::new(Arc::clone(&self.tracks));
            }
            while let (Door::Refusal(reason), Some(event)) =
                (door, room.is_none().then(|| server.poll_event()).flatten())
            {
                if let ServerEvent::Joined { client, .. } = event {
                    server.dismiss(client, reason);
                }
            }
            hub.send(
                server
                    .flush(now, |client| room.as_mut().map_or_else(View::default, |room| room.view(client))),
            );
            *connections > 0 || room.as_ref().is_some_and(|room| !room.is_empty())
        });
    }
}
