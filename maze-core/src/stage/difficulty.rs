use serde::{Deserialize, Serialize};

/// Which game a stage is made for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Difficulty {
    /// The game of 2013: decks and lifts, a rail on every coast, and five minutes. Its files have format 1.
    #[default]
    Classic,
    /// The page's buttons, fields and pictures are [elements](crate::Element). There are shortcuts, some open
    /// coasts and a clock of the stage's own. Its files have format 2.
    Normal,
    /// The same with few rails, and with beams and gaps on the only safe way.
    Hard,
}

impl Difficulty {
    /// Every difficulty, the easiest first.
    pub const ALL: &[Self] = &[Self::Classic, Self::Normal, Self::Hard];

    /// The word that stands for it in a stage's file.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::Normal => "normal",
            Self::Hard => "hard",
        }
    }
}
