use crate::{Repair, Winding};

/// Indexed triangles.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Triangulation {
    /// Every input vertex, unchanged and in the order given, then those that crossings and refinement added.
    /// No triangle uses one that repeats an earlier one or touches nothing filled.
    pub vertices: Vec<[f64; 2]>,
    /// Indices into `vertices`.
    pub triangles: Vec<[u32; 3]>,
    /// If asked for: for each triangle, the triangle beyond its side from corner `i` to corner `i + 1`.
    pub neighbors: Vec<[Option<u32>; 3]>,
    /// What was irregular in the input. Empty for simple rings that keep apart.
    pub repairs: Vec<Repair>,
    /// The order of each triangle's corners.
    pub winding: Winding,
    /// Whether refinement ran out of [`max_added_vertices`](crate::FillOptions::max_added_vertices).
    /// The triangles are valid all the same.
    pub refinement_stopped_early: bool,
    /// The first vertex of each ring, then the number of input vertices.
    pub(crate) ring_starts: Vec<u32>,
}

/// A place in the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    /// Counts rings, lines and sets of points alike, in the order given.
    pub ring: usize,
    /// The position within that ring.
    pub vertex: usize,
}

impl Triangulation {
    /// Where a vertex was in the input, or `None` for an added one.
    pub fn source(&self, vertex: u32) -> Option<Source> {
        let next = self.ring_starts.partition_point(|&start| start <= vertex);
        (next < self.ring_starts.len())
            .then(|| Source { ring: next - 1, vertex: (vertex - self.ring_starts[next - 1]) as usize })
    }

    /// The three corners of each triangle.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = [[f64; 2]; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|vertex| self.vertices[vertex as usize]))
    }

    /// The area covered.
    pub fn area(&self) -> f64 {
        let twice = |[a, b, c]: [[f64; 2]; 3]| (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
        self.corners().map(twice).sum::<f64>().abs() / 2.0
    }

    /// The sides that only one triangle has, each in that triangle's direction. Allocates.
    pub fn boundary(&self) -> Vec<[u32; 2]> {
        let undirected = |&[a, b]: &[u32; 2]| (a.min(b), a.max(b));
        let mut sides: Vec<_> =
            self.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
        sides.sort_unstable_by_key(undirected);
        let edges = sides.chunk_by(|a, b| undirected(a) == undirected(b));
        edges.filter(|sides| sides.len() == 1).map(|sides| sides[0]).collect()
    }
}
