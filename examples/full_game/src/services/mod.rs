//! Carries out the screen's requests. Whatever takes time happens on another thread.

mod archivist;
mod loader;
mod local_match;
mod phones;
mod room_link;

use std::sync::{Arc, mpsc};
use std::time::Duration;

use wwm_game_screen::{Event, Request, Screen};
use wwm_game_sim::{MazeProtocol, Recording};
use wwm_netproto::Client;
use wwm_netproto::websocket::Endpoint;

use self::archivist::{Archivist, Job};
use self::loader::Loader;
use self::local_match::LocalMatch;
use self::phones::PhoneDesk;
use self::room_link::RoomLink;
use crate::cli::Options;
use crate::devices::{Gamepads, Speaker, Wakefulness};
use crate::storage::Home;

/// How other threads reach the screen. Each event wakes the window.
#[derive(Clone)]
struct Mailbox {
    /// With each event, the ticket of the load that it belongs to, if any.
    sender: mpsc::Sender<(Option<loader::Ticket>, Event)>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Mailbox {
    fn post(&self, event: Event) {
        self.post_for(None, event);
    }

    fn post_for(&self, ticket: Option<loader::Ticket>, event: Event) {
        if self.sender.send((ticket, event)).is_ok() {
            (self.wake)();
        }
    }

    /// Tells both the window and the terminal.
    fn warn(&self, warning: String) {
        crate::terminal::note(format_args!("warning: {warning}"));
        self.post(Event::Notice(warning));
    }
}

/// Everything around the screen except its window.
pub(crate) struct Services {
    mailbox: Mailbox,
    inbox: mpsc::Receiver<(Option<loader::Ticket>, Event)>,
    loader: Loader,
    archivist: Archivist,
    phones: Option<PhoneDesk>,
    gamepads: Gamepads,
    speaker: Speaker,
    wakefulness: Wakefulness,
    game: Option<LocalMatch>,
    room: Option<RoomLink>,
    pub should_quit: bool,
}

impl Services {
    pub(crate) fn start(options: &Options, home: &Home, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (sender, inbox) = mpsc::channel();
        let mailbox = Mailbox { sender, wake: Arc::new(wake) };
        let wake = Arc::clone(&mailbox.wake);
        Self {
            gamepads: Gamepads::start(move || wake()),
            speaker: Speaker::open(),
            wakefulness: Wakefulness::default(),
            loader: Loader::start(home, options.seed, &mailbox),
            archivist: Archivist::start(home, &mailbox),
            phones: PhoneDesk::start(&crate::commands::phone_options(options, home), options.json, &mailbox),
            mailbox,
            inbox,
            game: None,
            room: None,
            should_quit: false,
        }
    }

    pub(crate) fn warn(&self, warning: String) {
        self.mailbox.warn(warning);
    }

    /// Sends the screen the stages of a recording to watch.
    pub(crate) fn screen_recording(&mut self, recording: Recording) {
        self.loader.load_recording(move || Ok(recording));
    }

    pub(crate) fn join_room(&mut self, endpoint: Endpoint, screen: &mut Screen) -> anyhow::Result<()> {
        self.room = Some(RoomLink::open(endpoint, screen, &self.mailbox)?);
        Ok(())
    }

    pub(crate) fn leave_room(&mut self, client: Option<&mut Client<MazeProtocol>>) {
        if let Some((room, client)) = self.room.take().zip(client) {
            room.close(client);
        }
    }

    /// The ticks that the match has played.
    pub(crate) fn ticks(&self) -> u64 {
        self.game.as_ref().map_or(0, LocalMatch::steps)
    }

    /// How long the window may sleep before [`deliver`](Self::deliver) is due; `None` for ever.
    pub(crate) fn patience(&self, screen: &Screen) -> Option<Duration> {
        (screen.has_phones() || self.room.is_some()).then_some(Duration::from_millis(250))
    }

    /// Gives the screen all that has arrived. Returns whether that may have changed its picture.
    pub(crate) fn deliver(&mut self, screen: &mut Screen, now: Duration) -> bool {
        self.phones.iter_mut().for_each(|phones| phones.deliver(screen, now));
        let mut has_news = screen.tend_phones(now);
        has_news |= self.gamepads.deliver(screen, screen.settings().response());
        let current =
            self.inbox.try_iter().filter(|(ticket, _)| ticket.as_ref().is_none_or(loader::Ticket::is_valid));
        for event in current.map(|(_, event)| event).chain(self.game.iter().flat_map(LocalMatch::events)) {
            screen.handle(event);
            has_news = true;
        }
        has_news | self.room.as_mut().is_some_and(|room| room.deliver(screen, now))
    }

    /// Does what the screen has asked for.
    pub(crate) fn serve(&mut self, screen: &mut Screen) {
        self.room.iter_mut().for_each(|room| room.flush(screen));
        self.speaker.set_soundscape(screen.soundscape());
        self.wakefulness.want(screen.wants_display_awake());
        while let Some(request) = screen.poll_request() {
            match request {
                Request::Load(page) => self.loader.load(page),
                Request::Unpack(parcel) => self.loader.unpack(*parcel),
                Request::LeftRoom(mut remote) => self.leave_room(Some(remote.client())),
                Request::Report(failure) => crate::terminal::note(format_args!("error: {failure}")),
                Request::CancelLoad => self.loader.cancel(),
                Request::LoadRecording(id) => self.loader.load_recording(self.archivist.recording(id)),
                Request::StartMatch(level, setup) => {
                    self.end_match();
                    let started = LocalMatch::start(level, &setup);
                    self.game = started.inspect_err(|error| self.mailbox.warn(format!("{error:#}"))).ok();
                }
                Request::Send(bytes) => self.game.iter().for_each(|game| game.receive(&bytes)),
                Request::SetPaused(is_paused) => self.game.iter().for_each(|game| game.set_paused(is_paused)),
                Request::EndMatch => self.end_match(),
                Request::BeginRun => self.archivist.give(Job::BeginRun),
                Request::NameRun(name) => self.archivist.give(Job::NameRun(name)),
                Request::LoadRanking { board, skip, count } => {
                    self.archivist.give(Job::Ranking { board, skip, count })
                }
                Request::LoadGhost(stage) => self.archivist.give(Job::Ghost(stage)),
                Request::SaveSettings(settings) => self.archivist.give(Job::SaveSettings(settings)),
                Request::Sound(sound) => self.speaker.play(sound),
                Request::TellPhone(peer, text) => {
                    self.phones.iter().for_each(|phones| phones.tell(peer, &text))
                }
                Request::SwitchAddress => self.phones.iter_mut().for_each(PhoneDesk::switch_address),
                Request::Quit => self.should_quit = true,
                _ => {}
            }
        }
    }

    fn end_match(&mut self) {
        if let Some(played) = self.game.take().and_then(LocalMatch::finish) {
            self.archivist.give(Job::Store(Box::new(played)));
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
