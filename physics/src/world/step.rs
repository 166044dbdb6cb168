use glam::Vec3;
use rapier3d::prelude::{ContactModificationContext, PhysicsHooks};

use super::balls::{self, Ball, state_of};
use super::planes::{MARGIN, PlaneFinder};
use super::surfaces::{self, Surface};
use super::{Body, World};
use crate::drive::{resistance, spin_damping, tilted_gravity};

/// A ball travels at most this many radii in a step, which bounds the triangles that it must look at.
const MAX_TRAVEL: f32 = 20.0;

impl World {
    /// Advances by one step. Once its buffers have grown, this crate allocates nothing here.
    pub fn step(&mut self) {
        let seconds = self.step_seconds();
        let platform_speed = self.drive_platforms();
        let (mut smallest, mut reach) = (f32::MAX, 0.0_f32);
        self.planes.clear();
        for ball in &mut self.balls {
            let body = &mut self.rapier.bodies[ball.body];
            let (options, mut state) = (ball.options, state_of(body));
            let jump_speed = ball.jump.step(&options, seconds);
            if let Some(speed) = jump_speed {
                state.velocity += options.up() * (speed - state.velocity.dot(options.up())).max(0.0);
            }
            let gravity = tilted_gravity(&options, &ball.control);
            let mut torque = ball.control.torque;
            if let Some(support) = &ball.support {
                torque += resistance(&options, &state, support, (gravity * options.mass, torque), seconds);
            }
            // Damping and gravity go in before the solver, so that the swept path is the real one.
            let velocity = (state.velocity / (1.0 + options.damping * seconds) + gravity * seconds)
                .clamp_length_max(MAX_TRAVEL * options.radius / seconds);
            body.set_linvel(velocity, true);
            body.set_angvel(state.spin / (1.0 + spin_damping(&options, &ball.control) * seconds), true);
            body.reset_torques(true);
            body.add_torque(torque, true);
            (ball.from, ball.launch, ball.jumped) = (state.position, state.velocity, jump_speed.is_some());
            self.planes.find(&self.rapier, ball, velocity, platform_speed);
            smallest = smallest.min(2.0 * options.radius);
            reach = reach.max(MARGIN * options.radius + (velocity.length() + platform_speed) * seconds);
        }
        if !self.balls.is_empty() {
            self.look_ahead(smallest, reach);
        }
        let hooks = ChosenContacts { balls: &self.balls, surfaces: &self.surfaces, planes: &self.planes };
        self.rapier.step_with_events(&hooks, &());
        self.read_contacts();
    }

    /// Makes rapier offer every contact within `reach` of a ball. Its own prediction follows only the
    /// straight path, and misses a wall that a floor turns the ball into.
    fn look_ahead(&mut self, smallest_diameter: f32, reach: f32) {
        let between_balls = if self.balls.len() > 1 { 2.0 } else { 1.0 };
        let parameters = &mut self.rapier.integration_parameters;
        parameters.length_unit = smallest_diameter; // tolerances follow the size of the balls
        parameters.normalized_prediction_distance = between_balls * reach / smallest_diameter;
        for index in 0..self.balls.len() {
            self.publish_bounds(self.balls[index].collider, reach);
        }
    }
}

/// Shows rapier's solver the chosen planes in place of its own contacts, and applies materials.
struct ChosenContacts<'a> {
    balls: &'a [Ball],
    surfaces: &'a [Surface],
    planes: &'a PlaneFinder,
}

impl ChosenContacts<'_> {
    fn modify(&self, context: &mut ContactModificationContext<'_>) -> Option<()> {
        let first = Body::of(&context.colliders[context.collider1]);
        let second = Body::of(&context.colliders[context.collider2]);
        let (bodies, colliders) = (context.bodies, context.colliders);
        let contacts = context.rigid_mut()?;
        let find_ball = |id| balls::index_of(self.balls, id).ok().map(|index| &self.balls[index]);
        let (ball, surface, triangle, ball_is_first) = match (first, second) {
            (Body::Ball(ball), Body::Surface(surface)) => (ball, surface, contacts.manifold.subshape2, true),
            (Body::Surface(surface), Body::Ball(ball)) => (ball, surface, contacts.manifold.subshape1, false),
            (Body::Ball(a), Body::Ball(b)) => {
                let (a, b) = (find_ball(a)?, find_ball(b)?);
                let is_impact = (a.launch - b.launch).dot(*contacts.normal)
                    >= a.options.min_impact_speed.max(b.options.min_impact_speed);
                let (a, b) = (a.options.material, b.options.material);
                *contacts.friction = a.friction.midpoint(b.friction);
                *contacts.restitution = if is_impact { a.bounce.midpoint(b.bounce) } else { 0.0 };
                return Some(());
            }
            (Body::Surface(_), Body::Surface(_)) => return None,
        };
        let mut contact = contacts.solver_contacts.pop()?; // a ball touches a triangle in one point
        let ball = find_ball(ball)?;
        let surface = &self.surfaces[surfaces::index_of(self.surfaces, surface).ok()?];
        let mut planes = self.planes.of(ball).iter();
        let plane = planes.find(|plane| (plane.surface, plane.triangle) == (surface.collider, triangle))?;

        let on_ball = ball.from - plane.normal * ball.options.radius;
        let on_surface = on_ball - plane.normal * plane.gap;
        contact.dist = plane.gap;
        (contact.anchor1, contact.anchor2, *contacts.normal) = match ball_is_first {
            true => (on_ball, on_surface, -plane.normal),
            false => (on_surface, on_ball, plane.normal),
        };
        contacts.solver_contacts.push(contact);

        let platform = colliders[surface.collider].parent();
        let carried = platform.map_or(Vec3::ZERO, |body| bodies[body].velocity_at_point(on_surface));
        let is_impact = (carried - ball.launch).dot(plane.normal) >= ball.options.min_impact_speed;
        *contacts.friction = surface.material.friction;
        *contacts.restitution = if is_impact { surface.material.bounce } else { 0.0 };
        Some(())
    }
}

impl PhysicsHooks for ChosenContacts<'_> {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext<'_>) {
        self.modify(context);
    }
}
