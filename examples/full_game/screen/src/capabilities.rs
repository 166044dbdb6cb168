//! What a shell can do.

use crate::Request;

/// What a shell can do beyond sound, settings, phones and the stages of rooms, which every shell must manage. The
/// screen offers and requests only what these cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capabilities {
    /// Whether the shell makes pages into stages.
    pub open_pages: bool,
    /// Whether the shell steps a [`LocalMatch`](crate::LocalMatch).
    pub run_matches: bool,
    /// Whether the shell keeps scores and recordings.
    pub store_scores: bool,
    /// Whether the shell runs the relay that phones pair through.
    pub run_relay: bool,
    /// Whether the shell knows a host whose rooms the title can offer.
    pub enter_rooms: bool,
    /// Whether the shell can close the game.
    pub quit: bool,
    /// Whether the shell saves pictures of its frames.
    pub save_pictures: bool,
    /// Whether the shell has a dialog for choosing a file, in place of paths and addresses to type.
    pub pick_files: bool,
}

impl Capabilities {
    /// A program on the player's own machine. This is the default.
    pub const STANDALONE: Self = Self {
        open_pages: true,
        run_matches: true,
        store_scores: true,
        run_relay: true,
        enter_rooms: false,
        quit: true,
        save_pictures: true,
        pick_files: false,
    };
    /// A page that a host serves, and gives its stages to.
    pub const HOSTED: Self = Self {
        open_pages: false,
        run_matches: true,
        store_scores: false,
        run_relay: false,
        enter_rooms: true,
        quit: false,
        save_pictures: false,
        pick_files: true,
    };
    /// A page that is the whole game, and has no host.
    pub const SITE: Self = Self { run_relay: false, quit: false, pick_files: true, ..Self::STANDALONE };

    /// Whether a shell with these capabilities must handle `request`.
    pub fn cover(self, request: &Request) -> bool {
        use Request::*;
        match request {
            Load(_) | LoadKeptPages => self.open_pages,
            StartMatch(..) | Send(_) | SetPaused(_) | EndMatch | DiscardMatch => self.run_matches,
            BeginRun | NameRun(_) | LoadRanking { .. } | LoadRecording(_) | LoadGhost(_) => self.store_scores,
            StoreRace(..) | LoadScores | ShareMatch(_) => self.store_scores,
            SavePicture(_) => self.save_pictures,
            PickFile => self.pick_files,
            SwitchAddress => self.run_relay,
            EnterRoom(_) => self.enter_rooms,
            Quit => self.quit,
            Unpack(_) | CancelLoad | SaveSettings(_) | Sound(_) | TellPhone(..) | LeftRoom(_) | Report(_) => {
                true
            }
        }
    }
}
