//! What `page/site.js` tells the game, and the menus that it shows for it.

use std::sync::Arc;

use serde_json::json;
use wasm_bindgen::prelude::*;
use wwm_game_screen::{Catalog, Daily, Event, KeptPage, LoadedStage, PageChoice, Problem, TOUR, Thumbnail};
use wwm_game_sim::RecordedMatch;
use wwm_maze_core::image::RgbaImage;
use wwm_netproto::Payload;

use crate::guest::Guest;

fn square(pixels: Vec<u8>) -> RgbaImage {
    let side = (pixels.len() as u32 / 4).isqrt();
    RgbaImage::from_raw(side, side, pixels).unwrap_or_default()
}

/// The names of the bundled pages, the easiest first.
#[wasm_bindgen]
pub fn tour() -> Vec<String> {
    TOUR.iter().map(|page| page.name.into()).collect()
}

#[wasm_bindgen]
impl Guest {
    /// The name of the page that a day's stage is built from.
    #[wasm_bindgen(js_name = dailyPage)]
    pub fn daily_page(&self, day: u32) -> String {
        Daily(day).page().into()
    }

    /// Takes the stored scores, each as its JSON. One that cannot be read is passed over.
    pub fn restore(&mut self, scores: Vec<String>) {
        self.shell.site.scores = scores.iter().filter_map(|json| serde_json::from_str(json).ok()).collect();
    }

    /// The pixels of a bundled page's square thumbnail.
    pub fn bundle(&mut self, name: &str, pixels: Vec<u8>) {
        self.thumbnails.push((name.into(), Thumbnail::new(name, &square(pixels))));
        self.thumbnails.sort_by_key(|(name, _)| TOUR.iter().position(|page| page.name == name));
        let mut catalog = Catalog::default();
        catalog.thumbnails = self.thumbnails.iter().map(|(_, thumbnail)| thumbnail.clone()).collect();
        self.screen.handle(Event::Catalog(catalog));
    }

    /// Adds to the pages that [`list`](Self::list) shows. A page is known by its first stage.
    pub fn keep(&mut self, title: String, stages: Vec<String>, pixels: Vec<u8>) {
        let stages: Vec<u64> = stages.iter().filter_map(|stage| stage.parse().ok()).collect();
        let mut page = KeptPage::new(stages.first().copied().unwrap_or(0), &square(pixels));
        page.title = title;
        page.stages = stages;
        self.kept.push(page);
    }

    /// Shows the kept pages, and the stage of this day since 1970.
    pub fn list(&mut self, day: u32) {
        self.screen.handle(Event::Today(Daily(day)));
        self.screen.handle(Event::KeptPages(std::mem::take(&mut self.kept)));
    }

    /// The player has dropped, pasted or picked a file, or has come by a challenge's link.
    pub fn open(&mut self) {
        self.screen.handle(Event::Open(PageChoice::File(Default::default())));
    }

    /// One of `count` stages has been built, perhaps with a run to beat. With no `count`, the run is to be watched.
    pub fn built(&mut self, message: &[u8], count: Option<usize>, run: Option<Vec<u8>>) {
        let run = run.and_then(|run| RecordedMatch::read(&run).ok()).map(Box::new);
        match (LoadedStage::from_message(message).map(Arc::new), count, run) {
            (Ok(stage), Some(count), run) => {
                if let Some(run) = run {
                    self.screen.handle(Event::Challenge(run));
                }
                self.screen.handle(Event::Stage(stage, count));
            }
            (Ok(stage), None, Some(run)) => self.screen.handle(Event::Replay(stage, run)),
            (Ok(_), None, None) => {
                self.screen.handle(Event::Error(Problem::Damaged, "the recording is gone".into()))
            }
            (Err(error), ..) => self.screen.handle(Event::Error(Problem::of(&error), error.to_string())),
        }
    }

    /// The player's best run on the stage.
    pub fn ghost(&mut self, run: &[u8]) {
        if let Ok(run) = RecordedMatch::read(run) {
            self.screen.handle(Event::Ghost(Box::new(run)));
        }
    }

    /// Takes the JSON of a `Problem` and its text. It ends the loading if it `is_fatal`.
    pub fn report(&mut self, json: &str, is_fatal: bool) {
        let (problem, text) = serde_json::from_str(json).unwrap_or((Problem::Other, json.into()));
        self.screen.handle(if is_fatal {
            Event::Error(problem, text)
        } else {
            Event::Warning(problem, text)
        });
    }

    /// The JSON of the open menu's outline and of the notice. With `is_shown` the page draws both, and the game neither.
    pub fn outline(&mut self, is_shown: bool) -> String {
        self.screen.set_own_menus(is_shown);
        json!({"menu": self.screen.outline(), "notice": self.screen.notice(), "language": self.screen.language()}).to_string()
    }

    /// Chooses an item of the outline or, with a `step`, changes its value.
    pub fn choose(&mut self, row: usize, column: usize, step: isize) {
        self.screen.choose((row, column), step);
    }

    /// Replaces the text in the menu's field.
    #[wasm_bindgen(js_name = setText)]
    pub fn set_text(&mut self, text: &str) {
        self.screen.set_text(text);
    }
}
