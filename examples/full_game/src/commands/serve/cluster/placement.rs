//! Which hosts are alive, and which of them has a room.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use async_nats::jetstream::kv::{Operation, Store};

use super::notes::HostId;

pub(super) const HEARTBEAT: Duration = Duration::from_millis(500);
const DEAD_AFTER: Duration = Duration::from_millis(2500);
/// A room's entry expires unless its host renews it, so nobody needs to delete one.
pub(super) const ROOM_LIFE: Duration = Duration::from_secs(30);
/// Each failure means that another host has just decided, so the next attempt reads its decision.
const ATTEMPTS: usize = 4;

#[derive(Debug)]
struct Peer {
    heard_at: Instant,
    rooms: usize,
}

#[derive(Debug)]
pub(super) struct Placement {
    id: HostId,
    /// The host of each room, by its name.
    entries: Store,
    /// This host is among them.
    peers: Mutex<HashMap<HostId, Peer>>,
    own_rooms: Mutex<Vec<String>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A guest chooses the text, and a key may hold only some characters.
pub(super) fn key_for(text: &str) -> String {
    text.bytes().fold("x".into(), |key, byte| format!("{key}{byte:02x}"))
}

impl Placement {
    pub(super) fn new(id: HostId, entries: Store) -> Self {
        let placement = Self { id, entries, peers: Mutex::default(), own_rooms: Mutex::default() };
        placement.hear(id, 0);
        placement
    }

    pub(super) fn set_own_rooms(&self, names: Vec<String>) {
        *lock(&self.own_rooms) = names;
    }

    pub(super) fn count_own_rooms(&self) -> usize {
        lock(&self.own_rooms).len()
    }

    pub(super) fn hear(&self, host: HostId, rooms: usize) {
        lock(&self.peers).insert(host, Peer { heard_at: Instant::now(), rooms });
    }

    /// Forgets the hosts that have fallen silent, and returns them.
    pub(super) fn take_dead(&self) -> Vec<HostId> {
        let is_dead =
            |host: &HostId, peer: &mut Peer| *host != self.id && peer.heard_at.elapsed() > DEAD_AFTER;
        lock(&self.peers).extract_if(is_dead).map(|(host, _)| host).collect()
    }

    /// The host of the room with this name. A room that has none, or a dead one, goes to the least busy.
    pub(super) async fn place(&self, name: &str) -> Result<HostId> {
        self.decide(name, || {
            let mut peers = lock(&self.peers);
            let least = peers.iter_mut().min_by_key(|(host, peer)| (peer.rooms, **host != self.id));
            // Counted at once, so that a burst of new rooms spreads out before the next heartbeat.
            least.map_or(self.id, |(host, peer)| {
                peer.rooms += 1;
                *host
            })
        })
        .await
    }

    /// Keeps the entries of this host's rooms from expiring.
    pub(super) async fn renew(&self) {
        let names: BTreeSet<_> = lock(&self.own_rooms).iter().cloned().collect();
        for name in names {
            if self.decide(&name, || self.id).await.is_err() {
                return;
            }
        }
    }

    /// Writes the entry in any case, by compare-and-swap, so that it cannot expire while a guest is on their way.
    async fn decide(&self, name: &str, choose: impl Fn() -> HostId) -> Result<HostId> {
        let key = key_for(name);
        for _ in 0..ATTEMPTS {
            let entry = self.entries.entry(&key).await?;
            let holder = entry
                .as_ref()
                .filter(|entry| entry.operation == Operation::Put)
                .and_then(|entry| Some(HostId::from_le_bytes(entry.value[..].try_into().ok()?)))
                .filter(|holder| lock(&self.peers).contains_key(holder));
            let host = holder.unwrap_or_else(&choose);
            let revision = entry.map_or(0, |entry| entry.revision);
            let is_written =
                self.entries.update(&key, host.to_le_bytes().to_vec().into(), revision).await.is_ok();
            if is_written || holder.is_some() {
                return Ok(host);
            }
        }
        bail!("NATS does not take the room's entry")
    }
}
