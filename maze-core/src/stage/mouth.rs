//! Where bridges meet coasts.

use glam::Vec2;

use crate::plane::{self, Segment};
use crate::{Bridge, BridgeKind, Island, Stage, StageFault};

/// Points closer than this, in pixels, are the same point.
const WELD: f32 = 0.3;
/// The end of a gap lies this near to its coast, in pixels.
const GAP_TOLERANCE: f32 = 1.5;

/// The stretch of coast that one end of a bridge covers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mouth {
    /// The ring and its edge; `None` for a gap, which leaves the coast as it is.
    edge: Option<(usize, usize)>,
    /// The ends of the stretch: left then right, for someone who goes from `from` to `to`.
    pub(crate) corners: [Vec2; 2],
    /// The coast's unit normal, pointing to the land.
    pub(crate) inward: Vec2,
}

impl Mouth {
    /// `None` unless the whole end lies on one edge of the coast, and the bridge leads away from the land.
    pub(crate) fn find(island: &Island, bridge: &Bridge, end: usize) -> Option<Self> {
        let at = bridge.end(end);
        let heading = (bridge.to - bridge.from).try_normalize()?;
        if bridge.kind == BridgeKind::Gap {
            let to_right = heading.perp() * (bridge.width / 2.0);
            let inward = if end == 0 { -heading } else { heading };
            let is_on_coast = island.coast().any(|coast| coast.distance(at) <= GAP_TOLERANCE);
            return is_on_coast.then_some(Self {
                edge: None,
                corners: [at - to_right, at + to_right],
                inward,
            });
        }
        let (ring, edge, coast) = island
            .rings()
            .enumerate()
            .flat_map(|(ring, points)| {
                plane::edges(points).enumerate().map(move |(edge, coast)| (ring, edge, coast))
            })
            .find(|(_, _, coast)| coast.distance(at) <= WELD)?;
        let along = coast.direction();
        let inward = if island.winds_forward(ring) { along.perp() } else { -along.perp() };
        if inward.dot(if end == 0 { -heading } else { heading }) < 0.5 {
            return None;
        }
        let to_right = along * (bridge.width / 2.0 / along.dot(heading.perp()));
        let corner = |point: Vec2| {
            let vertex = [coast.a, coast.b].into_iter().find(|vertex| vertex.distance(point) <= WELD);
            let on_line = coast.a + along * along.dot(point - coast.a);
            vertex.or((coast.distance(point) <= WELD).then_some(on_line))
        };
        let corners = [corner(at - to_right)?, corner(at + to_right)?];
        Some(Self { edge: Some((ring, edge)), corners, inward })
    }

    pub(crate) fn with_corners(self, corners: [Vec2; 2]) -> Self {
        Self { corners, ..self }
    }

    pub(crate) fn segment(&self) -> Segment {
        Segment { a: self.corners[0], b: self.corners[1] }
    }

    /// Where a ball lines up before it crosses: one diameter inland of the middle.
    pub(crate) fn approach(&self, ball_radius: f32) -> Vec2 {
        self.segment().middle() + self.inward * (2.0 * ball_radius)
    }
}

/// A bridge's corners: left and right at `from`, then right and left at `to`.
pub(crate) fn outline([from, to]: &[Mouth; 2]) -> [Vec2; 4] {
    [from.corners[0], from.corners[1], to.corners[1], to.corners[0]]
}

/// A ring of an island with the corners of its mouths as vertices. The land lies to the side of `perp`.
#[derive(Clone, Debug)]
pub(crate) struct Shore {
    pub(crate) points: Vec<Vec2>,
    /// For each point, whether the edge that begins there is a mouth.
    pub(crate) open: Vec<bool>,
}

impl Stage {
    /// Both ends of one bridge.
    pub(crate) fn mouths_of(&self, bridge: &Bridge) -> Option<[Mouth; 2]> {
        let mouth = |end: usize| Mouth::find(self.islands.get(bridge.islands[end])?, bridge, end);
        Some([mouth(0)?, mouth(1)?])
    }

    /// Both ends of every crossing.
    pub(crate) fn mouths(&self) -> Result<Vec<[Mouth; 2]>, StageFault> {
        let both = |(bridge, data)| self.mouths_of(data).ok_or(StageFault::BridgeOffCoast { bridge });
        self.crossings().enumerate().map(both).collect()
    }

    /// For each island, its rings with their mouths.
    pub(crate) fn shores(&self, mouths: &[[Mouth; 2]]) -> Vec<Vec<Shore>> {
        let shores = self.islands.iter().zip(self.all_exits()).map(|(island, exits)| {
            let own: Vec<Mouth> = exits.iter().map(|exit| mouths[exit.bridge][exit.end]).collect();
            island.rings().enumerate().map(|(ring, points)| shore(island, ring, points, &own)).collect()
        });
        shores.collect()
    }
}

fn shore(island: &Island, ring: usize, points: &[Vec2], mouths: &[Mouth]) -> Shore {
    let mut pieces: Vec<(Segment, bool)> = Vec::new();
    for (edge, coast) in plane::edges(points).enumerate() {
        let along = |point: Vec2| point.distance_squared(coast.a);
        let mut gaps: Vec<[Vec2; 2]> = (mouths.iter().filter(|mouth| mouth.edge == Some((ring, edge))))
            .map(|&Mouth { corners: [a, b], .. }| if along(a) < along(b) { [a, b] } else { [b, a] })
            .collect();
        gaps.sort_by(|a, b| along(a[0]).total_cmp(&along(b[0])));
        let mut a = coast.a;
        for (b, open) in gaps.into_iter().flat_map(|[a, b]| [(a, false), (b, true)]).chain([(coast.b, false)])
        {
            if a != b {
                pieces.push((Segment { a, b }, open));
            }
            a = b;
        }
    }
    let (points, open) = if island.winds_forward(ring) {
        pieces.into_iter().map(|(piece, open)| (piece.a, open)).unzip()
    } else {
        pieces.into_iter().rev().map(|(piece, open)| (piece.b, open)).unzip()
    };
    Shore { points, open }
}

impl Shore {
    /// The polylines between the mouths; one closed line if there is no mouth.
    pub(crate) fn closed_stretches(&self) -> Vec<Vec<Vec2>> {
        let count = self.points.len();
        let first = self.open.iter().position(|&open| open).unwrap_or(0);
        let mut lines: Vec<Vec<Vec2>> = vec![Vec::new()];
        for index in (first..=first + count).map(|index| index % count.max(1)).take(count * 2) {
            if let Some(line) = lines.last_mut() {
                line.push(self.points[index]);
            }
            if self.open[index] {
                lines.push(Vec::new());
            }
        }
        lines.retain(|line| line.len() > 1);
        lines
    }
}
