//! Makes pages and recordings into stages, on other threads.

use std::ffi::OsString;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use wwm_game_screen::{
    Catalog, Daily, Event, LoadedStage, PageChoice, PageStages, Problem, Progress, Thumbnail,
};
use wwm_game_sim::Recording;
use wwm_maze_core::Difficulty;
use wwm_maze_core::capture::{Cancel, CaptureError, find_browser};

use super::EventSender;
use crate::pages::{BUNDLED, Bundled, Opened, Opener, ProgressSink, Recipe};
use crate::storage::{Home, KeptPages};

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

    /// Returns the stages as they were sent, unless that was cancelled before the last.
    fn post_stages(&self, stages: &PageStages) -> Result<Option<Vec<Arc<LoadedStage>>>> {
        self.progress(Progress::Testing);
        let mut sent = Vec::new();
        for index in (0..stages.count()).take_while(|_| !self.cancel.is_cancelled()) {
            let loaded = Arc::new(stages.load(index)?);
            self.post(Event::Stage(Arc::clone(&loaded), stages.count()));
            sent.push(loaded);
        }
        Ok((sent.len() == stages.count()).then_some(sent))
    }
}

impl ProgressSink for LoadJob {
    fn progress(&self, progress: Progress) {
        self.post(Event::Progress(progress));
    }

    fn warn(&self, problem: Problem, warning: String) {
        self.events.warn(problem, warning);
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
            load_menus(&theirs).unwrap_or_else(|error| theirs.warn(Problem::Other, format!("{error:#}")))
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
            let kept = KeptPages::new(&home);
            let opener = Opener::new(&job.cancel);
            let (page, opener) = match page {
                PageChoice::Afresh(id) => (kept.source(id)?, opener),
                other => (other, opener.cached_in(&home)),
            };
            let bundled =
                |name: &str| Bundled::named(name.as_ref()).context("there is no such bundled page")?.page();
            let opened = match &page {
                PageChoice::Daily(daily) => {
                    return job.post_stages(&daily.build(bundled(daily.page())?)?).map(drop);
                }
                PageChoice::Bundled(name) => Opened::Page(bundled(name)?),
                PageChoice::Kept(id) => Opened::Stages(kept.load(*id)?),
                PageChoice::File(path) => opener.open(path.as_os_str(), job)?,
                PageChoice::Typed(text) => opener.open(&as_typed(text), job)?,
                PageChoice::Linked(address) => opener.open_public(address, job)?,
                other => anyhow::bail!("cannot open {other:?}"),
            };
            let is_challenge = matches!(opened, Opened::Recording(_));
            if let Opened::Recording(recording) = &opened {
                for recorded in &recording.takes {
                    job.post(Event::Challenge(Box::new(recorded.clone().with_texture(Vec::new()))));
                }
            }
            job.progress(Progress::Building);
            let loaded = job.post_stages(&opened.into_stages(recipe)?)?;
            let is_own = matches!(page, PageChoice::File(_) | PageChoice::Typed(_) | PageChoice::Linked(_));
            if let Some(loaded) = loaded.filter(|_| is_own && !is_challenge) {
                let stages: Vec<_> = loaded.iter().map(|loaded| &loaded.textured).collect();
                if let Err(error) = kept.keep(&page, &stages) {
                    job.warn(Problem::CannotStore, format!("the page cannot be kept: {error:#}"));
                }
            }
            Ok(())
        });
    }

    /// Loads the stages of a stored recording, to be played.
    pub(super) fn load_played(&mut self, read: impl FnOnce() -> Result<Recording> + Send + 'static) {
        self.spawn(move |job| {
            job.post_stages(&Opened::Recording(read()?).into_stages(Recipe::default())?).map(drop)
        });
    }

    pub(super) fn list_kept_pages(&self) {
        let kept = KeptPages::new(&self.home);
        let events = self.events.clone();
        let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        events.post(Event::Today(Daily((since_1970.as_secs() / 86_400) as u32)));
        std::thread::spawn(move || events.post(Event::KeptPages(kept.list())));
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
                job.post(Event::Error(problem_of(&error), format!("{error:#}")));
            }
        });
    }
}

fn problem_of(error: &anyhow::Error) -> Problem {
    use CaptureError::*;
    match error.downcast_ref() {
        Some(NoBrowser | Launch { .. }) => Problem::NoBrowser,
        Some(Unreachable { .. } | Http { .. } | Download { .. }) => Problem::Unreachable,
        Some(NotPublic) => Problem::NotPublic,
        Some(Page(fault)) => Problem::of(fault),
        Some(_) => Problem::NotCapturable,
        None => Problem::of(error.as_ref()),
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
    use super::*;

    #[test]
    fn what_a_player_can_get_wrong_has_a_kind_to_translate() {
        let folder = tempfile::tempdir().unwrap();
        let (sender, _inbox) = std::sync::mpsc::channel();
        let job =
            LoadJob { cancel: Cancel::default(), events: EventSender { sender, wake: Arc::new(|| ()) } };
        for (content, problem) in [
            (None, Problem::NotFound),
            (Some(&b"\x00\x01 no picture"[..]), Problem::NotAPage),
            (Some(b"\x89PNG\r\n\x1a\n cut"), Problem::Damaged),
            (Some(b"WWMREC\r\n\x09\0\0\0\0\0\0\0"), Problem::Newer),
        ] {
            let path = folder.path().join("file");
            content.inspect(|content| std::fs::write(&path, content).unwrap());
            let error = Opener::new(&job.cancel).open(path.as_os_str(), &job).unwrap_err();
            assert_eq!(problem_of(&error), problem, "{error:#}");
        }
    }

    #[test]
    fn pasted_paths_lose_their_quotes() {
        assert_eq!(as_typed(r#""C:\My pages\a.png""#), r"C:\My pages\a.png");
        assert_eq!(as_typed("example.org/~/it's"), "example.org/~/it's");
    }
}
