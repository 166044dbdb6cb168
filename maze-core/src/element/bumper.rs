//! Bumpers: on icons and buttons.

use glam::Vec2;

use super::placer::{Placer, best};
use crate::plane::Bounds;
use crate::{Element, ElementKind, Spot};

const MOST: usize = 28;
/// Bumpers stand so far apart that a ball passes between them, in pixels.
const SPACING: f32 = 26.0;

/// Puts one as near to the middle of `area` as there is room.
pub(crate) fn place(placer: &mut Placer<'_>, island: usize, area: Bounds) -> bool {
    let diameter = (area.size().min_element() * 0.7).clamp(12.0, 22.0).round();
    let radius = diameter / 2.0;
    let near = Bounds::around(area.centre(), area.size().min(Vec2::splat(56.0)));
    let sites = placer.nodes_in(island, near);
    let sites =
        sites.filter(|&(at, room)| room >= radius + 2.0 && placer.is_free(island, at, radius, radius + 16.0));
    let site = best(sites, |(at, _)| -at.distance_squared(area.centre()));
    site.is_some_and(|(at, _)| place_at(placer, Spot { island, at }, diameter))
}

pub(crate) fn place_at(placer: &mut Placer<'_>, spot: Spot, diameter: f32) -> bool {
    let crowds =
        |other: &Element| other.obstacle().is_some() && other.distance(spot.at) < diameter / 2.0 + SPACING;
    placer.count(ElementKind::Bumper) < MOST
        && !placer.elements_on(spot.island).any(crowds)
        && placer.try_add(Element::new(ElementKind::Bumper, spot, Vec2::splat(diameter)))
}
