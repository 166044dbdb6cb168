use glam::Vec3;
use parry3d::shape::{Cuboid, SharedShape};

use crate::error::{Error, is_bounded, positive};

/// Checked triangles with their search tree.
///
/// Triangles are solid from both sides, so winding does not matter. They need not be welded, and may
/// meet in T-junctions. Clones share the geometry, so many worlds can use one mesh.
#[derive(Clone)]
pub struct Mesh {
    pub(crate) shape: SharedShape,
}

impl Mesh {
    /// Builds a mesh. Single triangles without area are left out.
    ///
    /// # Errors
    /// If there is no triangle with any area, a vertex is not finite, or an index is out of bounds.
    pub fn new(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        if triangles.is_empty() {
            return Err(Error::EmptyMesh);
        }
        if let Some(vertex) = vertices.iter().position(|&vertex| !is_bounded(vertex)) {
            return Err(Error::BadVertex { vertex });
        }
        let exists = |&index: &u32| (index as usize) < vertices.len();
        if let Some(triangle) = triangles.iter().position(|corners| !corners.iter().all(exists)) {
            return Err(Error::BadIndex { triangle });
        }
        let has_area = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|index| vertices[index as usize]);
            (b - a).cross(c - a).try_normalize().is_some()
        };
        let solid = triangles.iter().copied().filter(has_area).collect();
        let shape = SharedShape::trimesh(vertices.to_vec(), solid).map_err(|_| Error::DegenerateMesh)?;
        Ok(Self { shape })
    }

    /// A box around the origin, `size` from side to side.
    ///
    /// # Errors
    /// If a side is not positive.
    pub fn cuboid(size: Vec3) -> Result<Self, Error> {
        size.to_array().into_iter().try_for_each(|side| positive(side, "size"))?;
        let (vertices, triangles) = Cuboid::new(size / 2.0).to_trimesh();
        Self::new(&vertices, &triangles)
    }
}

impl std::fmt::Debug for Mesh {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let triangles = self.shape.as_trimesh().map_or(0, |mesh| mesh.num_triangles());
        f.debug_struct("Mesh").field("triangles", &triangles).finish()
    }
}
