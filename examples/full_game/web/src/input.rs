//! The page's keys, pointers and gamepads.

use egui::{Event, Key, Modifiers, PointerButton, pos2};
use wasm_bindgen::prelude::*;
use wwm_game_screen::{Action, Device, DeviceEvent, Event as ScreenEvent, Steering};

use crate::guest::Guest;

/// Sticks rarely come to rest at their exact centre.
const SLACK: f32 = 0.1;

#[wasm_bindgen]
impl Guest {
    /// A `KeyboardEvent`'s `key` and `code`. `command` is Control or, on Apple's systems, Command.
    pub fn key(&mut self, key: &str, code: &str, pressed: bool, shift: bool, command: bool) {
        let modifiers = Modifiers { shift, command, ctrl: command, ..Modifiers::NONE };
        self.events.push(Event::ModifiersChanged(modifiers));
        // On a layout without Latin letters, a key's place stands for its letter.
        let physical_key = Key::from_name(code);
        if let Some(key) = Key::from_name(key).or(physical_key) {
            self.events.push(Event::Key { key, physical_key, pressed, repeat: false, modifiers });
        }
    }

    /// A gamepad has come or gone.
    pub fn pad(&mut self, index: u32, is_present: bool) {
        let event = if is_present { DeviceEvent::Present } else { DeviceEvent::Lost };
        self.screen.handle(ScreenEvent::Device(Device::Gamepad(index), event));
    }

    /// What a gamepad holds: right, forward, and the turn of the camera, each from -1 to 1.
    pub fn hold(&mut self, index: u32, right: f32, forward: f32, turn: f32) {
        let response = self.screen.settings().response();
        let stick = response.with_dead_zone(response.dead_zone + SLACK).apply(right, forward);
        let turn = if turn.abs() > 2.0 * SLACK { turn } else { 0.0 };
        self.screen.set_steering(Device::Gamepad(index), Steering::stick([stick.x, stick.y].into(), turn));
    }

    /// A gamepad's button was pressed, or its stick moved up, down, left or right.
    pub fn press(&mut self, index: u32, name: &str) {
        let device = Device::Gamepad(index);
        let directions =
            [("up", Action::Up), ("down", Action::Down), ("left", Action::Left), ("right", Action::Right)];
        if let Some(&(_, action)) = directions.iter().find(|(own, _)| *own == name) {
            self.screen.handle(ScreenEvent::Action(device, action));
        } else if let Ok(button) = serde_json::from_value(name.into()) {
            self.screen.handle(ScreenEvent::Button(device, button));
        }
    }

    /// Something that was typed or pasted.
    pub fn text(&mut self, text: String) {
        self.events.push(if text.chars().count() == 1 { Event::Text(text) } else { Event::Paste(text) });
    }

    /// The pointer is at these CSS pixels, and has been `pressed` or released there, or has only moved.
    pub fn point(&mut self, x: f32, y: f32, pressed: Option<bool>) {
        let pos = pos2(x, y) / self.presenter.interface().context().zoom_factor();
        self.events.push(Event::PointerMoved(pos));
        let button = PointerButton::Primary;
        let modifiers = Modifiers::NONE;
        self.events.extend(pressed.map(|pressed| Event::PointerButton { pos, button, pressed, modifiers }));
    }
}
