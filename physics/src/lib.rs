#![doc = include_str!("../README.md")]

mod approach;
mod ball;
mod clock;
mod drive;
mod error;
mod ghosts;
mod material;
mod mesh;
mod pose;
#[cfg(not(target_family = "wasm"))]
mod runner;
mod setters;
mod world;

pub use ball::{BallId, BallOptions, BallState, Control};
pub use clock::FixedClock;
pub use error::Error;
pub use ghosts::{Crossing, Ghost, GhostEvent, GhostId, Ghosts, Sweep};
pub use material::Material;
pub use mesh::Mesh;
pub use pose::{Interpolate, Pose};
#[cfg(not(target_family = "wasm"))]
pub use runner::Runner;
pub use world::{Body, Contact, Hit, Snapshot, SurfaceId, World};
pub use {glam, parry3d};
