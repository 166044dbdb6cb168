//! The settings as menu items.

use wwm_game_sim::RoomRequest;
use wwm_maze_core::Difficulty;

use super::Screen;
use super::menu::{Choice, Item, Look};
use super::run::Party;
use crate::Settings;
use crate::settings::{CameraMode, QualityChoice};
use crate::sound::Sound;
use crate::words::{LANGUAGES, Words};

const CAMERAS: [(CameraMode, &str); 3] = [
    (CameraMode::Follow, "camera-follow"),
    (CameraMode::Far, "camera-far"),
    (CameraMode::Fixed, "camera-fixed"),
];
const DIFFICULTIES: [(Difficulty, &str); 3] = [
    (Difficulty::Classic, "difficulty-classic"),
    (Difficulty::Normal, "difficulty-normal"),
    (Difficulty::Hard, "difficulty-hard"),
];
const QUALITIES: [(QualityChoice, &str); 4] = [
    (QualityChoice::Auto, "automatic"),
    (QualityChoice::Full, "quality-full"),
    (QualityChoice::Medium, "quality-medium"),
    (QualityChoice::Lowest, "quality-lowest"),
];
const INVERSIONS: [((bool, bool), &str); 4] = [
    ((false, false), "off"),
    ((true, false), "invert-forward"),
    ((false, true), "invert-sideways"),
    ((true, true), "invert-both"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
    Language,
    Music,
    Effects,
    Sensitivity,
    DeadZone,
    Inversion,
    AlwaysPower,
    Camera,
    Ghost,
    ReducedMotion,
    Quality,
    Fullscreen,
    /// Chosen with the page.
    Difficulty,
    /// Chosen with the page, and not stored.
    Mode,
    /// A room's, which its server keeps.
    Stage,
}

impl Setting {
    pub(super) const ALL: [Self; 12] = [
        Self::Language,
        Self::Music,
        Self::Effects,
        Self::Sensitivity,
        Self::DeadZone,
        Self::Inversion,
        Self::AlwaysPower,
        Self::Camera,
        Self::Ghost,
        Self::ReducedMotion,
        Self::Quality,
        Self::Fullscreen,
    ];

    /// A slider's value, with its least, its greatest and its step.
    fn slider(self, settings: &mut Settings) -> Option<(&mut f32, [f32; 3])> {
        match self {
            Self::Music => Some((&mut settings.music_volume, [0.0, 1.0, 0.1])),
            Self::Effects => Some((&mut settings.effects_volume, [0.0, 1.0, 0.1])),
            Self::Sensitivity => Some((&mut settings.sensitivity, [0.5, 2.0, 0.1])),
            Self::DeadZone => Some((&mut settings.dead_zone, [0.0, 0.3, 0.025])),
            _ => None,
        }
    }

    fn switch(self, settings: &mut Settings) -> Option<&mut bool> {
        match self {
            Self::AlwaysPower => Some(&mut settings.always_power),
            Self::Ghost => Some(&mut settings.ghost),
            Self::ReducedMotion => Some(&mut settings.reduced_motion),
            Self::Fullscreen => Some(&mut settings.fullscreen),
            _ => None,
        }
    }

    fn key(self) -> &'static str {
        match self {
            Self::Language => "language",
            Self::Music => "music",
            Self::Effects => "effects",
            Self::Sensitivity => "sensitivity",
            Self::DeadZone => "dead-zone",
            Self::Inversion => "inversion",
            Self::AlwaysPower => "always-power",
            Self::Camera => "camera",
            Self::Ghost => "ghost",
            Self::ReducedMotion => "reduced-motion",
            Self::Quality => "quality",
            Self::Fullscreen => "fullscreen",
            Self::Difficulty => "difficulty",
            Self::Mode => "mode-solo",
            Self::Stage => "stage",
        }
    }
}

/// The entry `by` places after the one for `value`, going round.
fn cycled<T: PartialEq + Copy>(table: &[(T, &'static str)], value: T, by: isize) -> (T, &'static str) {
    let index = table.iter().position(|&(own, _)| own == value).unwrap_or(0);
    table[(index as isize + by).rem_euclid(table.len() as isize) as usize]
}

fn languages() -> Vec<(Option<&'static str>, &'static str)> {
    [(None, "")].into_iter().chain(LANGUAGES.map(|(tag, name, _)| (Some(tag), name))).collect()
}

impl Screen {
    fn chosen_language(&self) -> Option<&'static str> {
        self.settings.language.as_deref().and_then(crate::language_for)
    }

    pub(super) fn setting_item(&self, setting: Setting) -> Item {
        let mut settings = self.settings.clone();
        let value = |key| Look::Value(self.words.get(key));
        let look = if let Some((&mut now, [least, most, _])) = setting.slider(&mut settings) {
            Look::Slider(format!("{:.0}%", now * 100.0), (now - least) / (most - least))
        } else if let Some(&mut is_on) = setting.switch(&mut settings) {
            value(if is_on { "on" } else { "off" })
        } else {
            match setting {
                Setting::Camera => value(cycled(&CAMERAS, settings.camera, 0).1),
                Setting::Difficulty => value(cycled(&DIFFICULTIES, settings.difficulty, 0).1),
                Setting::Quality => value(cycled(&QUALITIES, settings.quality, 0).1),
                Setting::Inversion => {
                    value(cycled(&INVERSIONS, (settings.invert_forward, settings.invert_sideways), 0).1)
                }
                _ if self.chosen_language().is_none() => value("automatic"),
                _ => Look::Value(cycled(&languages(), self.chosen_language(), 0).1.into()),
            }
        };
        self.item(setting.key(), look, Choice::Change(setting))
    }

    /// Switches between a window and the full screen, as the setting does.
    pub fn toggle_fullscreen(&mut self) {
        self.change(Setting::Fullscreen, 1, true);
    }

    /// Steps a setting. A slider stops at its ends, unless it `wraps`.
    pub(crate) fn change(&mut self, setting: Setting, by: isize, wraps: bool) {
        let language = self.chosen_language();
        let settings = &mut self.settings;
        if let Some((value, [least, most, step])) = setting.slider(settings) {
            let next = ((*value / step).round() + by as f32) * step;
            *value = if wraps && next > most + step / 2.0 { least } else { next.clamp(least, most) };
        } else if let Some(is_on) = setting.switch(settings) {
            *is_on = !*is_on;
        }
        match setting {
            Setting::Camera => settings.camera = cycled(&CAMERAS, settings.camera, by).0,
            Setting::Difficulty => settings.difficulty = cycled(&DIFFICULTIES, settings.difficulty, by).0,
            Setting::Quality => settings.quality = cycled(&QUALITIES, settings.quality, by).0,
            Setting::Inversion => {
                let inversion =
                    cycled(&INVERSIONS, (settings.invert_forward, settings.invert_sideways), by).0;
                (settings.invert_forward, settings.invert_sideways) = inversion;
            }
            Setting::Language => {
                settings.language = cycled(&languages(), language, by).0.map(String::from);
                self.words = Words::new(settings.language.as_deref().unwrap_or(&self.system_locale));
            }
            Setting::Stage => self.ask_room(RoomRequest::Turn(by as i32)),
            Setting::Mode => {
                if let Some(run) = self.activity.run_mut() {
                    run.party = if run.party == Party::Solo { Party::Practice } else { Party::Solo };
                }
            }
            _ => {}
        }
        self.save_settings();
        self.play_sound(Sound::Move);
    }
}
