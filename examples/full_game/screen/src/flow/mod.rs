//! The state machine that leads from the title to the ranking. It draws nothing.

mod activity;
mod choices;
pub(crate) mod chooser;
mod devices;
mod hosting;
mod lineup;
pub(crate) mod menu;
mod navigation;
mod options;
mod outline;
mod phones;
mod play;
mod replay;
mod room;
mod room_status;
mod run;
mod seats;
mod status;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::time::Duration;

use self::activity::Origin;
pub(crate) use self::activity::{Activity, PlayPhase};
use self::chooser::History;
use self::devices::Devices;
pub(crate) use self::lineup::{Lineup, MAX_RACERS};
use self::navigation::Menus;
pub(crate) use self::navigation::Overlay;
pub(crate) use self::options::Setting;
pub use self::outline::{Outline, OutlineItem};
pub(crate) use self::play::{HINT_SECONDS, MEDAL_SECONDS, RESUME_SECONDS, TALLY_SECONDS};
use self::replay::Backdrop;
pub(crate) use self::replay::Control;
pub(crate) use self::room::Room;
pub(crate) use self::room_status::Tone;
pub(crate) use self::run::Lesson;
use crate::sound::Sound;
use crate::words::Words;
use crate::{Capabilities, Catalog, Event, LoadedStage, Request, Settings};

/// How long a notice stays.
const NOTICE_SECONDS: f32 = 8.0;
/// The longest step that animations take. After a longer frame they go on where they were.
const MAX_FRAME_SECONDS: f32 = 0.25;

/// The game as a player meets it. Each frame: [`handle`](Self::handle) what happened,
/// [`update`](Self::update), draw, and carry out what [`poll_request`](Self::poll_request) gives.
#[derive(Debug)]
pub struct Screen {
    pub(crate) activity: Activity,
    pub(crate) menus: Menus,
    pub(crate) devices: Devices,
    backdrop: Backdrop,
    /// A text, and the seconds that it has left.
    pub(crate) notice: Option<(String, f32)>,
    pub(crate) settings: Settings,
    pub(crate) words: Words,
    system_locale: String,
    pub(crate) capabilities: Capabilities,
    pub(crate) catalog: Catalog,
    pub(crate) history: History,
    /// Whether the shell shows menus and notices from their outline.
    pub(crate) has_own_menus: bool,
    /// How often a stage has been retried.
    retries: u32,
    now: Option<Duration>,
    has_focus: bool,
    /// The stage that the last frame showed; `None` while nothing draws the screen.
    pub(crate) drawn_stage: Option<Weak<LoadedStage>>,
    requests: VecDeque<Request>,
}

impl Screen {
    /// Starts at the title. `system_locale`, such as `de-AT`, decides the language unless the settings do.
    pub fn new(settings: Settings, system_locale: &str) -> Self {
        Self {
            activity: Activity::Title,
            menus: Menus::default(),
            devices: Devices::default(),
            backdrop: Backdrop::default(),
            notice: None,
            words: Words::new(settings.language.as_deref().unwrap_or(system_locale)),
            settings,
            system_locale: system_locale.into(),
            capabilities: Capabilities::STANDALONE,
            catalog: Catalog::default(),
            history: History::default(),
            has_own_menus: false,
            retries: 0,
            now: None,
            has_focus: true,
            drawn_stage: None,
            requests: VecDeque::new(),
        }
    }

    /// Speaks this language until the player chooses another, without changing their settings.
    pub fn with_language(self, locale: &str) -> Self {
        Self { words: Words::new(locale), ..self }
    }

    /// Offers and requests only what a shell with these capabilities can do.
    pub fn with_capabilities(self, capabilities: Capabilities) -> Self {
        Self { capabilities, ..self }
    }

    /// Takes one event.
    pub fn handle(&mut self, event: Event) {
        match (crate::compat::upgrade(event), &mut self.activity) {
            (Event::Action(device, action), _) => self.act(device, action),
            (Event::Phone(peer, event), _) => self.devices.phones.inbox.push((peer, event)),
            (Event::Device(device, event), _) => self.handle_device(device, event),
            (Event::Invitation(invitation), _) => self.devices.invitation = Some(invitation),
            (Event::Button(device, button), _) => self.press_button(device, button),
            (Event::Catalog(catalog), _) => self.change_menu(|screen| screen.catalog = catalog),
            (Event::KeptPages(pages), _) => self.change_menu(|screen| screen.history.pages = pages),
            (Event::Today(daily), _) => self.history.today = Some(daily),
            (Event::Scores(scores), _) => self.take_scores(scores),
            (Event::Error(problem, detail), _) => self.fail(self.words.problem(problem, &detail)),
            (Event::Warning(problem, detail), _) => self.notify(self.words.problem(problem, &detail)),
            (Event::Saved(name), _) => self.notify(self.words.with("saved", [("name", name.into())])),
            (Event::Challenge(recorded), activity) => {
                if let Some(run) = activity.run_mut() {
                    run.challenges.push(*recorded);
                }
            }
            (Event::Played(recorded), _) => self.submit_run(&recorded),
            (Event::Screenshot(file), _) => self.offer_screenshot(file),
            (Event::Backdrop(stage), _) => self.backdrop.stage = Some(stage),
            (Event::Open(page), _) => self.open(page),
            (Event::Failed(reason), _) => self.fail(reason),
            (Event::Notice(text), _) => self.notify(text),
            (Event::Received(bytes), _) => self.receive(&bytes),
            (Event::Focus(has_focus), _) => self.set_window_focus(has_focus),
            (Event::Stage(stage, count), activity) => match activity.room_mut() {
                Some(_) => self.add_room_stage(stage),
                None => self.add_run_stage(stage, count),
            },
            (Event::Progress(new), Activity::Loading { progress, .. }) => *progress = new,
            (Event::Ranking(new), Activity::Ranking { entries, .. }) => *entries = Some(new),
            (Event::Replay(stage, recorded), Activity::Watching(playlist)) => {
                playlist.waiting.push_back((stage, recorded))
            }
            (Event::Ghost(recorded), Activity::Playing(game, _)) if game.view.ghost.is_none() => {
                game.view.set_ghost(&recorded, String::new())
            }
            // The activity that asked for it is over.
            _ => {}
        }
    }

    /// Moves on to `now`, the time since any fixed moment.
    pub fn update(&mut self, now: Duration) {
        let elapsed = now.saturating_sub(self.now.replace(now).unwrap_or(now)).as_secs_f32();
        // A menu that slept for long begins its next transition from the start.
        let seconds = elapsed.min(if self.menus.dwell == 0.0 { 1.0 / 60.0 } else { MAX_FRAME_SECONDS });
        self.menus.dwell += if self.is_animating() { seconds.max(f32::EPSILON) } else { elapsed };
        self.notice =
            self.notice.take().map(|(text, left)| (text, left - elapsed)).filter(|(_, left)| *left > 0.0);
        if let Activity::Choosing { failure, .. } = &mut self.activity {
            failure.take_if(|failure| failure.text != self.menus.text);
        }
        if let Activity::Playing(game, _) = &self.activity
            && matches!(game.origin, Origin::Run(_))
        {
            // This frees the picture of the stage that was there, some 30 MB.
            self.backdrop = Backdrop { stage: Some(Arc::clone(&game.view.loaded)), view: None };
        }
        let outcome = match self.activity {
            Activity::Playing(..) | Activity::Results(_) => self.advance_game(now, seconds),
            Activity::Watching(_) => self.advance_playlist(now, seconds),
            _ => self.advance_backdrop(now, seconds),
        };
        if let Err(error) = outcome {
            self.fail(self.words.problem(crate::Problem::of(&error), &error.to_string()));
        }
    }

    /// The next thing to do for the screen.
    pub fn poll_request(&mut self) -> Option<Request> {
        let for_phones = self.devices.phones.outbox.drain(..);
        self.requests.extend(for_phones.map(|(peer, text)| Request::TellPhone(peer, text)));
        self.requests.pop_front()
    }

    /// Asks for the picture that the player wants, now that its frame has been laid out.
    pub(crate) fn take_picture(&mut self) {
        if std::mem::take(&mut self.menus.wants_picture) {
            let title = self.view().map(|view| view.stage().title.clone());
            self.request(Request::SavePicture(title.unwrap_or_default()));
        }
    }

    fn request(&mut self, request: Request) {
        if self.capabilities.cover(&request) {
            self.requests.push_back(request);
        }
    }

    fn play_sound(&mut self, sound: Sound) {
        self.request(Request::Sound(sound));
    }

    fn save_settings(&mut self) {
        self.request(Request::SaveSettings(Box::new(self.settings.clone())));
    }

    fn notify(&mut self, text: String) {
        self.notice = Some((text, NOTICE_SECONDS));
    }

    fn fail(&mut self, reason: String) {
        if matches!(self.activity, Activity::Loading { .. }) {
            return self.choose_page(Some(reason));
        }
        self.stop_watching();
        // A later stage of the page has failed, so the page ends with those that were made.
        if let Some(run) = self.activity.run_mut() {
            run.count = run.stages.len();
        }
        self.notify(reason);
    }
}
