//! The direction of down.

/// A unit vector towards the earth: x right, y up the picture, z out of the screen.
///
/// So (x, y) is where a ball on the screen would roll. Unlike Euler angles, it never jumps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gravity([f64; 3]);

impl Gravity {
    /// Lying on a table, face up.
    pub const FACE_UP: Self = Self([0.0, 0.0, -1.0]);

    /// The direction of `vector`. `None` if it is zero or not finite.
    pub fn new(vector: [f64; 3]) -> Option<Self> {
        // Scaling first keeps the squares from overflowing or vanishing.
        let largest = vector.iter().fold(0.0, |largest, part| part.abs().max(largest));
        let scaled = vector.map(|part| part / largest);
        let length = libm::sqrt(dot(scaled, scaled));
        length.is_finite().then(|| Self(scaled.map(|part| part / length)))
    }

    /// x, y and z.
    pub const fn to_array(self) -> [f64; 3] {
        self.0
    }

    /// The angle between two directions, from 0 to 180.
    pub fn degrees_to(self, other: Self) -> f64 {
        let normal = cross(self.0, other.0);
        libm::atan2(libm::sqrt(dot(normal, normal)), dot(self.0, other.0)).to_degrees()
    }
}

pub(crate) fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(crate) fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
