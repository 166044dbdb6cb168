//! Fetches the stages of a room, each only once, and then the ghost of the stage's best run.

use std::collections::VecDeque;

use wwm_netproto::Client;

use crate::packing::unpack;
use crate::{MazeProtocol, RecordedMatch, RoomRequest, StageTransfer};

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
    /// The id of the ghost that was asked for last.
    ghost_id: u64,
    pub(super) ghost: Option<RecordedMatch>,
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
    pub(super) fn update(&mut self, client: &mut Client<MazeProtocol>, has_stage: bool, ghost: u64) {
        if let Some(download) = client.take_download() {
            if download.id == self.ghost_id {
                self.ghost = download.bytes.and_then(|bytes| unpack(&bytes));
                return;
            }
            match download.bytes.and_then(|bytes| unpack(&bytes)) {
                Some(transfer) => self.insert(download.id, transfer),
                None => self.needs_snapshot |= self.wanted == Some(download.id),
            }
        }
        let Some(wanted) = self.wanted else { return };
        if has_stage || self.is_taken || self.cached().is_some() {
            if ghost != 0 && std::mem::replace(&mut self.ghost_id, ghost) != ghost {
                client.download(ghost);
            }
            return;
        }
        // The stage's download takes the place of a ghost's.
        self.ghost_id = 0;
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
