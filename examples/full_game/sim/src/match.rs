use std::sync::Arc;

use glam::Vec3;
use wwm_maze_core::Difficulty;
use wwm_maze_core::rules::{self, Loss, Rules};
use wwm_netproto::{Body, Effect, Effects, Motion};
use wwm_physics::{BallState, Crossing, Ghost, Ghosts};

use crate::EffectKind as Kind;
use crate::element::lift;
use crate::prepared_stage::BALL_RADIUS;
use crate::simulation::{Simulation, Trigger};
use crate::{
    Command, Error, Feedback, MAX_PLAYERS, Mode, Phase, Player, PreparedStage, Setup, State, TICK_RATE,
};

/// No fall takes this long, so a ball without ground for so long is stuck, and restarts for free.
const STUCK_TICKS: u32 = 5 * TICK_RATE;
/// A shorter flight is a bump, which spectators need not hear of.
const FLIGHT_TICKS: u32 = 8;
const GOAL_RADIUS: f32 = 0.9;
const GOAL_HEIGHT: f32 = 3.0;

impl PreparedStage {
    /// The ticks from losing a ball to its restart. Beyond classic, falls are common and so must be cheap.
    fn lost_ticks(&self) -> u32 {
        if self.stage().difficulty == Difficulty::Classic { TICK_RATE * 5 / 4 } else { TICK_RATE * 3 / 5 }
    }

    /// The ticks from a restart until the ball rolls.
    pub fn forming_ticks(&self) -> u32 {
        if self.stage().difficulty == Difficulty::Classic { TICK_RATE * 3 / 4 } else { TICK_RATE * 2 / 5 }
    }
}

/// One to eight players on one stage. Everything that happens in it follows from its setup and commands.
#[derive(Debug)]
pub struct Match {
    simulation: Simulation,
    rules: Rules,
    state: State,
    tick: u32,
    /// For each player, the tick at which their forming or lost phase is over.
    phase_ends: Vec<u32>,
    effects: Effects,
}

impl Match {
    /// A match whose balls stand at the start.
    pub fn new(prepared: Arc<PreparedStage>, setup: &Setup) -> Result<Self, Error> {
        if !(1..=MAX_PLAYERS).contains(&setup.entrants.len()) || setup.lead_in > 60 * TICK_RATE {
            return Err(Error::Setup);
        }
        let stage = prepared.stage();
        let rules = setup.mode().rules().for_stage(stage.difficulty, stage.time_limit);
        let players = setup.entrants.iter().map(|entrant| Player {
            name: entrant.name.clone(),
            number: entrant.number,
            score: entrant.score,
            spare_balls: entrant.spare_balls.min(rules.spare_balls.unwrap_or(0)),
            ..Player::default()
        });
        let state = State {
            stage: prepared.identity,
            mode: setup.mode().into(),
            players: players.collect(),
            lifts: lift::first_trips(&prepared),
            small_taken: vec![false; stage.small_item_floors().count()],
            large_taken: vec![false; stage.large_items.len()],
            start: setup.lead_in,
            deadline: rules.stage_seconds.map(|seconds| setup.lead_in + seconds * TICK_RATE),
            end: None,
            difficulty: stage.difficulty as u32,
            time_limit: stage.time_limit,
            tiles: vec![0; prepared.tiles().len()],
        };
        let mut simulation = Simulation::new(prepared, &state)?;
        let shared = &simulation.prepared.triggers[usize::from(setup.mode() == Mode::Race)];
        if let Some(triggers) = shared.get() {
            simulation.triggers.clone_from(triggers);
        } else {
            add_triggers(&mut simulation.triggers, &simulation.prepared, setup.mode())?;
            simulation.triggers.update([])?; // builds the tree, so that clones share it
            shared.get_or_init(|| simulation.triggers.clone());
        }
        Ok(Self {
            simulation,
            phase_ends: vec![setup.lead_in; state.players.len()],
            rules,
            state,
            tick: 0,
            effects: Effects::new(),
        })
    }

    /// The stage being played.
    pub fn prepared_stage(&self) -> &Arc<PreparedStage> {
        &self.simulation.prepared
    }

    /// How many ticks have been played.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// Everything about the match that is not motion.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Writes the balls as bodies, and the elements' numbers, such as the lifts' heights, as values.
    pub fn write_motion(&self, motion: &mut Motion) {
        motion.tick = self.tick;
        motion.bodies.clear();
        motion.bodies.extend(self.simulation.balls.iter().map(|ball| Body {
            position: ball.state.position.into(),
            velocity: ball.state.velocity.into(),
            rotation: ball.state.rotation.into(),
        }));
        self.simulation.write_values(self.tick, &self.state, &mut motion.values);
    }

    /// What `player` needs, besides state and motion, to predict their ball.
    pub fn feedback(&self, player: usize) -> Option<Feedback> {
        let ball = self.simulation.balls.get(player)?;
        let spin = ball.state.spin.to_array().into();
        Some(Feedback {
            applied: Some(ball.command),
            spin,
            island: ball.last_seen.island as u32,
            is_in_play: Some(ball.id.is_some()),
            flight_ticks: self.simulation.flights[player],
        })
    }

    /// Applies `commands` in order, plays one tick, and returns what happened. Commands for players who
    /// do not exist are passed over. A match that has ended stays as it is.
    pub fn step(&mut self, commands: &[Command]) -> Result<Effects, Error> {
        if self.state.end.is_some() {
            return Ok(Effects::new());
        }
        self.count_down();
        for player in 0..self.state.players.len() {
            self.end_phase_if_due(player)?;
        }
        for command in commands {
            self.apply_command(command)?;
        }
        self.simulation.step(self.tick, &mut self.state, &mut self.effects)?;
        self.tick += 1;
        self.report_contacts()?;
        self.handle_crossings()?;
        self.watch_for_falls()?;
        self.watch_clock()?;
        if !self.state.players.iter().any(Player::is_playing) {
            self.emit(Effect::new(Kind::Ended).with_value(self.tick as i32));
        }
        Ok(std::mem::take(&mut self.effects))
    }

    /// The state changes only through effects, so that clients can follow it.
    fn emit(&mut self, effect: Effect) {
        self.state.apply(&effect);
        self.effects.push(effect);
    }

    fn count_down(&mut self) {
        match self.state.start.checked_sub(self.tick) {
            Some(0) => self.emit(Effect::new(Kind::Started)),
            Some(left) if left % TICK_RATE == 0 => {
                self.emit(Effect::new(Kind::Countdown).with_value((left / TICK_RATE) as i32));
            }
            _ => {}
        }
    }

    fn apply_command(&mut self, command: &Command) -> Result<(), Error> {
        let player = command.player as usize;
        let Some(own) = self.state.players.get(player).filter(|own| own.is_playing()) else { return Ok(()) };
        if own.power != command.power {
            self.emit(of(player, Kind::PowerChanged).with_value(command.power.into()));
        }
        self.simulation.steer(player, *command)?;
        if command.retire { self.drop_out(player) } else { Ok(()) }
    }

    fn end_phase_if_due(&mut self, player: usize) -> Result<(), Error> {
        let own = &self.state.players[player];
        match own.phase() {
            Phase::Forming if self.tick >= self.phase_ends[player] => {
                self.emit(of(player, Kind::Released));
                self.simulation.release(player)
            }
            Phase::Lost if self.tick >= self.phase_ends[player] => match self.rules.loss(own.spare_balls) {
                Loss::GameOver => self.drop_out(player),
                Loss::Free => self.restart(player),
                Loss::SpareBall => {
                    self.emit(of(player, Kind::SpareBallsChanged).with_value(-1));
                    self.restart(player)
                }
            },
            _ => Ok(()),
        }
    }

    fn restart(&mut self, player: usize) -> Result<(), Error> {
        self.simulation.freeze(player)?;
        let stage = self.prepared_stage().stage();
        let seen = self.simulation.balls[player].last_seen;
        let spot = rules::restart_point(stage, seen.island, seen.at)
            .map_or(stage.start, |index| stage.restarts[index]);
        self.simulation.balls[player].state.position.y = self.prepared_stage().fall_height; // not in its own way
        self.simulation.balls[player].state = BallState::at(self.simulation.free_place(spot)?);
        self.phase_ends[player] = self.tick + self.prepared_stage().forming_ticks();
        self.emit(of(player, Kind::Restarted));
        if self.state.ticks_left(self.tick) == Some(0)
            && let Some(seconds) = self.rules.stage_seconds
        {
            self.set_deadline(self.phase_ends[player] + seconds * TICK_RATE);
        }
        Ok(())
    }

    fn drop_out(&mut self, player: usize) -> Result<(), Error> {
        self.emit(of(player, Kind::Out));
        self.simulation.freeze(player)
    }

    fn set_deadline(&mut self, tick: u32) {
        self.emit(Effect::new(Kind::DeadlineSet).with_value(tick as i32));
    }

    fn report_contacts(&mut self) -> Result<(), Error> {
        for player in 0..self.simulation.balls.len() {
            let ball = &self.simulation.balls[player];
            let jumped = ball.id.map_or(Ok(false), |id| self.simulation.world.jumped(id))?;
            let was_grounded = self.state.players[player].grounded;
            let patience = if was_grounded && !jumped { FLIGHT_TICKS } else { 0 };
            let is_grounded = ball.id.is_some() && ball.ticks_in_air <= patience;
            if jumped {
                self.emit(of(player, Kind::Jumped));
            }
            if is_grounded != was_grounded {
                self.emit(of(player, Kind::GroundChanged).with_value(is_grounded.into()));
            }
        }
        for index in 0..self.simulation.world.contacts().len() {
            let contact = self.simulation.world.contacts()[index];
            if let Some(player) = self.simulation.player_of(contact.ball) {
                let knock = of(player, Kind::Knocked).with_value((contact.speed * 10.0) as i32);
                self.emit(knock.with_subtype(self.simulation.obstacle(contact.other).into()));
            }
        }
        Ok(())
    }

    fn handle_crossings(&mut self) -> Result<(), Error> {
        for event in self.simulation.crossings.clone() {
            let Some(player) = self.simulation.player_of(event.mover) else { continue };
            let at = |kind, index: usize| of(player, kind).with_place(index as i32);
            match (event.tag, event.crossing) {
                (Trigger::SmallItem(index), _) => {
                    self.award(player, at(Kind::SmallItemTaken, index), self.rules.small_item)
                }
                (Trigger::LargeItem(index), _) => {
                    self.award(player, at(Kind::LargeItemTaken, index), self.rules.large_item)
                }
                (Trigger::Portal(index), Crossing::Enter) => self.emit(at(Kind::PortalEntered, index)),
                (Trigger::Portal(index), Crossing::Leave) => self.emit(at(Kind::PortalLeft, index)),
                (Trigger::Goal, Crossing::Enter) => self.finish(player)?,
                (Trigger::Goal, Crossing::Leave) | (Trigger::Element(_), _) => {}
            }
        }
        Ok(())
    }

    fn award(&mut self, player: usize, effect: Effect, points: u32) {
        let own = &self.state.players[player];
        let extra = self.rules.extra_balls(own.score, own.spare_balls, points);
        self.emit(effect.with_value(points as i32));
        if extra > 0 {
            self.emit(of(player, Kind::SpareBallsChanged).with_value(extra as i32));
        }
    }

    fn finish(&mut self, player: usize) -> Result<(), Error> {
        self.emit(of(player, Kind::Goal).with_value((self.tick - self.state.start) as i32));
        let left = self.state.ticks_left(self.tick).unwrap_or(0);
        if !self.state.players[player].timed_out && left > 0 {
            self.award(player, of(player, Kind::TimeBonus), self.rules.time_bonus(left, TICK_RATE));
        }
        let chase = self.rules.chase_seconds * TICK_RATE;
        if left > chase && self.state.players.iter().any(Player::is_playing) {
            self.set_deadline(self.tick + chase);
        }
        self.simulation.freeze(player)
    }

    fn watch_for_falls(&mut self) -> Result<(), Error> {
        for player in 0..self.simulation.balls.len() {
            let ball = &self.simulation.balls[player];
            if self.state.players[player].phase() != Phase::Rolling {
                continue;
            }
            if ball.state.position.y < self.prepared_stage().fall_height {
                self.lose(player, Kind::Fell);
            } else if ball.ticks_in_air > STUCK_TICKS {
                self.restart(player)?;
            }
        }
        Ok(())
    }

    fn watch_clock(&mut self) -> Result<(), Error> {
        let left = self.state.ticks_left(self.tick);
        if left == Some(self.rules.warning_seconds * TICK_RATE) {
            self.emit(Effect::new(Kind::TimeWarning));
        }
        for player in (0..self.state.players.len()).filter(|_| left == Some(0)) {
            let own = &self.state.players[player];
            let ends_here = self.state.mode() == Mode::Race;
            // A ball that is already lost costs one spare, not two; its restart refills the clock.
            if own.is_playing() && (ends_here || !own.timed_out || own.phase() != Phase::Lost) {
                self.lose(player, Kind::TimeUp);
                if ends_here { self.drop_out(player)? } else { self.simulation.freeze(player)? }
            }
        }
        Ok(())
    }

    fn lose(&mut self, player: usize, cause: Kind) {
        self.phase_ends[player] = self.tick + self.prepared_stage().lost_ticks();
        self.emit(of(player, cause));
    }
}

fn of(player: usize, kind: Kind) -> Effect {
    Effect::new(kind).with_target(player as i32)
}

fn add_triggers(ghosts: &mut Ghosts<Trigger>, prepared: &PreparedStage, mode: Mode) -> Result<(), Error> {
    let stage = prepared.stage();
    let small = stage.small_item_floors().zip((0..).map(Trigger::SmallItem));
    let large = stage.large_items.iter().map(|&spot| stage.floor_at(spot)).zip((0..).map(Trigger::LargeItem));
    for (floor, trigger) in small.chain(large) {
        // With the ball's own radius, an item is taken within one diameter.
        ghosts.add(Ghost::sphere(floor + Vec3::Y * BALL_RADIUS, BALL_RADIUS, trigger).one_shot())?;
    }
    for (index, portal) in stage.portals.iter().enumerate().filter(|_| mode != Mode::Race) {
        ghosts.add(Ghost::sphere(prepared.ball_at(portal.spot()), BALL_RADIUS, Trigger::Portal(index)))?;
    }
    let beam = stage.floor_at(stage.goal) + Vec3::Y * (GOAL_HEIGHT / 2.0);
    ghosts.add(Ghost::cylinder(beam, GOAL_HEIGHT, GOAL_RADIUS, Trigger::Goal))?;
    Ok(())
}
