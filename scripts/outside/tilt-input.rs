//! Steers a paddle with a phone that is held in landscape, and then put away.

use std::time::Duration;

use wwm_tilt_input::{Calibration, Health, Sample, ScreenAngle, Tilt, TiltOptions};

fn main() {
    let landscape = ScreenAngle::from_degrees(90.0).unwrap();
    let mut tilt = Tilt::new(TiltOptions::DEFAULT.with_range(15.0, 15.0));
    let mut paddle = 0.0;
    for frame in 0..300 {
        let now = Duration::from_millis(20 * frame);
        match frame {
            0..100 => tilt.push(now, Sample::orientation(0.0, -40.0).with_screen(landscape)),
            100..200 => tilt.push(now, Sample::orientation(20.0, -40.0).with_screen(landscape)),
            _ => {}
        }
        paddle += tilt.update(now).x * 0.02;
    }
    assert_eq!((tilt.calibration(), tilt.health(Duration::from_secs(6))), (Calibration::Done, Health::Stale));
    assert!((2.0..3.0).contains(&paddle), "{paddle}");
    println!("the paddle went {paddle:.2} to the right");
}
