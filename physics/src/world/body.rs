//! What every kind of body has: a name, a tag and collision groups.

use glam::Vec3;
use rapier3d::prelude::{Collider, ColliderHandle, RigidBodyHandle};

use super::World;
use crate::{BallId, BallState, Error, FieldId, Groups, Material, PropId, SurfaceId};

/// Anything in a [`World`]. Each kind of id converts into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Body {
    /// A static mesh or a platform.
    Surface(SurfaceId),
    /// A ball.
    Ball(BallId),
    /// A convex body that moves freely.
    Prop(PropId),
    /// A force field.
    Field(FieldId),
}

impl Body {
    /// The kind goes in the high half of a collider's user data, and the id in the low half.
    pub(super) fn user_data(self) -> u128 {
        match self {
            Self::Surface(SurfaceId(id)) => u128::from(id),
            Self::Ball(BallId(id)) => 1 << 64 | u128::from(id),
            Self::Prop(PropId(id)) => 2 << 64 | u128::from(id),
            Self::Field(FieldId(id)) => 3 << 64 | u128::from(id),
        }
    }

    pub(super) fn of(collider: &Collider) -> Self {
        let id = collider.user_data as u64;
        match collider.user_data >> 64 {
            0 => Self::Surface(SurfaceId(id)),
            1 => Self::Ball(BallId(id)),
            2 => Self::Prop(PropId(id)),
            _ => Self::Field(FieldId(id)),
        }
    }

    pub(super) fn is_dynamic(self) -> bool {
        matches!(self, Self::Ball(_) | Self::Prop(_))
    }
}

macro_rules! convert_ids {
    ($($id:ident => $kind:ident),+) => {$(
        impl From<$id> for Body {
            fn from(id: $id) -> Self {
                Self::$kind(id)
            }
        }
    )+};
}

convert_ids!(SurfaceId => Surface, BallId => Ball, PropId => Prop, FieldId => Field);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Attributes {
    pub tag: u64,
    pub groups: Groups,
}

/// A ball or a prop, as far as the two are alike.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mover {
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
    pub attributes: Attributes,
    pub material: Material,
    pub mass: f32,
    pub min_impact_speed: f32,
    /// The radius of the largest sphere inside it, around its centre of mass.
    pub inner_radius: f32,
    /// Its centre of mass as the last step began.
    pub from: Vec3,
}

/// What balls, props and the rest have in common.
impl World {
    /// Where a ball or a prop is and how it moves.
    ///
    /// # Errors
    /// If the body has been removed, or is of another kind.
    pub fn state(&self, body: impl Into<Body>) -> Result<BallState, Error> {
        match body.into() {
            Body::Ball(ball) => self.ball(ball),
            Body::Prop(prop) => self.prop(prop),
            Body::Surface(_) | Body::Field(_) => Err(Error::NotDynamic),
        }
    }

    /// Does what [`set_ball`](Self::set_ball) or [`set_prop`](Self::set_prop) does.
    ///
    /// # Errors
    /// If the body has been removed or is of another kind, or a value is out of range.
    pub fn set_state(&mut self, body: impl Into<Body>, state: BallState) -> Result<(), Error> {
        match body.into() {
            Body::Ball(ball) => self.set_ball(ball, state),
            Body::Prop(prop) => self.set_prop(prop, state),
            Body::Surface(_) | Body::Field(_) => Err(Error::NotDynamic),
        }
    }

    /// Attaches a number of yours to a body, such as a player's index or an entity's bits. It comes back in
    /// [`ContactEvent`](crate::ContactEvent)s. Each body begins with 0.
    ///
    /// # Errors
    /// If the body has been removed.
    pub fn set_tag(&mut self, body: impl Into<Body>, tag: u64) -> Result<(), Error> {
        self.attributes_mut(body.into())?.0.tag = tag;
        Ok(())
    }

    /// A body's tag.
    ///
    /// # Errors
    /// If the body has been removed.
    pub fn tag(&self, body: impl Into<Body>) -> Result<u64, Error> {
        Ok(self.attributes(body.into())?.tag)
    }

    /// Chooses what a body collides with, or what a field acts on.
    ///
    /// # Errors
    /// If the body has been removed.
    pub fn set_groups(&mut self, body: impl Into<Body>, groups: Groups) -> Result<(), Error> {
        let (attributes, collider) = self.attributes_mut(body.into())?;
        if attributes.groups == groups {
            return Ok(());
        }
        attributes.groups = groups;
        if let Some(collider) = collider {
            self.rapier.edit().colliders[collider].set_collision_groups(groups.to_rapier());
            self.wake_props_near(collider);
        }
        Ok(())
    }

    /// A body's collision groups.
    ///
    /// # Errors
    /// If the body has been removed.
    pub fn groups(&self, body: impl Into<Body>) -> Result<Groups, Error> {
        Ok(self.attributes(body.into())?.groups)
    }

    /// Every body: surfaces, balls, props and fields, each kind in the order of adding.
    pub fn bodies(&self) -> impl Iterator<Item = Body> + '_ {
        let surfaces = self.surfaces.iter().map(|surface| Body::Surface(surface.id));
        let balls = self.balls.iter().map(|ball| Body::Ball(ball.id));
        let props = self.props.iter().map(|prop| Body::Prop(prop.id));
        let fields = self.fields.iter().map(|field| Body::Field(field.id));
        surfaces.chain(balls).chain(props).chain(fields)
    }

    pub(super) fn mover(&self, body: Body) -> Result<Mover, Error> {
        match body {
            Body::Ball(id) => Ok(self.balls.get(id)?.as_mover()),
            Body::Prop(id) => Ok(self.props.get(id)?.as_mover()),
            Body::Surface(_) | Body::Field(_) => Err(Error::NotDynamic),
        }
    }

    fn attributes(&self, body: Body) -> Result<Attributes, Error> {
        Ok(match body {
            Body::Surface(id) => self.surfaces.get(id)?.attributes,
            Body::Ball(id) => self.balls.get(id)?.attributes,
            Body::Prop(id) => self.props.get(id)?.attributes,
            Body::Field(id) => self.fields.get(id)?.attributes,
        })
    }

    fn attributes_mut(&mut self, body: Body) -> Result<(&mut Attributes, Option<ColliderHandle>), Error> {
        Ok(match body {
            Body::Surface(id) => {
                let surface = self.surfaces.get_mut(id)?;
                (&mut surface.attributes, Some(surface.collider))
            }
            Body::Ball(id) => {
                let ball = self.balls.get_mut(id)?;
                (&mut ball.attributes, Some(ball.collider))
            }
            Body::Prop(id) => {
                let prop = self.props.get_mut(id)?;
                (&mut prop.attributes, Some(prop.collider))
            }
            Body::Field(id) => (&mut self.fields.get_mut(id)?.attributes, None),
        })
    }
}
