//! From what a player names to stages.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::Result;
use wwm_game_screen::{PageStages, Progress};
use wwm_maze_core::capture::{Cancel, CaptureOptions, capture};
use wwm_maze_core::{BuildOptions, Difficulty, Page, Source, TexturedStage};

use crate::storage::Home;
use crate::terminal::note;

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

pub(crate) static BUNDLED: [Bundled; 5] = bundled!("welcome", "news", "shop", "dashboard", "article");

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
    if Bundled::named(argument).is_none() {
        Source::identify(argument)?;
    }
    Ok(())
}

/// Is told how the opening of a page goes.
pub(crate) trait ProgressSink {
    fn progress(&self, progress: Progress);
    fn warn(&self, warning: String);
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
    sink.warn(format!("the stages in {} were not built from its page.png; {chosen} used", folder.display()));
    Ok(if is_page_newer { Opened::Page(page) } else { Opened::Stages(stages) })
}

fn capture_page(source: &Source, options: &CaptureOptions, sink: &dyn ProgressSink) -> Result<Opened> {
    let captured = capture(source, options, |step| sink.progress(Progress::Capturing(step.fraction())))?;
    for warning in &captured.warnings {
        sink.warn(warning.to_string());
    }
    Ok(Opened::Page(captured.page))
}

#[cfg(test)]
mod tests {
    use wwm_game_screen::LoadedStage;

    use super::*;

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
