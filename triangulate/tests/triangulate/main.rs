//! Tests of the public API.

mod cases;
mod features;
mod invariants;
mod methods;
mod properties;
mod solids;
