use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

use glam::Vec3;

use crate::error::{check_index, check_limit};
use crate::{Error, Mesh, Vertex};

/// A group of merged meshes that can still be moved or hidden as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartId(u32);

impl PartId {
    /// The number in [`Vertex::part`]. Parts count from 0 in the order in which they were made.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Joins any number of meshes into one pair of buffers with one range of indices for each material.
///
/// It needs no device, and `M` is whatever names a material in your renderer.
///
/// ```
/// use wwm_render::{Merger, Mesh, glam::Vec3};
///
/// let mut merger = Merger::new();
/// for i in 0..100 {
///     let part = merger.new_part();
///     let cube = Mesh::cuboid(Vec3::ONE).translated(Vec3::X * i as f32);
///     merger.add(part, if i % 2 == 0 { "wood" } else { "stone" }, &cube)?;
/// }
/// let merged = merger.finish();
/// assert_eq!(merged.batches().len(), 2);
/// assert_eq!(merged.indices().len(), 100 * 36);
/// # Ok::<(), wwm_render::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Merger<M> {
    vertices: Vec<Vertex>,
    batches: Vec<(M, Vec<u32>)>,
    batch_of: HashMap<M, usize>,
    index_count: usize,
    part_bounds: Vec<(Vec3, Vec3)>,
}

impl<M> Default for Merger<M> {
    fn default() -> Self {
        let (vertices, batches, batch_of, part_bounds) = Default::default();
        Self { vertices, batches, batch_of, index_count: 0, part_bounds }
    }
}

impl<M: Clone + Eq + Hash> Merger<M> {
    /// A merger with no parts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts a part. One is enough if nothing will move.
    pub fn new_part(&mut self) -> PartId {
        self.part_bounds.push((Vec3::MAX, Vec3::MIN));
        PartId(self.part_bounds.len() as u32 - 1)
    }

    /// Copies a mesh into a part. A part may hold many meshes, of different materials.
    ///
    /// # Errors
    /// If the mesh has a number that is not finite, a partial triangle or an index without a vertex; if the
    /// part does not exist; or beyond 2³² vertices or indices in all.
    pub fn add(&mut self, part: PartId, material: M, mesh: &Mesh) -> Result<(), Error> {
        check_index("part", part.index(), self.part_bounds.len())?;
        mesh.check()?;
        check_limit("vertices", self.vertices.len() + mesh.vertices.len(), u32::MAX.into())?;
        check_limit("indices", self.index_count + mesh.indices.len(), u32::MAX.into())?;
        if mesh.indices.is_empty() {
            return Ok(());
        }
        let batch = *self.batch_of.entry(material.clone()).or_insert_with(|| {
            self.batches.push((material, Vec::new()));
            self.batches.len() - 1
        });
        let first = self.vertices.len() as u32;
        self.batches[batch].1.extend(mesh.indices.iter().map(|index| first + index));
        self.vertices.extend(mesh.vertices.iter().map(|&vertex| Vertex { part: part.0, ..vertex }));
        self.index_count += mesh.indices.len();
        let (low, high) = mesh.bounds();
        let bounds = &mut self.part_bounds[part.index()];
        *bounds = (bounds.0.min(low), bounds.1.max(high));
        Ok(())
    }

    /// The buffers. Batches stand in the order in which their materials first appeared.
    pub fn finish(self) -> Merged<M> {
        let mut indices = Vec::with_capacity(self.index_count);
        let batches = self.batches.into_iter().map(|(material, own)| {
            let start = indices.len() as u32;
            indices.extend(own);
            Batch { material, indices: start..indices.len() as u32 }
        });
        let batches = batches.collect();
        let part_centers = self.part_bounds.iter().map(|&(low, high)| low / 2.0 + high / 2.0).collect();
        Merged { vertices: self.vertices, indices, batches, part_centers }
    }
}

/// All the triangles of one material: one draw call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Batch<M> {
    /// The material given to [`Merger::add`].
    pub material: M,
    /// A range of [`Merged::indices`].
    pub indices: Range<u32>,
}

/// What a [`Merger`] makes: plain buffers, known to be well formed.
#[derive(Clone, Debug)]
pub struct Merged<M> {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    batches: Vec<Batch<M>>,
    part_centers: Vec<Vec3>,
}

impl<M> Merged<M> {
    /// The vertex buffer; `bytemuck::cast_slice` gives its bytes.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The index buffer. It needs no base vertex.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The draw calls.
    pub fn batches(&self) -> &[Batch<M>] {
        &self.batches
    }

    /// The centre of the box around each part.
    pub fn part_centers(&self) -> &[Vec3] {
        &self.part_centers
    }
}
