//! A moving sphere against one convex shape.
//!
//! The distance from a point on a line to a convex shape is a convex function of time, so "has touched,
//! or is moving away" turns true once and stays true. Bisecting on it needs nothing but point
//! projection, and unlike an iterative shape cast it cannot fail to converge on a grazing path.

use glam::Vec3;

/// The moment of first touch or, for a path that misses, of closest approach.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Approach {
    /// The share of the path travelled.
    pub time: f32,
    /// The sphere's centre then.
    pub centre: Vec3,
    /// The shape's nearest point then.
    pub point: Vec3,
}

impl Approach {
    pub(crate) fn touches(&self, radius: f32) -> bool {
        self.centre.distance_squared(self.point) <= radius * radius
    }

    /// Does the work of [`approach`] from this start, for a caller that has already projected it.
    pub(crate) fn advance(
        self,
        travel: Vec3,
        radius: f32,
        tolerance: f32,
        nearest: impl Fn(Vec3) -> Vec3,
    ) -> Self {
        let at = |time: f32| {
            let centre = self.centre + travel * time;
            Self { time, centre, point: nearest(centre) }
        };
        let is_over = |now: &Self| now.touches(radius) || (now.point - now.centre).dot(travel) <= 0.0;

        if is_over(&self) {
            return self;
        }
        let mut late = at(1.0);
        if !is_over(&late) {
            return late;
        }
        let length = travel.length();
        let mut early = 0.0;
        for _ in 0..f32::MANTISSA_DIGITS {
            if (late.time - early) * length <= tolerance {
                break;
            }
            let middle = at((early + late.time) / 2.0);
            if is_over(&middle) {
                late = middle;
            } else {
                early = middle.time;
            }
        }
        late
    }
}

/// Follows a sphere from `from` along `travel`, to within `tolerance` in length.
/// `nearest` projects a point onto the shape.
pub(crate) fn approach(
    from: Vec3,
    travel: Vec3,
    radius: f32,
    tolerance: f32,
    nearest: impl Fn(Vec3) -> Vec3,
) -> Approach {
    Approach { time: 0.0, centre: from, point: nearest(from) }.advance(travel, radius, tolerance, nearest)
}
