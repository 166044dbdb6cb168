//! Points, and the two exact questions asked about them.
//!
//! The error bounds and the exact fallback are from Shewchuk, "Adaptive Precision Floating-Point Arithmetic
//! and Fast Robust Geometric Predicates". The first, inexact stage is written out here so that it inlines.

use std::ops::Index;

pub(crate) type Xy = [f64; 2];

/// Input is scaled so that its largest coordinate has this exponent, and anything below `SMALLEST` is zero.
/// Products of four differences then neither overflow nor underflow, which keeps the predicates exact.
pub(crate) const EXPONENT: i32 = 200;
const SMALLEST: f64 = power_of_two(-130);
const ORIENT_ERROR: f64 = 2.0 * f64::EPSILON;
const CIRCLE_ERROR: f64 = 6.0 * f64::EPSILON;

pub(crate) const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

fn exponent(value: f64) -> i32 {
    (value.to_bits() >> 52 & 0x7ff) as i32 - 1023
}

#[inline]
fn flush(value: f64) -> f64 {
    if value.abs() < SMALLEST { 0.0 } else { value }
}

/// Up to this size, products of four differences of scaled `values` are whole numbers of their grid's unit.
#[inline]
fn unrounded_below(values: &[f64]) -> f64 {
    // Adding this gives all values one exponent, so their lowest bits line up. The enclosing triangle fits too.
    const SHIFT: f64 = 1.5 * power_of_two(EXPONENT + 8);
    let mut bits = 1 << 51;
    let mut lost = 0;
    for &value in values {
        let shifted = value + SHIFT;
        bits |= shifted.to_bits();
        lost |= (shifted - SHIFT - value).to_bits();
    }
    let unit = EXPONENT + 8 - 52 + bits.trailing_zeros() as i32;
    if lost == 0 { power_of_two(4 * unit + 52) } else { 0.0 }
}

/// A box along the axes, its border included.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bounds {
    pub low: Xy,
    pub high: Xy,
}

impl Bounds {
    #[inline]
    pub(crate) fn at(point: Xy) -> Self {
        Self { low: point, high: point }
    }

    pub(crate) fn of(points: &[Xy]) -> Self {
        points.iter().copied().fold(Self::at(points.first().copied().unwrap_or_default()), Self::with)
    }

    #[inline]
    pub(crate) fn with(self, [x, y]: Xy) -> Self {
        // Cheaper than `f64::min`, which must care about NaN.
        let min = |a, b| if a < b { a } else { b };
        let max = |a, b| if a > b { a } else { b };
        let Self { low, high } = self;
        Self { low: [min(low[0], x), min(low[1], y)], high: [max(high[0], x), max(high[1], y)] }
    }

    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        let along = |axis: usize| (self.low[axis] <= other.high[axis]) & (other.low[axis] <= self.high[axis]);
        along(0) & along(1)
    }
}

/// The vertices, scaled by a power of two.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plane {
    pub points: Vec<Xy>,
    pub scale: f64,
    /// The points lie on so coarse a grid that a circle test of less than this magnitude rounds nothing.
    unrounded_below: f64,
}

impl Index<u32> for Plane {
    type Output = Xy;

    #[inline]
    fn index(&self, vertex: u32) -> &Xy {
        &self.points[vertex as usize]
    }
}

impl Plane {
    /// Returns the bounds of the scaled points.
    pub(crate) fn load(&mut self, vertices: &[Xy]) -> Bounds {
        let Bounds { low, high } = Bounds::of(vertices);
        let largest = exponent(high[0].max(high[1]).max(-low[0].min(low[1])));
        let scale = power_of_two((EXPONENT - largest).min(1000));
        let scaled = |point: Xy| point.map(|value| flush(value * scale));
        self.scale = scale;
        self.points.clear();
        self.points.reserve(vertices.len() + 3);
        self.points.extend(vertices.iter().copied().map(scaled));
        self.unrounded_below = unrounded_below(self.points.as_flattened());
        Bounds { low: scaled(low), high: scaled(high) }
    }

    /// Adds a point that is already scaled.
    #[inline]
    pub(crate) fn push(&mut self, point: Xy) -> u32 {
        let point = point.map(flush);
        self.unrounded_below = self.unrounded_below.min(unrounded_below(&point));
        self.points.push(point);
        self.points.len() as u32 - 1
    }

    /// The lowest corner and the longer side of the bounding box.
    pub(crate) fn bounds(&self) -> (Xy, f64) {
        let Bounds { low, high } = Bounds::of(&self.points);
        (low, (high[0] - low[0]).max(high[1] - low[1]))
    }

    /// Whether `d` is strictly inside the circle through the counter-clockwise `a`, `b` and `c`.
    #[inline(always)]
    pub(crate) fn in_circle(&self, a: u32, b: u32, c: u32, d: u32) -> bool {
        let origin = self[d];
        let [ax, ay] = minus(self[a], origin);
        let [bx, by] = minus(self[b], origin);
        let [cx, cy] = minus(self[c], origin);
        let a2 = ax * ax + ay * ay;
        let b2 = bx * bx + by * by;
        let c2 = cx * cx + cy * cy;
        let determinant = a2 * (bx * cy - cx * by) + b2 * (cx * ay - ax * cy) + c2 * (ax * by - bx * ay);
        // At least Shewchuk's permanent, as |bx cy| + |cx by| is at most (b2 + c2) / 2.
        let magnitude = a2 * (b2 + c2) + b2 * c2;
        // Pixel outlines are full of ties. One branch for both conditions keeps those predictable.
        if (determinant.abs() <= CIRCLE_ERROR * magnitude) & (magnitude >= self.unrounded_below) {
            return self.in_circle_exactly(a, b, c, d);
        }
        determinant > 0.0
    }

    #[cold]
    #[inline(never)]
    fn in_circle_exactly(&self, a: u32, b: u32, c: u32, d: u32) -> bool {
        let a = self[a];
        let b = self[b];
        let c = self[c];
        let d = self[d];
        let other_corners = ([a[0], b[1]], [b[0], a[1]]);
        let is_rectangle = (c, d) == other_corners || (d, c) == other_corners;
        !is_rectangle && robust::incircle(coord(a), coord(b), coord(c), coord(d)) > 0.0
    }
}

/// Twice the area of a triangle, with its exact sign: positive if `c` is left of the way from `a` to `b`.
#[inline(always)]
pub(crate) fn orient(a: Xy, b: Xy, c: Xy) -> f64 {
    let left = (a[0] - c[0]) * (b[1] - c[1]);
    let right = (a[1] - c[1]) * (b[0] - c[0]);
    let determinant = left - right;
    if determinant.abs() >= ORIENT_ERROR * (left + right).abs() {
        determinant
    } else {
        orient_exactly(a[0], a[1], b[0], b[1], c[0], c[1])
    }
}

/// Takes single numbers, which travel in registers: arrays would make every caller store them first.
#[cold]
#[inline(never)]
fn orient_exactly(ax: f64, ay: f64, bx: f64, by: f64, cx: f64, cy: f64) -> f64 {
    robust::orient2d(coord([ax, ay]), coord([bx, by]), coord([cx, cy]))
}

fn coord([x, y]: Xy) -> robust::Coord<f64> {
    robust::Coord { x, y }
}

#[inline]
pub(crate) fn minus(a: Xy, b: Xy) -> Xy {
    [a[0] - b[0], a[1] - b[1]]
}

#[inline]
pub(crate) fn dot(a: Xy, b: Xy) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

#[inline]
pub(crate) fn cross(a: Xy, b: Xy) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}
