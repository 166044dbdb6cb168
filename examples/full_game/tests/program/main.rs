//! Runs the `full_game` program as a user would. `cargo test` builds it beside this test.

mod browser;
mod commands;
mod guest;
mod program;
mod rooms;
mod site;
mod web;
#[cfg(target_os = "linux")]
mod window;
