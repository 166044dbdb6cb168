//! Conveyors, fans and sweepers: on videos, frames and adverts.

use glam::Vec2;

use super::placer::{Placer, best, nearest_axis};
use crate::plane::Bounds;
use crate::{Element, ElementKind, Spot};

const KINDS: [ElementKind; 3] = [ElementKind::Sweeper, ElementKind::Conveyor, ElementKind::Fan];
const MOST_OF_EACH: usize = 3;
/// The range of a sweeper's radius, and the land that stays free beyond it, in pixels.
const SWEEPER_RADII: [f32; 2] = [16.0, 44.0];
const SWEEPER_LANE: f32 = 21.0;

/// Places the kind that the stage has fewest of, or else another that fits.
pub(crate) fn place(placer: &mut Placer<'_>, island: usize, area: Bounds) -> bool {
    let mut kinds = KINDS;
    placer.random.shuffle(&mut kinds);
    kinds.sort_by_key(|&kind| placer.count(kind));
    kinds.into_iter().any(|kind| match kind {
        ElementKind::Sweeper => place_sweeper(placer, island, area),
        _ => place_current(placer, kind, island, area),
    })
}

pub(crate) fn place_sweeper(placer: &mut Placer<'_>, island: usize, area: Bounds) -> bool {
    let radius_at = |at: Vec2, room: f32| {
        let to_anchors =
            placer.anchors[island].iter().map(|anchor| anchor.at.distance(at) - anchor.calm.max(18.0));
        let to_elements = placer.elements_on(island).map(|element| element.distance(at) - 8.0);
        to_anchors.chain(to_elements).fold((room - SWEEPER_LANE).min(SWEEPER_RADII[1]), f32::min).floor()
    };
    let roomy = placer.nodes_in(island, area).filter(|&(_, room)| room >= SWEEPER_RADII[0] + SWEEPER_LANE);
    let sites =
        roomy.map(|(at, room)| (at, radius_at(at, room))).filter(|&(_, radius)| radius >= SWEEPER_RADII[0]);
    let Some((at, radius)) = best(sites, |(at, radius)| radius - 0.1 * at.distance(area.centre())) else {
        return false;
    };
    let turn = if placer.random.unit() < 0.5 { Vec2::X } else { Vec2::NEG_X };
    let sweeper = Element::new(ElementKind::Sweeper, Spot { island, at }, Vec2::splat(2.0 * radius));
    placer.count(ElementKind::Sweeper) < MOST_OF_EACH && placer.try_add(sweeper.with_direction(turn))
}

/// A conveyor or a fan, which pushes across the way that the ball goes.
fn place_current(placer: &mut Placer<'_>, kind: ElementKind, island: usize, area: Bounds) -> bool {
    let room = placer.largest_rectangle(island, area, 7.0, 22.0);
    let Some(room) = room.filter(|room| room.size().min_element() >= 32.0) else { return false };
    let side = if placer.random.unit() < 0.5 { 1.0 } else { -1.0 };
    let direction = nearest_axis(placer.heading_on(island).perp() * side);
    placer.count(kind) < MOST_OF_EACH
        && placer.try_add(Element::covering(kind, island, room).with_direction(direction))
}
