//! Which menu is open, and where its focus is.

use super::chooser::Shelf;
use super::menu::{Choice, Look};
use super::{Activity, Screen};
use crate::bindings::Binding;
use crate::sound::Sound;
use crate::{Device, RoomKind};

/// A menu that opens on top of an activity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlay {
    /// How to pair a phone, on the way to this room, if to any.
    Connect(Option<RoomKind>),
    /// The wait for a phone to be held still, on the same way.
    Calibrate(Option<RoomKind>),
    Settings,
    /// The settings of phones and sticks, and the ways to those of keys and buttons.
    Controls,
    /// The gamepad's buttons, of which this one may be waiting for a press.
    Buttons(Option<Binding>),
    /// The question whether to give up.
    GiveUp,
    /// The news that the host knows no such link.
    DeadLink,
    /// The stages of the bundled page with this index.
    Stages(usize),
    /// The view without the displays, to be saved.
    Photo,
    /// The result as a picture, to be saved.
    Card,
    /// The keys, of which this one may be waiting for a press.
    Keys(Option<Binding>),
    /// Letters to pick from, for a gamepad.
    Spelling {
        is_address: bool,
    },
}

#[derive(Debug, Default)]
pub(crate) struct Menus {
    /// Each with the focus to go back to when it closes.
    overlays: Vec<(Overlay, (usize, usize))>,
    /// The row and column of the focus.
    pub focus: (usize, usize),
    /// The seconds since the menu opened.
    pub dwell: f32,
    /// The content of the menu's text field.
    pub text: String,
    /// The device that has asked to type.
    pub typist: Option<Device>,
    /// The key that was last pressed in this menu. One that was held before it opened does not repeat.
    pub last_key: Option<egui::Key>,
    pub shelf: Shelf,
    /// Whether the next frame is to be saved, and so has no buttons.
    pub wants_picture: bool,
}

impl Screen {
    pub(crate) fn overlay(&self) -> Option<Overlay> {
        self.menus.overlays.last().map(|&(overlay, _)| overlay)
    }

    /// Begins `activity`, with nothing on top of it.
    pub(super) fn go(&mut self, activity: Activity) {
        self.activity = activity;
        self.menus = Menus::default();
        self.reset_focus();
    }

    pub(super) fn open_overlay(&mut self, overlay: Overlay) {
        self.menus.overlays.push((overlay, self.menus.focus));
        self.menus.dwell = 0.0;
        self.reset_focus();
    }

    /// Changes the top overlay, and leaves the focus where it is.
    pub(super) fn set_overlay(&mut self, overlay: Overlay) {
        if let Some((top, _)) = self.menus.overlays.last_mut() {
            *top = overlay;
        }
    }

    pub(super) fn close_overlay(&mut self) {
        if let Some((_, focus)) = self.menus.overlays.pop() {
            self.menus.focus = focus;
            // A result is counted up only once.
            let is_result = matches!(self.activity, Activity::Results(_));
            self.menus.dwell = if is_result { super::TALLY_SECONDS + 0.5 } else { 0.0 };
        }
    }

    /// Changes what the menu is made from. A focus that the player has not moved goes to the new first item.
    pub(super) fn change_menu(&mut self, change: impl FnOnce(&mut Self)) {
        let before = self.menu();
        let chosen = before.get(self.menus.focus).filter(|_| self.menus.focus != before.first_focus());
        change(self);
        let menu = self.menu();
        let same = chosen.and_then(|chosen| menu.find(|item| item.choice == chosen.choice));
        self.menus.focus = same.unwrap_or(menu.first_focus());
    }

    pub(super) fn reset_focus(&mut self) {
        self.menus.focus = self.menu().first_focus();
    }

    pub(super) fn move_focus(&mut self, down: isize, right: isize) {
        let menu = self.menu();
        let (row, column) = self.menus.focus;
        let Some(item) = menu.get((row, column)) else { return self.reset_focus() };
        if let (Choice::Change(setting), Look::Value(_) | Look::Slider(..), 0) =
            (&item.choice, &item.look, down)
        {
            return self.change(*setting, right, false);
        }
        let step =
            |index: usize, by: isize, count: usize| (index as isize + by).rem_euclid(count as isize) as usize;
        let before = menu.rows[row].len();
        let row = step(row, down, menu.rows.len());
        let count = menu.rows[row].len();
        // Stays at about the same distance from the left, however many items the new row has.
        let is_grid = [item, &menu.rows[row][0]].iter().all(|item| matches!(item.look, Look::Card(_)));
        let column = match before {
            _ if is_grid => column.min(count - 1),
            1 => 0,
            _ => (2 * column + 1) * count / (2 * before),
        };
        self.set_focus((row, step(column, right, count)));
    }

    pub(crate) fn set_focus(&mut self, focus: (usize, usize)) {
        if std::mem::replace(&mut self.menus.focus, focus) != focus {
            self.play_sound(Sound::Move);
        }
    }

    /// Whether the menu's text field takes an address, and not a name.
    pub(crate) fn takes_address(&self) -> bool {
        match self.overlay() {
            Some(Overlay::Spelling { is_address }) => is_address,
            _ => matches!(self.activity, Activity::Choosing { .. }),
        }
    }

    /// Whether keys go into a text field.
    pub(crate) fn is_typing(&self) -> bool {
        self.menu().get(self.menus.focus).is_some_and(|item| item.look == Look::Field)
    }

    /// Moves the focus to the menu's text field, if it has one: a player who starts typing means that.
    pub(crate) fn begin_typing(&mut self) {
        self.menus.focus = self.menu().find(|item| item.look == Look::Field).unwrap_or(self.menus.focus);
    }
}
