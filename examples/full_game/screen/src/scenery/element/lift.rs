//! A lift: a red platform that climbs a ladder.

use glam::{Vec3, Vec3Swizzles};
use wwm_maze_core::{Geometry, Lift};
use wwm_render::{Error, Mesh};

use super::super::palette;
use super::super::structures::{PAINT, flat_quad};
use super::{EARSHOT, Movement, Part};

const THICKNESS: f32 = 0.3;
/// Less than the ball is wide.
const RUNG_SPACING: f32 = 0.75;

pub(crate) fn is_audible(lift: &Lift, listener: Vec3) -> bool {
    listener.with_y(lift.center.y).distance(lift.center) < EARSHOT
}

pub(super) fn parts(geometry: &Geometry) -> Result<Vec<Part>, Error> {
    let mut parts = Vec::new();
    for (index, lift) in geometry.lifts.iter().enumerate() {
        let Lift { center, heights: [rest, _], .. } = *lift;
        let [near_left, near_right, far_right, far_left] = lift.corners(rest);
        let rails = vec![[near_left, far_left], [near_right, far_right]];
        parts.push(Part { plastic: ladder(lift)?, center, ..Part::default() });
        let movement = Movement::Lift { value: index, rest };
        parts.push(Part { plastic: platform(lift)?, center, movement, rails, ..Part::default() });
    }
    Ok(parts)
}

/// The platform when it is down, with an arrow to each end.
fn platform(lift: &Lift) -> Result<Mesh, Error> {
    let top =
        Mesh::fill(&[lift.corners(0.0).map(|corner| corner.xz())])?.translated(Vec3::Y * lift.heights[0]);
    let mut mesh = top.skirt(THICKNESS)?.with_color(palette::LIFT[2]);
    mesh.append(&top.with_color(palette::LIFT[0]));
    let mut underside = lift.corners(lift.heights[0] - THICKNESS);
    underside.reverse();
    flat_quad(&mut mesh, underside, palette::LIFT[2]);

    let size = 0.3 * lift.length.min(lift.width);
    for ahead in [lift.heading * size, -lift.heading * size] {
        let base = lift.center + ahead * 0.25 + Vec3::Y * PAINT;
        let right = ahead.cross(Vec3::Y) * 0.8;
        let mut arrow = Mesh::default();
        arrow.push_triangle([base - right, base + right, base + ahead * 0.85]);
        mesh.append(&arrow.with_color(palette::LIFT[1]));
    }
    Ok(mesh)
}

/// Two slender masts with rungs. They show from afar where a lift goes, and stand for the wall that keeps a ball aboard.
fn ladder(lift: &Lift) -> Result<Mesh, Error> {
    let [low, high] = [lift.heights[0] - Geometry::ISLAND_THICKNESS, lift.heights[1] + Geometry::RAIL_HEIGHT];
    let mast = Mesh::cuboid(Vec3::new(0.14, high - low, 0.14)).with_color(palette::LIFT[0]);
    let mut mesh = Mesh::default();
    for &corner in &lift.corners(low.midpoint(high))[2..] {
        mesh.append(&mast.clone().translated(corner));
    }
    let rungs = ((lift.heights[1] - low) / RUNG_SPACING) as usize;
    for rung in 1..=rungs {
        let [_, _, right, left] = lift.corners(lift.heights[1] - rung as f32 * RUNG_SPACING);
        let line = [right, left].map(|end| end + lift.heading * 0.04);
        mesh.append(&Mesh::rail(&line, 0.06, 0.06)?.with_color(palette::LIFT[0]));
    }
    Ok(mesh)
}
