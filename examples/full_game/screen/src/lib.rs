//! What a player of wwm sees and hears: the flow from title to ranking, the interface and the scenery.
//!
//! A [`Screen`] touches no file, thread or socket. The program around it feeds it [`Event`]s, carries out its
//! [`Request`]s, and lets a [`Presenter`] draw it. Everything that it shows of a match is a [`Show`], which
//! follows from snapshots, effects and motion alone, so live play, replays and the title's demonstration are
//! the same code.

mod cover;
mod edition;
mod flow;
mod gpu;
mod input;
mod invitation;
mod level;
mod message;
mod painter;
mod phone;
mod presenter;
mod scenery;
mod settings;
mod show;
pub mod sound;
mod ui;
mod words;

pub use cover::Cover;
pub use edition::EDITION;
pub use flow::Screen;
pub use gpu::{Gpu, GraphicsError};
pub use input::{Action, Device, Steering};
pub use invitation::Invitation;
pub use level::Level;
pub use message::{
    Board, Catalog, DeviceNews, Entry, Event, PageChoice, PhoneNews, Progress, RecordingId, Request, RoomKind,
};
pub use painter::Painter;
pub use phone::phone_page;
pub use presenter::{Presenter, Shown};
pub use settings::{Settings, SettingsError};
pub use show::Show;
pub use ui::{FONT, Interface};
pub use words::language_for;
