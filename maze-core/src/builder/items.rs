//! Step 6: place what lies on the islands.

use glam::Vec2;

use crate::element::placer::best;
use crate::plane::Bounds;
use crate::random::SplitMix64;
use crate::stage::ground::{Ground, STEP};
use crate::stage::way;
use crate::{Spot, Stage};

/// Items and restart points lie on the line this far from the coast, or down the middle of narrower land.
const INSET: f32 = 16.0;
/// Wide islands have more such lines inland, this far apart.
const LINE_SPACING: u32 = 36;
/// Room to the rails for the start and the goal: enough for several balls side by side.
const ROOMY: f32 = 30.0;
const RESTART_SPACING: f32 = 110.0;
/// Small items come in strings like this one, so that following them is a pleasure.
const STRING_LENGTH: usize = 5;
const STRING_SPACING: f32 = 16.0;
const SMALL_ITEMS: (usize, usize) = (80, 360);

/// Places the start and the goal on their islands, and the large items, small items and restart points.
pub fn place_items(stage: &mut Stage) {
    if stage.start.island.max(stage.goal.island) >= stage.islands.len() {
        return;
    }
    let grounds: Vec<Ground> =
        stage.islands.iter().map(|island| Ground::new(island, stage.ball_radius)).collect();
    place_on(stage, &grounds);
}

pub(super) fn place_on(stage: &mut Stage, grounds: &[Ground]) {
    place_ends(stage, grounds, Vec2::ONE);
    scatter(stage, grounds);
}

/// Places the start and the goal on their islands, the goal toward `onward` and the start away from it.
pub(super) fn place_ends(stage: &mut Stage, grounds: &[Ground], onward: Vec2) {
    stage.start.at = roomy_corner(stage, grounds, stage.start.island, -onward);
    stage.goal.at = roomy_corner(stage, grounds, stage.goal.island, onward);
}

/// Places the large items, the restart points and the small items.
pub(super) fn scatter(stage: &mut Stage, grounds: &[Ground]) {
    let mut random = SplitMix64::new(stage.seed, "items");
    stage.large_items = large_items(stage, grounds);

    let mut lines: Vec<Vec<Vec2>> = grounds.iter().map(inset_line).collect();
    stage.restarts.clear();
    for (island, line) in lines.iter_mut().enumerate() {
        random.shuffle(line);
        // A ball that restarts in the goal would win by falling.
        let by_goal =
            |at: &Vec2| island == stage.goal.island && at.distance(stage.goal.at) < 4.0 * stage.ball_radius;
        let mut chosen: Vec<Vec2> = Vec::from_iter((island == stage.start.island).then_some(stage.start.at));
        for &at in line.iter().filter(|at| !by_goal(at)) {
            if chosen.iter().all(|other| other.distance_squared(at) >= RESTART_SPACING * RESTART_SPACING) {
                chosen.push(at);
            }
        }
        if chosen.is_empty() {
            chosen.extend(
                best(grounds[island].open_nodes(), |&(at, _)| at.distance(stage.goal.at)).map(|node| node.0),
            );
        }
        stage.restarts.extend(chosen.into_iter().map(|at| Spot { island, at }));
    }
    stage.small_items = small_items(stage, grounds, &lines, &mut random);
}

/// A place with room, toward one `side` of the island, and out of its bridges' ends.
fn roomy_corner(stage: &Stage, grounds: &[Ground], island: usize, side: Vec2) -> Vec2 {
    let own =
        stage.bridges.iter().flat_map(|bridge| bridge.islands.into_iter().zip([bridge.from, bridge.to]));
    let bridge_ends: Vec<Vec2> = own.filter(|end| end.0 == island).map(|end| end.1).collect();
    let score = |&(at, room): &(Vec2, f32)| {
        let to_bridge = bridge_ends.iter().map(|end| end.distance(at)).fold(60.0, f32::min);
        30.0 * room.min(ROOMY) + 3.0 * to_bridge + (side * at).element_sum()
    };
    let fallback = || Bounds::of(&stage.islands[island].outline).centre();
    best(grounds[island].open_nodes(), score).map_or_else(fallback, |(at, _)| at)
}

/// One at the middle of each of the islands that are most out of the way, and far from one another.
fn large_items(stage: &Stage, grounds: &[Ground]) -> Vec<Spot> {
    let exits = stage.exits();
    let main = way(&exits, stage.start.island, stage.goal.island);
    let mut sites: Vec<(f32, Spot)> = Vec::new();
    for (island, ground) in grounds.iter().enumerate() {
        let centre = Bounds::of(&stage.islands[island].outline).centre();
        let middle =
            best(ground.open_nodes(), |&(at, room)| room - 0.001 * (at - centre).abs().element_sum());
        if let Some((at, room)) =
            middle.filter(|_| island != stage.start.island && island != stage.goal.island)
        {
            let is_aside = main.iter().all(|step| step.1.to != island);
            let worth =
                room.min(60.0) + 100.0 * f32::from(exits[island].len() == 1) + 30.0 * f32::from(is_aside);
            sites.push((worth, Spot { island, at }));
        }
    }
    let mut items: Vec<Spot> = Vec::new();
    for _ in 0..(stage.islands.len() / 3).clamp(1, 6) {
        let spread = |site: Spot| items.iter().map(|item| item.at.distance(site.at)).fold(400.0, f32::min);
        let free = sites.iter().filter(|site| !items.contains(&site.1));
        items.extend(best(free, |&&(worth, site)| worth + spread(site) / 5.0).map(|site| site.1));
    }
    items
}

fn is_inset(room: f32) -> bool {
    room >= INSET - 0.5 && ((room - INSET + 0.5) as u32 % LINE_SPACING) < STEP as u32
}

/// Whether a node lies on one of the lines inset from the coast, or on the crest of land too narrow for any.
fn is_on_inset_line(ground: &Ground, at: Vec2) -> bool {
    let room = ground.clearance_at(at);
    let is_crest = || {
        let beside = |step: Vec2| [ground.clearance_at(at - step), ground.clearance_at(at + step)];
        let around = [beside(Vec2::X * STEP), beside(Vec2::Y * STEP)];
        around.as_flattened().iter().all(|&other| other <= room + 0.5)
    };
    is_inset(room) || ((11.0..INSET).contains(&room) && is_crest())
}

fn inset_line(ground: &Ground) -> Vec<Vec2> {
    let near = ground.open_nodes().filter(|&(_, room)| (11.0..INSET).contains(&room) || is_inset(room));
    near.map(|(at, _)| at).filter(|&at| is_on_inset_line(ground, at)).collect()
}

/// `lines` are the islands' inset lines, shuffled.
fn small_items(stage: &Stage, grounds: &[Ground], lines: &[Vec<Vec2>], random: &mut SplitMix64) -> Vec<Spot> {
    let total: usize = lines.iter().map(Vec::len).sum();
    let wanted = (total / 20).clamp(SMALL_ITEMS.0, SMALL_ITEMS.1);
    let mut items = Vec::new();
    for (island, (line, ground)) in lines.iter().zip(grounds).enumerate() {
        let share = ((wanted * line.len()) as f32 / total.max(1) as f32 + random.unit()) as usize;
        let landmarks = [stage.start, stage.goal].into_iter().chain(stage.large_items.iter().copied());
        let mut taken: Vec<Vec2> =
            landmarks.filter(|spot| spot.island == island).map(|spot| spot.at).collect();
        let first = taken.len();
        // Whole strings, well apart, come first; shorter and closer ones make up the number.
        for (shortest, apart) in [(STRING_LENGTH, 36.0), (2, 24.0), (1, 15.0)] {
            for &from in line {
                let missing = (first + share).saturating_sub(taken.len());
                if missing == 0 {
                    break;
                }
                let is_free =
                    |at: &Vec2| taken.iter().all(|other| other.distance_squared(*at) >= apart * apart);
                let string = |heading: Vec2| {
                    let points = (0..missing.min(STRING_LENGTH))
                        .map(move |n| from + heading * (n as f32 * STRING_SPACING));
                    points.take_while(|at| is_on_inset_line(ground, *at) && is_free(at))
                };
                let heading =
                    if string(Vec2::X).count() >= string(Vec2::Y).count() { Vec2::X } else { Vec2::Y };
                let points: Vec<Vec2> = string(heading).collect();
                if points.len() >= shortest.min(missing) {
                    taken.extend(points);
                }
            }
        }
        items.extend(taken[first..].iter().map(|&at| Spot { island, at }));
    }
    items
}
