//! Makes stages of guests' addresses and screenshots, one at a time and away from the rooms' thread.

use std::io::Cursor;
use std::sync::Arc;
use std::thread::JoinHandle;

use anyhow::{Context, Result, ensure};
use wwm_game_sim::{HostedStage, RoomServer};
use wwm_maze_core::Page;
use wwm_maze_core::capture::{Cancel, stop_all_browsers};

use crate::commands::StderrProgress;
use crate::pages::{Opener, Recipe};
use crate::terminal::note;

/// Far below what a player's own machine takes, since a guest spends the host's memory.
const MAX_SCREENSHOT_PIXELS: u64 = 25_000_000;
const MAX_SCREENSHOT_STAGES: usize = 8;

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
        if let Some(file) = rooms.poll_screenshot() {
            let recipe = self.recipe;
            self.work = Some(std::thread::spawn(move || screenshot_stages(&file, recipe)));
        }
    }
}

fn screenshot_stages(file: &[u8], recipe: Recipe) -> Result<Vec<Arc<HostedStage>>> {
    let size = image::ImageReader::new(Cursor::new(file)).with_guessed_format()?.into_dimensions().ok();
    let (width, height) = size.context("it is not a picture; PNG, JPEG and WebP work")?;
    ensure!(
        u64::from(width) * u64::from(height) <= MAX_SCREENSHOT_PIXELS,
        "a screenshot may have {} million pixels",
        MAX_SCREENSHOT_PIXELS / 1_000_000
    );
    let stages = recipe.build(Page::from_bytes(file, None)?)?;
    ensure!(stages.count() <= MAX_SCREENSHOT_STAGES, "it is longer than {MAX_SCREENSHOT_STAGES} stages");
    super::hosted_stages(&stages)
}

impl Drop for CaptureQueue {
    fn drop(&mut self) {
        self.cancel.cancel();
        stop_all_browsers();
    }
}
