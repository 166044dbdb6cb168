//! Step 5: give the islands heights.

use crate::random::SplitMix64;
use crate::stage::{walk, way};
use crate::{Bridge, BridgeKind, Stage};

/// tan 9°.
const STEEPEST: f32 = 0.158;
/// Shorter decks stay level: a ramp would only be a bump.
const SHORTEST_RAMP: f32 = 20.0;
/// The most that one ramp or lift rises, and the least that a lift does, in pixels.
const HIGHEST_RAMP: f32 = 30.0;
const LIFT_RISE: (f32, f32) = (44.0, 60.0);
/// Islands tend back toward the start's level once they are this far from it.
const WANDER: f32 = 50.0;

/// Whether the bridge is level or upright on the page, and of a length that suits a platform.
pub(super) fn takes_lift(bridge: &Bridge) -> bool {
    is_square(bridge) && (20.0..=84.0).contains(&bridge.length())
}

fn is_square(bridge: &Bridge) -> bool {
    bridge.from.cmpeq(bridge.to).any()
}

/// Walks the maze from its start, turning a few bridges into lifts and most of the longer ones into ramps.
/// The lowest island ends at height 0.
pub fn raise_islands(stage: &mut Stage) {
    if stage.start.island.max(stage.goal.island) >= stage.islands.len() {
        return;
    }
    let mut random = SplitMix64::new(stage.seed, "heights");
    let exits = stage.exits();
    let steps = walk(&exits, stage.start.island);

    // Up to three lifts on the way to the goal, well spread, and a few more in the side branches.
    let main: Vec<usize> =
        way(&exits, stage.start.island, stage.goal.island).iter().map(|s| s.1.bridge).collect();
    let mut sites: Vec<usize> = (0..stage.bridges.len()).filter(|&b| takes_lift(&stage.bridges[b])).collect();
    random.shuffle(&mut sites);
    let awkward =
        |bridge: &Bridge| u8::from(bridge.width < 32.0) + u8::from(!(24.0..=56.0).contains(&bridge.length()));
    sites.sort_by_key(|&site| awkward(&stage.bridges[site]));
    let mut lifts: Vec<usize> = Vec::new();
    let (mut on_main, mut aside) = ((main.len() / 7).clamp(1, 3), (stage.islands.len() / 25).clamp(1, 3));
    for site in sites {
        let hop = |bridge: usize| main.iter().position(|&other| other == bridge);
        let crowds = |&lift: &usize| {
            stage.bridges[lift].islands.iter().any(|island| stage.bridges[site].islands.contains(island))
                || hop(lift).zip(hop(site)).is_some_and(|(a, b)| a.abs_diff(b) < 4)
        };
        let quota = if hop(site).is_some() { &mut on_main } else { &mut aside };
        if *quota > 0 && !lifts.iter().any(crowds) {
            *quota -= 1;
            lifts.push(site);
        }
    }

    stage.islands[stage.start.island].height = 0.0;
    for (from, exit) in steps {
        let (level, bridge) = (stage.islands[from].height, &mut stage.bridges[exit.bridge]);
        bridge.kind = if lifts.contains(&exit.bridge) { BridgeKind::Lift } else { BridgeKind::Deck };
        let rise = if bridge.kind == BridgeKind::Lift {
            random.between(LIFT_RISE.0, LIFT_RISE.1)
        } else if is_square(bridge) && bridge.length() >= SHORTEST_RAMP {
            (bridge.length() * STEEPEST).min(HIGHEST_RAMP) * random.between(0.6, 1.0)
        } else {
            0.0
        };
        // Without a lift, only ramps that agree add up to a hill.
        let goes_up = lifts.is_empty() || random.between(-WANDER, WANDER) + WANDER / 2.0 > level;
        stage.islands[exit.to].height = level + (2.0 * rise).floor() * if goes_up { 0.5 } else { -0.5 };
    }
    let lowest = stage.islands.iter().map(|island| island.height).fold(0.0, f32::min);
    stage.islands.iter_mut().for_each(|island| island.height -= lowest);
}
