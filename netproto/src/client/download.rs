//! A large payload that arrives in chunks, across reconnections.

use crate::wire::{Chunk, DownloadRequest};
use crate::{DecodeError, MAX_DOWNLOAD};

/// How far a [download](crate::Client::download) has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The payload's id.
    pub id: u64,
    /// The bytes that have arrived.
    pub received: usize,
    /// The payload's size in bytes, once the server has told it.
    pub total: Option<usize>,
}

impl Progress {
    /// The share that has arrived, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.total.map_or(0.0, |total| self.received as f32 / total.max(1) as f32)
    }
}

/// A download that has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Download {
    /// The payload's id.
    pub id: u64,
    /// The payload, or `None` if the server does not offer it.
    pub bytes: Option<Vec<u8>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Wanted,
    /// The request went with this ping, whose pong comes no earlier than the answer.
    Asked {
        ping: u64,
    },
    Answered,
    Unavailable,
}

#[derive(Debug)]
pub(super) struct Downloader {
    id: u64,
    bytes: Vec<u8>,
    total: Option<usize>,
    state: State,
}

impl Downloader {
    pub(super) fn new(id: u64) -> Self {
        Self { id, bytes: Vec::new(), total: None, state: State::Wanted }
    }

    pub(super) fn progress(&self) -> Progress {
        Progress { id: self.id, received: self.bytes.len(), total: self.total }
    }

    pub(super) fn is_wanted(&self) -> bool {
        self.state == State::Wanted
    }

    pub(super) fn has_ended(&self) -> bool {
        self.state == State::Unavailable || self.total == Some(self.bytes.len())
    }

    pub(super) fn finish(self) -> Download {
        Download { id: self.id, bytes: (self.state != State::Unavailable).then_some(self.bytes) }
    }

    pub(super) fn resume(&mut self) {
        if !self.has_ended() {
            self.state = State::Wanted;
        }
    }

    pub(super) fn request(&mut self, ping: u64) -> DownloadRequest {
        self.state = State::Asked { ping };
        DownloadRequest { id: self.id, offset: self.bytes.len() as u64 }
    }

    /// A server from before downloads answers the ping alone.
    pub(super) fn receive_pong(&mut self, pong: u64) {
        if matches!(self.state, State::Asked { ping } if pong >= ping) {
            self.state = State::Unavailable;
        }
    }

    /// Chunks of an earlier request are passed over.
    pub(super) fn receive(&mut self, chunk: Chunk) -> Result<(), DecodeError> {
        if chunk.id != self.id || self.is_wanted() || self.has_ended() {
            return Ok(());
        }
        let Some(total) = chunk.total else {
            self.state = State::Unavailable;
            return Ok(());
        };
        if total > MAX_DOWNLOAD as u64 {
            return Err(DecodeError::TooLarge { what: "bytes in a download", limit: MAX_DOWNLOAD });
        }
        let total = total as usize;
        if self.total.is_some_and(|known| known != total) {
            // A restarted server has something else under this id.
            *self = Self::new(self.id);
            return Ok(());
        }
        self.total = Some(total);
        self.state = State::Answered;
        if chunk.offset == self.bytes.len() as u64 {
            if chunk.bytes.len() > total - self.bytes.len() {
                return Err(DecodeError::malformed("a chunk reaches beyond its payload"));
            }
            self.bytes.extend(chunk.bytes);
        }
        Ok(())
    }
}
