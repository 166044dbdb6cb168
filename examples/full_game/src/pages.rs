//! From what a player names to stages.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use wwm_game_screen::{Level, Progress};
use wwm_maze_core::capture::{Cancel, CaptureOptions, capture};
use wwm_maze_core::{BuildOptions, Page, Source, Stage, TexturedStage};

use crate::storage::Home;
use crate::terminal::note;

/// How many other seeds a new stage gets if the autopilot cannot finish it.
const MAX_RESEEDS: u64 = 5;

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
pub(crate) enum Material {
    Page(Page),
    /// Built earlier, and played as they are.
    Stages(Vec<TexturedStage>),
    /// A folder with a page and the stages that were built from it. Another seed builds them again.
    Both(Page, Vec<TexturedStage>),
}

/// Fails if `argument` cannot be a page at all, which is quicker to say than a window is to open.
pub(crate) fn check(argument: &OsStr) -> Result<()> {
    if Bundled::named(argument).is_none() {
        Source::identify(argument)?;
    }
    Ok(())
}

/// Someone who follows the opening of a page.
pub(crate) trait Watcher {
    fn progress(&self, progress: Progress);
    fn warn(&self, warning: String);
}

/// Opens pages.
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
    pub(crate) fn open(&self, argument: &OsStr, watcher: &dyn Watcher) -> Result<Material> {
        if let Some(bundled) = Bundled::named(argument).filter(|_| !Path::new(argument).exists()) {
            return bundled.page().map(Material::Page);
        }
        Ok(match Source::identify(argument)? {
            Source::StageFolder(folder) => open_folder(folder, watcher)?,
            Source::StageFile(file) => Material::Stages(vec![TexturedStage::load(file)?]),
            source => capture_page(&source, &self.options, watcher)?,
        })
    }

    /// Opens an address that a page or a guest chose: never a file, this machine or its network.
    pub(crate) fn open_public(&self, address: &str, watcher: &dyn Watcher) -> Result<Material> {
        capture_page(&Source::web(address)?, &self.options.clone().with_public_only(true), watcher)
    }
}

/// `capture` and `build` may both have written to a folder. If they wrote different pages, the later one counts.
fn open_folder(folder: PathBuf, watcher: &dyn Watcher) -> Result<Material> {
    let stages = TexturedStage::load_all(&folder)?;
    let Ok(page) = Page::load(&folder) else { return Ok(Material::Stages(stages)) };
    if stages.iter().all(|textured| textured.texture == page.texture(&textured.stage)) {
        return Ok(Material::Both(page, stages));
    }
    let written = |name: &str| folder.join(name).metadata().and_then(|metadata| metadata.modified()).ok();
    let is_page_newer = written("page.png") > written("stage-1.json");
    let chosen = if is_page_newer { "page.png is newer, and is" } else { "the stages are newer, and are" };
    watcher
        .warn(format!("the stages in {} were not built from its page.png; {chosen} used", folder.display()));
    Ok(if is_page_newer { Material::Page(page) } else { Material::Stages(stages) })
}

fn capture_page(source: &Source, options: &CaptureOptions, watcher: &dyn Watcher) -> Result<Material> {
    let captured = capture(source, options, |step| watcher.progress(Progress::Capturing(step.fraction())))?;
    for warning in &captured.warnings {
        watcher.warn(warning.to_string());
    }
    Ok(Material::Page(captured.page))
}

/// A page's stages, whose textures are cut out only as each is needed.
pub(crate) struct Book {
    page: Option<Page>,
    built: Vec<Stage>,
    loaded: Vec<TexturedStage>,
    may_reseed: bool,
}

impl Book {
    pub(crate) fn new(material: Material, seed: Option<u64>) -> Result<Self> {
        let has_other_seed = |stages: &[TexturedStage]| {
            stages.iter().any(|textured| seed.is_some_and(|seed| seed != textured.stage.seed))
        };
        let page = match material {
            Material::Page(page) => page,
            Material::Both(page, stages) if has_other_seed(&stages) => page,
            Material::Both(_, loaded) | Material::Stages(loaded) => {
                if has_other_seed(&loaded) {
                    note(
                        "warning: --seed does not apply to stages that are built; name the page that they came from",
                    );
                }
                return Ok(Self { page: None, built: Vec::new(), loaded, may_reseed: false });
            }
        };
        let built = wwm_maze_core::build(&page, &BuildOptions::DEFAULT.with_seed(seed))?;
        Ok(Self { page: Some(page), built, loaded: Vec::new(), may_reseed: seed.is_none() })
    }

    pub(crate) fn len(&self) -> usize {
        self.built.len() + self.loaded.len()
    }

    /// The stage with this index, exactly as it was built or loaded.
    pub(crate) fn stage(&self, index: usize) -> TexturedStage {
        match &self.page {
            Some(page) => TexturedStage::new(self.built[index].clone(), page),
            None => self.loaded[index].clone(),
        }
    }

    /// The stage with this index for a player: tried by the autopilot and, if it is new, built again from the
    /// next seed until that succeeds.
    pub(crate) fn proven_level(&self, index: usize) -> Result<Level> {
        let first = Level::new(self.stage(index)).with_context(|| format!("stage {}", index + 1))?;
        let Some(page) = self.page.as_ref().filter(|_| self.may_reseed) else { return Ok(first) };
        let seed = first.textured.stage.seed;
        let rebuild = |attempt| {
            let stage = wwm_maze_core::build_stage(
                page,
                index,
                &BuildOptions::DEFAULT.with_seed(seed.wrapping_add(attempt)),
            )?;
            Ok(Level::new(TexturedStage::new(stage, page))?)
        };
        match first_accepted(first, rebuild, |level| level.trial.is_clean())? {
            Some(level) => Ok(level),
            None => bail!(
                "the autopilot could not finish stage {} with any of six seeds; --seed N plays it anyway",
                index + 1
            ),
        }
    }
}

fn first_accepted<T>(
    first: T,
    retry: impl Fn(u64) -> Result<T>,
    accepts: impl Fn(&T) -> bool,
) -> Result<Option<T>> {
    let mut candidates = std::iter::once(Ok(first)).chain((1..=MAX_RESEEDS).map(retry));
    candidates.find(|candidate| candidate.as_ref().map_or(true, &accepts)).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stage_gets_five_more_seeds_and_no_sixth() {
        let winner = |needed| first_accepted(0, Ok, |&attempt| attempt >= needed).unwrap();
        assert_eq!([0, 2, 5, 6].map(winner), [Some(0), Some(2), Some(5), None]);
    }

    #[test]
    fn the_autopilot_finishes_every_bundled_page_with_its_first_seed() {
        for bundled in &BUNDLED {
            let book = Book::new(Material::Page(bundled.page().unwrap()), None).unwrap();
            for index in 0..book.len() {
                assert!(Level::new(book.stage(index)).unwrap().trial.is_clean(), "{} {index}", bundled.name);
            }
        }
    }
}
