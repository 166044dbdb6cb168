//! Convex decomposition: removes every edge that no corner needs (Hertel and Mehlhorn, 1983).

use crate::plane::{Plane, dot, minus, orient};
use crate::{Triangulation, Winding};

/// A convex polygon that is made of whole triangles of one region.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConvexPart {
    /// Indices into [`Triangulation::vertices`], wound like the triangles. Corners of 180° are kept, so
    /// parts meet without T-junctions.
    pub corners: Vec<u32>,
    /// The label of its triangles.
    pub region: u32,
}

/// A side of a polygon, linked to the sides before and after it.
#[derive(Clone, Copy)]
struct Link {
    before: usize,
    after: usize,
    is_used: bool,
}

impl Triangulation {
    /// Merges the triangles into convex polygons, for engines whose colliders must be convex.
    ///
    /// No two parts of one region could be joined into a convex one. Without regions, inner points or
    /// refinement, that makes at most four times the fewest possible parts. Takes n log n time, and allocates.
    pub fn convex_parts(&self) -> Vec<ConvexPart> {
        let mut plane = Plane::default();
        plane.load(&self.vertices);
        let start = |side: usize| plane[self.side(side)[0]];
        let link = |side: usize| {
            let first = side - side % 3;
            Link { before: first + (side + 2) % 3, after: first + (side + 1) % 3, is_used: false }
        };
        let mut links: Vec<Link> = (0..3 * self.triangles.len()).map(link).collect();

        let mut diagonals = self.edges();
        diagonals
            .retain(|&(side, twin)| twin.is_some_and(|twin| self.region(side / 3) == self.region(twin / 3)));
        // Removing the long ones first leaves compact parts.
        let length = |side: usize| {
            let span = minus(start(side), start(links[side].after));
            dot(span, span)
        };
        diagonals.sort_by(|a, b| length(b.0).total_cmp(&length(a.0)));

        let sign = if self.winding == Winding::Clockwise { -1.0 } else { 1.0 };
        for (side, twin) in diagonals.into_iter().filter_map(|(side, twin)| Some((side, twin?))) {
            let ends =
                [[side, twin], [twin, side]].map(|[own, other]| [links[own].before, links[other].after]);
            let stays_convex = |&[before, after]: &[usize; 2]| {
                let [a, b, c] = [before, after, links[after].after].map(start);
                let turn = sign * orient(a, b, c);
                turn > 0.0 || (turn == 0.0 && dot(minus(a, b), minus(c, b)) < 0.0)
            };
            if ends.iter().all(stays_convex) {
                for [before, after] in ends {
                    links[before].after = after;
                    links[after].before = before;
                }
                links[side].is_used = true;
                links[twin].is_used = true;
            }
        }

        let mut parts = Vec::new();
        for first in 0..links.len() {
            let mut corners = Vec::new();
            let mut side = first;
            while !links[side].is_used {
                links[side].is_used = true;
                corners.push(self.side(side)[0]);
                side = links[side].after;
            }
            if !corners.is_empty() {
                parts.push(ConvexPart { corners, region: self.region(first / 3) });
            }
        }
        parts
    }
}
