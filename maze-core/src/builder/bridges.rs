//! Step 3: find where bridges can go.

use std::collections::BTreeSet;

use glam::Vec2;

use super::piers::{self, Axis, Crossing, Landing};
use super::{BuildOptions, DIAMETER, DropReason, Dropped, land};
use crate::grid::DisjointSets;
use crate::plane::{Bounds, Segment};
use crate::random::SplitMix64;
use crate::stage::ground::Ground;
use crate::{Bridge, Island, Stage};

/// Bridges of this many pixels or more are broader.
const LONG: f32 = 140.0;
/// Longer bridges are built only to islands that have no other.
const NEIGHBOURLY: f32 = 220.0;
/// Water that stays free on both sides of a bridge.
const CLEARANCE: f32 = 3.0;
/// The cosine of the greatest angle between a bridge and the normal of a coast.
const LEAST_SQUARENESS: f32 = 0.58;
/// The shortest bridge between two piers, in pixels.
const SHORTEST: f32 = 2.0;
/// How many pairs of islands are tried with piers, for each island.
const PIER_TRIES: usize = 24;

/// The widths of bridges, in pixels.
#[derive(Clone, Copy)]
struct Widths {
    narrow: f32,
    angled: f32,
    usual: f32,
    long: f32,
}

impl Widths {
    fn new(options: &BuildOptions) -> Self {
        // With whole pixels, a bridge's corner is either on a corner of the coast or well apart from it.
        let usual = (options.bridge_width.unwrap_or(3.0) * DIAMETER).round();
        let long = (options.bridge_width.unwrap_or(4.0) * DIAMETER).round();
        Self { narrow: usual.min(2.0 * DIAMETER), angled: usual.min(26.0), usual, long }
    }
}

/// A straight piece of coast, with the land to the side of `perp`.
#[derive(Clone, Copy)]
struct Quay {
    island: usize,
    edge: Segment,
    outward: Vec2,
}

/// Two quays that face each other: the line along the first on which a bridge may begin, and its span.
#[derive(Clone, Copy)]
struct Channel {
    islands: [usize; 2],
    shared: Segment,
    span: Vec2,
}

/// Possible bridges, none of which cross. A spanning forest should go in first, so that no mere alternative
/// can block the only way somewhere.
pub(super) struct Network {
    widths: Widths,
    random: SplitMix64,
    quays: Vec<Quay>,
    channels: Vec<Channel>,
    /// Where the ball can roll on each island. `None` if it can roll wherever there is land.
    grounds: Option<Vec<Ground>>,
    /// The edges of the coasts, then the sides of the bridges.
    obstacles: Vec<(Bounds, Segment)>,
    coast_edges: usize,
    bridges: Vec<Bridge>,
    joined: BTreeSet<[usize; 2]>,
    groups: DisjointSets,
}

/// Does what [`connect_islands`] does, without telling which islands were removed.
pub fn find_bridges(stage: &mut Stage) {
    connect_islands(stage);
}

/// Replaces the stage's bridges with a network of possible ones, none of which cross: to each island's
/// neighbours left, right, above and below, and at an angle where nothing else reaches. If that leaves
/// islands apart, as round ones are, their coasts get short piers for bridges to end on.
///
/// Islands that cannot be reached at all are removed, and returned.
pub fn connect_islands(stage: &mut Stage) -> Vec<Dropped> {
    let mut network = Network::between_straight_coasts(stage, &BuildOptions::DEFAULT);
    if !network.is_connected() {
        network.grounds = Some(land::rollable_grounds(stage));
        network.add_forest_with_piers(&stage.islands);
        network.add_neighbours_with_piers(&stage.islands);
    }
    let dropped = network.finish(stage);
    piers::build_all(stage);
    dropped
}

fn sorted([a, b]: [usize; 2]) -> [usize; 2] {
    [a.min(b), a.max(b)]
}

/// Every pair of facing quays, the most attractive first: short, and wide enough for a full bridge.
fn channels(quays: &[Quay], widths: Widths) -> Vec<Channel> {
    let mut channels = Vec::new();
    for outward in [Vec2::X, Vec2::Y] {
        let along = outward.perp().abs();
        let extent = |quay: &Quay| (quay.edge.bounds().min.dot(along), quay.edge.bounds().max.dot(along));
        let facing: Vec<_> = quays.iter().filter(|q| q.outward == -outward).map(|q| (q, extent(q))).collect();
        for near in quays.iter().filter(|quay| quay.outward == outward) {
            let (near_low, near_high) = extent(near);
            let first = channels.len();
            for &(far, (low, high)) in &facing {
                let low = low.max(near_low);
                let high = high.min(near_high);
                let length = (far.edge.a - near.edge.a).dot(outward);
                if high - low >= widths.narrow && length > 1.0 && far.island != near.island {
                    let base = near.edge.a * outward;
                    let shared = Segment { a: base + along * low, b: base + along * high };
                    channels.push(Channel {
                        islands: [near.island, far.island],
                        shared,
                        span: outward * length,
                    });
                }
            }
            // What lies far behind the nearest neighbours is hidden by them.
            channels[first..].sort_by(|a, b| a.span.length_squared().total_cmp(&b.span.length_squared()));
            channels.truncate(first + 4 + (near.edge.length() / widths.usual) as usize);
        }
    }
    let cost = |channel: &Channel| {
        channel.span.length() + 3.0 * (widths.usual + 8.0 - channel.shared.length()).max(0.0)
    };
    channels.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    channels
}

/// The pairs of islands with the distance between their bounding boxes, nearest first.
fn pairs_by_distance(islands: &[Island]) -> Vec<(f32, [usize; 2])> {
    let bounds: Vec<Bounds> = islands.iter().map(|island| Bounds::of(&island.outline)).collect();
    let mut pairs = Vec::new();
    for (b, far) in bounds.iter().enumerate() {
        for (a, near) in bounds[..b].iter().enumerate() {
            let gap = (near.min - far.max).max(far.min - near.max).max(Vec2::ZERO);
            pairs.push((gap.element_sum(), [a, b]));
        }
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    pairs
}

impl Network {
    pub(super) fn new(stage: &Stage, options: &BuildOptions, grounds: Option<Vec<Ground>>) -> Self {
        let widths = Widths::new(options);
        let mut quays = Vec::new();
        let mut obstacles = Vec::new();
        for (index, island) in stage.islands.iter().enumerate() {
            for (ring, points) in island.rings().enumerate() {
                let forward = island.winds_forward(ring);
                for edge in crate::plane::edges(points) {
                    let edge = if forward { edge } else { Segment { a: edge.b, b: edge.a } };
                    obstacles.push((edge.bounds(), edge));
                    if edge.length() >= widths.narrow {
                        quays.push(Quay { island: index, edge, outward: -edge.direction().perp() });
                    }
                }
            }
        }
        Self {
            widths,
            random: SplitMix64::new(stage.seed, "bridges"),
            channels: channels(&quays, widths),
            quays,
            grounds,
            coast_edges: obstacles.len(),
            obstacles,
            bridges: Vec::new(),
            joined: BTreeSet::new(),
            groups: DisjointSets::new(stage.islands.len()),
        }
    }

    /// The whole network for a page's islands, which have straight coasts on every side.
    pub(super) fn between_straight_coasts(stage: &Stage, options: &BuildOptions) -> Self {
        let mut network = Self::new(stage, options, None);
        network.add_forest();
        if !network.is_connected() {
            network.add_angled();
        }
        network.add_neighbours();
        network
    }

    pub(super) fn add_forest(&mut self) {
        for index in 0..self.channels.len() {
            let channel = self.channels[index];
            if self.apart(channel.islands) {
                self.span(&channel);
            }
        }
    }

    pub(super) fn add_neighbours(&mut self) {
        for index in 0..self.channels.len() {
            let channel = self.channels[index];
            if channel.span.length() <= NEIGHBOURLY && !self.joined.contains(&sorted(channel.islands)) {
                self.span(&channel);
            }
        }
    }

    pub(super) fn add_forest_with_piers(&mut self, islands: &[Island]) {
        // Each island has its own allowance, so that a hopeless one cannot use up the others'.
        let mut tries = vec![0; islands.len()];
        for (_, pair) in pairs_by_distance(islands) {
            if self.apart(pair)
                && pair.iter().all(|&island| tries[island] < PIER_TRIES)
                && !self.span_with_piers(islands, pair)
            {
                for island in pair {
                    tries[island] += 1;
                }
            }
        }
    }

    pub(super) fn add_neighbours_with_piers(&mut self, islands: &[Island]) {
        let pairs = pairs_by_distance(islands).into_iter().take(PIER_TRIES / 4 * islands.len());
        for (_, pair) in pairs.take_while(|&(distance, _)| distance <= NEIGHBOURLY) {
            if !self.joined.contains(&pair) {
                self.span_with_piers(islands, pair);
            }
        }
    }

    /// Gives the stage the bridges of the largest group of islands, and removes the other islands.
    pub(super) fn finish(mut self, stage: &mut Stage) -> Vec<Dropped> {
        let group_of: Vec<usize> = (0..stage.islands.len()).map(|island| self.groups.find(island)).collect();
        let mut areas = vec![0.0; group_of.len()];
        for (island, &group) in stage.islands.iter().zip(&group_of) {
            areas[group] += island.area();
        }
        let largest = (0..areas.len()).max_by(|&a, &b| f32::total_cmp(&areas[a], &areas[b]));

        let mut dropped = Vec::new();
        let mut new_index = Vec::new();
        for (index, island) in std::mem::take(&mut stage.islands).into_iter().enumerate() {
            new_index.push(stage.islands.len());
            if Some(group_of[index]) == largest {
                stage.islands.push(island);
            } else {
                dropped.push(Dropped::island(DropReason::Unreachable, index, &island));
            }
        }
        stage.bridges = self.bridges;
        stage.bridges.retain(|bridge| Some(group_of[bridge.islands[0]]) == largest);
        for bridge in &mut stage.bridges {
            bridge.islands = bridge.islands.map(|island| new_index[island]);
        }
        dropped
    }

    fn is_connected(&mut self) -> bool {
        (0..self.groups.len()).all(|island| self.groups.find(island) == 0)
    }

    fn apart(&mut self, [a, b]: [usize; 2]) -> bool {
        self.groups.find(a) != self.groups.find(b)
    }

    /// Whether a ball that comes ashore at `at` can roll on along `inland`.
    fn has_room_behind(&self, island: usize, at: Vec2, inland: Vec2) -> bool {
        self.grounds.as_ref().is_none_or(|grounds| {
            let ground = &grounds[island];
            ground.node_under_ball(at + inland * DIAMETER, ground.passable).is_some()
        })
    }

    /// Builds a bridge somewhere across the channel if there is a free place.
    fn span(&mut self, channel: &Channel) {
        let Widths { narrow, usual, long, .. } = self.widths;
        let room = channel.shared.length();
        let whole = Bounds::of(&[channel.shared.a, channel.shared.b + channel.span]).grown(CLEARANCE + 1.0);
        let nearby = self.obstacles_in(whole);
        let heading = channel.span.normalize();
        let broad = (channel.span.length() >= LONG && room >= long).then_some(long);
        for width in broad.into_iter().chain([room.min(usual), narrow]) {
            // Where it can, a bridge leaves the corners free to be rounded.
            let margin = ((room - width) / 2.0).min(12.0);
            let play = room - width - 2.0 * margin;
            let shares = [self.random.unit(), 0.5, 0.0, 1.0, 0.25, 0.75];
            for share in shares.into_iter().take(if play > 0.0 { 6 } else { 1 }) {
                let offset = margin + width / 2.0 + (play * share / 4.0).round() * 4.0;
                let from = channel.shared.a + channel.shared.direction() * offset;
                let bridge = Bridge::new(channel.islands, from, from + channel.span, width);
                if self.has_room_behind(bridge.islands[0], bridge.from, -heading)
                    && self.has_room_behind(bridge.islands[1], bridge.to, heading)
                    && self.build(bridge, [channel.shared.direction(); 2], &nearby)
                {
                    return;
                }
            }
        }
    }

    fn span_with_piers(&mut self, islands: &[Island], pair: [usize; 2]) -> bool {
        let axes = piers::axes_between(&islands[pair[0]], &islands[pair[1]]);
        // A bridge as wide as a small island would leave no room for a second one.
        let sizes = pair.map(|island| Bounds::of(&islands[island].outline).size().min_element());
        let fitting = (0.55 * sizes[0].min(sizes[1])).floor().clamp(self.widths.narrow, self.widths.usual);
        for width in [fitting, self.widths.narrow] {
            for &axis in &axes {
                let on =
                    |island: usize| axis.crossings(&islands[island]).map(move |crossing| (island, crossing));
                let mut crossings: Vec<_> = on(pair[0]).chain(on(pair[1])).collect();
                crossings.sort_by(|a, b| a.1.place.total_cmp(&b.1.place));
                for gap in crossings.windows(2).filter(|gap| gap[0].0 != gap[1].0) {
                    if self.build_with_piers(islands, axis, [gap[0], gap[1]], width).is_some() {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// Builds a bridge across the water between two crossings of an axis, unless something is in its way.
    fn build_with_piers(
        &mut self,
        islands: &[Island],
        axis: Axis,
        [(a, leaving), (b, arriving)]: [(usize, Crossing); 2],
        width: f32,
    ) -> Option<()> {
        let has_room = self.has_room_behind(a, axis.at(leaving.place), -axis.heading)
            && self.has_room_behind(b, axis.at(arriving.place), axis.heading);
        has_room.then_some(())?;
        let near = axis.landing(&islands[a], leaving, width).filter(Landing::is_certain)?;
        let far = axis.landing(&islands[b], arriving, width).filter(Landing::is_certain)?;

        let aside = axis.heading.perp() * (width / 2.0 + CLEARANCE);
        let [first, last] = [near.extent[0], far.extent[1]].map(|place| axis.at(place));
        let whole = [first - aside, first + aside, last + aside, last - aside];
        let bounds = Bounds::of(&whole);
        let mut bridge_sides = self.obstacles[self.coast_edges..].iter();
        if bridge_sides.any(|(other, side)| other.overlaps(bounds) && side.enters(&whole)) {
            return None;
        }
        let nearby = self.obstacles_in(bounds);
        // A slanting coast comes closer beside the pier than under it, and needs a longer one.
        for overhang in [1.0, CLEARANCE + 2.0] {
            let from = near.extent[1] + overhang;
            let to = far.extent[0] - overhang;
            let sides = [near.sides(axis, from), far.sides(axis, to)].concat();
            let is_free = |side: &Segment| {
                let offshore = Segment { a: side.a + side.direction() * 0.25, b: side.b };
                !nearby.iter().any(|edge| edge.meets(offshore))
            };
            let bridge = Bridge::new([a, b], axis.at(from), axis.at(to), width);
            if to - from >= SHORTEST
                && sides.iter().all(is_free)
                && self.build(bridge, [axis.heading.perp(); 2], &nearby)
            {
                self.obstacles.extend(sides.into_iter().map(|side| (side.bounds(), side)));
                return Some(());
            }
        }
        None
    }

    fn obstacles_in(&self, bounds: Bounds) -> Vec<Segment> {
        self.obstacles.iter().filter(|(other, _)| other.overlaps(bounds)).map(|&(_, edge)| edge).collect()
    }

    /// Builds the bridge unless something is in its way. `coasts` are the directions of the two quays.
    fn build(&mut self, bridge: Bridge, coasts: [Vec2; 2], nearby: &[Segment]) -> bool {
        let heading = (bridge.to - bridge.from).normalize();
        let outline = |half_width: f32, inset: f32| {
            let [near, far] = coasts.map(|coast| coast * (half_width / coast.dot(heading.perp())));
            let from = bridge.from + heading * inset;
            let to = bridge.to - heading * inset;
            [from - near, from + near, to + far, to - far]
        };
        let needed = outline(bridge.width / 2.0 + CLEARANCE, 0.5);
        let bounds = Bounds::of(&needed);
        if nearby.iter().any(|edge| edge.bounds().overlaps(bounds) && edge.enters(&needed)) {
            return false;
        }
        let [a, b, c, d] = outline(bridge.width / 2.0, 0.0);
        self.obstacles
            .extend([Segment { a, b: d }, Segment { a: b, b: c }].map(|side| (side.bounds(), side)));
        self.groups.join(bridge.islands[0], bridge.islands[1]);
        self.joined.insert(sorted(bridge.islands));
        self.bridges.push(bridge);
        true
    }

    fn add_angled(&mut self) {
        const MOST_TRIES: usize = 3000;
        let width = self.widths.angled;
        let usable = |quay: &Quay| {
            let inset = quay.edge.direction() * (quay.edge.length() / 2.0).min(width);
            Segment { a: quay.edge.a + inset, b: quay.edge.b - inset }
        };
        let fits = |quay: &Quay, at: Vec2, squareness: f32| {
            let room = at.distance(quay.edge.a).min(at.distance(quay.edge.b));
            squareness >= LEAST_SQUARENESS && (room - 0.5) * squareness >= width / 2.0
        };
        let mut candidates = Vec::new();
        for (index, near) in self.quays.iter().enumerate() {
            for far in &self.quays[..index] {
                if self.groups.find(near.island) == self.groups.find(far.island) {
                    continue;
                }
                let here = usable(near);
                let there = usable(far);
                for target in [there.nearest(here.middle()), there.middle(), there.a, there.b] {
                    for from in [here.nearest(target), here.middle(), here.a, here.b] {
                        let heading = (target - from).normalize_or_zero();
                        let squareness = [near.outward.dot(heading), far.outward.dot(-heading)];
                        if fits(near, from, squareness[0]) && fits(far, target, squareness[1]) {
                            let cost = from.distance(target) + 60.0 * (2.0 - squareness[0] - squareness[1]);
                            let bridge = Bridge::new([near.island, far.island], from, target, width);
                            candidates.push((cost, bridge, [near.edge.direction(), far.edge.direction()]));
                        }
                    }
                }
            }
        }
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut tries = 0;
        for (_, bridge, coasts) in candidates {
            if tries < MOST_TRIES && self.apart(bridge.islands) {
                tries += 1;
                let nearby = self.obstacles_in(Bounds::of(&[bridge.from, bridge.to]).grown(2.0 * width));
                self.build(bridge, coasts, &nearby);
            }
        }
    }
}
