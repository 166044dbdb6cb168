//! Beams: decks that are about as wide as the ball.

use crate::plane::Segment;
use crate::{Bridge, BridgeKind, Stage};

/// The widths of beams, in pixels: on the safe way of a normal stage, and everywhere else.
pub(crate) const GENTLE_WIDTH: f32 = 18.0;
pub(crate) const WIDTH: f32 = 12.0;
/// A shorter beam would be no test.
const LEAST_LENGTH: f32 = 20.0;

/// On a stage for the default ball.
pub(crate) fn is_beam(bridge: &Bridge) -> bool {
    bridge.is_beam(Stage::BALL_RADIUS)
}

pub(crate) fn fits(bridge: &Bridge) -> bool {
    bridge.kind == BridgeKind::Deck && bridge.length() >= LEAST_LENGTH
}

/// Whether a bridge crosses a rule of the page, or runs along it.
pub(crate) fn is_on_rule(bridge: &Bridge, rule: crate::plane::Bounds) -> bool {
    Segment { a: bridge.from, b: bridge.to }.bounds().grown(6.0).overlaps(rule)
}

impl Bridge {
    /// Whether it is a deck that is at most one and a half diameters wide.
    pub fn is_beam(&self, ball_radius: f32) -> bool {
        self.kind == BridgeKind::Deck && self.width <= 3.01 * ball_radius
    }
}
