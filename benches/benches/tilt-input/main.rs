//! wwm-tilt-input: the default filter's lag beside an EMA of equal jitter, and the time for a sample.

use std::f64::consts::TAU;
use std::hint::black_box;
use std::time::Duration;

use criterion::Criterion;
use wwm_tilt_input::{Ema, Filter, Gravity, Sample, ScreenAngle, Tilt, TiltOptions};

const RATE: u32 = 60;
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / RATE as u64);

/// Seeded Gaussian noise, by Box and Muller.
fn noise(deviation: f64) -> impl Iterator<Item = f64> {
    let mut state = 7u64;
    let mut uniform = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((state >> 11) + 1) as f64 / (1u64 << 53) as f64
    };
    std::iter::repeat_with(move || deviation * (-2.0 * uniform().ln()).sqrt() * (TAU * uniform()).cos())
}

/// The output for each frame of `signal`, after two seconds at its first value.
fn respond(mut filter: Filter, deviation: f64, frames: u32, signal: impl Fn(f64) -> f64) -> Vec<f64> {
    let times = (0..2 * RATE).map(|_| 0).chain(1..=frames).map(|frame| f64::from(frame) / f64::from(RATE));
    let outputs = times.zip(noise(deviation)).map(|(time, noise)| filter.filter(FRAME, signal(time) + noise));
    outputs.collect::<Vec<_>>().split_off(2 * RATE as usize)
}

/// Degrees, root mean square, at rest.
fn jitter(filter: Filter, deviation: f64) -> f64 {
    let outputs = respond(filter, deviation, 600 * RATE, |_| 0.0);
    (outputs.iter().map(|output| output * output).sum::<f64>() / outputs.len() as f64).sqrt()
}

/// Milliseconds: the shift that best fits the output to steering of ±20° every two seconds.
fn lag(filter: Filter, deviation: f64) -> u32 {
    let steering = |time: f64| 20.0 * (TAU * time / 2.0).sin();
    let outputs = respond(filter, deviation, 60 * RATE, steering);
    let misfit = |shift: u32| -> f64 {
        let earlier = |frame: u32| steering(f64::from(frame) / f64::from(RATE) - f64::from(shift) / 1000.0);
        (1..).zip(&outputs).map(|(frame, output)| (output - earlier(frame)).powi(2)).sum()
    };
    (0..500).min_by(|&a, &b| misfit(a).total_cmp(&misfit(b))).unwrap()
}

/// Milliseconds until a sudden tilt has reached 90%.
fn rise(filter: Filter, deviation: f64, degrees: f64) -> usize {
    let outputs = respond(filter, deviation, 5 * RATE, |time| if time > 0.0 { degrees } else { 0.0 });
    (outputs.iter().position(|&output| output >= 0.9 * degrees).unwrap() + 1) * 1000 / RATE as usize
}

fn ema_with_jitter(wanted: f64, deviation: f64) -> Filter {
    let ema = |seconds| Filter::Ema(Ema::new(Duration::from_secs_f64(seconds)));
    let (mut short, mut long) = (0.001, 2.0);
    for _ in 0..20 {
        let middle = (short + long) / 2.0;
        *(if jitter(ema(middle), deviation) > wanted { &mut short } else { &mut long }) = middle;
    }
    ema(short)
}

fn main() {
    for deviation in [0.05, 0.2, 0.5] {
        let ema = ema_with_jitter(jitter(Filter::DEFAULT, deviation), deviation);
        for (name, filter) in [("ours", Filter::DEFAULT), ("ema", ema)] {
            let (jitter, lag) = (jitter(filter, deviation), lag(filter, deviation));
            let rises = [5.0, 20.0, 45.0].map(|degrees| rise(filter, deviation, degrees));
            println!(
                "noise {deviation}°, {name:4}: jitter {jitter:.3}°, lag {lag} ms, 90% of 5°, 20°, 45° in {rises:?} ms"
            );
        }
    }

    let quick = Criterion::default()
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2));
    let mut criterion = quick.configure_from_args();
    let mut group = criterion.benchmark_group("sample to stick");
    for (name, filter) in
        [("ours", Filter::DEFAULT), ("ema", Filter::Ema(Ema::new(Duration::from_millis(130))))]
    {
        let (mut tilt, mut now) = (Tilt::new(TiltOptions::DEFAULT.with_filter(filter)), Duration::ZERO);
        tilt.set_neutral(Gravity::FACE_UP, ScreenAngle::Deg0);
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                now += FRAME;
                tilt.push(now, black_box(Sample::orientation(12.0, -7.0)));
                tilt.update(now)
            });
        });
    }
    group.finish();
    criterion.final_summary();
}
