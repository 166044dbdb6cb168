//! A ferry: a raft that runs between two cables.

use glam::{Mat4, Quat, Vec2, Vec3};
use wwm_maze_core::Ferry;
use wwm_render::{Color, Mesh};

use super::super::palette;
use super::super::structures::PAINT;
use super::floor::rim;
use super::{Movement, Part};

const THICKNESS: f32 = 0.3;

pub(super) fn parts(ferry: &Ferry) -> [Part; 2] {
    let turn = Quat::from_rotation_y((-ferry.heading.z).atan2(ferry.heading.x));
    let size = Vec2::new(ferry.length, ferry.width);
    let hull = Mesh::cuboid(Vec3::new(size.x, THICKNESS, size.y)).with_color(palette::FERRY);
    let mut raft = hull.translated(Vec3::Y * (-THICKNESS / 2.0));
    raft.append(&rim(Vec3::ZERO, size * 0.92, 0.08, Color::WHITE));
    for ahead in [Vec3::X, Vec3::NEG_X] {
        let [tip, right] = [ahead * 0.85, ahead.cross(Vec3::Y) * 0.5];
        let mut arrow = Mesh::default();
        arrow.push_triangle(
            [tip * 0.3 - right, tip * 0.3 + right, tip].map(|corner| corner + Vec3::Y * PAINT),
        );
        raft.append(&arrow);
    }

    let span = ferry.docks[0].distance(ferry.docks[1]) + ferry.length;
    let mut cables = Mesh::default();
    for side in [-0.42, 0.42] {
        let cable = Mesh::cuboid(Vec3::new(span, 0.06, 0.06)).with_color(palette::FERRY);
        cables.append(&cable.translated(Vec3::new(0.0, -THICKNESS - 0.06, side * size.y)));
    }
    let middle = ferry.docks[0].midpoint(ferry.docks[1]);
    let placed = |mesh: Mesh, center| Part {
        plastic: mesh.transformed(Mat4::from_rotation_translation(turn, center)),
        center,
        ..Part::default()
    };
    [placed(cables, middle), Part { movement: Movement::Ferry(*ferry), ..placed(raft, ferry.docks[0]) }]
}
