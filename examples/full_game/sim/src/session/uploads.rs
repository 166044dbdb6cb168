//! Sends files to a room in parts, a few at a time, so that steering and pings need not wait behind them.

use std::collections::VecDeque;

use wwm_netproto::Client;

use crate::{MazeProtocol, RoomRequest, UploadPart};

const PART_BYTES: usize = 12 << 10;
const PARTS_IN_FLIGHT: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Uploader {
    /// Each with the stage that it is a run on, if it is one.
    files: VecDeque<(Option<u64>, Vec<u8>)>,
    /// How much of the first has gone out; `None` before its first part.
    sent: Option<usize>,
    sessions_lost: u32,
}

impl Uploader {
    pub(super) fn push(&mut self, run_on: Option<u64>, file: Vec<u8>) {
        self.files.push_back((run_on, file));
    }

    pub(super) fn update(&mut self, client: &mut Client<MazeProtocol>) {
        // A host that has started again knows nothing of the earlier parts.
        if std::mem::replace(&mut self.sessions_lost, client.sessions_lost()) != client.sessions_lost() {
            self.sent = None;
        }
        let Some((run_on, file)) = self.files.front() else { return };
        while self.sent != Some(file.len()) && client.pending() < PARTS_IN_FLIGHT {
            let offset = self.sent.unwrap_or(0);
            let end = file.len().min(offset + PART_BYTES);
            let part = UploadPart {
                run_on: *run_on,
                total: file.len() as u32,
                offset: offset as u32,
                bytes: file[offset..end].to_vec(),
            };
            if client.send(&RoomRequest::Upload(part).into()).is_err() {
                return;
            }
            self.sent = Some(end);
        }
        if self.sent == Some(file.len()) && client.pending() == 0 {
            self.files.pop_front();
            self.sent = None;
        }
    }
}
