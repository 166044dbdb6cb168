//! Phones as controllers: pairing, tilt, buttons, and what each phone shows.
//!
//! [`Phones`] is all that the game needs. The page itself is in the package's `phone` folder.

mod error;
mod handset;
mod message;
mod page;
mod pairing;
mod phones;
#[cfg(test)]
mod tests;
mod types;

pub use error::PhoneError;
pub use page::site;
pub use pairing::{PhoneOptions, run_relay};
pub use phones::Phones;
pub use types::{Control, Hud, MapBridge, Mode, Navigation, PhoneEvent, PhoneId, Player, StageMap};
pub use wwm_tilt_input::Response;
