use crate::{Repair, Shape, Winding};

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
    /// If the shape has [regions](crate::Shape::add_region): the label of each triangle.
    pub regions: Vec<u32>,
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
    /// Counts rings, regions, lines and sets of points alike, in the order given.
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

    /// The label of a triangle: its entry in [`regions`](Self::regions), or 0 if there is none.
    pub fn region(&self, triangle: usize) -> u32 {
        self.regions.get(triangle).copied().unwrap_or(0)
    }

    /// The sides that only one triangle has, each in that triangle's direction. Allocates.
    pub fn boundary(&self) -> Vec<[u32; 2]> {
        self.boundary_sides().into_iter().map(|side| self.side(side)).collect()
    }

    /// Resets all but the triangles and their neighbours to what a shape gives that needs no repair.
    pub(crate) fn start_from(&mut self, shape: &Shape, winding: Winding) {
        self.vertices.clone_from(&shape.vertices);
        self.regions.clear();
        self.repairs.clear();
        self.winding = winding;
        self.refinement_stopped_early = false;
        self.ring_starts.clear();
        self.ring_starts.extend(shape.parts.iter().map(|part| part.start as u32));
        self.ring_starts.push(shape.vertices.len() as u32);
    }

    /// The ends of a side. Triangle `t` has the sides `3t` to `3t + 2`.
    pub(crate) fn side(&self, side: usize) -> [u32; 2] {
        let corners = self.triangles[side / 3];
        [corners[side % 3], corners[(side + 1) % 3]]
    }

    pub(crate) fn boundary_sides(&self) -> Vec<usize> {
        self.edges().into_iter().filter(|(_, twin)| twin.is_none()).map(|(side, _)| side).collect()
    }

    /// Each edge once: a side, and the opposite side of the next triangle if there is one.
    pub(crate) fn edges(&self) -> Vec<(usize, Option<usize>)> {
        let keyed = |side: usize| {
            let [a, b] = self.side(side);
            ([a.min(b), a.max(b)], side)
        };
        let mut sides: Vec<_> = (0..3 * self.triangles.len()).map(keyed).collect();
        sides.sort_unstable();
        sides.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].1, same.get(1).map(|twin| twin.1))).collect()
    }
}
