//! Hands libFuzzer the target that `FUZZ_TARGET` names.

use std::sync::LazyLock;

use crate::{Dice, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| Target::named(&variable("FUZZ_TARGET")));

fn variable(name: &str) -> String {
    std::env::var(name).expect("scripts/fuzz sets this variable")
}

fn write_seeds() {
    for (index, seed) in (TARGET.seeds)().iter().enumerate() {
        std::fs::write(format!("{}/seed-{index}", variable("FUZZ_INPUTS")), seed).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |bytes: &[u8]| (TARGET.run)(bytes));

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], length: usize, most: usize, seed: u32| {
    let mut dice = Dice(seed.into());
    let changed = (dice.below(4) > 0).then(|| (TARGET.mutate)(&bytes[..length], &mut dice)).flatten();
    match changed.filter(|changed| changed.len() <= most) {
        Some(changed) => {
            bytes[..changed.len()].copy_from_slice(&changed);
            changed.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(bytes, length, most),
    }
});
