//! From a page to stages that are known to be winnable.

use wwm_maze_core::{BuildOptions, Page, Stage, TexturedStage};

use crate::LoadedStage;

/// How many other seeds a new stage gets if the autopilot cannot finish it.
const MAX_RESEEDS: u64 = 5;

/// Why a stage of a page cannot be played. Stages count from 1 here.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PageError {
    /// The stage with this number cannot be built or simulated.
    #[error("stage {0}")]
    Stage(usize, #[source] wwm_game_sim::Error),
    /// The autopilot finished the stage with this number with none of its seeds.
    #[error("the autopilot could not finish stage {0} with any of six seeds; --seed N plays it anyway")]
    Unwinnable(usize),
}

/// A page's stages, whose textures are cut out only as each is needed.
#[derive(Debug)]
pub struct PageStages(Source);

#[derive(Debug)]
enum Source {
    Page { page: Page, stages: Vec<Stage>, options: BuildOptions },
    Files(Vec<TexturedStage>),
}

impl PageStages {
    /// Builds the classic stages of `page`. Those of a given `seed` are never built again from another.
    pub fn build(page: Page, seed: Option<u64>) -> Result<Self, wwm_maze_core::Error> {
        Self::build_with(page, &BuildOptions::DEFAULT.with_seed(seed))
    }

    /// Does what [`build`](Self::build) does, with any options.
    pub fn build_with(page: Page, options: &BuildOptions) -> Result<Self, wwm_maze_core::Error> {
        let stages = wwm_maze_core::build(&page, options)?;
        Ok(Self(Source::Page { page, stages, options: *options }))
    }

    /// Stages that were built earlier, and are played as they are.
    pub fn from_stages(stages: Vec<TexturedStage>) -> Self {
        Self(Source::Files(stages))
    }

    /// Keeps only the first stage, and lets it be built again from the seeds after its own.
    pub(crate) fn first_with_any_seed(mut self) -> Self {
        if let Source::Page { stages, options, .. } = &mut self.0 {
            stages.truncate(1);
            options.seed = None;
        }
        self
    }

    /// How many stages there are.
    pub fn count(&self) -> usize {
        match &self.0 {
            Source::Page { stages, .. } => stages.len(),
            Source::Files(stages) => stages.len(),
        }
    }

    /// The stage with this index, exactly as it was built or loaded. Panics if there is none.
    pub fn stage(&self, index: usize) -> TexturedStage {
        match &self.0 {
            Source::Page { page, stages, .. } => TexturedStage::new(stages[index].clone(), page),
            Source::Files(stages) => stages[index].clone(),
        }
    }

    /// The stage with this index for a player: tried by the autopilot and, if it is new, built again from the
    /// next seed until that succeeds. Panics if there is none.
    pub fn load(&self, index: usize) -> Result<LoadedStage, PageError> {
        let failed = |error| PageError::Stage(index + 1, error);
        let first = LoadedStage::new(self.stage(index)).map_err(failed)?;
        let Source::Page { page, options: options @ BuildOptions { seed: None, .. }, .. } = &self.0 else {
            return Ok(first);
        };
        let seed = first.textured.stage.seed;
        let rebuild = |attempt| {
            let options = options.with_seed(seed.wrapping_add(attempt));
            LoadedStage::new(TexturedStage::new(wwm_maze_core::build_stage(page, index, &options)?, page))
        };
        let accepted = first_accepted(first, rebuild, |loaded| loaded.trial.is_clean()).map_err(failed)?;
        accepted.ok_or(PageError::Unwinnable(index + 1))
    }
}

fn first_accepted<T, E>(
    first: T,
    retry: impl Fn(u64) -> Result<T, E>,
    accepts: impl Fn(&T) -> bool,
) -> Result<Option<T>, E> {
    let mut candidates = std::iter::once(Ok(first)).chain((1..=MAX_RESEEDS).map(retry));
    candidates.find(|candidate| candidate.as_ref().map_or(true, &accepts)).transpose()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_stage_gets_five_more_seeds_and_no_sixth() {
        let winner = |needed| super::first_accepted::<_, ()>(0, Ok, |&attempt| attempt >= needed).unwrap();
        assert_eq!([0, 2, 5, 6].map(winner), [Some(0), Some(2), Some(5), None]);
    }
}
