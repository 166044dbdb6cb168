//! The settings as menu items.

use wwm_game_sim::{RoomRequest, Skill};
use wwm_maze_core::Difficulty;

use super::lineup::skill_key;
use super::menu::{Choice, Item, Look};
use super::run::Party;
use super::{Activity, Screen};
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
/// Whether there is a ghost, and whether it is the expert.
const GHOSTS: [((bool, bool), &str); 3] =
    [((true, false), "ghost-own"), ((true, true), "skill-expert"), ((false, false), "off")];
const SKILLS: [(Option<Skill>, &str); 4] =
    [(None, ""), (Some(Skill::Novice), ""), (Some(Skill::Safe), ""), (Some(Skill::Expert), "")];
const ZOOMS: [(f32, &str); 4] = [(1.0, ""), (2.0, ""), (3.0, ""), (5.0, "")];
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
    FieldOfView,
    CameraDistance,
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
    /// Those of a race's lineup.
    Keyboards,
    Bots,
    Skill,
    /// The map's.
    Zoom,
    /// Those of the camera in photo mode.
    Orbit,
    Distance,
}

impl Setting {
    pub(super) const GENERAL: [Self; 10] = [
        Self::Language,
        Self::Music,
        Self::Effects,
        Self::Camera,
        Self::FieldOfView,
        Self::CameraDistance,
        Self::Ghost,
        Self::ReducedMotion,
        Self::Quality,
        Self::Fullscreen,
    ];
    pub(super) const CONTROLS: [Self; 4] =
        [Self::Sensitivity, Self::DeadZone, Self::Inversion, Self::AlwaysPower];

    /// A slider's value, with its least, its greatest and its step.
    fn slider(self, settings: &mut Settings) -> Option<(&mut f32, [f32; 3])> {
        match self {
            Self::Music => Some((&mut settings.music_volume, [0.0, 1.0, 0.1])),
            Self::Effects => Some((&mut settings.effects_volume, [0.0, 1.0, 0.1])),
            Self::Sensitivity => Some((&mut settings.sensitivity, [0.5, 2.0, 0.1])),
            Self::FieldOfView => Some((&mut settings.field_of_view, [50.0, 100.0, 5.0])),
            Self::CameraDistance => Some((&mut settings.camera_distance, [0.7, 2.0, 0.1])),
            Self::DeadZone => Some((&mut settings.dead_zone, [0.0, 0.3, 0.025])),
            _ => None,
        }
    }

    fn switch(self, settings: &mut Settings) -> Option<&mut bool> {
        match self {
            Self::AlwaysPower => Some(&mut settings.always_power),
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
            Self::FieldOfView => "field-of-view",
            Self::CameraDistance | Self::Distance => "distance",
            Self::Keyboards => "keyboard-players",
            Self::Bots => "bots",
            Self::Skill => "bot-skill",
            Self::Zoom => "zoom",
            Self::Orbit => "turn",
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
            let text = if setting == Setting::FieldOfView {
                format!("{now:.0}°")
            } else {
                format!("{:.0}%", now * 100.0)
            };
            Look::Slider(text, (now - least) / (most - least))
        } else if let Some(&mut is_on) = setting.switch(&mut settings) {
            value(if is_on { "on" } else { "off" })
        } else {
            let lineup =
                if let Activity::Lobby(lineup) = &self.activity { lineup } else { &Default::default() };
            let (turn, distance) = self.view().and_then(|view| view.orbit).unwrap_or((0.0, 1.0));
            match setting {
                Setting::Keyboards => Look::Value(lineup.keyboards().to_string()),
                Setting::Bots => Look::Value(lineup.bots.to_string()),
                Setting::Skill => value(skill_key(lineup.skill)),
                Setting::Zoom => Look::Value(format!("{}×", self.view().map_or(1.0, |view| view.zoom))),
                Setting::Orbit => Look::Value(format!("{:.0}°", turn.to_degrees().round().rem_euclid(360.0))),
                Setting::Distance => Look::Value(format!("{:.0}%", distance * 100.0)),
                Setting::Ghost => {
                    value(cycled(&GHOSTS, (settings.ghost, settings.ghost && settings.ghost_is_expert), 0).1)
                }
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
        let before = self.settings.clone();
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
            Setting::Ghost => {
                let now = (settings.ghost, settings.ghost && settings.ghost_is_expert);
                (settings.ghost, settings.ghost_is_expert) = cycled(&GHOSTS, now, by).0;
            }
            Setting::Keyboards | Setting::Bots | Setting::Skill => {
                match (self.activity.lineup_mut(), setting) {
                    (Some(lineup), Setting::Keyboards) => lineup.step_keyboards(by),
                    (Some(lineup), Setting::Bots) => lineup.step_bots(by),
                    (Some(lineup), _) => lineup.skill = cycled(&SKILLS, lineup.skill, by).0,
                    (None, _) => {}
                }
            }
            Setting::Zoom | Setting::Orbit | Setting::Distance => self.move_camera(setting, by, wraps),
            Setting::Stage => self.ask_room(RoomRequest::Turn(by as i32)),
            Setting::Mode => {
                if let Some(run) = self.activity.run_mut() {
                    run.party = if run.party == Party::Solo { Party::Practice } else { Party::Solo };
                }
            }
            _ => {}
        }
        if self.settings != before {
            self.save_settings();
        }
        self.play_sound(Sound::Move);
    }

    fn move_camera(&mut self, setting: Setting, by: isize, wraps: bool) {
        let Some(game) = self.activity.game_mut() else { return };
        let zoom = cycled(&ZOOMS, game.view.zoom, by).0;
        match (setting, &mut game.view.orbit) {
            (Setting::Orbit, Some((turn, _))) => *turn += by as f32 * 15_f32.to_radians(),
            (Setting::Distance, Some((_, distance))) => {
                *distance = (*distance * 1.25_f32.powi(by as i32)).clamp(0.4, 12.0)
            }
            _ if wraps || (zoom > game.view.zoom) == (by > 0) => game.view.zoom = zoom,
            _ => {}
        }
    }
}
