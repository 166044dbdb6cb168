//! Holds snapshots and effects back until the motion that is shown has reached them.

use std::collections::VecDeque;
use std::time::Duration;

use super::SessionEvent;
use crate::EffectKind;

/// Nothing waits longer, so that effects still play when motion stops.
const MAX_WAIT: Duration = Duration::from_secs(1);

#[derive(Debug)]
struct Entry {
    tick: u32,
    deadline: Duration,
    event: SessionEvent,
}

#[derive(Debug, Default)]
pub(super) struct Timeline(VecDeque<Entry>);

impl Timeline {
    pub(super) fn push(&mut self, now: Duration, tick: u32, event: SessionEvent) {
        self.0.push_back(Entry { tick, deadline: now.saturating_add(MAX_WAIT), event });
    }

    /// Takes out what is due, in order, when the motion shows the tick `shown`.
    ///
    /// `predicted` is a player and the tick of the server's latest frame. That player's ball runs ahead of the
    /// others, so its effects wait only for that frame. They never pass a snapshot, which would undo them.
    pub(super) fn release(
        &mut self,
        now: Duration,
        shown: u32,
        predicted: Option<(usize, u32)>,
    ) -> Vec<SessionEvent> {
        let mut due = Vec::new();
        while let Some(entry) = self.0.pop_front_if(|entry| entry.tick <= shown || entry.deadline <= now) {
            due.push(entry.event);
        }
        let Some((player, confirmed)) = predicted else { return due };
        let mut is_blocked = false;
        self.0.retain(|entry| {
            is_blocked |= entry.tick > confirmed || matches!(entry.event, SessionEvent::State(_));
            let is_due = !is_blocked && is_predicted(&entry.event, player);
            if is_due {
                due.push(entry.event.clone());
            }
            !is_due
        });
        due
    }
}

/// Whether the event concerns something that `player`'s client draws ahead of the server.
fn is_predicted(event: &SessionEvent, player: usize) -> bool {
    let SessionEvent::Effect { effect, .. } = event else { return false };
    match EffectKind::try_from(effect.kind) {
        Ok(EffectKind::Ended) | Err(_) => false,
        Ok(kind) => !kind.has_target() || effect.target as usize == player,
    }
}
