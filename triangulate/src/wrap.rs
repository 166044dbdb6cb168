//! The fast way for one tiny, simple ring: gift wrapping, which needs no mesh and seldom branches.
//!
//! Each edge takes the vertex at which it spans the widest angle, in rounded arithmetic and without asking whether
//! it can see that vertex. Exact tests then judge the guess: counter-clockwise triangles within a simple ring cover
//! it exactly once.

use std::hint::select_unpredictable;

use crate::mesh::NONE;
use crate::plane::{Plane, Xy, cross, dot, minus, orient};
use crate::shape::{Kind, Part};
use crate::simple::touches_itself;
use crate::{FillOptions, Shape, Triangulation, Winding};

/// The work here is quadratic.
const MAX_VERTICES: usize = 16;

/// Writes the triangles and their neighbours, or leaves `out` alone and returns false.
pub(crate) fn try_fill(
    plane: &mut Plane,
    shape: &Shape,
    options: &FillOptions,
    out: &mut Triangulation,
) -> bool {
    let [Part { kind: Kind::Ring, end: count @ 3..=MAX_VERTICES, .. }] = shape.parts[..] else {
        return false;
    };
    plane.load(&shape.vertices[..count]);
    let reversed = twice_area(&plane.points) < 0.0;
    if !options.fill_rule.fills(if reversed { -1 } else { 1 })
        || touches_itself::<MAX_VERTICES>(&plane.points)
    {
        return false;
    }
    if reversed {
        plane.points.reverse();
    }
    let mut triangles = [[0; 3]; MAX_VERTICES];
    if !wrap(plane, &mut triangles) {
        return false;
    }
    let triangles = &triangles[..count - 2];
    let clockwise = options.winding == Winding::Clockwise;
    let number = |vertex: u32| if reversed { count as u32 - 1 - vertex } else { vertex };
    out.triangles.clear();
    out.triangles.extend(
        triangles.iter().map(|&[a, b, c]| (if clockwise { [a, c, b] } else { [a, b, c] }).map(number)),
    );
    out.neighbors.clear();
    if options.neighbors {
        find_neighbors(out);
    }
    true
}

/// Rounding can spoil its sign, but then `wrap` fails.
fn twice_area(ring: &[Xy]) -> f64 {
    ring[1..].windows(2).map(|edge| cross(minus(edge[0], ring[0]), minus(edge[1], ring[0]))).sum()
}

/// Triangle `[first, apex, last]` leaves the ring from `first` to `apex`, and from `apex` to `last`, to be filled.
/// Returns whether the triangles are constrained Delaunay.
fn wrap(plane: &Plane, triangles: &mut [[u32; 3]; MAX_VERTICES]) -> bool {
    let count = plane.points.len();
    // Until a triangle has its apex, the vertex beyond its base holds that place.
    triangles[0] = [0, NONE, count as u32 - 1];
    let mut begun = 1;
    for index in 0..count - 2 {
        let [first, beyond, last] = triangles[index];
        let apex = widest_angle(plane, first, last);
        if orient(plane[first], plane[apex], plane[last]) <= 0.0
            || index > 0 && plane.in_circle(first, apex, last, beyond)
        {
            return false;
        }
        triangles[index][1] = apex;
        for (from, beyond, to) in [(first, last, apex), (apex, first, last)] {
            triangles[begun] = [from, beyond, to];
            begun += usize::from(to - from > 1);
        }
    }
    true
}

#[inline(always)]
fn widest_angle(plane: &Plane, first: u32, last: u32) -> u32 {
    let mut best = first + 1;
    let mut least = f64::INFINITY;
    for (&point, vertex) in plane.points[first as usize + 1..last as usize].iter().zip(first + 1..) {
        let to_first = minus(plane[first], point);
        let to_last = minus(plane[last], point);
        let sine = cross(to_last, to_first);
        let cotangent = select_unpredictable(sine > 0.0, dot(to_last, to_first) / sine, f64::INFINITY);
        best = select_unpredictable(cotangent < least, vertex, best);
        least = if cotangent < least { cotangent } else { least };
    }
    best
}

fn find_neighbors(out: &mut Triangulation) {
    let sides = |[a, b, c]: [u32; 3]| [[a, b], [b, c], [c, a]];
    let mut owners = [[None; MAX_VERTICES]; MAX_VERTICES];
    for (&triangle, index) in out.triangles.iter().zip(0..) {
        for [from, to] in sides(triangle) {
            owners[from as usize][to as usize] = Some(index);
        }
    }
    let beyond = |[from, to]: [u32; 2]| owners[to as usize][from as usize];
    out.neighbors.extend(out.triangles.iter().map(|&triangle| sides(triangle).map(beyond)));
}
