//! Segments and rings in the plane of the page.

use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Segment {
    pub(crate) a: Vec2,
    pub(crate) b: Vec2,
}

impl Segment {
    pub(crate) fn length(self) -> f32 {
        self.a.distance(self.b)
    }

    /// Divides rather than multiplying by a reciprocal, so that a level or upright direction is exact.
    pub(crate) fn direction(self) -> Vec2 {
        (self.b - self.a) / self.length().max(f32::MIN_POSITIVE)
    }

    pub(crate) fn middle(self) -> Vec2 {
        (self.a + self.b) / 2.0
    }

    pub(crate) fn bounds(self) -> Bounds {
        Bounds { min: self.a.min(self.b), max: self.a.max(self.b) }
    }

    pub(crate) fn nearest(self, point: Vec2) -> Vec2 {
        let span = self.b - self.a;
        self.a + span * ((point - self.a).dot(span) / span.length_squared().max(1e-12)).clamp(0.0, 1.0)
    }

    pub(crate) fn distance(self, point: Vec2) -> f32 {
        self.nearest(point).distance(point)
    }

    /// Whether the two cross or touch.
    pub(crate) fn meets(self, other: Segment) -> bool {
        let straddles = |line: Segment, ends: Segment| {
            let side = |p: Vec2| (line.b - line.a).as_dvec2().perp_dot((p - line.a).as_dvec2());
            side(ends.a) * side(ends.b) <= 0.0
        };
        self.bounds().overlaps(other.bounds()) && straddles(self, other) && straddles(other, self)
    }

    /// The share of this segment's length at which it crosses `other`.
    pub(crate) fn share_at(self, other: Segment) -> Option<f32> {
        let span = other.b - other.a;
        let share = (other.a - self.a).perp_dot(span) / (self.b - self.a).perp_dot(span);
        (self.meets(other) && share.is_finite()).then_some(share)
    }

    /// Whether any of the segment lies in a convex polygon.
    pub(crate) fn enters(self, polygon: &[Vec2]) -> bool {
        edges(polygon).any(|edge| edge.meets(self)) || encloses(polygon, self.a)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
}

impl Bounds {
    pub(crate) fn of(points: &[Vec2]) -> Self {
        let empty = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
        points.iter().fold(empty, |bounds, &p| Self { min: bounds.min.min(p), max: bounds.max.max(p) })
    }

    pub(crate) fn grown(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub(crate) fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub(crate) fn centre(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    pub(crate) fn overlaps(self, other: Bounds) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }
}

impl Bounds {
    pub(crate) fn around(centre: Vec2, size: Vec2) -> Self {
        Self { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    pub(crate) fn contains(self, point: Vec2) -> bool {
        (self.min.cmple(point) & point.cmple(self.max)).all()
    }

    pub(crate) fn union(self, other: Bounds) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Zero for a point inside.
    pub(crate) fn distance(self, point: Vec2) -> f32 {
        (self.min - point).max(point - self.max).max(Vec2::ZERO).length()
    }

    /// Clockwise on a page, from the top left.
    pub(crate) fn corners(self) -> [Vec2; 4] {
        [self.min, self.min.with_x(self.max.x), self.max, self.min.with_y(self.max.y)]
    }
}

/// All points within `radius` of a rectangle: a disc, a rectangle, or one with round corners.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    pub(crate) core: Bounds,
    pub(crate) radius: f32,
}

impl Footprint {
    pub(crate) fn grown(self, by: f32) -> Self {
        Self { radius: self.radius + by, ..self }
    }

    pub(crate) fn bounds(self) -> Bounds {
        self.core.grown(self.radius)
    }

    /// At most zero for a point inside.
    pub(crate) fn distance(self, point: Vec2) -> f32 {
        self.core.distance(point) - self.radius
    }
}

/// The edges of a ring, the closing one last.
pub(crate) fn edges(ring: &[Vec2]) -> impl Iterator<Item = Segment> + Clone {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&a, &b)| Segment { a, b })
}

/// The segments of a polyline.
pub(crate) fn segments(line: &[Vec2]) -> impl Iterator<Item = Segment> + Clone {
    line.windows(2).map(|pair| Segment { a: pair[0], b: pair[1] })
}

/// Positive if the inside lies to the side of each edge's `perp`: clockwise on a page, where y is down.
pub(crate) fn signed_area(ring: &[Vec2]) -> f32 {
    (edges(ring).map(|edge| edge.a.as_dvec2().perp_dot(edge.b.as_dvec2())).sum::<f64>() / 2.0) as f32
}

/// Where an edge crosses the row `y`; its lower end does not count.
pub(crate) fn crossing(Segment { a, b }: Segment, y: f32) -> Option<f32> {
    ((a.y > y) != (b.y > y)).then(|| a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x))
}

pub(crate) fn encloses(ring: &[Vec2], point: Vec2) -> bool {
    edges(ring).filter_map(|edge| crossing(edge, point.y)).filter(|&x| x > point.x).count() % 2 == 1
}

/// Calls `span(row, left, right)` for the inside of `edges` on each of `rows` rows,
/// which lie at `top`, `top + step` and so on.
pub(crate) fn scan(
    edges: impl Iterator<Item = Segment>,
    (top, step, rows): (f32, f32, usize),
    mut span: impl FnMut(usize, f32, f32),
) {
    let mut crossings = Vec::new();
    for edge in edges {
        let Bounds { min, max } = edge.bounds();
        for row in ((min.y - top) / step) as usize..rows.min(((max.y - top) / step) as usize + 1) {
            crossings.extend(crossing(edge, top + row as f32 * step).map(|x| (row, x)));
        }
    }
    crossings.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    for pair in crossings.chunks_exact(2) {
        span(pair[0].0, pair[0].1, pair[1].1);
    }
}
