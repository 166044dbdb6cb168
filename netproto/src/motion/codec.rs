//! Frames coded against the one before.
//!
//! ```text
//! frame  = flag[group(change of tick step)] flag[group(body count, value count)] body* flag[value*]
//! body   = flag[group(change of velocity) group(position − prediction) flag[2 bits, 3 components]]
//! value  = flag[group(change)]
//! ```
//!
//! `flag[x]` is one bit, followed by x if it is set. The first frame is coded against an empty one.

use std::array::from_fn;

use super::bits::{BitReader, BitWriter};
use super::rotation::PackedRotation;
use super::{Body, Motion, MotionFormat};
use crate::DecodeError;

/// The most bodies in a frame.
pub const MAX_BODIES: usize = 4096;
/// The most single values in a frame.
pub const MAX_VALUES: usize = 16384;

#[derive(Clone, Copy, Debug, PartialEq)]
struct PackedBody {
    position: [i32; 3],
    velocity: [i32; 3],
    rotation: PackedRotation,
}

/// The last frame, which both ends hold bit for bit.
#[derive(Clone, Debug)]
struct Baseline {
    format: MotionFormat,
    tick: u32,
    tick_step: i32,
    bodies: Vec<PackedBody>,
    values: Vec<i32>,
}

impl Baseline {
    fn new(format: MotionFormat) -> Self {
        assert!(format.is_valid(), "invalid {format:?}");
        Self { format, tick: 0, tick_step: 0, bodies: Vec::new(), values: Vec::new() }
    }

    fn resize(&mut self, bodies: usize, values: usize) {
        let rotation = PackedRotation::identity(self.format.rotation_bits);
        self.bodies.resize(bodies, PackedBody { position: [0; 3], velocity: [0; 3], rotation });
        self.values.resize(values, 0);
    }

    /// Position steps travelled since the last frame, for each unit of the sum of two packed velocities.
    fn travel(&self) -> f64 {
        let MotionFormat { tick_rate, position_step, velocity_step, .. } = self.format;
        let seconds = (f64::from(self.tick_step) / f64::from(tick_rate)).clamp(0.0, 1.0);
        0.5 * seconds * f64::from(velocity_step) / f64::from(position_step)
    }
}

/// The trapezoid rule, which is exact under constant acceleration. Basic IEEE operations only, so that
/// every platform predicts the same.
fn predict(old: &PackedBody, velocity: [i32; 3], travel: f64) -> [i32; 3] {
    let moved = from_fn(|i| ((f64::from(old.velocity[i]) + f64::from(velocity[i])) * travel) as i32);
    add(old.position, moved)
}

pub(super) fn add(a: [i32; 3], b: [i32; 3]) -> [i32; 3] {
    from_fn(|i| a[i].wrapping_add(b[i]))
}

pub(super) fn subtract(a: [i32; 3], b: [i32; 3]) -> [i32; 3] {
    from_fn(|i| a[i].wrapping_sub(b[i]))
}

pub(super) fn quantize(number: f32, step: f32) -> i32 {
    (f64::from(number) / f64::from(step)).round() as i32
}

pub(super) fn restore(steps: i32, step: f32) -> f32 {
    (f64::from(steps) * f64::from(step)) as f32
}

pub(crate) fn assert_within_limits(motion: &Motion) {
    assert!(motion.bodies.len() <= MAX_BODIES, "a motion frame has at most {MAX_BODIES} bodies");
    assert!(motion.values.len() <= MAX_VALUES, "a motion frame has at most {MAX_VALUES} values");
}

/// Packs frames for one [`MotionDecoder`], which must get every one of them in order.
#[derive(Clone, Debug)]
pub struct MotionEncoder(Baseline);

impl MotionEncoder {
    /// An encoder whose first frame stands alone.
    ///
    /// # Panics
    /// Unless [`MotionFormat::is_valid`].
    pub fn new(format: MotionFormat) -> Self {
        Self(Baseline::new(format))
    }

    /// Appends one frame to `out`.
    ///
    /// # Panics
    /// Beyond [`MAX_BODIES`] or [`MAX_VALUES`].
    pub fn encode(&mut self, motion: &Motion, out: &mut Vec<u8>) {
        assert_within_limits(motion);
        let base = &mut self.0;
        let format = base.format;
        let mut bits = BitWriter::new(out);

        let tick_step = motion.tick.wrapping_sub(base.tick) as i32;
        if bits.flag(tick_step != base.tick_step) {
            bits.group([tick_step.wrapping_sub(base.tick_step)]);
        }
        base.tick = motion.tick;
        base.tick_step = tick_step;
        let bodies = motion.bodies.len();
        let values = motion.values.len();
        if bits.flag((bodies, values) != (base.bodies.len(), base.values.len())) {
            bits.group([bodies as i32, values as i32]);
            base.resize(bodies, values);
        }

        let travel = base.travel();
        for (old, body) in base.bodies.iter_mut().zip(&motion.bodies) {
            let new = PackedBody {
                position: body.position.map(|number| quantize(number, format.position_step)),
                velocity: body.velocity.map(|number| quantize(number, format.velocity_step)),
                rotation: PackedRotation::pack(body.rotation, format.rotation_bits),
            };
            if bits.flag(new != *old) {
                bits.group(subtract(new.velocity, old.velocity));
                bits.group(subtract(new.position, predict(old, new.velocity, travel)));
                if bits.flag(new.rotation != old.rotation) {
                    bits.bits(new.rotation.largest, 2);
                    for code in new.rotation.others {
                        bits.bits(code, format.rotation_bits);
                    }
                }
                *old = new;
            }
        }

        let values = motion.values.iter().map(|&value| quantize(value, format.value_step));
        if bits.flag(!values.clone().eq(base.values.iter().copied())) {
            for (old, new) in base.values.iter_mut().zip(values) {
                if bits.flag(new != *old) {
                    bits.group([new.wrapping_sub(*old)]);
                    *old = new;
                }
            }
        }
        bits.finish();
    }
}

/// Unpacks the frames of one [`MotionEncoder`].
#[derive(Clone, Debug)]
pub struct MotionDecoder(Baseline);

impl MotionDecoder {
    /// A decoder for an encoder of the same format.
    ///
    /// # Panics
    /// Unless [`MotionFormat::is_valid`].
    pub fn new(format: MotionFormat) -> Self {
        Self(Baseline::new(format))
    }

    /// Reads the next frame into `motion`.
    ///
    /// # Errors
    /// If the frame is malformed or too large. `motion` is then as it was, but both ends must start anew.
    pub fn decode(&mut self, bytes: &[u8], motion: &mut Motion) -> Result<(), DecodeError> {
        self.read(BitReader::new(bytes))?;
        let Baseline { format, tick, bodies, values, .. } = &self.0;
        motion.tick = *tick;
        motion.bodies.clear();
        motion.bodies.extend(bodies.iter().map(|body| Body {
            position: body.position.map(|steps| restore(steps, format.position_step)),
            velocity: body.velocity.map(|steps| restore(steps, format.velocity_step)),
            rotation: body.rotation.unpack(format.rotation_bits),
        }));
        motion.values.clear();
        motion.values.extend(values.iter().map(|&steps| restore(steps, format.value_step)));
        Ok(())
    }

    fn read(&mut self, mut bits: BitReader<'_>) -> Result<(), DecodeError> {
        let base = &mut self.0;
        if bits.flag()? {
            base.tick_step = base.tick_step.wrapping_add(bits.group::<1>()?[0]);
        }
        base.tick = base.tick.wrapping_add_signed(base.tick_step);
        if bits.flag()? {
            let [bodies, values] = bits.group()?.map(|count| count as usize);
            if bodies > MAX_BODIES {
                return Err(DecodeError::TooLarge { what: "bodies in a frame", limit: MAX_BODIES });
            }
            if values > MAX_VALUES {
                return Err(DecodeError::TooLarge { what: "values in a frame", limit: MAX_VALUES });
            }
            base.resize(bodies, values);
        }

        let travel = base.travel();
        for body in &mut base.bodies {
            if bits.flag()? {
                let velocity = add(body.velocity, bits.group()?);
                body.position = add(predict(body, velocity, travel), bits.group()?);
                body.velocity = velocity;
                if bits.flag()? {
                    body.rotation.largest = bits.bits(2)?;
                    for code in &mut body.rotation.others {
                        *code = bits.bits(base.format.rotation_bits)?;
                    }
                }
            }
        }
        if bits.flag()? {
            for value in &mut base.values {
                if bits.flag()? {
                    *value = value.wrapping_add(bits.group::<1>()?[0]);
                }
            }
        }
        bits.finish()
    }
}
