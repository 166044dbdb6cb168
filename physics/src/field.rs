use glam::Vec3;

use crate::error::{Error, MAX_MAGNITUDE, bounded, non_negative, require};
use crate::setters::setters;

/// Names a force field of one [`World`](crate::World).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId(pub(crate) u64);

/// What a force field does to the balls and props that touch it, whatever their mass.
///
/// ```
/// # use wwm_physics::{Field, glam::Vec3};
/// let fan = Field::along(Vec3::Y * 70.0);
/// let boost = Field::along(Vec3::X * 200.0).with_top_speed(30.0);
/// let magnet = Field::outward(-25.0);
/// let water = Field::along(Vec3::Y * 50.0).with_drag(4.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// In units/s², along the field's own axes.
    pub acceleration: Vec3,
    /// An acceleration away from the field's origin, in units/s². A negative one attracts.
    pub outward: f32,
    /// The field speeds nothing up beyond this, measured in the direction in which it pushes.
    /// Default: a million.
    pub top_speed: f32,
    /// The rate, per second, at which velocity fades inside the field. Default 0.
    pub drag: f32,
}

impl Field {
    /// A field that does nothing.
    pub const DEFAULT: Self = Self::along(Vec3::ZERO);

    /// Pushes one way: a fan, a boost or a current.
    pub const fn along(acceleration: Vec3) -> Self {
        Self { acceleration, outward: 0.0, top_speed: MAX_MAGNITUDE, drag: 0.0 }
    }

    /// Pushes away from its origin, or pulls if `acceleration` is negative.
    pub const fn outward(acceleration: f32) -> Self {
        Self::DEFAULT.with_outward(acceleration)
    }

    setters! {
        with_acceleration => acceleration: Vec3,
        with_outward => outward: f32,
        with_top_speed => top_speed: f32,
        with_drag => drag: f32,
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        bounded(self.acceleration, "acceleration")?;
        require(self.outward.abs() <= MAX_MAGNITUDE, "outward", "finite, and at most a million")?;
        non_negative(self.top_speed, "top_speed")?;
        non_negative(self.drag, "drag")
    }

    /// The change in the velocity of a body at `position` that spends `seconds` in this field at `pose`.
    pub(crate) fn velocity_change(
        &self,
        pose: &parry3d::math::Pose,
        position: Vec3,
        velocity: Vec3,
        seconds: f32,
    ) -> Vec3 {
        let away = (position - pose.translation).normalize_or_zero();
        let push = pose.rotation * self.acceleration + away * self.outward;
        let direction = push.normalize_or_zero();
        let headroom = (self.top_speed - velocity.dot(direction)).max(0.0);
        let slowed = velocity / (1.0 + self.drag * seconds);
        direction * (push.length() * seconds).min(headroom) + (slowed - velocity)
    }
}

impl Default for Field {
    fn default() -> Self {
        Self::DEFAULT
    }
}
