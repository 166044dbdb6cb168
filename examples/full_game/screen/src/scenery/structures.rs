//! The meshes of islands, rails and decks.

use glam::{Vec2, Vec3};
use wwm_maze_core::{DeckPart, Geometry, ShadedMesh};
use wwm_render::{Color, Error, Mesh, Vertex};

use super::palette;

const HANDRAIL: f32 = 0.13;
const PLANK: f32 = 0.6;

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

/// A handrail on a pane of tinted glass: it looks as solid as it is, and hides nothing of the page.
#[derive(Default)]
pub(super) struct Railing {
    pub(super) handrail: Mesh,
    /// `u` counts the posts that `glass.wgsl` draws, and `v` runs from 0 at the foot to 1 at the top.
    pub(super) glass: Mesh,
}

impl Railing {
    pub(super) fn add(&mut self, feet: &[Vec3]) -> Result<(), Error> {
        let tops: Vec<_> = feet.iter().map(|&foot| foot + Vec3::Y * Geometry::RAIL_HEIGHT).collect();
        self.handrail.append(&Mesh::rail(&tops, HANDRAIL, HANDRAIL * 0.8)?.with_color(palette::RAIL));

        // Painted posts vanish when seen edge on, which is how a ball meets a rail's end.
        if let [first, .., last] = feet
            && first != last
        {
            let radius = HANDRAIL * 0.72;
            let top = Geometry::RAIL_HEIGHT + 0.05;
            let profile = [Vec2::new(radius * 0.8, -0.1), Vec2::new(radius, top - 0.04), Vec2::new(0.0, top)];
            let post = Mesh::lathe(&profile, 6).with_color(palette::RAIL);
            for &foot in [first, last] {
                self.handrail.append(&post.clone().translated(foot));
            }
        }

        // About one post a diameter, and one at each end.
        let length: f32 = feet.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let posts_per_unit = length.round().max(1.0) / length.max(1e-3);
        let mut along = 0.0;
        let first = self.glass.vertices.len() as u32;
        for (index, &foot) in feet.iter().enumerate() {
            along += foot.distance(feet[index.saturating_sub(1)]) * posts_per_unit;
            self.glass.vertices.extend([0.0, 1.0].map(|v| {
                let position = foot + Vec3::Y * v * (Geometry::RAIL_HEIGHT - HANDRAIL / 2.0);
                Vertex::new(position, Vec3::Y).with_uv([along, v]).with_color(palette::RAIL)
            }));
            if index > 0 {
                let last = first + 2 * (index as u32 - 1);
                self.glass.indices.extend([0, 2, 3, 0, 3, 1].map(|corner| last + corner));
            }
        }
        Ok(())
    }
}

pub(super) fn flat_quad(mesh: &mut Mesh, corners: [Vec3; 4], color: Color) {
    let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]).normalize_or(Vec3::Y);
    mesh.push_quad(corners.map(|corner| Vertex::new(corner, normal).with_color(color)));
}

/// Planks, which show the deck's slope and the ball's speed.
pub(super) fn deck(deck: &DeckPart, is_beam: bool) -> Mesh {
    let colors = if is_beam { [palette::SHORTCUT, Color::WHITE, palette::SHORTCUT] } else { palette::DECK };
    let [left, right] = deck.edges;
    let mut mesh = convert(&deck.sides).with_color(colors[2]);
    let planks = (left[0].distance(left[1]) / PLANK) as usize | 1;
    for plank in 0..planks {
        let at = |[from, to]: [Vec3; 2], seam: usize| from.lerp(to, seam as f32 / planks as f32);
        let corners = [at(left, plank), at(right, plank), at(right, plank + 1), at(left, plank + 1)];
        flat_quad(&mut mesh, corners, colors[plank % 2]);
    }
    mesh
}

/// The whole page around the origin, with a border that sets a white page off from the white sky.
pub(super) fn sheet(size: Vec2) -> Result<Mesh, Error> {
    let mut mesh = Mesh::plane(size);
    let corners = [0, 1, 2, 3, 0].map(|corner| Vec3::from(mesh.vertices[corner].position));
    let mut border = Mesh::rail(&corners, 0.7, 0.7)?;
    for vertex in &mut border.vertices {
        vertex.uv = [-1.0; 2];
    }
    mesh.append(&border);
    Ok(mesh.with_color(palette::ISLAND_SIDE))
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
