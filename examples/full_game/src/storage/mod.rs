//! What the game keeps between runs.

mod files;
mod home;
mod host_store;
mod kept_pages;
mod scores;

pub(crate) use files::{read_at_most, unused_name, write_whole};
pub(crate) use home::Home;
pub(crate) use host_store::{HostStore, RankedRun};
pub(crate) use kept_pages::KeptPages;
pub(crate) use scores::{Played, Scores};
