//! The governor on simulated machines.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wwm_render::{Governor, Quality};

/// Runs a machine whose frame rate depends on the level and the time, and returns each change of level with its time.
fn run(governor: &mut Governor, seconds: f32, mut rate: impl FnMut(usize, f32) -> f32) -> Vec<(f32, usize)> {
    let (mut now, mut changes) = (0.0_f64, Vec::new());
    while now < seconds.into() {
        let before = governor.level();
        let frame = Duration::from_secs_f32(1.0 / rate(before, now as f32));
        now += frame.as_secs_f64();
        governor.record(frame);
        changes.extend((governor.level() != before).then_some((now as f32, governor.level())));
    }
    changes
}

fn levels(changes: &[(f32, usize)]) -> Vec<usize> {
    changes.iter().map(|&(_, level)| level).collect()
}

#[test]
fn each_rate_sheds_just_what_it_should_in_order() {
    for (rate, last) in
        [(60.0, 0), (46.0, 0), (44.0, 1), (41.0, 1), (39.0, 3), (33.0, 3), (27.0, 6), (2.0, 6)]
    {
        let changes = run(&mut Governor::new(), 60.0, |_, _| rate);
        assert_eq!(levels(&changes), (1..=last).collect::<Vec<_>>(), "at {rate} fps");
    }
    let full = Quality::FULL;
    let mut expected = vec![full, full.with_reflections(false)];
    expected.push(expected[1].with_scale(0.7));
    expected.push(expected[2].with_fxaa(false));
    expected.push(expected[3].with_glow(false));
    expected.push(expected[4].with_anisotropy(1).with_bicubic(false));
    expected.push(expected[5].with_scale(0.5));
    assert_eq!((0..=6).map(Quality::at_level).collect::<Vec<_>>(), expected);
}

#[test]
fn hitches_change_nothing() {
    let mut frame = 0;
    let changes = run(&mut Governor::new(), 120.0, |_, _| {
        frame += 1;
        if frame % 100 < 2 { 0.5 } else { 60.0 }
    });
    assert_eq!(changes, []);
}

#[test]
fn a_30_hz_display_gets_full_quality() {
    let mut told = Governor::new();
    told.set_display_rate(Some(30.0));
    assert_eq!(run(&mut told, 60.0, |_, _| 29.97), []);

    for rate in [29.97, 30.0, 30.2] {
        let changes = run(&mut Governor::new(), 300.0, |_, now| rate + (now * 977.0).sin());
        assert!(matches!(changes.last(), Some((..3.5, 0))), "{changes:?}");
    }
}

#[test]
fn a_60_hz_display_that_misses_every_other_refresh_is_not_taken_for_a_slow_one() {
    let mut governor = Governor::new();
    let changes = run(&mut governor, 60.0, |level, _| if level < 4 { 29.97 } else { 59.94 });
    assert!(changes.iter().all(|&(time, level)| time < 2.0 || level >= 3), "{changes:?}");
    assert_eq!(governor.level(), 4);
}

#[test]
fn quality_returns_when_the_load_goes() {
    let changes = run(&mut Governor::new(), 40.0, |_, now| if now < 10.0 { 15.0 } else { 60.0 });
    assert_eq!(levels(&changes), [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1, 0]);
}

#[test]
fn software_starts_low_and_never_gets_anisotropy() {
    let mut governor = Governor::for_device_type(wgpu::DeviceType::Cpu);
    assert_eq!(governor.quality(), Quality::LOWEST);
    run(&mut governor, 30.0, |_, _| 60.0);
    assert_eq!(governor.quality(), Quality::FULL.with_anisotropy(1));
    assert_eq!(Governor::for_device_type(wgpu::DeviceType::IntegratedGpu).quality(), Quality::FULL);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_steady_machine_makes_it_oscillate(first in 5.0_f32..70.0, gains in prop::array::uniform6(1.0_f32..2.2), vsync: bool) {
        let changes = run(&mut Governor::new(), 400.0, |level, _| {
            let rate = first * gains[..level].iter().product::<f32>();
            if vsync { 59.94 / (59.94 / rate).ceil() } else { rate.min(144.0) }
        });
        // After settling: at most two brief tries of a better level in six minutes.
        prop_assert!(changes.iter().filter(|(time, _)| *time > 40.0).count() <= 4, "{changes:?}");
    }
}
