//! What a guest exchanges with a host besides races: runs for its leaderboard, its ghost, and screenshots.

use wwm_game_sim::{MAX_SCREENSHOT_BYTES, Mode, Placing, RecordedMatch, clean_name};

use super::activity::{Game, Origin};
use super::{Activity, Screen};
use crate::Problem;

impl Screen {
    /// Whether the player is in a lobby that makes stages of screenshots, so that a file should come as
    /// [`Event::Screenshot`](crate::Event::Screenshot).
    pub fn takes_screenshot(&self) -> bool {
        matches!(&self.activity, Activity::Room(_, session) if session.lobby().is_some_and(|lobby| lobby.takes_screenshots))
    }

    pub(super) fn offer_screenshot(&mut self, file: Vec<u8>) {
        let takes_screenshot = self.takes_screenshot();
        match self.activity.room_mut() {
            _ if !takes_screenshot => self.notify(self.words.get("no-screenshots")),
            _ if file.len() > MAX_SCREENSHOT_BYTES => {
                let limit = format!("a screenshot may have {} MB", MAX_SCREENSHOT_BYTES >> 20);
                self.notify(self.words.problem(Problem::TooLarge, &limit));
            }
            Some((_, session)) if session.lobby().is_some_and(|lobby| !lobby.is_capturing) => {
                session.offer_screenshot(file)
            }
            _ => self.notify(self.words.get("capturing")),
        }
    }

    pub(super) fn submit_run(&mut self, recorded: &RecordedMatch) {
        let has_finished =
            recorded.last.iter().flat_map(|last| &last.players).any(|own| own.goal_time.is_some());
        if let Some((room, session)) = self.activity.room_mut()
            && room.is_ranked
            && has_finished
        {
            session.submit_run(recorded);
        }
    }

    pub(super) fn announce_place(&mut self, placing: Placing) {
        self.notify(match placing.place {
            0 => self.words.with("not-placed", [("reason", placing.failure.into())]),
            place => self.words.with("placed", [("place", place.into())]),
        });
    }

    /// Sets the host's best run beside whoever plays its stage alone. It may arrive after the start.
    pub(super) fn show_hosts_ghost(&mut self) {
        let Some(Game { view, origin, .. }) = self.activity.game_mut() else { return };
        if !self.settings.ghost || view.ghost.is_some() || view.state().mode() != Mode::Solo {
            return;
        }
        let session = if let Origin::Alone(_, session) = origin { session } else { &view.session };
        let Some(best) = session.ghost(view.state().stage).cloned() else { return };
        let winner = best.last.as_ref().and_then(|last| last.players.get(*last.standings().first()?));
        let name = winner.map(|winner| clean_name(&winner.name)).filter(|name| !name.is_empty());
        view.set_ghost(&best, name.unwrap_or_else(|| self.words.get("nameless")));
    }
}
