//! Snapshots and packets that wait for the motion to reach their tick.

use std::collections::VecDeque;
use std::time::Duration;

use crate::{Packet, Playback, Protocol};

/// Nothing waits longer, so that effects still play when motion stops or counts other ticks.
const MAX_HOLD: Duration = Duration::from_secs(1);

pub(super) enum Item<P: Protocol> {
    Snapshot(P::State),
    Packet(Packet<P::Effect, P::Object>),
}

impl<P: Protocol> Item<P> {
    pub(super) fn play(self, now: Duration, playback: &mut Playback<P>) {
        match self {
            Self::Snapshot(state) => playback.push_snapshot(now, state),
            Self::Packet(packet) => playback.push_packet(now, packet),
        }
    }
}

struct Entry<P: Protocol> {
    tick: u32,
    deadline: Duration,
    item: Item<P>,
}

pub(super) struct Held<P: Protocol>(VecDeque<Entry<P>>);

impl<P: Protocol> Held<P> {
    pub(super) fn new() -> Self {
        Self(VecDeque::new())
    }

    pub(super) fn push(&mut self, now: Duration, tick: u32, item: Item<P>) {
        self.0.push_back(Entry { tick, deadline: now.saturating_add(MAX_HOLD), item });
    }

    /// Moves to `playback`, in order, what is due when the motion shows `tick`.
    pub(super) fn release(&mut self, now: Duration, tick: u32, playback: &mut Playback<P>) {
        while let Some(entry) = self.0.pop_front_if(|entry| entry.tick <= tick || entry.deadline <= now) {
            entry.item.play(now.min(entry.deadline), playback);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
