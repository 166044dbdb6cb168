//! Finds the static triangles that a view can see.

use std::ops::Range;

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};

use crate::parts::Parts;
use crate::{Merged, PartId};

/// Fewer make the test dearer than drawing them, and more make it coarse.
const TRIANGLES_PER_CHUNK: usize = 256;
/// The most draw calls for one material. Beyond it, the shortest gaps between visible chunks are drawn too.
const MAX_RANGES: usize = 8;

#[derive(Clone, Copy, Debug)]
struct Bounds(Vec3, Vec3);

impl Bounds {
    const EMPTY: Self = Self(Vec3::MAX, Vec3::MIN);

    fn with(self, point: Vec3) -> Self {
        Self(self.0.min(point), self.1.max(point))
    }
}

/// The space that one pass draws.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frustum {
    /// Each is positive on the inside.
    planes: [Vec4; 6],
    eye: Vec3,
    reach: f32,
}

impl Frustum {
    /// The planes are sums of the matrix's rows, after Gribb and Hartmann.
    pub(crate) fn new(view_projection: Mat4, eye: Vec3, reach: f32) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| view_projection.row(row));
        Self { planes: [w + x, w - x, w + y, w - y, z, w - z], eye, reach }
    }

    fn touches(&self, Bounds(low, high): Bounds) -> bool {
        let is_inside = |plane: &Vec4| {
            plane.xyz().dot(Vec3::select(plane.xyz().cmpgt(Vec3::ZERO), high, low)) + plane.w >= 0.0
        };
        low.x <= high.x
            && self.eye.distance(self.eye.clamp(low, high)) <= self.reach
            && self.planes.iter().all(is_inside)
    }
}

#[derive(Debug)]
struct Chunk {
    indices: Range<u32>,
    /// The index of each part that has triangles in it, and the box around those as they were merged.
    parts: Vec<(usize, Bounds)>,
    bounds: Bounds,
}

/// The static triangles in groups that lie close together, in the order of the index buffer.
#[derive(Debug)]
pub(crate) struct Chunks {
    chunks: Vec<Chunk>,
    /// For each part, the chunks that hold its triangles.
    of_part: Vec<Vec<usize>>,
    /// The chunks whose bounds are out of date.
    moved: std::collections::BTreeSet<usize>,
}

impl Chunks {
    /// Also returns the index buffer. The batches keep their ranges, and only those that `may_sort` are reordered.
    pub(crate) fn new<M>(merged: &Merged<M>, may_sort: impl Fn(&M) -> bool) -> (Self, Vec<u32>) {
        let position = |index: u32| Vec3::from(merged.vertices()[index as usize].position);
        let mut indices = merged.indices().to_vec();
        let mut chunks = Vec::new();
        let mut of_part = vec![Vec::new(); merged.part_centers().len()];
        for batch in merged.batches() {
            let triangles =
                indices[batch.indices.start as usize..batch.indices.end as usize].as_chunks_mut::<3>().0;
            if may_sort(&batch.material) {
                sort_by_place(triangles, &|triangle| {
                    triangle.map(|index| position(index) / 3.0).into_iter().sum()
                });
            }
            let starts = batch.indices.clone().step_by(3 * TRIANGLES_PER_CHUNK);
            for (start, group) in starts.zip(triangles.chunks(TRIANGLES_PER_CHUNK)) {
                let mut parts: Vec<(usize, Bounds)> = Vec::new();
                for &index in group.as_flattened() {
                    let part = merged.vertices()[index as usize].part as usize;
                    match parts.iter_mut().rfind(|(known, _)| *known == part) {
                        Some((_, bounds)) => *bounds = bounds.with(position(index)),
                        None => {
                            of_part[part].push(chunks.len());
                            parts.push((part, Bounds::EMPTY.with(position(index))));
                        }
                    }
                }
                chunks.push(Chunk {
                    indices: start..start + 3 * group.len() as u32,
                    parts,
                    bounds: Bounds::EMPTY,
                });
            }
        }
        (Self { moved: (0..chunks.len()).collect(), chunks, of_part }, indices)
    }

    pub(crate) fn note_move(&mut self, part: PartId) {
        self.moved.extend(&self.of_part[part.index()]);
    }

    /// Fits the bounds to the parts' poses.
    pub(crate) fn follow(&mut self, poses: &Parts) {
        for index in std::mem::take(&mut self.moved) {
            let chunk = &mut self.chunks[index];
            let corners = chunk
                .parts
                .iter()
                .flat_map(|&(part, Bounds(low, high))| [low, high].map(|at| poses.place(part, at)));
            chunk.bounds = corners.flatten().fold(Bounds::EMPTY, Bounds::with);
        }
    }

    /// The parts of a batch's range of indices that must be drawn.
    pub(crate) fn visible(&self, batch: &Range<u32>, frustum: &Frustum) -> Vec<Range<u32>> {
        let [first, end] =
            [batch.start, batch.end].map(|at| self.chunks.partition_point(|chunk| chunk.indices.start < at));
        let seen = self.chunks[first..end].iter().filter(|chunk| frustum.touches(chunk.bounds));
        let ranges = join(seen.map(|chunk| chunk.indices.clone()), 0);
        if ranges.len() <= MAX_RANGES {
            return ranges;
        }
        let mut gaps: Vec<_> = ranges.windows(2).map(|pair| pair[1].start - pair[0].end).collect();
        let longest_drawn = *gaps.select_nth_unstable(ranges.len() - 1 - MAX_RANGES).1;
        join(ranges.into_iter(), longest_drawn)
    }
}

fn join(ranges: impl Iterator<Item = Range<u32>>, gap: u32) -> Vec<Range<u32>> {
    let mut joined: Vec<Range<u32>> = Vec::new();
    for range in ranges {
        match joined.last_mut().filter(|last| range.start - last.end <= gap) {
            Some(last) => last.end = range.end,
            None => joined.push(range),
        }
    }
    joined
}

/// Halves the triangles across their longest extent, down to single chunks: the order of a k-d tree's leaves.
fn sort_by_place(triangles: &mut [[u32; 3]], center: &impl Fn([u32; 3]) -> Vec3) {
    if triangles.len() <= TRIANGLES_PER_CHUNK {
        // In the order in which they were merged, which suits the vertex cache.
        return triangles.sort_unstable();
    }
    let Bounds(low, high) = triangles.iter().copied().map(center).fold(Bounds::EMPTY, Bounds::with);
    let axis = (high - low).max_position();
    let middle = triangles.len().div_ceil(TRIANGLES_PER_CHUNK) / 2 * TRIANGLES_PER_CHUNK;
    triangles.select_nth_unstable_by(middle, |&a, &b| center(a)[axis].total_cmp(&center(b)[axis]));
    let (near, far) = triangles.split_at_mut(middle);
    sort_by_place(near, center);
    sort_by_place(far, center);
}
