//! What a phone reports.

use crate::{Gravity, Quirks};

/// How far the device is turned from its natural orientation: counter-clockwise, as the player sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ScreenAngle {
    /// Not turned: portrait, on a phone.
    #[default]
    Deg0,
    /// The device's top is at the left.
    Deg90,
    /// Upside down.
    Deg180,
    /// The device's top is at the right.
    Deg270,
}

impl ScreenAngle {
    /// The nearest quarter turn, so `window.orientation`'s -90 is 270. `None` unless finite.
    pub fn from_degrees(degrees: f64) -> Option<Self> {
        let quarters = libm::round(degrees % 360.0 / 90.0) as i32;
        let angle = [Self::Deg0, Self::Deg90, Self::Deg180, Self::Deg270][quarters.rem_euclid(4) as usize];
        degrees.is_finite().then_some(angle)
    }

    fn turn(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        match self {
            Self::Deg0 => [x, y, z],
            Self::Deg90 => [-y, x, z],
            Self::Deg180 => [-x, -y, z],
            Self::Deg270 => [y, -x, z],
        }
    }
}

/// One event of a browser or a native sensor, as it came.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reading {
    /// `deviceorientation`, in degrees and of any range. Alpha, the compass, has no bearing on gravity.
    Orientation {
        /// About the device's x axis.
        beta: f64,
        /// About the device's y axis.
        gamma: f64,
    },
    /// `devicemotion`'s `accelerationIncludingGravity`, in any unit.
    Motion([f64; 3]),
    /// The phone is there, and nothing has changed.
    Heartbeat,
    /// The phone has no sensor, or may not use it.
    NoSensor,
}

/// A reading, and how the picture was turned at the time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// The event.
    pub reading: Reading,
    /// The picture's rotation.
    pub screen: ScreenAngle,
}

impl Sample {
    /// See [`Reading::Heartbeat`].
    pub const HEARTBEAT: Self = Self::new(Reading::Heartbeat);
    /// See [`Reading::NoSensor`].
    pub const NO_SENSOR: Self = Self::new(Reading::NoSensor);

    /// A reading on an unturned screen.
    pub const fn new(reading: Reading) -> Self {
        Self { reading, screen: ScreenAngle::Deg0 }
    }

    /// See [`Reading::Orientation`].
    pub const fn orientation(beta: f64, gamma: f64) -> Self {
        Self::new(Reading::Orientation { beta, gamma })
    }

    /// See [`Reading::Motion`].
    pub const fn motion(acceleration: [f64; 3]) -> Self {
        Self::new(Reading::Motion(acceleration))
    }

    /// Sets the picture's rotation.
    #[must_use]
    pub const fn with_screen(self, screen: ScreenAngle) -> Self {
        Self { screen, ..self }
    }

    /// Where down is, on the screen. `None` if the sample holds no direction, or a number that is not finite.
    pub fn gravity(&self, quirks: Quirks) -> Option<Gravity> {
        let device = match self.reading {
            Reading::Orientation { beta, gamma } => {
                // The bottom row of the matrix in appendix A.2 of the W3C specification, negated.
                let [beta, gamma] =
                    quirks.correct_angles(beta, gamma).map(|angle| (angle % 360.0).to_radians());
                let (sin_b, cos_b) = libm::sincos(beta);
                let (sin_g, cos_g) = libm::sincos(gamma);
                [cos_b * sin_g, -sin_b, -cos_b * cos_g]
            }
            // An accelerometer at rest feels the hand pushing up.
            Reading::Motion(acceleration) => quirks.correct_motion(acceleration).map(|part| -part),
            Reading::Heartbeat | Reading::NoSensor => return None,
        };
        Gravity::new(self.screen.turn(device))
    }
}
