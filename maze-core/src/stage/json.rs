//! How points and numbers are spelled in JSON: `[x, y]`, and whole numbers without a fraction.

use glam::Vec2;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Stage;

#[derive(Serialize)]
#[serde(transparent)]
struct Number(#[serde(serialize_with = "number")] f32);

/// By hand, because a file of format 1 has none of the later fields, and one of format 2 has even the empty ones.
impl Serialize for Stage {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let has_later_fields =
            self.format > Self::FORMAT || self.needs_format_2() || !serializer.is_human_readable();
        let mut fields = serializer.serialize_struct("Stage", if has_later_fields { 23 } else { 18 })?;
        macro_rules! write_fields {
            ($($name:ident),+) => { $(fields.serialize_field(stringify!($name), &self.$name)?;)+ };
        }
        write_fields!(format, title, url, seed, image, width, height, top);
        fields.serialize_field("ball_radius", &Number(self.ball_radius))?;
        write_fields!(islands, bridges, rails, start, goal, large_items, small_items, restarts, portals);
        if has_later_fields {
            write_fields!(difficulty, time_limit, shortcuts, elements, air_items);
        }
        fields.end()
    }
}

pub(crate) fn number<S: Serializer>(value: &f32, serializer: S) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable() && (*value as i32) as f32 == *value && value.abs() < 1e7 {
        serializer.serialize_i32(*value as i32)
    } else {
        serializer.serialize_f32(*value)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Pair(#[serde(serialize_with = "number")] f32, #[serde(serialize_with = "number")] f32);

/// A point, or lists of points to any depth.
pub(crate) trait Points {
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

pub(crate) fn serialize<T: Points, S: Serializer>(points: &T, serializer: S) -> Result<S::Ok, S::Error> {
    points.spell().serialize(serializer)
}

pub(crate) fn deserialize<'de, T: Points, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::Spelling::deserialize(deserializer).map(T::read)
}
