//! Sends a large payload in chunks, as fast as the link allows without a queue forming in front of motion.
//!
//! The window follows the delay, as in LEDBAT (RFC 6817): it grows while chunks are acknowledged about as quickly as
//! the quickest was, and shrinks when they wait.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use crate::DecodeError;
use crate::wire::Chunk;

/// The queueing delay that is tolerated, unless the round trip itself is longer.
const TARGET_DELAY: Duration = Duration::from_millis(100);
const MIN_WINDOW: usize = 4 << 10;
const MAX_WINDOW: usize = 1 << 20;
const MAX_CHUNK: usize = 16 << 10;
/// A window holds at least this many chunks, so that one acknowledgement frees only a part of it.
const CHUNKS_PER_WINDOW: usize = 4;

#[derive(Debug)]
struct Transfer {
    id: u64,
    bytes: Arc<[u8]>,
    offset: usize,
}

#[derive(Debug)]
pub(super) struct Upload {
    /// Tells the client the size, or that there is no such payload.
    pub(super) answer: Option<Chunk>,
    transfer: Option<Transfer>,
    /// When each unacknowledged chunk was sent, and its length.
    in_flight: VecDeque<(Duration, usize)>,
    in_flight_bytes: usize,
    acknowledged: u64,
    window: usize,
    min_round_trip: Duration,
}

impl Upload {
    pub(super) fn new() -> Self {
        Self {
            answer: None,
            transfer: None,
            in_flight: VecDeque::new(),
            in_flight_bytes: 0,
            acknowledged: 0,
            window: MIN_WINDOW,
            min_round_trip: Duration::MAX,
        }
    }

    pub(super) fn start(&mut self, id: u64, offset: u64, bytes: Option<&Arc<[u8]>>) {
        self.answer = Some(Chunk { id, total: bytes.map(|bytes| bytes.len() as u64), ..Chunk::default() });
        self.transfer = bytes.filter(|bytes| offset < bytes.len() as u64).map(|bytes| Transfer {
            id,
            bytes: Arc::clone(bytes),
            offset: offset as usize,
        });
    }

    pub(super) fn acknowledge(&mut self, now: Duration, received: u64) -> Result<(), DecodeError> {
        while self.acknowledged < received {
            let Some((sent, length)) = self.in_flight.pop_front() else {
                return Err(DecodeError::Unexpected("an acknowledgement of a chunk that was never sent"));
            };
            self.acknowledged += 1;
            self.in_flight_bytes -= length;
            let round_trip = now.saturating_sub(sent);
            self.min_round_trip = self.min_round_trip.min(round_trip);
            self.window = if round_trip - self.min_round_trip <= TARGET_DELAY.max(self.min_round_trip) {
                (self.window + length / 2).min(MAX_WINDOW)
            } else {
                self.window.saturating_sub(length / 2).max(MIN_WINDOW)
            };
        }
        Ok(())
    }

    pub(super) fn can_send(&self) -> bool {
        self.transfer.is_some() && self.in_flight_bytes < self.window
    }

    pub(super) fn next_chunk(&mut self, now: Duration) -> Option<Chunk> {
        if !self.can_send() {
            return None;
        }
        let transfer = self.transfer.as_mut()?;
        let rest = &transfer.bytes[transfer.offset..];
        let length = rest.len().min(MAX_CHUNK).min(self.window / CHUNKS_PER_WINDOW);
        let chunk = Chunk {
            id: transfer.id,
            total: Some(transfer.bytes.len() as u64),
            offset: transfer.offset as u64,
            bytes: rest[..length].to_vec(),
        };
        transfer.offset += length;
        self.transfer.take_if(|transfer| transfer.offset == transfer.bytes.len());
        self.in_flight.push_back((now, length));
        self.in_flight_bytes += length;
        Some(chunk)
    }
}
