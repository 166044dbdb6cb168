//! An optional step: add bridges that make a second way between two islands.

use super::heights::{SHORTEST_RAMP, STEEPEST, settle_at_zero};
use crate::random::SplitMix64;
use crate::stage::{Exit, walk, way};
use crate::{Bridge, BridgeKind, Stage};

/// Moves up to `count` of the `spare` bridges to a raised tree, first those that suit the islands' heights.
pub(super) fn add(stage: &mut Stage, spare: &mut Vec<Bridge>, count: usize) {
    SplitMix64::new(stage.seed, "loops").shuffle(spare);
    let tree = stage.exits();
    let mut added = Vec::new();
    for _ in 0..count.min(spare.len()) {
        let best = spare.iter().position(|bridge| is_gentle(stage, bridge)).unwrap_or(0);
        added.push(spare.remove(best));
        // Levelling one loop can upset another. Rises only ever become zero, so this ends.
        while let Some(steep) = added.iter().find(|bridge| !is_gentle(stage, bridge)) {
            level(stage, &tree, steep.islands);
        }
    }
    stage.bridges.extend(added);
}

fn is_gentle(stage: &Stage, bridge: &Bridge) -> bool {
    let [from, to] = bridge.islands.map(|island| stage.islands[island].height);
    let may_slope = bridge.is_axis_aligned() && bridge.length() >= SHORTEST_RAMP;
    (from - to).abs() <= if may_slope { STEEPEST * bridge.length() } else { 0.0 }
}

/// Makes the tree's way between two islands level. Every other bridge of the tree keeps its rise.
pub(super) fn level(stage: &mut Stage, tree: &[Vec<Exit>], [from, to]: [usize; 2]) {
    let mut is_levelled = vec![false; stage.bridges.len()];
    for (_, exit) in way(tree, from, to) {
        is_levelled[exit.bridge] = true;
        stage.bridges[exit.bridge].kind = BridgeKind::Deck;
    }
    let before: Vec<f32> = stage.islands.iter().map(|island| island.height).collect();
    for (here, exit) in walk(tree, from) {
        let rise = if is_levelled[exit.bridge] { 0.0 } else { before[exit.to] - before[here] };
        stage.islands[exit.to].height = stage.islands[here].height + rise;
    }
    settle_at_zero(stage);
}
