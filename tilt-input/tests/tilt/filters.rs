use std::time::Duration;

use wwm_tilt_input::{Ema, Filter, OneEuro};

use crate::assert_near;

/// The output 100 ms after a step from 0 to `size`.
fn step_response(mut filter: Filter, hertz: u32, size: f64) -> f64 {
    let elapsed = Duration::from_secs(1) / hertz;
    filter.filter(elapsed, 0.0);
    (0..hertz / 10).fold(0.0, |_, _| filter.filter(elapsed, size))
}

#[test]
fn an_ema_is_the_same_at_any_rate() {
    for hertz in [10, 50, 1000] {
        let reached = step_response(Filter::Ema(Ema::new(Duration::from_millis(100))), hertz, 1.0);
        assert_near([reached], [1.0 - (-1f64).exp()], 1e-9);
    }
}

#[test]
fn one_euro_follows_the_papers_formula() {
    let mut filter = OneEuro::new(1.0, 0.5);
    let elapsed = Duration::from_millis(100);
    assert_eq!(filter.filter(elapsed, 0.0), 0.0);
    // Speed 10 × 0.38587, so a cutoff of 2.92935 Hz.
    assert_near([filter.filter(elapsed, 1.0)], [0.64796], 1e-5);
}

#[test]
fn the_default_covers_nine_tenths_of_a_sudden_tilt_in_100_ms() {
    for (hertz, degrees) in [(20, 20.0), (60, 5.0), (60, 45.0), (120, 10.0)] {
        assert!(step_response(Filter::DEFAULT, hertz, degrees) >= 0.9 * degrees, "{degrees}° at {hertz} Hz");
    }
}

#[test]
fn a_bad_value_leaves_no_trace() {
    let elapsed = Duration::from_millis(16);
    let mut clean = Filter::DEFAULT;
    let mut soiled = Filter::DEFAULT;
    for value in [1.0, 4.0, 2.0] {
        assert_eq!(clean.filter(elapsed, value), soiled.filter(elapsed, value));
        soiled.filter(elapsed, f64::NAN);
        soiled.filter(elapsed, f64::INFINITY);
    }
}
