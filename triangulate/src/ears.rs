//! The short way for one small, simple ring in the stable order: cut off ears, then flip. Nothing outside the ring is built.

use crate::mesh::Mesh;
use crate::plane::{Bounds, orient};
use crate::simple::touches_itself;

/// The work here is quadratic, and vertices are kept as bits of a `u64`.
const MAX_VERTICES: usize = 64;

/// Triangulates the ring of the first `count` vertices, or leaves the mesh alone if it is large or not simple.
pub(crate) fn try_fill(mesh: &mut Mesh, count: usize) -> bool {
    let ring = &mesh.plane.points[..count];
    if !(3..=MAX_VERTICES).contains(&count) || touches_itself::<MAX_VERTICES>(ring) {
        return false;
    }
    let leftmost = (1..count).fold(0, |best, i| if ring[i] < ring[best] { i } else { best });
    let turn = orient(ring[(leftmost + count - 1) % count], ring[leftmost], ring[(leftmost + 1) % count]);
    if turn == 0.0 {
        return false;
    }
    let count = count as u32;
    mesh.start_with_ring(count, |i| if turn > 0.0 { i } else { count - 1 - i }, turn.signum() as i32);
    cut_ears(mesh, count);
    mesh.settle();
    true
}

/// The bit of the vertex at which `edge` ends, if that corner is convex.
#[inline(always)]
fn convex_end(mesh: &Mesh, edge: u32) -> u64 {
    let next = mesh[edge].next;
    u64::from(orient(mesh.start(edge), mesh.start(next), mesh.start(next ^ 1)) > 0.0) << mesh[next].from
}

fn cut_ears(mesh: &mut Mesh, count: u32) {
    let mut reflex =
        (0..count).fold(u64::MAX >> (64 - count), |bits, side| bits & !convex_end(mesh, 2 * side));
    let mut before = 0;
    let mut remaining = count;
    // Every simple polygon has an ear, and is still simple without it.
    while remaining > 3 {
        let (ab, bc) = mesh.other_sides(before);
        let a = mesh[ab].from;
        let b = mesh[bc].from;
        let c = mesh.to(bc);
        if reflex >> b & 1 != 0 || covers_any(mesh, [a, b, c], reflex & !(1 << a | 1 << c)) {
            before = ab;
            continue;
        }
        let ac = mesh.add_edge(a, c);
        mesh[ac].next = mesh[bc].next;
        mesh[before].next = ac;
        mesh.link(ab, bc, ac ^ 1);
        mesh.suspects.push(ac);
        reflex &= !(convex_end(mesh, before) | convex_end(mesh, ac));
        // Moving on, instead of fanning out from `a`, leaves fewer flips to do.
        before = ac;
        remaining -= 1;
    }
}

fn covers_any(mesh: &Mesh, [a, b, c]: [u32; 3], mut vertices: u64) -> bool {
    let a = mesh.plane[a];
    let b = mesh.plane[b];
    let c = mesh.plane[c];
    let bounds = Bounds::at(a).with(b).with(c);
    while vertices != 0 {
        let point = mesh.plane[vertices.trailing_zeros()];
        if bounds.meets(Bounds::at(point))
            && orient(c, a, point) >= 0.0
            && orient(a, b, point) >= 0.0
            && orient(b, c, point) >= 0.0
        {
            return true;
        }
        vertices &= vertices - 1;
    }
    false
}
