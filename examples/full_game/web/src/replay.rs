//! Checks a recording, so that this build's physics can be compared with a native one's.

use serde_json::json;
use wasm_bindgen::prelude::*;
use wwm_game_sim::{Recording, Verdict};

/// Simulates a recording again. Returns JSON: for each stage, whether every bit agrees, and the scores.
#[wasm_bindgen]
pub fn replay(file: &[u8]) -> Result<String, JsError> {
    let mut stages = Vec::new();
    for take in Recording::from_file(file)?.takes {
        let scores: Vec<_> =
            take.last.iter().flat_map(|state| &state.players).map(|player| player.score).collect();
        stages.push(json!({"verified": take.verify()? == Verdict::Confirmed, "scores": scores}));
    }
    Ok(serde_json::to_string(&stages)?)
}
