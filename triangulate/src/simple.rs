//! Whether a small ring is simple, by trying all pairs of edges.

use glam::{Vec4, Vec4Swizzles as _};

use crate::plane::{Bounds, EXPONENT, Xy, orient, power_of_two};

/// Whether two edges meet that are not neighbours, which repeated vertices and spikes also cause.
pub(crate) fn touches_itself<const MAX_VERTICES: usize>(ring: &[Xy]) -> bool {
    let edge = |i: usize| [ring[i], ring[if i + 1 == ring.len() { 0 } else { i + 1 }]];
    let mut boxes = [Vec4::ZERO; MAX_VERTICES];
    let mut from = rough(ring[0]);
    for i in 0..ring.len() {
        let to = rough(edge(i)[1]);
        boxes[i] = from.min(to);
        from = to;
        let reach = -boxes[i].zwxy();
        let mut earlier = usize::from(i + 1 == ring.len())..i.saturating_sub(1);
        if earlier.any(|j| boxes[j].cmple(reach).all() && meet(edge(i), edge(j))) {
            return true;
        }
    }
    false
}

/// A point beside its negative, so that one comparison tests two boxes. Rounding never parts boxes that meet.
#[inline]
fn rough(point: Xy) -> Vec4 {
    let [x, y] = point.map(|value| (value * power_of_two(-EXPONENT)) as f32);
    Vec4::new(x, y, -x, -y)
}

fn meet([a, b]: [Xy; 2], [c, d]: [Xy; 2]) -> bool {
    orient(a, b, c) * orient(a, b, d) <= 0.0
        && orient(c, d, a) * orient(c, d, b) <= 0.0
        && Bounds::at(a).with(b).meets(Bounds::at(c).with(d))
}
