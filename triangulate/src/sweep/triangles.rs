//! Triangles that stay constrained Delaunay while more are added at their border.

use super::{GiveUp, grow};
use crate::plane::{Plane, orient};
use crate::{FillOptions, Triangulation, Winding};

/// Replacing more triangles than this for each one added is slower than inserting vertices from coarse to fine.
/// The allowance is earned along the way, so that a bad shape is given up early.
const REPLACEMENTS_PER_TRIANGLE: usize = 12;

#[derive(Clone, Copy, Debug, Default)]
struct Side {
    /// The corner opposite.
    apex: u32,
    /// The side that runs the other way.
    twin: u32,
}

/// An edge that a new triangle may stand on.
#[derive(Clone, Copy, Debug)]
struct Base {
    to: u32,
    behind: u32,
    /// The first side of a triangle that is free to be used.
    free: u32,
}

/// The first sides are open: they belong to no triangle. Those of the rings' edges have the edges' numbers.
/// Then each triangle has four numbers and uses three, so that masks do for division.
#[derive(Clone, Debug, Default)]
pub(super) struct Triangles {
    sides: Vec<Side>,
    first: u32,
    end: u32,
    pending: Vec<Base>,
    replacements_left: usize,
}

/// The next side counter-clockwise round a triangle, and the one after.
#[inline(always)]
fn other_sides(side: u32) -> (u32, u32) {
    let shift = 2 * (side & 3);
    (side & !3 | 0b00_10_01 >> shift & 3, side & !3 | 0b01_00_10 >> shift & 3)
}

impl Triangles {
    pub(super) fn reset(&mut self, vertices: usize, rings: usize, open_sides: usize) {
        self.first = open_sides.next_multiple_of(4) as u32;
        self.end = self.first;
        // A hole makes two triangles more than it has vertices.
        grow(&mut self.sides, self.first as usize + 4 * (vertices + 2 * rings));
        self.pending.clear();
        self.replacements_left = vertices;
    }

    #[inline(always)]
    pub(super) fn twin(&self, side: u32) -> u32 {
        self.sides[side as usize].twin
    }

    #[inline(always)]
    fn apex(&self, side: u32) -> u32 {
        self.sides[side as usize].apex
    }

    #[inline(always)]
    pub(super) fn join(&mut self, a: u32, b: u32) {
        self.sides[a as usize].twin = b;
        self.sides[b as usize].twin = a;
    }

    /// Adds a triangle whose side from `from` to `to` lies against `behind`. Triangles that have `tip` in their
    /// circle give way to a fan round it (Bowyer and Watson).
    ///
    /// Returns the sides from `tip` to `from` and from `to` to `tip`, for the caller to join.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        plane: &Plane,
        [mut from, to, tip]: [u32; 3],
        behind: u32,
    ) -> Result<[u32; 2], GiveUp> {
        let sides = &mut self.sides[..];
        let mut base = Base { to, behind, free: self.end };
        self.end += 4;
        self.replacements_left += REPLACEMENTS_PER_TRIANGLE;
        // The new triangle's unused number stands in for the side before the fan.
        let start = base.free + 3;
        let mut last = start;
        loop {
            let Base { to, behind, free } = base;
            if behind >= self.first && plane.in_circle(from, to, tip, sides[behind as usize].apex) {
                self.replacements_left = self.replacements_left.checked_sub(1).ok_or(GiveUp)?;
                let (near, far) = other_sides(behind);
                self.pending.push(Base { to, behind: sides[far as usize].twin, free: behind & !3 });
                base = Base { to: sides[behind as usize].apex, behind: sides[near as usize].twin, free };
                continue;
            }
            sides[free as usize..][..3].copy_from_slice(&[
                Side { apex: tip, twin: behind },
                Side { apex: from, twin: 0 },
                Side { apex: to, twin: last },
            ]);
            sides[behind as usize].twin = free;
            sides[last as usize].twin = free + 2;
            last = free + 1;
            from = to;
            match self.pending.pop() {
                Some(next) => base = next,
                None => return Ok([start - 1, last]),
            }
        }
    }

    /// Bends the ring's `edge`, which ends at `end`, to go through `vertex`.
    #[inline]
    pub(super) fn bend(&mut self, plane: &Plane, edge: u32, end: u32, vertex: u32) -> Result<(), GiveUp> {
        let behind = self.twin(edge);
        let forward = self.apex(other_sides(behind).0) == edge;
        let (from, to) = if forward { (end, edge) } else { (edge, end) };
        if orient(plane[from], plane[to], plane[vertex]) <= 0.0 {
            self.check_reachable(plane, [from, to, vertex], behind)?;
        }
        let [first, last] = self.add(plane, [from, to, vertex], behind)?;
        self.join(first, if forward { vertex } else { edge });
        self.join(last, if forward { edge } else { vertex });
        Ok(())
    }

    /// For a `tip` on the inner side of its base: the fan has no inverted triangle only if all triangles give way
    /// up to the one that holds the tip.
    fn check_reachable(
        &mut self,
        plane: &Plane,
        [mut from, mut to, tip]: [u32; 3],
        mut behind: u32,
    ) -> Result<(), GiveUp> {
        while behind >= self.first && plane.in_circle(from, to, tip, self.apex(behind)) {
            self.replacements_left = self.replacements_left.checked_sub(1).ok_or(GiveUp)?;
            let apex = self.apex(behind);
            let (near, far) = other_sides(behind);
            if orient(plane[from], plane[apex], plane[tip]) <= 0.0 {
                to = apex;
                behind = self.twin(near);
            } else if orient(plane[apex], plane[to], plane[tip]) <= 0.0 {
                from = apex;
                behind = self.twin(far);
            } else {
                return Ok(());
            }
        }
        Err(GiveUp)
    }

    pub(super) fn write(&self, options: &FillOptions, out: &mut Triangulation) {
        let clockwise = options.winding == Winding::Clockwise;
        let triangles = self.sides[self.first as usize..self.end as usize].as_chunks::<4>().0;
        out.triangles.clear();
        out.triangles.extend(triangles.iter().map(|[bc, ca, ab, _]| {
            if clockwise { [bc.apex, ab.apex, ca.apex] } else { [bc.apex, ca.apex, ab.apex] }
        }));
        out.neighbors.clear();
        if options.neighbors {
            let beyond = |side: &Side| side.twin.checked_sub(self.first).map(|twin| twin / 4);
            out.neighbors.extend(
                triangles
                    .iter()
                    .map(|[bc, ca, ab, _]| (if clockwise { [ca, bc, ab] } else { [ab, bc, ca] }).map(beyond)),
            );
        }
    }
}
