//! Ferries: which bridges become one, and their timetable.

use glam::Vec3;

use crate::{Bridge, BridgeKind, Stage};

/// Whether the bridge runs along an axis of the page, and is long enough for a trip but no tedious one.
pub(crate) fn fits(bridge: &Bridge) -> bool {
    bridge.kind == BridgeKind::Deck && bridge.is_axis_aligned() && (52.0..=170.0).contains(&bridge.length())
}

/// A level, rectangular platform that shuttles between two coasts by a fixed timetable. Lengths are world units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ferry {
    /// Its index in [`Stage::crossings`].
    pub bridge: usize,
    /// The middle of the platform's top when it lies at the bridge's `from`, and at its `to`.
    pub docks: [Vec3; 2],
    /// A level unit vector from the first dock to the second.
    pub heading: Vec3,
    /// The platform's size along `heading`.
    pub length: f32,
    /// Its size across `heading`.
    pub width: f32,
}

impl Ferry {
    /// How long it lies at each end.
    pub const DOCKED_SECONDS: f32 = 1.5;
    const LENGTH: f32 = 2.4;

    pub(crate) fn new(stage: &Stage, bridge: usize) -> Self {
        let data = stage.crossing(bridge);
        let [from, to] =
            [0, 1].map(|end| stage.to_world(data.end(end), stage.islands[data.islands[end]].height));
        let heading = (to - from).normalize();
        let half = heading * (Self::LENGTH / 2.0);
        let width = data.width / (2.0 * stage.ball_radius);
        Self { bridge, docks: [from + half, to - half], heading, length: Self::LENGTH, width }
    }

    /// How long a trip from one end to the other takes.
    pub fn trip_seconds(&self) -> f32 {
        0.5 + self.docks[0].distance(self.docks[1]) / 7.0
    }

    /// The end at which it lies, or last lay, at a time on the stage's clock; and the seconds since it arrived there.
    /// It arrives at the first at zero.
    pub fn last_dock(&self, seconds: f32) -> (usize, f32) {
        let leg = Self::DOCKED_SECONDS + self.trip_seconds();
        let phase = seconds.max(0.0) % (2.0 * leg);
        if phase < leg { (0, phase) } else { (1, phase - leg) }
    }

    /// The middle of the platform's top at a time on the stage's clock.
    pub fn center_at(&self, seconds: f32) -> Vec3 {
        let (end, since) = self.last_dock(seconds);
        let share = ((since - Self::DOCKED_SECONDS) / self.trip_seconds()).clamp(0.0, 1.0);
        self.docks[end] + (self.docks[1 - end] - self.docks[end]) * (share * share * (3.0 - 2.0 * share))
    }
}
