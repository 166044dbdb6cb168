//! Tests that draw are ignored by default, because they need an adapter. They run under WebGL2's limits.

mod cameras;
mod churn;
mod culling;
#[cfg(feature = "gltf")]
mod gltf;
mod governor;
mod light;
mod meshes;
#[cfg(feature = "egui")]
mod overlay;
mod pictures;
mod references;
mod resources;
mod studio;
