//! Holds the crate's shortcuts to the bits of what they stand in for.

mod direct;
mod game;
mod patches;

use proptest::test_runner::{Config, RngSeed};

fn seeded_cases(cases: u32) -> Config {
    let config = Config { rng_seed: RngSeed::Fixed(2013), failure_persistence: None, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_some() { config } else { Config { cases, ..config } }
}
