//! Tests of `wwm-maze-core` through its public API.

mod building;
#[cfg(feature = "capture")]
mod capturing;
mod content;
mod elements;
mod folders;
#[cfg(feature = "capture")]
mod hard_pages;
mod invariants;
mod options;
mod own_land;
mod pages;
mod pictures;
#[cfg(all(feature = "capture", unix))]
mod processes;
mod samples;
#[cfg(feature = "capture")]
mod server;
mod sources;
mod stage_files;
