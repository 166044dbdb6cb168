//! Which of a Linux gamepad's buttons and axes is which, by SDL's database of mappings.
//!
//! A mapping is a line such as `030000005e0400008e02000010010000,Name,a:b0,leftx:a0,dpup:h0.1`. It numbers buttons,
//! axes and hats in the order in which SDL's Linux driver finds them.

use std::collections::BTreeMap;

use evdev::{AbsoluteAxisCode as Abs, KeyCode};
use wwm_game_screen::PadButton;

use super::gamepads::{Axis, Direction, Input};

const DATABASE: &str = include_str!(concat!(env!("OUT_DIR"), "/gamepads.txt"));

/// What the kernel says about a gamepad.
#[derive(Debug, Default)]
pub(super) struct Description {
    pub name: String,
    /// Bus, vendor, product and version.
    pub id: [u16; 4],
    /// In ascending order.
    pub keys: Vec<u16>,
    pub axes: BTreeMap<u16, AxisInfo>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct AxisInfo {
    pub least: i32,
    pub most: i32,
    /// Whether it has noise, a dead zone or a resolution, as a digital one has not.
    pub is_analog: bool,
}

/// A button or an axis, by the kernel's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Control {
    Key(u16),
    Axis(u16),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Target {
    /// With the sign that makes right and forward positive.
    Axis(Axis, f32),
    Dpad(Direction),
    Button(PadButton),
}

#[derive(Debug)]
struct Binding {
    control: Control,
    /// 1, or -1 for an axis that is inverted or whose negative half is meant.
    sign: f32,
    is_half: bool,
    target: Target,
    value: f32,
}

impl Binding {
    fn new(control: Control, sign: f32, is_half: bool, target: Target) -> Self {
        Self { control, sign, is_half, target, value: 0.0 }
    }
}

/// Turns one gamepad's events into inputs.
#[derive(Debug)]
pub(super) struct Mapping {
    bindings: Vec<Binding>,
    axes: BTreeMap<u16, AxisInfo>,
}

impl Mapping {
    /// `own` holds the user's mappings, one a line, which come before SDL's.
    pub(super) fn new(pad: Description, own: &str) -> Self {
        let bindings = match find_line(&pad, own).or_else(|| find_line(&pad, DATABASE)) {
            Some(line) => line.split(',').skip(2).filter_map(|field| parse_binding(&pad, field)).collect(),
            None => kernel_layout(&pad),
        };
        Self { bindings, axes: pad.axes }
    }

    pub(super) fn translate(&mut self, control: Control, raw: i32) -> Vec<Input> {
        let reading = match control {
            Control::Key(_) => f32::from(raw != 0),
            Control::Axis(code) => match self.axes.get(&code).filter(|axis| axis.least < axis.most) {
                Some(axis) => {
                    let least = axis.least as f32;
                    let most = axis.most as f32;
                    (2.0 * (raw as f32 - least) / (most - least) - 1.0).clamp(-1.0, 1.0)
                }
                None => return Vec::new(),
            },
        };
        let mut changed = Vec::new();
        for binding in self.bindings.iter_mut().filter(|binding| binding.control == control) {
            let was_down = binding.value > 0.5;
            binding.value = (binding.sign * reading).max(if binding.is_half { 0.0 } else { -1.0 });
            changed.push((binding.target, was_down, binding.value > 0.5));
        }
        let input = |(target, was_down, is_down): (Target, bool, bool)| match target {
            Target::Axis(axis, _) => Some(Input::Moved(axis, self.position(axis))),
            Target::Dpad(direction) => (is_down != was_down).then_some(Input::Dpad(direction, is_down)),
            Target::Button(button) => (is_down && !was_down).then_some(Input::Pressed(button)),
        };
        changed.into_iter().filter_map(input).collect()
    }

    /// The two halves of an axis may be bound to different controls.
    fn position(&self, axis: Axis) -> f32 {
        let share = |binding: &Binding| match binding.target {
            Target::Axis(bound, sign) if bound == axis => sign * binding.value,
            _ => 0.0,
        };
        self.bindings.iter().map(share).sum()
    }
}

/// As in SDL, a mapping for the pad's own version is best, and one that names the checksum of another name is unfit.
fn find_line<'a>(pad: &Description, lines: &'a str) -> Option<&'a str> {
    let [bus, vendor, product, version] = pad.id.map(|word| format!("{:04x}", word.swap_bytes()));
    let checksum = format!("{:04x}", crc16(pad.name.as_bytes()));
    let rank = |line: &'a str| {
        let field = |name: &str| line.split(',').find_map(|field| field.strip_prefix(name));
        let is_same_pad = line.get(..4)? == bus && line.get(8..12)? == vendor && line.get(16..20)? == product;
        let fits = field("crc:").is_none_or(|crc| crc == checksum)
            && field("platform:").is_none_or(|os| os == "Linux");
        // Some pads have a second mapping, which goes by the letters on the buttons and not by their places.
        let goes_by_labels = field("hint:SDL_GAMECONTROLLER_USE_BUTTON_LABELS").is_some();
        let rank = (line.get(24..28)? != version, goes_by_labels, field("crc:").is_none());
        (is_same_pad && fits).then_some((rank, line))
    };
    lines.lines().map(str::trim).filter_map(rank).min_by_key(|&(rank, _)| rank).map(|(_, line)| line)
}

/// CRC-16/ARC, by which SDL tells apart pads that share their ids.
fn crc16(bytes: &[u8]) -> u16 {
    let shift = |crc: u16, _| if crc & 1 == 1 { (crc >> 1) ^ 0xa001 } else { crc >> 1 };
    bytes.iter().fold(0, |crc, &byte| (0..8).fold(crc ^ u16::from(byte), shift))
}

/// Splits off the `-` or `+` that selects half of an axis.
fn split_half(text: &str) -> (Option<f32>, &str) {
    match text.split_at_checked(1) {
        Some(("-", rest)) => (Some(-1.0), rest),
        Some(("+", rest)) => (Some(1.0), rest),
        _ => (None, text),
    }
}

fn parse_binding(pad: &Description, field: &str) -> Option<Binding> {
    let (target, source) = field.split_once(':')?;
    let (target_half, target) = split_half(target);
    let direction = target_half.unwrap_or(1.0);
    let target = match target {
        "leftx" => Target::Axis(Axis::X, direction),
        "lefty" => Target::Axis(Axis::Y, -direction),
        "rightx" => Target::Axis(Axis::Turn, direction),
        "dpup" => Target::Dpad(Direction::Up),
        "dpdown" => Target::Dpad(Direction::Down),
        "dpleft" => Target::Dpad(Direction::Left),
        "dpright" => Target::Dpad(Direction::Right),
        "a" => Target::Button(PadButton::South),
        "b" => Target::Button(PadButton::East),
        "x" => Target::Button(PadButton::West),
        "y" => Target::Button(PadButton::North),
        "leftshoulder" => Target::Button(PadButton::LeftShoulder),
        "rightshoulder" => Target::Button(PadButton::RightShoulder),
        "back" => Target::Button(PadButton::Select),
        "start" => Target::Button(PadButton::Start),
        _ => return None,
    };
    let (half, source) = split_half(source);
    let inversion = if source.ends_with('~') { -1.0 } else { 1.0 };
    match source.trim_end_matches('~').split_at_checked(1)? {
        ("b", index) => {
            // Joystick buttons come first, and keyboard keys after them.
            let (keyboard, joystick) =
                pad.keys.split_at(pad.keys.partition_point(|&key| key < KeyCode::BTN_TRIGGER.0));
            let key = *joystick.iter().chain(keyboard).nth(index.parse().ok()?)?;
            Some(Binding::new(Control::Key(key), 1.0, true, target))
        }
        ("a", index) => {
            let hats = hats(pad);
            let code =
                *pad.axes.keys().filter(|&code| !hats.contains(&(code & !1))).nth(index.parse().ok()?)?;
            Some(Binding::new(Control::Axis(code), half.unwrap_or(1.0) * inversion, half.is_some(), target))
        }
        ("h", hat) => {
            let (index, mask) = hat.split_once('.')?;
            let x = *hats(pad).get(index.parse::<usize>().ok()?)?;
            let (code, sign) = match mask {
                "1" => (x + 1, -1.0),
                "2" => (x, 1.0),
                "4" => (x + 1, 1.0),
                "8" => (x, -1.0),
                _ => return None,
            };
            Some(Binding::new(Control::Axis(code), sign, true, target))
        }
        _ => None,
    }
}

/// The codes of the x axes of the pad's digital hats. Each hat's y axis has the next code.
fn hats(pad: &Description) -> Vec<u16> {
    let is_digital = |x: &u16| {
        let axes: Vec<_> = [*x, x + 1].iter().filter_map(|code| pad.axes.get(code)).collect();
        let has_three_states = axes.iter().all(|axis| (axis.least, axis.most) == (-1, 1));
        !axes.is_empty() && (has_three_states || axes.iter().all(|axis| !axis.is_analog))
    };
    (Abs::ABS_HAT0X.0..=Abs::ABS_HAT3X.0).step_by(2).filter(is_digital).collect()
}

/// For a pad that SDL does not know: the kernel's gamepad specification (Documentation/input/gamepad.rst).
fn kernel_layout(pad: &Description) -> Vec<Binding> {
    let key = |code: KeyCode, target| Binding::new(Control::Key(code.0), 1.0, true, target);
    let stick =
        |code: Abs, axis, sign| Binding::new(Control::Axis(code.0), 1.0, false, Target::Axis(axis, sign));
    let hat =
        |code: Abs, sign, direction| Binding::new(Control::Axis(code.0), sign, true, Target::Dpad(direction));
    // Where the right stick is not RX and RY, it is Z and RZ.
    let turn = if pad.axes.contains_key(&Abs::ABS_RX.0) || !pad.axes.contains_key(&Abs::ABS_GAS.0) {
        Abs::ABS_RX
    } else {
        Abs::ABS_Z
    };
    vec![
        stick(Abs::ABS_X, Axis::X, 1.0),
        stick(Abs::ABS_Y, Axis::Y, -1.0),
        stick(turn, Axis::Turn, 1.0),
        hat(Abs::ABS_HAT0X, 1.0, Direction::Right),
        hat(Abs::ABS_HAT0X, -1.0, Direction::Left),
        hat(Abs::ABS_HAT0Y, 1.0, Direction::Down),
        hat(Abs::ABS_HAT0Y, -1.0, Direction::Up),
        key(KeyCode::BTN_DPAD_RIGHT, Target::Dpad(Direction::Right)),
        key(KeyCode::BTN_DPAD_LEFT, Target::Dpad(Direction::Left)),
        key(KeyCode::BTN_DPAD_DOWN, Target::Dpad(Direction::Down)),
        key(KeyCode::BTN_DPAD_UP, Target::Dpad(Direction::Up)),
        key(KeyCode::BTN_SOUTH, Target::Button(PadButton::South)),
        key(KeyCode::BTN_TRIGGER, Target::Button(PadButton::South)),
        key(KeyCode::BTN_EAST, Target::Button(PadButton::East)),
        key(KeyCode::BTN_THUMB, Target::Button(PadButton::East)),
        key(KeyCode::BTN_START, Target::Button(PadButton::Start)),
        key(KeyCode::BTN_WEST, Target::Button(PadButton::West)),
        key(KeyCode::BTN_NORTH, Target::Button(PadButton::North)),
        key(KeyCode::BTN_TOP, Target::Button(PadButton::North)),
        key(KeyCode::BTN_TL, Target::Button(PadButton::LeftShoulder)),
        key(KeyCode::BTN_TR, Target::Button(PadButton::RightShoulder)),
        key(KeyCode::BTN_SELECT, Target::Button(PadButton::Select)),
        key(KeyCode::BTN_BASE4, Target::Button(PadButton::Start)),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A pad as the kernel's generic HID driver shows it: twelve numbered buttons, X, Y, Z, RZ and a hat.
    fn generic_pad(id: [u16; 4]) -> Description {
        let stick = AxisInfo { least: 0, most: 255, is_analog: true };
        let hat = AxisInfo { least: -1, most: 1, is_analog: false };
        let axes = [(0, stick), (1, stick), (2, stick), (5, stick), (0x10, hat), (0x11, hat)];
        Description { name: "Pad".into(), id, keys: (0x120..0x12c).collect(), axes: axes.into() }
    }

    #[test]
    fn a_known_pad_gets_its_own_layout_in_any_version() {
        // Logitech's Dual Action has its lower button second, and its right stick on Z and RZ.
        for version in [0x0110, 0x0777] {
            let mut mapping = Mapping::new(generic_pad([3, 0x046d, 0xc216, version]), "");
            assert_eq!(mapping.translate(Control::Key(0x120), 1), [Input::Pressed(PadButton::West)]);
            assert_eq!(mapping.translate(Control::Key(0x121), 1), [Input::Pressed(PadButton::South)]);
            assert_eq!(mapping.translate(Control::Key(0x121), 2), [], "a repeat");
            assert_eq!(mapping.translate(Control::Axis(2), 255), [Input::Moved(Axis::Turn, 1.0)]);
            assert_eq!(mapping.translate(Control::Axis(1), 0), [Input::Moved(Axis::Y, 1.0)]);
            assert_eq!(mapping.translate(Control::Axis(0x11), -1), [Input::Dpad(Direction::Up, true)]);
        }
    }

    #[test]
    fn the_users_own_mapping_may_invert_and_halve_axes() {
        assert_eq!(crc16(b"123456789"), 0xbb3d);
        let own = "030000006d04000016c2000010010000,Another,crc:0001,leftx:a0\n\
                   030000006d04000016c2000010010000,Mine,leftx:a1~,+lefty:b2,-lefty:b3,dpleft:-a3,a:b99,b:";
        let mut mapping = Mapping::new(generic_pad([3, 0x046d, 0xc216, 0x0110]), own);
        assert_eq!(mapping.translate(Control::Axis(1), 0), [Input::Moved(Axis::X, 1.0)]);
        assert_eq!(mapping.translate(Control::Key(0x123), 1), [Input::Moved(Axis::Y, 1.0)]);
        assert_eq!(mapping.translate(Control::Key(0x122), 1), [Input::Moved(Axis::Y, 0.0)]);
        assert_eq!(mapping.translate(Control::Axis(5), 0), [Input::Dpad(Direction::Left, true)]);
    }

    #[test]
    fn an_unknown_pad_follows_the_kernels_specification() {
        let mut mapping = Mapping::new(generic_pad([3, 0xfffe, 0xfffe, 1]), "");
        assert_eq!(
            mapping.translate(Control::Key(KeyCode::BTN_SOUTH.0), 1),
            [Input::Pressed(PadButton::South)]
        );
        assert_eq!(mapping.translate(Control::Axis(0), 255), [Input::Moved(Axis::X, 1.0)]);
        assert_eq!(mapping.translate(Control::Axis(Abs::ABS_RX.0), 5), [], "an axis without a range");
    }
}
