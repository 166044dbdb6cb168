//! Solves one ball against the planes of a mesh that stands still, to the same bits as rapier.
//!
//! This is projected Gauss-Seidel with soft contacts, and a bounce after the move (Catto, "Solver2D", 2024).
//! rapier's sums are taken in rapier's order, less the terms that a static side makes zero. Several of them only
//! take a point into the ball's frame and back, and cannot be shortened, because each step of the way rounds.

use glam::{Quat, Vec2, Vec3};
use parry3d::mass_properties::MassProperties;
use parry3d::math::Pose;
use parry3d::utils::SdpMatrix3;
use rapier3d::prelude::IntegrationParameters;

use super::balls::Ball;
use super::patches::Load;
use super::planes::Plane;
use crate::BallState;

/// rapier takes the reciprocal of anything smaller to be zero.
const MIN_DIVISOR: f32 = 1.0e-20;

#[derive(Clone, Copy, Debug)]
pub(super) struct MeshContact {
    pub plane: Plane,
    pub friction: f32,
    pub bounce: f32,
    pub belt: Vec3,
}

struct SolverBall {
    pose: Pose,
    radius: f32,
    inverse_mass: f32,
    inverse_inertia: SdpMatrix3<f32>,
    velocity: Vec3,
    spin: Vec3,
}

/// A direction in which a contact holds the ball. An impulse pushes the ball against `direction`.
#[derive(Debug)]
struct Axis {
    direction: Vec3,
    /// The torque of a unit impulse, and the spin that it gives.
    torque: Vec3,
    turn: Vec3,
}

impl Axis {
    fn new(ball: &SolverBall, arm: Vec3, direction: Vec3) -> Self {
        let torque = arm.cross(-direction);
        Self { direction, torque, turn: ball.inverse_inertia.mul_vec(torque) }
    }

    /// The speed that a unit impulse gives the touching point.
    fn response(&self, ball: &SolverBall) -> f32 {
        self.direction.dot(self.direction * ball.inverse_mass) + self.turn.dot(self.torque)
    }

    /// The speed of the touching point against `direction`.
    fn speed(&self, ball: &SolverBall) -> f32 {
        self.torque.dot(ball.spin) - self.direction.dot(ball.velocity)
    }
}

#[derive(Debug)]
struct Constraint {
    normal: Axis,
    mass: f32,
    /// The speed at which the ball may close in, or, if negative, is pushed out.
    allowance: f32,
    /// The share of an impulse that is kept: less than 1 while the two overlap.
    firmness: f32,
    /// The speed with which the ball bounces off, negated.
    rebound: f32,
    impulse: f32,
    tangents: [Axis; 2],
    /// The diagonal of the tangents' response matrix, its other entry, and the reciprocal of its determinant.
    responses: Vec2,
    coupling: f32,
    inverse_determinant: f32,
    slip: Vec2,
    friction: f32,
    friction_impulse: Vec2,
}

/// How an overlap is undone.
struct Softness {
    steps_per_second: f32,
    /// The share of the overlap that is undone in a second.
    rate: f32,
    max_speed: f32,
    firmness: f32,
}

impl Softness {
    fn new(parameters: &IntegrationParameters) -> Self {
        let IntegrationParameters { dt, contact_softness: moving, static_contact_softness: fixed, .. } =
            parameters;
        let blend = |moving: f32, fixed: f32| moving + (fixed - moving);
        Self {
            steps_per_second: parameters.inv_dt(),
            rate: blend(moving.erp_inv_dt(*dt), fixed.erp_inv_dt(*dt)),
            max_speed: parameters.max_corrective_velocity(),
            firmness: blend(moving.cfm_factor(*dt), fixed.cfm_factor(*dt)),
        }
    }
}

impl Constraint {
    fn new(contact: &MeshContact, ball: &SolverBall, softness: &Softness) -> Self {
        let Plane { normal, gap, .. } = contact.plane;
        let Pose { translation: centre, rotation, .. } = ball.pose;
        let inward = -normal;

        let (on_ball, on_mesh) = contact.plane.anchors(centre, ball.radius);
        let on_mesh = on_mesh + normal * ((on_ball - on_mesh).dot(normal) - gap);
        let middle = (on_mesh + on_ball) * 0.5;
        let arm = middle - centre;
        let arm_end = centre + arm;
        let on_ball = rotate(rotation, ball.pose.inverse_transform_point(on_ball)) + centre;
        let carried = rotate(rotation, rotate(rotation.conjugate(), arm_end - centre)) + centre;
        let drift = middle - carried;
        let gap = (on_mesh - on_ball).dot(inward) - (middle - arm_end).dot(inward) + drift.dot(inward);

        let normal = Axis::new(ball, arm, inward);
        let tangents = tangents_of(inward).map(|tangent| Axis::new(ball, arm_end - centre, tangent));
        let responses = Vec2::from(tangents.each_ref().map(|axis| axis.response(ball)));
        let coupling = tangents[0].turn.dot(tangents[1].torque);
        let slip = |axis: &Axis| {
            contact.belt.dot(axis.direction) + drift.dot(axis.direction) * softness.steps_per_second
        };
        Self {
            mass: reciprocal(normal.response(ball)),
            normal,
            allowance: gap.max(0.0) * softness.steps_per_second
                + (gap * softness.rate).clamp(-softness.max_speed, 0.0),
            firmness: if gap <= 0.0 { softness.firmness } else { 1.0 },
            rebound: contact.bounce * -(ball.velocity + ball.spin.cross(arm)).dot(inward),
            impulse: 0.0,
            responses,
            coupling,
            inverse_determinant: reciprocal(responses.x * responses.y - coupling * coupling),
            slip: Vec2::from(tangents.each_ref().map(slip)),
            tangents,
            friction: contact.friction,
            friction_impulse: Vec2::ZERO,
        }
    }

    /// Changes the impulse along the normal, so that the ball closes in at no more than `allowance`.
    fn push(&mut self, ball: &mut SolverBall, allowance: f32, firmness: f32) {
        let impulse = firmness * (self.impulse - self.mass * (self.normal.speed(ball) + allowance)).max(0.0);
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        ball.velocity -= self.normal.direction * ball.inverse_mass * change;
        ball.spin += self.normal.turn * change;
    }

    /// Changes the impulse along the surface, so that the ball slips as little as friction allows.
    fn grip(&mut self, ball: &mut SolverBall) {
        let [first, second] = &self.tangents;
        let slip = Vec2::new(first.speed(ball), second.speed(ball)) + self.slip;
        let stop = Vec2::new(
            self.responses.y * slip.x - self.coupling * slip.y,
            self.responses.x * slip.y - self.coupling * slip.x,
        );
        let wanted = self.friction_impulse - stop * self.inverse_determinant;
        let limit = self.impulse * self.friction;
        let length = wanted.length();
        let impulse = if length > limit { wanted * (limit / length) } else { wanted };
        let change = impulse - std::mem::replace(&mut self.friction_impulse, impulse);
        ball.velocity -= (first.direction * change.x + second.direction * change.y) * ball.inverse_mass;
        ball.spin += first.turn * change.x + second.turn * change.y;
    }
}

#[derive(Debug, Default)]
pub(super) struct BallSolver {
    /// The contacts for the next step, in the order in which they are solved.
    pub contacts: Vec<MeshContact>,
    constraints: Vec<Constraint>,
}

impl BallSolver {
    /// The state after a step that begins in the pose of `state`, with the ball's drive.
    pub(super) fn step(
        &mut self,
        ball: &Ball,
        state: &BallState,
        mass: &MassProperties,
        parameters: &IntegrationParameters,
    ) -> BallState {
        let seconds = parameters.dt;
        let drive = ball.drive;
        let mut ball = SolverBall {
            pose: Pose::from_parts(state.position, state.rotation),
            radius: ball.options.radius,
            inverse_mass: mass.inv_mass,
            // A sphere's is the same every way round, but for rounding.
            inverse_inertia: mass.world_inv_inertia(&state.rotation),
            velocity: drive.velocity,
            spin: drive.spin,
        };
        let softness = Softness::new(parameters);
        self.constraints.clear();
        self.constraints
            .extend(self.contacts.iter().map(|contact| Constraint::new(contact, &ball, &softness)));

        // Adding zero turns -0 into 0, as rapier's sums of forces do. No later sum can then give -0.
        ball.velocity += Vec3::ZERO;
        ball.spin += ball.inverse_inertia.mul_vec(drive.torque + Vec3::ZERO) * seconds;
        for _ in 0..parameters.num_internal_pgs_iterations {
            for constraint in &mut self.constraints {
                constraint.push(&mut ball, constraint.allowance, constraint.firmness);
                constraint.grip(&mut ball);
            }
        }
        let state = moved(state, ball.velocity, ball.spin, seconds);
        for constraint in &mut self.constraints {
            if constraint.rebound < 0.0 && constraint.impulse > 0.0 {
                constraint.push(&mut ball, constraint.rebound, 1.0);
            }
        }
        state.with_velocity(ball.velocity).with_spin(ball.spin)
    }

    /// What each contact bore in the last step.
    pub(super) fn loads(&self) -> impl Iterator<Item = (&Plane, Load)> {
        self.contacts.iter().zip(&self.constraints).map(|(contact, constraint)| {
            let Constraint { tangents: [first, second], friction_impulse, impulse, .. } = constraint;
            let friction = first.direction * friction_impulse.x + second.direction * friction_impulse.y;
            (&contact.plane, Load { normal: *impulse, friction })
        })
    }
}

/// The state of a body after a step at these velocities. The turn is linear, as rapier's is.
pub(super) fn moved(state: &BallState, velocity: Vec3, spin: Vec3, seconds: f32) -> BallState {
    let turn = Quat::from_vec4((spin * (seconds * 0.5)).extend(1.0));
    BallState::at(state.position + velocity * seconds)
        .with_rotation((turn * state.rotation).normalize())
        .with_velocity(velocity)
        .with_spin(spin)
}

fn reciprocal(value: f32) -> f32 {
    if value.abs() < MIN_DIVISOR { 0.0 } else { 1.0 / value }
}

/// rapier's solver rotates by this formula, and glam by one that rounds otherwise.
fn rotate(rotation: Quat, vector: Vec3) -> Vec3 {
    let twice = rotation.xyz().cross(vector) * 2.0;
    twice * rotation.w + rotation.xyz().cross(twice) + vector
}

/// Duff and others, "Building an Orthonormal Basis, Revisited", 2017.
fn tangents_of(normal: Vec3) -> [Vec3; 2] {
    let sign = 1.0_f32.copysign(normal.z);
    let scale = -1.0 / (sign + normal.z);
    let first = Vec3::new(normal.x * normal.y * scale, sign + normal.y * normal.y * scale, -normal.y);
    [first, normal.cross(first)]
}
