//! What the game and its phones tell each other.

use serde::Serialize;
use wwm_maze_core::{BridgeKind, Stage};

/// A phone, for as long as the game runs: 0 for the first that joined, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PhoneId(pub u32);

/// What a player is holding.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Control {
    /// Right and forward, each from -1 to 1. For tilt, 1 is 20° sideways and 45° forward.
    pub stick: [f32; 2],
    /// Whether POWER is held. A thumb on the touch stick counts.
    pub power: bool,
    /// Whether the stick is the touch stick, which is round, rather than tilt.
    pub touch: bool,
}

/// A press in a menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Navigation {
    Up,
    Down,
    Left,
    Right,
    Confirm,
    Back,
}

impl Navigation {
    /// In the order of their numbers.
    pub(super) const ALL: [Self; 6] =
        [Self::Up, Self::Down, Self::Left, Self::Right, Self::Confirm, Self::Back];
}

/// News from the phones.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PhoneInput {
    /// A player has tapped Start.
    Joined(PhoneId),
    /// The phone has fallen silent or lost its connection. Its control rests.
    Lost(PhoneId),
    /// A lost phone is back.
    Back(PhoneId),
    /// A lost phone will not come back.
    Left(PhoneId),
    /// Calibration's progress, from 0 to 1. It starts again when the phone moves.
    Calibrating(PhoneId, f32),
    /// The phone is ready to play. One that steers by touch is ready at once.
    Calibrated(PhoneId),
    /// Calibration failed for 15 s. The phone has switched to touch, and can play.
    CalibrationTimedOut(PhoneId),
    /// JUMP was pressed.
    Jump(PhoneId),
    /// MENU was pressed.
    Menu(PhoneId),
    /// RETRY was pressed.
    Retry(PhoneId),
    /// A menu button was pressed, or Back in text entry.
    Navigate(PhoneId, Navigation),
    /// The text field changed.
    Text {
        phone: PhoneId,
        /// All of the field, without control characters.
        text: String,
        /// Whether the player pressed Done.
        done: bool,
    },
}

/// What a phone is for at the moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Arrows, OK and Back.
    #[default]
    Menu,
    /// Calibrates on entering. When that has ended, the phone shows the buttons of [`Mode::Play`].
    Calibrate,
    /// POWER, JUMP, MENU and the map. A phone that was never calibrated takes its present pose as level.
    Play,
    /// A text field. Showing this mode again changes nothing unless its prompt or kind differs.
    Text {
        /// What is asked for, in the game's language.
        prompt: String,
        /// What the field starts with.
        text: String,
        /// Whether to offer the keyboard for web addresses.
        is_address: bool,
    },
}

/// A stage from above, in its own pixels: x right, y down.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct StageMap {
    /// The outlines of the islands and of their holes.
    pub rings: Vec<Vec<[f32; 2]>>,
    /// Decks, lifts and ferries.
    pub bridges: Vec<MapBridge>,
    pub goal: [f32; 2],
}

impl StageMap {
    pub(crate) fn of(stage: &Stage) -> Self {
        let rings = stage.islands.iter().flat_map(|island| island.rings());
        let bridges =
            stage.crossings().filter(|bridge| bridge.kind != BridgeKind::Gap).map(|bridge| MapBridge {
                from: bridge.from.into(),
                to: bridge.to.into(),
                width: bridge.width,
                lift: bridge.kind != BridgeKind::Deck,
            });
        Self {
            rings: rings.map(|ring| ring.iter().map(|point| point.to_array()).collect()).collect(),
            bridges: bridges.collect(),
            goal: stage.goal.at.into(),
        }
    }
}

/// A bridge on a [`StageMap`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct MapBridge {
    pub from: [f32; 2],
    pub to: [f32; 2],
    /// In the stage's pixels, like its ends.
    pub width: f32,
    /// Whether it moves.
    pub lift: bool,
}

/// The figures that a phone shows in play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Hud {
    /// Where the ball is on the [`StageMap`], if it is in play.
    pub ball: Option<[f32; 2]>,
    /// Whole seconds left, if there is a clock.
    pub seconds: Option<u32>,
    pub score: u32,
    /// Spare balls, if they are counted.
    pub balls: Option<u32>,
    /// Whether the last seconds are running.
    pub is_urgent: bool,
    /// Whether RETRY would do anything.
    pub can_retry: bool,
}

/// Who a phone is in a race.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Player {
    /// Shown on a badge, unless empty.
    pub name: String,
    /// The colour of the badge and the ball, in sRGB.
    pub color: [u8; 3],
}
