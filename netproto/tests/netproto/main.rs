//! Tests through the public API. Those of a feature run when it is enabled.

mod action;
#[cfg(feature = "relay")]
mod browser;
mod effect;
mod generate;
mod hostile;
mod motion;
mod playback;
#[cfg(feature = "websocket")]
mod proxy;
mod reconnect;
#[cfg(feature = "relay")]
mod relay;
mod samples;
mod stream;
mod vectors;
#[cfg(feature = "websocket")]
mod websocket;
#[cfg(feature = "webtransport")]
mod webtransport;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use proptest::test_runner::{Config, RngSeed};
use wwm_netproto::{Effect, Protocol, Timing};

/// The state is every value so far, so any effect that is lost, repeated or out of order shows.
#[derive(Clone, PartialEq, prost::Message)]
struct History {
    #[prost(sint32, repeated, tag = "1")]
    values: Vec<i32>,
}

/// An effect's `place` is its duration in milliseconds, and its `subtype` has these bits.
struct Ledger;
const BLOCKS: i32 = 1;
const REPORTS: i32 = 2;

impl Protocol for Ledger {
    const VERSION: u32 = 3;
    type State = History;
    type Command = Effect;
    type Effect = Effect;
    type Object = History;
    type Input = Effect;
    type Feedback = Effect;

    fn timing(effect: &Effect) -> Timing {
        let duration = ms(effect.place.unsigned_abs().into());
        let timing = if effect.subtype & BLOCKS == 0 {
            Timing::alongside(duration)
        } else {
            Timing::blocking(duration)
        };
        if effect.subtype & REPORTS == 0 { timing } else { timing.reported() }
    }
}

fn value(value: i32) -> Effect {
    Effect::default().with_value(value)
}

const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// The same cases on every run; `PROPTEST_CASES` asks for more.
fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn package_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Compares a committed file with what generates it.
#[track_caller]
fn assert_current(path: &str, generated: &str) {
    if std::env::var_os("WWM_UPDATE").is_some() {
        std::fs::write(package_file(path), generated).unwrap();
    }
    let committed = std::fs::read_to_string(package_file(path)).unwrap().replace('\r', "");
    assert!(committed == generated, "{path} is out of date: run this test with WWM_UPDATE=1");
}

fn node(script: &str) -> Command {
    let mut command = Command::new("node");
    command.arg(package_file(script));
    command
}
