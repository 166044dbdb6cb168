//! Tilt, measured from the way the player holds the phone.

use crate::Gravity;
use crate::gravity::{cross, dot};

/// Beyond this share of gravity along x (60°), the phone counts as held on its side.
const ON_ITS_SIDE: f64 = 0.866;

/// The pose that means "no tilt".
///
/// Right is towards a lower right edge, and forward is the top edge moving away from the player, whether
/// the phone is flat, upright or overhead. For a player who lies on their side, that last motion leaves
/// gravity as it was; there, forward is towards a lower top edge, and right is the right edge moving away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neutral {
    down: Gravity,
    right: [f64; 3],
    forward: [f64; 3],
}

impl Neutral {
    /// Flat, like a tray.
    pub const FACE_UP: Self =
        Self { down: Gravity::FACE_UP, right: [1.0, 0.0, 0.0], forward: [0.0, 1.0, 0.0] };

    /// The pose in which gravity is `down`.
    pub fn new(down: Gravity) -> Self {
        let g = down.to_array();
        // Each branch crosses gravity with an axis at least 30° from it.
        let unit = |vector: [f64; 3]| vector.map(|part| part / libm::sqrt(dot(vector, vector)));
        let (right, forward) = if g[0].abs() < ON_ITS_SIDE {
            let forward = unit(cross([1.0, 0.0, 0.0], g));
            (cross(g, forward), forward)
        } else {
            let right = unit(cross(g, [0.0, 1.0, 0.0]));
            (right, cross(right, g))
        };
        Self { down, right, forward }
    }

    /// Gravity in this pose.
    pub const fn down(&self) -> Gravity {
        self.down
    }

    /// Degrees to the right and forward. The pair's length is the true angle from neutral, and it changes
    /// smoothly everywhere but exactly opposite.
    pub fn degrees(&self, gravity: Gravity) -> [f64; 2] {
        let across = [self.right, self.forward].map(|axis| dot(axis, gravity.to_array()));
        let length = libm::hypot(across[0], across[1]);
        if length < 1e-12 {
            [0.0; 2]
        } else {
            across.map(|part| part / length * self.down.degrees_to(gravity))
        }
    }
}
