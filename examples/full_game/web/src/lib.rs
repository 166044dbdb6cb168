//! wwm's screen in a browser. The scripts in `page` own the sockets, the sound and the events, and drive a `Guest`.

#![cfg(target_family = "wasm")]
#![allow(unreachable_pub, reason = "JavaScript reaches them")]
#![allow(deprecated)]

mod glyphs;
mod guest;
mod input;
mod link;
mod page;
mod replay;
