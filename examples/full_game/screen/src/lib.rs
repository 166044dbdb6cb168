//! What a player of wwm sees and hears: the flow from title to ranking, the interface and the scenery.
//!
//! A [`Screen`] touches no file, thread or socket. The program around it feeds it [`Event`]s, carries out its
//! [`Request`]s, and lets a [`Painter`] draw it. Everything that it shows of a match is a [`Show`], which
//! follows from snapshots, effects and motion alone, so live play, replays and the title's demonstration are
//! the same code.

mod flow;
mod input;
mod level;
mod message;
mod painter;
mod phone_words;
pub mod scenery;
mod settings;
mod show;
pub mod sound;
mod ui;
mod words;

pub use flow::Screen;
pub use input::{Action, Device, Steering};
pub use level::Level;
pub use message::{
    Board, Catalog, Cover, DeviceNews, Entry, Event, PageChoice, Pairing, PhoneStatus, PhoneView, Progress,
    RecordingId, Request,
};
pub use painter::Painter;
pub use phone_words::PHONE_WORDS;
pub use settings::{Settings, SettingsError};
pub use show::Show;
pub use ui::Interface;
pub use words::language_for;
