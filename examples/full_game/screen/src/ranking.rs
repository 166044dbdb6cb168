//! How stored matches are ranked. A shell only keeps the scores.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use wwm_game_sim::{Mode, RecordedMatch, SIMULATION_VERSION, TICK_RATE};
use wwm_maze_core::rules::{Medal, MedalTimes};
use wwm_maze_core::{Difficulty, Stage};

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
    /// The titles of its pages.
    pub title: String,
    /// The points gained.
    pub score: u32,
    /// The time played.
    pub seconds: f32,
    /// The medal of a single stage.
    pub medal: Option<Medal>,
    /// Whether it ended at a goal.
    pub is_finished: bool,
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
            is_finished: true,
            is_latest: false,
        }
    }
}

/// What is stored of one match, beside its recording.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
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
    /// The address of the page.
    pub url: String,
    /// The stage's index among those of its page.
    pub index: u32,
    /// What the stage was built for.
    pub difficulty: Difficulty,
    /// Whether every large gem was taken.
    pub has_large_gems: bool,
    /// Whether it counts for its run only if it is the run's best on its stage. Scores of version 1 all count.
    pub is_attempt: bool,
}

/// The best finishes of one stage.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Records {
    pub seconds: Option<f32>,
    pub points: Option<u32>,
    pub seconds_with_large_gems: Option<f32>,
    pub medal: Option<Medal>,
}

impl Records {
    pub(crate) fn of<'a>(scores: impl IntoIterator<Item = &'a Score>, stage: u64) -> Self {
        let finishes: Vec<_> =
            scores.into_iter().filter(|score| score.stage == stage && score.is_comparable()).collect();
        let quickest = |has_to_take_gems: bool| {
            let counted = finishes.iter().filter(|score| score.has_large_gems || !has_to_take_gems);
            counted.min_by(|a, b| a.seconds.total_cmp(&b.seconds))
        };
        Self {
            seconds: quickest(false).map(|score| score.seconds as f32),
            points: finishes.iter().map(|score| score.points).max(),
            seconds_with_large_gems: quickest(true).map(|score| score.seconds as f32),
            medal: quickest(false).and_then(|score| score.entry(None).medal),
        }
    }
}

impl Score {
    /// The winner's score in a match, still without the store's numbers; `None` if it has no players.
    pub fn of(stage: &LoadedStage, recorded: &RecordedMatch) -> Option<Self> {
        let last = recorded.last.as_ref()?;
        let winner = *last.standings().first()?;
        let player = &last.players[winner];
        let before = recorded.first.as_ref()?.players.get(winner).map_or(0, |player| player.score);
        let ticks = player.goal_time.unwrap_or(recorded.ticks.saturating_sub(last.start));
        let mut score = Self {
            name: player.name.clone(),
            stage: last.stage,
            title: stage.textured.stage.title.clone(),
            simulation: recorded.simulation,
            // What a guest has recorded in a room cannot be checked.
            is_ranked: last.mode() == Mode::Solo && recorded.simulation != 0,
            is_finished: player.goal_time.is_some(),
            points: player.score.saturating_sub(before),
            seconds: wwm_game_sim::seconds(ticks).into(),
            par: stage.trial.par_seconds(),
            gold: stage.expert.as_ref().and(stage.medal_times()).map(|times| times.gold / TICK_RATE),
            is_attempt: true,
            ..Self::default()
        };
        score.describe(&stage.textured.stage, recorded);
        Some(score)
    }

    /// Fills in what scores of version 1 lack: the page, the stage's place in it, and the large gems.
    pub fn describe(&mut self, stage: &Stage, recorded: &RecordedMatch) {
        let number = stage.image.strip_prefix("stage-").and_then(|rest| rest.split('.').next()?.parse().ok());
        self.url.clone_from(&stage.url);
        self.index = number.unwrap_or(1_u32).saturating_sub(1);
        self.difficulty = stage.difficulty;
        self.has_large_gems =
            recorded.last.iter().flat_map(|last| &last.large_taken).all(|&is_taken| is_taken);
    }

    /// The matches that make up a run, in the order played. A stage counts once, with its best attempt.
    pub fn of_run<'a>(scores: impl IntoIterator<Item = &'a Self>, run: i64) -> Vec<&'a Self> {
        let mut counted: Vec<&Self> = Vec::new();
        for score in scores.into_iter().filter(|score| score.run == run) {
            let worth = |score: &Self| (score.points, score.is_finished);
            match counted.iter_mut().find(|earlier| score.is_attempt && earlier.stage == score.stage) {
                Some(earlier) if worth(earlier) > worth(score) => {}
                Some(earlier) => *earlier = score,
                None => counted.push(score),
            }
        }
        counted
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
            is_finished: self.is_finished,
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
                let mut runs: BTreeMap<i64, Vec<&Score>> = BTreeMap::new();
                for score in scores.iter().filter(|score| score.is_ranked) {
                    runs.entry(score.run).or_default().push(score);
                }
                let totals =
                    runs.into_iter().filter_map(|(run, own)| total(&Score::of_run(own, run), latest_run));
                totals.filter(|total| total.score > 0).collect()
            }
        };
        let order = |entry: &Entry| (Reverse(entry.score), !entry.is_finished);
        entries.sort_by(|a, b| order(a).cmp(&order(b)).then(a.seconds.total_cmp(&b.seconds)));
        entries
    }
}

/// The line of a run.
fn total(matches: &[&Score], latest_run: Option<i64>) -> Option<Entry> {
    let first = matches.first()?;
    let mut titles: Vec<&str> = matches.iter().map(|score| score.title.as_str()).collect();
    titles.dedup();
    Some(Entry {
        recording: RecordingId::Run(first.run),
        title: titles.join(" → "),
        score: matches.iter().fold(0, |sum, score| score.points.saturating_add(sum)),
        seconds: matches.iter().map(|score| score.seconds as f32).sum(),
        medal: None,
        is_finished: matches.last()?.is_finished,
        ..first.entry(latest_run)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scores(matches: &[(&str, u32, bool)], is_attempt: bool) -> Vec<Score> {
        let score = |&(title, points, is_finished): &(&str, u32, bool)| Score {
            stage: title.len() as u64,
            title: title.into(),
            simulation: SIMULATION_VERSION,
            is_ranked: true,
            is_finished,
            points,
            seconds: f64::from(points),
            has_large_gems: points > 100,
            is_attempt,
            ..Score::default()
        };
        matches.iter().map(score).collect()
    }

    #[test]
    fn a_stage_counts_once_in_a_run_which_is_named_for_its_pages() {
        let matches =
            [("Welcome", 100, true), ("News", 50, true), ("Welcome", 120, true), ("Welcome", 9, false)];
        let run = Board::Runs.rank(&scores(&matches, true), None).remove(0);
        assert_eq!((run.score, run.title.as_str(), run.is_finished), (170, "Welcome → News", true));
        assert_eq!(Board::Runs.rank(&scores(&matches, false), None)[0].score, 279, "stored totals stay");
    }

    #[test]
    fn a_run_that_was_given_up_is_unfinished_and_sets_no_record() {
        let scores = scores(&[("News", 1, false)], true);
        assert!(!Board::Runs.rank(&scores, None)[0].is_finished);
        assert_eq!(Records::of(&scores, 4), Records::default());
    }

    #[test]
    fn a_stage_keeps_three_records() {
        let records =
            Records::of(&scores(&[("News", 50, true), ("News", 300, true), ("News", 200, true)], true), 4);
        assert_eq!(
            (records.seconds, records.points, records.seconds_with_large_gems),
            (Some(50.0), Some(300), Some(200.0))
        );
    }
}
