use std::sync::{Arc, PoisonError, RwLock};

use crate::leaderboard::Leaderboard;
use crate::packing::pack;
use crate::{Error, Leader, PreparedStage, RecordedMatch, StageTransfer};

/// A stage that a host offers. All rooms share it.
#[derive(Debug)]
pub struct HostedStage {
    pub(crate) prepared: Arc<PreparedStage>,
    pub(crate) transfer: StageTransfer,
    /// The transfer as it is downloaded.
    pub(crate) packed: Arc<[u8]>,
    leaderboard: RwLock<Option<Arc<Leaderboard>>>,
}

impl HostedStage {
    /// The largest texture that fits a snapshot.
    pub const MAX_TEXTURE_BYTES: usize = wwm_netproto::MAX_SERVER_MESSAGE * 3 / 4;

    /// Offers a stage with its `texture`, a PNG or JPEG file of at most [`Self::MAX_TEXTURE_BYTES`].
    pub fn new(prepared: Arc<PreparedStage>, texture: Vec<u8>) -> Result<Self, Error> {
        if texture.len() > Self::MAX_TEXTURE_BYTES {
            return Err(Error::TextureTooLarge);
        }
        let transfer = StageTransfer { stage: prepared.stage().to_json().into_bytes(), texture };
        Ok(Self { packed: pack(&transfer).into(), transfer, prepared, leaderboard: RwLock::default() })
    }

    /// The stage's two files, as a room sends them.
    pub fn transfer(&self) -> &StageTransfer {
        &self.transfer
    }

    /// The identity of the stage.
    pub fn identity(&self) -> u64 {
        self.prepared.identity
    }

    /// Shows these leaders in every room, and offers the `best` run as a ghost. Only after the first call, from any
    /// thread, do finishes on this stage become [`Submission`](crate::Submission)s.
    pub fn set_leaderboard(&self, leaders: Vec<Leader>, best: Option<&RecordedMatch>) {
        let board = Arc::new(Leaderboard::new(leaders, best));
        *self.leaderboard.write().unwrap_or_else(PoisonError::into_inner) = Some(board);
    }

    pub(crate) fn leaderboard(&self) -> Option<Arc<Leaderboard>> {
        self.leaderboard.read().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl PartialEq for HostedStage {
    fn eq(&self, other: &Self) -> bool {
        self.transfer == other.transfer
    }
}
