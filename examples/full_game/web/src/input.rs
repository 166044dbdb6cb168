//! The page's keys and pointers, as egui takes them.

use egui::{Event, Key, Modifiers, PointerButton, pos2};
use wasm_bindgen::prelude::*;

use crate::guest::Guest;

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
