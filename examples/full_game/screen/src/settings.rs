//! What the player has chosen, and its file.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use wwm_game_sim::clean_name;
use wwm_maze_core::Difficulty;
use wwm_tilt_input::Response;

use crate::bindings::{Buttons, Keys};

const FORMAT: u32 = 1;
const MAX_RECENT: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum CameraMode {
    #[default]
    Follow,
    /// Follows from further away.
    Far,
    /// Turns only when the player turns it.
    Fixed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum QualityChoice {
    #[default]
    Auto,
    Full,
    Medium,
    Lowest,
}

/// The player's settings. A field that a file lacks, or has with the wrong type, gets its default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    format: u32,
    /// A language tag; `None` follows the system.
    pub language: Option<String>,
    /// From 0.5 to 2: how much a phone's or a stick's movement counts.
    pub(crate) sensitivity: f32,
    /// From 0 to 0.3: the share of a phone's or a stick's range that does nothing.
    pub(crate) dead_zone: f32,
    /// Whether a phone's or a stick's left and right are swapped.
    pub(crate) invert_sideways: bool,
    /// Whether its forward and back are swapped.
    pub(crate) invert_forward: bool,
    /// Whether the game fills the display.
    pub fullscreen: bool,
    /// What a page is built for.
    pub difficulty: Difficulty,
    /// The kinds of element whose hint has been shown.
    pub(crate) hints_seen: BTreeSet<String>,
    pub(crate) always_power: bool,
    pub(crate) keys: Keys,
    pub(crate) buttons: Buttons,
    pub(crate) camera: CameraMode,
    /// The camera's vertical angle, from 50 to 100 degrees.
    pub(crate) field_of_view: f32,
    /// From 0.7 to 2 times the usual.
    pub(crate) camera_distance: f32,
    pub(crate) reduced_motion: bool,
    pub(crate) quality: QualityChoice,
    pub(crate) music_volume: f32,
    pub(crate) effects_volume: f32,
    pub(crate) ghost: bool,
    /// Whether the ghost is the expert pilot, and not the player's best run.
    pub(crate) ghost_is_expert: bool,
    /// Whether the player has turned down the offer to steer with a phone.
    pub(crate) skips_phone: bool,
    pub(crate) has_seen_tutorial: bool,
    pub(crate) name: String,
    pub(crate) recent: Vec<String>,
    #[serde(skip)]
    reset_fields: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: FORMAT,
            language: None,
            sensitivity: 1.0,
            dead_zone: 0.05,
            invert_sideways: false,
            invert_forward: false,
            fullscreen: false,
            difficulty: Difficulty::Normal,
            hints_seen: BTreeSet::new(),
            always_power: false,
            keys: Keys::default(),
            buttons: Buttons::default(),
            camera: CameraMode::default(),
            field_of_view: 70.0,
            camera_distance: 1.0,
            reduced_motion: false,
            quality: QualityChoice::default(),
            music_volume: 0.6,
            effects_volume: 0.8,
            ghost: true,
            ghost_is_expert: false,
            skips_phone: false,
            has_seen_tutorial: false,
            name: String::new(),
            recent: Vec::new(),
            reset_fields: Vec::new(),
        }
    }
}

/// Why a settings file cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SettingsError {
    /// The file is not a JSON object.
    #[error("{0}")]
    Malformed(String),
    /// A later version of the game wrote it.
    #[error("it has format {0}, which is newer than this program")]
    Newer(u64),
}

impl Settings {
    /// Reads a settings file: UTF-8 or, with a byte-order mark, UTF-16. Numbers out of range are brought within it.
    pub fn from_file(bytes: &[u8]) -> Result<Self, SettingsError> {
        let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
        if has_errors {
            return Err(SettingsError::Malformed("it is not UTF-8 text".into()));
        }
        Self::from_json(&text)
    }

    /// Reads the text of a settings file. Using only this spares a browser build the tables of every encoding.
    pub fn from_json(text: &str) -> Result<Self, SettingsError> {
        let malformed = |error: serde_json::Error| SettingsError::Malformed(error.to_string());
        let value: serde_json::Value = serde_json::from_str(text).map_err(malformed)?;
        if let Some(newer) = value["format"].as_u64().filter(|&format| format > FORMAT.into()) {
            return Err(SettingsError::Newer(newer));
        }
        let serde_json::Value::Object(fields) = value else {
            return Err(SettingsError::Malformed("it is not a JSON object".into()));
        };
        let read = |fields: serde_json::Map<_, _>| serde_json::from_value::<Self>(fields.into());
        let (valid, invalid) = fields
            .into_iter()
            .partition::<Vec<_>, _>(|field| read([field.clone()].into_iter().collect()).is_ok());
        let mut settings = read(valid.into_iter().collect()).map_err(malformed)?;
        settings.reset_fields = invalid.into_iter().map(|(name, _)| name).collect();
        settings.sensitivity = settings.sensitivity.clamp(0.5, 2.0);
        settings.dead_zone = settings.dead_zone.clamp(0.0, 0.3);
        settings.music_volume = settings.music_volume.clamp(0.0, 1.0);
        settings.effects_volume = settings.effects_volume.clamp(0.0, 1.0);
        settings.field_of_view = settings.field_of_view.clamp(50.0, 100.0);
        settings.camera_distance = settings.camera_distance.clamp(0.7, 2.0);
        settings.name = clean_name(&settings.name);
        settings.recent.truncate(MAX_RECENT);
        Ok(Self { format: FORMAT, ..settings })
    }

    /// The names of the fields that the file had with the wrong type.
    pub fn reset_fields(&self) -> &[String] {
        &self.reset_fields
    }

    /// The content of the settings file.
    pub fn to_file(&self) -> String {
        serde_json::to_string_pretty(self).expect("settings have no map with keys that are not strings")
            + "\n"
    }

    /// How a phone's tilt or a gamepad's stick counts.
    pub fn response(&self) -> Response {
        let response = Response::DEFAULT.with_sensitivity(self.sensitivity).with_dead_zone(self.dead_zone);
        response.with_invert_x(self.invert_sideways).with_invert_y(self.invert_forward)
    }

    pub(crate) fn remember(&mut self, page: &str) {
        self.recent.retain(|known| known != page);
        self.recent.insert(0, page.into());
        self.recent.truncate(MAX_RECENT);
    }
}
