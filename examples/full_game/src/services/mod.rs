//! Carries out the screen's requests. Whatever takes time happens on another thread.

mod loader;
mod match_thread;
mod phones;
mod room_link;
mod score_store;

use std::sync::{Arc, mpsc};
use std::time::Duration;

use wwm_game_screen::{Capabilities, Event, PageChoice, Problem, Request, Screen};
use wwm_game_sim::{MAX_SCREENSHOT_BYTES, MazeProtocol, Recording};
use wwm_maze_core::capture::Cancel;
use wwm_netproto::Client;
use wwm_netproto::websocket::Endpoint;

use self::loader::Loader;
use self::match_thread::MatchThread;
use self::phones::PhoneRelay;
use self::room_link::RoomLink;
use self::score_store::{Job, ScoreStore};
use crate::cli::Options;
use crate::devices::{DisplayLock, Gamepads, Speaker};
use crate::storage::{Home, Played, read_at_most};

/// How other threads reach the screen. Each event wakes the window.
#[derive(Clone)]
struct EventSender {
    /// With each event, what cancels the load that it belongs to, if any. So a late answer cannot pass for the next load's.
    sender: mpsc::Sender<(Option<Cancel>, Event)>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl EventSender {
    fn post(&self, event: Event) {
        self.post_for(None, event);
    }

    fn post_for(&self, load: Option<Cancel>, event: Event) {
        if self.sender.send((load, event)).is_ok() {
            (self.wake)();
        }
    }

    /// Tells both the window and the terminal.
    fn warn(&self, problem: Problem, warning: String) {
        crate::terminal::note(format_args!("warning: {warning}"));
        self.post(Event::Warning(problem, warning));
    }
}

/// Everything around the screen except its window.
pub(crate) struct Services {
    events: EventSender,
    inbox: mpsc::Receiver<(Option<Cancel>, Event)>,
    loader: Loader,
    store: ScoreStore,
    phones: Option<PhoneRelay>,
    gamepads: Gamepads,
    speaker: Speaker,
    display_lock: DisplayLock,
    game: Option<MatchThread>,
    room: Option<RoomLink>,
    /// The match that ended last, which can be shared.
    last_played: Option<Box<Played>>,
    /// The title for a picture of the frame that has just been laid out.
    pub wanted_picture: Option<String>,
    pub should_quit: bool,
}

impl Services {
    pub(crate) const CAPABILITIES: Capabilities = Capabilities::STANDALONE;

    pub(crate) fn start(options: &Options, home: &Home, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (sender, inbox) = mpsc::channel();
        let events = EventSender { sender, wake: Arc::new(wake) };
        let wake = Arc::clone(&events.wake);
        Self {
            gamepads: Gamepads::start(move || wake()),
            speaker: Speaker::open(),
            display_lock: DisplayLock::default(),
            loader: Loader::start(home, options.recipe(), &events),
            store: ScoreStore::start(home, &events),
            phones: PhoneRelay::start(&options.for_phones(home), options.json, &events),
            events,
            inbox,
            game: None,
            room: None,
            last_played: None,
            wanted_picture: None,
            should_quit: false,
        }
    }

    pub(crate) fn warn(&self, problem: Problem, warning: String) {
        self.events.warn(problem, warning);
    }

    /// Reads a file that the player offers to their room.
    pub(crate) fn read_screenshot(&self, path: std::path::PathBuf) {
        let events = self.events.clone();
        std::thread::spawn(move || match read_at_most(&path, MAX_SCREENSHOT_BYTES as u64) {
            Ok(file) => events.post(Event::Screenshot(file)),
            Err(error) => events.warn(Problem::Other, format!("{error:#}")),
        });
    }

    pub(crate) fn save_picture(&self, title: String, picture: image::RgbaImage) {
        self.store.send(Job::SavePicture(title, picture));
    }

    /// Sends the screen the stages of a recording to watch.
    pub(crate) fn play_recording(&mut self, recording: Recording) {
        self.loader.load_recording(move || Ok(recording));
    }

    pub(crate) fn join_room(&mut self, endpoint: Endpoint, screen: &mut Screen) -> anyhow::Result<()> {
        self.room = Some(RoomLink::open(endpoint, screen, &self.events)?);
        Ok(())
    }

    pub(crate) fn leave_room(&mut self, client: Option<&mut Client<MazeProtocol>>) {
        if let Some((room, client)) = self.room.take().zip(client) {
            room.close(client);
        }
    }

    /// The ticks that the match has played.
    pub(crate) fn ticks(&self) -> u64 {
        self.game.as_ref().map_or(0, MatchThread::steps)
    }

    /// How long the window may sleep before [`deliver`](Self::deliver) is due; `None` for ever.
    pub(crate) fn poll_interval(&self, screen: &Screen) -> Option<Duration> {
        (screen.has_phones() || self.room.is_some()).then_some(Duration::from_millis(250))
    }

    /// Gives the screen all that has arrived. Returns whether that may have changed its picture.
    pub(crate) fn deliver(&mut self, screen: &mut Screen, now: Duration) -> bool {
        if let Some(phones) = &mut self.phones {
            phones.deliver(screen, now);
        }
        let mut has_changed = screen.tend_phones(now);
        has_changed |= self.gamepads.deliver(screen, screen.settings().response());
        let current =
            self.inbox.try_iter().filter(|(load, _)| !load.as_ref().is_some_and(Cancel::is_cancelled));
        let from_match = std::iter::from_fn(|| self.game.as_ref()?.lock().poll_event());
        for event in current.map(|(_, event)| event).chain(from_match) {
            screen.handle(event);
            has_changed = true;
        }
        has_changed | self.room.as_mut().is_some_and(|room| room.deliver(screen, now))
    }

    /// Does what the screen has asked for.
    pub(crate) fn serve(&mut self, screen: &mut Screen) {
        if let Some(room) = &mut self.room {
            room.flush(screen);
        }
        self.loader.set_difficulty(screen.settings().difficulty);
        self.speaker.set_soundscape(screen.soundscape());
        self.display_lock.want(screen.wants_display_awake());
        while let Some(request) = screen.poll_request() {
            if let Err(request) = self.handle(request) {
                self.warn(Problem::Other, format!("this program cannot do {request:?}"));
            }
        }
    }

    /// Gives the request back if it is none that this shell knows.
    fn handle(&mut self, request: Request) -> Result<(), Request> {
        match (request, &self.game, &mut self.phones) {
            (Request::Load(PageChoice::Played(id)), ..) => self.loader.load_played(self.store.recording(id)),
            (Request::LoadKeptPages, ..) => self.loader.list_kept_pages(),
            (Request::Load(page), ..) => self.loader.load(page),
            (Request::Unpack(transfer), ..) => self.loader.unpack(*transfer),
            (Request::LoadRecording(id), ..) => self.loader.load_recording(self.store.recording(id)),
            (Request::CancelLoad, ..) => self.loader.cancel(),
            (Request::StartMatch(stage, setup), ..) => {
                self.end_match();
                self.game = MatchThread::start(stage, &setup)
                    .inspect_err(|error| self.warn(Problem::Other, format!("{error:#}")))
                    .ok();
            }
            (Request::Send(bytes), Some(game), _) => game.lock().receive(&bytes),
            (Request::SetPaused(is_paused), Some(game), _) => game.set_paused(is_paused),
            (Request::EndMatch, ..) => self.end_match(),
            (Request::DiscardMatch, ..) => self.game = None,
            (Request::StoreRace(level, take), ..) => {
                self.store.send(Job::StoreAlone(Box::new(Played { level, take: *take })))
            }
            (Request::LoadScores, ..) => self.store.send(Job::Scores),
            (Request::ShareMatch(name), ..) => {
                if let Some(played) = self.last_played.clone() {
                    self.store.send(Job::Share(played, name));
                }
            }
            (Request::SavePicture(title), ..) => self.wanted_picture = Some(title),
            (Request::BeginRun, ..) => self.store.send(Job::BeginRun),
            (Request::NameRun(name), ..) => self.store.send(Job::NameRun(name)),
            (Request::LoadRanking { board, skip, count }, ..) => {
                self.store.send(Job::Ranking { board, skip, count })
            }
            (Request::LoadGhost(stage), ..) => self.store.send(Job::Ghost(stage)),
            (Request::SaveSettings(settings), ..) => self.store.send(Job::SaveSettings(settings)),
            (Request::Sound(sound), ..) => self.speaker.play(sound),
            (Request::TellPhone(peer, text), _, Some(phones)) => phones.tell(peer, &text),
            (Request::SwitchAddress, _, Some(phones)) => phones.switch_address(),
            (Request::LeftRoom(mut session), ..) => self.leave_room(Some(session.client())),
            (Request::Report(failure), ..) => crate::terminal::note(format_args!("error: {failure}")),
            (Request::Quit, ..) => self.should_quit = true,
            // The match has ended, or the relay never started.
            (
                Request::Send(_) | Request::SetPaused(_) | Request::TellPhone(..) | Request::SwitchAddress,
                ..,
            ) => {}
            (unknown, ..) => return Err(unknown),
        }
        Ok(())
    }

    fn end_match(&mut self) {
        if let Some(played) = self.game.take().and_then(|game| game.played()) {
            self.store.send(Job::Store(self.last_played.insert(Box::new(played)).clone()));
        }
    }
}

impl Drop for Services {
    /// A match that the window's closing cuts short is stored too.
    fn drop(&mut self) {
        self.end_match();
        self.loader.cancel();
        wwm_maze_core::capture::stop_all_browsers();
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use wwm_game_screen::PageStages;

    use super::*;

    #[test]
    fn every_request_that_the_capabilities_cover_is_handled() {
        let folder = tempfile::tempdir().unwrap();
        let options = crate::cli::Cli::parse_from(["full_game", "--listen", "127.0.0.1:0"]).options;
        let mut services = Services::start(&options, &Home::at(folder.path()), || ());
        let stages = PageStages::build(crate::pages::BUNDLED[0].page().unwrap(), None).unwrap();
        for request in Request::examples(&Arc::new(stages.load(0).unwrap())) {
            assert_eq!(Services::CAPABILITIES.cover(&request), services.handle(request).is_ok());
        }
    }
}
