//! An island's sides, with a rounded lip that outlines it from above.

use std::collections::HashMap;

use glam::Vec3;
use wwm_maze_core::{Geometry, IslandPart};
use wwm_render::{Color, Mesh, Vertex};

use super::Theme;
use super::structures::convert;

/// How far the lip stands out from the coast, and how far it drops. It is as steep as the steepest deck, which so covers it,
/// and level enough to show where a coast faces away from the camera.
const LIP: [f32; 2] = [0.14, 0.03];

/// The bevelled sides and the underside of an island at this height. The walls that lifts rise along are left out.
pub(super) fn sides(island: &IslandPart, height: f32, theme: &Theme) -> Mesh {
    let edges = edges(island, height);
    let key = |point: Vec3| point.to_array().map(f32::to_bits);
    let outward = |[from, to]: [Vec3; 2]| Vec3::Y.cross(to - from).normalize_or_zero();
    let mut normals: HashMap<_, Vec3> = HashMap::new();
    for &edge in &edges {
        for end in edge {
            *normals.entry(key(end)).or_default() += outward(edge) / 2.0;
        }
    }

    let mut mesh = convert(&island.top)
        .translated(Vec3::NEG_Y * height)
        .transformed(glam::Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0)))
        .translated(Vec3::Y * (height - Geometry::ISLAND_THICKNESS))
        .with_color(theme.island_side);
    let lip = theme.island_side.mix(Color::WHITE, 0.25);
    // At night a coast without a rail would be lost in the dark.
    let glow = theme.glow() * 0.35;
    for &edge in &edges {
        let first = mesh.vertices.len() as u32;
        for end in edge {
            let mean = normals[&key(end)];
            let mitre = mean / mean.length_squared().max(0.4);
            // Gentle bends are shaded as curves, and corners keep their crease.
            let normal = if mean.length() > 0.85 { mean.normalize() } else { outward(edge) };
            let vertex =
                |offset: Vec3, up: f32| Vertex::new(end + offset, (normal + Vec3::Y * up).normalize());
            mesh.vertices.extend([
                vertex(Vec3::ZERO, 4.0).with_color(theme.island_side).with_glow(glow),
                vertex(mitre * LIP[0] - Vec3::Y * LIP[1], 0.9).with_color(lip).with_glow(glow),
                vertex(Vec3::NEG_Y * Geometry::ISLAND_THICKNESS, -0.1).with_color(theme.island_side),
            ]);
        }
        mesh.indices.extend([0, 3, 4, 0, 4, 1, 1, 4, 5, 1, 5, 2].map(|corner| first + corner));
    }
    mesh
}

/// The upper edges of the walls that hang from the top, each in the order of its triangle's corners.
fn edges(island: &IslandPart, height: f32) -> Vec<[Vec3; 2]> {
    let upper_edge = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| island.sides.positions[corner as usize]);
        [[a, b], [b, c], [c, a]].into_iter().find(|edge| edge.iter().all(|end| end.y == height))
    };
    island.sides.triangles.iter().filter_map(upper_edge).collect()
}
