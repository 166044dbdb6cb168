//! The parts of a recording that grow with every tick, kept as they are stored, in a quarter of the memory.

use wwm_netproto::prost::Message;
use wwm_netproto::prost::encoding::{bytes, message};

use super::{COMMANDS, EFFECTS, MOTION};
use crate::messages::TickEffects;
use crate::{Command, RecordedMatch};

/// Repeated fields of a [`RecordedMatch`], in the order in which they came.
#[derive(Debug, Default)]
pub(super) struct Log(Vec<u8>);

impl Log {
    pub(super) fn push_command(&mut self, command: &Command) {
        message::encode(COMMANDS, command, &mut self.0);
    }

    pub(super) fn push_effects(&mut self, effects: &TickEffects) {
        message::encode(EFFECTS, effects, &mut self.0);
    }

    pub(super) fn push_frame(&mut self, frame: &Vec<u8>) {
        bytes::encode(MOTION, frame, &mut self.0);
    }

    pub(super) fn append_to(&self, recorded: &mut RecordedMatch) {
        recorded.merge(self.0.as_slice()).expect("the log holds only what prost has written");
    }
}
