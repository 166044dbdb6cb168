//! Small items that lead: strings along the safe way, arcs over the bold one, and clusters where it is risky.

use glam::Vec2;

use super::Leg;
use crate::element::{beam, gap, ice, spring, tiles};
use crate::stage::ground::Ground;
use crate::{AirItem, BridgeKind, Element, ElementKind, Spot, Stage, Surface};

/// In pixels.
const SPACING: f32 = 13.0;
const STRING: usize = 5;
/// The safe way has one item for this many pixels, within these counts.
const LENGTH_FOR_EACH: f32 = 40.0;
const ON_WAY: [usize; 2] = [28, 130];
/// There are this many items off the safe way for each on it.
const ASIDE_SHARE: f32 = 0.7;
const FEWEST_ON_LAND: usize = 42;
/// A ball on the safe way takes nothing that is this far from it.
const OUT_OF_REACH: f32 = 15.0;

/// Replaces the stage's small items. Those that it has serve where there are too few others.
pub(super) fn place(stage: &mut Stage, grounds: &[Ground], legs: &[Leg]) {
    let is_usable = |spot: &Spot| {
        grounds[spot.island].node_near(spot.at, 8.0).is_some()
            && stage.islands[spot.island].contains(spot.at)
            && [stage.start, stage.goal].iter().all(|end| end.at.distance(spot.at) > 18.0)
            && stage.portals.iter().all(|portal| portal.at.distance(spot.at) > 18.0)
            && stage.large_items.iter().all(|large| large.at.distance(spot.at) > 10.0)
    };
    let is_aside = |at: Vec2| legs.iter().all(|leg| leg.line.distance(at) > OUT_OF_REACH);
    let mut items =
        along_way(legs, |spot| grounds[spot.island].clearance_at(spot.at) >= 6.0 && is_usable(spot));
    let mut in_air = over_shortcuts(stage);
    let size = Vec2::new(stage.width as f32, stage.height as f32);
    in_air.retain(|item| item.at.cmpge(Vec2::ZERO).all() && item.at.cmple(size).all());

    let aside = ((items.len() as f32 * ASIDE_SHARE) as usize).saturating_sub(in_air.len());
    let wanted = (items.len() + aside.max(items.len() / 4)).max(FEWEST_ON_LAND);
    let on_elements =
        stage.elements.iter().map(|element| (element.island, cluster(element, stage.ball_radius)));
    let rings = stage.large_items.iter().map(|item| (item.island, ring(item.at, 16.0, 6)));
    let scattered =
        stage.small_items.chunks(STRING).flat_map(|string| string.iter().map(|s| (s.island, vec![s.at])));
    for (island, points) in on_elements.chain(rings).chain(scattered) {
        if items.len() >= wanted {
            break;
        }
        for at in points {
            let spot = Spot { island, at: at.round() };
            if is_usable(&spot) && is_aside(at) && items.iter().all(|other| other.at.distance(at) > 8.0) {
                items.push(spot);
            }
        }
    }
    stage.small_items = items;
    stage.air_items = in_air;
}

fn along_way(legs: &[Leg], is_usable: impl Fn(&Spot) -> bool) -> Vec<Spot> {
    let mut sites = Vec::new();
    let mut ahead = 0.0;
    for Leg { line, over } in legs {
        while ahead < line.length() {
            if let Surface::Island(island) = *over {
                sites.push(Spot { island, at: (line.a + line.direction() * ahead).round() });
            }
            ahead += SPACING;
        }
        ahead -= line.length();
    }
    sites.retain(is_usable);
    let length: f32 = legs.iter().map(|leg| leg.line.length()).sum();
    let wanted = ((length / LENGTH_FOR_EACH) as usize).clamp(ON_WAY[0], ON_WAY[1]).min(sites.len());
    let strings = wanted.div_ceil(STRING);
    let mut items = Vec::new();
    for string in 0..strings {
        let part = &sites[sites.len() * string / strings..sites.len() * (string + 1) / strings];
        // The string goes where the sites of its part follow one another most closely.
        let spread = |run: &&[Spot]| {
            run.windows(2).map(|pair| pair[0].at.distance(pair[1].at) as u32 / 8).sum::<u32>()
        };
        items.extend(part.windows(STRING).min_by_key(spread).unwrap_or(part));
    }
    items
}

fn over_shortcuts(stage: &Stage) -> Vec<AirItem> {
    let springs = stage.elements.iter().filter(|element| element.kind == ElementKind::Spring);
    let mut items: Vec<AirItem> = springs.flat_map(|spring| spring::arc(stage, spring)).collect();
    for crossing in stage.crossings().filter(|crossing| stage.spring_over(crossing).is_none()) {
        let [from, to] = crossing.islands.map(|island| stage.islands[island].height);
        if crossing.kind == BridgeKind::Gap && stage.shortcuts.contains(crossing) {
            items.extend(gap::arc(stage, crossing));
        } else if beam::is_beam(crossing) && stage.shortcuts.contains(crossing) {
            let count = ((crossing.length() / SPACING) as usize).clamp(1, STRING);
            items.extend((0..count).map(|index| {
                let share = (index as f32 + 0.5) / count as f32;
                AirItem::new(
                    crossing.from.lerp(crossing.to, share).round(),
                    (from + (to - from) * share).round(),
                )
            }));
        }
    }
    items
}

/// The items that tempt a ball on to an element.
fn cluster(element: &Element, ball_radius: f32) -> Vec<Vec2> {
    match element.kind {
        ElementKind::Ice if ice::is_rink(element.area()) => ice::figure(element.area()),
        ElementKind::Tiles => {
            tiles::cells(element, ball_radius).step_by(2).take(6).map(|cell| cell.centre()).collect()
        }
        ElementKind::Sweeper => ring(element.at, element.size.x / 2.0 + 3.0, 6),
        _ => Vec::new(),
    }
}

fn ring(centre: Vec2, radius: f32, count: u8) -> Vec<Vec2> {
    let point = |step: u8| {
        let (sin, cos) = libm::sincosf(f32::from(step) * std::f32::consts::TAU / f32::from(count));
        centre + Vec2::new(cos, sin) * radius
    };
    (0..count).map(point).collect()
}
