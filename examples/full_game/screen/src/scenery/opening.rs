//! The opening's timetable, in shares of its length.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use glam::{Mat4, Vec3};

use super::cameras::Extent;

/// The length that the opening is paced for.
pub(crate) const OPENING_SECONDS: f32 = 7.0;

pub(super) const LYING_DOWN: Range<f32> = 0.1..0.33;
pub(super) const ISLANDS: Range<f32> = 0.33..0.58;
pub(super) const SHEET_LEAVES: Range<f32> = 0.48..0.66;
pub(super) const BRIDGES: Range<f32> = 0.52..0.7;
pub(super) const ITEMS: Range<f32> = 0.6..0.78;
pub(super) const DIVE: Range<f32> = 0.62..0.9;
const BALL: Range<f32> = 0.78..1.0;

/// What [`Ball::formed`](super::Ball::formed) should be at this point of the opening.
pub(crate) fn ball_formed(opening: f32) -> f32 {
    share(opening, BALL)
}

/// How much of a phase has passed, from 0 to 1.
pub(super) fn share(progress: f32, phase: Range<f32>) -> f32 {
    ((progress - phase.start) / (phase.end - phase.start)).clamp(0.0, 1.0)
}

/// The same for one of many things that take turns; `turn` runs from 0 for the first to 1 for the last.
pub(super) fn staggered(progress: f32, phase: Range<f32>, turn: f32) -> f32 {
    share(share(progress, phase), turn * 0.5..turn * 0.5 + 0.5)
}

pub(super) fn ease(t: f32) -> f32 {
    t * t * (3.0 - 2.0 * t)
}

/// Goes a little past 1 before it settles there.
pub(super) fn overshoot(t: f32) -> f32 {
    t * (1.0 + (1.0 - t) * (1.0 + 2.0 * (1.0 - t)) * 1.3)
}

/// The height at which the page lies before the islands leave it.
pub(super) fn sheet_level(extent: &Extent) -> f32 {
    extent.low.y - 7.0
}

/// Places the page, a level sheet around the origin. It is hinged at its bottom edge, and at last sinks away.
pub(super) fn sheet_transform(extent: &Extent, progress: f32) -> Mat4 {
    let half = extent.page / 2.0;
    let sunk = 6.0 * share(progress, SHEET_LEAVES).powi(2);
    Mat4::from_translation(Vec3::new(half.x, sheet_level(extent) - sunk, extent.page.y))
        * Mat4::from_rotation_x(FRAC_PI_2 * (1.0 - ease(share(progress, LYING_DOWN))))
        * Mat4::from_translation(Vec3::NEG_Z * half.y)
}
