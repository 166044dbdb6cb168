//! Recorded matches: the demonstration behind the menus, and those that the player watches.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use wwm_game_sim::{Error, RecordedMatch};

use super::menu::{Choice, Item, Look};
use super::{Activity, Screen};
use crate::settings::CameraMode;
use crate::view::Reaction;
use crate::{LoadedStage, MatchView, Settings};

/// What is drawn behind a menu that has no match of its own.
#[derive(Debug, Default)]
pub(super) struct Backdrop {
    /// The stage that the autopilot plays behind the title: the shell's, and later the one played last.
    pub stage: Option<Arc<LoadedStage>>,
    /// That demonstration or, until the title is reached again, the last picture of a match.
    pub view: Option<MatchView>,
}

/// How far one press seeks, in seconds.
const SEEK_STEP: f32 = 5.0;
const SPEEDS: [f32; 5] = [1.0, 2.0, 4.0, 0.25, 0.5];
/// Each camera's message, and its mode; the last is the map.
const CAMERAS: [(&str, CameraMode); 4] = [
    ("camera-follow", CameraMode::Follow),
    ("camera-far", CameraMode::Far),
    ("camera-fixed", CameraMode::Fixed),
    ("key-map", CameraMode::Follow),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Control {
    Pause,
    /// By this many seconds.
    Seek(f32),
    Speed,
    Camera,
}

#[derive(Debug, Default)]
pub(crate) struct Playlist {
    pub view: Option<MatchView>,
    /// What the view shows, to seek backward in.
    recorded: Box<RecordedMatch>,
    /// The name on the run, which may have been given after it was recorded.
    pub name: String,
    pub is_paused: bool,
    /// Indices into their tables.
    speed: usize,
    camera: usize,
    pub waiting: VecDeque<(Arc<LoadedStage>, Box<RecordedMatch>)>,
    /// What to go back to, with its focus.
    previous: (Activity, (usize, usize)),
}

impl Playlist {
    /// The seconds that have been shown, and those of the whole match.
    pub(crate) fn position(&self) -> [f32; 2] {
        let length = wwm_game_sim::seconds(self.recorded.ticks);
        let left = self.view.as_ref().and_then(|view| view.session.seconds_left());
        [length - left.unwrap_or(length).max(0.0), length]
    }

    fn settings(&self, usual: &Settings) -> Settings {
        let mut settings = usual.clone();
        settings.camera = CAMERAS[self.camera].1;
        settings
    }
}

impl Screen {
    /// Watches recordings as they arrive in [`Event::Replay`](crate::Event::Replay)s, then returns to where the
    /// player is.
    pub fn watch(&mut self) {
        self.watch_run_of(String::new());
    }

    pub(super) fn watch_run_of(&mut self, name: String) {
        let previous = (std::mem::take(&mut self.activity), self.menus.focus);
        self.go(Activity::Watching(Box::new(Playlist { previous, name, ..Playlist::default() })));
    }

    pub(super) fn replay_row(&self, playlist: &Playlist) -> Vec<Item> {
        let item = |label, look, control| Item { label, look, choice: Choice::Replay(control) };
        let seek = |by: f32| {
            item(
                self.words.with("seek", [("seconds", format!("{by:+}").into())]),
                Look::Plain,
                Control::Seek(by),
            )
        };
        vec![
            seek(-SEEK_STEP),
            item(
                self.words.get(if playlist.is_paused { "resume" } else { "pause" }),
                Look::Primary,
                Control::Pause,
            ),
            seek(SEEK_STEP),
            item(format!("{}×", SPEEDS[playlist.speed]), Look::Plain, Control::Speed),
            item(self.words.get(CAMERAS[playlist.camera].0), Look::Plain, Control::Camera),
            self.item("back", Look::Plain, Choice::Back),
        ]
    }

    pub(crate) fn control_replay(&mut self, control: Control) {
        let Activity::Watching(playlist) = &mut self.activity else { return };
        let by = match control {
            Control::Pause => return playlist.is_paused = !playlist.is_paused,
            Control::Speed => return playlist.speed = (playlist.speed + 1) % SPEEDS.len(),
            Control::Camera => {
                playlist.camera = (playlist.camera + 1) % CAMERAS.len();
                0.0
            }
            Control::Seek(by) => by,
        };
        // A recording plays only forward, so it begins again.
        let [now, length] = playlist.position();
        let settings = playlist.settings(&self.settings);
        if let Some(view) = &mut playlist.view
            && let Ok(fresh) = MatchView::recorded(Arc::clone(&view.loaded), &playlist.recorded, &settings)
        {
            *view = fresh;
            view.skip((now + by).clamp(0.0, length), &settings);
        }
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
        let settings = playlist.settings(&self.settings);
        if playlist.view.as_ref().is_none_or(MatchView::is_over) {
            match playlist.waiting.pop_front() {
                Some((stage, recorded)) => {
                    playlist.view = Some(MatchView::recorded(stage, &recorded, &settings)?);
                    playlist.recorded = recorded;
                }
                None if playlist.view.is_some() => self.stop_watching(),
                None => {}
            }
        } else if let Some(view) = &mut playlist.view {
            let speed = if playlist.is_paused { 0.0 } else { SPEEDS[playlist.speed] };
            view.set_map_view(playlist.camera == CAMERAS.len() - 1);
            view.advance(now, seconds * speed, &settings)?;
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
                let trial = stage.expert.as_ref().unwrap_or(&stage.trial);
                *view = Some(MatchView::recorded(Arc::clone(stage), &trial.take, &self.settings)?)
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
