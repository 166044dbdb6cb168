//! The fuzz targets. `scripts/fuzz` builds this for libFuzzer; an ordinary build runs one input again.

#![cfg_attr(fuzzing, no_main)]
#![cfg_attr(not(fuzzing), allow(dead_code, reason = "only libFuzzer needs seeds and mutations"))]

#[path = "../../netproto/tests/netproto/hostile/decoders.rs"]
mod decoders;
mod dice;
#[allow(dead_code, unreachable_pub, reason = "private to the library, and needs nothing else of it")]
#[path = "../../netproto/src/relay/frame.rs"]
mod frame;
#[cfg(fuzzing)]
mod libfuzzer;
mod recording;
mod stage;

use dice::Dice;

struct Target {
    /// Panics on a finding.
    run: fn(&[u8]),
    /// Valid inputs to begin with.
    seeds: fn() -> Vec<Vec<u8>>,
    /// Changes an input in a way that keeps its syntax, which changing bytes seldom does.
    mutate: fn(&[u8], &mut Dice) -> Option<Vec<u8>>,
}

impl Target {
    fn named(name: &str) -> Self {
        let plain = |run| Self { run, seeds: Vec::new, mutate: |_, _| None };
        match name {
            "stage" => Self { run: stage::run, seeds: stage::seeds, mutate: stage::mutate },
            "recording" => Self { run: recording::run, seeds: recording::seeds, mutate: recording::mutate },
            "packet" => plain(decoders::packet),
            "motion" => plain(decoders::motion),
            "stream" => plain(decoders::stream),
            "datagram" => plain(decoders::datagram),
            "relay_frame" => plain(|bytes| frame::check(&String::from_utf8_lossy(bytes))),
            _ => panic!("there is no target {name:?}; scripts/fuzz lists them"),
        }
    }
}

#[cfg(not(fuzzing))]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [target, file] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: fuzz TARGET FILE".into());
    };
    (Target::named(target).run)(&std::fs::read(file)?);
    Ok(())
}
