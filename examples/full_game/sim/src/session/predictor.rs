//! A player's own ball, without the network's delay.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use glam::{Quat, Vec3};
use wwm_maze_core::Spot;
use wwm_netproto::{Body, Effects, Motion};
use wwm_physics::BallState;

use crate::simulation::{Ball, Simulation};
use crate::{Command, Error, Feedback, Phase, PreparedStage, State, TICK_RATE};

/// The ticks by which commands aim to arrive early, against jitter.
const MARGIN: f32 = 5.0;
/// Prediction stops this far beyond the server's latest word, as when the link is down.
const MAX_AHEAD: u32 = TICK_RATE;
/// The rate, per second, at which a correction fades in.
const CORRECTION_RATE: f32 = 9.0;
/// A greater error is not a correction but a restart.
const SNAP_DISTANCE: f32 = 4.0;

/// Runs the match's own physics ahead of the server, by as long as a command takes to get there. With each frame
/// from the server it goes back to that frame and plays the commands since then again. It knows no other balls, so
/// a bump arrives as a correction.
#[derive(Debug)]
pub(crate) struct Predictor {
    simulation: Simulation,
    player: usize,
    /// The server's state, with what the elements are predicted to do.
    state: State,
    /// The tick to show, which has a fraction.
    clock: f32,
    /// The tick that the simulation is at.
    tick: u32,
    /// The tick of the server's latest frame.
    confirmed: u32,
    /// Given, but not known to be applied.
    commands: VecDeque<Command>,
    /// What is left to fade of past corrections.
    offset: Vec3,
}

impl Predictor {
    /// Predicts `player`'s ball in the match that has this state.
    pub(crate) fn new(prepared: Arc<PreparedStage>, state: &State, player: usize) -> Result<Self, Error> {
        let mut simulation = Simulation::new(prepared, state)?;
        if player >= simulation.balls.len() {
            return Err(Error::Setup);
        }
        simulation.is_predicted = true;
        Ok(Self {
            simulation,
            player,
            state: state.clone(),
            clock: 0.0,
            tick: 0,
            confirmed: 0,
            commands: VecDeque::new(),
            offset: Vec3::ZERO,
        })
    }

    /// Takes a command that is about to be sent, and returns it with the tick at which it is predicted.
    pub(crate) fn stamp(&mut self, command: Command) -> Command {
        let tick = self.commands.back().map_or(self.tick, |last| self.tick.max(last.tick));
        if self.commands.len() > 8 * TICK_RATE as usize {
            self.commands.pop_front();
        }
        self.commands.push_back(Command { tick, ..command });
        Command { tick, ..command }
    }

    /// Takes the server's newest frame, as it came, with its feedback.
    pub(crate) fn correct(
        &mut self,
        state: &State,
        motion: &Motion,
        feedback: &Feedback,
        round_trip: Duration,
    ) -> Result<(), Error> {
        let (Some(body), Some(own)) = (motion.bodies.get(self.player), state.players.get(self.player)) else {
            return Ok(());
        };
        let wanted = motion.tick as f32 + round_trip.as_secs_f32() * TICK_RATE as f32 + MARGIN;
        let drift = wanted - self.clock;
        // While the ball rolls, the clock changes pace unnoticeably; otherwise it can simply be set.
        self.clock += if drift.abs() > 30.0 || own.phase() == Phase::Forming { drift } else { drift * 0.03 };

        let applied = feedback.applied.unwrap_or_default();
        self.commands.retain(|command| command.tick > applied.tick || command.tick >= motion.tick);
        let predicted_tick = self.tick;
        let before = self.simulation.balls[self.player].clone();
        self.state.clone_from(state);
        let spin = <[f32; 3]>::try_from(feedback.spin.as_slice()).unwrap_or_default();
        let rotation = Quat::from_array(body.rotation).normalize();
        let ball = Ball {
            id: None,
            state: BallState::at(body.position.into())
                .with_rotation(rotation)
                .with_velocity(body.velocity.into())
                .with_spin(spin.into()),
            command: Command { jump: false, ..applied },
            last_seen: Spot { island: feedback.island as usize, ..before.last_seen },
            ashore_at: motion.tick,
            ticks_in_air: 0,
        };
        let is_in_play = matches!(own.phase(), Phase::Rolling | Phase::Lost);
        self.simulation.rewind(motion.tick, state, self.player, ball, is_in_play)?;
        self.tick = motion.tick;
        self.confirmed = motion.tick;
        self.play_to(predicted_tick)?;
        self.offset += before.state.position - self.simulation.balls[self.player].state.position;
        if self.offset.length() > SNAP_DISTANCE || own.phase() == Phase::Forming {
            self.offset = Vec3::ZERO;
        }
        Ok(())
    }

    /// Moves on by `seconds`, and puts the own ball and the elements into `motion`.
    pub(crate) fn advance(&mut self, seconds: f32, motion: &mut Motion) -> Result<(), Error> {
        self.clock =
            (self.clock + seconds * TICK_RATE as f32).min(self.confirmed.saturating_add(MAX_AHEAD) as f32);
        self.play_to(self.clock.ceil() as u32)?;
        self.offset /= 1.0 + CORRECTION_RATE * seconds;
        let ball = self.simulation.balls[self.player].state;
        let early = (self.tick as f32 - self.clock).clamp(0.0, 1.0) / TICK_RATE as f32;
        let position = ball.position + self.offset - ball.velocity.with_y(0.0) * early;
        if let Some(body) = motion.bodies.get_mut(self.player) {
            *body = Body {
                position: position.into(),
                velocity: ball.velocity.into(),
                rotation: ball.rotation.into(),
            };
        }
        self.simulation.write_values(self.tick, &self.state, &mut motion.values);
        motion.tick = self.tick;
        Ok(())
    }

    pub(crate) fn state(&self) -> &State {
        &self.state
    }

    fn play_to(&mut self, tick: u32) -> Result<(), Error> {
        let is_at_start =
            self.state.players.get(self.player).is_some_and(|own| own.phase() == Phase::Forming);
        while self.tick < tick.min(self.confirmed.saturating_add(MAX_AHEAD)) {
            if self.tick == self.state.start && is_at_start && self.simulation.balls[self.player].id.is_none()
            {
                self.simulation.release(self.player)?;
            }
            // A command that is late takes effect as soon as it can.
            for command in
                self.commands.iter().filter(|command| command.tick.max(self.confirmed) == self.tick)
            {
                self.simulation.steer(self.player, *command)?;
            }
            self.simulation.step(self.tick, &mut self.state, &mut Effects::new())?;
            self.tick += 1;
        }
        Ok(())
    }
}
