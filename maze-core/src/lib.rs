#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]

pub mod builder;
#[cfg(feature = "capture")]
pub mod capture;
mod element;
mod error;
mod files;
mod folder;
mod geometry;
mod grid;
mod page;
mod plan;
mod plane;
mod random;
mod route;
pub mod rules;
mod setters;
mod shortcut;
mod source;
mod stage;
mod text;

pub use builder::{
    BuildOptions, Built, DropReason, Dropped, build, build_from_mask, build_from_polygons, build_stage,
};
pub use element::ferry::Ferry;
pub use element::lift::Lift;
pub use element::spring::Flight;
pub use element::tiles::Tile;
pub use element::{Element, ElementKind};
pub use error::Error;
pub use geometry::{DeckPart, ElementPart, Geometry, IslandPart, Mesh, ShadedMesh};
pub use page::{BoxKind, Page, PageBox};
pub use plan::draw_plan;
pub use route::{Navigator, Route, Surface, Waypoint};
pub use source::Source;
pub use stage::{
    AirItem, Bridge, BridgeKind, Difficulty, Island, Portal, Rail, Spot, Stage, StageFault, Strictness,
    TexturedStage,
};
pub use {glam, image};
