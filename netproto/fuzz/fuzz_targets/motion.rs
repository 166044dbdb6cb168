#![no_main]

#[allow(dead_code)]
#[path = "../../tests/netproto/hostile/decoders.rs"]
mod decoders;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| decoders::motion(bytes));
