//! How far each ball has come: the places in a race, and the way that the first seat has rolled.

use glam::Vec3;
use wwm_game_sim::{Mode, Phase};

use super::MatchView;

/// The seconds between two routes. One ball's is planned at a time, since each takes about a millisecond.
const INTERVAL: f32 = 0.06;
/// The distance between the points of the way rolled, and how many it keeps.
const PATH_STEP: f32 = 0.7;
const MAX_PATH: usize = 20_000;

#[derive(Debug, Default)]
pub(crate) struct Progress {
    /// For each player, the length of their shortest way to the goal.
    remaining: Vec<f32>,
    measured: (usize, f32),
    pub path: Vec<Vec3>,
}

impl MatchView {
    pub(super) fn measure_progress(&mut self) {
        let Progress { remaining, measured, path } = &mut self.progress;
        let state = self.session.last_state();
        if let Some(seat) = self.seats.first()
            && let Some((ball, player)) = self.balls.get(seat.player).zip(state.players.get(seat.player))
            && player.phase() == Phase::Rolling
            && path.len() < MAX_PATH
            && path.last().is_none_or(|last| last.distance(ball.position) > PATH_STEP)
        {
            path.push(ball.position);
        }
        if state.mode() != Mode::Race || self.balls.is_empty() || self.time < measured.1 + INTERVAL {
            return;
        }
        remaining.resize(self.balls.len(), f32::MAX);
        *measured = ((measured.0 + 1) % self.balls.len(), self.time);
        let navigator = self.loaded.prepared.navigator();
        let spot = navigator.spot_at(self.balls[measured.0].position);
        if let Some(route) =
            spot.and_then(|spot| navigator.bold_route(spot, self.loaded.prepared.stage().goal))
        {
            remaining[measured.0] = route.length();
        }
    }

    /// The players' indices, the leader first.
    pub(crate) fn positions(&self) -> Vec<usize> {
        let players = &self.state().players;
        let mut order = self.state().standings();
        let remaining = |&index: &usize| match players[index].phase() {
            _ if self.ended_at.is_some() => 0.0,
            Phase::Finished => 0.0,
            Phase::Out => f32::INFINITY,
            _ => self.progress.remaining.get(index).copied().unwrap_or(f32::MAX),
        };
        order.sort_by(|a, b| remaining(a).total_cmp(&remaining(b)));
        order
    }
}
