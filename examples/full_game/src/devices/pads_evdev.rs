//! Gamepads on Linux, read from `/dev/input` directly: gilrs would need libudev's headers to build.
//! The codes are those of the kernel's gamepad specification (Documentation/input/gamepad.rst).

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

use evdev::{AbsoluteAxisCode as Abs, Device, EventSummary, InputEvent, KeyCode};

use super::gamepads::{Axis, Input};

const SCAN_INTERVAL: Duration = Duration::from_secs(2);

/// Reports every gamepad's input, by a number that is reused once its gamepad is gone, so that one which is
/// plugged in again is the same player. A gamepad's reader ends when `report` returns false.
pub(super) fn watch(report: impl Fn(u32, Input) -> bool + Clone + Send + 'static) {
    let mut readers: BTreeMap<u32, (PathBuf, JoinHandle<()>)> = BTreeMap::new();
    // Opening a device can take a tenth of a second, so one that is no gamepad is asked only once.
    let mut others: BTreeMap<PathBuf, Option<SystemTime>> = BTreeMap::new();
    while let Ok(nodes) = std::fs::read_dir("/dev/input") {
        readers.retain(|_, (_, reader)| !reader.is_finished());
        for node in nodes.flatten().filter(|node| node.file_name().as_encoded_bytes().starts_with(b"event")) {
            let (path, made) = (node.path(), node.metadata().and_then(|metadata| metadata.modified()).ok());
            if others.get(&path) == Some(&made) || readers.values().any(|(own, _)| *own == path) {
                continue;
            }
            let Ok(device) = Device::open(&path) else { continue };
            if device
                .supported_keys()
                .is_some_and(|keys| keys.contains(KeyCode::BTN_SOUTH) || keys.contains(KeyCode::BTN_TRIGGER))
            {
                let (id, report) = ((0..).find(|id| !readers.contains_key(id)).unwrap_or(0), report.clone());
                readers
                    .insert(id, (path, std::thread::spawn(move || read(device, |input| report(id, input)))));
            } else {
                others.insert(path, made);
            }
        }
        std::thread::sleep(SCAN_INTERVAL);
    }
}

fn read(mut device: Device, report: impl Fn(Input) -> bool) {
    let ranges = device
        .get_absinfo()
        .into_iter()
        .flatten()
        .map(|(axis, info)| (axis.0, [info.minimum(), info.maximum()]));
    let ranges: BTreeMap<_, _> = ranges.collect();
    let mut is_heard = report(Input::Connected);
    while is_heard && let Ok(events) = device.fetch_events() {
        is_heard = events.filter_map(|event| translate(event, &ranges)).all(&report);
    }
    report(Input::Disconnected);
}

fn translate(event: InputEvent, ranges: &BTreeMap<u16, [i32; 2]>) -> Option<Input> {
    match event.destructure() {
        EventSummary::AbsoluteAxis(_, code, value) => {
            let [least, most] =
                ranges.get(&code.0).filter(|[least, most]| least < most)?.map(|bound| bound as f32);
            let share = (2.0 * (value as f32 - least) / (most - least) - 1.0).clamp(-1.0, 1.0);
            match code {
                Abs::ABS_X => Some(Input::Moved(Axis::X, share)),
                Abs::ABS_Y => Some(Input::Moved(Axis::Y, -share)),
                Abs::ABS_RX => Some(Input::Moved(Axis::Turn, share)),
                Abs::ABS_HAT0X => Some(Input::Moved(Axis::PadX, share)),
                Abs::ABS_HAT0Y => Some(Input::Moved(Axis::PadY, -share)),
                _ => None,
            }
        }
        EventSummary::Key(_, code, value @ (0 | 1)) => match (code, value) {
            (KeyCode::BTN_SOUTH | KeyCode::BTN_TRIGGER, 1) => Some(Input::South),
            (KeyCode::BTN_EAST | KeyCode::BTN_THUMB, 1) => Some(Input::East),
            (KeyCode::BTN_START | KeyCode::BTN_SELECT | KeyCode::BTN_BASE4, 1) => Some(Input::Start),
            (KeyCode::BTN_DPAD_RIGHT, _) => Some(Input::Moved(Axis::PadX, value as f32)),
            (KeyCode::BTN_DPAD_LEFT, _) => Some(Input::Moved(Axis::PadX, -value as f32)),
            (KeyCode::BTN_DPAD_UP, _) => Some(Input::Moved(Axis::PadY, value as f32)),
            (KeyCode::BTN_DPAD_DOWN, _) => Some(Input::Moved(Axis::PadY, -value as f32)),
            _ => None,
        },
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use evdev::EventType;

    use super::*;

    #[test]
    fn axes_of_any_range_are_scaled_and_forward_is_positive() {
        let ranges = [(Abs::ABS_X.0, [-32768, 32767]), (Abs::ABS_Y.0, [0, 255])].into();
        let axis =
            |code: Abs, value| translate(InputEvent::new(EventType::ABSOLUTE.0, code.0, value), &ranges);
        assert_eq!(axis(Abs::ABS_X, 32767), Some(Input::Moved(Axis::X, 1.0)));
        assert_eq!(axis(Abs::ABS_Y, 0), Some(Input::Moved(Axis::Y, 1.0)));
        assert_eq!(axis(Abs::ABS_RX, 5), None, "an axis without a range");
        let south =
            |value| translate(InputEvent::new(EventType::KEY.0, KeyCode::BTN_SOUTH.0, value), &ranges);
        assert_eq!([1, 2, 0].map(south), [Some(Input::South), None, None]);
    }
}
