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
    /// Texture coordinates for each position, in the shape's own units, so a repeating texture has one size
    /// everywhere. On the caps they are the shape's x and y. On the walls u runs along the boundary, to the
    /// right as seen from outside, and v runs down from the top.
    pub uvs: Vec<[f32; 2]>,
    /// Indices into `positions`, wound like the triangulation when seen from outside: its triangles on the
    /// top, the same on the bottom, then two for each wall.
    pub triangles: Vec<[u32; 3]>,
    /// A label for each triangle, or none if the triangulation has none. A wall has that of the top above it.
    pub regions: Vec<u32>,
}

impl Triangulation {
    /// Sweeps the triangles from z = 0 to z = `depth`, which may be negative.
    pub fn extrude(&self, depth: f32) -> Slab {
        let bottom = depth.min(0.0);
        let top = depth.max(0.0);
        let at = |[x, y]: [f64; 2], z| [x as f32, y as f32, z];
        let mut slab = Slab::default();
        for (z, facing) in [(top, 1.0), (bottom, -1.0)] {
            slab.positions.extend(self.vertices.iter().map(|&vertex| at(vertex, z)));
            slab.normals.resize(slab.positions.len(), [0.0, 0.0, facing]);
            slab.uvs.extend(self.vertices.iter().map(|vertex| vertex.map(|value| value as f32)));
            slab.regions.extend(&self.regions);
        }
        let below = self.vertices.len() as u32;
        slab.triangles.extend(&self.triangles);
        slab.triangles.extend(self.triangles.iter().map(|&[a, b, c]| [a + below, c + below, b + below]));

        let sides = self.boundary_sides();
        let sign = if self.winding == Winding::Clockwise { -1.0 } else { 1.0 };
        for (&side, distances) in sides.iter().zip(self.distances_along(&sides)) {
            let [a, b] = self.side(side).map(|vertex| self.vertices[vertex as usize]);
            let left = (DVec2::from(b) - DVec2::from(a)).perp().normalize_or(DVec2::X);
            let [u_a, u_b] = distances.map(|distance| (sign * distance) as f32);
            let first = slab.positions.len() as u32;
            slab.positions.extend([at(a, bottom), at(b, bottom), at(b, top), at(a, top)]);
            slab.normals.extend([at((-sign * left).into(), 0.0); 4]);
            slab.uvs.extend([[u_a, top - bottom], [u_b, top - bottom], [u_b, 0.0], [u_a, 0.0]]);
            slab.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
            if let Some(&region) = self.regions.get(side / 3) {
                slab.regions.extend([region; 2]);
            }
        }
        slab
    }

    /// Sweeps the triangles from y = 0 to y = `height`, for a world with y up. The shape's x and y become
    /// the world's x and z. A negative height makes a floor whose top is at 0.
    pub fn extrude_y(&self, height: f32) -> Slab {
        let mut slab = self.extrude(height);
        // Swapping two axes is a mirror, so the winding and the walls' textures must be turned back.
        for vector in slab.positions.iter_mut().chain(&mut slab.normals) {
            vector.swap(1, 2);
        }
        for triangle in &mut slab.triangles {
            triangle.swap(1, 2);
        }
        for [u, _] in &mut slab.uvs[2 * self.vertices.len()..] {
            *u = -*u;
        }
        slab
    }

    /// For each side of the boundary, how far along its loop it begins and ends.
    fn distances_along(&self, sides: &[usize]) -> Vec<[f64; 2]> {
        // Several sides begin at a vertex where loops touch.
        let mut unvisited = vec![Vec::new(); self.vertices.len()];
        for (index, &side) in sides.iter().enumerate() {
            unvisited[self.side(side)[0] as usize].push(index);
        }
        let mut distances = vec![[0.0; 2]; sides.len()];
        for first in 0..self.vertices.len() {
            let mut vertex = first;
            let mut travelled = 0.0;
            while let Some(index) = unvisited[vertex].pop() {
                let next = self.side(sides[index])[1] as usize;
                let length = DVec2::from(self.vertices[vertex]).distance(self.vertices[next].into());
                distances[index] = [travelled, travelled + length];
                travelled += length;
                vertex = next;
            }
        }
        distances
    }
}
