use std::sync::Arc;

use wwm_maze_core::rules::MedalTimes;

use crate::recording::Recorder;
use crate::{Autopilot, Error, Mode, Player, PreparedStage, RecordedMatch, Setup, Skill, TICK_RATE, seconds};

/// The autopilot's run through a stage: the proof that it can be won, and its par time.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The run, without a texture.
    pub take: RecordedMatch,
}

impl Trial {
    /// Plays `prepared` alone, as a new game.
    pub fn run(prepared: &Arc<PreparedStage>) -> Result<Self, Error> {
        Self::run_with(prepared, &Setup::new(Mode::Solo, [""]))
    }

    /// Plays `prepared` with a pilot for every entrant, as fast as it can, until the match ends or its
    /// first clock has run out.
    pub fn run_with(prepared: &Arc<PreparedStage>, setup: &Setup) -> Result<Self, Error> {
        Self::run_as(Skill::Safe, prepared, setup)
    }

    /// Does what [`run_with`](Self::run_with) does, with pilots of this skill. A novice plays on as a person would,
    /// with a new clock for each spare ball.
    pub fn run_as(skill: Skill, prepared: &Arc<PreparedStage>, setup: &Setup) -> Result<Self, Error> {
        let mut recorder = Recorder::new(Arc::clone(prepared), setup)?;
        let pilot = |player| Autopilot::new(Arc::clone(prepared), player).with_skill(skill);
        let mut pilots: Vec<_> = (0..setup.entrants.len()).map(pilot).collect();
        let deadline = recorder.game().state().deadline.filter(|_| skill != Skill::Novice);
        let limit = deadline.unwrap_or(setup.lead_in + 600 * TICK_RATE);
        let mut commands = Vec::new();
        while recorder.game().state().end.is_none() && recorder.game().tick() < limit {
            commands.clear();
            if recorder.game().tick().is_multiple_of(Autopilot::TICKS_PER_DECISION) {
                let state = recorder.game().state();
                commands.extend(pilots.iter_mut().filter_map(|pilot| pilot.steer(state, recorder.motion())));
            }
            let _ = recorder.step(&commands)?;
        }
        Ok(Self { take: recorder.recording() })
    }

    fn pilot(&self) -> Option<&Player> {
        self.take.last.as_ref()?.players.first()
    }

    /// Whether the autopilot reached the goal in time without losing a ball.
    pub fn is_clean(&self) -> bool {
        self.pilot().is_some_and(|pilot| pilot.goal_time.is_some() && pilot.balls_lost == 0)
    }

    /// The time for a gold medal, in whole seconds: the autopilot knows the way, so a quarter more than its own.
    pub fn par_seconds(&self) -> Option<u32> {
        Some((seconds(self.pilot()?.goal_time?) * 1.25).ceil() as u32)
    }

    /// The times for the medals, in ticks. With the `expert`'s run on a normal or hard stage, gold lies between the
    /// two, silver a little slower than this run, and bronze is for finishing. Otherwise they follow from par.
    pub fn medal_times(&self, expert: Option<&Self>) -> Option<MedalTimes> {
        let par = self.par_seconds()?;
        let Some(expert) = expert else { return Some(MedalTimes::from_par(par * TICK_RATE)) };
        let safe = seconds(self.pilot()?.goal_time?);
        let bold = expert.pilot().and_then(|pilot| pilot.goal_time).map_or(safe, seconds).min(safe);
        // Within reach of the arrow keys, whose top speed is well under the expert's.
        let gold = ((0.6 * bold + 0.4 * safe).ceil() as u32).min(par.saturating_sub(1));
        Some(MedalTimes::new(gold * TICK_RATE, par * TICK_RATE))
    }

    /// From 1 to 5, by how long par is and how hard the stage.
    pub fn difficulty(&self) -> u32 {
        let extra = self.take.first.as_ref().map_or(0, |state| state.difficulty.min(2));
        self.par_seconds().map_or(5, |par| (1 + extra + par / 35).min(5))
    }
}
