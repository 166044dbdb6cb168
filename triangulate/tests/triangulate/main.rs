//! Tests of the public API.

mod cases;
mod features;
mod invariants;
mod properties;
mod solids;
