//! Ways for a ball through a stage.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use glam::{Vec2, Vec3};

use crate::grid::Grid;
use crate::plane::{self, Bounds, Segment};
use crate::stage::Exit;
use crate::stage::ground::{Ground, Node, STEP};
use crate::stage::mouth::Mouth;
use crate::{BridgeKind, ElementKind, Spot, Stage, StageFault, Strictness};

/// Routes keep this many radii from rails where that costs little.
const COMFORT: f32 = 3.5;
/// The longest gap that a ball can jump, and the highest step, in radii.
const LONGEST_JUMP: f32 = 11.0;
const HIGHEST_JUMP: f32 = 2.0;

/// What the ball rolls on from one [`Waypoint`] to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Surface {
    /// The island with this index.
    Island(usize),
    /// The deck with this index in [`Stage::crossings`].
    Deck(usize),
    /// The lift with this index in [`Stage::crossings`].
    Lift(usize),
    /// The ferry with this index in [`Stage::crossings`].
    Ferry(usize),
    /// Nothing: the ball jumps the gap with this index in [`Stage::crossings`].
    Gap(usize),
    /// Nothing: the ball is thrown by the spring with this index in [`Stage::elements`].
    Spring(usize),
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
/// of its far end (the only one that is `over` the crossing), and one diameter inland again. A spring has two: its
/// middle and its target.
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
    /// For each island, the ways off it that a ball can take.
    links: Vec<Vec<Link>>,
    mouths: Vec<[Mouth; 2]>,
    grounds: Vec<Ground>,
    /// For each island and node, the number of the part that a ball there can roll about in.
    parts: Vec<Grid<u32>>,
}

/// A way from one island to another.
#[derive(Clone, Copy, Debug)]
struct Link {
    from: Spot,
    to: Spot,
    /// The parts of the two islands that it joins.
    parts: [u32; 2],
    by: Means,
}

#[derive(Clone, Copy, Debug)]
enum Means {
    Crossing(Exit),
    Spring(usize),
}

impl Navigator {
    /// Checks and surveys `stage`, which takes a few milliseconds.
    ///
    /// # Errors
    /// If the stage is not [sound](Strictness::Sound).
    pub fn new(stage: &Stage) -> Result<Self, StageFault> {
        stage.check(Strictness::Sound)?;
        let normalized = stage.normalized().into_owned();
        let mut grounds = normalized.grounds();
        for element in &normalized.elements {
            if let Some(obstacle) = element.obstacle() {
                grounds[element.island].block(obstacle);
            }
        }
        let scale = normalized.ball_radius / stage.ball_radius;
        let careful = Self::with_grounds(normalized, scale, grounds)?;
        let divided = careful.divided_islands();
        if divided.is_empty() {
            return Ok(careful);
        }

        // A ball can pass a sweeper or a boost, so a playable stage may have one across its only way.
        let Self { stage, mut grounds, .. } = careful;
        let direct = Self::with_grounds(stage.clone(), scale, stage.grounds())?;
        for &island in divided.difference(&direct.divided_islands()) {
            grounds[island] = direct.grounds[island].clone();
        }
        Self::with_grounds(stage, scale, grounds)
    }

    /// The islands on which some of the bridges, restart points, start and goal have no way to the others.
    fn divided_islands(&self) -> BTreeSet<usize> {
        let stage = &self.stage;
        let spots = stage.restarts.iter().chain([&stage.start, &stage.goal]);
        let mut places: Vec<_> = spots.map(|&spot| (spot.island, self.part_at(spot))).collect();
        for (bridge, mouths) in stage.bridges.iter().zip(&self.mouths) {
            for (island, &mouth) in bridge.islands.into_iter().zip(mouths) {
                places.push((island, self.part_behind(island, mouth)));
            }
        }
        let mut first_parts = vec![None; stage.islands.len()];
        let mut divided = BTreeSet::new();
        for (island, part) in places {
            if part.is_none_or(|part| part != *first_parts[island].get_or_insert(part)) {
                divided.insert(island);
            }
        }
        divided
    }

    /// For a sound stage with a ball of about the default size, whose `grounds` have its obstacles.
    pub(crate) fn with_grounds(stage: Stage, scale: f32, grounds: Vec<Ground>) -> Result<Self, StageFault> {
        let mut navigator = Self {
            scale,
            bounds: stage.islands.iter().map(|island| Bounds::of(&island.outline)).collect(),
            links: Vec::new(),
            mouths: stage.mouths()?,
            parts: grounds.iter().map(number_parts).collect(),
            grounds,
            stage,
        };
        let usable = |exits: &Vec<Exit>| exits.iter().filter_map(|&exit| navigator.link_by(exit)).collect();
        let mut links: Vec<Vec<Link>> = navigator.stage.all_exits().iter().map(usable).collect();
        for link in
            (0..navigator.stage.elements.len()).filter_map(|element| navigator.link_by_spring(element))
        {
            links[link.from.island].push(link);
        }
        navigator.links = links;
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
        let lies_under = |&bridge: &usize| {
            self.stage.crossing(bridge).kind != BridgeKind::Gap
                && plane::encloses(&crate::stage::mouth::outline(&self.mouths[bridge]), at)
        };
        self.spot_at(position)
            .map(|spot| Surface::Island(spot.island))
            .or_else(|| Some(self.surface_of((0..self.mouths.len()).find(lies_under)?)))
    }

    /// The safe way from one spot to another, short but clear of the rails. The spots may be right at a rail.
    /// It takes no shortcut, and goes round letters and bumpers. It goes round an island's springs, boosts and
    /// sweepers too, unless they leave no way across it.
    /// Among several ways it takes the one that is shortest from bridge to bridge. Slopes do not count.
    /// `None` if a spot is not on its island, or no way is wide enough for the ball.
    pub fn route(&self, from: Spot, to: Spot) -> Option<Route> {
        self.find_route(from, to, false)
    }

    /// Does what [`route`](Self::route) does, but takes every shortcut and spring that saves time.
    pub fn bold_route(&self, from: Spot, to: Spot) -> Option<Route> {
        self.find_route(from, to, true)
    }

    fn find_route(&self, from: Spot, to: Spot, is_bold: bool) -> Option<Route> {
        if from.island.max(to.island) >= self.grounds.len() {
            return None;
        }
        let radius = self.stage.ball_radius;
        let [from, to] = [from, to].map(|spot| Spot { at: spot.at * self.scale, ..spot });
        let mut waypoints = vec![self.waypoint(from, Surface::Island(from.island), radius)];
        let mut here = from;
        for link in self.links_between(from, to, is_bold)? {
            let exit = match link.by {
                Means::Crossing(exit) => exit,
                Means::Spring(element) => {
                    self.cross_island(here, link.from.at, &mut waypoints)?;
                    here = link.to;
                    waypoints.push(self.waypoint(here, Surface::Spring(element), 2.0 * radius));
                    continue;
                }
            };
            let island = link.from.island;
            let near = self.mouths[exit.bridge][exit.end];
            let far = self.mouths[exit.bridge][1 - exit.end];
            self.cross_island(here, near.approach(radius), &mut waypoints)?;
            here = Spot { island: exit.to, at: far.approach(radius) };
            let room = self.stage.crossing(exit.bridge).width / 2.0;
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
        // A ball may be in the middle of a sweeper's disc.
        let reach = if self.stage.elements.is_empty() { 4.0 } else { 10.0 };
        self.grounds[spot.island].node_near(spot.at, reach * self.stage.ball_radius)
    }

    fn part_at(&self, spot: Spot) -> Option<u32> {
        Some(self.parts[spot.island][self.node_at(spot)?])
    }

    /// The part of an island in which a ball arrives from a bridge.
    fn part_behind(&self, island: usize, mouth: Mouth) -> Option<u32> {
        let radius = self.stage.ball_radius;
        Some(self.parts[island][self.grounds[island].node_under_ball(mouth.approach(radius), radius)?])
    }

    /// `None` if the ball cannot cross.
    fn link_by(&self, exit: Exit) -> Option<Link> {
        let radius = self.stage.ball_radius;
        let data = self.stage.crossing(exit.bridge);
        let [from, to] =
            [exit.end, 1 - exit.end].map(|end| Spot { island: data.islands[end], at: data.end(end) });
        let rise = self.stage.islands[to.island].height - self.stage.islands[from.island].height;
        let is_safe_way = exit.bridge < self.stage.bridges.len();
        let is_jumpable = || {
            data.length() <= LONGEST_JUMP * radius
                && rise <= HIGHEST_JUMP * radius
                && (is_safe_way || self.stage.spring_over(data).is_none())
        };
        if data.kind == BridgeKind::Gap && !is_jumpable() {
            return None;
        }
        let landing = |end: usize| {
            let island = data.islands[end];
            let mouth = self.mouths[exit.bridge][end];
            let rails = self.stage.rails.iter().filter(|rail| rail.island == island);
            let mut pieces = rails.flat_map(|rail| plane::segments(&rail.points));
            // A ball may overhang a narrow bridge, but cannot squeeze between its rails.
            if data.width < 2.0 * radius
                && pieces.any(|piece| piece.distance(mouth.segment().middle()) < radius)
            {
                return None;
            }
            self.part_behind(island, mouth)
        };
        Some(Link {
            from,
            to,
            parts: [landing(exit.end)?, landing(1 - exit.end)?],
            by: Means::Crossing(exit),
        })
    }

    fn link_by_spring(&self, index: usize) -> Option<Link> {
        let element = &self.stage.elements[index];
        let from = element.spot();
        let to = element.target.filter(|_| element.kind == ElementKind::Spring)?;
        Some(Link { from, to, parts: [self.part_at(from)?, self.part_at(to)?], by: Means::Spring(index) })
    }

    /// How far a fast ball rolls in the time that a link takes; `None` if it is only for the bold.
    fn cost(&self, link: &Link, is_bold: bool) -> Option<f32> {
        let length = link.from.at.distance(link.to.at);
        let delay = match link.by {
            Means::Crossing(exit) if !is_bold => {
                return (exit.bridge < self.stage.bridges.len()).then_some(length);
            }
            Means::Crossing(exit) => match self.stage.crossing(exit.bridge).kind {
                BridgeKind::Deck => 4.0,
                BridgeKind::Gap => 8.0,
                BridgeKind::Lift => 50.0,
                BridgeKind::Ferry => 80.0,
            },
            Means::Spring(_) => 14.0,
        };
        is_bold.then_some(length + delay * self.stage.ball_radius)
    }

    /// The links to take, in order (A*).
    fn links_between(&self, from: Spot, to: Spot, is_bold: bool) -> Option<Vec<Link>> {
        /// A place that the search has got to; and the earlier one, and which of its links, that led there.
        #[derive(Clone, Copy)]
        struct Arrival {
            spot: Spot,
            part: u32,
            length: f32,
            by: Option<(usize, usize)>,
        }
        let goal = (to.island, self.part_at(to)?);
        let mut arrivals = vec![Arrival { spot: from, part: self.part_at(from)?, length: 0.0, by: None }];
        let mut is_taken: Vec<Vec<bool>> = self.links.iter().map(|links| vec![false; links.len()]).collect();
        // Lengths are positive, so their bits sort as they do. The straight line that is left guides the search.
        let mut open = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((_, index))) = open.pop() {
            let Arrival { spot, part, length, by } = arrivals[index];
            if (spot.island, part) == goal {
                let steps = std::iter::successors(by, |&(before, _)| arrivals[before].by);
                let mut links: Vec<Link> =
                    steps.map(|(before, link)| self.links[arrivals[before].spot.island][link]).collect();
                links.reverse();
                return Some(links);
            }
            if let Some((before, link)) = by
                && std::mem::replace(&mut is_taken[arrivals[before].spot.island][link], true)
            {
                continue;
            }
            for (number, link) in self.links[spot.island].iter().enumerate() {
                let Some(cost) = self.cost(link, is_bold) else { continue };
                if link.parts[0] != part || is_taken[spot.island][number] {
                    continue;
                }
                let length = length + spot.at.distance(link.from.at) + cost;
                open.push(Reverse(((length + link.to.at.distance(to.at)).to_bits(), arrivals.len())));
                arrivals.push(Arrival {
                    spot: link.to,
                    part: link.parts[1],
                    length,
                    by: Some((index, number)),
                });
            }
        }
        None
    }

    fn surface_of(&self, bridge: usize) -> Surface {
        match self.stage.crossing(bridge).kind {
            BridgeKind::Deck => Surface::Deck(bridge),
            BridgeKind::Lift => Surface::Lift(bridge),
            BridgeKind::Ferry => Surface::Ferry(bridge),
            BridgeKind::Gap => Surface::Gap(bridge),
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
