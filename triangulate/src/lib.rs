//! Constrained Delaunay triangles from outlines with holes.
//!
//! ```
//! let outline = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]];
//! let hole = [[1.0, 1.0], [2.0, 1.0], [2.0, 2.0], [1.0, 2.0]];
//! let mesh = wwm_triangulate::triangulate(&[outline, hole])?;
//! assert_eq!(mesh.triangles.len(), 8);
//! # Ok::<(), wwm_triangulate::Error>(())
//! ```

mod delaunay;
mod point;

pub use delaunay::{Error, Triangulation, triangulate};
pub use glam;
pub use point::Point;
