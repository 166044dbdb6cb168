//! What makes a maze normal or hard: risky crossings, elements, open coasts, gems that lead, and a clock.

mod clock;
mod coasts;
mod crossings;
mod elements;
mod gems;

use glam::Vec2;

pub(super) use self::crossings::add_crossings;
use super::features::Feature;
use super::items;
use super::way::Saving;
use crate::element::placer::Placer;
use crate::plane::Segment;
use crate::stage::ground::Ground;
use crate::{ElementKind, Navigator, Route, Spot, Stage, StageFault, Surface};

/// A straight part of the safe way, in pixels.
#[derive(Clone, Copy, Debug)]
struct Leg {
    line: Segment,
    over: Surface,
}

/// Completes a stage that has its coasts and crossings. `savings` are those of its shortcuts so far.
pub(super) fn furnish(
    stage: &mut Stage,
    grounds: Vec<Ground>,
    features: &[Feature],
    savings: Vec<Saving>,
    add_portals: impl FnOnce(&mut Stage),
) -> Result<(), StageFault> {
    items::place_ends(stage, &grounds, Vec2::NEG_Y);
    let mut placer = Placer::new(stage, grounds)?;
    elements::place_all(&mut placer, features, savings);
    let Placer { grounds, anchors, .. } = placer;

    // An obstacle may have cut off a corner of its island.
    let reachable = grounds.iter().zip(&anchors).map(|(ground, anchors)| {
        let node = anchors.first().and_then(|anchor| ground.node_under_ball(anchor.at, Stage::BALL_RADIUS));
        let mut ground = ground.clone();
        if let Some(node) = node {
            let reached = ground.reachable_from(node);
            ground
                .clearance
                .combine(&reached, |room, is_reached| if is_reached { room } else { room.min(6.0) });
        }
        ground
    });
    let reachable: Vec<Ground> = reachable.collect();
    let mut restful = reachable.clone();
    for element in &stage.elements {
        if !matches!(element.kind, ElementKind::Ice | ElementKind::Rough) {
            restful[element.island].block(element.footprint().grown(2.0));
        }
    }
    items::scatter(stage, &restful);
    for (island, anchors) in anchors.iter().enumerate() {
        if !stage.restarts.iter().any(|spot| spot.island == island) {
            stage.restarts.extend(anchors.first().map(|anchor| Spot { island, at: anchor.at }));
        }
    }

    let route = Navigator::with_grounds(stage.clone(), 1.0, grounds)?.route(stage.start, stage.goal);
    let route = route.ok_or(StageFault::Unreachable { island: stage.goal.island, what: "the goal" })?;
    let legs = legs_of(stage, &route);
    add_portals(stage);
    stage.portals.retain(|portal| {
        reachable[portal.island].node_under_ball(portal.at, 8.0).is_some()
            && legs.iter().all(|leg| leg.line.distance(portal.at) > 18.0)
    });
    gems::place(stage, &reachable, &legs);
    coasts::run_rails(stage, &legs)?;
    stage.time_limit = Some(clock::time_limit(stage, &legs));
    Ok(())
}

fn legs_of(stage: &Stage, route: &Route) -> Vec<Leg> {
    let legs = route.waypoints.windows(2).map(|pair| {
        let [a, b] = [&pair[0], &pair[1]].map(|waypoint| stage.from_world(waypoint.position).0);
        Leg { line: Segment { a, b }, over: pair[1].over }
    });
    legs.filter(|leg| leg.line.length() > 0.01).collect()
}
