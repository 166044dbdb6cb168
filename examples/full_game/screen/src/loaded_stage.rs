use std::sync::Arc;

use glam::Vec2;
use wwm_game_sim::{Error, Mode, PreparedStage, Recording, Setup, Skill, Trial};
use wwm_maze_core::image::RgbaImage;
use wwm_maze_core::rules::MedalTimes;
use wwm_maze_core::{Difficulty, Surface, TexturedStage};
use wwm_netproto::Payload;

use crate::scenery::Theme;
use crate::theme::{BLUE, GREEN, RED, YELLOW};

/// Page pixels for each pixel of the small map.
const MAP_SCALE: u32 = 4;

/// A stage with all that it takes to show and play it.
#[derive(Debug)]
#[non_exhaustive]
pub struct LoadedStage {
    /// The stage and its texture.
    pub textured: TexturedStage,
    /// The stage, ready for a match.
    pub prepared: Arc<PreparedStage>,
    /// The same as `prepared`.
    #[deprecated(note = "use `prepared`")]
    pub course: Arc<PreparedStage>,
    /// The safe pilot's run.
    pub trial: Trial,
    /// The expert's run, on a normal or hard stage.
    pub expert: Option<Trial>,
    pub(crate) map: Arc<egui::ColorImage>,
    pub(crate) theme: Theme,
}

impl LoadedStage {
    /// Lets the autopilot try the stage. This takes a fraction of a second: keep it off the drawing thread.
    pub fn new(textured: TexturedStage) -> Result<Self, Error> {
        let prepared = Arc::new(PreparedStage::new(&textured.stage)?);
        let trial = Trial::run(&prepared)?;
        let is_classic = textured.stage.difficulty == Difficulty::Classic;
        let expert =
            (!is_classic).then(|| Trial::run_as(Skill::Expert, &prepared, &Setup::new(Mode::Solo, [""])));
        Ok(Self { expert: expert.transpose()?, ..Self::from_parts(textured, prepared, trial) })
    }

    /// Does what [`new`](Self::new) does for a stage's JSON and PNG files, as a room or a recording has them.
    pub fn from_files(stage: &[u8], texture: &[u8]) -> Result<Self, Error> {
        Self::new(TexturedStage::from_bytes(stage, texture)?)
    }

    /// Puts together what has been worked out elsewhere, as in a browser's worker.
    #[allow(deprecated, reason = "the old field is filled too")]
    pub fn from_parts(textured: TexturedStage, prepared: Arc<PreparedStage>, trial: Trial) -> Self {
        Self {
            map: Arc::new(small_map(&prepared)),
            theme: Theme::of(&textured.stage, &textured.texture),
            course: Arc::clone(&prepared),
            textured,
            prepared,
            trial,
            expert: None,
        }
    }

    /// What is slow to work out, as bytes for [`from_message`](Self::from_message) in the same version of the game:
    /// the texture's width, and then the trials, the first with the texture's bare pixels.
    pub fn to_message(&self) -> Vec<u8> {
        let first = self.trial.take.clone().with_texture(self.texture().as_raw().clone());
        let trials = [first].into_iter().chain(self.expert.iter().map(|expert| expert.take.clone()));
        [&self.texture().width().to_le_bytes()[..], &Recording::new(trials.collect()).to_bytes()].concat()
    }

    /// Takes a stage from another thread that shares no memory, such as a browser's worker.
    pub fn from_message(bytes: &[u8]) -> Result<Self, Error> {
        let damaged = || Error::DamagedRecording("the worker sent no stage".into());
        let (width, rest) = bytes.split_first_chunk().ok_or_else(damaged)?;
        let width = u32::from_le_bytes(*width).max(1);
        let mut trials = Recording::read(rest).map_err(|_| damaged())?.takes.into_iter();
        let mut recorded = trials.next().ok_or_else(damaged)?;
        let pixels = std::mem::take(&mut recorded.texture);
        let texture =
            RgbaImage::from_raw(width, pixels.len() as u32 / 4 / width, pixels).ok_or_else(damaged)?;
        let prepared = recorded.prepare_stage()?;
        let textured = TexturedStage { stage: prepared.stage().clone(), texture };
        let expert = trials.next().map(|take| Trial { take });
        Ok(Self { expert, ..Self::from_parts(textured, prepared.into(), Trial { take: recorded }) })
    }

    /// The times for the medals, in ticks; `None` if the autopilot could not finish.
    pub fn medal_times(&self) -> Option<MedalTimes> {
        self.trial.medal_times(self.expert.as_ref())
    }

    /// The picture on the islands.
    pub fn texture(&self) -> &RgbaImage {
        &self.textured.texture
    }
}

/// Land in blues that deepen with height, green decks and red lifts.
fn small_map(prepared: &PreparedStage) -> egui::ColorImage {
    let stage = prepared.stage();
    let size = [stage.width, stage.height].map(|side| side.div_ceil(MAP_SCALE) as usize);
    let highest = stage.islands.iter().map(|island| island.height).fold(1.0, f32::max);
    let colour = |pixel: usize| {
        let at = (Vec2::new((pixel % size[0]) as f32, (pixel / size[0]) as f32) + 0.5) * MAP_SCALE as f32;
        match prepared.navigator().surface_at(stage.to_world(at, 0.0)) {
            Some(Surface::Island(island)) => {
                let share = (stage.islands[island].height / highest).clamp(0.0, 1.0);
                egui::Color32::WHITE.lerp_to_gamma(BLUE, 0.28 + 0.42 * share)
            }
            Some(Surface::Lift(_)) => RED,
            Some(Surface::Deck(bridge)) if bridge >= stage.bridges.len() => YELLOW,
            Some(_) => GREEN,
            None => egui::Color32::TRANSPARENT,
        }
    };
    egui::ColorImage::new(size, (0..size[0] * size[1]).map(colour).collect())
}
