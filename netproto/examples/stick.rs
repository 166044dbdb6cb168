//! From a QR code to stick values: scan it, pass the certificate's warning, and tilt or drag.
//!
//! `cargo run -p wwm-netproto --features relay --example stick [ADDRESS]`

use std::error::Error;
use std::time::Duration;

use wwm_netproto::relay::{Join, PeerEvent, QrCode, Relay, RelayOptions, Role};

/// The part of the ready-made page's message that we use.
#[derive(serde::Deserialize)]
struct Controller {
    x: f32,
    y: f32,
    a: bool,
    b: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut options = RelayOptions::default();
    if let Some(address) = std::env::args().nth(1) {
        options.listen = address.parse()?;
    }
    let relay = Relay::start(options)?;
    let mut screen = relay.peer(Role::Screen, Join::New, || {})?;
    while let Some(event) = screen.wait(Duration::MAX) {
        match event {
            PeerEvent::Ready(seat) => {
                let link = seat.link(&relay.urls()[0]);
                println!("{}{link}\nor type the code {}", QrCode::new(&link)?, seat.code);
            }
            PeerEvent::Message(phone, text) => {
                if let Ok(Controller { x, y, a, b }) = serde_json::from_str(&text) {
                    println!("phone {:x}: x {x:+.2}  y {y:+.2}  A {a}  B {b}", phone.0);
                }
            }
            other => println!("{other:?}"),
        }
    }
    Ok(())
}
