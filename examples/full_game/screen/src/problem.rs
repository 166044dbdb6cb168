//! Kinds of failure, so that the window can tell them in the player's language.

use wwm_maze_core::Error as PageFault;

use crate::PageError;

/// What went wrong, as far as it decides what a player can do about it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Problem {
    /// There is no such file, and it is no address.
    NotFound,
    /// The file is of a kind that cannot be played.
    NotAPage,
    /// The file is cut short or malformed.
    Damaged,
    /// The file or picture is beyond the limits.
    TooLarge,
    /// A later version of the game wrote the file.
    Newer,
    /// The page has nothing to make islands of.
    Blank,
    /// No browser was found, or it did not start.
    NoBrowser,
    /// The address did not answer with a page.
    Unreachable,
    /// The site cannot be captured, but a screenshot of it can be played.
    NotCapturable,
    /// A portal or a guest asked for a local address.
    NotPublic,
    /// The capture lacks a part of its page.
    Incomplete,
    /// No seed gave a stage that the autopilot finishes.
    Unwinnable,
    /// Scores, settings or a file cannot be written.
    CannotStore,
    /// Stored scores or settings were damaged, and have been set aside.
    StoreDamaged,
    /// A host has turned the player away.
    Refused,
    /// Anything else.
    #[default]
    Other,
}

impl Problem {
    /// The kind of an error of this crate, the simulation or the builder, or of one of its sources.
    pub fn of(error: &(dyn std::error::Error + 'static)) -> Self {
        use wwm_game_sim::Error as MatchFault;
        match (error.downcast_ref(), error.downcast_ref(), error.downcast_ref()) {
            (Some(fault), ..) | (_, Some(MatchFault::Stage(fault)), _) => Self::of_page(fault),
            (_, Some(MatchFault::NotARecording), _) => Self::NotAPage,
            (_, Some(MatchFault::NewerRecording(_)), _) => Self::Newer,
            (_, Some(MatchFault::RecordingTooLarge | MatchFault::TextureTooLarge), _) => Self::TooLarge,
            (_, Some(MatchFault::DamagedRecording(_)), _) => Self::Damaged,
            (.., Some(PageError::Unwinnable(_))) => Self::Unwinnable,
            _ => error.source().map_or(Self::Other, Self::of),
        }
    }

    fn of_page(fault: &PageFault) -> Self {
        use PageFault::*;
        match fault.root_cause() {
            Io(_) | NotAnAddress(_) | EmptyFolder | MissingStage { .. } => Self::NotFound,
            NotAPicture | UnknownFile | Unsupported { .. } => Self::NotAPage,
            DamagedPicture(_) | Json { .. } | Unplayable(_) => Self::Damaged,
            PictureSize { .. } | TooLarge { .. } | TooManyStages | TooManyPages { .. } => Self::TooLarge,
            NewerFormat { .. } => Self::Newer,
            BlankPage | NoLand => Self::Blank,
            _ => Self::Other,
        }
    }

    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::NotFound => "problem-not-found",
            Self::NotAPage => "problem-not-a-page",
            Self::Damaged => "problem-damaged",
            Self::TooLarge => "problem-too-large",
            Self::Newer => "problem-newer",
            Self::Blank => "problem-blank",
            Self::NoBrowser => "no-browser",
            Self::Unreachable => "problem-unreachable",
            Self::NotCapturable => "problem-not-capturable",
            Self::NotPublic => "problem-not-public",
            Self::Incomplete => "problem-incomplete",
            Self::Unwinnable => "problem-unwinnable",
            Self::CannotStore => "problem-cannot-store",
            Self::StoreDamaged => "problem-store-damaged",
            Self::Refused => "problem-refused",
            Self::Other => "problem-other",
        }
    }
}
