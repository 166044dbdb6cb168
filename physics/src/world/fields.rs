use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};

use super::body::Attributes;
use super::events::{Touch, Touches};
use super::list::{HasId, List};
use super::{Body, World};
use crate::path::Path;
use crate::{Error, Field, FieldId, Pose, Shape};

#[derive(Clone, Debug)]
pub(super) struct PlacedField {
    pub id: FieldId,
    pub attributes: Attributes,
    field: Field,
    shape: Shape,
    pose: parry3d::math::Pose,
    bounds: Aabb,
}

impl HasId for PlacedField {
    type Id = FieldId;

    fn id(&self) -> FieldId {
        self.id
    }
}

impl List<PlacedField> {
    /// The mean acceleration of a body that is about to follow `path`. Each field acts for the share of
    /// the path that lies in it, so a fast body neither misses a thin field nor gets a whole step of it.
    pub(super) fn act(
        &self,
        (body, attributes): (Body, Attributes),
        path: &Path<'_>,
        velocity: Vec3,
        seconds: f32,
        touches: &mut Touches,
    ) -> Vec3 {
        if self.is_empty() {
            return Vec3::ZERO;
        }
        let bounds = path.bounds();
        let mut total = Vec3::ZERO;
        for placed in self.iter() {
            if !placed.bounds.intersects(&bounds) || !placed.attributes.groups.meets(attributes.groups) {
                continue;
            }
            let volume = &*placed.shape.solid;
            let Some(enter) = path.first_touch(volume, &placed.pose) else { continue };
            let leave = path.last_touch(volume, &placed.pose).unwrap_or(enter).max(enter);
            let point = path.from.lerp(path.to, enter);
            let inside = (leave - enter) * seconds;
            let change = placed.field.velocity_change(&placed.pose, point, velocity + total, inside);
            total += change;
            touches.record(Touch {
                body,
                other: Body::Field(placed.id),
                tag: attributes.tag,
                other_tag: placed.attributes.tag,
                region: 0,
                point,
                normal: change.normalize_or_zero(),
                speed: 0.0,
                impulse: 0.0,
                kick: 0.0,
                other_velocity: Vec3::ZERO,
            });
        }
        total / seconds
    }
}

/// Force fields.
impl World {
    /// Fills a shape with a force field. Balls and props report their time in it as
    /// [`ContactEvent`](crate::ContactEvent)s.
    ///
    /// # Errors
    /// If the pose or the field is out of range.
    pub fn add_field(
        &mut self,
        shape: &Shape,
        pose: impl Into<Pose>,
        field: Field,
    ) -> Result<FieldId, Error> {
        field.validate()?;
        let pose = pose.into().checked()?;
        let id = FieldId(self.take_id());
        self.fields.push(PlacedField {
            id,
            attributes: Attributes::default(),
            field,
            shape: shape.clone(),
            pose,
            bounds: shape.solid.compute_aabb(&pose),
        });
        Ok(id)
    }

    /// Changes what a field does: a fan that blows in gusts, say.
    ///
    /// # Errors
    /// If the field has been removed, or a value is out of range.
    pub fn set_field(&mut self, id: FieldId, field: Field) -> Result<(), Error> {
        field.validate()?;
        self.fields.get_mut(id)?.field = field;
        Ok(())
    }

    /// Puts a field somewhere else.
    ///
    /// # Errors
    /// If the field has been removed, or the pose is out of range.
    pub fn place_field(&mut self, id: FieldId, pose: impl Into<Pose>) -> Result<(), Error> {
        let pose = pose.into().checked()?;
        let placed = self.fields.get_mut(id)?;
        placed.pose = pose;
        placed.bounds = placed.shape.solid.compute_aabb(&pose);
        Ok(())
    }

    /// Removes a field.
    ///
    /// # Errors
    /// If it is already gone.
    pub fn remove_field(&mut self, id: FieldId) -> Result<(), Error> {
        self.fields.remove(id)?;
        Ok(())
    }
}
