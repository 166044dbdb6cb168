//! The rooms of one node. The directory is locked before any room, and messages lock only their room.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::frame::{Down, Frame, KEY_LENGTH, SECRET_LENGTH, split_token};
use super::outbox::Outbox;
use super::{Join, Limits, PeerId, Rejection, Role, Seat, lock, random, random_text};
use crate::websocket::fingerprint;

/// The names under which a node holds a room.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Claim {
    pub(super) key: String,
    pub(super) code: String,
}

#[derive(Debug)]
struct Slot {
    id: PeerId,
    role: Role,
    secret_hash: String,
    outbox: Option<Arc<Outbox>>,
    lost_at: Instant,
}

#[derive(Debug)]
struct Room {
    claim: Claim,
    code_since: Instant,
    slots: Vec<Slot>,
}

impl Room {
    /// Sends to the connected members that are not of `role`: to one, or to all.
    fn tell_others(&self, role: Role, to: Option<PeerId>, frame: &Frame) {
        let others = self.slots.iter().filter(|slot| slot.role != role && to.is_none_or(|to| to == slot.id));
        for outbox in others.filter_map(|slot| slot.outbox.as_ref()) {
            outbox.push(frame.clone());
        }
    }

    fn remove(&mut self, index: usize) {
        let slot = self.slots.remove(index);
        self.tell_others(slot.role, None, &Down::Left(slot.id).to_frame());
    }

    fn index_of(&self, outbox: &Arc<Outbox>) -> Option<usize> {
        self.slots.iter().position(|slot| slot.outbox.as_ref().is_some_and(|own| Arc::ptr_eq(own, outbox)))
    }

    fn seat(
        &mut self,
        role: Role,
        secret: &str,
        outbox: &Arc<Outbox>,
        limits: &Limits,
    ) -> Result<PeerId, Rejection> {
        // An id that follows from the secret needs no record, so it outlives the node that gave it.
        let secret_hash = fingerprint(secret.as_bytes());
        let id = match role {
            Role::Screen => PeerId::SCREEN,
            Role::Phone => PeerId(u64::from_str_radix(&secret_hash[..13], 16).unwrap_or(0).max(1)),
        };
        if let Some(index) = self.slots.iter().position(|slot| slot.id == id) {
            if self.slots[index].secret_hash != secret_hash {
                return Err(Rejection::RoomFull);
            }
            if let Some(old) = self.slots.remove(index).outbox {
                old.close(Rejection::Replaced);
            }
        }
        let phones = || self.slots.iter().enumerate().filter(|(_, slot)| slot.role == Role::Phone);
        if role == Role::Phone && phones().count() >= limits.phones_per_room {
            let longest_away =
                phones().filter(|(_, it)| it.outbox.is_none()).min_by_key(|(_, it)| it.lost_at);
            self.remove(longest_away.ok_or(Rejection::RoomFull)?.0);
        }

        let Claim { key, code } = self.claim.clone();
        outbox.push(Down::Welcome(Seat { id, code, token: format!("{key}{secret}"), key }).to_frame());
        for other in self.slots.iter().filter(|slot| slot.role != role && slot.outbox.is_some()) {
            outbox.push(Down::Present(other.id).to_frame());
        }
        self.tell_others(role, None, &Down::Present(id).to_frame());
        self.slots.push(Slot {
            id,
            role,
            secret_hash,
            outbox: Some(Arc::clone(outbox)),
            lost_at: Instant::now(),
        });
        Ok(id)
    }
}

/// A connection's hold on its seat. Dropping it marks the member as lost.
#[derive(Debug)]
pub(super) struct Membership {
    room: Arc<Mutex<Room>>,
    id: PeerId,
    role: Role,
    pub(super) outbox: Arc<Outbox>,
}

impl Membership {
    pub(super) fn forward(&self, to: Option<PeerId>, text: &str) {
        let frame = Down::Message(self.id, text).to_frame();
        let room = lock(&self.room);
        // What a replaced connection still had under way must not arrive after its successor's messages.
        if room.index_of(&self.outbox).is_some() {
            room.tell_others(self.role, to, &frame);
        }
    }

    pub(super) fn leave(&self) {
        let mut room = lock(&self.room);
        if let Some(index) = room.index_of(&self.outbox) {
            room.remove(index);
        }
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        let mut room = lock(&self.room);
        if let Some(index) = room.index_of(&self.outbox) {
            room.slots[index].outbox = None;
            room.slots[index].lost_at = Instant::now();
            room.tell_others(self.role, None, &Down::Lost(self.id).to_frame());
        }
    }
}

#[derive(Debug)]
pub(super) struct Rooms {
    limits: Limits,
    by_key: HashMap<String, Arc<Mutex<Room>>>,
    /// Each code's room, and when the code was given out.
    by_code: HashMap<String, (String, Instant)>,
    /// New rooms and codes that the other nodes have yet to hear of.
    pub(super) fresh: Vec<Claim>,
    closed: bool,
}

impl Rooms {
    pub(super) fn new(limits: Limits) -> Self {
        // Drawing a free code stays quick while most codes are free.
        let limits = limits.with_rooms(limits.rooms.min(250_000));
        Self { limits, by_key: HashMap::new(), by_code: HashMap::new(), fresh: Vec::new(), closed: false }
    }

    pub(super) fn len(&self) -> usize {
        self.by_key.len()
    }

    pub(super) fn holds(&self, join: &Join) -> bool {
        self.find(join).is_some()
    }

    fn find(&self, join: &Join) -> Option<&Arc<Mutex<Room>>> {
        self.by_key.get::<str>(match join {
            Join::New => return None,
            Join::Code(code) => &self.by_code.get(code)?.0,
            Join::Key(key) => key,
            Join::Token(token) => split_token(token)?.0,
        })
    }

    /// Seats a member. A token whose room is unknown restores it: the node that held it may have died.
    pub(super) fn enter(
        &mut self,
        role: Role,
        join: &Join,
        may_create: impl FnOnce() -> bool,
    ) -> Result<Membership, Rejection> {
        if self.closed {
            return Err(Rejection::Moved);
        }
        let (key, secret) = match join {
            Join::Token(token) => split_token(token).map(|(key, secret)| (key.to_owned(), secret.to_owned())),
            _ => Some((random_text(KEY_LENGTH), random_text(SECRET_LENGTH))),
        }
        .ok_or(Rejection::Malformed)?;
        let room = match (self.find(join), join) {
            (Some(room), _) => Arc::clone(room),
            (None, Join::Code(_)) => return Err(Rejection::WrongCode),
            (None, Join::Key(_)) => return Err(Rejection::ExpiredLink),
            _ if self.len() >= self.limits.rooms || !may_create() => return Err(Rejection::Busy),
            _ => {
                let now = Instant::now();
                let room = Room { claim: self.issue_code(&key, now), code_since: now, slots: Vec::new() };
                Arc::clone(self.by_key.entry(key).or_insert(Arc::new(Mutex::new(room))))
            }
        };
        let outbox = Arc::new(Outbox::new(self.limits.queue.max(2 * self.limits.frame())));
        let id = lock(&room).seat(role, &secret, &outbox, &self.limits)?;
        Ok(Membership { room, id, role, outbox })
    }

    /// Lets seats, rooms and codes expire.
    pub(super) fn sweep(&mut self, now: Instant) {
        let Limits { code_lifetime, resume_window, .. } = self.limits;
        let mut due = Vec::new();
        self.by_key.retain(|key, room| {
            let mut room = lock(room);
            let is_gone = |slot: &Slot| slot.outbox.is_none() && now - slot.lost_at >= resume_window;
            while let Some(index) = room.slots.iter().position(is_gone) {
                room.remove(index);
            }
            if now - room.code_since >= code_lifetime {
                due.push(key.clone());
            }
            !room.slots.is_empty()
        });
        // The grace is for someone who is typing the code as it changes.
        let longest = code_lifetime.saturating_add(code_lifetime / 10);
        self.by_code.retain(|_, (key, since)| now - *since < longest && self.by_key.contains_key(key));
        for key in &due {
            self.renew_code(key, now);
        }
    }

    /// Sends everyone to another node, and admits nobody.
    pub(super) fn close(&mut self) {
        self.closed = true;
        for (_, room) in self.by_key.drain() {
            send_members_away(&room);
        }
    }

    fn renew_code(&mut self, key: &str, now: Instant) {
        let Some(room) = self.by_key.get(key).cloned() else { return };
        let mut room = lock(&room);
        room.claim = self.issue_code(key, now);
        room.code_since = now;
        let frame = Down::Code(&room.claim.code).to_frame();
        for outbox in room.slots.iter().filter_map(|slot| slot.outbox.as_ref()) {
            outbox.push(frame.clone());
        }
    }

    fn issue_code(&mut self, key: &str, now: Instant) -> Claim {
        loop {
            let code = format!("{:06}", random() % 1_000_000);
            if !self.by_code.contains_key(&code) {
                self.by_code.insert(code.clone(), (key.to_owned(), now));
                let claim = Claim { key: key.to_owned(), code };
                self.fresh.push(claim.clone());
                return claim;
            }
        }
    }
}

#[cfg(feature = "nats")]
impl Rooms {
    pub(super) fn claims(&self) -> Vec<Claim> {
        self.by_key.values().map(|room| lock(room).claim.clone()).collect()
    }

    pub(super) fn conflicts_with(&self, claim: &Claim) -> bool {
        self.by_key.contains_key(&claim.key) || self.by_code.contains_key(&claim.code)
    }

    /// Gives up the room or the code that another node holds too.
    pub(super) fn yield_to(&mut self, claim: &Claim) {
        if let Some(room) = self.by_key.remove(&claim.key) {
            send_members_away(&room);
            self.by_code.remove(&lock(&room).claim.code);
        }
        if let Some((key, _)) = self.by_code.remove(&claim.code) {
            self.renew_code(&key, Instant::now());
        }
    }
}

fn send_members_away(room: &Mutex<Room>) {
    for outbox in lock(room).slots.drain(..).filter_map(|slot| slot.outbox) {
        outbox.close(Rejection::Moved);
    }
}
