//! Tests that draw are ignored by default, because they need an adapter. They run under WebGL2's limits.

mod governor;
mod meshes;
mod pictures;
mod references;
mod resources;
mod studio;
