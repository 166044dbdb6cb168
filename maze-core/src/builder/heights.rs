//! Step 5: give the islands heights.

use super::BuildOptions;
use crate::element::lift;
use crate::random::SplitMix64;
use crate::stage::{walk, way};
use crate::{BridgeKind, Stage};

/// tan 9°.
pub(super) const STEEPEST: f32 = 0.158;
/// Shorter decks stay level: a ramp would only be a bump.
pub(super) const SHORTEST_RAMP: f32 = 20.0;
/// The most that one ramp rises, in pixels.
const HIGHEST_RAMP: f32 = 30.0;
/// Islands tend back toward the start's level once they are this far from it.
const WANDER: f32 = 50.0;

/// Walks the maze from its start, turning a few bridges into lifts and most of the longer ones into ramps.
/// The lowest island ends at height 0.
pub fn raise_islands(stage: &mut Stage) {
    raise(stage, &BuildOptions::DEFAULT);
}

pub(super) fn raise(stage: &mut Stage, options: &BuildOptions) {
    if stage.start.island.max(stage.goal.island) >= stage.islands.len() {
        return;
    }
    let mut random = SplitMix64::new(stage.seed, "heights");
    let exits = stage.exits();
    let steps = walk(&exits, stage.start.island);

    let main: Vec<usize> =
        way(&exits, stage.start.island, stage.goal.island).iter().map(|s| s.1.bridge).collect();
    let lifts = lift::choose_bridges(stage, &main, options.lifts, &mut random);

    stage.islands[stage.start.island].height = 0.0;
    for (from, exit) in steps {
        let level = stage.islands[from].height;
        let bridge = &mut stage.bridges[exit.bridge];
        bridge.kind = if lifts.contains(&exit.bridge) { BridgeKind::Lift } else { BridgeKind::Deck };
        let rise = if bridge.kind == BridgeKind::Lift {
            lift::choose_rise(&mut random)
        } else if options.ramps && bridge.is_axis_aligned() && bridge.length() >= SHORTEST_RAMP {
            (bridge.length() * STEEPEST).min(HIGHEST_RAMP) * random.between(0.6, 1.0)
        } else {
            0.0
        };
        // Without a lift, only ramps that agree add up to a hill.
        let goes_up = lifts.is_empty() || random.between(-WANDER, WANDER) + WANDER / 2.0 > level;
        stage.islands[exit.to].height = level + (2.0 * rise).floor() * if goes_up { 0.5 } else { -0.5 };
    }
    settle_at_zero(stage);
}

/// Moves all islands up or down together, so that the lowest is at height 0.
pub(super) fn settle_at_zero(stage: &mut Stage) {
    let lowest = stage.islands.iter().map(|island| island.height).fold(f32::MAX, f32::min);
    for island in &mut stage.islands {
        island.height -= lowest;
    }
}
