//! Smooths any signal with the 1€ filter: reads lines of `seconds,value`, and prints each smoothed value.
//!
//! ```text
//! $ printf '0,1\n0.1,5\n' | cargo run -p wwm-tilt-input --example smooth -- MIN_CUTOFF BETA
//! ```

use std::error::Error;
use std::io::Write;
use std::time::Duration;

use wwm_tilt_input::OneEuro;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Result<Vec<f64>, _> = std::env::args().skip(1).map(|text| text.parse()).collect();
    let Ok(&[min_cutoff, beta]) = arguments.as_deref() else {
        return Err("usage: smooth MIN_CUTOFF BETA".into());
    };
    let mut filter = OneEuro::new(min_cutoff, beta);
    let mut last = Duration::ZERO;
    for (index, line) in std::io::stdin().lines().enumerate() {
        let line = line?;
        if line.trim().is_empty() {
            continue;
        }
        let (time, value) =
            parse(&line).ok_or_else(|| format!("line {} is not `seconds,value`", index + 1))?;
        writeln!(std::io::stdout(), "{}", filter.filter(time.saturating_sub(last), value))?;
        last = time;
    }
    Ok(())
}

fn parse(line: &str) -> Option<(Duration, f64)> {
    let (seconds, value) = line.trim_start_matches('\u{feff}').split_once(',')?;
    Some((Duration::try_from_secs_f64(seconds.trim().parse().ok()?).ok()?, value.trim().parse().ok()?))
}
