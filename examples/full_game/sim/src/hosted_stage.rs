use std::sync::Arc;

use crate::{Error, PreparedStage, StageTransfer};

/// A stage that a host offers. All rooms share it.
#[derive(Debug)]
pub struct HostedStage {
    pub(crate) prepared: Arc<PreparedStage>,
    pub(crate) transfer: StageTransfer,
}

impl HostedStage {
    /// The largest texture that fits a snapshot.
    pub const MAX_TEXTURE_BYTES: usize = wwm_netproto::MAX_SERVER_MESSAGE * 3 / 4;

    /// Offers a stage with its `texture`, a PNG file of at most [`Self::MAX_TEXTURE_BYTES`].
    pub fn new(prepared: Arc<PreparedStage>, texture: Vec<u8>) -> Result<Self, Error> {
        if texture.len() > Self::MAX_TEXTURE_BYTES {
            return Err(Error::TextureTooLarge);
        }
        Ok(Self {
            transfer: StageTransfer { stage: prepared.stage().to_json().into_bytes(), texture },
            prepared,
        })
    }

    /// The stage's two files, as a room sends them.
    pub fn transfer(&self) -> &StageTransfer {
        &self.transfer
    }
}

impl PartialEq for HostedStage {
    fn eq(&self, other: &Self) -> bool {
        self.transfer == other.transfer
    }
}
