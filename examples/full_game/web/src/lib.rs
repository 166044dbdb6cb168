//! wwm's screen in a browser. The scripts in `page` own the sockets, the sound and the events, and drive a `Guest`.

#![cfg(any(target_family = "wasm", test))]
#![allow(unreachable_pub, reason = "JavaScript reaches them")]

#[cfg(target_family = "wasm")]
mod answers;
#[cfg(target_family = "wasm")]
mod glyphs;
#[cfg(target_family = "wasm")]
mod guest;
#[cfg(target_family = "wasm")]
mod input;
#[cfg(target_family = "wasm")]
mod local_match;
#[cfg(target_family = "wasm")]
mod page;
#[cfg(target_family = "wasm")]
mod replay;
mod shell;
mod site;
#[cfg(target_family = "wasm")]
mod unpack;
