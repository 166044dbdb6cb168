#![doc = include_str!("../README.md")]
#![cfg_attr(
    target_family = "wasm",
    allow(clippy::arc_with_non_send_sync, reason = "wgpu's types are Send and Sync everywhere else")
)]

mod burst;
mod camera;
mod chase;
mod color;
mod context;
mod culling;
mod environment;
mod error;
mod filter;
mod frame;
mod geometry;
mod glow;
#[cfg(feature = "gltf")]
mod gltf;
mod governor;
mod gpu;
mod instances;
mod items;
mod material;
mod merge;
mod mesh;
mod offscreen;
mod onscreen;
#[cfg(feature = "egui")]
mod overlay;

mod painter;
mod parts;
mod post;
mod program;
mod quality;
mod reflection;
mod renderer;
mod scene;
mod setters;
mod shaders;
mod shadow;
mod slots;
mod solids;
mod stats;
mod texture;
mod timer;
mod uniforms;
mod vector;
mod wire;

#[cfg(feature = "egui")]
pub use egui;
pub use {bytemuck, glam, wgpu};

#[cfg(feature = "gltf")]
pub use self::gltf::{Gltf, GltfError, GltfImage, GltfPart};
pub use burst::Burst;
pub use camera::{Camera, Ray};
pub use chase::{ChaseCamera, ChaseOptions};
pub use color::Color;
pub use environment::{Environment, Fog, Sea, SkyGradient};
pub use error::Error;
pub use frame::{Ball, BallFinish, Frame, Placement, View};
pub use glow::{Glow, GlowBlend, GlowOptions};
pub use governor::Governor;
pub use items::{Item, ItemId, ItemSet, ItemStyle};
pub use material::{Blend, Material};
pub use merge::{Batch, Merged, Merger, PartId};
pub use mesh::{Mesh, Vertex};
pub use offscreen::Offscreen;
pub use onscreen::Onscreen;
#[cfg(feature = "egui")]
pub use overlay::EguiOverlay;
pub use parts::PartPose;
pub use quality::Quality;
pub use renderer::{Renderer, RendererOptions, ScenePass};
pub use scene::{ItemSetId, MaterialId, ModelId, Scene, TextureId};
pub use stats::{GpuTimings, Stats};
pub use texture::TextureUpload;
