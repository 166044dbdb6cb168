//! Records a match from what a client is shown. It has no commands, so it can be watched but not checked.

use wwm_netproto::{Effect, Motion, MotionEncoder};

use super::{MAX_TICKS, TICKS_PER_FRAME, motion_format};
use crate::messages::TickEffects;
use crate::{PreparedStage, RecordedMatch, State};

#[derive(Debug)]
pub(crate) struct Observer {
    recorded: RecordedMatch,
    encoder: MotionEncoder,
}

impl Observer {
    pub(crate) fn new(first: &State) -> Self {
        let recorded = RecordedMatch { first: Some(first.clone()), ..RecordedMatch::default() };
        Self { recorded, encoder: MotionEncoder::new(motion_format()) }
    }

    /// Frames that were missed, as in a hidden tab, repeat this one.
    pub(crate) fn see_motion(&mut self, motion: &Motion) {
        self.recorded.ticks = self.recorded.ticks.max(motion.tick).min(MAX_TICKS);
        while self.recorded.motion.len() as u32 <= self.recorded.ticks / TICKS_PER_FRAME {
            let mut shown = motion.clone();
            shown.tick = self.recorded.motion.len() as u32 * TICKS_PER_FRAME;
            // Frames fall between ticks, and the balls would jitter by the difference.
            let early = crate::seconds((motion.tick - shown.tick.min(motion.tick)).min(TICKS_PER_FRAME));
            for body in &mut shown.bodies {
                body.position = [0, 1, 2].map(|axis| body.position[axis] - body.velocity[axis] * early);
            }
            let mut frame = Vec::new();
            self.encoder.encode(&shown, &mut frame);
            self.recorded.motion.push(frame);
        }
    }

    pub(crate) fn see_effect(&mut self, effect: Effect) {
        let tick = self.recorded.ticks;
        match self.recorded.moments.last_mut() {
            _ if tick >= MAX_TICKS => {}
            Some(last) if last.tick == tick => last.effects.push(effect),
            _ => self.recorded.moments.push(TickEffects { tick, effects: vec![effect] }),
        }
    }

    pub(crate) fn recording(&self, prepared: &PreparedStage, last: &State) -> Option<RecordedMatch> {
        let stage = prepared.stage().to_json().into_bytes();
        let recorded = RecordedMatch { stage, last: Some(last.clone()), ..self.recorded.clone() };
        (prepared.identity == last.stage && recorded.check().is_ok()).then_some(recorded)
    }
}
