use std::sync::mpsc;
use std::time::Duration;

use proptest::prelude::*;
use wwm_physics::{FixedClock, Runner};

use crate::scene::seeded;

/// Only bounds a test that would otherwise hang.
const PATIENCE: Duration = Duration::from_secs(60);

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_number_of_steps_does_not_depend_on_the_frame_rate(
        frames in prop::collection::vec(0_u64..250_000, 1..200), rate in 1_u32..1000,
    ) {
        let mut clock = FixedClock::new(rate).unwrap();
        let steps: u32 = frames.iter().map(|&micros| clock.advance(Duration::from_micros(micros))).sum();
        prop_assert_eq!(u64::from(steps), frames.iter().sum::<u64>() * u64::from(rate) / 1_000_000);
        prop_assert_eq!(clock.advance(clock.until_next_step()), 1);
        prop_assert_eq!(clock.advance(Duration::MAX), 1);
    }
}

#[test]
fn the_runner_steps_unwatched_pauses_and_stops_when_dropped() {
    let (sender, stepped) = mpsc::channel();
    let count = move |view: &mut f32| {
        *view += 1.0;
        sender.send(*view).unwrap();
    };
    let runner = Runner::spawn(FixedClock::new(500).unwrap(), 0.0, count).unwrap();
    for expected in 1..=20 {
        assert_eq!(stepped.recv_timeout(PATIENCE), Ok(expected as f32));
    }
    let before = runner.latest();
    let between = runner.interpolated();
    let after = runner.latest();
    assert!((before - 1.0..=after).contains(&between));

    runner.set_paused(true);
    let fell_silent = (0..1000).any(|_| stepped.recv_timeout(Duration::from_millis(300)).is_err());
    assert!(fell_silent);
    runner.set_paused(false);
    assert!(stepped.recv_timeout(PATIENCE).is_ok());
    drop(runner);
    while stepped.try_recv().is_ok() {}
    assert_eq!(stepped.try_recv(), Err(mpsc::TryRecvError::Disconnected));
}
