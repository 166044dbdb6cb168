//! Triangles as half-edges, and the flips that make them Delaunay.

use std::ops::{Index, IndexMut};

use crate::plane::{Plane, Xy};

pub(crate) const NONE: u32 = u32::MAX;
/// The `source` of an edge that is fixed though no input edge lies on it.
pub(crate) const FRAME: u32 = u32::MAX - 1;

/// One direction of an edge, with its face on the left. `e ^ 1` is the other direction of `e`.
/// An edge keeps its number through flips.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfEdge {
    pub from: u32,
    /// The next half-edge round the face.
    pub next: u32,
}

/// What the input says about a half-edge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    /// The input edge that fixes this one, or `NONE` if it may flip.
    pub source: u32,
    /// The winding number on the left, less that on the right.
    pub winding: i32,
}

impl Mark {
    pub(crate) const FREE: Self = Self { source: NONE, winding: 0 };

    /// Converts between the mark of `edge` and that of the even one of its pair.
    #[inline]
    fn along(self, edge: u32) -> Self {
        Self { winding: if edge & 1 == 0 { self.winding } else { -self.winding }, ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Mesh {
    pub plane: Plane,
    pub edges: Vec<HalfEdge>,
    /// One for each even half-edge; those beyond the end are free. Kept apart, they stay out of the cache
    /// while vertices are inserted.
    pub marks: Vec<Mark>,
    /// A half-edge out of each vertex.
    pub leaving: Vec<u32>,
    /// A half-edge of the unbounded face, the only face that need not be a triangle.
    pub outer: u32,
    /// Edges that may not be Delaunay.
    pub suspects: Vec<u32>,
}

impl Index<u32> for Mesh {
    type Output = HalfEdge;

    #[inline]
    fn index(&self, edge: u32) -> &HalfEdge {
        &self.edges[edge as usize]
    }
}

impl IndexMut<u32> for Mesh {
    #[inline]
    fn index_mut(&mut self, edge: u32) -> &mut HalfEdge {
        &mut self.edges[edge as usize]
    }
}

impl Mesh {
    pub(crate) fn reset(&mut self, vertices: &[Xy]) {
        self.plane.load(vertices);
        self.edges.clear();
        self.edges.reserve(6 * vertices.len() + 6);
        self.leaving.clear();
        self.leaving.resize(vertices.len(), NONE);
    }

    /// Adds a scaled point that no edge reaches yet.
    pub(crate) fn add_vertex(&mut self, point: Xy) -> u32 {
        self.leaving.push(NONE);
        self.plane.push(point)
    }

    #[inline]
    pub(crate) fn add_edge(&mut self, from: u32, to: u32) -> u32 {
        let half = |from| HalfEdge { from, next: NONE };
        self.edges.extend_from_slice(&[half(from), half(to)]);
        self.edges.len() as u32 - 2
    }

    /// Starts the mesh as one fixed, counter-clockwise ring, whose inner half-edges are 0, 2, 4 and so on.
    pub(crate) fn start_with_ring(&mut self, count: u32, vertex: impl Fn(u32) -> u32, winding: i32) {
        self.edges.clear();
        let mut before = count - 1;
        for side in 0..count {
            let after = if side + 1 == count { 0 } else { side + 1 };
            self.edges.extend_from_slice(&[
                HalfEdge { from: vertex(side), next: 2 * after },
                HalfEdge { from: vertex(after), next: 2 * before + 1 },
            ]);
            before = side;
        }
        self.marks.clear();
        self.marks.resize(count as usize, Mark { source: FRAME, winding });
        self.outer = 1;
    }

    #[inline]
    pub(crate) fn to(&self, edge: u32) -> u32 {
        self[edge ^ 1].from
    }

    #[inline]
    pub(crate) fn start(&self, edge: u32) -> Xy {
        self.plane[self[edge].from]
    }

    /// The next half-edge clockwise out of the same vertex.
    #[inline]
    pub(crate) fn turn(&self, edge: u32) -> u32 {
        self[edge ^ 1].next
    }

    /// The other two sides of the triangle left of `edge`.
    #[inline]
    pub(crate) fn other_sides(&self, edge: u32) -> (u32, u32) {
        let next = self[edge].next;
        (next, self[next].next)
    }

    #[inline]
    pub(crate) fn link(&mut self, a: u32, b: u32, c: u32) {
        self[a].next = b;
        self[b].next = c;
        self[c].next = a;
    }

    #[inline]
    pub(crate) fn mark(&self, edge: u32) -> Mark {
        self.marks.get(edge as usize / 2).map_or(Mark::FREE, |mark| mark.along(edge))
    }

    #[inline]
    pub(crate) fn is_fixed(&self, edge: u32) -> bool {
        self.mark(edge).source != NONE
    }

    #[inline]
    pub(crate) fn set_mark(&mut self, edge: u32, mark: Mark) {
        if edge as usize / 2 >= self.marks.len() {
            self.marks.resize(self.edges.len() / 2, Mark::FREE);
        }
        self.marks[edge as usize / 2] = mark.along(edge);
    }

    /// Turns `edge` into the other diagonal of its two triangles if it is free and not Delaunay, or if `forced`.
    /// It runs from `a` to `b`, with `c` on its left and `d` on its right. Returns the four sides, those at `d` first.
    #[inline(always)]
    pub(crate) fn flip(&mut self, edge: u32, c: u32, forced: bool) -> Option<[u32; 4]> {
        if self.is_fixed(edge) {
            return None;
        }
        let twin = edge ^ 1;
        let ad = self[twin].next;
        let a = self[edge].from;
        let b = self[twin].from;
        let d = self.to(ad);
        if !forced && !self.plane.in_circle(a, b, c, d) {
            return None;
        }
        let (bc, ca) = self.other_sides(edge);
        let db = self[ad].next;
        let edges = &mut self.edges[..];
        edges[edge as usize] = HalfEdge { from: d, next: ca };
        edges[twin as usize] = HalfEdge { from: c, next: db };
        for (side, next) in [(ca, ad), (ad, edge), (db, bc), (bc, twin)] {
            edges[side as usize].next = next;
        }
        self.leaving[a as usize] = ad;
        self.leaving[b as usize] = bc;
        Some([ad, db, bc, ca])
    }

    /// Lawson's algorithm: flips the suspects, and whatever that disturbs, until all are Delaunay.
    pub(crate) fn settle(&mut self) {
        while let Some(edge) = self.suspects.pop() {
            if let Some(sides) = self.flip(edge, self.to(self[edge].next), false) {
                self.suspects.extend_from_slice(&sides);
            }
        }
    }
}
