//! Devices, what their buttons mean, and the keyboard.

use egui::Key;
use glam::Vec2;
use wwm_game_sim::KEY_TILT;

use crate::bindings::{Binding, Keys};

/// Something that a player holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Device {
    /// The keyboard and the mouse.
    Keyboard,
    /// A gamepad, by any number that stays the same while it is connected.
    Gamepad(u32),
    /// A phone, likewise.
    Phone(u32),
    /// The arrow keys and Enter, while two players share the keyboard.
    Arrows,
}

/// A press of a button. One button may be several of these: a gamepad's first is `Confirm` and `Jump`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// In a menu.
    Up,
    /// In a menu.
    Down,
    /// In a menu.
    Left,
    /// In a menu.
    Right,
    /// In a menu.
    Confirm,
    /// Leaves the open menu.
    Back,
    /// Makes the ball jump during play.
    Jump,
    /// Pauses and shows the map, or resumes.
    Menu,
    /// Starts the stage again.
    Retry,
}

/// What a player holds during play, relative to the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Steering {
    /// Radians to the right and forward.
    pub tilt: Vec2,
    /// Whether POWER is held.
    pub power: bool,
    /// From -1 to 1: turns the camera to the right.
    pub turn: f32,
    /// Whether the push says where to go, and not how the world is tilted.
    pub(crate) is_direction: bool,
}

impl Steering {
    /// Keys or a stick, from -1 to 1 on each axis. Any push implies POWER.
    pub fn stick(push: Vec2, turn: f32) -> Self {
        Self {
            tilt: push.clamp_length_max(1.0) * KEY_TILT,
            power: push != Vec2::ZERO,
            turn,
            is_direction: true,
        }
    }

    /// A phone's stick, where 1 stands for 20° sideways and 45° forward.
    pub fn phone(stick: Vec2, power: bool) -> Self {
        Self {
            tilt: stick * Vec2::new(20_f32.to_radians(), 45_f32.to_radians()),
            power,
            turn: 0.0,
            is_direction: false,
        }
    }

    /// The tilt for a ball that moves at `velocity`, to the right and forward.
    pub(crate) fn tilt_at(&self, velocity: Vec2) -> Vec2 {
        if self.is_direction { wwm_game_sim::key_tilt(self.tilt, velocity) } else { self.tilt }
    }
}

/// The steering of the bound keys and of the arrows. Unless the keyboard `is_shared`, the first has both.
pub(crate) fn keyboard_steering(input: &egui::InputState, keys: &Keys, is_shared: bool) -> [Steering; 2] {
    // A tap that began and ended within one slow frame still counts for that frame.
    let held = |key: Key| f32::from(input.key_down(key) || input.key_pressed(key));
    let bound = |binding: Binding| keys.get(binding).map_or(0.0, held);
    let own = Vec2::new(
        bound(Binding::Right) - bound(Binding::Left),
        bound(Binding::Forward) - bound(Binding::Back),
    );
    let arrows =
        Vec2::new(held(Key::ArrowRight) - held(Key::ArrowLeft), held(Key::ArrowUp) - held(Key::ArrowDown));
    let first = if is_shared { own } else { (own + arrows).clamp(Vec2::NEG_ONE, Vec2::ONE) };
    let second = if is_shared { arrows } else { Vec2::ZERO };
    [
        Steering::stick(first, bound(Binding::TurnRight) - bound(Binding::TurnLeft)),
        Steering::stick(second, 0.0),
    ]
}

/// What a key means. While the player types, only keys that cannot be text mean anything.
pub(crate) fn key_actions(key: Key, is_repeat: bool, is_typing: bool, keys: &Keys) -> Vec<Action> {
    let in_menus = match key {
        Key::ArrowUp => Some(Action::Up),
        Key::ArrowDown | Key::Tab => Some(Action::Down),
        Key::ArrowLeft if !is_typing => Some(Action::Left),
        Key::ArrowRight if !is_typing => Some(Action::Right),
        _ if is_repeat => None,
        Key::Enter => Some(Action::Confirm),
        Key::Space if !is_typing => Some(Action::Confirm),
        Key::Escape => Some(Action::Back),
        _ => None,
    };
    let bound = Binding::PRESSES.into_iter().map(|(binding, action, ..)| (binding, action));
    let in_play = bound.filter(|&(binding, _)| !is_repeat && !is_typing && keys.get(binding) == Some(key));
    // What counts in play comes first, so that the Space which closes a menu does not also jump.
    in_play.map(|(_, action)| action).chain(in_menus).collect()
}
