//! Which key and which gamepad button does what.

use std::collections::BTreeMap;

use egui::Key;
use serde::{Deserialize, Serialize};

use crate::Action;

/// Something that a key can do during play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Binding {
    Forward,
    Back,
    Left,
    Right,
    Jump,
    Map,
    Retry,
    TurnLeft,
    TurnRight,
}

impl Binding {
    /// Each with its default key and its message.
    pub(crate) const ALL: [(Self, Key, &str); 9] = [
        (Self::Forward, Key::W, "key-forward"),
        (Self::Back, Key::S, "key-back"),
        (Self::Left, Key::A, "key-left"),
        (Self::Right, Key::D, "key-right"),
        (Self::Jump, Key::Space, "key-jump"),
        (Self::Map, Key::M, "key-map"),
        (Self::Retry, Key::R, "retry"),
        (Self::TurnLeft, Key::Q, "key-turn-left"),
        (Self::TurnRight, Key::E, "key-turn-right"),
    ];

    /// Those that are presses, each with its action, its default button and its message.
    pub(crate) const PRESSES: [(Self, Action, PadButton, &str); 3] = [
        (Self::Jump, Action::Jump, PadButton::South, "key-jump"),
        (Self::Map, Action::Menu, PadButton::Start, "key-map"),
        (Self::Retry, Action::Retry, PadButton::North, "retry"),
    ];
}

/// The names of the keys that differ from the defaults.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Keys(BTreeMap<Binding, String>);

impl Keys {
    pub(crate) fn get(&self, binding: Binding) -> Option<Key> {
        let default = Binding::ALL.iter().find(|(own, ..)| *own == binding).map(|&(_, key, _)| key);
        // Settings from before there was a key to retry may have given R to something else.
        let is_free = |key: &Key| binding != Binding::Retry || self.0.values().all(|name| name != key.name());
        let chosen = self.0.get(&binding).and_then(|name| Key::from_name(name));
        chosen.or(default.filter(is_free)).or(Some(Key::Backspace))
    }

    /// Whatever had `key` gets this binding's old one, so that nothing is left without a key. Returns false for a
    /// key that always does something else.
    pub(crate) fn bind(&mut self, binding: Binding, key: Key) -> bool {
        use Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, F3, F11};
        if matches!(key, ArrowUp | ArrowDown | ArrowLeft | ArrowRight | F3 | F11) {
            return false;
        }
        let other = Binding::ALL.iter().find(|&&(other, ..)| self.get(other) == Some(key));
        if let (Some(&(other, ..)), Some(old)) = (other, self.get(binding)) {
            self.0.insert(other, old.name().into());
        }
        self.0.insert(binding, key.name().into());
        true
    }
}

/// A gamepad's button, by its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PadButton {
    /// The bottom one of the four. It confirms in menus.
    South,
    /// The right one of the four. It goes back in menus.
    East,
    /// The left one of the four.
    West,
    /// The top one of the four.
    North,
    /// The left shoulder button.
    LeftShoulder,
    /// The right shoulder button.
    RightShoulder,
    /// Select, Back or View. It pauses while nothing is bound to it.
    Select,
    /// Start or Menu.
    Start,
}

impl PadButton {
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::South => "button-south",
            Self::East => "button-east",
            Self::West => "button-west",
            Self::North => "button-north",
            Self::LeftShoulder => "button-left-shoulder",
            Self::RightShoulder => "button-right-shoulder",
            Self::Select => "button-select",
            Self::Start => "button-start",
        }
    }
}

/// The buttons that differ from the defaults.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Buttons(BTreeMap<Binding, PadButton>);

impl Buttons {
    pub(crate) fn get(&self, binding: Binding) -> PadButton {
        let default = Binding::PRESSES.iter().find(|press| press.0 == binding).map(|press| press.2);
        self.0.get(&binding).copied().or(default).unwrap_or(PadButton::South)
    }

    /// Swaps, as keys do.
    pub(crate) fn bind(&mut self, binding: Binding, button: PadButton) {
        if let Some(&(other, ..)) = Binding::PRESSES.iter().find(|press| self.get(press.0) == button) {
            self.0.insert(other, self.get(binding));
        }
        self.0.insert(binding, button);
    }

    /// What a button means during play.
    pub(crate) fn action(&self, button: PadButton) -> Option<Action> {
        let bound = Binding::PRESSES.iter().find(|press| self.get(press.0) == button);
        bound.map(|press| press.1).or((button == PadButton::Select).then_some(Action::Menu))
    }
}
