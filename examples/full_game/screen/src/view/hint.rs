//! What a player may be about to meet for the first time.

use glam::{Vec2, Vec3};
use wwm_maze_core::{BridgeKind, Difficulty, Stage};

use super::MatchView;

/// A hint comes this many diameters before its subject.
const NOTICE: f32 = 5.0;

/// A kind of element or crossing, by the name that its hint and the settings know it by.
pub(crate) type Novelty = &'static str;

impl MatchView {
    /// The nearest thing in front of the first seat's ball that is not `known`.
    pub(crate) fn novelty(&self, is_known: impl Fn(Novelty) -> bool) -> Option<Novelty> {
        let seat = self.seats.first()?;
        let ball = self.balls.get(seat.player)?.position;
        let stage = self.stage();
        let island = self.loaded.prepared.navigator().spot_at(ball)?.island;
        let ahead = seat.chase.heading() * 1.5;
        let (at, _) = stage.from_world(ball + Vec3::new(ahead.x, 0.0, ahead.y));
        let is_level = |other: usize| {
            (stage.islands[other].height - stage.islands[island].height).abs() < 3.0 * stage.ball_radius
        };
        let elements = stage.elements.iter().filter(|element| is_level(element.island));
        let near = elements
            .map(|element| (element.kind.name(), element.distance(at)))
            .chain(crossings(stage, island, at));
        let near =
            near.filter(|&(name, distance)| distance < NOTICE * 2.0 * stage.ball_radius && !is_known(name));
        near.min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(name, _)| name)
            .filter(|_| stage.difficulty != Difficulty::Classic)
    }
}

/// The unusual ways off an island, with their distance from a point.
fn crossings(stage: &Stage, island: usize, at: Vec2) -> impl Iterator<Item = (Novelty, f32)> {
    stage.crossings().filter_map(move |bridge| {
        let end = [bridge.from, bridge.to][bridge.islands.iter().position(|&own| own == island)?];
        let name = match bridge.kind {
            BridgeKind::Lift => "lift",
            BridgeKind::Ferry => "ferry",
            BridgeKind::Gap if stage.spring_over(bridge).is_none() => "gap",
            _ if bridge.is_beam(stage.ball_radius) => "beam",
            _ => return None,
        };
        Some((name, end.distance(at)))
    })
}
