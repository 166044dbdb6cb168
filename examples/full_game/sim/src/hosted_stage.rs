use std::io::Read;
use std::sync::Arc;

use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder};
use wwm_netproto::Payload;

use crate::{Error, PreparedStage, StageTransfer};

/// More than the largest texture and the largest stage file together.
const MAX_UNPACKED_BYTES: u64 = 64 << 20;

/// A stage that a host offers. All rooms share it.
#[derive(Debug)]
pub struct HostedStage {
    pub(crate) prepared: Arc<PreparedStage>,
    pub(crate) transfer: StageTransfer,
    /// The transfer as it is downloaded.
    pub(crate) packed: Arc<[u8]>,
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
        Ok(Self { packed: transfer.pack().into(), transfer, prepared })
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

impl StageTransfer {
    fn pack(&self) -> Vec<u8> {
        let mut packed = Vec::new();
        let bytes = self.to_bytes();
        GzEncoder::new(bytes.as_slice(), Compression::default())
            .read_to_end(&mut packed)
            .expect("memory can be read");
        packed
    }

    pub(crate) fn unpack(packed: &[u8]) -> Option<Self> {
        let mut bytes = Vec::new();
        GzDecoder::new(packed).take(MAX_UNPACKED_BYTES).read_to_end(&mut bytes).ok()?;
        Self::read(&bytes).ok()
    }
}
