//! Stamped inputs, kept until the server has them. Only changes travel.

use std::collections::VecDeque;
use std::time::Duration;

use crate::MAX_DATAGRAM;
use crate::wire::{self, InputChange, Inputs, MAX_WAITING_INPUTS};

/// The least time between two messages while a change is unacknowledged: a little under a frame at 60 Hz.
const REPEAT_INTERVAL: Duration = Duration::from_millis(15);
/// The time between messages while the input holds, which only measure the way to the server.
const HOLD_INTERVAL: Duration = Duration::from_millis(30);
/// The bytes of changes in one message, leaving room for a datagram's heading.
const BUDGET: usize = MAX_DATAGRAM - 64;
/// The most that a change takes besides its payload.
const CHANGE_OVERHEAD: usize = 12;

#[derive(Debug, Default)]
pub(super) struct InputSender {
    /// The changes that the server may lack, and always the newest.
    changes: VecDeque<InputChange>,
    /// The number of the newest change.
    newest: u64,
    acknowledged: u64,
    sent_on_stream: u64,
    /// When the newest input was given, in the wire's form.
    stamped_at: u64,
    reported_stamp: u64,
    last_sent: Option<Duration>,
}

impl InputSender {
    pub(super) fn push(&mut self, now: Duration, tick: u32, payload: Vec<u8>) {
        self.stamped_at = wire::timestamp(now);
        if self.changes.back().is_some_and(|last| last.payload == payload && last.tick <= tick) {
            return;
        }
        if self.changes.len() == MAX_WAITING_INPUTS {
            self.changes.pop_front();
        }
        self.changes.push_back(InputChange { tick, payload });
        self.newest += 1;
    }

    /// On a new connection, or a new timeline, the server needs to hear the input again even if it has not changed.
    pub(super) fn forget(&mut self) {
        self.changes.clear();
        self.acknowledged = self.newest;
        self.sent_on_stream = self.newest;
        self.reported_stamp = self.stamped_at;
    }

    pub(super) fn acknowledge(&mut self, newest: u64) {
        self.acknowledged = self.acknowledged.max(newest.min(self.newest));
        let needed = (self.newest - self.acknowledged).max(1) as usize;
        self.changes.drain(..self.changes.len().saturating_sub(needed));
    }

    /// When the next message is due, if there is anything to say.
    pub(super) fn due(&self, is_reliable: bool) -> Option<Duration> {
        let has_changes = self.newest > self.delivered(is_reliable);
        if !has_changes && self.reported_stamp == self.stamped_at {
            return None;
        }
        let interval = if has_changes { REPEAT_INTERVAL } else { HOLD_INTERVAL };
        Some(self.last_sent.map_or(Duration::ZERO, |then| then.saturating_add(interval)))
    }

    /// The message that is due. Of more changes than fit, the oldest are given up: their ticks have long passed.
    pub(super) fn poll(&mut self, now: Duration, is_reliable: bool) -> Option<Inputs> {
        self.due(is_reliable).filter(|&due| due <= now)?;
        let mut bytes = 0;
        let missing = self.changes.iter().rev().take((self.newest - self.delivered(is_reliable)) as usize);
        let fitting = missing.take_while(|change| {
            bytes += change.payload.len() + CHANGE_OVERHEAD;
            is_reliable || bytes <= BUDGET
        });
        let first = self.changes.len() - fitting.count();
        let changes = self.changes.range(first..).cloned().collect();
        if is_reliable {
            self.sent_on_stream = self.newest;
        }
        self.reported_stamp = self.stamped_at;
        self.last_sent = Some(now);
        Some(Inputs { newest: self.newest, changes, stamped_at: self.stamped_at })
    }

    /// A datagram can overtake the stream, so it repeats even what is on its way there.
    fn delivered(&self, is_reliable: bool) -> u64 {
        if is_reliable { self.acknowledged.max(self.sent_on_stream) } else { self.acknowledged }
    }
}
