//! The ranked times of all hosts. Each host also keeps them in its own SQLite file, and reads them from there.

use std::time::Duration;

use anyhow::Result;
use async_nats::jetstream::kv::{Entry, Store};
use futures_util::StreamExt;
use tokio::runtime::Handle;
use tokio::time::{sleep, timeout};
use wwm_game_sim::{Leader, SIMULATION_VERSION};

use super::placement::key_for;
use crate::storage::RankedRun;
use crate::terminal::note;

/// How long a guest waits for their place while NATS is away.
const PATIENCE: Duration = Duration::from_secs(3);
const RETRY: Duration = Duration::from_secs(1);
/// NATS takes messages of 1 MB. A longer recording stays on its host, and only its time is shared.
const MAX_RECORDING_BYTES: usize = 900 << 10;

/// The key is `SIMULATION.STAGE.NAME`. The value is the ticks in four bytes, the name's length in one, the name, and
/// any recording.
#[derive(Clone, Debug)]
pub(in crate::commands::serve) struct SharedRuns {
    pub(super) store: Store,
    pub(super) runtime: Handle,
}

impl SharedRuns {
    /// Calls `adopt` for every time that is stored, now or later.
    pub(in crate::commands::serve) fn follow(&self, adopt: impl Fn(RankedRun) + Send + 'static) {
        let store = self.store.clone();
        self.runtime.spawn(async move {
            loop {
                if let Ok(mut entries) = store.watch_with_history(format!("{SIMULATION_VERSION}.>")).await {
                    while let Some(Ok(entry)) = entries.next().await {
                        if let Some(run) = read(&entry) {
                            adopt(run);
                        }
                    }
                }
                sleep(RETRY).await;
            }
        });
    }

    /// Shares what this host has ranked by itself.
    pub(in crate::commands::serve) fn catch_up(&self, runs: Vec<RankedRun>) {
        let store = self.store.clone();
        self.runtime.spawn(async move {
            for run in runs {
                store_in_the_end(store.clone(), run).await;
            }
        });
    }

    /// Returns once NATS has stored the time. If that takes long, it returns, and a task goes on trying.
    pub(in crate::commands::serve) fn publish(&self, run: RankedRun) {
        let stored = self.runtime.spawn(store_in_the_end(self.store.clone(), run));
        if self.runtime.block_on(async { timeout(PATIENCE, stored).await }).is_err() {
            note("warning: NATS does not answer, so for now only this host has a new time");
        }
    }
}

async fn store_in_the_end(store: Store, run: RankedRun) {
    while store_if_better(&store, &run).await.is_err() {
        sleep(RETRY).await;
    }
}

async fn store_if_better(store: &Store, RankedRun { stage, leader, recording }: &RankedRun) -> Result<()> {
    let key = format!("{SIMULATION_VERSION}.{stage}.{}", key_for(&leader.name));
    let entry = store.entry(&key).await?;
    if entry.as_ref().and_then(read).is_none_or(|known| known.leader.ticks > leader.ticks) {
        let recording =
            recording.as_deref().filter(|file| file.len() <= MAX_RECORDING_BYTES).unwrap_or_default();
        let value =
            [&leader.ticks.to_le_bytes()[..], &[leader.name.len() as u8], leader.name.as_bytes(), recording];
        store.update(&key, value.concat().into(), entry.map_or(0, |entry| entry.revision)).await?;
    }
    Ok(())
}

fn read(entry: &Entry) -> Option<RankedRun> {
    let (ticks, rest) = entry.value.split_first_chunk()?;
    let (length, rest) = rest.split_first()?;
    let (name, recording) = rest.split_at_checked(usize::from(*length))?;
    Some(RankedRun {
        stage: entry.key.split('.').nth(1)?.parse().ok()?,
        leader: Leader::new(std::str::from_utf8(name).ok()?, u32::from_le_bytes(*ticks)),
        recording: (!recording.is_empty()).then(|| recording.into()),
    })
}
