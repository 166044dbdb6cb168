//! How points and numbers are spelled in JSON: `[x, y]`, and whole numbers without a fraction.

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) fn number<S: Serializer>(value: &f32, serializer: S) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable() && (*value as i32) as f32 == *value && value.abs() < 1e7 {
        serializer.serialize_i32(*value as i32)
    } else {
        serializer.serialize_f32(*value)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Pair(#[serde(serialize_with = "number")] f32, #[serde(serialize_with = "number")] f32);

/// A point, or lists of points to any depth.
pub(super) trait Points {
    type Spelling: Serialize + for<'de> Deserialize<'de>;

    fn spell(&self) -> Self::Spelling;
    fn read(spelling: Self::Spelling) -> Self;
}

impl Points for Vec2 {
    type Spelling = Pair;

    fn spell(&self) -> Pair {
        Pair(self.x, self.y)
    }

    fn read(Pair(x, y): Pair) -> Self {
        Self::new(x, y)
    }
}

impl<T: Points> Points for Vec<T> {
    type Spelling = Vec<T::Spelling>;

    fn spell(&self) -> Self::Spelling {
        self.iter().map(T::spell).collect()
    }

    fn read(spelling: Self::Spelling) -> Self {
        spelling.into_iter().map(T::read).collect()
    }
}

pub(super) fn serialize<T: Points, S: Serializer>(points: &T, serializer: S) -> Result<S::Ok, S::Error> {
    points.spell().serialize(serializer)
}

pub(super) fn deserialize<'de, T: Points, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::Spelling::deserialize(deserializer).map(T::read)
}
