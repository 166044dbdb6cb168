//! The state machine that leads from the title to the ranking. It draws nothing.

mod choices;
mod devices;
pub(crate) mod menu;
mod online;
mod options;
mod phones;
mod play;
mod status;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Weak};
use std::time::Duration;

use wwm_game_sim::{Mode, Take};

use self::devices::Controller;
pub(crate) use self::online::Online;
pub(crate) use self::play::{BUNDLED_HOST, Lesson, RESUME_SECONDS, Run, TALLY_SECONDS};
use crate::phone::Phones;
use crate::settings::Binding;
use crate::sound::Sound;
use crate::words::Words;
use crate::{
    Board, Catalog, Device, Entry, Event, Invitation, Level, PageChoice, Progress, Request, RoomKind,
    Settings, Show, Steering,
};

/// How long a notice stays.
const NOTICE_SECONDS: f32 = 8.0;
/// The longest step that animations take. After a longer frame they go on where they were.
const MAX_FRAME_SECONDS: f32 = 0.25;

/// Where the player is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Title,
    Connect,
    Calibrate,
    Lobby,
    /// The lobby of a room on another machine.
    Room,
    Choose,
    Building,
    Opening,
    Play,
    Paused,
    /// The countdown after a phone has come back.
    Resuming,
    /// The offer to follow the portal with this index.
    Portal(usize),
    Result,
    NameEntry,
    Ranking,
    Watch,
    Settings,
    Keys,
    /// Letters to pick from, for a gamepad.
    Spelling,
}

/// A page of a ranking.
#[derive(Debug, Default)]
pub(crate) struct Ranking {
    pub board: Board,
    pub skip: usize,
    /// `None` while it is being read. Holds one line more than is shown, if there is another page.
    pub entries: Option<Vec<Entry>>,
}

/// The game as a player meets it. Each frame: [`handle`](Self::handle) what happened,
/// [`update`](Self::update), draw, and carry out what [`poll_request`](Self::poll_request) gives.
#[derive(Debug)]
pub struct Screen {
    pub(crate) settings: Settings,
    pub(crate) words: Words,
    system_locale: String,
    pub(crate) place: Place,
    /// The places to go back to from those that open on top of another, each with its focus.
    trail: Vec<(Place, (usize, usize))>,
    /// The seconds since the place was entered.
    pub(crate) dwell: f32,
    /// The row and column of the menu's focus.
    pub(crate) focus: (usize, usize),
    now: Option<Duration>,
    has_focus: bool,
    requests: VecDeque<Request>,

    pub(crate) catalog: Catalog,
    pub(crate) invitation: Option<Result<Invitation, String>>,
    handsets: Phones,
    /// The level whose map the phones have.
    mapped: Weak<Level>,
    pub(crate) controllers: BTreeMap<Device, Controller>,
    /// The device used last, which steers a solo game and decides which prompts are shown.
    pub(crate) device: Device,
    pub(crate) mode: Mode,
    /// The devices in a race, in the order of the players.
    pub(crate) racers: Vec<Device>,

    pub(crate) address: String,
    pub(crate) name: String,
    /// Whether letters that are picked in a room are for an address, and not a name.
    spells_address: bool,
    pub(crate) progress: Progress,
    /// Why the last page could not be played.
    pub(crate) failure: Option<String>,
    /// A text, and the seconds that it has left.
    pub(crate) notice: Option<(String, f32)>,
    pub(crate) rebinding: Option<Binding>,
    pub(crate) ranking: Ranking,

    /// Whether it can play only in a host's rooms.
    pub(crate) is_guest: bool,
    /// The room that a guest has chosen, while they are still connecting a phone.
    destination: Option<RoomKind>,
    pub(crate) online: Option<Online>,
    pub(crate) run: Option<Run>,
    /// The match that is being played, or was last.
    pub(crate) game: Option<Show>,
    /// A recording: the autopilot's behind the menus, or the one being watched.
    film: Option<Show>,
    backdrop: Option<Arc<Level>>,
    playlist: VecDeque<(Arc<Level>, Box<Take>)>,
}

impl Screen {
    /// Starts at the title. `system_locale`, such as `de-AT`, decides the language unless the settings do.
    pub fn new(settings: Settings, system_locale: &str) -> Self {
        Self {
            words: Words::new(settings.language.as_deref().unwrap_or(system_locale)),
            system_locale: system_locale.into(),
            name: settings.name.clone(),
            settings,
            place: Place::Title,
            trail: Vec::new(),
            dwell: 0.0,
            focus: (0, 0),
            now: None,
            has_focus: true,
            requests: VecDeque::new(),
            catalog: Catalog::default(),
            invitation: None,
            handsets: Phones::default(),
            mapped: Weak::new(),
            controllers: [(Device::Keyboard, Controller::default())].into(),
            device: Device::Keyboard,
            mode: Mode::Solo,
            racers: Vec::new(),
            address: String::new(),
            spells_address: false,
            progress: Progress::Opening,
            failure: None,
            notice: None,
            rebinding: None,
            ranking: Ranking::default(),
            is_guest: false,
            destination: None,
            online: None,
            run: None,
            game: None,
            film: None,
            backdrop: None,
            playlist: VecDeque::new(),
        }
    }

    /// Speaks this language until the player chooses another, without changing their settings.
    pub fn with_language(self, locale: &str) -> Self {
        Self { words: Words::new(locale), ..self }
    }

    /// Takes one piece of news.
    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Action(device, action) => self.act(device, action),
            Event::Phone(peer, news) => self.handsets.inbox.push((peer, news)),
            Event::Device(device, news) => self.hear_of(device, news),
            Event::Invitation(invitation) => self.invitation = Some(invitation),
            Event::Catalog(catalog) => self.catalog = catalog,
            Event::Backdrop(level) => self.backdrop = Some(level),
            Event::Open(page) => self.open_from_outside(page),
            Event::Progress(progress) => self.progress = progress,
            Event::Level { level, .. } if self.online.is_some() => self.take_room_level(level),
            Event::Level { level, count } => self.take_level(level, count),
            Event::Failed(reason) => self.fail(reason),
            Event::Notice(text) => self.notify(text),
            Event::Received(bytes) => self.receive(&bytes),
            Event::Ranking(entries) => self.ranking.entries = Some(entries),
            Event::Take(level, take) => self.playlist.push_back((level, take)),
            Event::Ghost(take) => self.game.iter_mut().for_each(|game| game.race_against(&take)),
            Event::Focus(has_focus) => {
                self.has_focus = has_focus;
                if !has_focus && self.place == Place::Play && self.online.is_none() {
                    self.pause(Place::Paused);
                }
            }
        }
    }

    /// Tells what a device holds now.
    pub fn set_steering(&mut self, device: Device, steering: Steering) {
        let Some(controller) = self.controllers.get_mut(&device) else { return };
        if steering.power && !std::mem::replace(&mut controller.steering, steering).power {
            self.device = device;
        }
        controller.steering = steering;
    }

    /// Moves on to `now`, the time since any fixed moment.
    pub fn update(&mut self, now: Duration) {
        let elapsed = now.saturating_sub(self.now.replace(now).unwrap_or(now)).as_secs_f32();
        // A menu that slept for long begins its next transition from the start.
        let seconds =
            if self.dwell == 0.0 { elapsed.min(1.0 / 60.0) } else { elapsed.min(MAX_FRAME_SECONDS) };
        self.dwell += if self.is_animating() { seconds.max(f32::EPSILON) } else { elapsed };
        self.notice =
            self.notice.take().map(|(text, left)| (text, left - elapsed)).filter(|(_, left)| *left > 0.0);
        self.advance_game(now, seconds);
        self.advance_film(now, seconds);
    }

    /// The next thing to do for the screen.
    pub fn poll_request(&mut self) -> Option<Request> {
        self.requests
            .extend(self.handsets.outbox.drain(..).map(|(peer, text)| Request::TellPhone(peer, text)));
        self.requests.pop_front()
    }

    fn request(&mut self, request: Request) {
        self.requests.push_back(request);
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

    fn go(&mut self, place: Place) {
        self.trail.clear();
        self.enter(place);
    }

    /// Opens `place` on top of this one.
    fn descend(&mut self, place: Place) {
        self.trail.push((self.place, self.focus));
        self.enter(place);
    }

    fn ascend(&mut self) {
        let (place, focus) = self.trail.pop().unwrap_or((Place::Title, (0, 0)));
        self.enter(place);
        self.focus = focus;
    }

    fn enter(&mut self, place: Place) {
        if self.place == Place::Watch {
            (self.film, self.playlist) = Default::default();
        }
        (self.place, self.dwell, self.rebinding) = (place, 0.0, None);
        self.focus = self.menu().first_focus();
    }

    /// The place under those that are open on top of it.
    fn base(&self) -> Place {
        self.trail.first().map_or(self.place, |&(place, _)| place)
    }

    fn fail(&mut self, reason: String) {
        match self.place {
            Place::Building => {
                self.failure = Some(reason);
                self.go(Place::Choose);
            }
            Place::Watch => {
                self.notify(reason);
                self.ascend();
            }
            _ => {
                // A later stage of the page failed: the page ends with those that were made.
                self.run.iter_mut().for_each(|run| run.count = run.levels.len());
                self.notify(reason);
            }
        }
    }

    fn open_from_outside(&mut self, page: PageChoice) {
        self.leave_room();
        if matches!(
            self.base(),
            Place::Opening | Place::Play | Place::Paused | Place::Resuming | Place::Portal(_)
        ) {
            self.end_match();
        }
        self.open(page);
    }

    /// Watches recordings as they arrive in [`Event::Take`]s, then returns to where the player is.
    pub fn watch(&mut self) {
        self.descend(Place::Watch);
        self.film = None;
    }

    fn advance_film(&mut self, now: Duration, seconds: f32) {
        if self.film.as_ref().is_none_or(Show::is_over) {
            let has_ended = self.film.take().is_some();
            let next = match self.place {
                Place::Watch => self
                    .playlist
                    .pop_front()
                    .map(|(level, take)| Show::recorded(level, &take, &self.settings)),
                _ => self
                    .backdrop
                    .as_ref()
                    .map(|level| Show::recorded(Arc::clone(level), &level.trial.take, &self.settings)),
            };
            match next {
                Some(Ok(film)) => self.film = Some(film),
                Some(Err(error)) => self.fail(error.to_string()),
                None if has_ended && self.place == Place::Watch => self.ascend(),
                None => {}
            }
        }
        let is_running = self.place == Place::Watch || self.place == Place::Title && self.has_focus;
        let Some(film) = self.film.as_mut().filter(|_| is_running) else { return };
        film.advance(now, seconds, &self.settings);
        for reaction in std::mem::take(&mut film.reactions) {
            if let (crate::show::Reaction::Sound(sound), Place::Watch) = (reaction, self.place) {
                self.play_sound(sound);
            }
        }
    }
}
