#![doc = include_str!("../README.md")]

mod constrain;
mod convex;
mod curves;
mod ears;
mod error;
mod fill;
mod insert;
mod mesh;
mod options;
mod plane;
mod point;
mod refine;
mod regions;
mod repair;
mod shape;
mod simple;
mod slab;
mod sweep;
mod triangulation;
mod triangulator;
mod wrap;

pub use convex::ConvexPart;
pub use error::Error;
pub use glam;
pub use lyon_tessellation::path as lyon_path;
pub use options::{FillOptions, FillRule, Winding};
pub use point::Point;
pub use repair::Repair;
pub use shape::Shape;
pub use slab::Slab;
pub use triangulation::{Source, Triangulation};
pub use triangulator::{Triangulator, triangulate};
