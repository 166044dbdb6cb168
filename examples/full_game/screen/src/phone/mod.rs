//! Phones as controllers: their tilt and buttons, and what each shows. The page is in the package's `phone` folder.

mod connection;
mod message;
mod page;
mod phones;
#[cfg(test)]
mod tests;
mod types;

#[cfg(test)]
pub(crate) use message::VERSION;
pub use page::phone_page;
pub(crate) use phones::Phones;
pub(crate) use types::{Control, Hud, MapBridge, Mode, Navigation, PhoneId, PhoneInput, Player, StageMap};
