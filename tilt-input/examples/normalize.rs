//! Reads one JSON sample a line, and prints its gravity in screen coordinates.
//!
//! ```text
//! $ echo '{"beta": 90, "gamma": 0, "screen_angle": 90}' | cargo run -p wwm-tilt-input --example normalize
//! ```
//!
//! A line may have `"motion": [x, y, z]` in place of the angles, and a `"user_agent"` to choose quirks by.
//! An unusable line gives `{"gravity": null}`, so that output and input stay in step.

use std::io::{self, BufRead, ErrorKind, Write};

use serde_json::{Value, json};
use wwm_tilt_input::{Quirks, Sample, ScreenAngle};

fn gravity(line: &Value) -> Option<[f64; 3]> {
    let sample = match (line["beta"].as_f64(), line["gamma"].as_f64()) {
        (Some(beta), Some(gamma)) => Sample::orientation(beta, gamma),
        _ => Sample::motion(serde_json::from_value(line["motion"].clone()).ok()?),
    };
    let screen = match &line["screen_angle"] {
        Value::Null => ScreenAngle::Deg0,
        angle => ScreenAngle::from_degrees(angle.as_f64()?)?,
    };
    let quirks = Quirks::from_user_agent(line["user_agent"].as_str().unwrap_or_default());
    Some(sample.with_screen(screen).gravity(quirks)?.to_array())
}

fn main() -> io::Result<()> {
    let mut out = io::stdout().lock();
    for (index, line) in io::stdin().lock().split(b'\n').enumerate() {
        let line = line?;
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if text.is_empty() {
            continue;
        }
        let sample = serde_json::from_slice(text).unwrap_or_else(|error| {
            eprintln!("input line {} is not JSON: {error}", index + 1);
            Value::Null
        });
        match writeln!(out, "{}", json!({ "gravity": gravity(&sample) })) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => break,
            result => result?,
        }
    }
    Ok(())
}
