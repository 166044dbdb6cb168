//! What the shell reads from the screen each frame.

use std::sync::Arc;
use std::time::Duration;

use wwm_game_sim::{Player, TICK_RATE};
use wwm_render::Quality;

use super::{Activity, Overlay, PlayPhase, Screen, TALLY_SECONDS};
use crate::settings::QualityChoice;
use crate::sound::{Music, Soundscape};
use crate::{MatchView, Settings};

/// How long a menu takes to slide in.
const TRANSITION_SECONDS: f32 = 0.7;

impl Screen {
    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// What the shell has said that it can do.
    pub fn capabilities(&self) -> crate::Capabilities {
        self.capabilities
    }

    /// The tag of the language in use.
    pub fn language(&self) -> &'static str {
        self.words.tag
    }

    /// Where the player is, in one word for scripts, such as `title`, `choose`, `play` or `name-entry`.
    pub fn place(&self) -> &'static str {
        match (self.overlay(), &self.activity) {
            (Some(Overlay::Connect(_)), _) => "connect",
            (Some(Overlay::Calibrate(_)), _) => "calibrate",
            (Some(Overlay::Settings), _) => "settings",
            (Some(Overlay::Keys(_)), _) => "keys",
            (Some(Overlay::Spelling { .. }), _) => "spelling",
            (Some(Overlay::Controls), _) => "controls",
            (Some(Overlay::Buttons(_)), _) => "buttons",
            (Some(Overlay::GiveUp), _) => "give-up",
            (Some(Overlay::DeadLink), _) => "dead-link",
            (Some(Overlay::Stages(_)), _) => "stages",
            (Some(Overlay::Photo), _) => "photo",
            (Some(Overlay::Card), _) => "card",
            (_, Activity::Title) => "title",
            (_, Activity::Lobby(_)) => "lobby",
            (_, Activity::Room(..)) => "room",
            (_, Activity::Choosing { .. }) => "choose",
            (_, Activity::Loading { .. }) => "building",
            (_, Activity::Playing(_, PlayPhase::Opening)) => "opening",
            (_, Activity::Playing(_, PlayPhase::Rolling)) => "play",
            (_, Activity::Playing(_, PlayPhase::Paused)) => "paused",
            (_, Activity::Playing(_, PlayPhase::Resuming)) => "resuming",
            (_, Activity::Playing(_, PlayPhase::Portal(_))) => "portal",
            (_, Activity::Results(_)) if self.is_tallying() => "tally",
            (_, Activity::Results(_)) => "result",
            (_, Activity::NameEntry { .. }) => "name-entry",
            (_, Activity::Ranking { .. }) => "ranking",
            (_, Activity::Watching(_)) => "watch",
        }
    }

    /// How often the player has retried a stage.
    pub fn retries(&self) -> u32 {
        self.retries
    }

    /// Whether the result is still counting up.
    pub(super) fn is_tallying(&self) -> bool {
        matches!(self.activity, Activity::Results(_))
            && self.overlay().is_none()
            && self.menus.dwell < TALLY_SECONDS
    }

    /// The players of the latest match, best first, for scripts: each one's `name`, `score`, and `seconds` to the
    /// goal or null.
    pub fn standings(&self) -> serde_json::Value {
        let players =
            self.view().filter(|view| view.session.seconds_left().is_none()).into_iter().flat_map(|game| {
                game.state().standings().into_iter().filter_map(|index| game.state().players.get(index))
            });
        let line = |player: &Player| {
            let seconds = player
                .goal_time
                .map(|ticks| (f64::from(ticks) * 100.0 / f64::from(TICK_RATE)).round() / 100.0);
            serde_json::json!({"name": player.name, "score": player.score, "seconds": seconds})
        };
        players.map(line).collect()
    }

    /// What to draw behind the interface.
    pub(crate) fn view(&self) -> Option<&MatchView> {
        match &self.activity {
            Activity::Playing(game, _) | Activity::Results(game) => Some(&game.view),
            Activity::Watching(playlist) => playlist.view.as_ref(),
            _ => self.backdrop.view.as_ref(),
        }
    }

    /// Whether the view's stage is still on its way to the graphics device, which takes several frames.
    pub(super) fn is_loading_scenery(&self) -> bool {
        self.view()
            .zip(self.drawn_stage.as_ref())
            .is_some_and(|(view, drawn)| drawn.as_ptr() != Arc::as_ptr(&view.loaded))
    }

    /// The quality that the player has fixed; `None` leaves it to a governor.
    pub(crate) fn fixed_quality(&self) -> Option<Quality> {
        match self.settings.quality {
            QualityChoice::Auto => None,
            QualityChoice::Full => Some(Quality::FINEST),
            QualityChoice::Medium => Some(Quality::FINEST.lowered(2)),
            QualityChoice::Lowest => Some(Quality::LOWEST),
        }
    }

    /// Whether the scenery moves, so that frames should follow each other as fast as the display takes them.
    pub fn is_animating(&self) -> bool {
        match &self.activity {
            _ if self.is_loading_scenery() || self.menus.wants_picture => true,
            Activity::Watching(playlist) if playlist.is_paused => self.menus.dwell < TRANSITION_SECONDS,
            Activity::Playing(_, PlayPhase::Paused) if self.activity.remote_race().is_some() => true,
            Activity::Playing(_, PlayPhase::Opening | PlayPhase::Rolling | PlayPhase::Resuming)
            | Activity::Watching(_) => true,
            Activity::Title if self.has_focus && self.overlay().is_none() => true,
            Activity::Results(_) => self.menus.dwell < TALLY_SECONDS + 1.5,
            _ => self.menus.dwell < TRANSITION_SECONDS,
        }
    }

    /// How long the shell may go without drawing if nothing happens; `None` for ever. Any event can shorten it.
    pub fn next_frame(&self) -> Option<Duration> {
        match (self.overlay(), &self.activity) {
            _ if self.is_animating() => Some(Duration::ZERO),
            (_, Activity::Loading { .. }) => Some(Duration::from_millis(100)),
            (Some(Overlay::Connect(_)), _) | (_, Activity::Lobby(_)) => Some(Duration::from_secs(5)),
            _ => self.notice.as_ref().map(|&(_, left)| Duration::from_secs_f32(left)),
        }
    }

    /// Whether someone is playing or watching without touching the keyboard, so that the display must not sleep.
    pub fn wants_display_awake(&self) -> bool {
        matches!(
            self.activity,
            Activity::Playing(_, PlayPhase::Opening | PlayPhase::Rolling) | Activity::Watching(_)
        )
    }

    /// What is heard all the time.
    pub fn soundscape(&self) -> Soundscape {
        let is_rolling =
            matches!(self.activity, Activity::Playing(_, PlayPhase::Rolling) | Activity::Watching(_));
        let is_paused = matches!(&self.activity, Activity::Watching(playlist) if playlist.is_paused);
        let view = self.view().filter(|_| is_rolling && !is_paused);
        let music = match (&self.activity, view) {
            _ if !self.has_focus => None,
            (_, Some(view)) if view.ended_at.is_some() => None,
            (_, Some(view)) if view.state().is_urgent(view.motion().tick) => Some(Music::Hurry),
            (_, Some(_)) | (Activity::Playing(_, PlayPhase::Opening), _) => {
                Some(if self.view().is_some_and(|view| view.loaded.theme.is_night) {
                    Music::Night
                } else {
                    Music::Play
                })
            }
            (Activity::Playing(..), _) => None,
            (Activity::Results(_) | Activity::NameEntry { .. } | Activity::Ranking { .. }, _) => {
                Some(Music::Result)
            }
            _ => Some(Music::Title),
        };
        let Settings { music_volume, effects_volume, .. } = self.settings;
        Soundscape {
            music,
            rolling: view.map_or(0.0, MatchView::rolling_speed),
            music_volume,
            effects_volume,
        }
    }
}
