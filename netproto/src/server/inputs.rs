//! A client's stamped inputs, until the game reaches their tick.

use std::collections::VecDeque;

use crate::wire::{InputAck, Inputs, MAX_WAITING_INPUTS};
use crate::{DecodeError, MAX_INPUT};

#[derive(Debug, Default)]
pub(super) struct InputQueue {
    /// In the order of their ticks.
    waiting: VecDeque<(u32, Vec<u8>)>,
    /// `None` until the client has sent any.
    pub(super) ack: Option<InputAck>,
}

impl InputQueue {
    /// Takes the changes that are new. After an error nothing has changed.
    pub(super) fn receive(&mut self, inputs: Inputs) -> Result<(), DecodeError> {
        if inputs.changes.len() > MAX_WAITING_INPUTS {
            return Err(DecodeError::TooLarge { what: "inputs in a message", limit: MAX_WAITING_INPUTS });
        }
        let Some(before) = inputs.newest.checked_sub(inputs.changes.len() as u64) else {
            return Err(DecodeError::malformed("an input has a number below one"));
        };
        let known = self.ack.map_or(0, |ack| ack.newest).saturating_sub(before);
        let known = usize::try_from(known).unwrap_or(usize::MAX);
        for change in inputs.changes.iter().skip(known) {
            if change.payload.len() > MAX_INPUT {
                return Err(DecodeError::TooLarge { what: "bytes in an input", limit: MAX_INPUT });
            }
        }

        let ack = self.ack.get_or_insert_default();
        ack.newest = ack.newest.max(inputs.newest);
        ack.stamped_at = ack.stamped_at.max(inputs.stamped_at);
        for change in inputs.changes.into_iter().skip(known) {
            // The client's clock has gone back, or a new timeline has begun: what it planned for later is void.
            while self.waiting.pop_back_if(|(tick, _)| *tick > change.tick).is_some() {}
            if self.waiting.len() == MAX_WAITING_INPUTS {
                self.waiting.pop_front();
            }
            self.waiting.push_back((change.tick, change.payload));
        }
        Ok(())
    }

    pub(super) fn clear(&mut self) {
        self.waiting.clear();
    }

    pub(super) fn pop_due(&mut self, tick: u32) -> Option<Vec<u8>> {
        self.waiting.pop_front_if(|(due, _)| *due <= tick).map(|(_, payload)| payload)
    }
}
