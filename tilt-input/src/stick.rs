//! The output, and the player's preferences about it.

use crate::setters::setters;

/// What every kind of control comes down to. Each axis runs from -1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Stick {
    /// To the right.
    pub x: f32,
    /// Forward.
    pub y: f32,
}

impl Stick {
    /// At rest.
    pub const CENTER: Self = Self { x: 0.0, y: 0.0 };

    /// A stick with each axis clamped, and NaN as zero.
    pub fn new(x: f32, y: f32) -> Self {
        let [x, y] = [x, y].map(|axis| if axis.is_nan() { 0.0 } else { axis.clamp(-1.0, 1.0) });
        Self { x, y }
    }

    /// The distance from the centre: up to √2, in a corner.
    pub fn length(self) -> f32 {
        libm::hypotf(self.x, self.y)
    }

    /// The stick that is pushed further, for a player who has two controls at once.
    #[must_use]
    pub fn or_stronger(self, other: Self) -> Self {
        if other.length() > self.length() { other } else { self }
    }
}

/// Four direction keys. `Stick::from` gives a diagonal the length of a straight push.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Keys {
    /// Towards -x.
    pub left: bool,
    /// Towards +x.
    pub right: bool,
    /// Towards +y.
    pub up: bool,
    /// Towards -y.
    pub down: bool,
}

impl From<Keys> for Stick {
    fn from(keys: Keys) -> Self {
        let axis = |minus: bool, plus: bool| f32::from(i8::from(plus) - i8::from(minus));
        let x = axis(keys.left, keys.right);
        let y = axis(keys.down, keys.up);
        let length = libm::hypotf(x, y).max(1.0);
        Self { x: x / length, y: y / length }
    }
}

/// How a push becomes output: for tilt, a gamepad or keys alike.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Response {
    /// Multiplies the push, so 2 reaches full output at half the way. Default: 1.
    pub sensitivity: f32,
    /// The round middle that gives nothing, from 0 to 0.95. Output grows from zero at its edge. Default: 0.03.
    pub dead_zone: f32,
    /// Above 1, small pushes are finer. Default: 1.
    pub exponent: f32,
    /// Swaps left and right.
    pub invert_x: bool,
    /// Swaps forward and back.
    pub invert_y: bool,
}

impl Response {
    /// Linear, with a slight dead zone.
    pub const DEFAULT: Self =
        Self { sensitivity: 1.0, dead_zone: 0.03, exponent: 1.0, invert_x: false, invert_y: false };

    setters! {
        with_sensitivity => sensitivity: f32,
        with_dead_zone => dead_zone: f32,
        with_exponent => exponent: f32,
        with_invert_x => invert_x: bool,
        with_invert_y => invert_y: bool,
    }

    /// Shapes a push, in which 1 is the full way. More counts too, if the sensitivity is below 1.
    pub fn apply(&self, x: f32, y: f32) -> Stick {
        let push = Stick::new(x * self.sensitivity, y * self.sensitivity);
        let length = push.length();
        let dead_zone = self.dead_zone.clamp(0.0, 0.95);
        if length <= dead_zone {
            return Stick::CENTER;
        }
        let live = (length - dead_zone) / (1.0 - dead_zone);
        let scale = if length < 1.0 { libm::powf(live, self.exponent) / length } else { 1.0 };
        let signed = |inverted: bool| if inverted { -scale } else { scale };
        Stick::new(push.x * signed(self.invert_x), push.y * signed(self.invert_y))
    }
}

impl Default for Response {
    fn default() -> Self {
        Self::DEFAULT
    }
}
