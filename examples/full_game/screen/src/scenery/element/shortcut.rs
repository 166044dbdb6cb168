//! What makes a jump or a beam show from afar: arrows that lead up to it, and a pennant on each side.

use glam::{Vec2, Vec3};
use wwm_maze_core::{BridgeKind, Stage};
use wwm_render::Mesh;

use super::super::palette;
use super::paint::{Pattern, painted};
use super::{Part, turned};

pub(super) fn markings(stage: &Stage) -> Vec<Part> {
    let mut parts = Vec::new();
    for (index, bridge) in stage.crossings().enumerate() {
        let is_shortcut = index >= stage.bridges.len();
        if stage.spring_over(bridge).is_some() || !is_shortcut && bridge.kind != BridgeKind::Gap {
            continue;
        }
        let ends = [(bridge.from, bridge.to, bridge.islands[0]), (bridge.to, bridge.from, bridge.islands[1])];
        let width = (bridge.width / (2.0 * stage.ball_radius)).max(1.6);
        // A gap on the safe way may be met from either side.
        for (from, to, island) in ends.into_iter().take(if is_shortcut { 1 } else { 2 }) {
            let edge = stage.to_world(from, stage.islands[island].height);
            let heading = (stage.to_world(to, 0.0) - edge).with_y(0.0).normalize_or(Vec3::X);
            let size = Vec2::new(2.0, width.min(2.0) * 0.8);
            let paint = painted(
                Pattern::TakeOff,
                edge - heading * 1.05 + Vec3::Y * 0.004,
                heading,
                size,
                palette::SHORTCUT,
            );
            let mut plastic = Mesh::default();
            for side in [-1.0, 1.0].into_iter().filter(|_| is_shortcut) {
                let right = heading.cross(Vec3::Y) * side;
                plastic.append(&pennant(right).translated(edge + right * (width / 2.0 + 0.3)));
            }
            parts.push(Part { plastic, paint, center: edge, ..Part::default() });
        }
    }
    parts
}

fn pennant(outward: Vec3) -> Mesh {
    let mut mesh = turned(&[[0.035, -0.3], [0.035, 1.9], [0.0, 1.95]], 6).with_color(palette::STEEL);
    let corners = [Vec3::Y * 1.88, Vec3::Y * 1.28, Vec3::Y * 1.58 + outward * 0.85];
    let mut cloth = Mesh::default();
    cloth.push_triangle(corners);
    cloth.push_triangle([corners[0], corners[2], corners[1]]);
    mesh.append(&cloth.with_color(palette::SHORTCUT).with_glow(0.4));
    mesh
}
