//! A match on a thread of its own, so that however slowly the window draws, it plays the same.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use wwm_game_screen::{LoadedStage, LocalMatch};
use wwm_game_sim::{Setup, TICK_RATE};
use wwm_physics::{FixedClock, Runner};

use crate::storage::Played;

#[derive(Debug)]
pub(super) struct MatchThread {
    game: Arc<Mutex<LocalMatch>>,
    runner: Runner<()>,
    stage: Arc<LoadedStage>,
}

impl MatchThread {
    /// Starts paused.
    pub(super) fn start(stage: Arc<LoadedStage>, setup: &Setup) -> Result<Self> {
        let game = Arc::new(Mutex::new(LocalMatch::new(Arc::clone(&stage.prepared), setup)?));
        let shared = Arc::clone(&game);
        let runner = Runner::spawn(FixedClock::new(TICK_RATE)?, (), move |()| {
            let _span = tracing::debug_span!("tick").entered();
            shared.lock().unwrap_or_else(PoisonError::into_inner).step();
        })?;
        runner.set_paused(true);
        Ok(Self { game, runner, stage })
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, LocalMatch> {
        self.game.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn set_paused(&self, is_paused: bool) {
        self.lock().set_paused(is_paused);
        self.runner.set_paused(is_paused);
    }

    /// What there is to store; `None` if the balls were never free.
    pub(super) fn played(&self) -> Option<Played> {
        Some(Played { level: Arc::clone(&self.stage), take: self.lock().recording()? })
    }

    pub(super) fn steps(&self) -> u64 {
        self.runner.steps()
    }
}
