//! Rough ground: on code and quotations.

use super::placer::Placer;
use crate::plane::Bounds;
use crate::{Element, ElementKind};

const MOST: usize = 8;

pub(crate) fn place(placer: &mut Placer<'_>, island: usize, area: Bounds) -> bool {
    let patch = placer.largest_rectangle(island, area, 3.0, 0.0);
    let is_large = |patch: &Bounds| patch.size().min_element() >= 16.0 && patch.size().max_element() >= 40.0;
    let Some(patch) = patch.filter(is_large) else { return false };
    placer.count(ElementKind::Rough) < MOST
        && placer.try_add(Element::covering(ElementKind::Rough, island, patch))
}
