//! Which way the goal is.

use glam::{Vec2, Vec3, Vec3Swizzles};
use wwm_maze_core::{Spot, Surface};

use crate::LoadedStage;

/// How far along the route the guide looks. Aiming at the next corner instead sends a player to and fro in front
/// of every bridge.
const LOOK_AHEAD: f32 = 3.0;

/// The level direction in which the way to the goal leads from a ball; `None` over the sea.
pub(crate) fn way_to_goal(loaded: &LoadedStage, ball: Vec3) -> Option<Vec2> {
    let navigator = loaded.prepared.navigator();
    let stage = loaded.prepared.stage();
    let route = match navigator.surface_at(ball)? {
        Surface::Deck(bridge) | Surface::Lift(bridge) | Surface::Ferry(bridge) => {
            let bridge = stage.crossing(bridge);
            let inland = (bridge.to - bridge.from).normalize_or_zero() * 2.0 * stage.ball_radius;
            let ends = bridge.islands.into_iter().zip([bridge.from - inland, bridge.to + inland]);
            let routes = ends.filter_map(|(island, at)| navigator.route(Spot { island, at }, stage.goal));
            let onward = routes.min_by(|a, b| a.length().total_cmp(&b.length()))?;
            return (onward.waypoints.first()?.position - ball).xz().try_normalize();
        }
        _ => navigator.route(navigator.spot_at(ball)?, stage.goal)?,
    };
    let mut aim = ball.xz();
    let mut left = LOOK_AHEAD;
    for waypoint in &route.waypoints {
        let step = (waypoint.position.xz() - aim).clamp_length_max(left);
        aim += step;
        left = (left - step.length()).max(0.0);
    }
    (aim - ball.xz()).try_normalize()
}
