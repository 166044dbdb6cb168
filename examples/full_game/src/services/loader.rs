//! Makes pages and recordings into stages, on other threads.

use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use wwm_game_screen::{Catalog, Event, LoadedStage, PageChoice, Progress, Thumbnail};
use wwm_game_sim::Recording;
use wwm_maze_core::Difficulty;
use wwm_maze_core::capture::{Cancel, find_browser};

use super::EventSender;
use crate::pages::{BUNDLED, Bundled, Opened, Opener, ProgressSink, Recipe};
use crate::storage::Home;

/// The page that the autopilot plays behind the title.
const BACKDROP: &str = "shop";
/// A recording's stages are unpacked only as the earlier ones have been watched, since each takes up to 35 MB.
const STAGES_AT_ONCE: usize = 3;

struct LoadJob {
    cancel: Cancel,
    events: EventSender,
}

impl LoadJob {
    fn post(&self, event: Event) {
        self.events.post_for(Some(self.cancel.clone()), event);
    }
}

impl ProgressSink for LoadJob {
    fn progress(&self, progress: Progress) {
        self.post(Event::Progress(progress));
    }

    fn warn(&self, warning: String) {
        self.events.warn(warning);
    }
}

pub(super) struct Loader {
    home: Home,
    recipe: Recipe,
    events: EventSender,
    cancel: Cancel,
}

impl Loader {
    /// Begins with what the menus show.
    pub(super) fn start(home: &Home, recipe: Recipe, events: &EventSender) -> Self {
        let theirs = events.clone();
        std::thread::spawn(move || {
            load_menus(&theirs).unwrap_or_else(|error| theirs.warn(format!("{error:#}")))
        });
        Self { home: home.clone(), recipe, events: events.clone(), cancel: Cancel::default() }
    }

    /// Takes the player's choice, which replaces a different one from the command line.
    pub(super) fn set_difficulty(&mut self, difficulty: Difficulty) {
        self.recipe.usual_difficulty = difficulty;
        self.recipe.difficulty.take_if(|asked| *asked != difficulty);
    }

    pub(super) fn cancel(&mut self) {
        std::mem::take(&mut self.cancel).cancel();
    }

    pub(super) fn load(&mut self, page: PageChoice) {
        let home = self.home.clone();
        let recipe = self.recipe;
        self.spawn(move |job| {
            let opener = Opener::new(&job.cancel).cached_in(&home);
            let opened = match &page {
                PageChoice::Bundled(name) => Opened::Page(
                    Bundled::named(name.as_ref()).context("there is no such bundled page")?.page()?,
                ),
                PageChoice::File(path) => opener.open(path.as_os_str(), job)?,
                PageChoice::Typed(text) => opener.open(&as_typed(text), job)?,
                PageChoice::Linked(address) => opener.open_public(address, job)?,
                other => anyhow::bail!("cannot open {other:?}"),
            };
            job.progress(Progress::Building);
            let stages = opened.into_stages(recipe)?;
            job.progress(Progress::Testing);
            for index in (0..stages.count()).take_while(|_| !job.cancel.is_cancelled()) {
                job.post(Event::Stage(Arc::new(stages.load(index)?), stages.count()));
            }
            Ok(())
        });
    }

    pub(super) fn unpack(&mut self, transfer: wwm_game_sim::StageTransfer) {
        self.spawn(move |job| {
            let loaded =
                LoadedStage::from_files(&transfer.stage, &transfer.texture).context("the host's stage")?;
            job.post(Event::Stage(Arc::new(loaded), 1));
            Ok(())
        });
    }

    pub(super) fn load_recording(&mut self, read: impl FnOnce() -> Result<Recording> + Send + 'static) {
        self.spawn(move |job| {
            let mut sent = Vec::new();
            for recorded in read()?.takes.into_iter().take_while(|_| !job.cancel.is_cancelled()) {
                let loaded = Arc::new(LoadedStage::from_files(&recorded.stage, &recorded.texture)?);
                sent.push(Arc::downgrade(&loaded));
                job.post(Event::Replay(loaded, Box::new(recorded)));
                while !job.cancel.is_cancelled() && sent.len() >= STAGES_AT_ONCE {
                    std::thread::sleep(Duration::from_millis(100));
                    sent.retain(|loaded| loaded.strong_count() > 0);
                }
            }
            Ok(())
        });
    }

    fn spawn(&mut self, work: impl FnOnce(&LoadJob) -> Result<()> + Send + 'static) {
        self.cancel();
        let job = LoadJob { cancel: self.cancel.clone(), events: self.events.clone() };
        std::thread::spawn(move || {
            if let Some(error) = work(&job).err().filter(|_| !job.cancel.is_cancelled()) {
                crate::terminal::note(format_args!("error: {error:#}"));
                job.post(Event::Failed(format!("{error:#}")));
            }
        });
    }
}

fn load_menus(events: &EventSender) -> Result<()> {
    let backdrop = Bundled::named(BACKDROP.as_ref()).context("the backdrop is not bundled")?.page()?;
    let recipe = Recipe { difficulty: Some(Difficulty::Normal), ..Recipe::default() };
    events.post(Event::Backdrop(Arc::new(recipe.build(backdrop)?.load(0)?)));

    let mut catalog = Catalog::default();
    catalog.can_capture = find_browser().is_some();
    for bundled in &BUNDLED {
        catalog.thumbnails.push(Thumbnail::new(bundled.name, bundled.page()?.picture()));
    }
    events.post(Event::Catalog(catalog));
    Ok(())
}

/// What a shell would have made of it: without the quotes of "Copy as path", and with `~` as the home folder.
fn as_typed(text: &str) -> OsString {
    let unquoted = ['"', '\'']
        .into_iter()
        .find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(text);
    let in_home = unquoted.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    in_home.map_or(unquoted.into(), Into::into)
}

#[cfg(test)]
mod tests {
    #[test]
    fn pasted_paths_lose_their_quotes() {
        assert_eq!(super::as_typed(r#""C:\My pages\a.png""#), r"C:\My pages\a.png");
        assert_eq!(super::as_typed("example.org/~/it's"), "example.org/~/it's");
    }
}
