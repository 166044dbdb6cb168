//! How stored matches are ranked. A shell only keeps the scores.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use wwm_game_sim::{Mode, RecordedMatch, SIMULATION_VERSION, TICK_RATE};
use wwm_maze_core::rules::{Medal, MedalTimes};

use crate::LoadedStage;

/// One of the rankings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Board {
    /// Whole runs, by score.
    #[default]
    Runs,
    /// The best score of each stage.
    Stages,
    /// The scores of the stage with this identity.
    Stage(u64),
    /// Everything played, newest first.
    Recent,
}

/// Names a stored recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RecordingId {
    /// Every stage of a run.
    Run(i64),
    /// A single stage of a run.
    Stage(i64),
}

/// A line of a ranking.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// The recording to watch.
    pub recording: RecordingId,
    /// The identity of its (first) stage.
    pub stage: u64,
    /// The player's name.
    pub name: String,
    /// The title of its (first) page.
    pub title: String,
    /// The points gained.
    pub score: u32,
    /// The time played.
    pub seconds: f32,
    /// The medal of a single stage.
    pub medal: Option<Medal>,
    /// Whether it belongs to the latest run.
    pub is_latest: bool,
}

impl Entry {
    /// A line for this recording and stage, with nothing else filled in.
    pub fn new(recording: RecordingId, stage: u64) -> Self {
        Self {
            recording,
            stage,
            name: String::new(),
            title: String::new(),
            score: 0,
            seconds: 0.0,
            medal: None,
            is_latest: false,
        }
    }
}

/// What is stored of one match, beside its recording.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The store's number for the match. Later matches have higher ones.
    pub id: i64,
    /// The store's number for the run that the match belongs to.
    pub run: i64,
    /// The name on that run.
    pub name: String,
    /// The identity of the stage.
    pub stage: u64,
    /// The title of the page.
    pub title: String,
    /// The version of the simulation that played the match.
    pub simulation: u32,
    /// Whether the match was played alone, and not for practice.
    pub is_ranked: bool,
    /// Whether the goal was reached.
    pub is_finished: bool,
    /// The points gained on this stage.
    pub points: u32,
    /// The time to the goal, or else the time played.
    pub seconds: f64,
    /// The seconds for a gold medal on a classic stage, and for silver on any other.
    pub par: Option<u32>,
    /// The seconds for a gold medal on a normal or hard stage.
    pub gold: Option<u32>,
}

impl Score {
    /// The winner's score in a match, still without the store's numbers; `None` if it has no players.
    pub fn of(stage: &LoadedStage, recorded: &RecordedMatch) -> Option<Self> {
        let last = recorded.last.as_ref()?;
        let winner = *last.standings().first()?;
        let player = &last.players[winner];
        let before = recorded.first.as_ref()?.players.get(winner).map_or(0, |player| player.score);
        let ticks = player.goal_time.unwrap_or(recorded.ticks.saturating_sub(last.start));
        Some(Self {
            name: player.name.clone(),
            stage: last.stage,
            title: stage.textured.stage.title.clone(),
            simulation: recorded.simulation,
            is_ranked: last.mode() == Mode::Solo,
            is_finished: player.goal_time.is_some(),
            points: player.score.saturating_sub(before),
            seconds: wwm_game_sim::seconds(ticks).into(),
            par: stage.trial.par_seconds(),
            gold: stage.expert.as_ref().and(stage.medal_times()).map(|times| times.gold / TICK_RATE),
            ..Self::default()
        })
    }

    /// The quickest finish of a stage, which its ghost replays.
    pub fn quickest(scores: &[Self], stage: u64) -> Option<&Self> {
        let finishes = scores.iter().filter(|score| score.stage == stage && score.is_comparable());
        finishes.min_by(|a, b| a.seconds.total_cmp(&b.seconds))
    }

    /// A stage's scores compare only within one version of the simulation. Older ones stay among the runs.
    fn is_comparable(&self) -> bool {
        self.is_ranked && self.is_finished && self.simulation == SIMULATION_VERSION
    }

    fn entry(&self, latest_run: Option<i64>) -> Entry {
        let par = self.par.filter(|_| self.is_ranked && self.is_finished);
        let milliseconds = (self.seconds * 1000.0).round() as u32;
        let times = par.map(|par| match self.gold {
            Some(gold) => MedalTimes::new(gold.saturating_mul(1000), par.saturating_mul(1000)),
            None => MedalTimes::from_par(par.saturating_mul(1000)),
        });
        Entry {
            recording: RecordingId::Stage(self.id),
            stage: self.stage,
            name: self.name.clone(),
            title: self.title.clone(),
            score: self.points,
            seconds: self.seconds as f32,
            medal: times.and_then(|times| times.medal_for(milliseconds)),
            is_latest: latest_run == Some(self.run),
        }
    }
}

impl Board {
    /// All lines of this ranking. `scores` are all that are stored, oldest first.
    pub fn rank(self, scores: &[Score], latest_run: Option<i64>) -> Vec<Entry> {
        let entry = |score: &Score| score.entry(latest_run);
        let comparable = scores.iter().filter(|score| score.is_comparable());
        let mut entries: Vec<_> = match self {
            Self::Recent => return scores.iter().rev().map(entry).collect(),
            Self::Stages => {
                let mut best: Vec<_> = comparable.collect();
                best.sort_by_key(|score| (score.stage, Reverse(score.points)));
                best.dedup_by_key(|score| score.stage);
                best.sort_by_key(|score| Reverse(score.id));
                return best.into_iter().map(entry).collect();
            }
            Self::Stage(stage) => comparable.filter(|score| score.stage == stage).map(entry).collect(),
            Self::Runs => {
                let mut runs = BTreeMap::new();
                for score in scores.iter().filter(|score| score.is_ranked) {
                    let recording = RecordingId::Run(score.run);
                    let empty = || Entry { recording, score: 0, seconds: 0.0, medal: None, ..entry(score) };
                    let total = runs.entry(score.run).or_insert_with(empty);
                    total.score = total.score.saturating_add(score.points);
                    total.seconds += score.seconds as f32;
                }
                runs.into_values().filter(|total| total.score > 0).collect()
            }
        };
        entries.sort_by(|a, b| b.score.cmp(&a.score).then(a.seconds.total_cmp(&b.seconds)));
        entries
    }
}
