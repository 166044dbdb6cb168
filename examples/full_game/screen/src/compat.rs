//! The names of release 0.1, which keep working. Nothing in the workspace uses them.

#![allow(deprecated, missing_docs, reason = "each note names what to use")]

use wwm_game_sim::{Error, RecordedMatch, StageTransfer};
use wwm_render::{Quality, Stats};

use crate::{Capabilities, Event, GraphicsError, LoadedStage, MatchView, Painter, Screen, Thumbnail};
// The variants of an enum cannot be imported through a type alias.
#[deprecated(note = "use `DeviceEvent`")]
pub use crate::DeviceEvent as DeviceNews;
#[deprecated(note = "use `PhoneEvent`")]
pub use crate::PhoneEvent as PhoneNews;

#[deprecated(note = "use `Thumbnail`")]
pub type Cover = Thumbnail;
#[deprecated(note = "use `LoadedStage`")]
pub type Level = LoadedStage;
#[deprecated(note = "use `MatchView`")]
pub type Show = MatchView;
#[deprecated(note = "use `BUILD_ID`")]
pub const EDITION: &str = crate::BUILD_ID;

impl LoadedStage {
    #[deprecated(note = "use `from_files`")]
    pub fn of_take(take: &RecordedMatch) -> Result<Self, Error> {
        Self::from_files(&take.stage, &take.texture)
    }

    #[deprecated(note = "use `from_files`")]
    pub fn of_parcel(parcel: &StageTransfer) -> Result<Self, Error> {
        Self::from_files(&parcel.stage, &parcel.texture)
    }
}

impl Painter {
    #[deprecated(note = "use `draw_match`")]
    pub fn draw_show(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: (&wgpu::TextureView, [u32; 2]),
        show: Option<&MatchView>,
        quality: Quality,
    ) -> Result<Stats, GraphicsError> {
        self.draw_match(encoder, target, show, quality)
    }
}

impl Screen {
    #[deprecated(note = "use `with_capabilities`")]
    pub fn for_guest(self) -> Self {
        self.with_capabilities(Capabilities { run_matches: false, ..Capabilities::HOSTED })
    }
}

/// Turns an event's deprecated forms into their successors.
pub(crate) fn upgrade(event: Event) -> Event {
    match event {
        Event::Level { level, count } => Event::Stage(level, count),
        Event::Take(stage, recorded) => Event::Replay(stage, recorded),
        Event::Catalog(mut catalog) => {
            catalog.thumbnails.append(&mut catalog.covers);
            Event::Catalog(catalog)
        }
        other => other,
    }
}
