//! The machine's own devices, besides its window. Any of them may be missing.

mod display;
mod gamepads;
#[cfg(target_os = "linux")]
mod mapping;
#[cfg_attr(target_os = "linux", path = "pads_evdev.rs")]
#[cfg_attr(not(target_os = "linux"), path = "pads_gilrs.rs")]
mod pads;
mod speaker;

pub(crate) use display::DisplayLock;
pub(crate) use gamepads::Gamepads;
pub(crate) use speaker::Speaker;
