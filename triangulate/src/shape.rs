use std::ops::Range;

use crate::{Error, Point};

/// Rings to fill, and regions, lines and points that the triangles must respect.
///
/// Vertices are numbered in the order added, and keep their numbers in the result.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    pub(crate) vertices: Vec<[f64; 2]>,
    pub(crate) parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Ring,
    Line,
    Points,
    Region(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part {
    pub kind: Kind,
    pub start: usize,
    /// Before a ring's closing copy of its first vertex, if it has one.
    pub end: usize,
}

impl Part {
    pub(crate) fn indices(&self) -> Range<u32> {
        self.start as u32..self.end as u32
    }
}

impl Shape {
    /// The most vertices that a shape may have: 2²⁶.
    pub const MAX_VERTICES: usize = 1 << 26;

    /// An empty shape.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an outline or a hole. Its last vertex may repeat its first.
    pub fn add_ring<P: Point>(&mut self, ring: &[P]) -> &mut Self {
        self.add(Kind::Ring, ring)
    }

    /// Adds an open line that triangle edges follow wherever it is inside. It does not change what is filled.
    pub fn add_line<P: Point>(&mut self, line: &[P]) -> &mut Self {
        self.add(Kind::Line, line)
    }

    /// Adds points that become corners of triangles if they are inside.
    pub fn add_points<P: Point>(&mut self, points: &[P]) -> &mut Self {
        self.add(Kind::Points, points)
    }

    /// Adds a ring that gives `label` to the triangles inside it, in
    /// [`Triangulation::regions`](crate::Triangulation::regions): an ice patch on a floor, say.
    ///
    /// It does not change what is filled, and may run either way and reach outside the shape. Where regions
    /// overlap, the one added last counts. Triangles in no region have the label 0.
    pub fn add_region<P: Point>(&mut self, ring: &[P], label: u32) -> &mut Self {
        self.add(Kind::Region(label), ring)
    }

    /// Empties the shape and keeps its buffers.
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.parts.clear();
    }

    fn add<P: Point>(&mut self, kind: Kind, points: &[P]) -> &mut Self {
        let start = self.vertices.len();
        self.vertices.extend(points.iter().map(|point| point.xy()));
        let closed = matches!(kind, Kind::Ring | Kind::Region(_))
            && matches!(self.vertices[start..], [first, .., last] if first == last);
        self.parts.push(Part { kind, start, end: self.vertices.len() - usize::from(closed) });
        self
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.vertices.len() > Self::MAX_VERTICES {
            return Err(Error::TooManyVertices);
        }
        let Some(index) = self.vertices.iter().position(|[x, y]| !(x.is_finite() && y.is_finite())) else {
            return Ok(());
        };
        let ring = self.parts.partition_point(|part| part.start <= index) - 1;
        Err(Error::NotFinite { ring, vertex: index - self.parts[ring].start })
    }
}
