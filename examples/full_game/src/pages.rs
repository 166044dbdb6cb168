//! From what a player names to stages.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use wwm_game_screen::{PageStages, Problem, Progress};
use wwm_game_sim::Recording;
use wwm_maze_core::capture::{Cancel, CaptureOptions, Warning, capture};
use wwm_maze_core::{BuildOptions, Difficulty, Page, Source, TexturedStage};

use crate::storage::{Home, read_at_most};
use crate::terminal::note;

/// The textures of a recording that is played: as many as a folder of stages may have.
const MAX_PIXELS: usize = 150_000_000;

#[derive(Debug)]
pub(crate) struct Bundled {
    pub name: &'static str,
    picture: &'static [u8],
    boxes: &'static [u8],
}

macro_rules! bundled {
    ($($name:literal),*) => {
        [$(Bundled {
            name: $name,
            picture: include_bytes!(concat!("../pages/", $name, "/page.png")),
            boxes: include_bytes!(concat!("../pages/", $name, "/page.json")),
        }),*]
    };
}

pub(crate) static BUNDLED: [Bundled; 12] = bundled!(
    "welcome",
    "search",
    "recipe",
    "docs",
    "shop",
    "news",
    "gallery",
    "timetable",
    "launch",
    "video",
    "dashboard",
    "article"
);

impl Bundled {
    pub(crate) fn named(name: &OsStr) -> Option<&'static Self> {
        BUNDLED.iter().find(|page| name == page.name)
    }

    pub(crate) fn page(&self) -> Result<Page> {
        Ok(Page::from_bytes(self.picture, Some(self.boxes))?)
    }
}

/// What a page argument turned out to be.
#[derive(Debug)]
pub(crate) enum Opened {
    Page(Page),
    /// Built earlier, and played as they are.
    Stages(Vec<TexturedStage>),
    /// A folder with a page and the stages that were built from it. Another seed or difficulty builds them again.
    Both(Page, Vec<TexturedStage>),
    /// Its stages are played as they are, against its runs.
    Recording(Recording),
}

/// How pages are built.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Recipe {
    pub seed: Option<u64>,
    /// What the command line asks for.
    pub difficulty: Option<Difficulty>,
    /// What a page gets without that. Stages that are already built keep their own.
    pub usual_difficulty: Difficulty,
}

impl Recipe {
    pub(crate) fn build(&self, page: Page) -> Result<PageStages> {
        let difficulty = self.difficulty.unwrap_or(self.usual_difficulty);
        Ok(PageStages::build_with(
            page,
            &BuildOptions::DEFAULT.with_seed(self.seed).with_difficulty(difficulty),
        )?)
    }

    /// The option that asks for something other than `stages`, if any does.
    fn conflict(&self, stages: &[TexturedStage]) -> Option<&'static str> {
        stages.iter().find_map(|TexturedStage { stage, .. }| match (self.seed, self.difficulty) {
            (Some(seed), _) if seed != stage.seed => Some("--seed"),
            (_, Some(difficulty)) if difficulty != stage.difficulty => Some("--difficulty"),
            _ => None,
        })
    }
}

impl Opened {
    pub(crate) fn into_stages(self, recipe: Recipe) -> Result<PageStages> {
        match self {
            Self::Page(page) => recipe.build(page),
            Self::Recording(recording) => {
                let mut seen = HashSet::new();
                let mut pixels = 0;
                let mut stages = Vec::new();
                for recorded in recording.takes.iter().filter(|recorded| seen.insert(&recorded.stage)) {
                    let textured = TexturedStage::from_bytes(&recorded.stage, &recorded.texture)?;
                    pixels += textured.texture.pixels().len();
                    ensure!(
                        pixels <= MAX_PIXELS,
                        "the recording has too many stages to play; watch it with `replay`"
                    );
                    stages.push(textured);
                }
                Self::Stages(stages).into_stages(recipe)
            }
            Self::Both(page, stages) if recipe.conflict(&stages).is_some() => {
                Recipe { usual_difficulty: stages[0].stage.difficulty, ..recipe }.build(page)
            }
            Self::Both(_, stages) | Self::Stages(stages) => {
                if let Some(option) = recipe.conflict(&stages) {
                    note(format_args!(
                        "warning: {option} does not apply to stages that are built; name the page that they came from"
                    ));
                }
                Ok(PageStages::from_stages(stages))
            }
        }
    }
}

/// Fails if `argument` cannot be a page at all, which is quicker to say than a window is to open.
pub(crate) fn check(argument: &OsStr) -> Result<()> {
    if Bundled::named(argument).is_none() && read_recording(argument.as_ref())?.is_none() {
        Source::identify(argument)?;
    }
    Ok(())
}

/// `None` if there is no such file, or it is something else.
fn read_recording(path: &Path) -> Result<Option<Recording>> {
    let mut beginning = [0; 8];
    let is_readable = path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut beginning)).is_ok();
    if !is_readable || !Recording::is_recording(&beginning) {
        return Ok(None);
    }
    let recording = Recording::from_file(&read_at_most(path, Recording::MAX_BYTES)?);
    recording.map(Some).with_context(|| path.display().to_string())
}

/// Is told how the opening of a page goes.
pub(crate) trait ProgressSink {
    fn progress(&self, progress: Progress);
    fn warn(&self, problem: Problem, warning: String);
}

/// Turns an address, a file or the name of a bundled page into a page.
#[derive(Debug)]
pub(crate) struct Opener {
    options: CaptureOptions,
}

impl Opener {
    pub(crate) fn new(cancel: &Cancel) -> Self {
        Self { options: CaptureOptions::default().with_cancel(cancel.clone()) }
    }

    /// Takes an address's capture from the last hour, if there is one.
    pub(crate) fn cached_in(self, home: &Home) -> Self {
        Self { options: self.options.with_cache(home.cache()) }
    }

    /// Opens what this machine's user named. A file of a bundled page's name wins over that page.
    pub(crate) fn open(&self, argument: &OsStr, sink: &dyn ProgressSink) -> Result<Opened> {
        if let Some(bundled) = Bundled::named(argument).filter(|_| !Path::new(argument).exists()) {
            return bundled.page().map(Opened::Page);
        }
        if let Some(recording) = read_recording(argument.as_ref())? {
            return Ok(Opened::Recording(recording));
        }
        Ok(match Source::identify(argument)? {
            Source::StageFolder(folder) => open_folder(folder, sink)?,
            Source::StageFile(file) => Opened::Stages(vec![TexturedStage::load(file)?]),
            source => capture_page(&source, &self.options, sink)?,
        })
    }

    /// Opens an address that a page or a guest chose: never a file, this machine or its network.
    pub(crate) fn open_public(&self, address: &str, sink: &dyn ProgressSink) -> Result<Opened> {
        capture_page(&Source::web(address)?, &self.options.clone().with_public_only(true), sink)
    }
}

/// `capture` and `build` may both have written to a folder. If they wrote different pages, the later one counts.
fn open_folder(folder: PathBuf, sink: &dyn ProgressSink) -> Result<Opened> {
    let stages = TexturedStage::load_all(&folder)?;
    let Ok(page) = Page::load(&folder) else { return Ok(Opened::Stages(stages)) };
    if stages.iter().all(|textured| textured.texture == page.texture(&textured.stage)) {
        return Ok(Opened::Both(page, stages));
    }
    let written = |name: &str| folder.join(name).metadata().and_then(|metadata| metadata.modified()).ok();
    let is_page_newer = written("page.png") > written("stage-1.json");
    let chosen = if is_page_newer { "page.png is newer, and is" } else { "the stages are newer, and are" };
    sink.warn(
        Problem::Other,
        format!("the stages in {} were not built from its page.png; {chosen} used", folder.display()),
    );
    Ok(if is_page_newer { Opened::Page(page) } else { Opened::Stages(stages) })
}

fn capture_page(source: &Source, options: &CaptureOptions, sink: &dyn ProgressSink) -> Result<Opened> {
    let captured = capture(source, options, |step| sink.progress(Progress::Capturing(step.fraction())))?;
    for warning in &captured.warnings {
        let problem =
            if matches!(warning, Warning::NoSandbox) { Problem::Other } else { Problem::Incomplete };
        sink.warn(problem, warning.to_string());
    }
    Ok(Opened::Page(captured.page))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use wwm_game_screen::{Daily, LoadedStage, TOUR};
    use wwm_maze_core::Surface;

    use super::*;

    #[test]
    fn the_tour_describes_the_bundled_pages() {
        let stages = |bundled: &Bundled| Recipe::default().build(bundled.page().unwrap()).unwrap().count();
        let built: Vec<_> = BUNDLED.iter().map(|bundled| (bundled.name, stages(bundled))).collect();
        assert_eq!(built, TOUR.iter().map(|page| (page.name, page.stages)).collect::<Vec<_>>());
    }

    #[test]
    fn the_welcome_page_has_one_kind_of_element_after_another_on_its_way() {
        let recipe = Recipe { difficulty: Some(Difficulty::Normal), ..Recipe::default() };
        let loaded = recipe.build(BUNDLED[0].page().unwrap()).unwrap().load(0).unwrap();
        let stage = &loaded.textured.stage;
        let route = loaded.prepared.navigator().route(stage.start, stage.goal).unwrap();
        let mut met = Vec::new();
        for waypoint in &route.waypoints {
            let here =
                stage.elements.iter().filter(|element| waypoint.over == Surface::Island(element.island));
            let new: BTreeSet<_> =
                here.map(|element| element.kind).filter(|kind| !met.contains(kind)).collect();
            assert!(new.len() <= 1, "{new:?} come together");
            met.extend(new);
        }
        assert!(met.len() >= 6, "{met:?}");
    }

    #[test]
    fn a_day_has_one_stage_of_its_own() {
        let identity = |daily: Daily| {
            let stages = daily.build(Bundled::named(daily.page().as_ref()).unwrap().page().unwrap()).unwrap();
            assert_eq!(stages.count(), 1);
            stages.load(0).unwrap().textured.stage.identity()
        };
        let [first, again, same_page] = [20_816, 20_816, 20_827].map(|day| identity(Daily(day)));
        assert!(first == again && first != same_page);
    }

    #[test]
    fn the_autopilot_finishes_every_bundled_page_with_its_first_seed() {
        for (bundled, &difficulty) in
            BUNDLED.iter().flat_map(|page| Difficulty::ALL.iter().map(move |d| (page, d)))
        {
            let stages = Recipe { difficulty: Some(difficulty), ..Recipe::default() }
                .build(bundled.page().unwrap())
                .unwrap();
            for index in 0..stages.count() {
                assert!(
                    LoadedStage::new(stages.stage(index)).unwrap().trial.is_clean(),
                    "{} {index} {difficulty:?}",
                    bundled.name
                );
            }
        }
    }
}
