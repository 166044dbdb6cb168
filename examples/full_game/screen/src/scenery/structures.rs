//! The meshes of decks, of the opening's page and of the map's shadows.

use glam::{Vec2, Vec3};
use wwm_maze_core::{DeckPart, Geometry, ShadedMesh};
use wwm_render::{Color, Error, Mesh, Vertex};

use super::{Theme, palette};

const KERB: f32 = 0.09;
const PLANK: f32 = 0.45;

/// Paint lies this far above what it is on.
pub(super) const PAINT: f32 = 0.012;

pub(super) fn convert(mesh: &ShadedMesh) -> Mesh {
    let vertices = mesh.positions.iter().zip(&mesh.normals).zip(&mesh.uvs);
    Mesh {
        vertices: vertices
            .map(|((&at, &normal), uv)| Vertex::new(at, normal).with_uv(uv.to_array()))
            .collect(),
        indices: mesh.triangles.as_flattened().to_vec(),
    }
}

pub(super) fn flat_quad(mesh: &mut Mesh, corners: [Vec3; 4], color: Color) {
    let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]).normalize_or(Vec3::Y);
    mesh.push_quad(corners.map(|corner| Vertex::new(corner, normal).with_color(color)));
}

/// Planks, which show the deck's slope and the ball's speed.
pub(super) fn deck(deck: &DeckPart, is_beam: bool, theme: &Theme) -> Mesh {
    let colors = if is_beam { [palette::SHORTCUT, Color::WHITE, palette::SHORTCUT] } else { theme.deck };
    let [left, right] = deck.edges;
    let mut mesh = convert(&deck.sides).with_color(if is_beam { colors[0] } else { theme.island_side });
    let planks = (left[0].distance(left[1]) / PLANK) as usize | 1;
    for plank in 0..planks {
        let at = |[from, to]: [Vec3; 2], seam: usize| from.lerp(to, seam as f32 / planks as f32);
        let corners = [at(left, plank), at(right, plank), at(right, plank + 1), at(left, plank + 1)];
        flat_quad(&mut mesh, corners, colors[plank % 2]);
    }
    if is_beam {
        return mesh.with_glow(theme.glow() * 0.3);
    }
    let inward = (right[0] - left[0]).normalize_or_zero() * KERB;
    for ([from, to], shift) in [(left, Vec3::ZERO), (right, -inward)] {
        let mut kerb = Mesh::default();
        let corners = [from, from + inward, to + inward, to].map(|corner| corner + shift + Vec3::Y * PAINT);
        flat_quad(&mut kerb, corners, colors[2]);
        mesh.append(&kerb.with_glow(theme.glow() * 0.6));
    }
    mesh
}

/// The whole page around the origin, with a border that sets it off from the sky.
pub(super) fn sheet(size: Vec2, theme: &Theme) -> Result<Mesh, Error> {
    let mut mesh = Mesh::plane(size);
    let corners = [0, 1, 2, 3, 0].map(|corner| Vec3::from(mesh.vertices[corner].position));
    let mut border = Mesh::rail(&corners, 0.7, 0.7)?;
    for vertex in &mut border.vertices {
        vertex.uv = [-1.0; 2];
    }
    mesh.append(&border);
    Ok(mesh.with_color(theme.island_side))
}

/// Drop shadows, which lift the islands off the sea when they are seen from above.
pub(super) fn shadows(geometry: &Geometry) -> Mesh {
    let tops =
        geometry.islands.iter().map(|island| &island.top).chain(geometry.decks.iter().map(|deck| &deck.top));
    let mut mesh = Mesh::default();
    for top in tops {
        mesh.append(&convert(top));
    }
    mesh.translated(Vec3::new(0.6, -1.2, 0.45)).with_color(palette::SHADOW)
}
