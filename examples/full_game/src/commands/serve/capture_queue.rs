//! Captures the addresses that guests ask for, one at a time and away from the rooms' thread.

use std::sync::Arc;
use std::thread::JoinHandle;

use anyhow::Result;
use wwm_game_sim::{HostedStage, RoomServer};
use wwm_maze_core::capture::{Cancel, stop_all_browsers};

use crate::commands::StderrProgress;
use crate::pages::{Opener, Recipe};
use crate::terminal::note;

pub(super) struct CaptureQueue {
    recipe: Recipe,
    cancel: Cancel,
    work: Option<JoinHandle<Result<Vec<Arc<HostedStage>>>>>,
}

impl CaptureQueue {
    pub(super) fn new(recipe: Recipe) -> Self {
        Self { recipe, cancel: Cancel::default(), work: None }
    }

    pub(super) fn serve(&mut self, rooms: &mut RoomServer) {
        if let Some(work) = self.work.take_if(|work| work.is_finished()) {
            let outcome = work.join().unwrap_or_else(|_| Err(anyhow::anyhow!("the host failed")));
            rooms.finish_capture(outcome.map_err(|error| format!("{error:#}")));
        }
        if let Some(address) = rooms.poll_capture() {
            note(format_args!("a guest asks for {address}"));
            // Without the cache, so that guests cannot fill the disk.
            let opener = Opener::new(&self.cancel);
            let recipe = self.recipe;
            let capture = move || {
                super::hosted_stages(&opener.open_public(&address, &StderrProgress)?.into_stages(recipe)?)
            };
            self.work = Some(std::thread::spawn(capture));
        }
    }
}

impl Drop for CaptureQueue {
    fn drop(&mut self) {
        self.cancel.cancel();
        stop_all_browsers();
    }
}
