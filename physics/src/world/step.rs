use std::sync::Mutex;

use glam::Vec3;

use super::balls::Drive;
use super::hooks::ContactHooks;
use super::planes::MARGIN;
use super::{Body, World};
use crate::drive::{Footing, damped, resistance, spin_damping, tilted_gravity};
use crate::path::{Outline, Path};

/// A body travels at most this many radii in a step, which bounds the triangles that it must look at.
pub(super) const MAX_TRAVEL: f32 = 20.0;
/// The solver's iterations for balls alone, which have a few contacts each.
const BALL_ITERATIONS: usize = 4;
/// Its iterations when there are props, whose stacks pass a load through many contacts.
const PROP_ITERATIONS: usize = 16;

/// How far ahead one step looks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tolerances {
    /// How far off one body may meet something.
    pub reach: f32,
    /// How far apart two bodies may be, and meet.
    pub pair_reach: f32,
    pub length_unit: f32,
    /// `pair_reach` in units of length, as rapier takes it.
    pub normalized_prediction: f32,
}

impl Tolerances {
    /// `pair_reach` as rapier rounds it.
    pub(super) fn prediction(&self) -> f32 {
        self.normalized_prediction * self.length_unit
    }
}

impl World {
    /// Advances by one step. Once its buffers have grown, this crate allocates nothing here until a ball comes
    /// near another surface, or begins or ceases to touch one.
    pub fn step(&mut self) {
        self.touches.begin_step();
        let obstacle_speed = self.drive_platforms() + self.drive_props();
        let ball_reach = self.drive_balls(obstacle_speed);
        let tolerances = self.tolerances(ball_reach, obstacle_speed);
        let direct = tolerances.filter(|&tolerances| self.begin_direct_step(tolerances).is_some());
        if direct.is_none() {
            self.hand_platforms_to_rapier();
        }
        self.planes.find_all(&self.rapier, &self.surfaces, &mut self.balls, obstacle_speed);
        if direct.and_then(|tolerances| self.finish_direct_step(tolerances)).is_none() {
            self.step_rapier(tolerances);
        }
        self.read_touches();
        self.confine();
        self.answer_touches();
        self.touches.end_step();
    }

    fn step_rapier(&mut self, tolerances: Option<Tolerances>) {
        self.hand_platforms_to_rapier();
        let bodies = &mut self.rapier.edit().bodies;
        for ball in self.balls.iter() {
            let body = &mut bodies[ball.body];
            body.set_linvel(ball.drive.velocity, true);
            body.set_angvel(ball.drive.spin, true);
            body.reset_torques(true);
            body.add_torque(ball.drive.torque, true);
        }
        if let Some(tolerances) = tolerances {
            self.tune_solver(tolerances);
        }
        let hooks = ContactHooks {
            balls: &self.balls,
            props: &self.props,
            surfaces: &self.surfaces,
            planes: &self.planes,
            patches: Mutex::new((&mut self.patches, &mut self.triangle_lists)),
            prediction: self.rapier.integration_parameters.prediction_distance(),
        };
        self.rapier.step(&hooks);
        self.patches.drop_unpaired();
        self.list_solved_contacts();
    }

    /// Gives each ball its drive, and returns how far off any of them may meet something.
    fn drive_balls(&mut self, obstacle_speed: f32) -> f32 {
        let seconds = self.step_seconds();
        let mut reach = 0.0_f32;
        for ball in self.balls.iter_mut() {
            let options = &ball.options;
            let mut state = self.rapier.ball(ball);
            let jump_speed = ball.jump.step(options, seconds);
            if let Some(speed) = jump_speed {
                state.velocity += ball.up * (speed - state.velocity.dot(ball.up)).max(0.0);
            }
            let traction = ball.footing.map_or(1.0, |footing| footing.traction);
            let mut acceleration = tilted_gravity(options, ball.up, ball.control.tilt * traction);
            if !self.fields.is_empty() {
                let to = state.position + state.velocity * seconds;
                let path =
                    Path { from: state.position, to, outline: Outline::Sphere { radius: options.radius } };
                let owner = (Body::Ball(ball.id), ball.attributes);
                acceleration += self.fields.act(owner, &path, state.velocity, seconds, &mut self.touches);
            }
            if ball.force != Vec3::ZERO {
                acceleration += std::mem::take(&mut ball.force) / options.mass;
            }
            let mut torque = ball.control.torque * traction;
            if let Some(support) = &ball.support {
                torque +=
                    resistance(options, &state, support, (acceleration * options.mass, torque), seconds);
            }
            // Damping and gravity go in before the solver, so that the swept path is the real one.
            let belt = ball.footing.map_or(Vec3::ZERO, |Footing { belt, .. }| belt);
            let velocity =
                damped(state.velocity, belt, options.damping * traction * seconds) + acceleration * seconds;
            let velocity = velocity.clamp_length_max(MAX_TRAVEL * options.radius / seconds);
            let spin = state.spin / (1.0 + spin_damping(options, &ball.control) * traction * seconds);
            ball.drive = Drive { velocity, spin, torque };
            reach = reach.max(MARGIN * options.radius + (velocity.length() + obstacle_speed) * seconds);
            ball.from = state.position;
            ball.launch = state.velocity;
            ball.jumped = jump_speed.is_some();
        }
        reach
    }

    /// Fits the tolerances to the bodies, if there are any, so that every contact within their reach is offered.
    /// rapier's own prediction follows only the straight path, and misses a wall that a floor turns a ball into.
    fn tolerances(&self, ball_reach: f32, obstacle_speed: f32) -> Option<Tolerances> {
        let movers = self.balls.len() + self.props.len();
        if movers == 0 {
            return None;
        }
        let ball_radii = self.balls.iter().map(|ball| ball.options.radius);
        let prop_radii = self.props.iter().map(|prop| prop.shape.outer_radius);
        let smallest_radius = ball_radii.chain(prop_radii).fold(f32::MAX, f32::min);
        let has_props = !self.props.is_empty();
        let prop_reach = MARGIN * smallest_radius + obstacle_speed * self.step_seconds();
        let reach = if has_props { ball_reach.max(prop_reach) } else { ball_reach };
        let pair_reach = if movers > 1 { 2.0 * reach } else { reach };
        let length_unit = 2.0 * smallest_radius;
        Some(Tolerances { reach, pair_reach, length_unit, normalized_prediction: pair_reach / length_unit })
    }

    fn tune_solver(&mut self, tolerances: Tolerances) {
        let Tolerances { reach, pair_reach, length_unit, normalized_prediction } = tolerances;
        let has_props = !self.props.is_empty();
        let parameters = &mut self.rapier.edit().integration_parameters;
        parameters.length_unit = length_unit;
        parameters.normalized_prediction_distance = normalized_prediction;
        parameters.num_internal_pgs_iterations = if has_props { PROP_ITERATIONS } else { BALL_ITERATIONS };
        // A stack stands only if the last step's impulses are reused. Balls alone do better without,
        // since a rolling ball changes triangles all the time.
        parameters.warmstart_coefficient = if has_props { 1.0 } else { 0.0 };
        for index in 0..self.balls.len() {
            self.publish_bounds(self.balls[index].collider, reach);
        }
        if has_props {
            for index in 0..self.props.len() {
                if !self.rapier.bodies[self.props[index].body].is_sleeping() {
                    self.publish_bounds(self.props[index].collider, reach);
                }
            }
            self.find_surfaces_near_props(pair_reach);
        }
    }
}
