//! Commands and reports that the server has not yet acknowledged.

use std::collections::VecDeque;

use crate::wire::{ClientMessage, Request};
use crate::{DecodeError, MAX_COMMAND};

#[derive(Debug, Default)]
pub(super) struct Requests {
    pending: VecDeque<Request>,
    /// The number of the last one acknowledged.
    acknowledged: u64,
    /// How many of the pending ones went out on the latest connection.
    sent: usize,
    /// How many went to a session that ended before it could acknowledge them.
    pub(super) in_doubt: u64,
}

impl Requests {
    pub(super) fn len(&self) -> usize {
        self.pending.len()
    }

    pub(super) fn push(&mut self, request: Request) {
        self.pending.push_back(request);
    }

    pub(super) fn acknowledge(&mut self, last: u64) -> Result<(), DecodeError> {
        let count = last.saturating_sub(self.acknowledged);
        if count > self.sent as u64 {
            return Err(DecodeError::Unexpected("an acknowledgement of a command that was never sent"));
        }
        self.pending.drain(..count as usize);
        self.sent -= count as usize;
        self.acknowledged = self.acknowledged.max(last);
        Ok(())
    }

    /// A new connection, on which the server's count stands at `last`.
    pub(super) fn resume(&mut self, same_session: bool, last: u64) {
        let continues = same_session && last >= self.acknowledged && self.acknowledge(last).is_ok();
        if !continues {
            // Nobody knows whether these took effect, and twice would be worse than never.
            self.in_doubt +=
                self.pending.drain(..self.sent).filter(|request| !request.finished).count() as u64;
            self.acknowledged = last;
        }
        self.sent = 0;
    }

    /// Moves as many unsent requests into `message` as fit.
    pub(super) fn fill(&mut self, message: &mut ClientMessage) {
        let mut bytes = 0;
        let fitting = self.pending.range(self.sent..).take_while(|request| {
            bytes += request.payload.len() + 16;
            bytes <= 2 * MAX_COMMAND
        });
        message.requests.extend(fitting.cloned());
        if !message.requests.is_empty() {
            message.first_request = self.acknowledged.wrapping_add(self.sent as u64 + 1);
            self.sent += message.requests.len();
        }
    }

    pub(super) fn all_sent(&self) -> bool {
        self.sent == self.pending.len()
    }
}
