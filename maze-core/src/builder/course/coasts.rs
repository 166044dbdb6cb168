//! Rails where a ball arrives fast, and open coasts elsewhere.

use glam::Vec2;

use super::Leg;
use crate::element::beam;
use crate::plane::{self, Bounds, Segment};
use crate::random::SplitMix64;
use crate::{BridgeKind, Difficulty, ElementKind, Rail, Stage, StageFault, Surface};

/// Coasts are cut into pieces of at most this many pixels.
const PIECE: f32 = 4.0;
/// A stretch of about this length has a rail, or none, as a whole.
const STRETCH: f32 = 64.0;
/// The weight of a danger that always gets a rail.
const ALWAYS: f32 = 1000.0;

/// Somewhere that a ball may come from at speed.
struct Danger {
    line: Segment,
    reach: f32,
    weight: f32,
}

/// A part of a coast between two mouths.
struct Stretch {
    island: usize,
    pieces: Vec<Segment>,
    danger: f32,
}

pub(super) fn run_rails(stage: &mut Stage, legs: &[Leg]) -> Result<(), StageFault> {
    let is_hard = stage.difficulty == Difficulty::Hard;
    let dangers = dangers(stage, legs, is_hard);
    let mut random = SplitMix64::new(stage.seed, "coasts");
    let mut stretches = Vec::new();
    for (island, shores) in stage.shores(&stage.mouths()?).iter().enumerate() {
        let openings = openings(stage, island);
        // Among islands that nobody need visit, some have all their rails and some have none.
        let chance = 0.05 * random.unit();
        for line in shores.iter().flat_map(|shore| shore.closed_stretches()) {
            let pieces: Vec<Segment> = plane::segments(&line).flat_map(subdivided).collect();
            let is_open =
                |piece: &Segment| openings.iter().any(|&(at, reach)| piece.middle().distance(at) < reach);
            for run in pieces.split(is_open).filter(|run| !run.is_empty()) {
                let length: f32 = run.iter().map(|piece| piece.length()).sum();
                for pieces in run.chunks(run.len().div_ceil(((length / STRETCH).round() as usize).max(1))) {
                    let danger = chance + danger_at(pieces, &dangers[island]);
                    stretches.push(Stretch { island, pieces: pieces.into(), danger });
                }
            }
        }
    }

    let mut ranked: Vec<f32> = stretches.iter().map(|stretch| stretch.danger).collect();
    ranked.sort_by(f32::total_cmp);
    let danger_at_share =
        |share: f32| ranked.get((ranked.len() as f32 * share) as usize).copied().unwrap_or(0.0);
    // On a small stage every coast is near to something dangerous, and some must be open all the same.
    let least =
        danger_at_share(if is_hard { 0.8 } else { 0.38 }).min(ALWAYS / 20.0).max(danger_at_share(0.3));
    stage.rails.clear();
    for Stretch { island, pieces, .. } in stretches.into_iter().filter(|stretch| stretch.danger >= least) {
        for piece in pieces {
            extend_rails(&mut stage.rails, island, piece);
        }
    }
    stage.rails.retain(|rail| plane::segments(&rail.points).map(Segment::length).sum::<f32>() >= 3.0);
    Ok(())
}

/// Pieces whose ends are sixteenths of a pixel, which are short in a file.
fn subdivided(edge: Segment) -> impl Iterator<Item = Segment> {
    let count = (edge.length() / PIECE).ceil().max(1.0) as usize;
    let point = move |step: usize| match step {
        0 => edge.a,
        _ if step == count => edge.b,
        _ => ((edge.a + (edge.b - edge.a) * (step as f32 / count as f32)) * 16.0).round() / 16.0,
    };
    (0..count).map(move |step| Segment { a: point(step), b: point(step + 1) })
}

fn extend_rails(rails: &mut Vec<Rail>, island: usize, piece: Segment) {
    let continued =
        rails.last_mut().filter(|rail| rail.island == island && rail.points.last() == Some(&piece.a));
    let Some(Rail { points, .. }) = continued else {
        return rails.push(Rail::new(island, vec![piece.a, piece.b]));
    };
    if let [.., before, _] = points[..]
        && (Segment { a: before, b: piece.b }).distance(piece.a) < 0.005
    {
        points.pop();
    }
    points.push(piece.b);
}

/// Where the rail must be open wider than a bridge's mouth: at beams, and at gaps that no spring crosses.
fn openings(stage: &Stage, island: usize) -> Vec<(Vec2, f32)> {
    let mut openings = Vec::new();
    for bridge in stage.crossings() {
        let Some(end) = bridge.islands.iter().position(|&own| own == island) else { continue };
        if beam::is_beam(bridge) {
            openings.push((bridge.end(end), 13.0));
        } else if bridge.kind == BridgeKind::Gap
            && !bridge.is_hurdle(stage.ball_radius)
            && stage.spring_over(bridge).is_none()
        {
            openings.push((bridge.end(end), bridge.width / 2.0 + 1.0));
        }
    }
    openings
}

fn danger_at(pieces: &[Segment], dangers: &[Danger]) -> f32 {
    let points = pieces.iter().step_by(2).map(|piece| piece.middle());
    let bounds = Bounds::of(&points.clone().collect::<Vec<_>>());
    let near = dangers.iter().filter(|danger| danger.line.bounds().grown(danger.reach).overlaps(bounds));
    let strength = |danger: &Danger| {
        let distance = points.clone().map(|point| danger.line.distance(point)).fold(f32::MAX, f32::min);
        danger.weight * (1.0 - distance / danger.reach)
    };
    near.map(strength).fold(0.0, f32::max)
}

/// For each island.
fn dangers(stage: &Stage, legs: &[Leg], is_hard: bool) -> Vec<Vec<Danger>> {
    let mut dangers: Vec<Vec<Danger>> = stage.islands.iter().map(|_| Vec::new()).collect();
    let mut add = |island: usize, a: Vec2, b: Vec2, reach: f32, weight: f32| {
        dangers[island].push(Danger { line: Segment { a, b }, reach, weight });
    };
    add(stage.start.island, stage.start.at, stage.start.at, if is_hard { 60.0 } else { 200.0 }, ALWAYS);
    for (index, Leg { line, over }) in legs.iter().enumerate() {
        let Surface::Island(island) = *over else { continue };
        let calm = 1.4 - 0.8 * index as f32 / legs.len() as f32;
        add(island, line.a, line.b, 44.0, calm);
        // A newcomer misses the turn at the end of a leg, and by more after a long one.
        add(
            island,
            line.b,
            line.b + line.direction() * (24.0 + 0.5 * line.length()).min(80.0),
            26.0,
            3.0 * calm,
        );
    }
    for bridge in stage.crossings() {
        for end in 0..2 {
            let inland = bridge.heading() * [-1.0, 1.0][end];
            let at = bridge.end(end);
            if bridge.kind == BridgeKind::Gap && stage.bridges.contains(bridge) {
                add(bridge.islands[end], at + inland * 26.0, at + inland * 50.0, 16.0, ALWAYS);
            } else if bridge.is_hurdle(stage.ball_radius) {
                add(bridge.islands[end], at, at, 12.0, ALWAYS);
            } else if !is_hard {
                add(bridge.islands[end], at, at + inland * 40.0, bridge.width / 2.0 + 8.0, 0.6);
            }
        }
    }
    let mut met = Vec::new();
    for leg in legs {
        // The first meeting with each kind is safe.
        for element in stage.elements.iter().filter(|element| leg.over == Surface::Island(element.island)) {
            if !is_hard && !met.contains(&element.kind) {
                met.push(element.kind);
                add(element.island, element.at, element.at, element.size.max_element() / 2.0 + 60.0, ALWAYS);
            }
        }
    }
    for element in &stage.elements {
        let reach = element.size.max_element() / 2.0;
        let end = element.at + element.direction * reach;
        match (element.kind, element.target) {
            (ElementKind::Boost, _) => {
                add(element.island, end, end + element.direction * 110.0, 24.0, ALWAYS)
            }
            (ElementKind::Spring, Some(target)) => add(
                target.island,
                target.at,
                target.at + element.direction * 50.0,
                28.0,
                if is_hard { 4.0 } else { ALWAYS },
            ),
            (ElementKind::Letters | ElementKind::Rough | ElementKind::Tiles, _) => {}
            _ => add(element.island, element.at, element.at, reach + 70.0, 3.0),
        }
    }
    dangers
}
