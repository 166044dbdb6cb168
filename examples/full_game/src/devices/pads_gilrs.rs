//! Gamepads on macOS and Windows.

use gilrs::{Button, EventType, Gilrs};
use wwm_game_screen::PadButton;

use super::gamepads::{Axis, Direction, Input};

/// Reports every gamepad's input, until `report` returns false.
pub(super) fn watch(report: impl Fn(u32, Input) -> bool) {
    let Ok(mut gilrs) = Gilrs::new() else { return };
    let mut is_heard = gilrs.gamepads().all(|(id, _)| report(usize::from(id) as u32, Input::Connected));
    while is_heard {
        if let Some(event) = gilrs.next_event_blocking(None) {
            is_heard = translate(event.event).is_none_or(|input| report(usize::from(event.id) as u32, input));
        }
    }
}

fn translate(event: EventType) -> Option<Input> {
    Some(match event {
        EventType::Connected => Input::Connected,
        EventType::Disconnected => Input::Disconnected,
        EventType::ButtonPressed(button, _) => Input::Pressed(match button {
            Button::South => PadButton::South,
            Button::East => PadButton::East,
            Button::West => PadButton::West,
            Button::North => PadButton::North,
            Button::LeftTrigger => PadButton::LeftShoulder,
            Button::RightTrigger => PadButton::RightShoulder,
            Button::Select => PadButton::Select,
            Button::Start => PadButton::Start,
            _ => return None,
        }),
        EventType::ButtonChanged(Button::DPadRight, value, _) => Input::Dpad(Direction::Right, value > 0.5),
        EventType::ButtonChanged(Button::DPadLeft, value, _) => Input::Dpad(Direction::Left, value > 0.5),
        EventType::ButtonChanged(Button::DPadUp, value, _) => Input::Dpad(Direction::Up, value > 0.5),
        EventType::ButtonChanged(Button::DPadDown, value, _) => Input::Dpad(Direction::Down, value > 0.5),
        EventType::AxisChanged(gilrs::Axis::LeftStickX, value, _) => Input::Moved(Axis::X, value),
        EventType::AxisChanged(gilrs::Axis::LeftStickY, value, _) => Input::Moved(Axis::Y, value),
        EventType::AxisChanged(gilrs::Axis::RightStickX, value, _) => Input::Moved(Axis::Turn, value),
        _ => return None,
    })
}
