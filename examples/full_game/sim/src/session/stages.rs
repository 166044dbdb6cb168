//! Fetches the stages of a room, each only once.

use std::collections::VecDeque;

use wwm_netproto::Client;

use crate::{MazeProtocol, RoomRequest, StageTransfer};

/// The bytes of earlier stages that are kept.
const CACHE_BYTES: usize = 16 << 20;

#[derive(Debug, Default)]
pub(super) struct StageFetcher {
    /// By their identity, the newest last.
    cache: VecDeque<(u64, StageTransfer)>,
    /// The stage that the room is at.
    wanted: Option<u64>,
    is_taken: bool,
    /// The server has no download of it, as one of release 0.1 has not. It sends the stage in a snapshot instead.
    needs_snapshot: bool,
    has_asked: bool,
}

impl StageFetcher {
    pub(super) fn insert(&mut self, identity: u64, transfer: StageTransfer) {
        self.cache.retain(|(known, _)| *known != identity);
        let size = |transfer: &StageTransfer| transfer.stage.len() + transfer.texture.len();
        while self.cache.iter().map(|(_, kept)| size(kept)).sum::<usize>() > CACHE_BYTES {
            self.cache.pop_front();
        }
        self.cache.push_back((identity, transfer));
    }

    /// A snapshot says that the room is at this stage.
    pub(super) fn want(&mut self, identity: u64) {
        if self.wanted.replace(identity) != Some(identity) {
            self.is_taken = false;
            self.needs_snapshot = false;
        }
        // The server forgets a request for a snapshot when the connection breaks.
        self.has_asked = false;
    }

    /// Takes what has arrived, and asks for the room's stage unless the caller has it.
    pub(super) fn update(&mut self, client: &mut Client<MazeProtocol>, has_stage: bool) {
        if let Some(download) = client.take_download() {
            match download.bytes.and_then(|bytes| StageTransfer::unpack(&bytes)) {
                Some(transfer) => self.insert(download.id, transfer),
                None => self.needs_snapshot |= self.wanted == Some(download.id),
            }
        }
        let Some(wanted) = self.wanted else { return };
        if has_stage || self.is_taken || self.cached().is_some() {
            return;
        }
        if !self.needs_snapshot {
            client.download(wanted);
        } else if !self.has_asked {
            self.has_asked = client.send(&RoomRequest::Fetch(wanted).into()).is_ok();
        }
    }

    /// The files of the room's stage, once for each time that the room comes to it.
    pub(super) fn take(&mut self) -> Option<StageTransfer> {
        let transfer = self.cached().filter(|_| !self.is_taken)?.clone();
        self.is_taken = true;
        Some(transfer)
    }

    fn cached(&self) -> Option<&StageTransfer> {
        self.cache.iter().find(|(identity, _)| Some(*identity) == self.wanted).map(|(_, transfer)| transfer)
    }
}
