//! What the player is doing. Whatever belongs to one activity lives in its variant, and ends with it.

use wwm_game_sim::{Session, Setup};

use super::Lineup;
use super::replay::Playlist;
use super::room::Room;
use super::run::{Party, Run};
use crate::ranking::Records;
use crate::view::Novelty;
use crate::{Board, Device, Entry, MatchView, Progress};

#[derive(Debug, Default)]
pub(crate) enum Activity {
    #[default]
    Title,
    /// Those who will race on this screen.
    Lobby(Lineup),
    Choosing {
        run: Run,
        failure: Option<Failure>,
    },
    /// `address` goes back into the chooser's field if loading fails.
    Loading {
        run: Run,
        progress: Progress,
        address: String,
    },
    Playing(Box<Game>, PlayPhase),
    Results(Box<Game>),
    NameEntry {
        score: u32,
    },
    /// `entries` is `None` while it is being read, and holds one more than is shown if there is another page.
    Ranking {
        board: Board,
        skip: usize,
        entries: Option<Vec<Entry>>,
    },
    Watching(Box<Playlist>),
    /// The lobby of a room on another machine.
    Room(Room, Box<Session>),
}

/// Why the last page could not be played. It is shown while the chooser's field has this text.
#[derive(Debug)]
pub(crate) struct Failure {
    pub reason: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlayPhase {
    Opening,
    Rolling,
    Paused,
    /// The countdown after a phone has come back.
    Resuming,
    /// The offer to follow the portal with this index.
    Portal(usize),
}

/// A live match, and what it is a part of.
#[derive(Debug)]
pub(crate) struct Game {
    pub view: MatchView,
    pub origin: Origin,
    /// Whether the shell has been told to end and store it.
    pub is_stored: bool,
    /// The latest thing that was explained, and when, on the view's clock.
    pub hint: Option<(Novelty, f32)>,
    /// How a match on this machine began.
    pub setup: Setup,
    /// In a race on this screen, the devices of those who started, in the order of the players.
    pub racers: Option<Vec<Device>>,
    /// Devices that are lost, and that the others have chosen to go on without.
    pub left_behind: Vec<Device>,
    /// Whether the pause came from a lost device, and so ends when that is back.
    pub is_waiting: bool,
    /// The stage's records before this match.
    pub records: Records,
}

impl Game {
    pub(super) fn new(view: MatchView, origin: Origin) -> Self {
        Self {
            view,
            origin,
            is_stored: false,
            hint: None,
            setup: Setup::default(),
            racers: None,
            left_behind: Vec::new(),
            is_waiting: false,
            records: Records::default(),
        }
    }
}

#[derive(Debug)]
pub(crate) enum Origin {
    Run(Run),
    /// A race in a room, whose session the view has.
    Race(Room),
    /// A match on this machine, on a stage from the room that this session stays in.
    Alone(Room, Box<Session>),
}

impl Activity {
    pub(crate) fn game(&self) -> Option<&Game> {
        let (Self::Playing(game, _) | Self::Results(game)) = self else { return None };
        Some(game)
    }

    pub(crate) fn game_mut(&mut self) -> Option<&mut Game> {
        let (Self::Playing(game, _) | Self::Results(game)) = self else { return None };
        Some(game)
    }

    pub(crate) fn phase(&self) -> Option<PlayPhase> {
        if let Self::Playing(_, phase) = self { Some(*phase) } else { None }
    }

    pub(crate) fn run(&self) -> Option<&Run> {
        match self {
            Self::Choosing { run, .. } | Self::Loading { run, .. } => Some(run),
            _ => {
                if let Origin::Run(run) = &self.game()?.origin {
                    Some(run)
                } else {
                    None
                }
            }
        }
    }

    pub(crate) fn run_mut(&mut self) -> Option<&mut Run> {
        match self {
            Self::Choosing { run, .. } | Self::Loading { run, .. } => Some(run),
            _ => {
                if let Origin::Run(run) = &mut self.game_mut()?.origin {
                    Some(run)
                } else {
                    None
                }
            }
        }
    }

    /// The room that the player is in, and its session.
    pub(crate) fn room_mut(&mut self) -> Option<(&mut Room, &mut Session)> {
        match self {
            Self::Room(room, session) => Some((room, session)),
            _ => match self.game_mut()? {
                Game { view, origin: Origin::Race(room), .. } => Some((room, &mut view.session)),
                Game { origin: Origin::Alone(room, session), .. } => Some((room, session)),
                Game { origin: Origin::Run(_), .. } => None,
            },
        }
    }

    /// The room whose race is shown. Such a match goes on behind the menus.
    pub(crate) fn remote_race(&self) -> Option<&Room> {
        if let Origin::Race(room) = &self.game()?.origin { Some(room) } else { None }
    }

    pub(super) fn lineup_mut(&mut self) -> Option<&mut Lineup> {
        if let Self::Lobby(lineup) = self {
            return Some(lineup);
        }
        if let Party::Race(lineup) = &mut self.run_mut()?.party { Some(lineup) } else { None }
    }

    /// The devices of a race on this screen, in the order of the players.
    pub(crate) fn racers(&self) -> Option<&[Device]> {
        match (self, self.run()) {
            (Self::Playing(game, _) | Self::Results(game), _) => game.racers.as_deref(),
            (Self::Lobby(lineup), _) | (_, Some(Run { party: Party::Race(lineup), .. })) => {
                Some(&lineup.racers)
            }
            _ => None,
        }
    }
}
