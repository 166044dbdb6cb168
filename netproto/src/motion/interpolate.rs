//! What lies between two frames.

use std::array::from_fn;

use super::rotation::slerp;
use super::vector::{difference, length, lerp};
use super::{Body, Frame, Motion};

/// Blends two frames, as a [`MotionBuffer`](crate::MotionBuffer) does. For frames that are all at hand, as in a replay.
///
/// Positions follow the cubic through both frames' velocities. A body that moved further than its speed explains has
/// been teleported, and stays where it was until the later frame.
///
/// ```
/// # use wwm_netproto::{Interpolator, Motion};
/// let earlier = Motion { tick: 10, values: vec![0.0], ..Motion::default() };
/// let later = Motion { tick: 14, values: vec![8.0], ..Motion::default() };
/// let mut shown = Motion::default();
/// Interpolator::new(60.0).blend(&earlier, &later, 11.5, &mut shown);
/// assert_eq!((shown.tick, shown.values[0]), (11, 3.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interpolator {
    tick_rate: f32,
    teleport_distance: f32,
}

impl Interpolator {
    /// An interpolator for frames whose ticks count at `tick_rate` a second.
    pub const fn new(tick_rate: f32) -> Self {
        Self { tick_rate, teleport_distance: 2.0 }
    }

    /// Sets how far beyond its speed a body must move between frames to count as teleported. Default: 2.
    #[must_use]
    pub const fn with_teleport_distance(self, teleport_distance: f32) -> Self {
        Self { teleport_distance, ..self }
    }

    /// Writes the motion at `tick` into `out`, reusing its memory. Outside the two frames, that is the nearer one.
    pub fn blend(&self, from: &Motion, to: &Motion, tick: f64, out: &mut Motion) {
        let Some(span) = self.span(from, to, tick, to.bodies.len() < from.bodies.len()) else {
            return out.clone_from(to);
        };
        out.clone_from(from);
        span.blend_values(out, to);
        for (body, next) in out.bodies.iter_mut().zip(&to.bodies) {
            span.blend_body(body, next);
        }
    }

    /// As [`blend`](Self::blend), matching bodies by their ids. A body comes and goes at the later frame.
    pub fn blend_frames(&self, from: &Frame, to: &Frame, tick: f64, out: &mut Frame) {
        let may_have_shifted = to.ids.len() < from.ids.len() && from.is_indexed() && to.is_indexed();
        let Some(span) = self.span(&from.motion, &to.motion, tick, may_have_shifted) else {
            return out.clone_from(to);
        };
        out.clone_from(from);
        span.blend_values(&mut out.motion, &to.motion);
        for (index, id) in from.ids.iter().enumerate() {
            if let Ok(next) = to.ids.binary_search(id) {
                span.blend_body(&mut out.motion.bodies[index], &to.motion.bodies[next]);
                out.spins[index] = lerp(from.spins[index], to.spins[next], span.share);
            }
        }
    }

    /// `None` from the later frame on.
    fn span(&self, from: &Motion, to: &Motion, tick: f64, may_have_shifted: bool) -> Option<Span> {
        if tick >= f64::from(to.tick) || to.tick <= from.tick {
            return None;
        }
        let elapsed = (tick - f64::from(from.tick)).max(0.0);
        let ticks = f64::from(to.tick - from.tick);
        Some(Span {
            tick: from.tick + elapsed as u32,
            share: (elapsed / ticks) as f32,
            seconds: ticks as f32 / self.tick_rate,
            teleport_distance: (!may_have_shifted).then_some(self.teleport_distance),
        })
    }
}

/// A moment between two frames.
struct Span {
    tick: u32,
    share: f32,
    /// The time from one frame to the other.
    seconds: f32,
    /// `None` if an index may name another body in the later frame. Then only speed can explain a movement.
    teleport_distance: Option<f32>,
}

impl Span {
    fn blend_values(&self, out: &mut Motion, to: &Motion) {
        out.tick = self.tick;
        for (value, next) in out.values.iter_mut().zip(&to.values) {
            *value += (next - *value) * self.share;
        }
    }

    fn blend_body(&self, body: &mut Body, to: &Body) {
        let Self { share: t, seconds, .. } = *self;
        let step = difference(to.position, body.position);
        let reach = length(body.velocity).max(length(to.velocity)) * seconds;
        if length(step) > reach + self.teleport_distance.unwrap_or(reach) {
            return;
        }
        // Cubic Hermite weights.
        let along = t * t * (3.0 - 2.0 * t);
        let leaving = seconds * t * (1.0 - t) * (1.0 - t);
        let arriving = seconds * t * t * (t - 1.0);
        *body = Body {
            position: from_fn(|i| {
                body.position[i] + along * step[i] + leaving * body.velocity[i] + arriving * to.velocity[i]
            }),
            velocity: lerp(body.velocity, to.velocity, t),
            rotation: slerp(body.rotation, to.rotation, t),
        };
    }
}
