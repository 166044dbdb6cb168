#![no_main]

// The module is private to the library, and needs nothing else of it.
#[allow(dead_code)]
#[path = "../../src/relay/frame.rs"]
mod frame;

libfuzzer_sys::fuzz_target!(|text: &str| frame::check(text));
