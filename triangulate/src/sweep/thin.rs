//! Leaves out the vertices of smooth stretches, and puts them back from coarse to fine.
//!
//! Along a finely sampled curve, each vertex that a sweep adds replaces a large share of the triangles before it.
//! One that halves an edge replaces only a few.

use super::GiveUp;
use super::rings::{Link, Rings};
use super::triangles::Triangles;
use crate::Shape;
use crate::mesh::NONE;
use crate::plane::{cross, dot, minus};

/// A shape with fewer is not worth a second sweep, and a ring with under half as many is not thinned.
const FEW_VERTICES: usize = 64;
/// The tangent of the sharpest turn that counts as smooth.
const SMOOTH_TURN: f64 = 0.3;
/// How many vertices tell whether a shape is smooth.
const SAMPLES: usize = 16;

#[inline]
fn is_smooth(rings: &Rings, vertex: u32) -> bool {
    let Link { before, after } = rings.links[vertex as usize];
    let arriving = minus(rings.plane[vertex], rings.plane[before]);
    let leaving = minus(rings.plane[after], rings.plane[vertex]);
    cross(arriving, leaving).abs() < SMOOTH_TURN * dot(arriving, leaving)
}

/// Whether most of the shape is smooth.
pub(super) fn is_worthwhile(rings: &Rings, shape: &Shape) -> bool {
    let count = shape.vertices.len();
    let sample = |index: usize| ((count - 1) / SAMPLES * index) as u32;
    count >= FEW_VERTICES
        && (0..SAMPLES).filter(|&index| is_smooth(rings, sample(index))).count() > SAMPLES / 2
}

#[derive(Clone, Debug, Default)]
pub(super) struct Thinner {
    /// The vertices that remain, in the sweep's order.
    pub kept: Vec<u32>,
    /// The others in the order removed, with their neighbours at that time.
    removed: Vec<(u32, Link)>,
    /// Each ring's first vertex, which remains, and whether the inside is on its left.
    sides: Vec<(u32, bool)>,
}

impl Thinner {
    pub(super) fn thin(&mut self, rings: &mut Rings, shape: &Shape, order: &[u32], inside_on_left: &[bool]) {
        self.removed.clear();
        self.sides.clear();
        for part in &shape.parts {
            let first = part.start as u32;
            self.sides.push((first, inside_on_left[part.start]));
            let mut count = part.end - part.start;
            while count >= FEW_VERTICES / 2 {
                let removed = self.halve(rings, first);
                count -= removed;
                if removed < count / 8 {
                    break;
                }
            }
        }
        self.kept.clear();
        self.kept.extend(order.iter().filter(|&&vertex| rings.links[vertex as usize].after != NONE));
    }

    /// Removes smooth vertices of one ring, never two in a row. Returns how many.
    fn halve(&mut self, rings: &mut Rings, first: u32) -> usize {
        let earlier = self.removed.len();
        let mut vertex = rings.links[first as usize].after;
        while vertex != first {
            let link = rings.links[vertex as usize];
            if is_smooth(rings, vertex) {
                self.removed.push((vertex, link));
                rings.links[vertex as usize].after = NONE;
                rings.links[link.before as usize].after = link.after;
                rings.links[link.after as usize].before = link.before;
                if link.after == first {
                    break;
                }
                vertex = rings.links[link.after as usize].after;
            } else {
                vertex = link.after;
            }
        }
        self.removed.len() - earlier
    }

    /// Puts the removed vertices back into the triangles of the thinned rings.
    ///
    /// Rings may cross on the way. But counter-clockwise triangles whose border is the whole, clean rings, each
    /// with the inside on its proper side, cover that inside exactly once.
    pub(super) fn restore(
        &self,
        rings: &Rings,
        inside_on_left: &[bool],
        triangles: &mut Triangles,
    ) -> Result<(), GiveUp> {
        // A small ring can change sides when a larger one is straightened past it.
        if self.sides.iter().any(|&(vertex, side)| inside_on_left[vertex as usize] != side) {
            return Err(GiveUp);
        }
        for &(vertex, link) in self.removed.iter().rev() {
            triangles.bend(&rings.plane, link.before, link.after, vertex)?;
        }
        Ok(())
    }
}
