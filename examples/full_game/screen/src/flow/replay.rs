//! Recorded matches: the demonstration behind the menus, and those that the player watches.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use wwm_game_sim::{Error, RecordedMatch};

use super::{Activity, Screen};
use crate::view::Reaction;
use crate::{LoadedStage, MatchView};

/// What is drawn behind a menu that has no match of its own.
#[derive(Debug, Default)]
pub(super) struct Backdrop {
    /// The stage that the autopilot plays behind the title.
    pub stage: Option<Arc<LoadedStage>>,
    /// That demonstration or, until the title is reached again, the last picture of a match.
    pub view: Option<MatchView>,
}

#[derive(Debug, Default)]
pub(crate) struct Playlist {
    pub view: Option<MatchView>,
    pub waiting: VecDeque<(Arc<LoadedStage>, Box<RecordedMatch>)>,
    /// What to go back to, with its focus.
    previous: (Activity, (usize, usize)),
}

impl Screen {
    /// Watches recordings as they arrive in [`Event::Replay`](crate::Event::Replay)s, then returns to where the
    /// player is.
    pub fn watch(&mut self) {
        let previous = (std::mem::take(&mut self.activity), self.menus.focus);
        self.go(Activity::Watching(Box::new(Playlist { previous, ..Playlist::default() })));
    }

    pub(super) fn stop_watching(&mut self) {
        let Activity::Watching(playlist) = &mut self.activity else { return };
        let (activity, focus) = std::mem::take(&mut playlist.previous);
        self.go(activity);
        self.menus.focus = focus;
    }

    pub(super) fn advance_playlist(&mut self, now: Duration, seconds: f32) -> Result<(), Error> {
        let seconds = if self.is_loading_scenery() { 0.0 } else { seconds };
        let Activity::Watching(playlist) = &mut self.activity else { return Ok(()) };
        if playlist.view.as_ref().is_none_or(MatchView::is_over) {
            match playlist.waiting.pop_front() {
                Some((stage, recorded)) => {
                    playlist.view = Some(MatchView::recorded(stage, &recorded, &self.settings)?)
                }
                None if playlist.view.is_some() => self.stop_watching(),
                None => {}
            }
        } else if let Some(view) = &mut playlist.view {
            view.advance(now, seconds, &self.settings)?;
            for reaction in std::mem::take(&mut view.reactions) {
                if let Reaction::Sound(sound) = reaction {
                    self.play_sound(sound);
                }
            }
        }
        Ok(())
    }

    pub(super) fn advance_backdrop(&mut self, now: Duration, seconds: f32) -> Result<(), Error> {
        let is_at_title = matches!(self.activity, Activity::Title);
        let is_running = is_at_title && self.overlay().is_none() && self.has_focus;
        let Backdrop { stage, view } = &mut self.backdrop;
        view.take_if(|view| is_at_title && (view.is_steered || view.is_over()));
        match (view.as_mut(), stage) {
            (None, Some(stage)) => {
                *view = Some(MatchView::recorded(Arc::clone(stage), &stage.trial.take, &self.settings)?)
            }
            (Some(view), _) if is_running => {
                view.advance(now, seconds, &self.settings)?;
                view.reactions.clear();
            }
            _ => {}
        }
        Ok(())
    }
}
