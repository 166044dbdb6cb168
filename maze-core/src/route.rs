//! Ways for a ball through a stage.

use glam::{Vec2, Vec3};

use crate::plane::{self, Bounds, Segment};
use crate::stage::ground::{Ground, STEP};
use crate::stage::mouth::Mouth;
use crate::stage::{Exit, way};
use crate::{BridgeKind, Spot, Stage, StageFault};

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
    stage: Stage,
    bounds: Vec<Bounds>,
    exits: Vec<Vec<Exit>>,
    mouths: Vec<[Mouth; 2]>,
    grounds: Vec<Ground>,
}

impl Navigator {
    /// Validates and surveys `stage`, which takes a few milliseconds.
    ///
    /// # Errors
    /// If the stage fails [`Stage::validate`].
    pub fn new(stage: &Stage) -> Result<Self, StageFault> {
        let (mouths, grounds) = stage.survey()?;
        let bounds = stage.islands.iter().map(|island| Bounds::of(&island.outline)).collect();
        Ok(Self { stage: stage.clone(), bounds, exits: stage.exits(), mouths, grounds })
    }

    /// The spot straight below or above a world position; `None` over a bridge or the sea.
    pub fn spot_at(&self, position: Vec3) -> Option<Spot> {
        let (at, _) = self.stage.from_world(position);
        let holds =
            |&n: &usize| self.bounds[n].overlaps(Bounds::of(&[at])) && self.stage.islands[n].contains(at);
        (0..self.bounds.len()).find(holds).map(|island| Spot { island, at })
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
    /// `None` if one of them is not on its island, or is cut off from its bridges.
    pub fn route(&self, from: Spot, to: Spot) -> Option<Route> {
        if from.island.max(to.island) >= self.grounds.len() {
            return None;
        }
        let radius = self.stage.ball_radius;
        let mut waypoints = vec![self.waypoint(from, Surface::Island(from.island), radius)];
        let mut here = from;
        for (island, exit) in way(&self.exits, from.island, to.island) {
            let (near, far) = (self.mouths[exit.bridge][exit.end], self.mouths[exit.bridge][1 - exit.end]);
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
        let (ground, radius) = (&self.grounds[from.island], self.stage.ball_radius);
        let comfort = COMFORT * radius;
        let nodes = ground.path(
            ground.node_near(from.at, 4.0 * radius)?,
            ground.node_near(to, 4.0 * radius)?,
            comfort,
        )?;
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
                (reach, clearance) = (next, least);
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

fn least_clearance(ground: &Ground, line: Segment) -> f32 {
    let steps = (line.length() / STEP) as usize + 1;
    (0..=steps)
        .map(|step| ground.clearance_at(line.a.lerp(line.b, step as f32 / steps as f32)))
        .fold(f32::MAX, f32::min)
}
