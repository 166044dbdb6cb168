use glam::Vec3;
use rapier3d::prelude::{
    ActiveHooks, ColliderBuilder, ColliderHandle, RigidBody, RigidBodyBuilder, RigidBodyHandle, SharedShape,
};

use super::{Body, World};
use crate::drive::{JumpTimer, Support};
use crate::error::{Error, bounded};
use crate::{BallId, BallOptions, BallState, Control, Pose, Sweep};

#[derive(Clone, Debug)]
pub(super) struct Ball {
    pub id: BallId,
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
    pub options: BallOptions,
    pub control: Control,
    pub jump: JumpTimer,
    pub jumped: bool,
    pub support: Option<Support>,
    pub ground: Option<Body>,
    /// The position and velocity with which the last step began.
    pub from: Vec3,
    pub launch: Vec3,
    /// Its share of the planes found for this step.
    pub planes: std::ops::Range<usize>,
}

pub(super) fn index_of(balls: &[Ball], id: BallId) -> Result<usize, Error> {
    balls.binary_search_by_key(&id, |ball| ball.id).map_err(|_| Error::StaleHandle)
}

pub(super) fn state_of(body: &RigidBody) -> BallState {
    BallState::at(body.translation())
        .with_rotation(*body.rotation())
        .with_velocity(body.linvel())
        .with_spin(body.angvel())
}

/// Balls.
impl World {
    /// Adds a ball at rest.
    ///
    /// # Errors
    /// If the position or an option is out of range.
    pub fn add_ball(&mut self, position: Vec3, options: BallOptions) -> Result<BallId, Error> {
        options.validate()?;
        let pose = Pose::from(position).checked()?;
        let id = BallId(self.take_id());
        let body = RigidBodyBuilder::dynamic()
            .pose(pose)
            .can_sleep(false)
            .allow_fast_rotation(true)
            .gyroscopic_forces_enabled(false);
        let collider = ColliderBuilder::ball(options.radius)
            .mass(options.mass)
            .active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS)
            .user_data(Body::Ball(id).user_data());
        let (body, collider) = self.rapier.insert(body, collider);
        self.balls.push(Ball {
            id,
            body,
            collider,
            options,
            control: Control::DEFAULT,
            jump: JumpTimer::default(),
            jumped: false,
            support: None,
            ground: None,
            from: position,
            launch: Vec3::ZERO,
            planes: 0..0,
        });
        Ok(id)
    }

    /// Removes a ball.
    ///
    /// # Errors
    /// If it is already gone.
    pub fn remove_ball(&mut self, ball: BallId) -> Result<(), Error> {
        let ball = self.balls.remove(index_of(&self.balls, ball)?);
        self.rapier.remove_body(ball.body);
        Ok(())
    }

    /// Where a ball is and how it moves.
    ///
    /// # Errors
    /// If the ball has been removed.
    pub fn ball(&self, ball: BallId) -> Result<BallState, Error> {
        Ok(state_of(&self.rapier.bodies[self.find_ball(ball)?.body]))
    }

    /// Puts a ball somewhere, with a velocity. Ghosts on the way there do not notice it.
    ///
    /// # Errors
    /// If the ball has been removed, or a value is out of range.
    pub fn set_ball(&mut self, ball: BallId, state: BallState) -> Result<(), Error> {
        let pose = state.pose().checked()?;
        bounded(state.velocity, "velocity")?;
        bounded(state.spin, "spin")?;
        let index = index_of(&self.balls, ball)?;
        let ball = &mut self.balls[index];
        let body = &mut self.rapier.bodies[ball.body];
        // A small correction, as prediction makes, must not cost the player a jump.
        if body.translation().distance(state.position) > ball.options.radius {
            (ball.jump, ball.support, ball.ground) = Default::default();
        }
        ball.from = state.position;
        body.set_position(pose, true);
        body.set_linvel(state.velocity, true);
        body.set_angvel(state.spin, true);
        Ok(())
    }

    /// A ball's options.
    ///
    /// # Errors
    /// If the ball has been removed.
    pub fn ball_options(&self, ball: BallId) -> Result<BallOptions, Error> {
        Ok(self.find_ball(ball)?.options)
    }

    /// Changes a ball during play: its gravity on a small planet, say, or its size after a power-up.
    ///
    /// # Errors
    /// If the ball has been removed, or a value is out of range.
    pub fn set_ball_options(&mut self, ball: BallId, options: BallOptions) -> Result<(), Error> {
        options.validate()?;
        let ball = self.find_ball_mut(ball)?;
        let (old, collider) = (std::mem::replace(&mut ball.options, options), ball.collider);
        if (old.radius, old.mass) != (options.radius, options.mass) {
            let collider = &mut self.rapier.colliders[collider];
            collider.set_shape(SharedShape::ball(options.radius));
            collider.set_mass(options.mass);
        }
        Ok(())
    }

    /// Sets a ball's tilt, torque and brake.
    ///
    /// # Errors
    /// If the ball has been removed, or a value is out of range.
    pub fn set_control(&mut self, ball: BallId, control: Control) -> Result<(), Error> {
        control.validate()?;
        self.find_ball_mut(ball)?.control = control;
        Ok(())
    }

    /// Asks for a jump. It happens in the next step if the ball is on the ground or just left it, or
    /// else on landing, if that is soon.
    ///
    /// # Errors
    /// If the ball has been removed.
    pub fn jump(&mut self, ball: BallId) -> Result<(), Error> {
        self.find_ball_mut(ball)?.jump.request();
        Ok(())
    }

    /// Whether the ball jumped in the last step.
    ///
    /// # Errors
    /// If the ball has been removed.
    pub fn jumped(&self, ball: BallId) -> Result<bool, Error> {
        Ok(self.find_ball(ball)?.jumped)
    }

    /// What the ball stood on in the last step, if anything.
    ///
    /// # Errors
    /// If the ball has been removed.
    pub fn ground(&self, ball: BallId) -> Result<Option<Body>, Error> {
        Ok(self.find_ball(ball)?.ground)
    }

    /// The path of every ball in the last step, for [`Ghosts::update`](crate::Ghosts::update).
    pub fn sweeps(&self) -> impl Iterator<Item = Sweep<BallId>> + '_ {
        self.balls.iter().map(|ball| {
            Sweep::new(ball.id, ball.from, self.rapier.bodies[ball.body].translation(), ball.options.radius)
        })
    }

    fn find_ball(&self, id: BallId) -> Result<&Ball, Error> {
        Ok(&self.balls[index_of(&self.balls, id)?])
    }

    fn find_ball_mut(&mut self, id: BallId) -> Result<&mut Ball, Error> {
        let index = index_of(&self.balls, id)?;
        Ok(&mut self.balls[index])
    }
}
