//! What lies between two frames.

use std::array::from_fn;

use super::rotation::slerp;
use super::{Body, Motion};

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
        if tick >= f64::from(to.tick) || to.tick <= from.tick {
            return out.clone_from(to);
        }
        out.clone_from(from);
        let elapsed = (tick - f64::from(from.tick)).max(0.0);
        let ticks = f64::from(to.tick - from.tick);
        let share = (elapsed / ticks) as f32;
        let seconds = ticks as f32 / self.tick_rate;
        out.tick = from.tick + elapsed as u32;

        // After a removal an index may name another body, so only movement that speed explains is blended.
        let is_removal = to.bodies.len() < from.bodies.len();
        for (body, next) in out.bodies.iter_mut().zip(&to.bodies) {
            let reach = length(body.velocity).max(length(next.velocity)) * seconds;
            let tolerance = if is_removal { reach } else { self.teleport_distance };
            if length(from_fn(|i| next.position[i] - body.position[i])) <= reach + tolerance {
                *body = blend_body(body, next, share, seconds);
            }
        }
        for (value, next) in out.values.iter_mut().zip(&to.values) {
            *value += (next - *value) * share;
        }
    }
}

fn length(vector: [f32; 3]) -> f32 {
    vector.iter().map(|part| part * part).sum::<f32>().sqrt()
}

fn blend_body(from: &Body, to: &Body, t: f32, seconds: f32) -> Body {
    let step: [f32; 3] = from_fn(|i| to.position[i] - from.position[i]);
    // Cubic Hermite weights.
    let along = t * t * (3.0 - 2.0 * t);
    let leaving = seconds * t * (1.0 - t) * (1.0 - t);
    let arriving = seconds * t * t * (t - 1.0);
    Body {
        position: from_fn(|i| {
            from.position[i] + along * step[i] + leaving * from.velocity[i] + arriving * to.velocity[i]
        }),
        velocity: from_fn(|i| from.velocity[i] + (to.velocity[i] - from.velocity[i]) * t),
        rotation: slerp(from.rotation, to.rotation, t),
    }
}
