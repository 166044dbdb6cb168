#![doc = include_str!("../README.md")]
#![allow(deprecated)]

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
