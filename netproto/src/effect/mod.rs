//! The ready-made effect, and lists of any effect.

mod coding;
mod list;

pub use list::Effects;

/// "This happened to that, there": the message of `wwm/effect.proto`. A field that is zero takes no space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Effect {
    /// What happened: a value of the game's own enum.
    pub kind: i32,
    /// To whom: a player, a unit, an item.
    pub target: i32,
    /// Where: a cell, a slot, an island.
    pub place: i32,
    /// The amount of the change, such as the damage dealt.
    pub value: i32,
    /// A refinement of the kind.
    pub subtype: i32,
}

impl Effect {
    /// An effect of this kind with every other field zero. Prost's enums convert by themselves.
    pub fn new(kind: impl Into<i32>) -> Self {
        Self { kind: kind.into(), ..Self::default() }
    }

    /// Sets to whom it happened.
    #[must_use]
    pub const fn with_target(self, target: i32) -> Self {
        Self { target, ..self }
    }

    /// Sets where it happened.
    #[must_use]
    pub const fn with_place(self, place: i32) -> Self {
        Self { place, ..self }
    }

    /// Sets how much.
    #[must_use]
    pub const fn with_value(self, value: i32) -> Self {
        Self { value, ..self }
    }

    /// Sets the refinement of the kind.
    #[must_use]
    pub const fn with_subtype(self, subtype: i32) -> Self {
        Self { subtype, ..self }
    }
}
