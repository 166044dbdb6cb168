//! The proof that a stage can be played.

use glam::Vec2;

use super::fault::Strictness::{Classic, Playable, Sound};
use super::fault::{FaultList, MAX_FAULTS, Stop};
use super::ground::STEP;
use super::mouth::{self, Mouth};
use super::scale::CLASSIC_RADII;
use super::textured::is_file_name;
use super::walk;
use crate::plane::{self, Bounds, Segment};
use crate::{BridgeKind, Difficulty, Page, Stage, StageFault, Strictness};

const MAX_ISLANDS: f32 = 1000.0;
const MAX_BRIDGES: f32 = 4000.0;
const MAX_POINTS: f32 = 40_000.0;
const MAX_ISLAND_POINTS: f32 = 6000.0;
const MAX_SPOTS: f32 = 10_000.0;
/// The greatest width and height, in pixels and in radii of the ball.
pub(crate) const MAX_SIDE: f32 = 8192.0;
const MAX_SIDE_IN_RADII: f32 = 1024.0;
/// The range of the ball's radius.
pub(crate) const RADII: [f32; 2] = [0.01, 1000.0];
/// tan 10°, and a hair for rounding.
const MAX_GRADIENT: f32 = 0.177;
/// The same for a shortcut: tan 22°.
const MAX_SHORTCUT_GRADIENT: f32 = 0.405;

impl Stage {
    /// Proves that this stage follows the rules of its difficulty and can be won, as far as geometry can tell:
    ///
    /// - every number is in range, and islands are simple polygons that do not touch;
    /// - the bridges form a spanning tree, meet their coasts exactly and cross nothing;
    /// - decks climb 10° at most, and lifts have a size and a rise that work;
    /// - no rail closes a bridge, and in a classic stage every coast has one;
    /// - elements lie on their islands;
    /// - on every island a ball can roll between all bridges, items and restart points, with room to line up.
    ///
    /// Stages that were loaded, or built from a page with the default options, have passed this already.
    /// For other stages see [`Stage::check`].
    ///
    /// # Errors
    /// The first fault that is found.
    pub fn validate(&self) -> Result<(), StageFault> {
        self.check(Classic)
    }

    /// Checks the stage at one level of strictness.
    ///
    /// # Errors
    /// The first fault that is found.
    pub fn check(&self, strictness: Strictness) -> Result<(), StageFault> {
        self.first_fault(strictness, Self::check_all)
    }

    /// Lists all faults, up to a thousand, at one level of strictness. The checks come in rounds: numbers and
    /// references, islands, the ends of bridges, and the rest. A round that finds the stage
    /// [unsound](Strictness::Sound) is the last.
    pub fn faults(&self, strictness: Strictness) -> Vec<StageFault> {
        let mut list = FaultList::new(strictness, MAX_FAULTS);
        // Whether or not the checks stop early, the list holds what they found.
        let _ = self.check_all(&mut list);
        list.faults
    }

    /// Checks only the numbers and the islands, for a builder that has nothing else yet.
    pub(crate) fn check_land(&self) -> Result<(), StageFault> {
        self.first_fault(Sound, |stage, list| {
            stage.check_sizes(list)?;
            stage.normalized().check_islands(list)
        })
    }

    /// Checks only the width, the height and the ball's radius.
    pub(crate) fn check_dimensions(&self) -> Result<(), StageFault> {
        self.first_fault(Sound, Self::check_frame)
    }

    fn first_fault(
        &self,
        strictness: Strictness,
        checks: impl FnOnce(&Self, &mut FaultList) -> Result<(), Stop>,
    ) -> Result<(), StageFault> {
        let mut list = FaultList::new(strictness, 1);
        checks(self, &mut list).map_err(|Stop| list.faults.remove(0))
    }

    fn check_all(&self, list: &mut FaultList) -> Result<(), Stop> {
        self.check_sizes(list)?;
        self.check_references(list)?;
        list.stop_unless_sound()?;
        self.check_later_numbers(list)?;
        list.stop_unless_sound()?;
        self.check_network(list)?;

        let stage = self.normalized();
        stage.check_islands(list)?;
        list.stop_unless_sound()?;
        stage.check_element_places(list)?;
        let mut mouths = Vec::new();
        for (bridge, data) in stage.crossings().enumerate() {
            let ends = stage.mouths_of(data);
            let as_shortcut = self.shortcut_fault(bridge, "does not meet its coasts at both ends");
            list.require(Sound, ends.is_some(), || {
                as_shortcut.unwrap_or(StageFault::BridgeOffCoast { bridge })
            })?;
            mouths.extend(ends);
        }
        list.stop_unless_sound()?;

        let obstacles = stage.obstacles(&mouths);
        for (bridge, ends) in mouths.iter().enumerate() {
            self.check_bridge_size(bridge, ends, list)?;
            let is_clear =
                self.crossing(bridge).kind == BridgeKind::Gap || stage.is_clear(bridge, ends, &obstacles);
            let as_shortcut = self.shortcut_fault(bridge, "runs into land, a rail or a bridge");
            list.require(Sound, is_clear, || as_shortcut.unwrap_or(StageFault::BridgeBlocked { bridge }))?;
        }
        if list.strictness >= Classic && self.difficulty == Difficulty::Classic {
            stage.check_rails(&mouths, list)?;
        }
        if list.strictness >= Playable {
            stage.check_reach(&mouths, list)?;
        }
        Ok(())
    }

    /// The fault of the crossing with this index, if that is a shortcut.
    fn shortcut_fault(&self, crossing: usize, problem: &'static str) -> Option<StageFault> {
        Some(StageFault::BadShortcut { shortcut: crossing.checked_sub(self.bridges.len())?, problem })
    }

    fn check_frame(&self, list: &mut FaultList) -> Result<(), Stop> {
        let width = self.width as f32;
        let height = self.height as f32;
        let side = [1.0, MAX_SIDE];
        for (what, value, sound, classic) in [
            ("the format", self.format as f32, [1.0, Self::LATEST_FORMAT as f32], None),
            ("the width", width, side, Some([Page::WIDTH as f32; 2])),
            ("the height", height, side, Some([1.0, Self::MAX_HEIGHT as f32])),
            ("the top", self.top as f32, [0.0, Page::MAX_HEIGHT as f32], None),
            ("the ball's radius", self.ball_radius, RADII, Some(CLASSIC_RADII)),
        ] {
            list.within(|| what.into(), value, &[(Sound, sound), (Classic, classic.unwrap_or(sound))])?;
        }
        list.stop_unless_sound()?;
        let across = width.max(height) / self.ball_radius;
        let limits = [(Sound, [0.0, MAX_SIDE_IN_RADII])];
        list.within(|| "the stage's longer side, in radii of the ball,".into(), across, &limits)
    }

    fn check_sizes(&self, list: &mut FaultList) -> Result<(), Stop> {
        self.check_frame(list)?;
        let coasts = || self.islands.iter().flat_map(|island| island.rings()).flatten();
        let rails = || self.rails.iter().flat_map(|rail| &rail.points);
        let count = |most: f32| [0.0, most];
        for (what, value, sound, classic) in [
            (
                "the number of islands",
                self.islands.len() as f32,
                [1.0, MAX_ISLANDS],
                Some([2.0, MAX_ISLANDS]),
            ),
            ("the number of bridges", self.bridges.len() as f32, count(MAX_BRIDGES), None),
            ("the number of rails", self.rails.len() as f32, count(MAX_SPOTS), None),
            ("the number of points on coasts", coasts().count() as f32, count(MAX_POINTS), None),
            ("the number of points on rails", rails().count() as f32, count(1.5 * MAX_POINTS), None),
            ("the number of portals", self.portals.len() as f32, count(MAX_SPOTS), Some(count(16.0))),
            ("the number of large items", self.large_items.len() as f32, count(MAX_SPOTS), Some(count(6.0))),
            ("the number of items and restart points", self.spots().count() as f32, count(MAX_SPOTS), None),
        ] {
            list.within(|| what.into(), value, &[(Sound, sound), (Classic, classic.unwrap_or(sound))])?;
        }
        self.check_later_counts(list)?;
        list.stop_unless_sound()?;

        let ends = self.crossings().flat_map(|bridge| [bridge.from, bridge.to]);
        for point in coasts().chain(rails()).copied().chain(ends).chain(self.spots().map(|(_, spot)| spot.at))
        {
            list.within(|| "an x coordinate".into(), point.x, &[(Sound, [0.0, self.width as f32])])?;
            list.within(|| "a y coordinate".into(), point.y, &[(Sound, [0.0, self.height as f32])])?;
        }
        let highest = 20_000.0 * self.ball_radius;
        for (index, island) in self.islands.iter().enumerate() {
            let points = island.rings().map(<[Vec2]>::len).sum::<usize>() as f32;
            let limits = [(Sound, [3.0, MAX_POINTS]), (Classic, [3.0, MAX_ISLAND_POINTS])];
            list.within(|| format!("the number of points of island {index}"), points, &limits)?;
            let limits = [(Sound, [-highest, highest]), (Classic, [-5000.0, 5000.0])];
            list.within(|| format!("the height of island {index}"), island.height, &limits)?;
        }
        let extent = self.normalized().extent();
        let limits = [(Sound, [0.0, 128.0]), (Classic, [0.0, 32.0])];
        list.within(|| "the extent of all coasts, in stages,".into(), extent, &limits)?;

        let are_addresses = self.portals.iter().all(|portal| crate::text::is_web_address(&portal.url));
        list.require(Sound, are_addresses, || StageFault::PortalAddress)?;
        list.require(Sound, is_file_name(&self.image), || StageFault::ImageName)
    }

    /// The area of the islands' and the edges' bounding boxes, in classic stages. The cost of the checks and
    /// of routes follows it.
    fn extent(&self) -> f32 {
        let outlines = self.islands.iter().map(|island| Bounds::of(&island.outline));
        let rail_pieces = self.rails.iter().flat_map(|rail| plane::segments(&rail.points));
        let pieces = self.islands.iter().flat_map(|island| island.coast()).chain(rail_pieces);
        let boxes = outlines.chain(pieces.map(Segment::bounds));
        let covered: f32 = boxes.map(|b| ((b.max - b.min).max(Vec2::ZERO) + STEP).element_product()).sum();
        covered / (Page::WIDTH * Self::MAX_HEIGHT) as f32
    }

    fn check_references(&self, list: &mut FaultList) -> Result<(), Stop> {
        let ends = self.bridges.iter().flat_map(|bridge| bridge.islands).map(|island| ("a bridge", island));
        let rails = self.rails.iter().map(|rail| ("a rail", rail.island));
        let shortcuts =
            self.shortcuts.iter().flat_map(|cut| cut.islands).map(|island| ("a shortcut", island));
        let spots = self.spots().map(|(what, spot)| (what, spot.island));
        for (what, island) in spots.chain(ends).chain(rails).chain(shortcuts) {
            list.require(Sound, island < self.islands.len(), || StageFault::NoSuchIsland { what, island })?;
        }
        Ok(())
    }

    fn check_network(&self, list: &mut FaultList) -> Result<(), Stop> {
        let mut is_reached = vec![false; self.islands.len()];
        is_reached[self.start.island] = true;
        for (_, exit) in walk(&self.exits(), self.start.island) {
            is_reached[exit.to] = true;
        }
        let is_tree = self.bridges.len() + 1 == self.islands.len() && !is_reached.contains(&false);
        list.require(Classic, is_tree, || StageFault::NotATree)?;
        list.require(Classic, self.start.island != self.goal.island, || StageFault::GoalAtStart)?;
        for (island, is_reached) in is_reached.into_iter().enumerate() {
            list.require(Playable, is_reached, || StageFault::Disconnected { island })?;
            let has_restart = self.restarts.iter().any(|spot| spot.island == island);
            list.require(Playable, has_restart, || StageFault::NoRestart { island })?;
        }
        Ok(())
    }

    fn check_islands(&self, list: &mut FaultList) -> Result<(), Stop> {
        struct Edge {
            segment: Segment,
            island: usize,
            number: usize,
            /// The number of the next edge of its ring.
            next: usize,
        }
        let mut edges = Vec::new();
        for (index, island) in self.islands.iter().enumerate() {
            let is_ring = |ring: &[Vec2]| {
                plane::signed_area(ring).abs() >= 1.0 && plane::edges(ring).all(|edge| edge.a != edge.b)
            };
            let is_lake = |(n, hole): (usize, &Vec<Vec2>)| {
                let mut rings = island.rings().enumerate();
                rings.all(|(m, ring)| m == n + 1 || plane::encloses(ring, hole[0]) == (m == 0))
            };
            let is_valid = island.rings().all(is_ring) && island.holes.iter().enumerate().all(is_lake);
            list.require(Sound, is_valid, || StageFault::BadOutline { island: index })?;
            for ring in island.rings() {
                let first = edges.len();
                for (n, segment) in plane::edges(ring).enumerate() {
                    let next = first + (n + 1) % ring.len();
                    edges.push(Edge { segment, island: index, number: first + n, next });
                }
            }
        }
        let clash = |a: usize, b: usize| {
            if a == b {
                StageFault::BadOutline { island: a }
            } else {
                StageFault::IslandsTouch { islands: [a.min(b), a.max(b)] }
            }
        };
        let top = |edge: &Edge| edge.segment.bounds().min.y;
        edges.sort_by(|a, b| top(a).total_cmp(&top(b)));
        for (at, edge) in edges.iter().enumerate() {
            let bottom = edge.segment.bounds().max.y;
            let mut others = edges[at + 1..].iter().take_while(|other| top(other) <= bottom);
            let clashes = |other: &&Edge| {
                other.number != edge.next && other.next != edge.number && edge.segment.meets(other.segment)
            };
            if let Some(other) = others.find(clashes) {
                list.require(Sound, false, || clash(edge.island, other.island))?;
            }
        }
        for (a, island) in self.islands.iter().enumerate() {
            let bounds = Bounds::of(&island.outline);
            for (b, other) in self.islands.iter().enumerate() {
                let is_inside = |&at: &Vec2| bounds.overlaps(Bounds::of(&[at])) && island.contains(at);
                list.require(Sound, a == b || !other.outline.first().is_some_and(is_inside), || clash(a, b))?;
            }
        }
        Ok(())
    }

    /// Uses only the directions of `ends`, which may therefore come from a scaled copy of the stage.
    fn check_bridge_size(&self, bridge: usize, ends: &[Mouth; 2], list: &mut FaultList) -> Result<(), Stop> {
        let data = self.crossing(bridge);
        let is_shortcut = bridge >= self.bridges.len();
        let name = |kind: &str| match bridge.checked_sub(self.bridges.len()) {
            Some(shortcut) => format!("shortcut {shortcut}"),
            None => format!("{kind} {bridge}"),
        };
        let radii = |least: f32, most: f32| [least * self.ball_radius, most * self.ball_radius];
        let [a, b] = data.islands.map(|island| self.islands[island].height);
        let rise = (a - b).abs();
        let heading = (data.to - data.from).normalize();
        let squareness = ends[0].inward.dot(-heading).min(ends[1].inward.dot(heading));

        let is_beam_allowed = self.format > Self::FORMAT && data.kind == BridgeKind::Deck;
        let least = if is_beam_allowed { 1.6 } else { 2.6 };
        let limits =
            [(Sound, radii(0.2, 200.0)), (Playable, radii(least, 200.0)), (Classic, radii(least, 40.0))];
        list.within(|| format!("the width of {}", name("bridge")), data.width, &limits)?;
        match data.kind {
            BridgeKind::Deck => {
                let gradient = if is_shortcut { MAX_SHORTCUT_GRADIENT } else { MAX_GRADIENT };
                let limits = [(Playable, [0.0, gradient * data.length() * squareness])];
                list.within(|| format!("the rise of {}", name("bridge")), rise, &limits)
            }
            BridgeKind::Lift => {
                let limits = [(Classic, [3.0 * self.ball_radius, self.width as f32])];
                list.within(|| format!("the length of {}", name("lift")), data.length(), &limits)?;
                list.within(
                    || format!("the rise of {}", name("lift")),
                    rise,
                    &[(Classic, radii(6.99, 15.01))],
                )?;
                list.require(Sound, squareness > 0.9999, || StageFault::SkewLift { bridge })
            }
            BridgeKind::Ferry => {
                let limits = [(Sound, radii(6.0, 200.0))];
                list.within(|| format!("the length of {}", name("ferry")), data.length(), &limits)?;
                list.within(|| format!("the rise of {}", name("ferry")), rise, &[(Sound, [0.0; 2])])?;
                let what =
                    || format!("the cosine of the angle between {} and its coasts' normals", name("ferry"));
                list.within(what, squareness, &[(Sound, [0.9999, 2.0])])
            }
            BridgeKind::Gap if is_shortcut => Ok(()),
            BridgeKind::Gap => {
                let is_hard = self.difficulty == Difficulty::Hard;
                list.require(Classic, is_hard, || StageFault::GapOnSafeWay { bridge })?;
                let limits = [(Playable, radii(0.0, 8.0))];
                list.within(|| format!("the length of gap {bridge}"), data.length(), &limits)?;
                list.within(|| format!("the rise of gap {bridge}"), rise, &[(Playable, radii(0.0, 2.0))])
            }
        }
    }

    /// The coasts, the bridges' outlines and the rails.
    fn obstacles(&self, mouths: &[[Mouth; 2]]) -> Vec<Obstacle> {
        let ring = |points: &[Vec2]| Obstacle::new(points.to_vec(), false);
        let coasts = self.islands.iter().flat_map(|island| island.rings()).map(ring);
        let built = self.crossings().zip(mouths).filter(|(bridge, _)| bridge.kind != BridgeKind::Gap);
        let decks = built.map(|(_, ends)| ring(&mouth::outline(ends)));
        let rails = self.rails.iter().map(|rail| Obstacle::new(rail.points.clone(), true));
        coasts.chain(decks).chain(rails).collect()
    }

    /// Whether nothing enters a bridge's deck, and no rail stands in the ball's way on to it.
    fn is_clear(&self, bridge: usize, ends: &[Mouth; 2], obstacles: &[Obstacle]) -> bool {
        let radius = self.ball_radius;
        let data = self.crossing(bridge);
        let heading = (data.to - data.from).normalize();
        let inner = |sideways: f32, inland: f32| {
            let pull = |mouth: Mouth| {
                let across = mouth.segment().direction() * sideways;
                let inland = heading * inland * heading.dot(mouth.inward).signum();
                let corners = [mouth.corners[0] + across + inland, mouth.corners[1] - across + inland];
                mouth.with_corners(corners)
            };
            mouth::outline(&ends.map(pull))
        };
        let deck = inner(0.25, -0.25);
        let lane = inner((data.width / 2.0 - 1.2 * radius).max(0.25), 0.5 * radius);
        let near = Bounds::of(&deck).grown(radius);
        let blocks = |obstacle: &Obstacle| {
            let count = obstacle.points.len() - usize::from(obstacle.is_rail);
            let area = if obstacle.is_rail { &lane } else { &deck };
            let mut pieces = plane::edges(&obstacle.points).take(count);
            pieces.any(|piece| piece.bounds().overlaps(near) && piece.enters(area))
        };
        // The outlines of two equal bridges enter neither.
        let earlier = self.crossings().take(bridge).filter(|other| other.kind != BridgeKind::Gap);
        let mut middles = earlier.map(|other| other.from.midpoint(other.to));
        !obstacles.iter().filter(|obstacle| obstacle.bounds.overlaps(near)).any(blocks)
            && !middles.any(|at| near.overlaps(Bounds::of(&[at])) && plane::encloses(&deck, at))
    }

    fn check_rails(&self, mouths: &[[Mouth; 2]], list: &mut FaultList) -> Result<(), Stop> {
        for (island, shores) in self.shores(mouths).iter().enumerate() {
            let mut stretches = shores.iter().flat_map(|shore| shore.closed_stretches());
            let is_guarded = stretches.all(|stretch| self.is_guarded(island, &stretch));
            list.require(Classic, is_guarded, || StageFault::Unguarded { island })?;
        }
        Ok(())
    }

    fn is_guarded(&self, island: usize, stretch: &[Vec2]) -> bool {
        let own = || self.rails.iter().filter(|rail| rail.island == island);
        if own().any(|rail| rail.points == stretch) {
            return true;
        }
        let pieces: Vec<Segment> = own().flat_map(|rail| plane::segments(&rail.points)).collect();
        // The search resumes at the piece that guarded the point before.
        let mut last = 0;
        for edge in plane::segments(stretch) {
            let steps = (edge.length() / self.ball_radius) as usize + 1;
            for step in 0..=steps {
                let point = edge.a.lerp(edge.b, step as f32 / steps as f32);
                let mut order = (last..pieces.len()).chain(0..last);
                match order.find(|&n| pieces[n].distance(point) <= 1.5 * self.ball_radius) {
                    Some(piece) => last = piece,
                    None => return false,
                }
            }
        }
        true
    }

    fn check_reach(&self, mouths: &[[Mouth; 2]], list: &mut FaultList) -> Result<(), Stop> {
        let mut wanted = vec![Vec::new(); self.islands.len()];
        for (bridge, ends) in self.bridges.iter().zip(mouths) {
            for (island, mouth) in bridge.islands.into_iter().zip(ends) {
                wanted[island].push(("a bridge", mouth.approach(self.ball_radius)));
            }
        }
        for (what, spot) in self.spots() {
            wanted[spot.island].push((what, spot.at));
        }

        for (island, (ground, wanted)) in self.grounds().iter().zip(wanted).enumerate() {
            let mut reached = None;
            for (what, at) in wanted {
                // An item is taken from a distance; everywhere else the ball itself must fit.
                let node = if what.ends_with("item") {
                    let is_on_land = self.islands[island].contains(at);
                    ground.node_near(at, 1.8 * self.ball_radius).filter(|_| is_on_land)
                } else {
                    ground.node_under_ball(at, self.ball_radius)
                };
                let is_reached =
                    node.is_some_and(|node| reached.get_or_insert_with(|| ground.reachable_from(node))[node]);
                list.require(Playable, is_reached, || StageFault::Unreachable { island, what })?;
            }
        }
        Ok(())
    }
}

/// A closed ring that must not enter a deck, or a rail that must not stand in a bridge's lane.
struct Obstacle {
    bounds: Bounds,
    points: Vec<Vec2>,
    is_rail: bool,
}

impl Obstacle {
    fn new(points: Vec<Vec2>, is_rail: bool) -> Self {
        Self { bounds: Bounds::of(&points), points, is_rail }
    }
}
