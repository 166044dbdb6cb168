//! A match on a thread of its own, so that however slowly the window draws, it plays the same.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use wwm_game_screen::{Event, Level};
use wwm_game_sim::{LocalHost, Setup, TICK_RATE};
use wwm_physics::{FixedClock, Runner};

use crate::storage::Played;

#[derive(Debug)]
struct Table {
    host: LocalHost,
    /// The runner starts before it can be paused, and must not step meanwhile.
    is_paused: bool,
    fault: Option<String>,
}

#[derive(Debug)]
pub(super) struct LocalMatch {
    level: Arc<Level>,
    table: Arc<Mutex<Table>>,
    runner: Runner<()>,
}

fn lock(table: &Mutex<Table>) -> MutexGuard<'_, Table> {
    table.lock().unwrap_or_else(PoisonError::into_inner)
}

impl LocalMatch {
    /// Starts paused.
    pub(super) fn start(level: Arc<Level>, setup: &Setup) -> Result<Self> {
        let host = LocalHost::new(Arc::clone(&level.course), setup)?;
        let table = Arc::new(Mutex::new(Table { host, is_paused: true, fault: None }));
        let theirs = Arc::clone(&table);
        let runner = Runner::spawn(FixedClock::new(TICK_RATE)?, (), move |()| {
            let (_span, mut table) = (tracing::debug_span!("tick").entered(), lock(&theirs));
            if !table.is_paused
                && let Err(error) = table.host.step()
            {
                (table.is_paused, table.fault) = (true, Some(error.to_string()));
            }
        })?;
        runner.set_paused(true);
        Ok(Self { level, table, runner })
    }

    pub(super) fn set_paused(&self, is_paused: bool) {
        lock(&self.table).is_paused = is_paused;
        self.runner.set_paused(is_paused);
    }

    pub(super) fn receive(&self, bytes: &[u8]) {
        let mut table = lock(&self.table);
        table.fault = table.host.receive(bytes).err().map(|error| error.to_string()).or(table.fault.take());
    }

    pub(super) fn events(&self) -> Vec<Event> {
        let mut table = lock(&self.table);
        let fault = table.fault.take().map(Event::Notice);
        std::iter::from_fn(|| table.host.poll_transmit()).map(Event::Received).chain(fault).collect()
    }

    pub(super) fn steps(&self) -> u64 {
        self.runner.steps()
    }

    /// Stops the match, and returns it unless the balls were never free.
    pub(super) fn finish(self) -> Option<Played> {
        drop(self.runner);
        let table = lock(&self.table);
        let host = table.host.host();
        (host.game().tick() > host.game().state().start)
            .then(|| Played { level: self.level, take: host.recording() })
    }
}
