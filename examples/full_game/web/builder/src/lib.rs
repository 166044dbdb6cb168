//! Builds stages and challenges in the site's worker. It is a module of its own, so that the title need not wait for it.
//!
//! A failure is thrown as the JSON of its `Problem` and its text.

#![cfg(target_family = "wasm")]

use std::sync::Arc;

use wasm_bindgen::prelude::*;
use wwm_game_screen::{Daily, LoadedStage, PageStages, Problem, Thumbnail};
use wwm_game_sim::{RecordedMatch, Recording, StageTransfer};
use wwm_maze_core::{BuildOptions, Page, TexturedStage};
use wwm_netproto::Payload;

fn thrown(error: impl std::error::Error + 'static) -> String {
    serde_json::json!([Problem::of(&error), error.to_string()]).to_string()
}

/// The stages of a page or of a recording.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Stages {
    stages: PageStages,
    /// A recording's runs, without their textures.
    runs: Vec<RecordedMatch>,
}

#[wasm_bindgen]
impl Stages {
    /// Builds a picture with its `page.json`, or else takes a recording. A page without a title gets `name`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        file: &[u8],
        boxes: Option<Vec<u8>>,
        name: &str,
        difficulty: &str,
        day: Option<u32>,
    ) -> Result<Stages, String> {
        if Recording::is_recording(file) {
            return Self::of_recording(Recording::from_file(file).map_err(thrown)?);
        }
        let page = Page::from_bytes(file, boxes.as_deref()).map_err(thrown)?;
        let page = if page.title().is_empty() { page.with_title(name) } else { page };
        let options =
            BuildOptions::DEFAULT.with_difficulty(serde_json::from_value(difficulty.into()).map_err(thrown)?);
        let stages = match day {
            Some(day) => Daily(day).build(page),
            None => PageStages::build_with(page, &options),
        };
        Ok(Self { stages: stages.map_err(thrown)?, runs: Vec::new() })
    }

    fn of_recording(Recording { takes: mut runs, .. }: Recording) -> Result<Self, String> {
        /// A tab has little memory, and a challenge has one stage.
        const MOST_STAGES: usize = 8;
        if runs.len() > MOST_STAGES {
            return Err(serde_json::json!([
                Problem::TooLarge,
                "a browser plays recordings of up to 8 stages"
            ])
            .to_string());
        }
        let stage = |run: &mut RecordedMatch| {
            TexturedStage::from_bytes(&run.stage, &std::mem::take(&mut run.texture))
        };
        let stages = runs.iter_mut().map(stage).collect::<Result<_, _>>().map_err(thrown)?;
        Ok(Self { stages: PageStages::from_stages(stages), runs })
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.stages.count()
    }

    /// Has the pilots try one.
    pub fn load(&self, index: usize) -> Result<Stage, String> {
        self.stages.load(index).map(Stage).map_err(thrown)
    }

    /// The run to beat on one, if they come from a recording.
    pub fn run(&self, index: usize) -> Option<Vec<u8>> {
        self.runs.get(index).map(Payload::to_bytes)
    }
}

/// A stage that is ready to be shown.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Stage(LoadedStage);

#[wasm_bindgen]
impl Stage {
    /// Takes what [`files`](Self::files) has given.
    #[wasm_bindgen(constructor)]
    pub fn new(files: &[u8]) -> Result<Stage, String> {
        let transfer = StageTransfer::read(files).map_err(thrown)?;
        LoadedStage::from_files(&transfer.stage, &transfer.texture).map(Self).map_err(thrown)
    }

    /// Its JSON and its texture, to be stored.
    pub fn files(&self) -> Result<Vec<u8>, String> {
        let mut transfer = StageTransfer::default();
        transfer.stage = self.0.textured.stage.to_json().into_bytes();
        transfer.texture = self.0.textured.texture_png().map_err(thrown)?;
        Ok(transfer.to_bytes())
    }

    /// For the thread that draws.
    pub fn message(&self) -> Vec<u8> {
        self.0.to_message()
    }

    /// In decimal, since a JavaScript number cannot hold it.
    pub fn identity(&self) -> String {
        self.0.textured.stage.identity().to_string()
    }

    /// The page's title.
    pub fn title(&self) -> String {
        self.0.textured.stage.title.clone()
    }

    /// The pixels of its square thumbnail.
    pub fn thumbnail(&self) -> Vec<u8> {
        Thumbnail::new("", self.0.texture()).picture().to_vec()
    }

    /// Makes a whole run of the commands in a link.
    pub fn simulate(&self, commands: &[u8]) -> Result<Vec<u8>, String> {
        let run = RecordedMatch::read(commands).map_err(thrown)?;
        Ok(run.simulate(Arc::clone(&self.0.prepared)).map_err(thrown)?.to_bytes())
    }
}

/// A challenge's file, of a stage's `files` and a `run` on it.
#[wasm_bindgen]
pub fn challenge(files: &[u8], run: &[u8]) -> Result<Vec<u8>, String> {
    let texture = StageTransfer::read(files).map_err(thrown)?.texture;
    Ok(Recording::new(vec![RecordedMatch::read(run).map_err(thrown)?.with_texture(texture)]).to_file())
}
