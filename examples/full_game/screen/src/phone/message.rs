//! The JSON between the game and its page, and the constants that the page is given.

use serde::{Deserialize, Serialize};
use wwm_netproto::generate::Constants;
use wwm_tilt_input::{Sample, ScreenAngle};

use super::{Hud, MapBridge, Navigation, Player, StageMap};

/// Raise it when an older page would misread these messages: a relay elsewhere may serve another version's page.
pub(crate) const VERSION: u32 = 1;
/// The most characters in a text field: enough for a web address.
pub(super) const MAX_TEXT: u16 = 2000;
const HEARTBEAT_MS: u32 = 200;
/// More points than a phone has pixels for, and few enough for one of the relay's messages.
const MAX_MAP_POINTS: usize = 12_000;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FromPhone {
    /// Sent on every new connection of either side.
    Hello {
        version: u32,
        #[serde(default)]
        agent: String,
        /// The same for every visit of one browser; empty if it cannot keep one.
        #[serde(default)]
        device: String,
        #[serde(flatten)]
        presses: Presses,
    },
    Control(ControlMessage),
    Navigate(usize),
    Text {
        text: String,
        done: bool,
    },
    Recenter,
}

/// Counted since the page was loaded.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Presses {
    pub(super) jumps: u32,
    pub(super) menus: u32,
    pub(super) retries: u32,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct ControlMessage {
    beta: Option<f64>,
    gamma: Option<f64>,
    motion: Option<[f64; 3]>,
    screen_angle: f64,
    pub(super) touch: Option<[f32; 2]>,
    pub(super) power: bool,
    #[serde(flatten)]
    pub(super) presses: Presses,
}

impl ControlMessage {
    pub(super) fn sample(&self) -> Sample {
        let sample = match (self.beta.zip(self.gamma), self.motion) {
            _ if self.touch.is_some() => Sample::NO_SENSOR,
            (Some((beta, gamma)), _) => Sample::orientation(beta, gamma),
            (None, Some(acceleration)) => Sample::motion(acceleration),
            (None, None) => Sample::HEARTBEAT,
        };
        sample.with_screen(ScreenAngle::from_degrees(self.screen_angle).unwrap_or_default())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum View {
    Menu,
    Calibrate,
    Play,
    Text,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ToPhone<'a> {
    View {
        kind: u8,
        prompt: &'a str,
        text: &'a str,
        is_address: bool,
    },
    Map {
        rings: Vec<Vec<[i32; 2]>>,
        bridges: &'a [MapBridge],
        goal: [f32; 2],
    },
    Hud(Hud),
    Player(&'a Player),
    Stick([f32; 2]),
    Progress(f32),
    Vibrate(u32),
    OfferTouch(bool),
    /// Takes back `OfferTouch`, for another try at calibration.
    UseTilt(bool),
    Outdated(bool),
}

impl<'a> ToPhone<'a> {
    pub(super) fn map(map: &'a StageMap) -> Self {
        let stride = map.rings.iter().map(Vec::len).sum::<usize>().div_ceil(MAX_MAP_POINTS).max(1);
        let thin = |ring: &Vec<[f32; 2]>| {
            let stride = stride.min(ring.len() / 4).max(1);
            ring.iter().step_by(stride).map(|point| point.map(|part| part.round() as i32)).collect()
        };
        let rings = map.rings.iter().filter(|ring| !ring.is_empty()).map(thin).collect();
        Self::Map { rings, bridges: &map.bridges, goal: map.goal }
    }

    pub(super) fn to_json(&self) -> String {
        serde_json::to_string(self).expect("plain data serialises")
    }
}

/// The source of `phone/constants.js`.
pub(super) fn constants() -> Constants {
    let name = |value: &dyn std::fmt::Debug| format!("{value:?}").to_uppercase();
    let views = [View::Menu, View::Calibrate, View::Play, View::Text];
    Constants::new()
        .number("VERSION", VERSION)
        .number("MAX_TEXT", MAX_TEXT)
        .number("HEARTBEAT_MS", HEARTBEAT_MS)
        .number("MAX_NAME", wwm_game_sim::MAX_NAME as u32)
        .enumeration("View", views.map(|view| (name(&view), view as i32)))
        .enumeration("Navigation", Navigation::ALL.map(|press| (name(&press), press as i32)))
}
