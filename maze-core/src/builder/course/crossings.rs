//! Turns some bridges into ferries, beams and gaps, and some unused ones into shortcuts.

use crate::builder::features::{Feature, FeatureKind};
use crate::builder::way::{Saving, Way};
use crate::builder::{DIAMETER, loops};
use crate::element::placer::best;
use crate::element::{beam, ferry, gap};
use crate::random::SplitMix64;
use crate::{Bridge, BridgeKind, Difficulty, Spot, Stage};

/// How many shortcuts are jumps and beams, at most. Springs come later.
const MOST_SHORTCUTS: usize = 3;
/// A stage begins with this many plain bridges.
const CALM_BRIDGES: usize = 2;

/// Takes a carved and raised stage, and returns what its new shortcuts save.
pub(in crate::builder) fn add_crossings(
    stage: &mut Stage,
    spare: Vec<Bridge>,
    features: &[Feature],
    difficulty: Difficulty,
) -> Vec<Saving> {
    stage.format = Stage::LATEST_FORMAT;
    stage.difficulty = difficulty;
    let way = Way::of(stage);
    let main: Vec<usize> = way.steps.iter().map(|step| step.1.bridge).collect();
    let mut random = SplitMix64::new(stage.seed, "crossings");
    // Levelling one bridge of a loop would tilt another.
    if stage.bridges.len() < stage.islands.len() {
        add_ferries(stage, &main, &mut random);
        if difficulty == Difficulty::Hard {
            add_hazards(stage, &main, &mut random);
        }
    }
    add_beams_on_rules(stage, &main, features);
    add_shortcuts(stage, &way, spare)
}

/// Makes a bridge level, and of another kind.
fn convert(stage: &mut Stage, bridge: usize, kind: BridgeKind) {
    loops::level(stage, &stage.exits(), stage.bridges[bridge].islands);
    stage.bridges[bridge].kind = kind;
}

/// Whether the stage keeps its hills when a bridge is made level: a lift sees to that.
fn may_level(stage: &Stage) -> bool {
    stage.bridges.iter().any(|bridge| bridge.kind == BridgeKind::Lift)
}

/// One on the way, and one aside.
fn add_ferries(stage: &mut Stage, main: &[usize], random: &mut SplitMix64) {
    let mut sites: Vec<usize> =
        (0..stage.bridges.len()).filter(|&b| ferry::fits(&stage.bridges[b])).collect();
    random.shuffle(&mut sites);
    let on_way = sites.iter().find(|site| main.iter().skip(CALM_BRIDGES + 1).any(|bridge| bridge == *site));
    let aside = sites.iter().find(|site| !main.contains(site));
    for &site in on_way.filter(|_| main.len() >= 10).into_iter().chain(aside) {
        if may_level(stage) && stage.bridges[site].width >= 24.0 && is_square(stage, &stage.bridges[site]) {
            convert(stage, site, BridgeKind::Ferry);
        }
    }
}

fn is_square(stage: &Stage, bridge: &Bridge) -> bool {
    stage
        .mouths_of(bridge)
        .is_some_and(|ends| ends.iter().all(|end| end.inward.dot(bridge.heading()).abs() > 0.99999))
}

/// Gaps and beams, more of them toward the goal.
fn add_hazards(stage: &mut Stage, main: &[usize], random: &mut SplitMix64) {
    for (hop, &site) in main.iter().enumerate().skip(CALM_BRIDGES) {
        let bridge = &stage.bridges[site];
        if bridge.kind != BridgeKind::Deck || random.unit() > 0.45 + 0.5 * hop as f32 / main.len() as f32 {
            continue;
        }
        if may_level(stage) && bridge.length() >= DIAMETER && gap::fits(stage, bridge, 0.0, gap::SAFE_RUN) {
            convert(stage, site, BridgeKind::Gap);
        } else if beam::fits(bridge) {
            stage.bridges[site].width = beam::WIDTH;
        }
    }
}

fn add_beams_on_rules(stage: &mut Stage, main: &[usize], features: &[Feature]) {
    let rules = features.iter().filter(|feature| feature.kind == FeatureKind::Rule);
    let mut on_way = 0;
    for (index, bridge) in stage.bridges.iter_mut().enumerate() {
        if !beam::fits(bridge)
            || beam::is_beam(bridge)
            || !rules.clone().any(|rule| beam::is_on_rule(bridge, rule.area))
        {
            continue;
        }
        match main.iter().position(|&other| other == index) {
            None => bridge.width = beam::WIDTH,
            Some(hop) if hop >= CALM_BRIDGES && on_way < 2 => {
                on_way += 1;
                bridge.width = beam::GENTLE_WIDTH;
            }
            Some(_) => {}
        }
    }
}

fn add_shortcuts(stage: &mut Stage, way: &Way, spare: Vec<Bridge>) -> Vec<Saving> {
    let both_ways = spare.into_iter().flat_map(|bridge| {
        let [a, b] = bridge.islands;
        [Bridge::new([b, a], bridge.to, bridge.from, bridge.width), bridge]
    });
    let mut candidates: Vec<(Bridge, Saving)> = both_ways
        .filter_map(|bridge| {
            let [from, to] = [0, 1].map(|end| Spot { island: bridge.islands[end], at: bridge.end(end) });
            let saving = way.saving(from, to)?;
            Some((as_shortcut(stage, bridge)?, saving))
        })
        .collect();
    let mut taken = Vec::new();
    while taken.len() < MOST_SHORTCUTS {
        // Two of a kind are duller than one of each.
        let repeats =
            |cut: &Bridge| stage.shortcuts.iter().filter(|other| other.kind == cut.kind).count() as f32;
        let appeal = |(cut, saving): &(Bridge, Saving)| saving.appeal(&taken) - 0.15 * repeats(cut);
        let index = best(0..candidates.len(), |&index| appeal(&candidates[index]));
        let Some(index) = index.filter(|&index| appeal(&candidates[index]) > -0.2) else { break };
        let (shortcut, saving) = candidates.swap_remove(index);
        stage.shortcuts.push(shortcut);
        taken.push(saving);
    }
    taken
}

/// The jump or the beam that could take this bridge's place.
fn as_shortcut(stage: &Stage, bridge: Bridge) -> Option<Bridge> {
    let [from, to] = bridge.islands.map(|island| stage.islands[island].height);
    let gradient = (to - from) / bridge.length();
    if gap::fits(stage, &bridge, to - from, gap::BOLD_RUN) {
        Some(Bridge { width: bridge.width.min(30.0), ..bridge.with_kind(BridgeKind::Gap) })
    } else if beam::fits(&bridge)
        && (-0.3..=0.2).contains(&gradient)
        && (from == to || bridge.is_axis_aligned())
    {
        Some(Bridge { width: beam::WIDTH, ..bridge })
    } else {
        None
    }
}
