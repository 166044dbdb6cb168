use glam::Vec3;

use super::planes::velocity_at;
use super::{Body, World, balls, surfaces};
use crate::BallId;
use crate::drive::Support;

/// A ball hit something: the cue for a sound or a vibration.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The ball. Two balls that meet get a contact each.
    pub ball: BallId,
    /// What it hit.
    pub other: Body,
    /// Where they touch.
    pub point: Vec3,
    /// The unit normal, pointing at the ball.
    pub normal: Vec3,
    /// The strength: how fast they were closing, in units/s.
    pub speed: f32,
}

impl World {
    /// The impacts of the last step, ordered by ball and then by what it hit. Rolling and resting make
    /// none; see [`BallOptions::min_impact_speed`](crate::BallOptions::min_impact_speed).
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// Learns from the solver's impulses what each ball hit and what it stands on.
    pub(super) fn read_contacts(&mut self) {
        self.contacts.clear();
        for index in 0..self.balls.len() {
            self.read_contacts_of(index);
        }
        self.contacts.sort_unstable_by(|a, b| {
            (a.ball, a.other).cmp(&(b.ball, b.other)).then(b.speed.total_cmp(&a.speed))
        });
        self.contacts.dedup_by_key(|contact| (contact.ball, contact.other));
    }

    fn read_contacts_of(&mut self, index: usize) {
        let (ball, rapier) = (&self.balls[index], &self.rapier);
        let (up, centre) = (ball.options.up(), rapier.bodies[ball.body].translation());
        let mut level = libm::cosf(ball.options.max_slope);
        let (mut support, mut ground) = (None::<Support>, None);

        for pair in rapier.contact_pairs_with(ball.collider) {
            let (handle, sign) =
                if pair.collider1 == ball.collider { (pair.collider2, -1.0) } else { (pair.collider1, 1.0) };
            let collider = &rapier.colliders[handle];
            let other = Body::of(collider);
            for manifold in pair.manifolds().iter().filter(|m| !m.data.solver_contacts.is_empty()) {
                let impulse: f32 = manifold.points.iter().map(|point| point.data.impulse).sum();
                if impulse <= 0.0 {
                    continue;
                }
                let normal = manifold.data.normal * sign;
                let point = centre - normal * ball.options.radius;
                let velocity = match other {
                    Body::Ball(id) => {
                        balls::index_of(&self.balls, id).map_or(Vec3::ZERO, |i| self.balls[i].launch)
                    }
                    Body::Surface(_) => velocity_at(rapier, handle, point),
                };
                let speed = (velocity - ball.launch).dot(normal);
                if speed >= ball.options.min_impact_speed {
                    self.contacts.push(Contact { ball: ball.id, other, point, normal, speed });
                }
                if normal.dot(up) >= level {
                    (level, ground) = (normal.dot(up), Some((other, velocity.dot(up))));
                }
                let load = impulse / rapier.integration_parameters.dt;
                if let Body::Surface(id) = other
                    && let Ok(surface) = surfaces::index_of(&self.surfaces, id)
                    && support.is_none_or(|support| load > support.load)
                {
                    let surface_spin =
                        collider.parent().map_or(Vec3::ZERO, |body| rapier.bodies[body].angvel());
                    support = Some(Support {
                        normal,
                        load,
                        surface_spin,
                        material: self.surfaces[surface].material,
                    });
                }
            }
        }
        let ball = &mut self.balls[index];
        (ball.support, ball.ground) = (support, ground.map(|(body, _)| body));
        if let Some((_, rise)) = ground {
            ball.jump.touch_ground(rise);
        }
    }
}
