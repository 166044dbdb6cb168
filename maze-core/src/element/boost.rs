//! Boost strips: along text fields and menu bars.

use glam::Vec2;

use super::placer::{Placer, nearest_axis};
use crate::plane::Bounds;
use crate::{Element, ElementKind};

const MOST: usize = 8;
/// In pixels.
const WIDTH: f32 = 14.0;
const LENGTHS: [f32; 2] = [40.0, 150.0];
/// The land that lies beyond a strip's end, to brake on.
const RUN_OUT: f32 = 40.0;

/// Lays a strip along the longer side of `area`, pointing the way that the ball goes. There is always a way round it.
pub(crate) fn place(placer: &mut Placer<'_>, island: usize, area: Bounds) -> bool {
    let Some(room) = placer.largest_rectangle(island, area, 4.0, 0.0) else { return false };
    let axis = nearest_axis(room.size());
    let direction = if placer.heading_on(island).dot(axis) < 0.0 { Vec2::ZERO - axis } else { axis };
    let leeway = (room.size().dot(axis.perp().abs()) - WIDTH) / 2.0;
    if placer.count(ElementKind::Boost) >= MOST || leeway < -3.0 {
        return false;
    }
    let reach = room.size().dot(axis) / 2.0;
    // Where the middle leaves no way round, one side may.
    for aside in [0.0, leeway.min(16.0), -leeway.min(16.0)] {
        let middle = room.centre() + axis.perp() * aside;
        let has_run_out =
            |end: &f32| placer.grounds[island].clearance_at(middle + direction * (end + RUN_OUT)) > 0.0;
        let end = (0..12).map(|step| reach - 16.0 - 4.0 * step as f32).find(has_run_out).unwrap_or(-reach);
        let length = (end + reach - 24.0).min(LENGTHS[1]);
        let centre = middle + direction * (24.0 - reach + length / 2.0);
        let strip = Bounds::around(centre, axis * length + axis.perp().abs() * WIDTH);
        if length >= LENGTHS[0]
            && placer.try_add(Element::covering(ElementKind::Boost, island, strip).with_direction(direction))
        {
            return true;
        }
    }
    false
}
