//! Stage elements: the parts of a stage that move or act on a ball.
//!
//! Each kind has one file here, which chooses where it goes and makes its shape. What it does and how it looks
//! is up to the game.

pub(crate) mod beam;
pub(crate) mod boost;
pub(crate) mod bumper;
pub(crate) mod ferry;
pub(crate) mod gap;
pub(crate) mod ice;
pub(crate) mod letters;
pub(crate) mod lift;
pub(crate) mod machine;
pub(crate) mod placer;
pub(crate) mod rough;
pub(crate) mod spring;
pub(crate) mod tiles;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Spot;
use crate::plane::{Bounds, Footprint};
use crate::stage::json;

/// What an [`Element`] is, and what on a page it is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ElementKind {
    /// A round pad that throws the ball to its target, or without one straight up: a button.
    Spring,
    /// A round post that kicks the ball away: an icon or a button.
    Bumper,
    /// A strip that speeds the ball up along its direction: a text field or a menu bar.
    Boost,
    /// A slippery floor: a photograph.
    Ice,
    /// A floor that moves along its direction: a video, a frame or an advert.
    Conveyor,
    /// An area in which a wind blows along its direction: the same.
    Fan,
    /// A bar that turns about its middle, clockwise on the page unless its direction points left: the same.
    Sweeper,
    /// A floor that grips and slows: code or a quotation.
    Rough,
    /// A floor of [`Tile`](crate::Tile)s that drop away behind the ball: a table or a grid of cards.
    Tiles,
    /// Solid letters, with the outlines in its rings, or without those a plain block: a word of a headline.
    Letters,
}

impl ElementKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Spring,
        Self::Bumper,
        Self::Boost,
        Self::Ice,
        Self::Conveyor,
        Self::Fan,
        Self::Sweeper,
        Self::Rough,
        Self::Tiles,
        Self::Letters,
    ];

    /// The word that stands for it in a stage's file.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Spring => "spring",
            Self::Bumper => "bumper",
            Self::Boost => "boost",
            Self::Ice => "ice",
            Self::Conveyor => "conveyor",
            Self::Fan => "fan",
            Self::Sweeper => "sweeper",
            Self::Rough => "rough",
            Self::Tiles => "tiles",
            Self::Letters => "letters",
        }
    }

    /// Whether it is a disc, whose diameter is the x of its size. The others are rectangles.
    pub const fn is_round(self) -> bool {
        matches!(self, Self::Spring | Self::Bumper | Self::Sweeper)
    }

    pub(crate) const fn is_solid(self) -> bool {
        matches!(self, Self::Bumper | Self::Letters)
    }

    /// Whether it is cut out of its island's top.
    pub(crate) const fn replaces_floor(self) -> bool {
        matches!(self, Self::Ice | Self::Rough | Self::Conveyor | Self::Tiles)
    }
}

/// Something on an island that acts on a ball. Lengths are in the stage's pixels.
///
/// Ice, rough ground, conveyors and tiles lie wholly within their island, and do not touch one another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Element {
    /// What it is.
    pub kind: ElementKind,
    /// The island's index.
    pub island: usize,
    /// Its middle.
    #[serde(with = "json")]
    pub at: Vec2,
    /// Its extent along x and y. Default 12 × 12.
    #[serde(with = "json", default = "default_size")]
    pub size: Vec2,
    /// The unit vector along which it pushes or turns. Default: up the page.
    #[serde(with = "json", default = "default_direction")]
    pub direction: Vec2,
    /// Where a spring throws the ball.
    #[serde(default)]
    pub target: Option<Spot>,
    /// The outlines of letters, and of the holes in them.
    #[serde(with = "json", default)]
    pub rings: Vec<Vec<Vec2>>,
}

fn default_size() -> Vec2 {
    Vec2::splat(12.0)
}

fn default_direction() -> Vec2 {
    Vec2::NEG_Y
}

impl Element {
    /// An element of this size around `spot`.
    pub fn new(kind: ElementKind, Spot { island, at }: Spot, size: Vec2) -> Self {
        Self { kind, island, at, size, direction: default_direction(), target: None, rings: Vec::new() }
    }

    /// Sets [`direction`](Self::direction).
    #[must_use]
    pub fn with_direction(self, direction: Vec2) -> Self {
        Self { direction, ..self }
    }

    /// Sets [`target`](Self::target).
    #[must_use]
    pub fn with_target(self, target: Spot) -> Self {
        Self { target: Some(target), ..self }
    }

    /// The element's island and middle.
    pub fn spot(&self) -> Spot {
        Spot { island: self.island, at: self.at }
    }

    /// How far `point` is from the element, seen from above; zero on it.
    pub fn distance(&self, point: Vec2) -> f32 {
        self.footprint().distance(point).max(0.0)
    }

    pub(crate) fn covering(kind: ElementKind, island: usize, area: Bounds) -> Self {
        Self::new(kind, Spot { island, at: area.centre() }, area.size())
    }

    pub(crate) fn area(&self) -> Bounds {
        Bounds::around(self.at, self.size)
    }

    pub(crate) fn footprint(&self) -> Footprint {
        if self.kind.is_round() {
            Footprint { core: Bounds::of(&[self.at]), radius: self.size.x / 2.0 }
        } else {
            Footprint { core: self.area(), radius: 0.0 }
        }
    }

    /// What a careful ball keeps clear of as it does of a rail, on a stage for the default ball.
    pub(crate) fn obstacle(&self) -> Option<Footprint> {
        match self.kind {
            ElementKind::Letters => Some(self.footprint()),
            ElementKind::Bumper | ElementKind::Sweeper => Some(self.footprint().grown(2.0)),
            // These act on the ball's centre, so its rim may reach over them.
            ElementKind::Spring => Some(self.footprint().grown(-2.0)),
            ElementKind::Boost => Some(Footprint {
                core: Bounds::around(self.at, (self.size - 4.0).max(Vec2::ZERO)),
                radius: 0.0,
            }),
            _ => None,
        }
    }

    pub(crate) fn points_mut(&mut self) -> impl Iterator<Item = &mut Vec2> {
        let target = self.target.iter_mut().map(|target| &mut target.at);
        self.rings.iter_mut().flatten().chain(target).chain([&mut self.at])
    }
}
