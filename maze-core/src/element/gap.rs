//! Gaps: water that the ball jumps.

use glam::Vec2;

use crate::{AirItem, Bridge, BridgeKind, Stage};

/// The longest level gap, in pixels.
const LONGEST: f32 = 36.0;
/// The land that the ball needs before and behind a gap: on the safe way, and on a shortcut.
pub(crate) const SAFE_RUN: f32 = 31.0;
pub(crate) const BOLD_RUN: f32 = 23.0;
/// The highest point of a jump, in pixels.
const JUMP_HEIGHT: f32 = 26.0;

/// Whether a ball can jump from `from` to `to` with `run` pixels of land on each side. `rise` is that of the far side.
pub(crate) fn fits(stage: &Stage, bridge: &Bridge, rise: f32, run: f32) -> bool {
    let longest = LONGEST - 0.4 * rise.min(0.0);
    let has_run = |end: usize| {
        let inland = bridge.heading() * [-1.0, 1.0][end];
        let island = &stage.islands[bridge.islands[end]];
        [-10.0, 10.0]
            .into_iter()
            .all(|aside| island.contains(bridge.end(end) + inland * run + inland.perp() * aside))
    };
    (-64.0..=6.0).contains(&rise)
        && bridge.length() <= longest
        && bridge.is_axis_aligned()
        && has_run(0)
        && has_run(1)
}

/// Items along the arc of a jump from the coast at `from`.
pub(crate) fn arc(stage: &Stage, bridge: &Bridge) -> impl Iterator<Item = AirItem> {
    let height = stage.islands[bridge.islands[0]].height;
    let take_off =
        bridge.from - bridge.heading() * if bridge.is_hurdle(stage.ball_radius) { 12.0 } else { 0.0 };
    let landing: Vec2 = bridge.to + bridge.heading() * 12.0;
    [0.22, 0.5, 0.78].into_iter().map(move |share: f32| {
        let lift = 4.0 * share * (1.0 - share) * JUMP_HEIGHT * 0.85;
        AirItem::new(take_off.lerp(landing, share).round(), (height + lift).round())
    })
}

impl Bridge {
    /// Whether it is a gap that is narrower than the ball. A ball would roll across, so its rails stay, to be jumped.
    pub fn is_hurdle(&self, ball_radius: f32) -> bool {
        self.kind == BridgeKind::Gap && self.length() < 1.99 * ball_radius
    }
}
