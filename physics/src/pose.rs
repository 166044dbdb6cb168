use glam::{Quat, Vec3};

use crate::error::{Error, bounded, require};

/// A position and a rotation. A [`Vec3`] or an array converts into an unrotated pose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Where the object's origin is.
    pub position: Vec3,
    /// Its orientation, as a unit quaternion.
    pub rotation: Quat,
}

impl Pose {
    /// Pairs a position with a rotation.
    pub const fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    /// A pose from plain arrays, with the quaternion as x, y, z, w.
    pub const fn from_arrays(position: [f32; 3], rotation: [f32; 4]) -> Self {
        Self::new(Vec3::from_array(position), Quat::from_array(rotation))
    }

    /// The position, and the quaternion as x, y, z, w.
    pub fn to_arrays(self) -> ([f32; 3], [f32; 4]) {
        (self.position.to_array(), self.rotation.to_array())
    }

    pub(crate) fn checked(self) -> Result<parry3d::math::Pose, Error> {
        bounded(self.position, "position")?;
        require((self.rotation.length_squared() - 1.0).abs() < 0.01, "rotation", "a unit quaternion")?;
        // Normalising what is already normal could change its last bit.
        let rotation = if self.rotation.is_normalized() { self.rotation } else { self.rotation.normalize() };
        Ok(parry3d::math::Pose::from_parts(self.position, rotation))
    }

    pub(crate) fn of(pose: &parry3d::math::Pose) -> Self {
        Self::new(pose.translation, pose.rotation)
    }
}

impl From<Vec3> for Pose {
    fn from(position: Vec3) -> Self {
        Self::new(position, Quat::IDENTITY)
    }
}

impl From<[f32; 3]> for Pose {
    fn from(position: [f32; 3]) -> Self {
        Vec3::from(position).into()
    }
}

/// What can be drawn between two steps.
pub trait Interpolate {
    /// The value `share` of the way, from 0 to 1, from `self` to `next`.
    #[must_use]
    fn interpolate(&self, next: &Self, share: f32) -> Self;
}

impl Interpolate for f32 {
    fn interpolate(&self, next: &Self, share: f32) -> Self {
        self + (next - self) * share
    }
}

impl Interpolate for Vec3 {
    fn interpolate(&self, next: &Self, share: f32) -> Self {
        self.lerp(*next, share)
    }
}

impl Interpolate for Pose {
    fn interpolate(&self, next: &Self, share: f32) -> Self {
        Self::new(self.position.lerp(next.position, share), self.rotation.slerp(next.rotation, share))
    }
}

/// Element by element. Elements that only `next` has appear at once.
impl<T: Interpolate + Clone> Interpolate for Vec<T> {
    fn interpolate(&self, next: &Self, share: f32) -> Self {
        let blended = self.iter().zip(next).map(|(from, to)| from.interpolate(to, share));
        blended.chain(next.iter().skip(self.len()).cloned()).collect()
    }
}
