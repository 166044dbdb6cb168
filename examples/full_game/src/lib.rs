//! The native program of wwm: command line, window, devices and storage around `wwm-game-screen`.
//!
//! It is a library only so that the `full_game` example can be one line long.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod allocator;
mod cli;
mod commands;
mod devices;
mod gpu;
mod interrupt;
mod pages;
mod pairing;
mod pictures;
mod services;
mod storage;
mod terminal;
mod trace;
mod window;

use std::process::ExitCode;

use clap::Parser;

/// Does what the process's command line says. Call it on the main thread, which windows need.
pub fn run() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    allocator::return_large_buffers();
    match commands::run(cli::Cli::parse()).and_then(|()| terminal::check_output()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
