//! Ways for a ball through a stage.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec2, Vec3};

use crate::grid::Grid;
use crate::plane::{self, Bounds, Segment};
use crate::stage::Exit;
use crate::stage::ground::{Ground, Node, STEP};
use crate::stage::mouth::Mouth;
use crate::{BridgeKind, Spot, Stage, StageFault, Strictness};

/// Routes keep this many radii from rails where that costs little.
const COMFORT: f32 = 3.5;

/// What the ball rolls on from one [`Waypoint`] to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Surface {
    /// The island with this index.
    Island(usize),
    /// The deck with this index in [`Stage::bridges`].
    Deck(usize),
    /// The lift with this index in [`Stage::bridges`].
    Lift(usize),
}

/// A corner of a [`Route`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waypoint {
    /// A point on the floor, in world units.
    pub position: Vec3,
    /// What lies between the waypoint before and this one.
    pub over: Surface,
    /// The least distance from the line that leads here to a rail or an edge, in world units.
    /// The ball touches at 0.5.
    pub clearance: f32,
}

/// Straight lines that a ball can follow.
///
/// Each crossing has four waypoints: one diameter inland of the bridge, the middle of its near end, the middle
/// of its far end (the only one that is `over` the deck or lift), and one diameter inland again.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// From the first spot to the last, both included.
    pub waypoints: Vec<Waypoint>,
}

impl Route {
    /// The length in world units.
    pub fn length(&self) -> f32 {
        self.waypoints.windows(2).map(|pair| pair[0].position.distance(pair[1].position)).sum()
    }
}

/// Finds routes through one stage, and tells what lies under a point. Make it once and keep it.
#[derive(Clone, Debug)]
pub struct Navigator {
    /// The stage, scaled to a ball of about the default size.
    stage: Stage,
    /// The size of the given stage's pixels, in those of `stage`.
    scale: f32,
    bounds: Vec<Bounds>,
    exits: Vec<Vec<Exit>>,
    mouths: Vec<[Mouth; 2]>,
    grounds: Vec<Ground>,
    /// For each island and node, the number of the part that a ball there can roll about in.
    parts: Vec<Grid<u32>>,
    /// For each bridge, the parts that its ends lead to; `None` if the ball cannot cross it.
    landings: Vec<Option<[u32; 2]>>,
}

impl Navigator {
    /// Checks and surveys `stage`, which takes a few milliseconds.
    ///
    /// # Errors
    /// If the stage is not [sound](Strictness::Sound).
    pub fn new(stage: &Stage) -> Result<Self, StageFault> {
        stage.check(Strictness::Sound)?;
        let normalized = stage.normalized().into_owned();
        let grounds = normalized.grounds();
        let mut navigator = Self {
            scale: normalized.ball_radius / stage.ball_radius,
            bounds: normalized.islands.iter().map(|island| Bounds::of(&island.outline)).collect(),
            exits: normalized.exits(),
            mouths: normalized.mouths()?,
            parts: grounds.iter().map(number_parts).collect(),
            grounds,
            landings: Vec::new(),
            stage: normalized,
        };
        navigator.landings = (0..stage.bridges.len()).map(|bridge| navigator.landings_of(bridge)).collect();
        Ok(navigator)
    }

    /// The spot straight below or above a world position; `None` over a bridge or the sea.
    pub fn spot_at(&self, position: Vec3) -> Option<Spot> {
        let (at, _) = self.stage.from_world(position);
        let holds =
            |&n: &usize| self.bounds[n].overlaps(Bounds::of(&[at])) && self.stage.islands[n].contains(at);
        (0..self.bounds.len()).find(holds).map(|island| Spot { island, at: at / self.scale })
    }

    /// What lies straight below or above a world position; `None` over the sea.
    pub fn surface_at(&self, position: Vec3) -> Option<Surface> {
        let (at, _) = self.stage.from_world(position);
        let bridge =
            || self.mouths.iter().position(|ends| plane::encloses(&crate::stage::mouth::outline(ends), at));
        self.spot_at(position)
            .map(|spot| Surface::Island(spot.island))
            .or_else(|| Some(self.surface_of(bridge()?)))
    }

    /// The way from one spot to another, short but clear of the rails. The spots may be right at a rail.
    /// Among several ways it takes the one that is shortest from bridge to bridge. Slopes do not count.
    /// `None` if a spot is not on its island, or no way is wide enough for the ball.
    pub fn route(&self, from: Spot, to: Spot) -> Option<Route> {
        if from.island.max(to.island) >= self.grounds.len() {
            return None;
        }
        let radius = self.stage.ball_radius;
        let [from, to] = [from, to].map(|spot| Spot { at: spot.at * self.scale, ..spot });
        let mut waypoints = vec![self.waypoint(from, Surface::Island(from.island), radius)];
        let mut here = from;
        for (island, exit) in self.crossings(from, to)? {
            let near = self.mouths[exit.bridge][exit.end];
            let far = self.mouths[exit.bridge][1 - exit.end];
            self.cross_island(here, near.approach(radius), &mut waypoints)?;
            here = Spot { island: exit.to, at: far.approach(radius) };
            let room = self.stage.bridges[exit.bridge].width / 2.0;
            waypoints.extend([
                self.waypoint(Spot { island, at: near.segment().middle() }, Surface::Island(island), room),
                self.waypoint(
                    Spot { at: far.segment().middle(), ..here },
                    self.surface_of(exit.bridge),
                    room,
                ),
                self.waypoint(here, Surface::Island(exit.to), room),
            ]);
        }
        self.cross_island(here, to.at, &mut waypoints)?;
        Some(Route { waypoints })
    }

    fn node_at(&self, spot: Spot) -> Option<Node> {
        self.grounds[spot.island].node_near(spot.at, 4.0 * self.stage.ball_radius)
    }

    fn landings_of(&self, bridge: usize) -> Option<[u32; 2]> {
        let radius = self.stage.ball_radius;
        let data = &self.stage.bridges[bridge];
        let landing = |end: usize| {
            let island = data.islands[end];
            let mouth = self.mouths[bridge][end];
            let rails = self.stage.rails.iter().filter(|rail| rail.island == island);
            let mut pieces = rails.flat_map(|rail| plane::segments(&rail.points));
            // A ball may overhang a narrow bridge, but cannot squeeze between its rails.
            if data.width < 2.0 * radius
                && pieces.any(|piece| piece.distance(mouth.segment().middle()) < radius)
            {
                return None;
            }
            let node = self.grounds[island].node_under_ball(mouth.approach(radius), radius)?;
            Some(self.parts[island][node])
        };
        Some([landing(0)?, landing(1)?])
    }

    /// The bridges to cross, each with the island that it is entered from (A*).
    fn crossings(&self, from: Spot, to: Spot) -> Option<Vec<(usize, Exit)>> {
        /// A place that the search has got to, and the crossing that led there from an earlier one.
        struct Arrival {
            spot: Spot,
            part: u32,
            length: f32,
            by: Option<(usize, Exit)>,
        }
        let part_at = |spot: Spot| Some(self.parts[spot.island][self.node_at(spot)?]);
        let goal = (to.island, part_at(to)?);
        let mut arrivals = vec![Arrival { spot: from, part: part_at(from)?, length: 0.0, by: None }];
        let mut is_crossed = vec![[false; 2]; self.mouths.len()];
        // Lengths are positive, so their bits sort as they do. The straight line that is left guides the search.
        let mut open = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((_, index))) = open.pop() {
            let Arrival { spot, part, length, by } = arrivals[index];
            if (spot.island, part) == goal {
                let mut crossings = Vec::new();
                let mut last = by;
                while let Some((before, exit)) = last {
                    crossings.push((arrivals[before].spot.island, exit));
                    last = arrivals[before].by;
                }
                crossings.reverse();
                return Some(crossings);
            }
            if let Some((_, exit)) = by
                && std::mem::replace(&mut is_crossed[exit.bridge][exit.end], true)
            {
                continue;
            }
            for &exit in &self.exits[spot.island] {
                let Some(parts) = self.landings[exit.bridge] else { continue };
                if parts[exit.end] != part || is_crossed[exit.bridge][exit.end] {
                    continue;
                }
                let bridge = &self.stage.bridges[exit.bridge];
                let at = bridge.end(1 - exit.end);
                let length = length + spot.at.distance(bridge.end(exit.end)) + bridge.length();
                open.push(Reverse(((length + at.distance(to.at)).to_bits(), arrivals.len())));
                let spot = Spot { island: exit.to, at };
                arrivals.push(Arrival { spot, part: parts[1 - exit.end], length, by: Some((index, exit)) });
            }
        }
        None
    }

    fn surface_of(&self, bridge: usize) -> Surface {
        match self.stage.bridges[bridge].kind {
            BridgeKind::Deck => Surface::Deck(bridge),
            BridgeKind::Lift => Surface::Lift(bridge),
        }
    }

    fn waypoint(&self, spot: Spot, over: Surface, clearance: f32) -> Waypoint {
        Waypoint {
            position: self.stage.floor_at(spot),
            over,
            clearance: clearance / (2.0 * self.stage.ball_radius),
        }
    }

    /// Adds the waypoints after `from`, up to and including `to`.
    fn cross_island(&self, from: Spot, to: Vec2, waypoints: &mut Vec<Waypoint>) -> Option<()> {
        let ground = &self.grounds[from.island];
        let comfort = COMFORT * self.stage.ball_radius;
        let nodes = ground.path(self.node_at(from)?, self.node_at(Spot { at: to, ..from })?, comfort)?;
        let inner = nodes.into_iter().map(|node| ground.position(node));
        let mut points: Vec<Vec2> = std::iter::once(from.at).chain(inner).chain([to]).collect();
        points.dedup();

        // Pull the chain straight, wherever that is no tighter than the chain itself was.
        let mut at = 0;
        while at + 1 < points.len() {
            let mut reach = at + 1;
            let mut tightest = ground.clearance_at(points[at]).min(comfort);
            let mut clearance = least_clearance(ground, Segment { a: points[at], b: points[reach] });
            for next in at + 2..points.len() {
                tightest = tightest
                    .min(ground.clearance_at(points[next - 1]))
                    .min(ground.clearance_at(points[next]));
                let least = least_clearance(ground, Segment { a: points[at], b: points[next] });
                if least < (tightest - 0.5).max(ground.passable) {
                    break;
                }
                reach = next;
                clearance = least;
            }
            waypoints.push(self.waypoint(
                Spot { at: points[reach], ..from },
                Surface::Island(from.island),
                clearance,
            ));
            at = reach;
        }
        Some(())
    }
}

fn number_parts(ground: &Ground) -> Grid<u32> {
    let mut numbers = ground.clearance.map(|_| 0);
    for (part, number) in ground.parts().iter().zip(1..) {
        part.paint(&mut numbers, number);
    }
    numbers
}

fn least_clearance(ground: &Ground, line: Segment) -> f32 {
    let steps = (line.length() / STEP) as usize + 1;
    (0..=steps)
        .map(|step| ground.clearance_at(line.a.lerp(line.b, step as f32 / steps as f32)))
        .fold(f32::MAX, f32::min)
}
