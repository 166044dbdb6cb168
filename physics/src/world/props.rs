use glam::Vec3;
use rapier3d::prelude::{ActiveHooks, ColliderBuilder, ColliderHandle, RigidBodyBuilder, RigidBodyHandle};

use super::balls::state_of;
use super::body::{Attributes, Mover};
use super::list::HasId;
use super::step::MAX_TRAVEL;
use super::{Body, World};
use crate::path::{Outline, Path};
use crate::{Error, Pose, PropId, PropOptions, PropState, Shape, SurfaceId};

#[derive(Clone, Debug)]
pub(super) struct Prop {
    pub id: PropId,
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
    pub attributes: Attributes,
    pub shape: Shape,
    pub options: PropOptions,
    /// The force that acts during the next step only.
    pub force: Vec3,
    /// The state in which the last step began.
    pub start: PropState,
    /// The surfaces within its reach when it was last awake.
    pub nearby: Vec<SurfaceId>,
}

impl HasId for Prop {
    type Id = PropId;

    fn id(&self) -> PropId {
        self.id
    }
}

impl Prop {
    pub(super) fn as_mover(&self) -> Mover {
        Mover {
            body: self.body,
            collider: self.collider,
            attributes: self.attributes,
            material: self.options.material,
            mass: self.options.mass,
            min_impact_speed: self.options.min_impact_speed,
            inner_radius: self.shape.inner_radius,
            from: self.start.position + self.start.rotation * self.shape.centre,
        }
    }

    /// The velocity, as the last step began, of the point at `arm` from the centre of mass.
    pub(super) fn start_velocity_at(&self, arm: Vec3) -> Vec3 {
        self.start.velocity + self.start.spin.cross(arm)
    }

    pub(super) fn path(&self, from: Vec3, to: Vec3, rotation: glam::Quat) -> Path<'_> {
        Path { from, to, outline: Outline::Convex { shape: &*self.shape.solid, rotation } }
    }
}

/// Props: convex bodies that balls push, and that tip and stack.
impl World {
    /// Adds a prop at rest. One that has lain still for a while sleeps until something disturbs it.
    ///
    /// # Errors
    /// If the pose or an option is out of range.
    pub fn add_prop(
        &mut self,
        shape: &Shape,
        pose: impl Into<Pose>,
        options: PropOptions,
    ) -> Result<PropId, Error> {
        options.validate()?;
        let pose = pose.into().checked()?;
        let id = PropId(self.take_id());
        let body = RigidBodyBuilder::dynamic()
            .pose(pose)
            .linear_damping(options.damping)
            .angular_damping(options.spin_damping);
        let collider = ColliderBuilder::new(shape.solid.clone())
            .mass(options.mass)
            .active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS)
            .user_data(Body::Prop(id).user_data());
        let (body, collider) = self.rapier.edit().insert(body, collider);
        self.publish_bounds(collider, 0.0);
        self.props.push(Prop {
            id,
            body,
            collider,
            attributes: Attributes::default(),
            shape: shape.clone(),
            options,
            force: Vec3::ZERO,
            start: PropState::at(pose.translation).with_rotation(pose.rotation),
            nearby: Vec::new(),
        });
        Ok(id)
    }

    /// Removes a prop. What lay on it falls.
    ///
    /// # Errors
    /// If it is already gone.
    pub fn remove_prop(&mut self, prop: PropId) -> Result<(), Error> {
        let prop = self.props.remove(prop)?;
        self.wake_props_near(prop.collider);
        self.rapier.edit().remove_body(prop.body);
        Ok(())
    }

    /// Where a prop is and how it moves.
    ///
    /// # Errors
    /// If the prop has been removed.
    pub fn prop(&self, prop: PropId) -> Result<PropState, Error> {
        Ok(state_of(&self.rapier.bodies[self.props.get(prop)?.body]))
    }

    /// Puts a prop somewhere, with a velocity. As with [`set_ball`](Self::set_ball), only a teleport
    /// breaks its path for ghosts.
    ///
    /// # Errors
    /// If the prop has been removed, or a value is out of range.
    pub fn set_prop(&mut self, prop: PropId, state: PropState) -> Result<(), Error> {
        let pose = state.checked()?;
        let prop = self.props.get_mut(prop)?;
        let body = &mut self.rapier.edit().bodies[prop.body];
        if body.translation().distance(state.position) > prop.shape.inner_radius {
            prop.start = state;
        }
        body.set_linvel(state.velocity, true);
        body.set_angvel(state.spin, true);
        let body = prop.body;
        let collider = prop.collider;
        self.wake_props_near(collider);
        self.put(body, collider, pose);
        Ok(())
    }

    /// A prop's options.
    ///
    /// # Errors
    /// If the prop has been removed.
    pub fn prop_options(&self, prop: PropId) -> Result<PropOptions, Error> {
        Ok(self.props.get(prop)?.options)
    }

    /// Changes a prop during play.
    ///
    /// # Errors
    /// If the prop has been removed, or a value is out of range.
    pub fn set_prop_options(&mut self, prop: PropId, options: PropOptions) -> Result<(), Error> {
        options.validate()?;
        let prop = self.props.get_mut(prop)?;
        let rapier = self.rapier.edit();
        let body = &mut rapier.bodies[prop.body];
        body.set_linear_damping(options.damping);
        body.set_angular_damping(options.spin_damping);
        body.wake_up(true);
        if prop.options.mass != options.mass {
            rapier.colliders[prop.collider].set_mass(options.mass);
            body.recompute_mass_properties_from_colliders(&rapier.colliders);
        }
        prop.options = options;
        Ok(())
    }

    /// Applies gravity, fields and forces to the props, and returns the top speed of any point of one.
    pub(super) fn drive_props(&mut self) -> f32 {
        let seconds = self.step_seconds();
        let mut top_speed = 0.0_f32;
        for prop in self.props.iter_mut() {
            let body = &self.rapier.bodies[prop.body];
            prop.start = state_of(body);
            let PropState { position, rotation, velocity, spin } = prop.start;
            let path = prop.path(position, position + velocity * seconds, rotation);
            let from_fields = self.fields.act(
                (Body::Prop(prop.id), prop.attributes),
                &path,
                velocity,
                seconds,
                &mut self.touches,
            );
            let force = std::mem::take(&mut prop.force) + from_fields * prop.options.mass;
            if body.is_sleeping() && force == Vec3::ZERO {
                continue;
            }
            let body = &mut self.rapier.edit().bodies[prop.body];
            if force != Vec3::ZERO {
                body.wake_up(true);
            }
            // Gravity stays on the body while it sleeps, for the step in which a neighbour wakes it.
            body.reset_forces(false);
            body.add_force(prop.options.gravity * prop.options.mass, false);
            let limit = MAX_TRAVEL * prop.shape.outer_radius / seconds;
            let velocity = (velocity + force * (seconds / prop.options.mass)).clamp_length_max(limit);
            body.set_linvel(velocity, false);
            let falling = (velocity + prop.options.gravity * seconds).length();
            let turning = spin.length().min(seconds.recip()) * prop.shape.outer_radius;
            top_speed = top_speed.max(falling.min(limit) + turning);
        }
        top_speed
    }

    /// Wakes the props that a change to `collider` concerns, itself included.
    pub(super) fn wake_props_near(&mut self, collider: ColliderHandle) {
        if self.props.is_empty() {
            return;
        }
        let rapier = self.rapier.edit();
        for pair in rapier.narrow_phase.contact_pairs_with(collider) {
            for side in [pair.collider1, pair.collider2] {
                if let Some(side) = rapier.colliders.get(side)
                    && let Body::Prop(_) = Body::of(side)
                    && let Some(body) = side.parent()
                {
                    rapier.bodies[body].wake_up(true);
                }
            }
        }
    }
}
