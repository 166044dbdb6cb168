//! The rings as linked lists of points.

use crate::Shape;
use crate::plane::{Bounds, Plane};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link {
    pub before: u32,
    pub after: u32,
}

/// An edge has the number of the vertex at which it starts.
#[derive(Clone, Debug, Default)]
pub(super) struct Rings {
    pub plane: Plane,
    pub links: Vec<Link>,
    /// How many rings there are.
    pub count: usize,
}

impl Rings {
    /// Returns the bounds. A tall shape is turned on its side, so that the sweep line crosses less of it.
    pub(super) fn load(&mut self, shape: &Shape) -> Bounds {
        self.count = shape.parts.len();
        self.link(shape);
        let Bounds { low, high } = self.plane.load(&shape.vertices);
        if high[1] - low[1] <= high[0] - low[0] {
            return Bounds { low, high };
        }
        for point in &mut self.plane.points {
            *point = [point[1], -point[0]];
        }
        Bounds { low: [low[1], -high[0]], high: [high[1], -low[0]] }
    }

    pub(super) fn link(&mut self, shape: &Shape) {
        let link = |vertex: u32| Link { before: vertex.wrapping_sub(1), after: vertex + 1 };
        self.links.clear();
        self.links.extend((0..shape.vertices.len() as u32).map(link));
        for part in &shape.parts {
            self.links[part.start].before = part.end as u32 - 1;
            self.links[part.end - 1].after = part.start as u32;
        }
    }
}
