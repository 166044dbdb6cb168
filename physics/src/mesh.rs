use std::sync::Arc;

use glam::Vec3;
use parry3d::shape::{SharedShape, TriMesh};

use crate::Shape;
use crate::error::{Error, is_bounded, require};

/// Checked triangles with their search tree.
///
/// Triangles are solid from both sides, so winding does not matter. They need not be welded, and may
/// meet in T-junctions. Clones share the geometry, so many worlds can use one mesh.
#[derive(Clone)]
pub struct Mesh {
    pub(crate) shape: SharedShape,
    /// The caller's indices of the triangles without area, in ascending order.
    left_out: Arc<[usize]>,
    /// One for each triangle of `shape`, or none if all are in region 0.
    regions: Arc<[u32]>,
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
        let mut solid = Vec::with_capacity(triangles.len());
        let mut left_out = Vec::new();
        for (index, corners) in triangles.iter().enumerate() {
            let [a, b, c] = corners.map(|corner| vertices[corner as usize]);
            if (b - a).cross(c - a).try_normalize().is_some() {
                solid.push(*corners);
            } else {
                left_out.push(index);
            }
        }
        let shape = SharedShape::trimesh(vertices.to_vec(), solid).map_err(|_| Error::DegenerateMesh)?;
        Ok(Self { shape, left_out: left_out.into(), regions: Arc::default() })
    }

    /// Builds a mesh from plain arrays, as another version of glam or a file loader gives them.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn from_arrays(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        let vertices: Vec<Vec3> = vertices.iter().copied().map(Vec3::from).collect();
        Self::new(&vertices, triangles)
    }

    /// A box around the origin, `size` from side to side. [`Shape::to_mesh`] makes other solids.
    ///
    /// # Errors
    /// If a side is not positive.
    pub fn cuboid(size: Vec3) -> Result<Self, Error> {
        Shape::cuboid(size)?.to_mesh()
    }

    /// Gives each triangle a region, such as 1 for an ice patch. Without this all are in region 0.
    /// [`World::set_region_material`](crate::World::set_region_material) gives a region its own material.
    ///
    /// # Errors
    /// If there is not one region for each triangle that the mesh was built from, and not none at all.
    pub fn with_regions(self, regions: &[u32]) -> Result<Self, Error> {
        let given = self.triangles().len() + self.left_out.len();
        require(regions.is_empty() || regions.len() == given, "regions", "one for each triangle")?;
        let kept =
            regions.iter().enumerate().filter(|(index, _)| self.left_out.binary_search(index).is_err());
        let regions = kept.map(|(_, &region)| region).collect();
        Ok(Self { regions, ..self })
    }

    /// The corners that [`triangles`](Self::triangles) refer to.
    pub fn vertices(&self) -> &[Vec3] {
        self.trimesh().vertices()
    }

    /// The triangles that have an area.
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.trimesh().indices()
    }

    pub(crate) fn region_of(&self, triangle: u32) -> u32 {
        self.regions.get(triangle as usize).copied().unwrap_or(0)
    }

    pub(crate) fn trimesh(&self) -> &TriMesh {
        self.shape.as_trimesh().expect("`new` builds the shape as a triangle mesh")
    }
}

impl std::fmt::Debug for Mesh {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Mesh").field("triangles", &self.triangles().len()).finish()
    }
}
