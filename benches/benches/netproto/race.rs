//! Balls that never rest: full tilt in a changing direction, with jumps, bounces and walls. The numbers are
//! the game's, in ball diameters.

use glam::{Quat, Vec3};
use wwm_netproto::{Body, Motion};

pub(crate) const TICK_RATE: u32 = 120;
const GRAVITY: f32 = 46.0;
const DAMPING: f32 = 1.2;
const JUMP: f32 = 16.7;
const ARENA: Vec3 = Vec3::new(53.0, 0.0, 70.0);

pub(crate) struct Race(Motion);

impl Race {
    pub(crate) fn new(balls: usize) -> Self {
        let body = |index| Body { position: [index as f32 * 1.5 - 40.0, 0.5, -60.0], ..Body::default() };
        Self(Motion { tick: 0, bodies: (0..balls).map(body).collect(), values: Vec::new() })
    }

    pub(crate) fn step(&mut self) -> &Motion {
        self.0.tick += 1;
        let dt = 1.0 / TICK_RATE as f32;
        let seconds = self.0.tick as f32 / TICK_RATE as f32;
        for (index, body) in (0..).zip(&mut self.0.bodies) {
            let phase = index as f32;
            let heading = 3.0 * (0.31 * seconds + phase).sin() + (2.3 * seconds + 2.0 * phase).sin();
            let push =
                Vec3::new(heading.cos(), 0.0, heading.sin()) * GRAVITY * 45f32.to_radians().sin() * 5.0 / 7.0;
            let mut position = Vec3::from(body.position);
            let mut velocity = Vec3::from(body.velocity);
            velocity += (push - Vec3::Y * GRAVITY - velocity * DAMPING) * dt;
            position += velocity * dt;
            if position.y <= 0.5 {
                let jumps = (self.0.tick + 53 * index).is_multiple_of(401);
                position.y = 0.5;
                velocity.y = if jumps { JUMP } else { -0.25 * velocity.y };
            }
            for axis in [0, 2] {
                if position[axis].abs() > ARENA[axis] {
                    position[axis] = ARENA[axis].copysign(position[axis]);
                    velocity[axis] *= -0.25;
                }
            }
            let spin = Quat::from_scaled_axis(Vec3::Y.cross(velocity) / 0.5 * dt);
            let rotation = (spin * Quat::from_array(body.rotation)).normalize();
            *body =
                Body { position: position.into(), velocity: velocity.into(), rotation: rotation.to_array() };
        }
        &self.0
    }
}
