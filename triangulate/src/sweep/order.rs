//! The order in which the sweep meets the vertices: by x, then by y.

use super::{GiveUp, grow};
use crate::Shape;
use crate::plane::{Bounds, Plane, Xy, power_of_two};

/// Up to this many keys, counting the smaller ones beats a sort that branches on them.
const FEW_KEYS: usize = 20;

/// Whether the sweep meets `a` before `b`.
#[inline(always)]
fn precedes(a: Xy, b: Xy) -> bool {
    (a[0] < b[0]) | (a[0] == b[0]) & (a[1] < b[1])
}

#[derive(Clone, Debug, Default)]
pub(super) struct Order {
    pub vertices: Vec<u32>,
    /// For each vertex: its place among all of them.
    pub ranks: Vec<u32>,
    /// From the highest bits down: column, row and vertex. Integers sort much faster than points.
    keys: Vec<u64>,
}

impl Order {
    /// Gives up if two vertices coincide.
    pub(super) fn sort(&mut self, plane: &Plane, shape: &Shape, bounds: Bounds) -> Result<(), GiveUp> {
        let vertex_bits = usize::BITS - plane.points.len().leading_zeros();
        let cell_bits = (u64::BITS - vertex_bits) / 2;
        let cells_per_unit =
            (power_of_two(cell_bits as i32) - 1.0) / (bounds.high[0] - bounds.low[0]).max(1.0);
        let key = |(point, vertex): (&Xy, u32)| {
            // Rounding to a whole number by addition is cheaper than a cast.
            let cell = |axis: usize| {
                let shifted = (point[axis] - bounds.low[axis]) * cells_per_unit + power_of_two(52);
                u64::from(shifted.to_bits() as u32)
            };
            (cell(0) << cell_bits | cell(1)) << vertex_bits | u64::from(vertex)
        };
        self.keys.clear();
        for part in &shape.parts {
            self.keys.extend(plane.points[part.start..part.end].iter().zip(part.indices()).map(key));
        }
        self.sort_keys();
        self.vertices.clear();
        self.vertices.extend(self.keys.iter().map(|&key| key as u32 & ((1 << vertex_bits) - 1)));
        self.sort_columns_exactly(plane, cell_bits + vertex_bits)?;
        grow(&mut self.ranks, plane.points.len());
        for (&vertex, rank) in self.vertices.iter().zip(0..) {
            self.ranks[vertex as usize] = rank;
        }
        Ok(())
    }

    fn sort_keys(&mut self) {
        let count = self.keys.len();
        if count > FEW_KEYS {
            return self.keys.sort_unstable();
        }
        let mut sorted = [0; FEW_KEYS];
        for &key in &self.keys {
            sorted[self.keys.iter().filter(|&&other| other < key).count()] = key;
        }
        self.keys.copy_from_slice(&sorted[..count]);
    }

    /// Only vertices that share a column can still be out of order.
    fn sort_columns_exactly(&mut self, plane: &Plane, column_shift: u32) -> Result<(), GiveUp> {
        let in_order = |pair: &[u32]| precedes(plane[pair[0]], plane[pair[1]]);
        let mut checked = 0;
        while let Some(wrong) = self.vertices[checked..].windows(2).position(|pair| !in_order(pair)) {
            let column = self.keys[checked + wrong] >> column_shift;
            let start = self.keys.partition_point(|key| key >> column_shift < column);
            checked = self.keys.partition_point(|key| key >> column_shift <= column);
            let vertices = &mut self.vertices[start..checked];
            vertices.sort_unstable_by(|&a, &b| plane[a].partial_cmp(&plane[b]).expect("points are finite"));
            if !vertices.windows(2).all(in_order) {
                return Err(GiveUp);
            }
        }
        Ok(())
    }
}
