//! Recording a match, and simulating a recording again.

mod file;
mod limits;
mod log;
mod observer;
mod replay_player;

use std::sync::Arc;

use wwm_netproto::{Effects, Motion, MotionEncoder, MotionFormat};

use self::log::Log;
pub(crate) use self::observer::Observer;
pub use self::replay_player::ReplayPlayer;
use crate::messages::TickEffects;
use crate::{Command, Error, Match, PreparedStage, RecordedMatch, SIMULATION_VERSION, Setup, TICK_RATE};

const TICKS_PER_FRAME: u32 = 4;
/// A recording covers at most the first two hours of a match.
const MAX_TICKS: u32 = 2 * 3600 * TICK_RATE;

// The numbers of a `RecordedMatch`'s fields.
const SETUP: u32 = 4;
const COMMANDS: u32 = 5;
const FIRST: u32 = 7;
const EFFECTS: u32 = 8;
const MOTION: u32 = 9;
const LAST: u32 = 10;

/// Part of the stored format, so spelled out and not left to defaults.
fn motion_format() -> MotionFormat {
    let mut format = MotionFormat::DEFAULT;
    format.tick_rate = 120.0;
    format.rotation_bits = 10;
    format.position_step = 0.002;
    format.velocity_step = 0.02;
    format.value_step = 0.002;
    format
}

/// A match that keeps a [`RecordedMatch`] of itself.
#[derive(Debug)]
pub(crate) struct Recorder {
    game: Match,
    /// All but what is in the log.
    recorded: RecordedMatch,
    log: Log,
    motion: Motion,
    encoder: MotionEncoder,
    last_frame: Vec<u8>,
    frames: usize,
    trace: crc32fast::Hasher,
}

impl Recorder {
    pub(crate) fn new(prepared: Arc<PreparedStage>, setup: &Setup) -> Result<Self, Error> {
        let game = Match::new(prepared, setup)?;
        let recorded = RecordedMatch {
            simulation: SIMULATION_VERSION,
            setup: Some(setup.clone()),
            first: Some(game.state().clone()),
            ..RecordedMatch::default()
        };
        let mut recorder = Self {
            game,
            recorded,
            log: Log::default(),
            motion: Motion::default(),
            encoder: MotionEncoder::new(motion_format()),
            last_frame: Vec::new(),
            frames: 0,
            trace: crc32fast::Hasher::new(),
        };
        recorder.game.write_motion(&mut recorder.motion);
        recorder.record_frame();
        Ok(recorder)
    }

    pub(crate) fn game(&self) -> &Match {
        &self.game
    }

    pub(crate) fn motion(&self) -> &Motion {
        &self.motion
    }

    pub(crate) fn step(&mut self, commands: &[Command]) -> Result<Effects, Error> {
        let tick = self.game.tick();
        let effects = self.game.step(commands)?;
        self.game.write_motion(&mut self.motion);
        if self.game.tick() == tick || tick >= MAX_TICKS {
            return Ok(effects);
        }
        self.recorded.ticks = self.game.tick();
        for command in commands {
            self.log.push_command(&Command { tick, ..*command });
        }
        if !effects.is_empty() {
            self.log.push_effects(&TickEffects { tick: self.recorded.ticks, effects: effects.to_vec() });
        }
        for body in &self.motion.bodies {
            for number in body.position.iter().chain(&body.velocity).chain(&body.rotation) {
                self.trace.update(&number.to_le_bytes());
            }
        }
        if self.recorded.ticks.is_multiple_of(TICKS_PER_FRAME) || self.game.state().end.is_some() {
            self.record_frame();
        }
        if self.recorded.ticks == MAX_TICKS {
            self.recorded.last = Some(self.game.state().clone());
        }
        Ok(effects)
    }

    fn record_frame(&mut self) {
        self.last_frame.clear();
        self.encoder.encode(&self.motion, &mut self.last_frame);
        self.log.push_frame(&self.last_frame);
        self.frames += 1;
    }

    pub(crate) fn recording(&self) -> RecordedMatch {
        let mut recorded = self.recorded.clone();
        self.log.append_to(&mut recorded);
        recorded.stage = self.game.prepared_stage().stage().to_json().into_bytes();
        recorded.last.get_or_insert_with(|| self.game.state().clone());
        recorded.trace = self.trace.clone().finalize();
        recorded
    }
}

/// Takes the commands of `tick` off the front.
fn take_due<'a>(commands: &mut &'a [Command], tick: u32) -> &'a [Command] {
    let (due, later) = commands.split_at(commands.iter().take_while(|command| command.tick == tick).count());
    *commands = later;
    due
}

/// What simulating a [`RecordedMatch`] again showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Its commands give exactly its result.
    Confirmed,
    /// Another version of the simulation played it, or a guest recorded it in a room. It can be watched, but not checked.
    Unverified,
    /// Its commands give something else, from this tick at the latest.
    Diverged(u32),
}

impl RecordedMatch {
    /// Adds the stage's texture, a PNG file, without which it cannot be watched.
    #[must_use]
    pub fn with_texture(self, texture: Vec<u8>) -> Self {
        Self { texture, ..self }
    }

    /// Gives the first player this name, which changes nothing that is simulated.
    #[must_use]
    pub fn with_name(mut self, name: &str) -> Self {
        let name = crate::clean_name(name);
        let players = [&mut self.first, &mut self.last]
            .into_iter()
            .flatten()
            .filter_map(|state| state.players.first_mut());
        let entrant = self.setup.as_mut().and_then(|setup| setup.entrants.first_mut());
        for own in players.map(|player| &mut player.name).chain(entrant.map(|entrant| &mut entrant.name)) {
            own.clone_from(&name);
        }
        self
    }

    /// Only what it takes to [simulate it again](Self::simulate) on the same stage: a few kilobytes.
    #[must_use]
    pub fn commands_only(&self) -> Self {
        let Self { simulation, ticks, trace, .. } = *self;
        Self {
            simulation,
            setup: self.setup.clone(),
            commands: self.commands.clone(),
            ticks,
            trace,
            ..Self::default()
        }
    }

    /// Plays the commands on `prepared`, and returns the whole recording without a texture. It is an error if the
    /// balls do not roll exactly as they did.
    pub fn simulate(&self, prepared: Arc<PreparedStage>) -> Result<Self, Error> {
        let mut again = Recorder::new(prepared, self.setup.as_ref().ok_or(Error::Setup)?)?;
        let mut commands = self.commands.as_slice();
        for tick in 0..self.ticks.min(MAX_TICKS) {
            let _ = again.step(take_due(&mut commands, tick))?;
        }
        let again = again.recording();
        let problem = "it was played on another stage, or by another version of the game";
        if again.trace == self.trace { Ok(again) } else { Err(Error::DamagedRecording(problem.into())) }
    }

    /// Prepares the stage that was played.
    pub fn prepare_stage(&self) -> Result<PreparedStage, Error> {
        PreparedStage::from_json(&self.stage)
    }

    /// Simulates the commands again, and compares every effect and every bit of every ball's path.
    pub fn verify(&self) -> Result<Verdict, Error> {
        self.check()?;
        if self.simulation != SIMULATION_VERSION {
            return Ok(Verdict::Unverified);
        }
        let mut again =
            Recorder::new(Arc::new(self.prepare_stage()?), self.setup.as_ref().ok_or(Error::Setup)?)?;
        let mut commands = self.commands.as_slice();
        for tick in 0..self.ticks {
            let _ = again.step(take_due(&mut commands, tick))?;
            // Stops at once, so that a false recording cannot keep it busy for hours.
            if again.game.tick() == tick || Some(&again.last_frame) != self.motion.get(again.frames - 1) {
                break;
            }
        }
        let again = again.recording();
        let effects =
            self.moments.iter().zip(&again.moments).find(|(a, b)| a != b).map(|(a, b)| a.tick.min(b.tick));
        let frame = self.motion.iter().zip(&again.motion).position(|(a, b)| a != b);
        let first_difference =
            effects.into_iter().chain(frame.map(|frame| frame as u32 * TICKS_PER_FRAME)).min();
        let is_same = (again.ticks, again.trace, again.moments.len())
            == (self.ticks, self.trace, self.moments.len())
            && (&again.first, &again.last, again.motion.len())
                == (&self.first, &self.last, self.motion.len());
        Ok(first_difference
            .or((!is_same).then_some(again.ticks))
            .map_or(Verdict::Confirmed, Verdict::Diverged))
    }

    fn check(&self) -> Result<(), Error> {
        let has_players = |state: &Option<crate::State>| {
            state.as_ref().is_some_and(|state| (1..=crate::MAX_PLAYERS).contains(&state.players.len()))
        };
        let problem = if self.ticks > MAX_TICKS || self.motion.len() as u32 > MAX_TICKS / TICKS_PER_FRAME + 2
        {
            "a stage lasts over two hours"
        } else if !has_players(&self.first) || !has_players(&self.last) || self.motion.is_empty() {
            "a stage has no players"
        } else if self.motion.len() as u32 <= self.ticks / TICKS_PER_FRAME {
            "a stage lasts longer than its motion"
        } else {
            return Ok(());
        };
        Err(Error::DamagedRecording(problem.into()))
    }
}
