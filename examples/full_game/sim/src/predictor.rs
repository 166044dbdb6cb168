//! A player's own ball, without the network's delay.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use glam::{Quat, Vec3};
use wwm_netproto::{Body, Motion};
use wwm_physics::BallState;

use crate::arena::Arena;
use crate::{Command, Course, Error, Feedback, Phase, State, TICK_RATE, Trip};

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
    arena: Arena,
    player: usize,
    trips: Vec<Trip>,
    /// The tick to show, which has a fraction.
    clock: f32,
    /// The tick that the arena is at.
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
    pub(crate) fn new(course: Arc<Course>, state: &State, player: usize) -> Result<Self, Error> {
        let trips = course.first_trips();
        let arena = Arena::new(course, state.mode(), 1, &trips)?;
        Ok(Self {
            arena,
            player,
            trips,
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
        let before = (self.tick, self.arena.balls[0].state.position);
        if state.lifts.len() == self.trips.len() {
            self.trips.clone_from(&state.lifts);
        }
        let spin = <[f32; 3]>::try_from(feedback.spin.as_slice()).unwrap_or_default();
        let rotation = Quat::from_array(body.rotation).normalize();
        let ball = BallState::at(body.position.into())
            .with_rotation(rotation)
            .with_velocity(body.velocity.into())
            .with_spin(spin.into());
        self.arena.rewind(motion.tick, &self.trips, ball, feedback.island as usize)?;
        self.arena.steer(0, Command { jump: false, ..applied })?;
        if matches!(own.phase(), Phase::Rolling | Phase::Lost) {
            self.arena.release(0)?;
        }
        (self.tick, self.confirmed) = (motion.tick, motion.tick);
        self.play_to(state, before.0)?;
        self.offset += before.1 - self.arena.balls[0].state.position;
        if self.offset.length() > SNAP_DISTANCE || own.phase() == Phase::Forming {
            self.offset = Vec3::ZERO;
        }
        Ok(())
    }

    /// Moves on by `seconds`, and puts the own ball and the lifts into `motion`.
    pub(crate) fn advance(&mut self, state: &State, seconds: f32, motion: &mut Motion) -> Result<(), Error> {
        self.clock =
            (self.clock + seconds * TICK_RATE as f32).min(self.confirmed.saturating_add(MAX_AHEAD) as f32);
        self.play_to(state, self.clock.ceil() as u32)?;
        self.offset /= 1.0 + CORRECTION_RATE * seconds;
        let ball = self.arena.balls[0].state;
        let early = (self.tick as f32 - self.clock).clamp(0.0, 1.0) / TICK_RATE as f32;
        let position = ball.position + self.offset - ball.velocity.with_y(0.0) * early;
        if let Some(body) = motion.bodies.get_mut(self.player) {
            *body = Body {
                position: position.into(),
                velocity: ball.velocity.into(),
                rotation: ball.rotation.into(),
            };
        }
        let heights =
            self.arena.course.lifts.iter().zip(&self.trips).map(|(lift, trip)| trip.height(lift, self.tick));
        motion.values.iter_mut().zip(heights).for_each(|(value, height)| *value = height);
        motion.tick = self.tick;
        Ok(())
    }

    /// The lifts' trips, as predicted.
    pub(crate) fn trips(&self) -> &[Trip] {
        &self.trips
    }

    fn play_to(&mut self, state: &State, tick: u32) -> Result<(), Error> {
        let is_at_start = state.players.get(self.player).is_some_and(|own| own.phase() == Phase::Forming);
        while self.tick < tick.min(self.confirmed.saturating_add(MAX_AHEAD)) {
            if self.tick == state.start && is_at_start && self.arena.balls[0].id.is_none() {
                self.arena.release(0)?;
            }
            // A command that is late takes effect as soon as it can.
            for command in
                self.commands.iter().filter(|command| command.tick.max(self.confirmed) == self.tick)
            {
                self.arena.steer(0, *command)?;
            }
            for (lift, trip) in self.trips.iter_mut().enumerate() {
                if self.arena.is_boarded(lift, trip, self.tick) {
                    *trip = Trip { up: !trip.up, began: Some(self.tick) };
                }
            }
            self.arena.step(self.tick, &self.trips)?;
            self.tick += 1;
        }
        Ok(())
    }
}
