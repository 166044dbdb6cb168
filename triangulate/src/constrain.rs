//! Forces the input's edges into the mesh, splitting them wherever they touch or cross.
//!
//! A split replaces an edge with a path between the same ends. Rings therefore stay closed, and winding
//! numbers consistent, however a crossing was rounded.

use crate::insert::Walk;
use crate::mesh::{Mark, Mesh, NONE};
use crate::plane::{Xy, dot, minus, orient};
use crate::repair::RepairLog;
use crate::shape::{Kind, Shape};
use crate::{Error, Repair};

/// Relative to its coordinates, a vertex this close to an edge counts as on it when their edges cross.
/// Without that, each rounded crossing could cause another.
const SNAP: f64 = 64.0 * f64::EPSILON;
/// Splits allowed for each vertex that there is or may be.
const SPLITS_PER_VERTEX: usize = 8;

/// A piece of the input edge `source`.
#[derive(Clone, Copy, Debug)]
struct Segment {
    from: u32,
    to: u32,
    source: u32,
    winding: i32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Constrainer {
    pub log: RepairLog,
    pending: Vec<Segment>,
    /// The edges in a segment's way, and the half-edges round them on either side.
    crossed: Vec<u32>,
    left: Vec<u32>,
    right: Vec<u32>,
    input_vertices: u32,
}

impl Constrainer {
    pub(crate) fn constrain_all(
        &mut self,
        mesh: &mut Mesh,
        shape: &Shape,
        first_copy: &[u32],
        limit: usize,
    ) -> Result<(), Error> {
        self.pending.clear();
        self.input_vertices = shape.vertices.len() as u32;
        let most_vertices = mesh.leaving.len() + limit;
        let mut splits_left = most_vertices.saturating_mul(SPLITS_PER_VERTEX);
        for part in &shape.parts {
            for source in part.indices() {
                let from = first_copy[source as usize];
                if from != source {
                    self.log.note(Repair::Repeated { vertex: source, first: from });
                }
                let next = source as usize + 1;
                let to = match part.kind {
                    Kind::Ring | Kind::Region(_) | Kind::Line if next < part.end => first_copy[next],
                    Kind::Ring | Kind::Region(_) => first_copy[part.start],
                    _ => continue,
                };
                self.force(mesh, Segment { from, to, source, winding: (part.kind == Kind::Ring).into() });
                while let Some(segment) = self.pending.pop() {
                    if splits_left == 0 || mesh.leaving.len() > most_vertices {
                        return Err(Error::TooManyCrossings { limit });
                    }
                    splits_left -= 1;
                    self.force(mesh, segment);
                }
            }
        }
        Ok(())
    }

    /// Makes the segment an edge, or gets part of the way and leaves the rest pending.
    #[inline]
    fn force(&mut self, mesh: &mut Mesh, segment: Segment) {
        if segment.from == segment.to {
            return;
        }
        // Looking from both ends costs only the smaller of their degrees.
        let first = [mesh.leaving[segment.from as usize], mesh.leaving[segment.to as usize]];
        let [mut out, mut back] = first;
        loop {
            if mesh.to(out) == segment.to {
                return self.fix(mesh, out, segment);
            }
            if mesh.to(back) == segment.from {
                return self.fix(mesh, back ^ 1, segment);
            }
            out = mesh.turn(out);
            back = mesh.turn(back);
            if out == first[0] {
                return self.dig(mesh, segment);
            }
            if back == first[1] {
                let Segment { from, to, winding, .. } = segment;
                return self.dig(mesh, Segment { from: to, to: from, winding: -winding, ..segment });
            }
        }
    }

    /// Lays the segment along `edge`, which may end short of it.
    #[inline]
    fn fix(&mut self, mesh: &mut Mesh, edge: u32, segment: Segment) {
        let old = mesh.mark(edge);
        if old.source != NONE {
            self.log.note(Repair::Overlap { edge: segment.source, other: old.source });
        }
        mesh.set_mark(edge, Mark { source: segment.source, winding: old.winding + segment.winding });
        let end = mesh.to(edge);
        if end != segment.to {
            self.note_touch(end, segment);
            self.pending.push(Segment { from: end, ..segment });
        }
    }

    fn note_touch(&mut self, vertex: u32, segment: Segment) {
        if vertex < self.input_vertices {
            self.log.note(Repair::Touch { vertex, edge: segment.source });
        }
    }

    /// Clears the way along the segment up to the first vertex on it, and fills both sides again.
    fn dig(&mut self, mesh: &mut Mesh, segment: Segment) {
        let a = mesh.plane[segment.from];
        let b = mesh.plane[segment.to];
        let mut spoke = mesh.leaving[segment.from as usize];
        let mut was_left = false;
        loop {
            let end = mesh.start(spoke ^ 1);
            let side = orient(a, b, end);
            if side == 0.0 && dot(minus(end, a), minus(b, a)) > 0.0 {
                return self.fix(mesh, spoke, segment);
            }
            if was_left && side < 0.0 {
                break;
            }
            was_left = side > 0.0;
            spoke = mesh.turn(spoke);
        }

        // `across` runs from the segment's right to its left.
        let (mut across, back) = mesh.other_sides(spoke);
        self.crossed.clear();
        self.left.clear();
        self.right.clear();
        self.left.push(back);
        self.right.push(spoke);
        let end = loop {
            if mesh.is_fixed(across) {
                return self.untangle(mesh, segment, across);
            }
            self.crossed.push(across);
            let (right, left) = mesh.other_sides(across ^ 1);
            let side = orient(a, b, mesh.start(left));
            if side >= 0.0 {
                self.left.push(left);
                across = right;
            }
            if side <= 0.0 {
                self.right.push(right);
                across = left;
            }
            if side == 0.0 {
                break mesh[left].from;
            }
        };

        let edge = self.crossed.pop().expect("the walk crossed an edge");
        mesh[edge].from = segment.from;
        mesh[edge ^ 1].from = end;
        self.left.reverse();
        fill_cavity(mesh, edge, &mut self.left, &mut self.crossed);
        fill_cavity(mesh, edge ^ 1, &mut self.right, &mut self.crossed);
        self.fix(mesh, edge, segment);
        mesh.settle();
    }

    /// Resolves the crossing of a segment with the fixed edge `across`.
    #[cold]
    fn untangle(&mut self, mesh: &mut Mesh, segment: Segment, across: u32) {
        let fixed = mesh.mark(across);
        let other = Segment {
            from: mesh[across].from,
            to: mesh.to(across),
            source: fixed.source,
            winding: fixed.winding,
        };
        let ends = [segment.from, segment.to, other.from, other.to];
        let points = ends.map(|vertex| mesh.plane[vertex]);
        let grazing = grazing_end(points);
        if let Some(end @ 2..) = grazing {
            self.note_touch(ends[end], segment);
            return self.split(segment, ends[end]);
        }
        mesh.set_mark(across, Mark::FREE);
        mesh.suspects.push(across);
        mesh.settle();
        let vertex = if let Some(end) = grazing {
            self.note_touch(ends[end], other);
            ends[end]
        } else {
            let new = mesh.add_vertex(intersection(points));
            let vertex = mesh.insert(new, across, &mut Walk::default());
            if vertex != new {
                mesh.plane.points.pop();
                mesh.leaving.pop();
            }
            self.log.note(Repair::Crossing { vertex, edges: [other.source, segment.source] });
            vertex
        };
        self.split(segment, vertex);
        self.split(other, vertex);
    }

    fn split(&mut self, segment: Segment, at: u32) {
        self.pending.extend([Segment { from: at, ..segment }, Segment { to: at, ..segment }]);
    }
}

/// Triangulates the polygon of `base` and the half-edges `rim` that follow it, reusing `spare` edges.
///
/// All of it can be seen from `base`, so every convex corner is an ear (Toussaint and Avis, 1982).
fn fill_cavity(mesh: &mut Mesh, base: u32, rim: &mut [u32], spare: &mut Vec<u32>) {
    let mut kept = 0;
    for index in 0..rim.len() {
        let mut edge = rim[index];
        mesh.leaving[mesh.edges[edge as usize].from as usize] = edge;
        while kept > 0 && orient(mesh.start(rim[kept - 1]), mesh.start(edge), mesh.start(edge ^ 1)) > 0.0 {
            kept -= 1;
            let is_last = kept == 0 && index + 1 == rim.len();
            let closing = if is_last { base } else { spare.pop().expect("as many edges go in as came out") };
            mesh[closing].from = mesh.to(edge);
            mesh[closing ^ 1].from = mesh[rim[kept]].from;
            mesh.link(rim[kept], edge, closing);
            mesh.suspects.extend([rim[kept], edge]);
            edge = closing ^ 1;
        }
        rim[kept] = edge;
        kept += 1;
    }
}

/// Of two crossing segments `ab` and `cd`, the end that all but lies on the other segment.
fn grazing_end(points: [Xy; 4]) -> Option<usize> {
    let mut nearest =
        SNAP * points.as_flattened().iter().fold(0.0, |largest, value| value.abs().max(largest));
    let mut found = None;
    for (end, &point) in points.iter().enumerate() {
        let (from, to) = if end < 2 { (points[2], points[3]) } else { (points[0], points[1]) };
        let distance = orient(from, to, point).abs() / dot(minus(to, from), minus(to, from)).sqrt();
        // Both pieces must be shorter than the whole, or splitting might never end.
        if distance < nearest && dot(minus(from, point), minus(to, point)) < 0.0 {
            nearest = distance;
            found = Some(end);
        }
    }
    found
}

fn intersection([a, b, c, d]: [Xy; 4]) -> Xy {
    let before = orient(a, b, c).abs();
    let after = orient(a, b, d).abs();
    [0, 1].map(|axis| {
        let value = c[axis] + (d[axis] - c[axis]) * before / (before + after);
        // This keeps level and upright edges exactly so.
        value.clamp(a[axis].min(b[axis]), a[axis].max(b[axis]))
    })
}
