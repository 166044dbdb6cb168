//! Does the slow half of loading a host's stage in a worker: decoding the texture, and the pilots' trials.

use wasm_bindgen::prelude::*;
use wwm_game_screen::LoadedStage;
use wwm_game_sim::StageTransfer;
use wwm_netproto::Payload;

/// Takes a stage as a host sends it, and returns it for `Guest::unpacked`.
#[wasm_bindgen]
pub fn unpack(transfer: &[u8]) -> Result<Vec<u8>, JsError> {
    let transfer = StageTransfer::read(transfer)?;
    Ok(LoadedStage::from_files(&transfer.stage, &transfer.texture)?.to_message())
}
