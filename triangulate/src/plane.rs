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
    /// Every coordinate is a multiple of two to this power.
    grain: i32,
}

impl Index<u32> for Plane {
    type Output = Xy;

    #[inline]
    fn index(&self, vertex: u32) -> &Xy {
        &self.points[vertex as usize]
    }
}

impl Plane {
    pub(crate) fn load(&mut self, vertices: &[Xy]) {
        let largest = vertices.iter().map(|&[x, y]| exponent(x).max(exponent(y))).max().unwrap_or(0);
        self.scale = power_of_two((EXPONENT - largest).min(1000));
        self.grain = EXPONENT;
        self.points.clear();
        self.points.reserve(vertices.len() + 3);
        for &[x, y] in vertices {
            self.push([x * self.scale, y * self.scale]);
        }
    }

    /// Adds a point that is already scaled.
    #[inline]
    pub(crate) fn push(&mut self, point: Xy) -> u32 {
        let mut admit = |value: f64| {
            if value.abs() < SMALLEST {
                return 0.0;
            }
            let lowest_bit = (value.to_bits() | 1 << 52).trailing_zeros() as i32;
            self.grain = self.grain.min(exponent(value) - 52 + lowest_bit);
            value
        };
        let point = [admit(point[0]), admit(point[1])];
        self.points.push(point);
        self.points.len() as u32 - 1
    }

    /// The lowest corner and the longer side of the bounding box.
    pub(crate) fn bounds(&self) -> (Xy, f64) {
        let first = self.points.first().copied().unwrap_or_default();
        let Bounds { low, high } = self.points.iter().copied().fold(Bounds::at(first), Bounds::with);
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
        if determinant.abs() > CIRCLE_ERROR * magnitude {
            return determinant > 0.0;
        }
        self.in_circle_exactly([a, b, c, d], determinant, magnitude)
    }

    #[inline(never)]
    fn in_circle_exactly(&self, [a, b, c, d]: [u32; 4], determinant: f64, magnitude: f64) -> bool {
        // Pixel outlines are full of ties, but on so coarse a grid nothing was rounded.
        if magnitude < power_of_two(4 * self.grain + 52) {
            return determinant > 0.0;
        }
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
        orient_exactly(a, b, c)
    }
}

#[cold]
#[inline(never)]
fn orient_exactly(a: Xy, b: Xy, c: Xy) -> f64 {
    robust::orient2d(coord(a), coord(b), coord(c))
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
