//! Tests of the public interface.

mod allocation;
mod arcade;
mod contacts;
mod determinism;
mod feel;
mod ghosts;
mod input;
mod platforms;
mod props;
mod runner;
mod scene;
mod shoving;
mod solidity;
