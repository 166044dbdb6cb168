//! Ice: on photographs. A large one is a rink with bumpers.

use glam::Vec2;

use super::bumper;
use super::placer::Placer;
use crate::plane::Bounds;
use crate::{Element, ElementKind, Spot};

const MOST: usize = 14;
/// Ice with a shorter side of this many pixels is a rink.
const RINK: f32 = 112.0;

pub(crate) fn place(placer: &mut Placer<'_>, island: usize, area: Bounds) -> bool {
    let sheet = placer.largest_rectangle(island, area, 3.0, 0.0);
    let Some(sheet) = sheet.filter(|sheet| sheet.size().min_element() >= 28.0) else { return false };
    if placer.count(ElementKind::Ice) >= MOST
        || !placer.try_add(Element::covering(ElementKind::Ice, island, sheet))
    {
        return false;
    }
    if is_rink(sheet) {
        for corner in Bounds::around(sheet.centre(), sheet.size() * 0.56).corners() {
            bumper::place_at(placer, Spot { island, at: corner.round() }, 16.0);
        }
    }
    true
}

pub(crate) fn is_rink(sheet: Bounds) -> bool {
    sheet.size().min_element() >= RINK
}

/// The figure of gems on a rink: a diamond around its middle.
pub(crate) fn figure(sheet: Bounds) -> Vec<Vec2> {
    let radius = (sheet.size().min_element() * 0.26).min(48.0);
    let tips = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|tip| sheet.centre() + tip * radius);
    let sides = crate::plane::edges(&tips);
    sides.flat_map(|side| (0..3).map(move |step| side.a.lerp(side.b, step as f32 / 3.0))).collect()
}
