//! Step 4: carve a maze out of the possible bridges.

use glam::Vec2;

use super::{BuildOptions, DIAMETER};
use crate::element::lift;
use crate::plane::Bounds;
use crate::random::SplitMix64;
use crate::stage::Exit;
use crate::{Bridge, Spot, Stage};

/// Small mazes have few good trees and are quick to search, so they get more tries.
const ISLANDS_TO_TRY: usize = 2400;
/// The way from start to goal is at most this long, in pixels, counting each bridge as [`BRIDGE_EFFORT`] more.
/// A careful player covers it in well under half of a stage's time.
const LONGEST_WAY: f32 = 6000.0;
pub(super) const BRIDGE_EFFORT: f32 = 40.0;
/// The effort that the way of a normal or hard stage aims for: about 45 seconds.
const COURSE: f32 = 4600.0;
const MOST_INTEREST: f32 = 3.0;
pub(super) const FEWEST_HOPS: usize = 8;

/// How an island is reached from the start.
#[derive(Clone, Copy)]
struct Arrival {
    bridge: Option<usize>,
    at: Vec2,
    hops: usize,
    effort: f32,
    /// The length of straight lines from bridge to bridge, in pixels.
    length: f32,
    /// How far those lines lead down the page.
    descent: f32,
    lift_sites: usize,
    is_dead_end: bool,
}

/// Keeps a spanning tree of the stage's bridges, and chooses the islands of the start and the goal.
///
/// Each try is a randomised depth-first search with backtracking from an island near the top left. The one
/// that is kept has a long but not tiring way to an island near the bottom right, dead ends, and places for lifts.
pub fn carve_maze(stage: &mut Stage) {
    carve(stage, &BuildOptions::DEFAULT);
}

/// Returns the bridges that the tree does not use.
pub(super) fn carve(stage: &mut Stage, options: &BuildOptions) -> Vec<Bridge> {
    let mut random = SplitMix64::new(stage.seed, "maze");
    let bounds: Vec<Bounds> = stage.islands.iter().map(|island| Bounds::of(&island.outline)).collect();
    let all = Bounds::of(&bounds.iter().flat_map(|b| [b.min, b.max]).collect::<Vec<_>>());
    // 0 at the top left of the land, 1 at its bottom right.
    let progress = |point: Vec2| ((point - all.min) / (all.max - all.min)).dot(Vec2::new(0.4, 0.6));
    let mut starts: Vec<usize> = (0..bounds.len()).collect();
    let lateness = |island: usize| progress(bounds[island].min) + cramped(bounds[island]);
    starts.sort_by(|&a, &b| lateness(a).total_cmp(&lateness(b)));
    let ends: Vec<f32> = bounds.iter().map(|&b| progress(b.max) - cramped(b)).collect();

    let exits = stage.exits();
    let mut best: Option<(f32, usize, usize, Vec<Arrival>)> = None;
    let tries = (ISLANDS_TO_TRY / bounds.len().max(1)).clamp(32, 150);
    for (attempt, &start) in starts.iter().take(3).cycle().take(tries).enumerate() {
        // Later tries lean toward the goal, for pages so full that a blind search wanders too far.
        let lean = (attempt as f32 / tries as f32 - 0.4).max(0.0) * 30.0;
        let order = |_, exit: &Exit| lean * ends[exit.to] + random.unit();
        let arrivals = search(stage, &exits, Spot { island: start, at: bounds[start].min }, order);
        let dead_ends = arrivals.iter().filter(|arrival| arrival.is_dead_end).count();
        let lift_sites =
            arrivals.iter().filter_map(|a| a.bridge).filter(|&b| lift::fits(&stage.bridges[b])).count();
        for (goal, arrival) in arrivals.iter().enumerate().filter(|(_, arrival)| arrival.hops > 0) {
            let effort = arrival.effort + manhattan(arrival.at, bounds[goal].max);
            let dead_ends = dead_ends - usize::from(arrival.is_dead_end);
            let score = if let Some(diameters) = options.route_length {
                let length = arrival.length + arrival.at.distance(bounds[goal].max);
                ends[goal] + dead_ends.min(2) as f32 - 40.0 * (length / (diameters * DIAMETER) - 1.0).abs()
            } else {
                5.0 * (ends[goal] - lateness(start)) + (effort / LONGEST_WAY).min(0.75)
                    - 20.0 * (effort / LONGEST_WAY - 1.0).max(0.0)
                    + 2.0 * (arrival.hops.min(FEWEST_HOPS) + dead_ends.min(2) + lift_sites.min(1)) as f32
                    + 0.05 * dead_ends.min(10) as f32
                    + 0.2 * arrival.lift_sites.min(2) as f32
            };
            if best.as_ref().is_none_or(|best| score > best.0) {
                best = Some((score, start, goal, arrivals.clone()));
            }
        }
    }
    best.map_or_else(Vec::new, |(_, start, goal, arrivals)| keep(stage, &bounds, [start, goal], &arrivals))
}

/// Carves a way that climbs from the foot of the page to its head and seldom turns back, so that a camera behind the
/// ball sees the lettering upright. `interest` rates each island from 0 to 1. Returns the bridges that are not used.
pub(super) fn carve_upward(stage: &mut Stage, interest: &[f32], options: &BuildOptions) -> Vec<Bridge> {
    let mut random = SplitMix64::new(stage.seed, "maze");
    let bounds: Vec<Bounds> = stage.islands.iter().map(|island| Bounds::of(&island.outline)).collect();
    let all = Bounds::of(&bounds.iter().flat_map(|b| [b.min, b.max]).collect::<Vec<_>>());
    let level = |y: f32| (all.max.y - y) / all.size().y.max(300.0);
    let lateness =
        |island: usize| level(bounds[island].max.y) + 0.6 * cramped(bounds[island]) + 0.05 * interest[island];
    let mut starts: Vec<usize> = (0..bounds.len()).collect();
    starts.sort_by(|&a, &b| lateness(a).total_cmp(&lateness(b)));
    let wanted = options.route_length.map_or(COURSE, |diameters| 1.5 * diameters * DIAMETER);

    let exits = stage.exits();
    let mut best: Option<(f32, usize, usize, Vec<Arrival>)> = None;
    let tries = (2 * ISLANDS_TO_TRY / bounds.len().max(1)).clamp(60, 200);
    for (attempt, &start) in starts.iter().take(6).cycle().take(tries).enumerate() {
        // Early tries finish each row before they climb, and later ones make for the top.
        let haste = attempt as f32 / tries as f32 * 2.0 - 0.6;
        let order = |from: Vec2, exit: &Exit| {
            let climb = (from.y - stage.bridges[exit.bridge].end(1 - exit.end).y) / 60.0;
            let slope = if climb < 0.0 { 1.2 * climb.max(-3.0) } else { haste * climb.min(1.0) };
            slope + 0.4 * interest[exit.to] + random.unit()
        };
        let arrivals = search(stage, &exits, Spot { island: start, at: bounds[start].centre() }, order);
        let dead_ends = arrivals.iter().filter(|arrival| arrival.is_dead_end).count();
        let has_lift_site = arrivals.iter().filter_map(|a| a.bridge).any(|b| lift::fits(&stage.bridges[b]));
        for (goal, arrival) in arrivals.iter().enumerate().filter(|(_, arrival)| arrival.hops > 0) {
            let effort = (arrival.effort + manhattan(arrival.at, bounds[goal].centre())) / wanted;
            let descent = arrival.descent + (bounds[goal].min.y - arrival.at.y).max(0.0);
            let dead_ends = dead_ends - usize::from(arrival.is_dead_end);
            let score = 3.0 * (level(bounds[goal].min.y) - cramped(bounds[goal]) - lateness(start))
                + 3.0 * effort.min(1.0)
                - 8.0 * (effort - 1.0).max(0.0)
                - 40.0 * (descent / arrival.length.max(1.0) - 0.05).max(0.0)
                + 2.0
                    * (arrival.hops.min(FEWEST_HOPS) + dead_ends.min(2) + usize::from(has_lift_site)) as f32;
            // Interest adds at most this much, and takes a walk back to the start to count.
            if best.as_ref().is_none_or(|best| score + MOST_INTEREST > best.0) {
                let before = |&island: &usize| {
                    let [a, b] = stage.bridges[arrivals[island].bridge?].islands;
                    Some(if a == island { b } else { a })
                };
                let seen: f32 =
                    std::iter::successors(Some(goal), before).map(|island| interest[island]).sum();
                let score = score + (0.25 * seen).min(MOST_INTEREST);
                if best.as_ref().is_none_or(|best| score > best.0) {
                    best = Some((score, start, goal, arrivals.clone()));
                }
            }
        }
    }
    best.map_or_else(Vec::new, |(_, start, goal, arrivals)| keep(stage, &bounds, [start, goal], &arrivals))
}

/// Keeps the bridges of a search, and returns the others.
fn keep(
    stage: &mut Stage,
    bounds: &[Bounds],
    [start, goal]: [usize; 2],
    arrivals: &[Arrival],
) -> Vec<Bridge> {
    let mut unused: Vec<Option<Bridge>> = stage.bridges.drain(..).map(Some).collect();
    stage.bridges = arrivals.iter().filter_map(|arrival| unused[arrival.bridge?].take()).collect();
    stage.start = Spot { island: start, at: bounds[start].centre() };
    stage.goal = Spot { island: goal, at: bounds[goal].centre() };
    unused.into_iter().flatten().collect()
}

/// A penalty for islands that are too small to begin or end on comfortably.
fn cramped(bounds: Bounds) -> f32 {
    let size = bounds.max - bounds.min;
    0.45 * (1.0 - size.min_element() / 68.0).max(0.0) + 0.15 * (1.0 - size.max_element() / 100.0).max(0.0)
}

fn manhattan(a: Vec2, b: Vec2) -> f32 {
    (a - b).abs().element_sum()
}

/// Goes on to the unvisited neighbour that `order` rates highest, and backs up when there is none.
/// `order` is given the place at which the current island was entered.
fn search(
    stage: &Stage,
    exits: &[Vec<Exit>],
    start: Spot,
    mut order: impl FnMut(Vec2, &Exit) -> f32,
) -> Vec<Arrival> {
    let unvisited = Arrival {
        bridge: None,
        at: start.at,
        hops: 0,
        effort: 0.0,
        length: 0.0,
        descent: 0.0,
        lift_sites: 0,
        is_dead_end: false,
    };
    let mut arrivals = vec![unvisited; exits.len()];
    let mut trail = vec![start.island];
    while let Some(&here) = trail.last() {
        let open =
            exits[here].iter().filter(|exit| exit.to != start.island && arrivals[exit.to].bridge.is_none());
        let Some((_, exit)) =
            open.map(|exit| (order(arrivals[here].at, exit), exit)).max_by(|a, b| a.0.total_cmp(&b.0))
        else {
            trail.pop();
            continue;
        };
        let bridge = &stage.bridges[exit.bridge];
        let before = arrivals[here];
        arrivals[here].is_dead_end = false;
        arrivals[exit.to] = Arrival {
            bridge: Some(exit.bridge),
            at: bridge.end(1 - exit.end),
            hops: before.hops + 1,
            effort: before.effort
                + manhattan(before.at, bridge.end(exit.end))
                + bridge.length()
                + BRIDGE_EFFORT,
            length: before.length + before.at.distance(bridge.end(exit.end)) + bridge.length(),
            descent: before.descent
                + (bridge.end(exit.end).y - before.at.y).max(0.0)
                + (bridge.end(1 - exit.end).y - bridge.end(exit.end).y).max(0.0),
            lift_sites: before.lift_sites + usize::from(lift::fits(bridge)),
            is_dead_end: true,
        };
        trail.push(exit.to);
    }
    arrivals
}
