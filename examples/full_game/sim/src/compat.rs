//! The names of release 0.1, which keep working. Nothing in the workspace uses them.

#![allow(deprecated, missing_docs, reason = "each note names what to use")]

use std::sync::Arc;
use std::time::Duration;

use wwm_netproto::{ClientId, Effect};

use crate::{
    ClientMessage, Error, Host, HostedStage, Match, PreparedStage, RecordedMatch, ReplayPlayer, Room,
    RoomServer, RoomServerOptions, Session, SessionEvent, Snapshot, StageTransfer, State,
};
// The variants of an enum cannot be imported through a type alias.
#[deprecated(note = "use `Role`")]
pub use crate::Role as Stance;
#[deprecated(note = "use `RoomRequest`")]
pub use crate::RoomRequest as Wish;

#[deprecated(note = "use `PreparedStage`")]
pub type Course = PreparedStage;
#[deprecated(note = "use `RoomServer`")]
pub type House = RoomServer;
#[deprecated(note = "use `RoomServerOptions`")]
pub type HouseRules = RoomServerOptions;
#[deprecated(note = "use `ClientMessage`")]
pub type Order = ClientMessage;
#[deprecated(note = "use `StageTransfer`")]
pub type Parcel = StageTransfer;
#[deprecated(note = "use `ReplayPlayer`")]
pub type Reel = ReplayPlayer;
#[deprecated(note = "use `Session`")]
pub type Remote = Session;
#[deprecated(note = "use `RecordedMatch`")]
pub type Take = RecordedMatch;
#[deprecated(note = "use `HostedStage`")]
pub type Track = HostedStage;
#[deprecated(note = "use `Snapshot`")]
pub type View = Snapshot;

#[deprecated(note = "use `SessionEvent` and `Session::take_transfer`")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Report {
    State(State),
    Effect { effect: Effect, is_stale: bool },
    Parcel(StageTransfer),
}

impl Session {
    #[deprecated(note = "use `remote`")]
    pub fn new(token: [u8; 16], name: &str) -> Self {
        Self::remote(token, name)
    }

    #[deprecated(note = "use `has_stage`")]
    pub fn has_course(&self) -> bool {
        self.has_stage()
    }

    #[deprecated(note = "use `set_stage`")]
    pub fn set_course(&mut self, course: Arc<PreparedStage>) {
        self.set_stage(course);
    }

    #[deprecated(note = "use `request`")]
    pub fn wish(&mut self, wish: Wish) -> bool {
        self.request(wish)
    }

    #[deprecated(note = "use `advance` and `take_transfer`")]
    pub fn update(&mut self, now: Duration) -> Result<Vec<Report>, Error> {
        let reports = self.advance(now, 0.0)?.into_iter().map(|event| match event {
            SessionEvent::State(state) => Report::State(state),
            SessionEvent::Effect { effect, is_stale } => Report::Effect { effect, is_stale },
        });
        Ok(self.take_transfer().map(Report::Parcel).into_iter().chain(reports).collect())
    }
}

impl Match {
    #[deprecated(note = "use `prepared_stage`")]
    pub fn course(&self) -> &Arc<PreparedStage> {
        self.prepared_stage()
    }
}

impl Host {
    #[deprecated(note = "use `recording`")]
    pub fn take(&self) -> RecordedMatch {
        self.recording()
    }
}

impl RecordedMatch {
    #[deprecated(note = "use `prepare_stage`")]
    pub fn course(&self) -> Result<PreparedStage, Error> {
        self.prepare_stage()
    }
}

impl HostedStage {
    #[deprecated(note = "use `transfer`")]
    pub fn parcel(&self) -> &StageTransfer {
        self.transfer()
    }
}

impl Room {
    #[deprecated(note = "use `snapshot`")]
    pub fn view(&mut self, client: ClientId) -> Snapshot {
        self.snapshot(client)
    }
}
