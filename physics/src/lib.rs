#![doc = include_str!("../README.md")]

mod approach;
mod ball;
mod clock;
mod drive;
mod error;
mod field;
mod ghosts;
mod groups;
mod material;
mod mesh;
mod path;
mod pose;
mod prop;
#[cfg(not(target_family = "wasm"))]
mod runner;
mod setters;
mod shape;
mod world;

pub use ball::{BallId, BallOptions, BallState, Control};
pub use clock::FixedClock;
pub use error::Error;
pub use field::{Field, FieldId};
pub use ghosts::{Crossing, Ghost, GhostEvent, GhostId, Ghosts, Sweep};
pub use groups::Groups;
pub use material::Material;
pub use mesh::Mesh;
pub use pose::{Interpolate, Pose};
pub use prop::{PropId, PropOptions, PropState};
#[cfg(not(target_family = "wasm"))]
pub use runner::Runner;
pub use shape::Shape;
pub use world::{Body, BodyHit, Contact, ContactEvent, ContactPhase, Hit, Snapshot, SurfaceId, World};
pub use {glam, parry3d};
