//! A player's own ball, without the network's delay.

use std::sync::Arc;
use std::time::Duration;

use glam::Quat;
use wwm_maze_core::Spot;
use wwm_netproto::{Client, Effects, Frame, Motion, RigidBody};
use wwm_physics::BallState;

use crate::simulation::{Ball, Simulation};
use crate::{Command, Error, Feedback, MazeProtocol, Phase, PreparedStage, RoomRequest, State};

/// Runs the match's own physics ahead of the server. It knows no other balls, so a bump arrives as a correction.
#[derive(Debug)]
pub(crate) struct Predictor {
    predictor: wwm_netproto::Predictor<MazeProtocol, Command>,
    own: OwnBall,
    /// What the player holds, with a jump that no tick has taken yet.
    input: Command,
    /// The input of the last tick, for a server that takes only commands.
    last_input: Command,
}

#[derive(Debug)]
struct OwnBall {
    simulation: Simulation,
    player: usize,
    tick: u32,
    /// The server's state, with what the elements are predicted to do.
    state: State,
}

/// The predicted ball, with the server's state to go back to.
struct Rollback<'a> {
    own: &'a mut OwnBall,
    confirmed: &'a State,
}

impl Predictor {
    /// Predicts `player`'s ball in the match that has this state.
    pub(crate) fn new(prepared: Arc<PreparedStage>, state: &State, player: usize) -> Result<Self, Error> {
        let mut simulation = Simulation::new(prepared, state)?;
        if player >= simulation.balls.len() {
            return Err(Error::Setup);
        }
        simulation.is_predicted = true;
        let input = Command::steer(player, None);
        let own = OwnBall { simulation, player, tick: 0, state: state.clone() };
        Ok(Self { predictor: wwm_netproto::Predictor::default(), own, input, last_input: input })
    }

    /// Takes the player's command for the next tick.
    pub(crate) fn steer(&mut self, command: Command) {
        self.input = Command { tick: 0, jump: command.jump || self.input.jump, retire: false, ..command };
    }

    /// Moves on to `now`, sends the input, and writes what to draw into `motion`. A server of release 0.1 takes no
    /// stamped inputs, and is sent commands.
    pub(crate) fn advance(
        &mut self,
        now: Duration,
        client: &mut Client<MazeProtocol>,
        server_takes_inputs: bool,
        confirmed: &State,
        motion: &mut Motion,
    ) -> Result<(), Error> {
        let mut commands = Vec::new();
        let next_input = |tick| {
            // Only changes are sent, so the tick tells a jump from one in the tick before.
            let input = if self.input.jump { Command { tick, ..self.input } } else { self.input };
            self.input.jump = false;
            if !server_takes_inputs && input.differs_from(&self.last_input) {
                commands.push(Command { tick, ..input });
            }
            self.last_input = input;
            input
        };
        let mut rollback = Rollback { own: &mut self.own, confirmed };
        if let Some(frame) = self.predictor.update(now, client, &mut rollback, next_input)? {
            motion.clone_from(frame.motion());
        }
        for command in commands {
            // It fails only while the link is down, when the ball is let go anyway.
            client.send(&RoomRequest::Steer(command).into()).ok();
        }
        Ok(())
    }

    pub(crate) fn state(&self) -> &State {
        &self.own.state
    }
}

impl wwm_netproto::Simulation<MazeProtocol, Command> for Rollback<'_> {
    type Error = Error;

    fn save(&self, frame: &mut Frame) {
        let OwnBall { simulation, player, tick, state } = &*self.own;
        let ball = simulation.balls[*player].state;
        let body = RigidBody::new(*player as u32, ball.position.into());
        frame.insert(body.with_velocity(ball.velocity.into()).with_rotation(ball.rotation.into()));
        simulation.write_values(*tick, state, frame.values_mut());
    }

    fn restore(&mut self, frame: &Frame, feedback: Option<&Feedback>) -> Result<(), Error> {
        let OwnBall { simulation, player, tick, state } = &mut *self.own;
        *tick = frame.tick();
        let (Some(body), Some(own), Some(feedback)) =
            (frame.body(*player as u32), self.confirmed.players.get(*player), feedback)
        else {
            return simulation.freeze(*player);
        };
        state.clone_from(self.confirmed);
        let spin = <[f32; 3]>::try_from(feedback.spin.as_slice()).unwrap_or_default();
        let ball = Ball {
            id: None,
            state: BallState::at(body.position.into())
                .with_rotation(Quat::from_array(body.rotation).normalize())
                .with_velocity(body.velocity.into())
                .with_spin(spin.into()),
            command: Command::default(),
            last_seen: Spot { island: feedback.island as usize, ..simulation.balls[*player].last_seen },
            ashore_at: *tick,
            ticks_in_air: 0,
        };
        // The phase comes with the effects, which can be later than the frame.
        let is_in_play = feedback.is_in_play.unwrap_or(matches!(own.phase(), Phase::Rolling | Phase::Lost));
        simulation.rewind(*tick, state, *player, ball, is_in_play)?;
        simulation.flights[*player] = feedback.flight_ticks;
        Ok(())
    }

    fn step(&mut self, tick: u32, input: &Command) -> Result<(), Error> {
        let OwnBall { simulation, player, state, .. } = &mut *self.own;
        let is_forming = state.players.get(*player).is_some_and(|own| own.phase() == Phase::Forming);
        if tick == state.start && is_forming && simulation.balls[*player].id.is_none() {
            simulation.release(*player)?;
        }
        simulation.steer(*player, *input)?;
        simulation.step(tick, state, &mut Effects::new())?;
        self.own.tick = tick + 1;
        Ok(())
    }
}
