//! Finds the inside by counting the rings crossed on the way in from the unbounded face.

use crate::mesh::{Mesh, NONE};
use crate::{FillOptions, FillRule, Triangulation, Winding};

const OUTSIDE: u32 = u32::MAX - 1;

#[derive(Clone, Debug, Default)]
pub(crate) struct Filler {
    /// For each half-edge: the number of the triangle on its left, `OUTSIDE`, or `NONE` until reached.
    faces: Vec<u32>,
    /// One side of each filled triangle.
    pub filled: Vec<u32>,
    /// Half-edges to visit, with the winding number on their left.
    frontier: Vec<(u32, i32)>,
}

impl Filler {
    pub(crate) fn find_inside(&mut self, mesh: &Mesh, rule: FillRule) {
        let Self { faces, filled, frontier } = self;
        filled.clear();
        faces.clear();
        faces.resize(mesh.edges.len(), NONE);
        let mut edge = mesh.outer;
        while faces[edge as usize] == NONE {
            faces[edge as usize] = OUTSIDE;
            edge = mesh[edge].next;
        }
        frontier.push((edge ^ 1, -mesh.mark(edge).winding));
        while let Some((edge, winding)) = frontier.pop() {
            if faces[edge as usize] != NONE {
                continue;
            }
            let mut face = OUTSIDE;
            if rule.fills(winding) {
                face = filled.len() as u32;
                filled.push(edge);
            }
            faces[edge as usize] = face;
            let (second, third) = mesh.other_sides(edge);
            for side in [second, third] {
                faces[side as usize] = face;
                if faces[side as usize ^ 1] == NONE {
                    frontier.push((side ^ 1, winding - mesh.mark(side).winding));
                }
            }
        }
    }

    /// The filled triangle left of a half-edge.
    pub(crate) fn triangle(&self, edge: u32) -> Option<u32> {
        Some(self.faces[edge as usize]).filter(|&face| face != OUTSIDE)
    }

    /// `number` turns the mesh's vertex numbers into the result's.
    pub(crate) fn write(
        &self,
        mesh: &Mesh,
        options: &FillOptions,
        number: impl Fn(u32) -> u32,
        out: &mut Triangulation,
    ) {
        let clockwise = options.winding == Winding::Clockwise;
        out.triangles.clear();
        out.triangles.extend(self.filled.iter().map(|&ab| {
            let (bc, ca) = mesh.other_sides(ab);
            let a = number(mesh[ab].from);
            let b = number(mesh[bc].from);
            let c = number(mesh[ca].from);
            if clockwise { [a, c, b] } else { [a, b, c] }
        }));
        out.neighbors.clear();
        if options.neighbors {
            out.neighbors.extend(self.filled.iter().map(|&ab| {
                let (bc, ca) = mesh.other_sides(ab);
                (if clockwise { [ca, bc, ab] } else { [ab, bc, ca] }).map(|side| self.triangle(side ^ 1))
            }));
        }
    }
}
