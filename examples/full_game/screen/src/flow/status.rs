//! What the program around the screen reads from it each frame.

use std::time::Duration;

use wwm_game_sim::{Mode, Player, TICK_RATE};
use wwm_render::Quality;

use super::{Place, Screen, TALLY_SECONDS};
use crate::settings::QualityChoice;
use crate::sound::{Music, Soundscape};
use crate::{Device, Settings, Show};

/// How long a place takes to slide in.
const TRANSITION_SECONDS: f32 = 0.7;

impl Screen {
    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The tag of the language in use.
    pub fn language(&self) -> &'static str {
        self.words.tag
    }

    /// Where the player is, in one word for scripts, such as `title`, `choose`, `play` or `name-entry`.
    pub fn place(&self) -> &'static str {
        match self.place {
            Place::Title => "title",
            Place::Connect => "connect",
            Place::Calibrate => "calibrate",
            Place::Lobby => "lobby",
            Place::Room => "room",
            Place::Choose => "choose",
            Place::Building => "building",
            Place::Opening => "opening",
            Place::Play => "play",
            Place::Paused => "paused",
            Place::Resuming => "resuming",
            Place::Portal(_) => "portal",
            Place::Result if self.dwell < TALLY_SECONDS => "tally",
            Place::Result => "result",
            Place::NameEntry => "name-entry",
            Place::Ranking => "ranking",
            Place::Watch => "watch",
            Place::Settings => "settings",
            Place::Keys => "keys",
            Place::Spelling => "spelling",
        }
    }

    /// The players of the latest match, best first, for scripts: each one's `name`, `score`, and `seconds` to the
    /// goal or null.
    pub fn standings(&self) -> serde_json::Value {
        let players = self.game.iter().flat_map(|game| {
            game.state.standings().into_iter().filter_map(|index| game.state.players.get(index))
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
    pub(crate) fn show(&self) -> Option<&Show> {
        if self.place == Place::Watch {
            self.film.as_ref()
        } else {
            self.game.as_ref().or(self.film.as_ref())
        }
    }

    /// The quality that the player has fixed; `None` leaves it to a governor.
    pub(crate) fn fixed_quality(&self) -> Option<Quality> {
        match self.settings.quality {
            QualityChoice::Auto => None,
            QualityChoice::Full => Some(Quality::FULL),
            QualityChoice::Medium => Some(Quality::at_level(2)),
            QualityChoice::Lowest => Some(Quality::LOWEST),
        }
    }

    /// Whether the scenery moves, so that frames should follow each other as fast as the display takes them.
    pub fn is_animating(&self) -> bool {
        match self.place {
            Place::Opening | Place::Play | Place::Resuming | Place::Watch => true,
            _ if self.online.is_some() && self.base() == Place::Paused => true,
            Place::Title if self.has_focus => true,
            Place::Result => self.dwell < TALLY_SECONDS + 1.5,
            _ => self.dwell < TRANSITION_SECONDS,
        }
    }

    /// How long the program may sleep if nothing happens; `None` for ever.
    pub fn next_frame(&self) -> Option<Duration> {
        match self.place {
            _ if self.is_animating() => Some(Duration::ZERO),
            Place::Building => Some(Duration::from_millis(100)),
            Place::Connect | Place::Lobby => Some(Duration::from_secs(5)),
            _ => self.notice.as_ref().map(|&(_, left)| Duration::from_secs_f32(left)),
        }
    }

    /// Whether someone is playing or watching without touching the keyboard, so that the display must not sleep.
    pub fn wants_display_awake(&self) -> bool {
        matches!(self.place, Place::Opening | Place::Play | Place::Watch)
    }

    /// What is heard all the time.
    pub fn soundscape(&self) -> Soundscape {
        let show = self.show().filter(|_| matches!(self.place, Place::Play | Place::Watch));
        let music = match (self.base(), show) {
            _ if !self.has_focus => None,
            (_, Some(show)) if show.ended_at.is_some() => None,
            (_, Some(show)) if show.state.is_urgent(show.motion.tick) => Some(Music::Hurry),
            (_, Some(_)) | (Place::Opening, _) => Some(Music::Play),
            (Place::Paused | Place::Resuming | Place::Portal(_), _) => None,
            (Place::Result | Place::NameEntry | Place::Ranking, _) => Some(Music::Result),
            _ => Some(Music::Title),
        };
        let speeds = show.into_iter().flat_map(|show| {
            let rollers = show
                .seats
                .iter()
                .filter(|seat| show.state.players.get(seat.player).is_some_and(|own| own.grounded));
            rollers.filter_map(|seat| Some(show.actors.get(seat.player)?.velocity.with_y(0.0).length()))
        });
        let (music_volume, effects_volume) = (self.settings.music_volume, self.settings.effects_volume);
        Soundscape { music, rolling: speeds.fold(0.0, f32::max), music_volume, effects_volume }
    }

    /// Alone, every device steers the one ball.
    pub(super) fn seat_of(&self, device: Device) -> Option<usize> {
        if self.mode == Mode::Race { self.racers.iter().position(|&racer| racer == device) } else { Some(0) }
    }
}
