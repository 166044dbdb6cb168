//! What the screen asks of the program around it, and what it is told.

use std::sync::Arc;

use wwm_game_sim::{Parcel, Remote, Setup, Take};
use wwm_maze_core::rules::Medal;

use crate::sound::Sound;
use crate::{Action, Cover, Device, Invitation, Level, Settings};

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
}

/// What there is to play.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Catalog {
    /// The bundled pages.
    pub covers: Vec<Cover>,
    /// Whether there is a browser to capture addresses with.
    pub can_capture: bool,
}

/// What a relay reports of a phone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PhoneNews {
    /// It sent this.
    Message(String),
    /// Its connection is gone, for now.
    Lost,
    /// It will not come back.
    Left,
}

/// News of a phone or a gamepad.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum DeviceNews {
    /// It is connected, for the first time or again.
    Present,
    /// It is gone, for now.
    Lost,
    /// It is learning how it is held, and has got this far, from 0 to 1.
    Calibrating(f32),
    /// It is ready to steer, by tilt or by touch.
    Calibrated,
    /// It could not be calibrated in time.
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

/// One of the rankings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Board {
    /// Whole runs, by score.
    #[default]
    Runs,
    /// The best score of each stage.
    Stages,
    /// The scores of the stage with this identity.
    Stage(u64),
    /// Everything played, newest first.
    Recent,
}

/// Names a stored recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RecordingId {
    /// Every stage of a run.
    Run(i64),
    /// One stage.
    Stage(i64),
}

/// A line of a ranking.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// What to watch.
    pub recording: RecordingId,
    /// The identity of its (first) stage.
    pub stage: u64,
    /// The player.
    pub name: String,
    /// The title of its (first) page.
    pub title: String,
    /// The points.
    pub score: u32,
    /// The time played.
    pub seconds: f32,
    /// For a stage.
    pub medal: Option<Medal>,
    /// Whether it belongs to the latest run.
    pub is_latest: bool,
}

impl Entry {
    /// A line for this recording and stage, with nothing else filled in.
    pub fn new(recording: RecordingId, stage: u64) -> Self {
        let (name, title) = Default::default();
        Self { recording, stage, name, title, score: 0, seconds: 0.0, medal: None, is_latest: false }
    }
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

/// Work for the program around the screen.
#[derive(Debug)]
#[non_exhaustive]
pub enum Request {
    /// Make this page into levels, in place of any other. Answer with [`Event::Progress`], then an
    /// [`Event::Level`] for each stage, or [`Event::Failed`].
    Load(PageChoice),
    /// Likewise for a stage that a room has sent.
    Unpack(Box<Parcel>),
    /// Stop that, and answer no more.
    CancelLoad,
    /// Start a match, paused, in place of any other, and carry its messages both ways.
    StartMatch(Arc<Level>, Setup),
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
        /// Which.
        board: Board,
        /// How many lines to pass over.
        skip: usize,
        /// How many lines at most.
        count: usize,
    },
    /// Answer with an [`Event::Take`] for each stage, or [`Event::Failed`].
    LoadRecording(RecordingId),
    /// Answer with [`Event::Ghost`] if the stage with this identity has been finished before.
    LoadGhost(u64),
    /// Store these, and apply them to the window and the phones.
    SaveSettings(Box<Settings>),
    /// Play this now.
    Sound(Sound),
    /// Send this to the phone that the relay knows by this number.
    TellPhone(u64, String),
    /// Offer phones another of this computer's addresses.
    SwitchAddress,
    /// Only a [guest](crate::Screen::for_guest) asks: answer with [`Screen::join_room`](crate::Screen::join_room).
    EnterRoom(RoomKind),
    /// The player has left their room: say goodbye through this, and close the connection.
    LeftRoom(Box<Remote>),
    /// Write this failure where it lasts, such as the terminal.
    Report(String),
    /// Close the game.
    Quit,
}

/// News for the screen.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// A button was pressed. The keyboard's come through the interface instead.
    Action(Device, Action),
    /// News of the phone that the relay knows by this number. See [`Screen::tend_phones`](crate::Screen::tend_phones).
    Phone(u64, PhoneNews),
    /// A device came, went, or is being calibrated.
    Device(Device, DeviceNews),
    /// How phones join, or why they cannot.
    Invitation(Result<Invitation, String>),
    /// What there is to play.
    Catalog(Catalog),
    /// A level for the autopilot to play behind the menus.
    Backdrop(Arc<Level>),
    /// The player named a page on the command line, or dropped one on the window.
    Open(PageChoice),
    /// See [`Request::Load`].
    Progress(Progress),
    /// The page's next stage.
    Level {
        /// It.
        level: Arc<Level>,
        /// How many the page has.
        count: usize,
    },
    /// A request failed, for this reason.
    Failed(String),
    /// Something that the player should know, but that stops nothing.
    Notice(String),
    /// A message from the match's server.
    Received(Vec<u8>),
    /// See [`Request::LoadRanking`].
    Ranking(Vec<Entry>),
    /// The next stage of a recording to watch.
    Take(Arc<Level>, Box<Take>),
    /// See [`Request::LoadGhost`].
    Ghost(Box<Take>),
    /// The window gained or lost the focus.
    Focus(bool),
}
