use glam::DVec2;

use crate::{Triangulation, Winding};

/// A closed solid with flat shading: two caps, and a wall on each side of the boundary.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Slab {
    /// The triangulation's vertices on the top, the same on the bottom, then four for each wall.
    pub positions: Vec<[f32; 3]>,
    /// An outward unit vector for each position.
    pub normals: Vec<[f32; 3]>,
    /// Indices into `positions`, wound like the triangulation when seen from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl Triangulation {
    /// Sweeps the triangles from z = 0 to z = `depth`, which may be negative.
    pub fn extrude(&self, depth: f32) -> Slab {
        let (bottom, top) = (depth.min(0.0), depth.max(0.0));
        let at = |[x, y]: [f64; 2], z| [x as f32, y as f32, z];
        let mut slab = Slab::default();
        for (z, facing) in [(top, 1.0), (bottom, -1.0)] {
            slab.positions.extend(self.vertices.iter().map(|&vertex| at(vertex, z)));
            slab.normals.resize(slab.positions.len(), [0.0, 0.0, facing]);
        }
        let below = self.vertices.len() as u32;
        slab.triangles.extend(&self.triangles);
        slab.triangles.extend(self.triangles.iter().map(|&[a, b, c]| [a + below, c + below, b + below]));
        for side in self.boundary() {
            let [a, b] = side.map(|vertex| self.vertices[vertex as usize]);
            let left = (DVec2::from(b) - DVec2::from(a)).perp().normalize_or(DVec2::X);
            let outward = if self.winding == Winding::Clockwise { left } else { -left };
            let first = slab.positions.len() as u32;
            slab.positions.extend([at(a, bottom), at(b, bottom), at(b, top), at(a, top)]);
            slab.normals.extend([at(outward.into(), 0.0); 4]);
            slab.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
        }
        slab
    }
}
