//! Tests of the public interface.

mod allocation;
mod determinism;
mod feel;
mod ghosts;
mod input;
mod runner;
mod scene;
mod solidity;
