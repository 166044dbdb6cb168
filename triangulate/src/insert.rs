//! The Delaunay triangulation of all vertices, built one vertex at a time inside a large triangle.

use crate::mesh::{HalfEdge, Mark, Mesh, NONE};
use crate::plane::{Plane, Xy, orient, power_of_two};
use crate::shape::{Kind, Shape};

/// Up to this many rings and loose points are too few for their order to matter.
const FEW_RUNS: usize = 16;
/// Searches longer than this on average mean that the edges are long, and that sorting by place is better.
const STEPS_PER_VERTEX: u64 = 32;

/// A fixed sequence of random-looking numbers, so that the same input always gives the same triangles.
#[derive(Default)]
struct Random(u32);

impl Random {
    #[inline]
    fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        ((u64::from(self.0) * u64::from(limit)) >> 32) as u32
    }
}

/// Visits `1..count` from coarse to fine, naming with each a close index that came before (0 counts as one).
///
/// Following an outline vertex by vertex takes quadratic time. Halving its gaps keeps both the search and the
/// flips short, and halving them unevenly keeps step with no pattern in the outline.
pub(crate) fn coarse_to_fine(count: u32, gaps: &mut Vec<[u32; 2]>, mut visit: impl FnMut(u32, u32)) {
    let mut random = Random::default();
    gaps.clear();
    gaps.extend((count > 1).then_some([0, count]));
    let mut done = 0;
    while let Some(&[low, high]) = gaps.get(done) {
        let margin = (high - low - 1) / 3;
        let middle = low + 1 + margin + random.below(high - low - 1 - 2 * margin);
        visit(middle, if high - middle < middle - low && high < count { high } else { low });
        for gap in [[low, middle], [middle, high]] {
            if gap[1] - gap[0] > 1 {
                gaps.push(gap);
            }
        }
        done += 1;
    }
}

/// What searches through the mesh carry along.
#[derive(Default)]
pub(crate) struct Walk {
    random: Random,
    steps: u64,
}

pub(crate) enum Place {
    /// In the triangle left of this half-edge.
    Face(u32),
    Edge(u32),
    Vertex(u32),
}

impl Mesh {
    /// Walks from `edge` towards `point`. Choosing at random keeps the walk from circling among fixed edges.
    #[inline]
    pub(crate) fn locate(&self, point: Xy, mut edge: u32, walk: &mut Walk) -> Place {
        let mut a = self.start(edge);
        let mut b = self.start(edge ^ 1);
        let mut behind = orient(a, b, point);
        if behind < 0.0 {
            edge ^= 1;
            std::mem::swap(&mut a, &mut b);
        }
        loop {
            let (bc, ca) = self.other_sides(edge);
            let c = self.start(ca);
            walk.steps += 1;
            let right = orient(b, c, point);
            let left = orient(c, a, point);
            if right < 0.0 && (left >= 0.0 || walk.random.below(2) == 0) {
                edge = bc ^ 1;
                a = c;
                behind = right;
            } else if left < 0.0 {
                edge = ca ^ 1;
                b = c;
                behind = left;
            } else {
                return match (behind == 0.0, right == 0.0, left == 0.0) {
                    (false, false, false) => Place::Face(edge),
                    (true, false, false) => Place::Edge(edge),
                    (false, true, false) => Place::Edge(bc),
                    (false, false, true) => Place::Edge(ca),
                    (true, true, _) => Place::Vertex(self[bc].from),
                    (false, true, true) => Place::Vertex(self[ca].from),
                    (true, false, true) => Place::Vertex(self[edge].from),
                };
            }
        }
    }

    /// Joins `vertex` to the mesh, searching from `near`. Returns it, or the vertex already in its place.
    pub(crate) fn insert(&mut self, vertex: u32, near: u32, walk: &mut Walk) -> u32 {
        let (ab, on_edge) = match self.locate(self.plane[vertex], near, walk) {
            Place::Face(edge) => (edge, false),
            Place::Edge(edge) => (edge, true),
            Place::Vertex(existing) => return existing,
        };
        let (bc, ca) = self.other_sides(ab);
        let [to_a, to_b, to_c] = [0, 2, 4].map(|offset| self.edges.len() as u32 + offset);
        let spokes = [
            HalfEdge { from: vertex, next: ab },
            HalfEdge { from: self[ab].from, next: to_c },
            HalfEdge { from: vertex, next: bc },
            HalfEdge { from: self[bc].from, next: to_a },
            HalfEdge { from: vertex, next: ca },
            HalfEdge { from: self[ca].from, next: to_b },
        ];
        self[ab].next = to_b ^ 1;
        self[bc].next = to_c ^ 1;
        self[ca].next = to_a ^ 1;
        self.edges.extend_from_slice(&spokes);
        self.leaving[vertex as usize] = to_a;
        self.suspects.extend_from_slice(&[bc, ca]);
        let mut edge = ab;
        if on_edge {
            // The halves take over the edge's role, and a flip removes the flat triangle between them.
            let mark = self.mark(ab);
            if mark.source != NONE {
                self.set_mark(to_a ^ 1, mark);
                self.set_mark(to_b, mark);
                self.set_mark(ab, Mark::FREE);
            }
            let [ad, db, ..] = self.flip(ab, vertex, true).expect("the edge was just freed");
            self.suspects.push(db);
            edge = ad;
        }
        // Only the sides that face the new vertex can be wrong.
        loop {
            if let Some([ad, db, ..]) = self.flip(edge, vertex, false) {
                self.suspects.push(db);
                edge = ad;
            } else if let Some(next) = self.suspects.pop() {
                edge = next;
            } else {
                return vertex;
            }
        }
    }

    /// Gives the edges of vertex `old` to `new`, which is at the same place.
    fn rename(&mut self, old: u32, new: u32) {
        let mut edge = std::mem::replace(&mut self.leaving[old as usize], NONE);
        self.leaving[new as usize] = edge;
        while self[edge].from == old {
            self[edge].from = new;
            edge = self.turn(edge);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Inserter {
    /// For each input vertex, the first one at the same place.
    pub first_copy: Vec<u32>,
    /// Stretches of vertices that follow each other closely: a key to sort by, start and end.
    runs: Vec<(u64, u32, u32)>,
    order: Vec<u32>,
    gaps: Vec<[u32; 2]>,
}

impl Inserter {
    /// The corners of the enclosing triangle become the three vertices after the shape's.
    pub(crate) fn insert_all(&mut self, mesh: &mut Mesh, shape: &Shape) {
        let count = shape.vertices.len() as u32;
        let ([x, y], size) = mesh.plane.bounds();
        // Large enough not to vanish in rounding when added to a coordinate.
        let size = size.max((x.abs() + y.abs()) * power_of_two(-20)).max(1.0);
        for [right, up] in [[-7.0, -3.0], [9.0, -4.0], [0.0, 11.0]] {
            mesh.add_vertex([x + right * size, y + up * size]);
        }
        for follow_edges in [true, false] {
            self.arrange(&mesh.plane, shape, follow_edges, [x, y], size);
            let most_steps = if follow_edges { STEPS_PER_VERTEX * u64::from(count) } else { u64::MAX };
            if self.try_insert(mesh, count, most_steps) {
                break;
            }
        }
        let first_copy = &mut self.first_copy;
        // So far, whichever copy happened to be inserted first stands for the rest.
        for vertex in 0..count {
            let copy = first_copy[first_copy[vertex as usize] as usize];
            if copy > vertex {
                mesh.rename(copy, vertex);
                first_copy[copy as usize] = vertex;
            }
            first_copy[vertex as usize] = copy.min(vertex);
        }
    }

    /// Inserts the vertices in `order`, unless finding their places takes more than `most_steps`.
    fn try_insert(&mut self, mesh: &mut Mesh, count: u32, most_steps: u64) -> bool {
        mesh.start_with_ring(3, |corner| count + corner, 0);
        let Self { first_copy, order, gaps, .. } = self;
        first_copy.clear();
        first_copy.extend(0..count);
        let Some(&first) = order.first() else { return true };
        let mut walk = Walk::default();
        mesh.insert(first, 0, &mut walk);
        coarse_to_fine(order.len() as u32, gaps, |index, near| {
            if walk.steps <= most_steps {
                let vertex = order[index as usize];
                let near = first_copy[order[near as usize] as usize];
                first_copy[vertex as usize] = mesh.insert(vertex, mesh.leaving[near as usize], &mut walk);
            }
        });
        walk.steps <= most_steps
    }

    /// Lines the vertices up so that neighbours in `order` tend to be neighbours in the plane.
    fn arrange(&mut self, plane: &Plane, shape: &Shape, follow_edges: bool, low: Xy, size: f64) {
        self.runs.clear();
        for part in &shape.parts {
            if part.kind == Kind::Points || !follow_edges {
                self.runs.extend(part.indices().map(|vertex| (0, vertex, vertex + 1)));
            } else if part.start < part.end {
                self.runs.push((0, part.start as u32, part.end as u32));
            }
        }
        if self.runs.len() > FEW_RUNS {
            for (key, start, _) in &mut self.runs {
                let cell =
                    |axis: usize| ((plane[*start][axis] - low[axis]) / size * f64::from(u32::MAX)) as u32;
                *key = spread_bits(cell(0)) | spread_bits(cell(1)) << 1;
            }
            self.runs.sort_unstable();
        }
        self.order.clear();
        for &(_, start, end) in &self.runs {
            self.order.extend(start..end);
        }
    }
}

/// Moves bit `i` to bit `2i`: half of a Morton code.
fn spread_bits(bits: u32) -> u64 {
    let step = |bits: u64, shift: u32| (bits | bits << shift) & (u64::MAX / ((1 << shift) + 1));
    [16, 8, 4, 2, 1].into_iter().fold(bits.into(), step)
}
