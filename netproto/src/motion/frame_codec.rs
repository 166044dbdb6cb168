//! Frames as packed motion and, beside it, their ids and spins. A client that knows only motion passes over those.
//!
//! ```text
//! identities = flag[group(id − previous id − 1)*] flag[group(change of spin)]*
//! ```
//!
//! Each `*` is once for each body of the motion. The ids are sent when they have changed.

use super::bits::{BitReader, BitWriter};
use super::codec::{add, quantize, restore, subtract};
use super::{Frame, MotionDecoder, MotionEncoder, MotionFormat};
use crate::DecodeError;

/// The last ids and spins, which both ends hold bit for bit.
#[derive(Clone, Debug, Default)]
struct Baseline {
    ids: Vec<u32>,
    spins: Vec<[i32; 3]>,
}

/// A copy codes the next frame against the same baseline, which is how frames are sent as datagrams.
#[derive(Clone, Debug)]
pub(crate) struct FrameEncoder {
    motion: MotionEncoder,
    spin_step: f32,
    base: Baseline,
}

impl FrameEncoder {
    pub(crate) fn new(format: MotionFormat) -> Self {
        Self {
            motion: MotionEncoder::new(format),
            spin_step: format.velocity_step,
            base: Baseline::default(),
        }
    }

    /// The packed motion, and the packed identities unless they are only indices without spin.
    pub(crate) fn encode(&mut self, frame: &Frame) -> (Vec<u8>, Option<Vec<u8>>) {
        let mut motion = Vec::new();
        self.motion.encode(&frame.motion, &mut motion);
        if frame.is_indexed() && frame.spins.iter().all(|spin| *spin == [0.0; 3]) {
            return (motion, None);
        }

        let mut identities = Vec::new();
        let mut bits = BitWriter::new(&mut identities);
        if bits.flag(frame.ids != self.base.ids) {
            let mut next = 0;
            for &id in &frame.ids {
                bits.group([(id - next) as i32]);
                next = id.wrapping_add(1);
            }
            self.base.ids.clone_from(&frame.ids);
            self.base.spins.resize(frame.ids.len(), [0; 3]);
        }
        for (old, spin) in self.base.spins.iter_mut().zip(&frame.spins) {
            let new = spin.map(|number| quantize(number, self.spin_step));
            if bits.flag(new != *old) {
                bits.group(subtract(new, *old));
                *old = new;
            }
        }
        bits.finish();
        (motion, Some(identities))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct FrameDecoder {
    motion: MotionDecoder,
    spin_step: f32,
    base: Baseline,
}

impl FrameDecoder {
    pub(crate) fn new(format: MotionFormat) -> Self {
        Self {
            motion: MotionDecoder::new(format),
            spin_step: format.velocity_step,
            base: Baseline::default(),
        }
    }

    /// After an error neither the decoder nor `frame` may be used.
    pub(crate) fn decode(
        &mut self,
        motion: &[u8],
        identities: Option<&[u8]>,
        frame: &mut Frame,
    ) -> Result<(), DecodeError> {
        self.motion.decode(motion, &mut frame.motion)?;
        let Some(identities) = identities else {
            frame.identify_by_index();
            return Ok(());
        };
        self.read(BitReader::new(identities), frame.motion.bodies.len())?;
        frame.ids.clone_from(&self.base.ids);
        frame.spins.clear();
        frame
            .spins
            .extend(self.base.spins.iter().map(|spin| spin.map(|steps| restore(steps, self.spin_step))));
        Ok(())
    }

    fn read(&mut self, mut bits: BitReader<'_>, count: usize) -> Result<(), DecodeError> {
        let base = &mut self.base;
        if bits.flag()? {
            base.ids.clear();
            let mut next = 0;
            for _ in 0..count {
                let [gap] = bits.group()?;
                let id = next + u64::from(gap as u32);
                base.ids.push(id.try_into().map_err(|_| DecodeError::malformed("a body's id is too large"))?);
                next = id + 1;
            }
            base.spins.resize(count, [0; 3]);
        }
        if base.ids.len() != count {
            return Err(DecodeError::malformed("the frame has not one id for each body"));
        }
        for spin in &mut base.spins {
            if bits.flag()? {
                *spin = add(*spin, bits.group()?);
            }
        }
        bits.finish()
    }
}
