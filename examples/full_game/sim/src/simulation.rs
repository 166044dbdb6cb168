//! The moving parts of a match: balls, elements and triggers. It knows no scores, so a client can run it to predict.

use std::sync::Arc;

use glam::Vec3;
use wwm_maze_core::{Spot, Stage};
use wwm_netproto::Effects;
use wwm_physics::{BallId, BallOptions, BallState, Body, GhostEvent, Ghosts, SurfaceId, Sweep, World};

use crate::element::{self, Element, Step, spring};
use crate::prepared_stage::BALL_RADIUS;
use crate::{Command, Error, Obstacle, PreparedStage, State};

/// Any contact that faces upward at all is ground, so a ball that sits between two rails can jump out.
const BALL: BallOptions = BallOptions::DEFAULT.with_max_slope(85_f32.to_radians()).with_min_impact_speed(1.5);

#[derive(Clone, Debug)]
pub(crate) struct Ball {
    /// Present while the ball is in the world.
    pub id: Option<BallId>,
    pub state: BallState,
    pub command: Command,
    /// Where it last rolled on an island.
    pub last_seen: Spot,
    /// The tick at which it did.
    pub ashore_at: u32,
    pub ticks_in_air: u32,
}

/// What a ball has rolled into, with its index in the stage.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Trigger {
    Element(usize),
    SmallItem(usize),
    LargeItem(usize),
    Portal(usize),
    Goal,
}

#[derive(Debug)]
pub(crate) struct Simulation {
    pub prepared: Arc<PreparedStage>,
    pub world: World,
    pub balls: Vec<Ball>,
    /// For each player, the ticks that are left of a spring's throw.
    pub flights: Vec<u32>,
    /// The elements' triggers, and any that the owner adds.
    pub triggers: Ghosts<Trigger>,
    /// The last step's crossings of those that the owner added.
    pub crossings: Vec<GhostEvent<Trigger, BallId>>,
    pub is_predicted: bool,
    elements: Vec<Box<dyn Element>>,
    fences: Vec<SurfaceId>,
}

impl Simulation {
    /// The players' balls stand at the start, out of play.
    pub(crate) fn new(prepared: Arc<PreparedStage>, state: &State) -> Result<Self, Error> {
        let (mut world, fences) = prepared.static_world(state.mode())?;
        let elements = element::create_all(&prepared, state, &mut world)?;
        let mut simulation = Self {
            prepared,
            world,
            balls: Vec::new(),
            flights: vec![0; state.players.len()],
            triggers: Ghosts::new(),
            crossings: Vec::new(),
            is_predicted: false,
            elements: Vec::new(),
            fences,
        };
        for element in elements {
            simulation.add_element(element)?;
        }
        let start = simulation.prepared.stage().start;
        for _ in state.players.iter().take(crate::MAX_PLAYERS) {
            let state = BallState::at(simulation.free_place(start)?);
            simulation.balls.push(Ball {
                id: None,
                state,
                command: Command::default(),
                last_seen: start,
                ashore_at: 0,
                ticks_in_air: 0,
            });
        }
        Ok(simulation)
    }

    fn add_element(&mut self, element: Box<dyn Element>) -> Result<(), Error> {
        for trigger in element.triggers(Trigger::Element(self.elements.len())) {
            self.triggers.add(trigger)?;
        }
        self.elements.push(element);
        Ok(())
    }

    /// The place nearest to `spot`, on its island, where no other ball is. On a full island it is in the air.
    pub(crate) fn free_place(&self, spot: Spot) -> Result<Vec3, Error> {
        const SPACING: f32 = 2.3 * BALL_RADIUS;
        let centre = self.prepared.ball_at(spot);
        let is_vacant =
            |place: Vec3| self.balls.iter().all(|ball| ball.state.position.distance(place) > 0.95 * SPACING);
        let rings = (0..=3_u32).flat_map(|ring| (0..(6 * ring).max(1)).map(move |step| (ring, step)));
        for (ring, step) in rings {
            let (sin, cos) = libm::sincosf(step as f32 * std::f32::consts::TAU / (6 * ring).max(1) as f32);
            let place = centre + Vec3::new(cos, 0.0, sin) * (ring as f32 * SPACING);
            let raised = Vec3::Y * 0.05;
            if is_vacant(place)
                && self.prepared.navigator.spot_at(place).is_some_and(|there| there.island == spot.island)
                && self.world.cast_sphere(centre + raised, place + raised, BALL_RADIUS)?.is_none()
            {
                return Ok(place);
            }
        }
        let mut above = (1..).map(|level| centre + Vec3::new(0.01, SPACING, 0.0) * level as f32);
        Ok(above.find(|&place| is_vacant(place)).unwrap_or(centre))
    }

    /// Puts a player's ball into play where it stands.
    pub(crate) fn release(&mut self, player: usize) -> Result<(), Error> {
        let ball = &mut self.balls[player];
        let id = self.world.add_ball(ball.state.position, BALL)?;
        ball.id = Some(id);
        ball.ticks_in_air = 0;
        Ok(self.world.set_ball(id, ball.state)?)
    }

    /// Takes a player's ball out of play, and leaves it standing where it is.
    pub(crate) fn freeze(&mut self, player: usize) -> Result<(), Error> {
        self.flights[player] = 0;
        let ball = &mut self.balls[player];
        ball.state = ball.state.with_velocity(Vec3::ZERO).with_spin(Vec3::ZERO);
        if let Some(id) = ball.id.take() {
            self.world.remove_ball(id)?;
        }
        Ok(())
    }

    pub(crate) fn steer(&mut self, player: usize, command: Command) -> Result<(), Error> {
        let ball = &mut self.balls[player];
        ball.command = command;
        if let Some(id) = ball.id
            && command.jump
        {
            self.world.jump(id)?;
        }
        Ok(())
    }

    /// Goes back to `tick`, when `player`'s ball was as given.
    pub(crate) fn rewind(
        &mut self,
        tick: u32,
        state: &State,
        player: usize,
        ball: Ball,
        is_in_play: bool,
    ) -> Result<(), Error> {
        self.freeze(player)?;
        for element in &self.elements {
            element.rewind(tick, state, &mut self.world)?;
        }
        self.world.step();
        self.balls[player] = ball;
        if is_in_play {
            self.release(player)?;
        }
        // The ball has already entered the triggers that it stands in, and must not do so again.
        let Ball { id, state: BallState { position, .. }, .. } = self.balls[player];
        self.triggers.update(id.map(|id| Sweep::new(id, position, position, BALL_RADIUS)))?;
        Ok(())
    }

    /// Replaces `values` by the numbers that the elements are drawn by at `tick`.
    pub(crate) fn write_values(&self, tick: u32, state: &State, values: &mut Vec<f32>) {
        values.clear();
        for element in &self.elements {
            element.write_motion(tick, state, values);
        }
        if self.prepared.stage().format > Stage::FORMAT {
            values.push(state.clock(tick));
        }
    }

    /// Advances from `tick` to the next. What the elements do is applied to `state` and added to `effects`.
    pub(crate) fn step(&mut self, tick: u32, state: &mut State, effects: &mut Effects) -> Result<(), Error> {
        let Self { world, balls, flights, is_predicted, .. } = self;
        let mut step = Step { tick, world, balls, flights, is_predicted: *is_predicted, state, effects };
        for element in &self.elements {
            element.before_physics(&mut step)?;
        }
        for (ball, &flight) in step.balls.iter().zip(&*step.flights) {
            if let Some(id) = ball.id {
                let control = ball.command.control();
                let control = if flight > 0 { spring::in_flight(control) } else { control };
                step.world.set_control(id, control)?;
            }
        }
        step.world.step();
        self.crossings.clear();
        for event in self.triggers.update(step.world.sweeps())? {
            match (event.tag, step.balls.iter().position(|ball| ball.id == Some(event.mover))) {
                (Trigger::Element(index), Some(player)) => {
                    self.elements[index].on_trigger(&mut step, player, event.crossing)?
                }
                _ => self.crossings.push(*event),
            }
        }
        for (ball, flight) in self.balls.iter_mut().zip(&mut self.flights) {
            let Some(id) = ball.id else { continue };
            ball.state = self.world.ball(id)?;
            ball.ticks_in_air = if self.world.ground(id)?.is_some() { 0 } else { ball.ticks_in_air + 1 };
            let has_landed = ball.ticks_in_air == 0 && ball.state.velocity.y < spring::LEAST_LAUNCH;
            *flight = if has_landed { 0 } else { flight.saturating_sub(1) };
            if ball.ticks_in_air == 0
                && let Some(spot) = self.prepared.navigator.spot_at(ball.state.position)
                && (self.prepared.ball_at(spot).y - ball.state.position.y).abs() < BALL_RADIUS
            {
                ball.last_seen = spot;
                ball.ashore_at = tick;
            }
        }
        Ok(())
    }

    pub(crate) fn player_of(&self, id: BallId) -> Option<usize> {
        self.balls.iter().position(|ball| ball.id == Some(id))
    }

    pub(crate) fn obstacle(&self, body: Body) -> Obstacle {
        match body {
            Body::Surface(surface) if self.fences.contains(&surface) => Obstacle::Rail,
            Body::Ball(_) => Obstacle::Ball,
            _ => Obstacle::Floor,
        }
    }
}

#[cfg(test)]
mod tests {
    use wwm_netproto::Effect;
    use wwm_physics::{Crossing, Ghost};

    use super::*;
    use crate::{EffectKind, Match, Mode, Recording, Setup};

    /// Throws a ball up as it rolls in.
    #[derive(Debug)]
    struct Spring(Vec3);

    impl Element for Spring {
        fn triggers(&self, tag: Trigger) -> Vec<Ghost<Trigger>> {
            vec![Ghost::sphere(self.0, 1.0, tag)]
        }

        fn on_trigger(&self, step: &mut Step<'_>, player: usize, crossing: Crossing) -> Result<(), Error> {
            if let (Some(id), Crossing::Enter) = (step.balls[player].id, crossing) {
                step.world.set_ball(id, step.world.ball(id)?.with_velocity(Vec3::Y * 9.0))?;
                step.emit(Effect::new(EffectKind::Jumped));
            }
            Ok(())
        }
    }

    #[test]
    fn a_trigger_acts_in_the_shared_step_and_not_again_after_a_rewind() {
        let recording = Recording::from_file(include_bytes!("../tests/samples/recording-1.wwmrec")).unwrap();
        let prepared = Arc::new(recording.takes[0].prepare_stage().unwrap());
        let mut state =
            Match::new(Arc::clone(&prepared), &Setup::new(Mode::Solo, [""])).unwrap().state().clone();
        let mut simulation = Simulation::new(prepared, &state).unwrap();
        simulation.add_element(Box::new(Spring(simulation.balls[0].state.position))).unwrap();
        simulation.release(0).unwrap();
        let mut effects = Effects::new();
        simulation.step(0, &mut state, &mut effects).unwrap();
        let thrown = Ball { id: None, ..simulation.balls[0].clone() };
        assert_eq!((thrown.state.velocity.y, effects.len()), (9.0, 1));

        simulation.rewind(1, &state, 0, thrown, true).unwrap();
        simulation.step(1, &mut state, &mut effects).unwrap();
        assert!(simulation.balls[0].state.velocity.y < 9.0 && effects.len() == 1);
    }
}
