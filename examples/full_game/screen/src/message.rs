//! What the screen asks of its shell, the program around it, and what it is told.

use std::sync::Arc;

use wwm_game_sim::{RecordedMatch, Session, Setup, StageTransfer};

use crate::sound::Sound;
use crate::{
    Action, Board, Daily, Device, Entry, Invitation, KeptPage, LoadedStage, PadButton, Problem, RecordingId,
    Score, Settings, Thumbnail,
};

/// A page to play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PageChoice {
    /// A page of the [`Catalog`], by its name.
    Bundled(String),
    /// What the player typed: an address, a file or a folder.
    Typed(String),
    /// A file or a folder that was dropped on the window.
    File(std::path::PathBuf),
    /// The address of a portal. It comes from a page, so it may lead only to the public web.
    Linked(String),
    /// The stage of a day.
    Daily(Daily),
    /// The stages of the [`KeptPage`] with this number.
    Kept(u64),
    /// The page that those were built from, as it is now.
    Afresh(u64),
    /// The stages of a stored recording.
    Played(RecordingId),
}

/// What there is to play.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Catalog {
    /// The bundled pages.
    pub thumbnails: Vec<Thumbnail>,
    /// More bundled pages.
    #[deprecated(note = "use `thumbnails`")]
    pub covers: Vec<Thumbnail>,
    /// Whether there is a browser to capture addresses with.
    pub can_capture: bool,
}

/// What a relay reports of a phone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PhoneEvent {
    /// The phone sent this text.
    Message(String),
    /// The phone's connection is gone, for now.
    Lost,
    /// The phone will not come back.
    Left,
}

/// What has happened to a phone or a gamepad.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum DeviceEvent {
    /// The device is connected, for the first time or again.
    Present,
    /// The device is gone, for now.
    Lost,
    /// The device is learning how it is held, and has got this far, from 0 to 1.
    Calibrating(f32),
    /// The device is ready to steer, by tilt or by touch.
    Calibrated,
    /// The device could not be calibrated in time.
    CalibrationFailed,
}

/// How far the making of a maze has got.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// The page is being fetched or read.
    #[default]
    Opening,
    /// The browser is at work, this far from 0 to 1.
    Capturing(f32),
    /// Islands and bridges are being found.
    Building,
    /// The autopilot is trying the stage.
    Testing,
}

/// Which of a host's rooms a guest wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RoomKind {
    /// The one that their link leads to.
    Shared,
    /// A new one, that nobody else knows of.
    Own,
}

/// Work for the shell. The screen asks only for what its [`Capabilities`](crate::Capabilities) cover.
#[derive(Debug)]
#[non_exhaustive]
pub enum Request {
    /// Make this page into stages, in place of any other. Answer with [`Event::Progress`], then an
    /// [`Event::Stage`] for each stage, or [`Event::Failed`].
    Load(PageChoice),
    /// Load the stage that a room has sent, and answer with [`Event::Stage`] or [`Event::Failed`].
    Unpack(Box<StageTransfer>),
    /// Stop loading a page, stage or recording, and send no more of it.
    CancelLoad,
    /// Start a [`LocalMatch`](crate::LocalMatch) in place of any other, and carry its messages both ways.
    StartMatch(Arc<LoadedStage>, Setup),
    /// A message for the match's server.
    Send(Vec<u8>),
    /// Stop or resume the match's clock.
    SetPaused(bool),
    /// End the match, and store its recording and score in the current run.
    EndMatch,
    /// The matches that follow belong to a new run.
    BeginRun,
    /// Put this name on the current run and its scores.
    NameRun(String),
    /// Answer with [`Event::Ranking`].
    LoadRanking {
        /// The ranking to read.
        board: Board,
        /// How many lines to pass over.
        skip: usize,
        /// How many lines at most.
        count: usize,
    },
    /// Answer with an [`Event::Replay`] for each stage, or [`Event::Failed`].
    LoadRecording(RecordingId),
    /// Answer with [`Event::Ghost`] if the stage with this identity has been finished before.
    LoadGhost(u64),
    /// Store these settings, and apply them to the window and the phones.
    SaveSettings(Box<Settings>),
    /// Play this sound now.
    Sound(Sound),
    /// Send this text to the phone that the relay knows by this number.
    TellPhone(u64, String),
    /// Offer phones another of this computer's addresses.
    SwitchAddress,
    /// Connect to a room of the host, and answer with [`Screen::join_room`](crate::Screen::join_room).
    EnterRoom(RoomKind),
    /// The player has left their room: say goodbye through this session, and close the connection.
    LeftRoom(Box<Session>),
    /// Write this failure where it lasts, such as the terminal.
    Report(String),
    /// Close the game.
    Quit,
    /// End the match, and store nothing of it.
    DiscardMatch,
    /// Store this race from a room, in a run of its own.
    StoreRace(Arc<LoadedStage>, Box<RecordedMatch>),
    /// Answer with [`Event::Scores`], once all earlier matches are stored.
    LoadScores,
    /// Answer with [`Event::KeptPages`] and [`Event::Today`].
    LoadKeptPages,
    /// Write the match that ended last as a challenge for others, under this player's name. Answer with [`Event::Saved`].
    ShareMatch(String),
    /// Save the frame that has just been laid out, as a picture with this title. Answer with [`Event::Saved`].
    SavePicture(String),
    /// Let the player choose a file, and answer with [`Event::Open`], or in a room with [`Event::Screenshot`], if they do.
    PickFile,
}

impl Request {
    /// One request of every kind, in an order that a shell can carry out. A shell's test offers it those that its
    /// capabilities cover, so that none is forgotten.
    pub fn examples(stage: &Arc<LoadedStage>) -> Vec<Self> {
        vec![
            Self::Load(PageChoice::Bundled("welcome".into())),
            Self::Unpack(Box::default()),
            Self::LoadRecording(RecordingId::Run(1)),
            Self::CancelLoad,
            Self::BeginRun,
            Self::StartMatch(Arc::clone(stage), Setup::new(wwm_game_sim::Mode::Solo, [""])),
            Self::Send(Vec::new()),
            Self::SetPaused(false),
            Self::EndMatch,
            Self::NameRun(String::new()),
            Self::LoadRanking { board: Board::Runs, skip: 0, count: 1 },
            Self::LoadGhost(0),
            Self::SaveSettings(Box::default()),
            Self::Sound(Sound::Move),
            Self::TellPhone(1, String::new()),
            Self::SwitchAddress,
            Self::EnterRoom(RoomKind::Shared),
            Self::LeftRoom(Box::new(Session::local())),
            Self::Report("an example".into()),
            Self::Quit,
            Self::DiscardMatch,
            Self::StoreRace(Arc::clone(stage), Box::new(stage.trial.take.clone())),
            Self::LoadScores,
            Self::LoadKeptPages,
            Self::ShareMatch(String::new()),
            Self::SavePicture(String::new()),
            Self::PickFile,
        ]
    }
}

/// What the shell tells the screen.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// A button was pressed. The keyboard's come through the interface instead.
    Action(Device, Action),
    /// A report on the phone that the relay knows by this number. See [`Screen::tend_phones`](crate::Screen::tend_phones).
    Phone(u64, PhoneEvent),
    /// A device came, went, or is being calibrated.
    Device(Device, DeviceEvent),
    /// How phones join, or why they cannot.
    Invitation(Result<Invitation, String>),
    /// What there is to play.
    Catalog(Catalog),
    /// A stage for the autopilot to play behind the menus.
    Backdrop(Arc<LoadedStage>),
    /// The player named a page on the command line, or dropped one on the window.
    Open(PageChoice),
    /// How far [`Request::Load`] has got.
    Progress(Progress),
    /// The page's next stage, and how many it has in all.
    Stage(Arc<LoadedStage>, usize),
    /// The page's next stage.
    #[deprecated(note = "use `Stage`")]
    Level {
        /// The stage.
        level: Arc<LoadedStage>,
        /// How many stages the page has.
        count: usize,
    },
    /// A request failed, for this reason.
    Failed(String),
    /// Something that the player should know, but that stops nothing.
    Notice(String),
    /// A message from the match's server.
    Received(Vec<u8>),
    /// The lines that [`Request::LoadRanking`] asked for.
    Ranking(Vec<Entry>),
    /// The next stage of a recording to watch.
    Replay(Arc<LoadedStage>, Box<RecordedMatch>),
    /// The next stage of a recording to watch.
    #[deprecated(note = "use `Replay`")]
    Take(Arc<LoadedStage>, Box<RecordedMatch>),
    /// The run that [`Request::LoadGhost`] asked for.
    Ghost(Box<RecordedMatch>),
    /// The window gained or lost the focus.
    Focus(bool),
    /// A gamepad's button was pressed. The settings say what it does.
    Button(Device, PadButton),
    /// A request failed. The text says why, in English.
    Error(Problem, String),
    /// Something went wrong that stops nothing. The text says what, in English.
    Warning(Problem, String),
    /// All stored scores, oldest first.
    Scores(Vec<Score>),
    /// The player's own pages, the latest first.
    KeptPages(Vec<KeptPage>),
    /// Which daily stage is on offer.
    Today(Daily),
    /// A run to beat on one of the stages that are being loaded. It comes before that stage.
    Challenge(Box<RecordedMatch>),
    /// A file has been saved under this name.
    Saved(String),
    /// The match that [`Request::EndMatch`] has ended. If its stage came from a room, the host is asked to rank it.
    Played(Box<RecordedMatch>),
    /// The file of a picture that the player offers to their room. See [`Screen::takes_screenshot`](crate::Screen::takes_screenshot).
    Screenshot(Vec<u8>),
}
