//! Step 3: find where bridges can go.

use std::collections::BTreeSet;

use glam::Vec2;

use crate::grid::DisjointSets;
use crate::plane::{Bounds, Segment};
use crate::random::SplitMix64;
use crate::{Bridge, Stage};

/// Widths in pixels: three diameters where there is room, never under two.
const WIDE: f32 = 36.0;
const NARROW: f32 = 24.0;
/// A long way without rails deserves four.
const BROAD: f32 = 48.0;
const LONG: f32 = 140.0;
/// Longer bridges are built only to islands that have no other.
const NEIGHBOURLY: f32 = 220.0;
/// Water that stays free on both sides of a bridge.
const CLEARANCE: f32 = 3.0;
/// The cosine of the greatest angle between a bridge and the normal of a coast.
const LEAST_SQUARENESS: f32 = 0.58;

/// A straight piece of coast, with the land to the side of `perp`.
#[derive(Clone, Copy)]
struct Quay {
    island: usize,
    edge: Segment,
    outward: Vec2,
}

/// Two quays that face each other: the line along the first on which a bridge may begin, and its span.
struct Channel {
    islands: [usize; 2],
    shared: Segment,
    span: Vec2,
}

struct Network {
    obstacles: Vec<(Bounds, Segment)>,
    bridges: Vec<Bridge>,
    joined: BTreeSet<[usize; 2]>,
    groups: DisjointSets,
}

/// Replaces the stage's bridges with a network of possible ones, none of which cross: to each island's
/// neighbours left, right, above and below, and at an angle where nothing else reaches.
/// Islands that cannot be reached at all are removed.
pub fn find_bridges(stage: &mut Stage) {
    let mut random = SplitMix64::new(stage.seed, "bridges");
    let mut quays = Vec::new();
    let mut obstacles = Vec::new();
    for (index, island) in stage.islands.iter().enumerate() {
        for (ring, points) in island.rings().enumerate() {
            let forward = island.winds_forward(ring);
            for edge in crate::plane::edges(points) {
                let edge = if forward { edge } else { Segment { a: edge.b, b: edge.a } };
                obstacles.push((edge.bounds(), edge));
                if edge.length() >= NARROW {
                    quays.push(Quay { island: index, edge, outward: -edge.direction().perp() });
                }
            }
        }
    }
    let groups = DisjointSets::new(stage.islands.len());
    let mut network = Network { obstacles, bridges: Vec::new(), joined: BTreeSet::new(), groups };

    // A spanning forest goes in first, so that no mere alternative can block the only way somewhere.
    let channels = channels(&quays);
    for channel in &channels {
        if network.apart(channel.islands) {
            network.span(channel, &mut random);
        }
    }
    if network.bridges.len() + 1 < stage.islands.len() {
        network.add_angled(&quays);
    }
    for channel in channels.iter().filter(|channel| channel.span.length() <= NEIGHBOURLY) {
        if !network.joined.contains(&sorted(channel.islands)) {
            network.span(channel, &mut random);
        }
    }
    stage.bridges = network.bridges;
    keep_largest_group(stage, &mut network.groups);
}

fn sorted([a, b]: [usize; 2]) -> [usize; 2] {
    [a.min(b), a.max(b)]
}

/// Every pair of facing quays, the most attractive first: short, and wide enough for a full bridge.
fn channels(quays: &[Quay]) -> Vec<Channel> {
    let mut channels = Vec::new();
    for outward in [Vec2::X, Vec2::Y] {
        let along = outward.perp().abs();
        let extent = |quay: &Quay| (quay.edge.bounds().min.dot(along), quay.edge.bounds().max.dot(along));
        let facing: Vec<_> = quays.iter().filter(|q| q.outward == -outward).map(|q| (q, extent(q))).collect();
        for near in quays.iter().filter(|quay| quay.outward == outward) {
            let (near_low, near_high) = extent(near);
            let first = channels.len();
            for &(far, (low, high)) in &facing {
                let (low, high) = (low.max(near_low), high.min(near_high));
                let length = (far.edge.a - near.edge.a).dot(outward);
                if high - low >= NARROW && length > 0.0 && far.island != near.island {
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
            channels.truncate(first + 4 + (near.edge.length() / WIDE) as usize);
        }
    }
    let cost =
        |channel: &Channel| channel.span.length() + 3.0 * (WIDE + 8.0 - channel.shared.length()).max(0.0);
    channels.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    channels
}

impl Network {
    fn apart(&mut self, [a, b]: [usize; 2]) -> bool {
        self.groups.find(a) != self.groups.find(b)
    }

    /// Builds a bridge somewhere across the channel if there is a free place.
    fn span(&mut self, channel: &Channel, random: &mut SplitMix64) {
        let room = channel.shared.length();
        let whole = Bounds::of(&[channel.shared.a, channel.shared.b + channel.span]).grown(CLEARANCE + 1.0);
        let nearby = self.obstacles_in(whole);
        let broad = (channel.span.length() >= LONG && room >= BROAD).then_some(BROAD);
        for width in broad.into_iter().chain([room.min(WIDE), NARROW]) {
            // Where it can, a bridge leaves the corners free to be rounded.
            let margin = ((room - width) / 2.0).min(12.0);
            let play = room - width - 2.0 * margin;
            for share in
                [random.unit(), 0.5, 0.0, 1.0, 0.25, 0.75].into_iter().take(if play > 0.0 { 6 } else { 1 })
            {
                let offset = margin + width / 2.0 + (play * share / 4.0).round() * 4.0;
                let from = channel.shared.a + channel.shared.direction() * offset;
                let bridge = Bridge::new(channel.islands, from, from + channel.span, width);
                if self.build(bridge, [channel.shared.direction(); 2], &nearby) {
                    return;
                }
            }
        }
    }

    fn obstacles_in(&self, bounds: Bounds) -> Vec<Segment> {
        self.obstacles.iter().filter(|(other, _)| other.overlaps(bounds)).map(|&(_, edge)| edge).collect()
    }

    /// Builds the bridge unless something is in its way. `coasts` are the directions of the two quays.
    fn build(&mut self, bridge: Bridge, coasts: [Vec2; 2], nearby: &[Segment]) -> bool {
        let heading = (bridge.to - bridge.from).normalize();
        let outline = |half_width: f32, inset: f32| {
            let [near, far] = coasts.map(|coast| coast * (half_width / coast.dot(heading.perp())));
            let (from, to) = (bridge.from + heading * inset, bridge.to - heading * inset);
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

    fn add_angled(&mut self, quays: &[Quay]) {
        const WIDTH: f32 = 26.0;
        const MOST_TRIES: usize = 3000;
        let usable = |quay: &Quay| {
            let inset = quay.edge.direction() * (quay.edge.length() / 2.0).min(WIDTH);
            Segment { a: quay.edge.a + inset, b: quay.edge.b - inset }
        };
        let mut candidates = Vec::new();
        for (index, near) in quays.iter().enumerate() {
            for far in &quays[..index] {
                if !self.apart([near.island, far.island]) {
                    continue;
                }
                let (here, there) = (usable(near), usable(far));
                for target in [there.nearest(here.middle()), there.middle(), there.a, there.b] {
                    for from in [here.nearest(target), here.middle(), here.a, here.b] {
                        let heading = (target - from).normalize_or_zero();
                        let fits = |quay: &Quay, at: Vec2, squareness: f32| {
                            let room = at.distance(quay.edge.a).min(at.distance(quay.edge.b));
                            squareness >= LEAST_SQUARENESS && (room - 0.5) * squareness >= WIDTH / 2.0
                        };
                        let squareness = [near.outward.dot(heading), far.outward.dot(-heading)];
                        if fits(near, from, squareness[0]) && fits(far, target, squareness[1]) {
                            let cost = from.distance(target) + 60.0 * (2.0 - squareness[0] - squareness[1]);
                            let bridge = Bridge::new([near.island, far.island], from, target, WIDTH);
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
                let nearby = self.obstacles_in(Bounds::of(&[bridge.from, bridge.to]).grown(2.0 * WIDTH));
                self.build(bridge, coasts, &nearby);
            }
        }
    }
}

fn keep_largest_group(stage: &mut Stage, groups: &mut DisjointSets) {
    let group_of: Vec<usize> = (0..stage.islands.len()).map(|island| groups.find(island)).collect();
    let mut areas = vec![0.0; group_of.len()];
    stage.islands.iter().zip(&group_of).for_each(|(island, &group)| areas[group] += island.area());
    let largest = (0..areas.len()).max_by(|&a, &b| f32::total_cmp(&areas[a], &areas[b]));
    let kept: Vec<usize> = (0..group_of.len()).filter(|&island| Some(group_of[island]) == largest).collect();

    stage.bridges.retain(|bridge| Some(group_of[bridge.islands[0]]) == largest);
    for bridge in &mut stage.bridges {
        bridge.islands = bridge.islands.map(|island| kept.partition_point(|&other| other < island));
    }
    let mut groups = group_of.iter();
    stage.islands.retain(|_| groups.next().copied() == largest);
}
