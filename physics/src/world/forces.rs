use glam::Vec3;

use super::{Body, World};
use crate::drive::INERTIA_SHARE;
use crate::error::{Error, bounded};

/// Impulses and forces, on balls and props. None of them breaks a body's path for ghosts.
impl World {
    /// Changes a body's velocity at once, by `impulse` over its mass.
    ///
    /// # Errors
    /// If the body has been removed or is neither a ball nor a prop, or the impulse or the velocity
    /// that it would give is out of range.
    pub fn apply_impulse(&mut self, body: impl Into<Body>, impulse: Vec3) -> Result<(), Error> {
        bounded(impulse, "impulse")?;
        self.change_momentum(body.into(), impulse, Vec3::ZERO)
    }

    /// Strikes a body at a `point` in the world. Off its centre of mass, that also spins it.
    ///
    /// # Errors
    /// As for [`apply_impulse`](Self::apply_impulse), and if the point is out of range.
    pub fn apply_impulse_at(
        &mut self,
        body: impl Into<Body>,
        impulse: Vec3,
        point: Vec3,
    ) -> Result<(), Error> {
        bounded(impulse, "impulse")?;
        bounded(point, "point")?;
        let body = body.into();
        let mover = self.mover(body)?;
        let centre = self.rapier.edit().bodies[mover.body].center_of_mass();
        self.change_momentum(body, impulse, (point - centre).cross(impulse))
    }

    /// Changes a body's spin at once, about the world axis `impulse`.
    ///
    /// # Errors
    /// As for [`apply_impulse`](Self::apply_impulse).
    pub fn apply_angular_impulse(&mut self, body: impl Into<Body>, impulse: Vec3) -> Result<(), Error> {
        bounded(impulse, "impulse")?;
        self.change_momentum(body.into(), Vec3::ZERO, impulse)
    }

    /// Pushes on a body's centre of mass during the next step only. Several forces add up.
    ///
    /// # Errors
    /// If the body has been removed or is neither a ball nor a prop, or the sum is out of range.
    pub fn apply_force(&mut self, body: impl Into<Body>, force: Vec3) -> Result<(), Error> {
        let sum = match body.into() {
            Body::Ball(id) => &mut self.balls.get_mut(id)?.force,
            Body::Prop(id) => &mut self.props.get_mut(id)?.force,
            Body::Surface(_) | Body::Field(_) => return Err(Error::NotDynamic),
        };
        bounded(*sum + force, "force")?;
        *sum += force;
        Ok(())
    }

    fn change_momentum(&mut self, body: Body, linear: Vec3, angular: Vec3) -> Result<(), Error> {
        let mover = self.mover(body)?;
        let rigid = &mut self.rapier.edit().bodies[mover.body];
        let turn = match body {
            // rapier learns of a ball's new size or mass only in the next step.
            Body::Ball(_) => angular / (INERTIA_SHARE * mover.mass * mover.inner_radius * mover.inner_radius),
            _ => rigid.mass_properties().effective_world_inv_inertia.mul_vec(angular),
        };
        let velocity = rigid.linvel() + linear / mover.mass;
        let spin = rigid.angvel() + turn;
        bounded(velocity, "the velocity after the impulse")?;
        bounded(spin, "the spin after the impulse")?;
        rigid.set_linvel(velocity, true);
        rigid.set_angvel(spin, true);
        Ok(())
    }
}
