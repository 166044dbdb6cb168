//! From cells to coasts.

use glam::{IVec2, Vec2};

use super::CELL;
use crate::grid::Blob;
use crate::plane::{self, Segment};
use crate::{Island, Stage};

/// A rounded corner begins at most this far from the square one, in pixels.
const ROUNDING: f32 = 12.0;

/// The rings of a blob that nowhere touches itself at a corner, with the land to the side of `perp`.
pub(super) fn trace(blob: &Blob) -> Island {
    let land = |cell: IVec2| blob.mask.get(cell.x as usize, cell.y as usize) == Some(true);
    let origin = IVec2::new(blob.window.x.start as i32, blob.window.y.start as i32);
    // The cell that lies ahead of a lattice point, on the given side.
    let cell_at = |point: IVec2, ahead: IVec2, side: IVec2| point + (ahead + side).min(IVec2::ZERO);

    let mut seen = blob.mask.map(|_| false);
    let mut rings = Vec::new();
    for y in 0..blob.mask.height {
        for run in crate::grid::runs_of(blob.mask.row(y)) {
            if seen[(run.start, y)] {
                continue;
            }
            // Walk up the left side of the run, and on round the ring.
            let first = IVec2::new(run.start as i32, y as i32 + 1);
            let mut point = first;
            let mut heading = IVec2::NEG_Y;
            let mut ring = Vec::new();
            loop {
                point += heading;
                if heading == IVec2::NEG_Y {
                    seen[(point.x as usize, point.y as usize)] = true;
                }
                let right = heading.perp();
                let turn = match (land(cell_at(point, heading, right)), land(cell_at(point, heading, -right)))
                {
                    (false, _) => right,
                    (true, true) => -right,
                    (true, false) => heading,
                };
                if turn != heading {
                    ring.push(((origin + point) * CELL as i32).as_vec2());
                }
                heading = turn;
                if (point, heading) == (first, IVec2::NEG_Y) {
                    break;
                }
            }
            rings.push(ring);
        }
    }
    let outline = rings.remove(0);
    Island::new(outline, rings)
}

/// Rounds the corners of every coast, and leaves the mouths of the stage's bridges straight.
pub fn smooth_coasts(stage: &mut Stage) {
    let mouths = stage.crossings().filter_map(|bridge| Some((bridge.islands, stage.mouths_of(bridge)?)));
    let mut corners = vec![Vec::new(); stage.islands.len()];
    for (island, mouth) in mouths.flat_map(|(islands, ends)| islands.into_iter().zip(ends)) {
        corners[island].extend(mouth.corners);
    }
    for (island, corners) in stage.islands.iter_mut().zip(corners) {
        for ring in std::iter::once(&mut island.outline).chain(&mut island.holes) {
            *ring = rounded(ring, &corners);
        }
    }
}

/// Replaces each corner by a parabola. Its legs may differ, so a small step becomes a gentle S.
fn rounded(ring: &[Vec2], mouth_corners: &[Vec2]) -> Vec<Vec2> {
    let leg = |edge: Segment| {
        let on_edge = mouth_corners.iter().filter(|&&corner| edge.distance(corner) < 0.1);
        on_edge
            .map(|corner| corner.distance(edge.a).floor())
            .fold(ROUNDING.min(edge.length() / 2.0), f32::min)
    };
    let mut points = Vec::new();
    for (before, after) in plane::edges(ring).zip(plane::edges(ring).cycle().skip(1)) {
        let corner = after.a;
        let back = Segment { a: before.b, b: before.a };
        let legs = [leg(back), leg(after)];
        if legs[0].min(legs[1]) < 2.0 {
            points.push(corner);
            continue;
        }
        let steps = if legs[0].min(legs[1]) < 5.0 { 2 } else { 4 };
        points.extend((0..=steps).map(|step| {
            let t = step as f32 / steps as f32;
            corner
                + back.direction() * (legs[0] * (1.0 - t) * (1.0 - t))
                + after.direction() * (legs[1] * t * t)
        }));
    }
    // Sixteenths are exact in binary and short in decimal.
    for point in points.iter_mut() {
        *point = (*point * 16.0).round() / 16.0;
    }
    points.dedup();
    if points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    points
}
