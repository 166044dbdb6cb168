//! Runs the `full_game` program as a user would. `cargo test` builds it beside this test.

mod commands;
mod program;
mod rooms;
#[cfg(target_os = "linux")]
mod window;
