//! The meshes on which `paint.wgsl` draws its patterns.

use glam::{Vec2, Vec3};
use wwm_maze_core::Flight;
use wwm_render::{Color, Mesh, Vertex};

use super::super::palette;
use super::super::structures::PAINT;

/// What `paint.wgsl` draws. It reads the number from the vertices' alpha.
#[derive(Clone, Copy)]
pub(super) enum Pattern {
    Ice = 0,
    Rough = 1,
    Boost = 2,
    Conveyor = 3,
    Wind = 4,
    TakeOff = 5,
    Target = 6,
    Hazard = 7,
    Cracks = 8,
    Flight = 9,
}

/// A level rectangle with a pattern. `size` is along and across `direction`, and so are the texture coordinates.
pub(super) fn painted(
    pattern: Pattern,
    center: Vec3,
    direction: Vec3,
    size: Vec2,
    Color([r, g, b, _]): Color,
) -> Mesh {
    let right = direction.cross(Vec3::Y);
    let mut mesh = Mesh::default();
    mesh.push_quad([[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|corner| {
        let at = Vec2::from(corner) * size / 2.0;
        // These are drawn from -1 to 1, whatever their size.
        let uv = if matches!(pattern, Pattern::Target | Pattern::Hazard | Pattern::Cracks) {
            corner
        } else {
            at.to_array()
        };
        let position = center + direction * at.x + right * at.y + Vec3::Y * PAINT;
        Vertex::new(position, Vec3::Y).with_uv(uv).with_color(Color([r, g, b, pattern as u8]))
    }));
    mesh
}

/// A ribbon of running arrows through the air, along the way that a ball will fly.
pub(super) fn flight(flight: &Flight) -> Mesh {
    const STEPS: u32 = 24;
    const HALF_WIDTH: f32 = 0.32;
    let right = flight.velocity.cross(Vec3::Y).normalize_or(Vec3::X);
    let Color([r, g, b, _]) = palette::SHORTCUT;
    let mut mesh = Mesh::default();
    let mut along = 0.0;
    let mut before = flight.from;
    for step in 0..=STEPS {
        let at = flight.position(flight.seconds * step as f32 / STEPS as f32);
        along += at.distance(before);
        before = at;
        mesh.vertices.extend([-HALF_WIDTH, HALF_WIDTH].map(|across| {
            let vertex = Vertex::new(at + right * across, Vec3::Y).with_uv([along, across]);
            vertex.with_color(Color([r, g, b, Pattern::Flight as u8]))
        }));
        if step > 0 {
            mesh.indices.extend([0, 1, 3, 0, 3, 2].map(|corner| 2 * (step - 1) + corner));
        }
    }
    mesh
}
