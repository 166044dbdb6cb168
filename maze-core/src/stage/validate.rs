//! The proof that a stage can be played.

use glam::Vec2;

use super::ground::{Ground, STEP};
use super::mouth::{self, Mouth};
use super::textured::is_file_name;
use super::walk;
use crate::plane::{self, Bounds, Segment};
use crate::{BridgeKind, Page, Stage};

const MAX_ISLANDS: usize = 1000;
const MAX_POINTS: usize = 40_000;
const MAX_ISLAND_POINTS: usize = 6000;
const MAX_SPOTS: usize = 10_000;
/// tan 10°, and a hair for rounding.
const MAX_GRADIENT: f32 = 0.177;

/// Why a stage cannot be played.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what the variants and their fields mean")]
pub enum StageFault {
    #[error("{what} is {value}, but must be from {least} to {most}")]
    OutOfRange { what: String, value: f32, least: f32, most: f32 },
    #[error("`image` must be the name of a file in the stage's own folder")]
    ImageName,
    #[error("a portal leads to something other than an http or https address")]
    PortalAddress,
    #[error("{what} refers to island {island}, which does not exist")]
    NoSuchIsland { what: &'static str, island: usize },
    #[error("island {island} is not a valid polygon")]
    BadOutline { island: usize },
    #[error("islands {} and {} touch", islands[0], islands[1])]
    IslandsTouch { islands: [usize; 2] },
    #[error("the bridges do not join all islands by exactly one way")]
    NotATree,
    #[error("bridge {bridge} does not meet a straight piece of coast at both ends")]
    BridgeOffCoast { bridge: usize },
    #[error("bridge {bridge} runs into land, a rail or another bridge")]
    BridgeBlocked { bridge: usize },
    #[error("lift {bridge} is not square to its coasts")]
    SkewLift { bridge: usize },
    #[error("the start and the goal share an island")]
    GoalAtStart,
    #[error("island {island} has no restart point")]
    NoRestart { island: usize },
    #[error("island {island} has a coast without a rail")]
    Unguarded { island: usize },
    #[error("on island {island} the ball cannot reach {what}")]
    Unreachable { island: usize, what: &'static str },
}

fn within(what: impl FnOnce() -> String, value: f32, least: f32, most: f32) -> Result<(), StageFault> {
    require((least..=most).contains(&value), || StageFault::OutOfRange { what: what(), value, least, most })
}

fn require(holds: bool, fault: impl FnOnce() -> StageFault) -> Result<(), StageFault> {
    if holds { Ok(()) } else { Err(fault()) }
}

impl Stage {
    /// Proves that the stage can be won, as far as geometry can tell:
    ///
    /// - every number is in range, and islands are simple polygons that do not touch;
    /// - the bridges form a spanning tree, meet their coasts exactly and cross nothing;
    /// - decks climb 10° at most, and lifts have a size and a rise that work;
    /// - every coast has a rail, and no rail closes a bridge;
    /// - on every island a ball can roll between all bridges, items and restart points, with room to line up.
    ///
    /// Stages that were built or loaded have passed this already.
    ///
    /// # Errors
    /// The first fault that is found.
    pub fn validate(&self) -> Result<(), StageFault> {
        self.survey().map(drop)
    }

    /// Validates the stage, and keeps what that worked out.
    pub(crate) fn survey(&self) -> Result<(Vec<[Mouth; 2]>, Vec<Ground>), StageFault> {
        let mouths = self.check_layout()?;
        let grounds = self.grounds();
        self.check_reach(&mouths, &grounds)?;
        Ok((mouths, grounds))
    }

    /// Everything but the ball's reach.
    pub(crate) fn check_layout(&self) -> Result<Vec<[Mouth; 2]>, StageFault> {
        self.check_sizes()?;
        self.check_references()?;
        self.check_islands()?;
        let mouths = self.mouths()?;
        self.check_bridges(&mouths)?;
        self.check_rails(&mouths)?;
        Ok(mouths)
    }

    fn check_sizes(&self) -> Result<(), StageFault> {
        let (width, height) = (Page::WIDTH as f32, self.height as f32);
        let coasts = || self.islands.iter().flat_map(|island| island.rings()).flatten();
        let rails = || self.rails.iter().flat_map(|rail| &rail.points);
        for (what, value, least, most) in [
            ("the format", self.format as f32, 1.0, Self::FORMAT as f32),
            ("the width", self.width as f32, width, width),
            ("the height", height, 1.0, Self::MAX_HEIGHT as f32),
            ("the top", self.top as f32, 0.0, Page::MAX_HEIGHT as f32),
            ("the ball's radius", self.ball_radius, width / 260.0, width / 170.0),
            ("the number of islands", self.islands.len() as f32, 2.0, MAX_ISLANDS as f32),
            ("the number of rails", self.rails.len() as f32, 0.0, MAX_SPOTS as f32),
            ("the number of points on coasts", coasts().count() as f32, 0.0, MAX_POINTS as f32),
            ("the number of points on rails", rails().count() as f32, 0.0, 1.5 * MAX_POINTS as f32),
            ("the number of portals", self.portals.len() as f32, 0.0, 16.0),
            ("the number of large items", self.large_items.len() as f32, 0.0, 6.0),
            ("the number of items and restart points", self.spots().count() as f32, 0.0, MAX_SPOTS as f32),
        ] {
            within(|| what.into(), value, least, most)?;
        }
        let ends = self.bridges.iter().flat_map(|bridge| [bridge.from, bridge.to]);
        for point in coasts().chain(rails()).copied().chain(ends).chain(self.spots().map(|(_, spot)| spot.at))
        {
            within(|| "an x coordinate".into(), point.x, 0.0, width)?;
            within(|| "a y coordinate".into(), point.y, 0.0, height)?;
        }
        for (index, island) in self.islands.iter().enumerate() {
            let points = island.rings().map(<[Vec2]>::len).sum::<usize>() as f32;
            within(
                || format!("the number of points of island {index}"),
                points,
                3.0,
                MAX_ISLAND_POINTS as f32,
            )?;
            within(|| format!("the height of island {index}"), island.height, -5000.0, 5000.0)?;
        }
        // What the checks and the routes cost follows the islands' and the edges' bounding boxes.
        let outlines = self.islands.iter().map(|island| Bounds::of(&island.outline));
        let rail_pieces = self.rails.iter().flat_map(|rail| plane::segments(&rail.points));
        let pieces = self.islands.iter().flat_map(|island| island.coast()).chain(rail_pieces);
        let boxes = outlines.chain(pieces.map(Segment::bounds));
        let covered: f32 = boxes.map(|b| ((b.max - b.min).max(Vec2::ZERO) + STEP).element_product()).sum();
        let stage_area = width * Self::MAX_HEIGHT as f32;
        within(|| "the extent of all coasts, in stages,".into(), covered / stage_area, 0.0, 32.0)?;
        require(self.portals.iter().all(|portal| crate::text::is_web_address(&portal.url)), || {
            StageFault::PortalAddress
        })?;
        require(is_file_name(&self.image), || StageFault::ImageName)
    }

    fn check_references(&self) -> Result<(), StageFault> {
        let ends = self.bridges.iter().flat_map(|bridge| bridge.islands).map(|island| ("a bridge", island));
        let rails = self.rails.iter().map(|rail| ("a rail", rail.island));
        for (what, island) in self.spots().map(|(what, spot)| (what, spot.island)).chain(ends).chain(rails) {
            require(island < self.islands.len(), || StageFault::NoSuchIsland { what, island })?;
        }
        let tree_size = self.islands.len() - 1;
        require(self.bridges.len() == tree_size && walk(&self.exits(), 0).len() == tree_size, || {
            StageFault::NotATree
        })?;
        require(self.start.island != self.goal.island, || StageFault::GoalAtStart)?;
        (0..self.islands.len()).try_for_each(|island| {
            require(self.restarts.iter().any(|spot| spot.island == island), || StageFault::NoRestart {
                island,
            })
        })
    }

    fn check_islands(&self) -> Result<(), StageFault> {
        // Each edge with its island, its own number and that of the next edge of its ring.
        let mut edges = Vec::new();
        for (index, island) in self.islands.iter().enumerate() {
            let is_ring = |ring: &[Vec2]| {
                plane::signed_area(ring).abs() >= 1.0 && plane::edges(ring).all(|edge| edge.a != edge.b)
            };
            let is_lake = |(n, hole): (usize, &Vec<Vec2>)| {
                island
                    .rings()
                    .enumerate()
                    .all(|(m, ring)| m == n + 1 || plane::encloses(ring, hole[0]) == (m == 0))
            };
            let valid = island.rings().all(is_ring) && island.holes.iter().enumerate().all(is_lake);
            require(valid, || StageFault::BadOutline { island: index })?;
            for ring in island.rings() {
                let first = edges.len();
                let numbered = plane::edges(ring).enumerate();
                edges
                    .extend(numbered.map(|(n, edge)| (edge, index, first + n, first + (n + 1) % ring.len())));
            }
        }
        let clash = |a: usize, b: usize| match a == b {
            true => StageFault::BadOutline { island: a },
            false => StageFault::IslandsTouch { islands: [a.min(b), a.max(b)] },
        };
        edges.sort_by(|a, b| a.0.bounds().min.y.total_cmp(&b.0.bounds().min.y));
        for (at, &(edge, island, number, next)) in edges.iter().enumerate() {
            let bottom = edge.bounds().max.y;
            for other in edges[at + 1..].iter().take_while(|other| other.0.bounds().min.y <= bottom) {
                require(other.2 == next || other.3 == number || !edge.meets(other.0), || {
                    clash(island, other.1)
                })?;
            }
        }
        for (a, island) in self.islands.iter().enumerate() {
            let bounds = Bounds::of(&island.outline);
            for (b, at) in self.islands.iter().map(|other| other.outline[0]).enumerate() {
                require(a == b || !bounds.overlaps(Bounds::of(&[at])) || !island.contains(at), || {
                    clash(a, b)
                })?;
            }
        }
        Ok(())
    }

    fn check_bridges(&self, mouths: &[[Mouth; 2]]) -> Result<(), StageFault> {
        let radius = self.ball_radius;
        let outlines: Vec<[Vec2; 4]> = mouths.iter().map(mouth::outline).collect();
        let lines = self.islands.iter().flat_map(|island| island.rings()).map(|ring| (ring, true));
        let lines = lines.chain(outlines.iter().map(|outline| (&outline[..], true)));
        let lines = lines.chain(self.rails.iter().map(|rail| (&rail.points[..], false)));
        let lines: Vec<_> = lines.map(|(points, closed)| (Bounds::of(points), points, closed)).collect();

        for (bridge, (data, ends)) in self.bridges.iter().zip(mouths).enumerate() {
            let [a, b] = data.islands.map(|island| self.islands[island].height);
            let heading = (data.to - data.from).normalize();
            let squareness = ends[0].inward.dot(-heading).min(ends[1].inward.dot(heading));
            within(|| format!("the width of bridge {bridge}"), data.width, 2.6 * radius, 40.0 * radius)?;
            if data.kind == BridgeKind::Lift {
                within(
                    || format!("the length of lift {bridge}"),
                    data.length(),
                    3.0 * radius,
                    self.width as f32,
                )?;
                within(
                    || format!("the rise of lift {bridge}"),
                    (a - b).abs(),
                    6.99 * radius,
                    15.01 * radius,
                )?;
                require(squareness > 0.9999, || StageFault::SkewLift { bridge })?;
            } else {
                let most = MAX_GRADIENT * data.length() * squareness;
                within(|| format!("the rise of bridge {bridge}"), (a - b).abs(), 0.0, most)?;
            }

            // Nothing may enter the deck, and no rail may stand in the ball's way on to it.
            let inner = |sideways: f32, inland: f32| {
                let pull = |mouth: Mouth| {
                    let across = mouth.segment().direction() * sideways;
                    let inland = heading * inland * heading.dot(mouth.inward).signum();
                    Mouth {
                        corners: [mouth.corners[0] + across + inland, mouth.corners[1] - across + inland],
                        ..mouth
                    }
                };
                mouth::outline(&ends.map(pull))
            };
            let (deck, lane) = (inner(0.25, -0.25), inner(data.width / 2.0 - 1.2 * radius, 0.5 * radius));
            let near = Bounds::of(&deck).grown(radius);
            for &(_, points, closed) in lines.iter().filter(|line| line.0.overlaps(near)) {
                let mut pieces = plane::edges(points).take(points.len() - usize::from(!closed));
                let area = if closed { &deck } else { &lane };
                let blocked = pieces.any(|piece| piece.bounds().overlaps(near) && piece.enters(area));
                require(!blocked, || StageFault::BridgeBlocked { bridge })?;
            }
        }
        Ok(())
    }

    fn check_rails(&self, mouths: &[[Mouth; 2]]) -> Result<(), StageFault> {
        for (island, shores) in self.shores(mouths).iter().enumerate() {
            let own = || self.rails.iter().filter(|rail| rail.island == island);
            for stretch in shores.iter().flat_map(|shore| shore.closed_stretches()) {
                if own().any(|rail| rail.points == stretch) {
                    continue;
                }
                let pieces: Vec<Segment> = own().flat_map(|rail| plane::segments(&rail.points)).collect();
                // The search resumes at the piece that guarded the point before.
                let mut last = 0;
                let mut guarded = |point: Vec2| {
                    let order = (last..pieces.len()).chain(0..last);
                    let found =
                        order.into_iter().find(|&n| pieces[n].distance(point) <= 1.5 * self.ball_radius);
                    found.inspect(|&n| last = n).is_some()
                };
                for edge in plane::segments(&stretch) {
                    let steps = (edge.length() / self.ball_radius) as usize + 1;
                    let all =
                        (0..=steps).all(|step| guarded(edge.a.lerp(edge.b, step as f32 / steps as f32)));
                    require(all, || StageFault::Unguarded { island })?;
                }
            }
        }
        Ok(())
    }

    fn check_reach(&self, mouths: &[[Mouth; 2]], grounds: &[Ground]) -> Result<(), StageFault> {
        let mut wanted = vec![Vec::new(); self.islands.len()];
        for (bridge, ends) in self.bridges.iter().zip(mouths) {
            for (island, mouth) in bridge.islands.into_iter().zip(ends) {
                wanted[island].push(("a bridge", mouth.approach(self.ball_radius)));
            }
        }
        self.spots().for_each(|(what, spot)| wanted[spot.island].push((what, spot.at)));

        for (island, (ground, wanted)) in grounds.iter().zip(wanted).enumerate() {
            let mut reached = None;
            for (what, at) in wanted {
                // An item is taken from a distance; everywhere else the ball itself must fit.
                let is_item = what.ends_with("item");
                let fits = if is_item {
                    self.islands[island].contains(at)
                } else {
                    ground.clearance_at(at) >= self.ball_radius
                };
                let node = ground.node_near(at, if is_item { 1.8 * self.ball_radius } else { 1.5 * STEP });
                let connected =
                    node.is_some_and(|node| reached.get_or_insert_with(|| ground.reachable_from(node))[node]);
                require(fits && connected, || StageFault::Unreachable { island, what })?;
            }
        }
        Ok(())
    }
}
