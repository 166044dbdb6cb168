//! Piers: short square extensions that give a curved or slanting coast the straight edge that a bridge needs.
//!
//! A bridge is planned to end in the water, just off the coast. Its pier follows from that end alone, so only
//! the bridges that are kept change their islands.

use glam::Vec2;

use crate::plane::{self, Bounds, Segment};
use crate::stage::mouth::Mouth;
use crate::{Island, Stage};

/// A pier is at most this many times as long as it is wide.
const MAX_DEPTH: f32 = 1.25;
/// A corner that is nearer than this to a pier's side, in pixels, could fall on either side of it by rounding.
const LEAST_SLACK: f32 = 0.05;

/// A line that a bridge may follow. Places on it are distances from `origin` along the unit `heading`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub origin: Vec2,
    pub heading: Vec2,
}

/// The stretch of coast that a pier would cover.
#[derive(Clone, Copy, Debug)]
pub(super) struct Landing {
    ring: usize,
    /// The edges on which the stretch begins and ends, in the ring's order.
    edges: [usize; 2],
    /// Where it begins and ends, on the two sides of the pier.
    ends: [Vec2; 2],
    /// Its least and greatest place along the axis.
    pub extent: [f32; 2],
    /// The least distance of its edges' corners from the lines of the pier's sides.
    slack: f32,
}

/// Where an axis crosses an edge of a coast.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    pub place: f32,
    ring: usize,
    edge: usize,
}

impl Axis {
    pub(super) fn at(self, place: f32) -> Vec2 {
        self.origin + self.heading * place
    }

    /// A point's place along the axis as x, and its offset to the side as y.
    fn local(self, point: Vec2) -> Vec2 {
        let offset = point - self.origin;
        Vec2::new(offset.dot(self.heading), offset.dot(self.heading.perp()))
    }

    /// The place at which an edge crosses the parallel at `offset`.
    fn place_of(self, edge: Segment, offset: f32) -> Option<f32> {
        plane::crossing(Segment { a: self.local(edge.a), b: self.local(edge.b) }, offset)
    }

    pub(super) fn crossings(self, island: &Island) -> impl Iterator<Item = Crossing> {
        island.rings().enumerate().flat_map(move |(ring, points)| {
            let edges = plane::edges(points).enumerate();
            edges.filter_map(move |(edge, segment)| {
                Some(Crossing { place: self.place_of(segment, 0.0)?, ring, edge })
            })
        })
    }

    /// Follows the coast both ways from a crossing to the sides of a pier. `None` if the coast turns back
    /// before it gets there, or the pier would be too long.
    pub(super) fn landing(self, island: &Island, crossing: Crossing, width: f32) -> Option<Landing> {
        let points = island.rings().nth(crossing.ring)?;
        let count = points.len();
        let segment = |edge: usize| Segment { a: points[edge], b: points[(edge + 1) % count] };
        let sign = if self.local(segment(crossing.edge).b).y > 0.0 { 1.0 } else { -1.0 };
        let mut extent = [crossing.place; 2];
        let mut slack = f32::MAX;
        let mut follow = |is_forward: bool| {
            let side = if is_forward { sign } else { -sign } * width / 2.0;
            for step in 0..count {
                let edge = (crossing.edge + if is_forward { step } else { count - step }) % count;
                let corner = self.local(if is_forward { segment(edge).b } else { segment(edge).a });
                slack = slack.min((corner.y.abs() - width / 2.0).abs());
                let end = self.place_of(segment(edge), side);
                let place = end.unwrap_or(corner.x);
                extent = [extent[0].min(place), extent[1].max(place)];
                if end.is_some() {
                    return Some((edge, self.at(place) + self.heading.perp() * side));
                }
                if corner.y.abs() > width / 2.0 {
                    break;
                }
            }
            None
        };
        let first = follow(false)?;
        let last = follow(true)?;
        let landing =
            Landing { ring: crossing.ring, edges: [first.0, last.0], ends: [first.1, last.1], extent, slack };
        (extent[1] - extent[0] <= MAX_DEPTH * width).then_some(landing)
    }
}

impl Landing {
    /// Whether the same stretch will be found again when the pier is built.
    pub(super) fn is_certain(&self) -> bool {
        self.slack >= LEAST_SLACK
    }

    /// The pier's two sides, from the coast to its face at `place`.
    pub(super) fn sides(&self, axis: Axis, place: f32) -> [Segment; 2] {
        self.ends.map(|end| {
            let to_side = axis.heading.perp() * axis.local(end).y;
            Segment { a: end, b: axis.at(place) + to_side }
        })
    }
}

/// The lines on which a bridge between two islands is tried: level and upright ones where the two overlap,
/// from the middle outward, then straight ones between their centres and their nearest corners.
pub(super) fn axes_between(a: &Island, b: &Island) -> Vec<Axis> {
    let [a_bounds, b_bounds] = [a, b].map(|island| Bounds::of(&island.outline));
    let shared = Bounds { min: a_bounds.min.max(b_bounds.min), max: a_bounds.max.min(b_bounds.max) };
    let mut axes = Vec::new();
    for (heading, across) in [(Vec2::X, Vec2::Y), (Vec2::Y, Vec2::X)] {
        let overlap = (shared.max - shared.min).dot(across);
        if overlap > 0.0 {
            for share in [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9] {
                axes.push(Axis { origin: across * (shared.min.dot(across) + overlap * share), heading });
            }
        }
    }
    let nearest = |island: &Island, to: Vec2| {
        let points = island.coast().map(|edge| edge.nearest(to));
        points.min_by(|p, q| p.distance_squared(to).total_cmp(&q.distance_squared(to))).unwrap_or(to)
    };
    let on_a = nearest(a, b_bounds.centre());
    let on_b = nearest(b, a_bounds.centre());
    for from in [a_bounds.centre(), on_a] {
        for to in [b_bounds.centre(), on_b] {
            axes.extend((to - from).try_normalize().map(|heading| Axis { origin: from, heading }));
        }
    }
    axes
}

/// Adds a pier at every end of a bridge that does not meet its coast.
pub(super) fn build_all(stage: &mut Stage) {
    for bridge in &stage.bridges {
        for end in 0..2 {
            let island = &mut stage.islands[bridge.islands[end]];
            if Mouth::find(island, bridge, end).is_none() {
                let heading = Segment { a: bridge.end(end), b: bridge.end(1 - end) }.direction();
                build(island, Axis { origin: bridge.end(end), heading }, bridge.width);
            }
        }
    }
}

/// Extends the nearest coast behind the axis's origin up to that origin.
fn build(island: &mut Island, axis: Axis, width: f32) {
    let behind = axis.crossings(island).filter(|crossing| crossing.place < 0.0);
    let nearest = behind.max_by(|a, b| a.place.total_cmp(&b.place));
    let Some(landing) = nearest.and_then(|crossing| axis.landing(island, crossing, width)) else { return };
    let ring = if landing.ring == 0 { &mut island.outline } else { &mut island.holes[landing.ring - 1] };
    let [first, last] = landing.edges;
    let kept = (first + ring.len() - last - 1) % ring.len() + 1;
    let [out, back] = landing.sides(axis, 0.0);
    let rest = ring.iter().copied().cycle().skip(last + 1).take(kept);
    *ring = rest.chain([out.a, out.b, back.b, back.a]).collect();
}
