//! `autoplay` and `replay`.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use wwm_game_screen::{LoadedStage, MatchView, Settings};
use wwm_game_sim::{
    EffectKind, Mode, Phase, PreparedStage, RecordedMatch, Recording, Setup, Skill, TICK_RATE, Trial, Verdict,
};
use wwm_maze_core::TexturedStage;

use super::open_stages;
use crate::cli::Options;
use crate::storage::{read_at_most, write_whole};
use crate::terminal::{note, say, say_json};
use crate::window::{self, Ending, Opening};

/// The result of one stage, for its winner if there were several players.
#[derive(Debug, Serialize)]
pub(super) struct Outcome {
    stage: usize,
    pub finished: bool,
    seconds: f64,
    /// With what was carried over from earlier stages.
    score: u32,
    balls_lost: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    verified: Option<bool>,
    #[serde(flatten)]
    figures: Option<Figures>,
}

/// What `--json` also tells of a stage.
#[derive(Debug, Serialize)]
struct Figures {
    time_limit: Option<u32>,
    time_bonus: u32,
    points: u32,
    gems: u32,
    gems_total: usize,
    jumps: usize,
    upside_down: f64,
}

impl Figures {
    /// Of the first player in the stage's trial.
    fn of(loaded: &Arc<LoadedStage>) -> Result<Self> {
        let recorded = &loaded.trial.take;
        let [first, last] = [&recorded.first, &recorded.last].map(|state| state.clone().unwrap_or_default());
        let [before, player] =
            [&first, &last].map(|state| state.players.first().cloned().unwrap_or_default());
        let effects = recorded.moments.iter().flat_map(|moment| &moment.effects);
        let settings = Settings::default();
        let upside_down =
            MatchView::recorded(Arc::clone(loaded), recorded, &settings)?.upside_down_share(&settings);
        Ok(Self {
            time_limit: last.rules().stage_seconds,
            time_bonus: player.time_bonus,
            points: player.score.saturating_sub(before.score),
            gems: player.small_items + player.large_items,
            gems_total: last.small_taken.len() + last.large_taken.len(),
            jumps: effects.filter(|effect| effect.kind == EffectKind::Jumped as i32).count(),
            upside_down: (f64::from(upside_down) * 1000.0).round() / 1000.0,
        })
    }
}

impl Outcome {
    pub(super) fn of(index: usize, take: &RecordedMatch) -> Self {
        let state = take.last.clone().unwrap_or_default();
        let player = state.standings().first().map(|&first| state.players[first].clone()).unwrap_or_default();
        let ticks = player.goal_time.unwrap_or(take.ticks.saturating_sub(state.start));
        Self {
            stage: index + 1,
            finished: player.goal_time.is_some(),
            seconds: (f64::from(ticks) * 100.0 / f64::from(TICK_RATE)).round() / 100.0,
            score: player.score,
            balls_lost: player.balls_lost,
            verified: None,
            figures: None,
        }
    }

    pub(super) fn print(&self, options: &Options) {
        if options.json {
            return say_json(self);
        }
        let Self { stage, seconds, score, balls_lost, .. } = self;
        let how = if self.finished { "finished in" } else { "not finished after" };
        let proof =
            self.verified.map_or("", |is_verified| if is_verified { ", confirmed" } else { ", unverified" });
        say(format_args!(
            "stage {stage}: {how} {seconds:.2} s, score {score}, balls lost {balls_lost}{proof}"
        ));
    }
}

pub(super) fn autoplay(page: &OsStr, record: Option<&Path>, skill: Skill, options: &Options) -> Result<()> {
    let stages = open_stages(page, options)?;
    let new_game = || Setup::new(Mode::Solo, ["Autopilot"]);
    let mut setup = new_game();
    let mut recording = Recording::default();
    let mut failures = 0;
    for index in 0..stages.count() {
        let textured = stages.stage(index);
        let prepared = Arc::new(PreparedStage::new(&textured.stage)?);
        let trial = Trial::run_as(skill, &prepared, &setup)?;
        let loaded = Arc::new(LoadedStage::from_parts(textured, prepared, trial));
        let take = &loaded.trial.take;
        let figures = options.json.then(|| Figures::of(&loaded)).transpose()?;
        let outcome = Outcome { figures, ..Outcome::of(index, take) };
        outcome.print(options);
        failures += usize::from(!outcome.finished);
        // After a game over, the next stage is played as a new game.
        let carried =
            take.last.as_ref().filter(|state| state.players.iter().all(|own| own.phase() != Phase::Out));
        setup = carried.map_or_else(new_game, |state| state.carried_over());
        if record.is_some() {
            recording.takes.push(take.clone().with_texture(loaded.textured.texture_png()?));
        }
    }
    if let Some(path) = record {
        write_whole(path, &recording.to_file())?;
        note(format_args!("recorded to {}", path.display()));
    }
    ensure!(
        failures == 0,
        "the autopilot did not finish {failures} of {} stages; try another --seed",
        stages.count()
    );
    Ok(())
}

pub(super) fn replay(file: &Path, watch: bool, options: &Options) -> Result<()> {
    let name = || file.display().to_string();
    let recording = Recording::from_file(&read_at_most(file, Recording::MAX_BYTES)?).with_context(name)?;
    for (index, take) in recording.takes.iter().enumerate() {
        let verified = match take.verify().with_context(name)? {
            Verdict::Confirmed => true,
            Verdict::Diverged(tick) => bail!(
                "{}: stage {} diverges by {:.2} s: its commands do not lead to its result, so the file was altered",
                name(),
                index + 1,
                wwm_game_sim::seconds(tick),
            ),
            _ if take.simulation == 0 => {
                note(format_args!(
                    "stage {} was recorded by a guest in a room, and cannot be checked",
                    index + 1
                ));
                false
            }
            _ => {
                note(format_args!(
                    "stage {} was played by simulation version {}, and cannot be checked",
                    index + 1,
                    take.simulation
                ));
                false
            }
        };
        let figures = || {
            let prepared = Arc::new(take.prepare_stage()?);
            let textured =
                TexturedStage { stage: prepared.stage().clone(), texture: image::RgbaImage::new(1, 1) };
            Figures::of(&Arc::new(LoadedStage::from_parts(textured, prepared, Trial { take: take.clone() })))
        };
        // A stage of another version may be beyond this one.
        let figures = (options.json && verified).then(figures).transpose()?;
        Outcome { verified: Some(verified), figures, ..Outcome::of(index, take) }.print(options);
    }
    if watch && let Ending::NoWindow(reason) = window::run(options, Opening::Recording(recording))? {
        bail!("there is no window to watch in: {reason}");
    }
    Ok(())
}
