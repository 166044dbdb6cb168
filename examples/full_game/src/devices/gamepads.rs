//! What gamepads' sticks and buttons mean. `pads` reads them, in each system's own way.

use std::collections::BTreeMap;
use std::sync::mpsc;

use glam::Vec2;
use wwm_game_screen::{Action, Device, DeviceEvent, Event, PadButton, Screen, Steering};
use wwm_tilt_input::Response;

/// Sticks rarely come to rest at their exact centre, so this is added to the player's dead zone.
const SLACK: f32 = 0.1;
/// A stick moves a menu's focus when it passes the first, and again after it has been back within the second.
const FLICK: [f32; 2] = [0.65, 0.35];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Axis {
    /// The left stick, positive to the right.
    X,
    /// The left stick, positive forward.
    Y,
    /// The right stick, positive to the right.
    Turn,
    /// The directional pad.
    PadX,
    PadY,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Right,
    Left,
    Up,
    Down,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Input {
    Connected,
    Disconnected,
    /// From -1 to 1.
    Moved(Axis, f32),
    /// A button of the directional pad, and whether it is down. One may go down before its opposite comes up.
    Dpad(Direction, bool),
    Pressed(PadButton),
}

#[derive(Debug, Default)]
struct Pad {
    axes: [f32; 5],
    is_flicked: [bool; 5],
    dpad: [bool; 4],
}

impl Pad {
    fn actions(&mut self, input: Input) -> &'static [Action] {
        match input {
            Input::Pressed(_) | Input::Connected | Input::Disconnected => &[],
            Input::Dpad(direction, is_down) => {
                self.dpad[direction as usize] = is_down;
                let [right, left, up, down] = self.dpad.map(f32::from);
                self.actions(match direction {
                    Direction::Right | Direction::Left => Input::Moved(Axis::PadX, right - left),
                    Direction::Up | Direction::Down => Input::Moved(Axis::PadY, up - down),
                })
            }
            Input::Moved(axis, value) => {
                let index = axis as usize;
                let is_flicked = value.abs() > FLICK[usize::from(self.is_flicked[index])];
                let is_new = is_flicked && (!self.is_flicked[index] || self.axes[index] * value < 0.0);
                self.axes[index] = value;
                self.is_flicked[index] = is_flicked;
                match (axis, value > 0.0) {
                    _ if !is_new => &[],
                    (Axis::X | Axis::PadX, true) => &[Action::Right],
                    (Axis::X | Axis::PadX, false) => &[Action::Left],
                    (Axis::Y | Axis::PadY, true) => &[Action::Up],
                    (Axis::Y | Axis::PadY, false) => &[Action::Down],
                    (Axis::Turn, _) => &[],
                }
            }
        }
    }

    fn steering(&self, response: Response) -> Steering {
        let [x, y, turn, pad_x, pad_y] = self.axes;
        let stick = response.with_dead_zone(response.dead_zone + SLACK).apply(x, y);
        let turn = if turn.abs() > 2.0 * SLACK { turn } else { 0.0 };
        Steering::stick(Vec2::new(stick.x + pad_x, stick.y + pad_y), turn)
    }
}

#[derive(Debug)]
pub(crate) struct Gamepads {
    inputs: mpsc::Receiver<(u32, Input)>,
    pads: BTreeMap<u32, Pad>,
}

impl Gamepads {
    /// Watches for gamepads on other threads, which call `wake` when there is something to deliver.
    pub(crate) fn start(wake: impl Fn() + Clone + Send + 'static) -> Self {
        let (sender, inputs) = mpsc::channel();
        std::thread::spawn(move || {
            super::pads::watch(move |pad, input| sender.send((pad, input)).inspect(|()| wake()).is_ok())
        });
        Self { inputs, pads: BTreeMap::new() }
    }

    /// Returns whether anything but a stick has changed.
    pub(crate) fn deliver(&mut self, screen: &mut Screen, response: Response) -> bool {
        let mut has_news = false;
        for (id, input) in self.inputs.try_iter() {
            let device = Device::Gamepad(id);
            let pad = self.pads.entry(id).or_default();
            let news = match input {
                Input::Connected => Some(DeviceEvent::Present),
                Input::Disconnected => Some(DeviceEvent::Lost),
                _ => None,
            };
            if let Some(news) = news {
                *pad = Pad::default();
                screen.handle(Event::Device(device, news));
            }
            if let Input::Pressed(button) = input {
                screen.handle(Event::Button(device, button));
                has_news = true;
            }
            let actions = pad.actions(input);
            for &action in actions {
                screen.handle(Event::Action(device, action));
            }
            screen.set_steering(device, pad.steering(response));
            has_news |= news.is_some() || !actions.is_empty();
        }
        has_news
    }
}

#[cfg(test)]
mod tests {
    use wwm_game_screen::Settings;

    use super::*;

    #[test]
    fn a_wobbling_stick_moves_the_focus_once_and_a_resting_one_steers_nothing() {
        let mut pad = Pad::default();
        let flicks = [0.3, 0.7, 0.6, 0.9, 0.2, -0.8, 1.0]
            .map(|value| pad.actions(Input::Moved(Axis::Y, value)).first());
        assert_eq!(
            flicks,
            [None, Some(&Action::Up), None, None, None, Some(&Action::Down), Some(&Action::Up)]
        );
        assert_eq!(pad.steering(Response::DEFAULT), Steering::stick(Vec2::Y, 0.0));
        pad.actions(Input::Moved(Axis::Y, 0.09));
        assert_eq!(pad.steering(Response::DEFAULT), Steering::stick(Vec2::ZERO, 0.0));
    }

    #[test]
    fn a_hat_that_goes_straight_from_down_to_up_steers_forward() {
        let mut pad = Pad::default();
        // In the order in which gilrs reports it.
        for (direction, is_down) in [(Direction::Down, true), (Direction::Up, true), (Direction::Down, false)]
        {
            pad.actions(Input::Dpad(direction, is_down));
        }
        assert_eq!(pad.steering(Response::DEFAULT), Steering::stick(Vec2::Y, 0.0));
    }

    #[test]
    fn buttons_work_the_menus() {
        let (sender, inputs) = mpsc::channel();
        let mut gamepads = Gamepads { inputs, pads: BTreeMap::new() };
        let mut screen = Screen::new(Settings::default(), "en");
        for (input, place) in [
            (Input::Moved(Axis::PadY, -1.0), "title"),
            (Input::Pressed(PadButton::South), "lobby"),
            (Input::Pressed(PadButton::East), "title"),
        ] {
            sender.send((3, input)).unwrap();
            assert!(gamepads.deliver(&mut screen, Response::DEFAULT));
            assert_eq!(screen.place(), place);
        }
    }
}
