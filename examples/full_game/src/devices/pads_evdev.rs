//! Gamepads on Linux, read from `/dev/input` directly: gilrs would need libudev's headers to build.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

use evdev::{Device, EventSummary, KeyCode};

use super::gamepads::Input;
use super::mapping::{AxisInfo, Control, Description, Mapping};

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
            let path = node.path();
            let made = node.metadata().and_then(|metadata| metadata.modified()).ok();
            if others.get(&path) == Some(&made) || readers.values().any(|(own, _)| *own == path) {
                continue;
            }
            let Ok(device) = Device::open(&path) else { continue };
            if device
                .supported_keys()
                .is_some_and(|keys| keys.contains(KeyCode::BTN_SOUTH) || keys.contains(KeyCode::BTN_TRIGGER))
            {
                let id = (0..).find(|id| !readers.contains_key(id)).unwrap_or(0);
                let report = report.clone();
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
    // Steam and SDL's own tools put the user's mappings here.
    let own = std::env::var("SDL_GAMECONTROLLERCONFIG").unwrap_or_default();
    let mut mapping = Mapping::new(describe(&device), &own);
    let mut is_heard = report(Input::Connected);
    while is_heard && let Ok(events) = device.fetch_events() {
        let mut inputs = events.flat_map(|event| match event.destructure() {
            EventSummary::AbsoluteAxis(_, code, value) => mapping.translate(Control::Axis(code.0), value),
            EventSummary::Key(_, code, value) => mapping.translate(Control::Key(code.0), value),
            _ => Vec::new(),
        });
        is_heard = inputs.all(&report);
    }
    report(Input::Disconnected);
}

fn describe(device: &Device) -> Description {
    let id = device.input_id();
    let axes = device.get_absinfo().into_iter().flatten().map(|(axis, info)| {
        let is_analog = info.fuzz() != 0 || info.flat() != 0 || info.resolution() != 0;
        (axis.0, AxisInfo { least: info.minimum(), most: info.maximum(), is_analog })
    });
    Description {
        name: device.name().unwrap_or_default().into(),
        id: [id.bus_type().0, id.vendor(), id.product(), id.version()],
        keys: device.supported_keys().into_iter().flatten().map(|key| key.0).collect(),
        axes: axes.collect(),
    }
}
