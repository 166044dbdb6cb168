use crate::error::{Error, fraction, non_negative};
use crate::setters::setters;

/// How a surface treats a ball that touches it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Coulomb friction. Default 0.9. Give walls about 0.1, or a spinning ball climbs them.
    pub friction: f32,
    /// The share of the approach speed that a bounce gives back, from 0 to 1. Default 0.25.
    pub bounce: f32,
    /// The steepest gradient on which a ball stays at rest: about 0.02 for wood, 0.1 for carpet and
    /// 0.3 for sand. Default 0.
    pub rolling_resistance: f32,
    /// The same for a ball that spins like a top: the torque against it, over radius times load. Default 0.
    pub spin_resistance: f32,
}

impl Material {
    /// A hard floor with good grip.
    pub const DEFAULT: Self =
        Self { friction: 0.9, bounce: 0.25, rolling_resistance: 0.0, spin_resistance: 0.0 };

    setters! {
        with_friction => friction: f32,
        with_bounce => bounce: f32,
        with_rolling_resistance => rolling_resistance: f32,
        with_spin_resistance => spin_resistance: f32,
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        non_negative(self.friction, "friction")?;
        fraction(self.bounce, "bounce")?;
        non_negative(self.rolling_resistance, "rolling_resistance")?;
        non_negative(self.spin_resistance, "spin_resistance")
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::DEFAULT
    }
}
