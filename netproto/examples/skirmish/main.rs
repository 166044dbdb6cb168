//! A small turn-based fight with a browser client. Reload the page at any moment, or open it twice.
//!
//! `cargo run -p wwm-netproto --features relay --example skirmish [ADDRESS]`

mod host;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let address = std::env::args().nth(1).unwrap_or("127.0.0.1:8080".into());
    let mut host = host::Host::start(address.parse()?)?;
    println!("{}", host.url());
    loop {
        host.step();
    }
}
