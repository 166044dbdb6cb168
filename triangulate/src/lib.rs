//! Constrained Delaunay triangles from outlines with holes.
