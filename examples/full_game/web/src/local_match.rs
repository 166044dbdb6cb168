//! A match in a worker, so that drawing and stepping never wait for each other.

use std::sync::Arc;
use std::time::Duration;

use wasm_bindgen::prelude::*;
use wwm_game_screen::{Event, LocalMatch};
use wwm_game_sim::{PreparedStage, Setup};
use wwm_maze_core::Stage;
use wwm_netproto::Payload;

/// A stage that is ready for matches. A retry uses it again.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Prepared(Arc<PreparedStage>);

#[wasm_bindgen]
impl Prepared {
    /// Takes the stage's JSON.
    #[wasm_bindgen(constructor)]
    pub fn new(stage: &str) -> Result<Prepared, JsError> {
        Ok(Self(PreparedStage::new(&Stage::from_json(stage.as_bytes())?)?.into()))
    }
}

/// A `LocalMatch` for `page/match-worker.js`.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Match(LocalMatch);

#[wasm_bindgen]
impl Match {
    /// A match that is paused.
    #[wasm_bindgen(constructor)]
    pub fn new(stage: &Prepared, setup: &[u8]) -> Result<Match, JsError> {
        Ok(Self(LocalMatch::new(Arc::clone(&stage.0), &Setup::read(setup)?)?))
    }

    /// Takes a message from the screen.
    pub fn receive(&mut self, bytes: &[u8]) {
        self.0.receive(bytes);
    }

    /// Stops or resumes the clock.
    pub fn pause(&mut self, is_paused: bool) {
        self.0.set_paused(is_paused);
    }

    /// Plays the ticks that are due by these milliseconds of `performance.now()`.
    pub fn advance(&mut self, now: f64) {
        self.0.advance(Duration::try_from_secs_f64(now / 1000.0).unwrap_or_default());
    }

    /// The next message for the screen.
    pub fn poll(&mut self) -> Result<Option<Vec<u8>>, JsError> {
        match self.0.poll_event() {
            Some(Event::Received(bytes)) => Ok(Some(bytes)),
            Some(Event::Notice(failure)) => Err(JsError::new(&failure)),
            _ => Ok(None),
        }
    }

    /// What there is to store.
    pub fn recording(&self) -> Option<Vec<u8>> {
        self.0.recording().map(|recorded| recorded.to_bytes())
    }
}
