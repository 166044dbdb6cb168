use glam::Vec3;
use rapier3d::prelude::{
    ActiveHooks, ColliderBuilder, ColliderHandle, RigidBody, RigidBodyBuilder, RigidBodyHandle, SharedShape,
};

use super::body::{Attributes, Mover};
use super::list::HasId;
use super::planes::Plane;
use super::{Body, World};
use crate::drive::{Footing, JumpTimer, Support};
use crate::path::{Outline, Path};
use crate::{BallId, BallOptions, BallState, Control, Error, Material, Pose, Sweep};

#[derive(Clone, Debug)]
pub(super) struct Ball {
    pub id: BallId,
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
    pub attributes: Attributes,
    pub options: BallOptions,
    /// Against its gravity. This and `min_ground_level` follow from `options`, and are kept for speed.
    pub up: Vec3,
    /// The least part of a normal along `up` that makes a contact ground.
    pub min_ground_level: f32,
    pub control: Control,
    /// The force that acts during the next step only.
    pub force: Vec3,
    pub jump: JumpTimer,
    pub jumped: bool,
    pub support: Option<Support>,
    pub footing: Option<Footing>,
    /// The position and velocity with which the last step began.
    pub from: Vec3,
    pub launch: Vec3,
    pub drive: Drive,
    /// Its place among the world's balls in the last step.
    pub index: usize,
    /// Its share of the planes found for this step.
    pub planes: std::ops::Range<usize>,
}

/// How a ball enters the solver: what gravity, damping and its control have made of its motion.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Drive {
    pub velocity: Vec3,
    pub spin: Vec3,
    pub torque: Vec3,
}

impl HasId for Ball {
    type Id = BallId;

    fn id(&self) -> BallId {
        self.id
    }
}

impl Ball {
    pub(super) fn as_mover(&self) -> Mover {
        Mover {
            body: self.body,
            collider: self.collider,
            attributes: self.attributes,
            material: self.options.material,
            mass: self.options.mass,
            min_impact_speed: self.options.min_impact_speed,
            inner_radius: self.options.radius,
            from: self.from,
        }
    }

    /// How much it bounces off a surface's plane that moves at `velocity`. A gentle touch makes no bounce.
    pub(super) fn bounce_off(&self, material: &Material, plane: &Plane, velocity: Vec3) -> f32 {
        let closing = (velocity - self.launch).dot(plane.normal);
        if closing >= self.options.min_impact_speed { material.bounce } else { 0.0 }
    }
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
            .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS | ActiveHooks::MODIFY_SOLVER_CONTACTS)
            .user_data(Body::Ball(id).user_data());
        let (body, collider) = self.rapier.edit().insert(body, collider);
        self.balls.push(Ball {
            id,
            body,
            collider,
            attributes: Attributes::default(),
            options,
            up: options.up(),
            min_ground_level: libm::cosf(options.max_slope),
            control: Control::DEFAULT,
            force: Vec3::ZERO,
            jump: JumpTimer::default(),
            jumped: false,
            support: None,
            footing: None,
            from: position,
            launch: Vec3::ZERO,
            drive: Drive::default(),
            index: 0,
            planes: 0..0,
        });
        Ok(id)
    }

    /// Removes a ball.
    ///
    /// # Errors
    /// If it is already gone.
    pub fn remove_ball(&mut self, ball: BallId) -> Result<(), Error> {
        let ball = self.balls.remove(ball)?;
        self.wake_props_near(ball.collider);
        self.rapier.edit().remove_body(ball.body);
        Ok(())
    }

    /// Where a ball is and how it moves.
    ///
    /// # Errors
    /// If the ball has been removed.
    pub fn ball(&self, ball: BallId) -> Result<BallState, Error> {
        Ok(self.rapier.ball(self.balls.get(ball)?))
    }

    /// Puts a ball somewhere, with a velocity. A move of more than its radius is a teleport: it breaks the
    /// ball's path, so ghosts on the way do not notice it. A kick or a small correction keeps the path.
    ///
    /// # Errors
    /// If the ball has been removed, or a value is out of range.
    pub fn set_ball(&mut self, ball: BallId, state: BallState) -> Result<(), Error> {
        let pose = state.checked()?;
        let ball = self.balls.get_mut(ball)?;
        let body = &mut self.rapier.edit().bodies[ball.body];
        // A small correction, as prediction makes, must not cost the player a jump or a coin.
        if body.translation().distance(state.position) > ball.options.radius {
            ball.jump = JumpTimer::default();
            ball.support = None;
            ball.footing = None;
            ball.from = state.position;
        }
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
        Ok(self.balls.get(ball)?.options)
    }

    /// Changes a ball during play: its gravity on a small planet, say, or its size after a power-up.
    ///
    /// # Errors
    /// If the ball has been removed, or a value is out of range.
    pub fn set_ball_options(&mut self, ball: BallId, options: BallOptions) -> Result<(), Error> {
        options.validate()?;
        let ball = self.balls.get_mut(ball)?;
        let old = std::mem::replace(&mut ball.options, options);
        ball.up = options.up();
        ball.min_ground_level = libm::cosf(options.max_slope);
        if old.radius != options.radius || old.mass != options.mass {
            let collider = &mut self.rapier.edit().colliders[ball.collider];
            collider.set_shape(SharedShape::ball(options.radius));
            collider.set_mass(options.mass);
            self.patches.drop_all_of(ball.id);
        }
        Ok(())
    }

    /// Sets a ball's tilt, torque and brake.
    ///
    /// # Errors
    /// If the ball has been removed, or a value is out of range.
    pub fn set_control(&mut self, ball: BallId, control: Control) -> Result<(), Error> {
        control.validate()?;
        self.balls.get_mut(ball)?.control = control;
        Ok(())
    }

    /// Asks for a jump. It happens in the next step if the ball is on the ground or just left it, or
    /// else on landing, if that is soon.
    ///
    /// # Errors
    /// If the ball has been removed.
    pub fn jump(&mut self, ball: BallId) -> Result<(), Error> {
        self.balls.get_mut(ball)?.jump.request();
        Ok(())
    }

    /// Whether the ball jumped in the last step.
    ///
    /// # Errors
    /// If the ball has been removed.
    pub fn jumped(&self, ball: BallId) -> Result<bool, Error> {
        Ok(self.balls.get(ball)?.jumped)
    }

    /// What the ball stood on in the last step, if anything.
    ///
    /// # Errors
    /// If the ball has been removed.
    pub fn ground(&self, ball: BallId) -> Result<Option<Body>, Error> {
        Ok(self.balls.get(ball)?.footing.map(|footing| footing.ground))
    }

    /// The path of every ball in the last step, for [`Ghosts::update`](crate::Ghosts::update).
    pub fn sweeps(&self) -> impl Iterator<Item = Sweep<BallId>> + '_ {
        self.balls
            .iter()
            .map(|ball| Sweep::new(ball.id, ball.from, self.rapier.ball(ball).position, ball.options.radius))
    }

    /// The path of every ball and prop in the last step.
    pub(crate) fn paths(&self) -> impl Iterator<Item = (Body, Path<'_>)> {
        let balls = self.sweeps().map(|Sweep { mover, from, to, radius }| {
            (Body::Ball(mover), Path { from, to, outline: Outline::Sphere { radius } })
        });
        let props = self.props.iter().map(|prop| {
            let body = &self.rapier.bodies[prop.body];
            (Body::Prop(prop.id), prop.path(prop.start.position, body.translation(), *body.rotation()))
        });
        balls.chain(props)
    }
}
