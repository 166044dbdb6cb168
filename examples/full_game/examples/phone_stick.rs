//! The relay and tilt-input with no game: from a QR code to a calibrated, smooth stick. Tap "Use tilt" on the phone.
//!
//! `cargo run --example phone_stick [ADDRESS]`

use std::time::{Duration, Instant};

use wwm_netproto::relay::{Join, PeerEvent, QrCode, Relay, RelayOptions, Role};
use wwm_tilt_input::{Health, Tilt};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut options = RelayOptions::default();
    if let Some(address) = std::env::args().nth(1) {
        options.listen = address.parse()?;
    }
    let relay = Relay::start(options)?;
    let mut screen = relay.peer(Role::Screen, Join::New, || {})?;
    let mut tilt = Tilt::default();
    let start = Instant::now();
    loop {
        match screen.wait(Duration::from_millis(50)) {
            Some(PeerEvent::Ready(seat)) => {
                let link = seat.link(&relay.urls()[0]);
                println!("{}{link}", QrCode::new(&link)?);
            }
            Some(PeerEvent::Present(_)) => tilt = Tilt::default(),
            Some(PeerEvent::Message(_, text)) => match serde_json::from_str(&text) {
                Ok(message) => tilt.receive(start.elapsed(), message),
                Err(error) => eprintln!("the phone sent something else than a sample: {error}"),
            },
            _ => {}
        }
        let stick = tilt.update(start.elapsed());
        if tilt.health(start.elapsed()) == Health::Live {
            println!("x {:+.2}  y {:+.2}  calibration: {:?}", stick.x, stick.y, tilt.calibration());
        }
    }
}
