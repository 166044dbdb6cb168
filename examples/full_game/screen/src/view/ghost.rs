//! A recorded run that races beside the player, and how far ahead of it they are.

use wwm_game_sim::{RecordedMatch, ReplayPlayer, seconds};
use wwm_maze_core::Navigator;

use crate::scenery::Ball;

/// How often the ghost's way is looked at for its arrivals, in seconds: once in each recorded frame.
const SAMPLE: f32 = 1.0 / 30.0;

#[derive(Debug)]
pub(crate) struct Ghost {
    replay: ReplayPlayer,
    player: usize,
    /// Whose run it is; empty for the player's own.
    pub name: String,
    /// Its time to the goal, if it got there.
    pub seconds: Option<f32>,
    pub(super) ball: Option<Ball>,
    /// For each island, when the ghost first came there. It is taken when the player does.
    arrivals: Vec<Option<f32>>,
    /// The player's lag on the last island that both have been on, in seconds.
    pub split: Option<f32>,
}

impl Ghost {
    /// The winner of a recorded match on a stage with this many `islands`.
    pub(super) fn new(
        recorded: &RecordedMatch,
        name: String,
        navigator: &Navigator,
        islands: usize,
    ) -> Option<Self> {
        let last = recorded.last.as_ref()?;
        let player = *last.standings().first()?;
        let mut scout = ReplayPlayer::new(recorded).ok()?;
        let start = seconds(scout.first_state().start);
        let mut arrivals = vec![None; islands];
        for step in 0..((scout.seconds() - start) / SAMPLE) as u32 {
            let time = step as f32 * SAMPLE;
            if let Some(spot) =
                navigator.spot_at(scout.motion(start + time).bodies.get(player)?.position.into())
            {
                arrivals[spot.island].get_or_insert(time);
            }
        }
        let replay = ReplayPlayer::new(recorded).ok()?;
        let seconds = last.players[player].goal_time.map(seconds);
        Some(Self { replay, player, name, seconds, ball: None, arrivals, split: None })
    }

    /// Moves on to `time` after the start, when the player is on `island`.
    pub(super) fn advance(&mut self, time: f32, island: Option<usize>) {
        if let Some(arrival) = island.and_then(|island| self.arrivals[island].take()).filter(|&at| at > 0.0) {
            self.split = Some(time - arrival);
        }
        let position = seconds(self.replay.first_state().start) + time;
        let is_racing = time > 0.0 && position < self.replay.seconds();
        self.ball =
            self.replay.motion(position).bodies.get(self.player).filter(|_| is_racing).map(|body| Ball {
                position: body.position.into(),
                rotation: glam::Quat::from_array(body.rotation).normalize(),
                is_ghost: true,
                ..Ball::default()
            });
    }
}
