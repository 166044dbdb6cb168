//! The border between the triangles so far and the inside that is still to be swept.
//!
//! Each stretch of the inside between two chains has a list of corners, from the upper chain down to the lower.
//! A corner is cut off as soon as it is convex, as in Garey, Johnson, Preparata and Tarjan's method for
//! monotone polygons.

use super::rings::Rings;
use super::triangles::Triangles;
use super::{GiveUp, grow};
use crate::mesh::NONE;
use crate::plane::{Plane, orient};

#[derive(Clone, Copy, Debug, Default)]
struct Corner {
    vertex: u32,
    up: u32,
    down: u32,
}

/// A corner's number is also that of the open side from it down to the next corner.
#[derive(Clone, Debug, Default)]
pub(super) struct Front {
    pub triangles: Triangles,
    corners: Vec<Corner>,
    /// Numbers begin after those of the rings' edges.
    next_corner: u32,
}

impl Front {
    pub(super) fn reset(&mut self, rings: &Rings) {
        let vertices = rings.links.len();
        // A split makes two corners more, and at most every second vertex is one.
        let open_sides = 3 * vertices + 2;
        grow(&mut self.corners, open_sides);
        self.next_corner = vertices as u32;
        self.triangles.reset(vertices, rings.count, open_sides);
    }

    #[inline(always)]
    pub(super) fn add_corner(&mut self, vertex: u32) -> u32 {
        let corner = self.next_corner;
        self.next_corner += 1;
        self.corners[corner as usize] = Corner { vertex, up: NONE, down: NONE };
        corner
    }

    /// Joins `new` to the lowest corner `end`, with the side `beyond` on the other side of that edge.
    #[inline(always)]
    pub(super) fn extend_bottom(
        &mut self,
        plane: &Plane,
        mut end: u32,
        new: u32,
        mut beyond: u32,
    ) -> Result<(), GiveUp> {
        let vertex = self.corners[new as usize].vertex;
        let mut corner = self.corners[end as usize];
        while let Some(&next) = self.corners.get(corner.up as usize)
            && orient(plane[next.vertex], plane[corner.vertex], plane[vertex]) > 0.0
        {
            let behind = self.triangles.twin(corner.up);
            let [first, last] = self.triangles.add(plane, [next.vertex, corner.vertex, vertex], behind)?;
            self.triangles.join(last, beyond);
            beyond = first;
            end = corner.up;
            corner = next;
        }
        self.corners[end as usize].down = new;
        self.corners[new as usize].up = end;
        self.triangles.join(end, beyond);
        Ok(())
    }

    /// Joins `new` to the highest corner `end`, with the side `beyond` on the other side of that edge.
    #[inline(always)]
    pub(super) fn extend_top(
        &mut self,
        plane: &Plane,
        mut end: u32,
        new: u32,
        mut beyond: u32,
    ) -> Result<(), GiveUp> {
        let vertex = self.corners[new as usize].vertex;
        let mut corner = self.corners[end as usize];
        while let Some(&next) = self.corners.get(corner.down as usize)
            && orient(plane[corner.vertex], plane[next.vertex], plane[vertex]) > 0.0
        {
            let behind = self.triangles.twin(end);
            let [first, last] = self.triangles.add(plane, [corner.vertex, next.vertex, vertex], behind)?;
            self.triangles.join(first, beyond);
            beyond = last;
            end = corner.down;
            corner = next;
        }
        self.corners[end as usize].up = new;
        self.corners[new as usize].down = end;
        self.triangles.join(new, beyond);
        Ok(())
    }

    /// Ends a front of which only the side from `top` is left, along the ring's `edge`.
    #[inline(always)]
    pub(super) fn close(&mut self, top: u32, edge: u32) {
        self.triangles.join(self.triangles.twin(top), edge);
    }

    /// Parts a front along the line from its `newest` corner to `vertex`.
    ///
    /// Returns the lower part's copy of `newest`, and the lower and the upper part's corners at `vertex`.
    pub(super) fn split(
        &mut self,
        plane: &Plane,
        newest: u32,
        vertex: u32,
    ) -> Result<(u32, [u32; 2]), GiveUp> {
        let old = self.corners[newest as usize];
        let copy = self.add_corner(old.vertex);
        if old.down != NONE {
            self.corners[copy as usize].down = old.down;
            self.corners[old.down as usize].up = copy;
            self.triangles.join(copy, self.triangles.twin(newest));
        }
        let lower = self.add_corner(vertex);
        let upper = self.add_corner(vertex);
        self.extend_bottom(plane, newest, upper, lower)?;
        self.extend_top(plane, copy, lower, self.triangles.twin(lower))?;
        Ok((copy, [lower, upper]))
    }
}
