use std::time::Duration;

use proptest::prelude::*;
use wwm_tilt_input::{
    Calibration, Ema, Filter, OneEuro, Quirks, Response, Sample, ScreenAngle, Tilt, TiltOptions,
};

use crate::seeded;

fn number() -> impl Strategy<Value = f64> {
    prop_oneof![4 => -400.0..400.0, 1 => prop::num::f64::ANY, 1 => Just(f64::NAN), 1 => Just(f64::MAX)]
}

fn sample() -> impl Strategy<Value = Sample> {
    let reading = prop_oneof![
        (number(), number()).prop_map(|(beta, gamma)| Sample::orientation(beta, gamma)),
        [number(), number(), number()].prop_map(Sample::motion),
        Just(Sample::HEARTBEAT),
        Just(Sample::NO_SENSOR),
    ];
    (reading, number())
        .prop_map(|(sample, angle)| sample.with_screen(ScreenAngle::from_degrees(angle).unwrap_or_default()))
}

fn options() -> impl Strategy<Value = TiltOptions> {
    let filter = prop_oneof![
        Just(Filter::None),
        (0..3u64).prop_map(|seconds| Filter::Ema(Ema::new(Duration::from_secs(seconds)))),
        (number(), number()).prop_map(|(cutoff, beta)| Filter::OneEuro(OneEuro::new(cutoff, beta))),
    ];
    (filter, prop::array::uniform5(number().prop_map(|n| n as f32))).prop_map(|(filter, [a, b, c, d, e])| {
        let response = Response::DEFAULT.with_sensitivity(a).with_dead_zone(b).with_exponent(c);
        TiltOptions::DEFAULT.with_filter(filter).with_response(response).with_range(d, e)
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn gravity_is_a_unit_vector_or_absent(sample in sample(), agent in "(Android|Nexus 10|iPad| OS |Firefox/|[0-9]|.){0,9}") {
        if let Some(gravity) = sample.gravity(Quirks::from_user_agent(&agent)) {
            prop_assert!((gravity.to_array().iter().map(|part| part * part).sum::<f64>() - 1.0).abs() < 1e-12);
        }
    }

    #[test]
    fn the_stick_stays_in_range_whatever_the_samples_options_and_clock(
        options in options(),
        steps in prop::collection::vec((sample(), -200..900i64, prop::bool::weighted(0.2)), 1..60),
    ) {
        let mut tilt = Tilt::new(options);
        let mut clock = 0u64;
        for (sample, elapsed, recenter) in steps {
            clock = clock.saturating_add_signed(elapsed);
            let now = Duration::from_millis(clock);
            tilt.push(now, sample);
            let stick = tilt.update(now);
            prop_assert!(stick.x.abs() <= 1.0 && stick.y.abs() <= 1.0, "{stick:?}");
            if let Calibration::Running(progress) = tilt.calibration() {
                prop_assert!((0.0..=1.0).contains(&progress));
            }
            if recenter {
                tilt.recenter(now);
            }
        }
        prop_assert_eq!(tilt.update(Duration::MAX).length(), 0.0);
    }
}
