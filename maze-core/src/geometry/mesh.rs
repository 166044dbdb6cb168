use std::collections::BTreeMap;

use glam::{Vec2, Vec3};

/// Indexed triangles for collisions, in world units. Fronts are counter-clockwise.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// No two are equal.
    pub positions: Vec<Vec3>,
    /// Indices into `positions`.
    pub triangles: Vec<[u32; 3]>,
}

/// Indexed triangles for drawing, in world units. Fronts are counter-clockwise.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ShadedMesh {
    /// The vertices.
    pub positions: Vec<Vec3>,
    /// A unit normal for each vertex.
    pub normals: Vec<Vec3>,
    /// Each vertex's place in the stage's texture: (0, 0) is its top left corner, (1, 1) its bottom right.
    pub uvs: Vec<Vec2>,
    /// Indices into the three lists.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// One mesh in which equal positions are one vertex.
    pub(super) fn welded<'a>(parts: impl IntoIterator<Item = &'a ShadedMesh>) -> Self {
        let mut mesh = Self::default();
        let mut known = BTreeMap::new();
        for part in parts {
            let mut index_of = |&position: &Vec3| {
                *known.entry((position + 0.0).to_array().map(f32::to_bits)).or_insert_with(|| {
                    mesh.positions.push(position);
                    mesh.positions.len() as u32 - 1
                })
            };
            let indices: Vec<u32> = part.positions.iter().map(&mut index_of).collect();
            mesh.triangles.extend(part.triangles.iter().map(|corners| corners.map(|i| indices[i as usize])));
        }
        mesh
    }
}

impl ShadedMesh {
    /// Adds a flat quadrilateral whose corners run counter-clockwise.
    pub(super) fn add_quad(&mut self, corners: [Vec3; 4]) {
        let first = self.positions.len() as u32;
        self.positions.extend(corners);
        self.normals
            .extend([(corners[2] - corners[0]).cross(corners[3] - corners[1]).normalize_or(Vec3::Y); 4]);
        self.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
    }

    /// Adds an upright strip that hangs `depth` below the line from `a` to `b`, facing left on the page.
    pub(crate) fn add_wall(&mut self, a: Vec3, b: Vec3, depth: f32) {
        self.add_quad([a, b, b - Vec3::Y * depth, a - Vec3::Y * depth]);
    }

    /// Adds a copy of `top` that lies `depth` lower and faces down.
    pub(super) fn add_underside(&mut self, top: &ShadedMesh, depth: f32) {
        let first = self.positions.len() as u32;
        self.positions.extend(top.positions.iter().map(|&position| position - Vec3::Y * depth));
        self.normals.extend(top.normals.iter().map(|&normal| -normal));
        self.triangles.extend(top.triangles.iter().map(|&[a, b, c]| [a + first, c + first, b + first]));
    }

    /// Projects the page, which is `size` world units large, on to the mesh from above.
    pub(super) fn with_page_uvs(mut self, size: Vec2) -> Self {
        self.uvs = self.positions.iter().map(|position| Vec2::new(position.x, position.z) / size).collect();
        self
    }
}
