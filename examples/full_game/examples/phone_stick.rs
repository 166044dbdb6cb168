//! The relay and tilt-input with no game: from a QR code to a calibrated, smooth stick. Tap "Use tilt" on the phone.
//!
//! `cargo run --example phone_stick [ADDRESS]`

use std::time::{Duration, Instant};

use serde_json::Value;
use wwm_netproto::relay::{Join, PeerEvent, QrCode, Relay, RelayOptions, Role};
use wwm_tilt_input::{Health, Sample, ScreenAngle, Tilt};

fn sample(text: &str) -> Option<Sample> {
    let message: Value = serde_json::from_str(text).ok()?;
    let screen = ScreenAngle::from_degrees(message["screen_angle"].as_f64()?)?;
    Some(Sample::orientation(message["beta"].as_f64()?, message["gamma"].as_f64()?).with_screen(screen))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut options = RelayOptions::default();
    if let Some(address) = std::env::args().nth(1) {
        options.listen = address.parse()?;
    }
    let relay = Relay::start(options)?;
    let mut screen = relay.peer(Role::Screen, Join::New, || {})?;
    let (mut tilt, began) = (Tilt::default(), Instant::now());
    loop {
        let (event, now) = (screen.wait(Duration::from_millis(50)), began.elapsed());
        match event {
            Some(PeerEvent::Ready(seat)) => {
                let link = seat.link(&relay.urls()[0]);
                println!("{}{link}", QrCode::new(&link)?);
            }
            Some(PeerEvent::Present(_)) => tilt = Tilt::default(),
            Some(PeerEvent::Message(_, text)) => tilt.push(now, sample(&text).unwrap_or(Sample::NO_SENSOR)),
            _ => {}
        }
        if tilt.health(now) == Health::Live {
            let stick = tilt.update(now);
            println!("x {:+.2}  y {:+.2}  calibration: {:?}", stick.x, stick.y, tilt.calibration());
        }
    }
}
