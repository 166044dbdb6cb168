//! What a page without a host does for the screen. It ranks scores here, and leaves the rest to `page/site.js`.

use std::sync::Arc;

use serde_json::{Value, json};
use wwm_game_screen::{Event, LoadedStage, PageChoice, RecordingId, Request, Score, Screen};
use wwm_game_sim::RecordedMatch;
use wwm_netproto::Payload;

/// Work for the page: its name, its details, and any bytes.
pub(crate) type Job = (&'static str, Value, Vec<u8>);

#[derive(Debug, Default)]
pub(crate) struct Site {
    /// Oldest first.
    pub scores: Vec<Score>,
    pub jobs: Vec<Job>,
    /// The milliseconds since 1970. They number the matches, so that two tabs never give one number twice.
    pub date: i64,
    run: Option<i64>,
    latest_run: Option<i64>,
    last_played: Option<(Score, RecordedMatch)>,
}

impl Site {
    pub(crate) fn store(&mut self, stage: &Arc<LoadedStage>, recorded: RecordedMatch) {
        let Some(mut score) = Score::of(stage, &recorded) else { return };
        score.id = self.date.max(self.scores.last().map_or(0, |last| last.id + 1));
        score.run = *self.run.get_or_insert(score.id);
        self.latest_run = self.run;
        self.save(&score, recorded.to_bytes());
        self.scores.push(score.clone());
        self.last_played = Some((score, recorded));
    }

    /// The score stays text, since JavaScript would round its stage's identity.
    fn save(&mut self, score: &Score, recording: Vec<u8>) {
        self.jobs.push(("store", json!({"id": score.id, "score": json!(score).to_string()}), recording));
    }

    /// Each match's number, with its stage.
    fn matches(&self, id: RecordingId) -> Vec<(i64, String)> {
        let scores = match id {
            RecordingId::Run(run) => Score::of_run(&self.scores, run),
            _ => self.scores.iter().filter(|score| id == RecordingId::Stage(score.id)).collect(),
        };
        scores.iter().map(|score| (score.id, score.stage.to_string())).collect()
    }

    /// Gives the request back if it is not one of a site's.
    pub(crate) fn handle(&mut self, screen: &mut Screen, request: Request) -> Result<(), Request> {
        let (name, details) = match request {
            Request::Load(choice) => {
                let mut page = match choice {
                    PageChoice::Bundled(name) => json!({"bundled": name}),
                    PageChoice::Daily(daily) => json!({"bundled": daily.page(), "day": daily.0}),
                    PageChoice::Kept(id) => json!({"kept": id.to_string()}),
                    PageChoice::Played(id) => json!({"played": self.matches(id)}),
                    PageChoice::File(_) => json!({"file": true}),
                    _ => json!({}),
                };
                page["difficulty"] = screen.settings().difficulty.name().into();
                ("load", page)
            }
            Request::LoadRecording(id) => ("watch", json!(self.matches(id))),
            Request::LoadGhost(stage) => {
                ("ghost", json!(Score::quickest(&self.scores, stage).map(|score| score.id)))
            }
            Request::LoadKeptPages => ("list", Value::Null),
            Request::PickFile => ("pick", Value::Null),
            Request::SavePicture(title) => ("picture", title.into()),
            other => return self.answer(screen, other),
        };
        self.jobs.push((name, details, Vec::new()));
        Ok(())
    }

    fn answer(&mut self, screen: &mut Screen, request: Request) -> Result<(), Request> {
        match request {
            Request::BeginRun => self.run = None,
            Request::StoreRace(stage, recorded) => {
                let run = self.run.take();
                self.store(&stage, *recorded);
                self.run = run;
            }
            Request::NameRun(name) => {
                let mut scores = std::mem::take(&mut self.scores);
                for score in
                    scores.iter_mut().filter(|score| Some(score.run) == self.latest_run).collect::<Vec<_>>()
                {
                    score.name.clone_from(&name);
                    self.save(score, Vec::new());
                }
                self.scores = scores;
            }
            Request::LoadScores => screen.handle(Event::Scores(self.scores.clone())),
            Request::LoadRanking { board, skip, count } => {
                let entries = board.rank(&self.scores, self.latest_run);
                screen.handle(Event::Ranking(entries.into_iter().skip(skip).take(count).collect()));
            }
            Request::ShareMatch(name) => {
                if let Some((score, recorded)) = &self.last_played {
                    let recorded = recorded.clone().with_name(&name);
                    let details = json!({
                        "stage": score.stage.to_string(), "title": score.title, "url": score.url, "index": score.index,
                        "difficulty": score.difficulty, "commands": recorded.commands_only().to_bytes(),
                    });
                    self.jobs.push(("share", details, recorded.to_bytes()));
                }
            }
            unknown => return Err(unknown),
        }
        Ok(())
    }
}
