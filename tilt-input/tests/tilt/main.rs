//! Tests through the public API.

mod any_input;
mod filters;
mod gravity;
#[cfg(feature = "serde")]
mod messages;
mod quirks;
mod steering;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run; `PROPTEST_CASES` asks for more.
fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

#[track_caller]
fn assert_near<const N: usize>(actual: [f64; N], expected: [f64; N], tolerance: f64) {
    let near = actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(near, "{actual:?} is not within {tolerance} of {expected:?}");
}
