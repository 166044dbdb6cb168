//! Loads a stage in two halves, so that a worker can do the slow one: decoding the texture, and the autopilot's trial.

use wasm_bindgen::prelude::*;
use wwm_game_screen::LoadedStage;
use wwm_game_sim::{Recording, StageTransfer, Trial};
use wwm_maze_core::TexturedStage;
use wwm_maze_core::image::RgbaImage;
use wwm_netproto::Payload;

/// Takes a stage as a host sends it. Returns the texture's width, and then the trials, the first with the
/// texture's bare pixels.
#[wasm_bindgen]
pub fn unpack(transfer: &[u8]) -> Result<Vec<u8>, JsError> {
    let transfer = StageTransfer::read(transfer)?;
    let LoadedStage { textured, trial, expert, .. } =
        LoadedStage::from_files(&transfer.stage, &transfer.texture)?;
    let width = textured.texture.width().to_le_bytes();
    let first = trial.take.with_texture(textured.texture.into_raw());
    let trials = Recording::new([first].into_iter().chain(expert.map(|expert| expert.take)).collect());
    Ok([&width[..], &trials.to_bytes()].concat())
}

/// Takes what [`unpack`] has returned.
pub(crate) fn assemble(unpacked: &[u8]) -> Result<LoadedStage, Box<dyn std::error::Error>> {
    let (width, rest) = unpacked.split_first_chunk().ok_or("the worker sent nothing")?;
    let width = u32::from_le_bytes(*width).max(1);
    let mut trials = Recording::read(rest)?.takes.into_iter();
    let mut recorded = trials.next().ok_or("the worker sent no trial")?;
    let pixels = std::mem::take(&mut recorded.texture);
    let texture = RgbaImage::from_raw(width, pixels.len() as u32 / 4 / width, pixels)
        .ok_or("the worker sent no texture")?;
    let prepared = recorded.prepare_stage()?;
    let textured = TexturedStage { stage: prepared.stage().clone(), texture };
    let mut loaded = LoadedStage::from_parts(textured, prepared.into(), Trial { take: recorded });
    loaded.expert = trials.next().map(|take| Trial { take });
    Ok(loaded)
}
