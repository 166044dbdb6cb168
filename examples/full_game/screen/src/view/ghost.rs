//! A recorded run that races beside the player, and how far ahead of it they are.

use wwm_game_sim::{RecordedMatch, ReplayPlayer, seconds};
use wwm_maze_core::Navigator;
use wwm_render::Color;

use crate::scenery::{Ball, TRAIL_POINTS};

/// How often the ghost's way is looked at for its arrivals, in seconds: once in each recorded frame.
const SAMPLE: f32 = 1.0 / 30.0;
const COLOR: Color = Color::hex(0xb48cff);
/// Seconds between the points of its trail, which is long so that it shows the line that the ghost took.
const TRAIL_LAG: f32 = 0.1;
/// No ball rolls this many diameters between two frames.
const MAX_LEAP: f32 = 6.0;

#[derive(Debug)]
pub(crate) struct Ghost {
    replay: ReplayPlayer,
    player: usize,
    /// Whose run it is; empty for the player's own.
    pub name: String,
    /// Its time to the goal, if it got there.
    pub seconds: Option<f32>,
    pub(super) ball: Option<Ball>,
    /// The time that it was last moved on to.
    time: f32,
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
        Some(Self { replay, player, name, seconds, ball: None, time: 0.0, arrivals, split: None })
    }

    /// Moves on to `time` after the start, when the player is on `island`.
    pub(super) fn advance(&mut self, time: f32, island: Option<usize>) {
        if let Some(arrival) = island.and_then(|island| self.arrivals[island].take()).filter(|&at| at > 0.0) {
            self.split = Some(time - arrival);
        }
        let position = seconds(self.replay.first_state().start) + time;
        let is_racing = time > 0.0 && position < self.replay.seconds();
        let earlier = self.ball.take();
        let Some(body) = self.replay.motion(position).bodies.get(self.player).filter(|_| is_racing) else {
            return;
        };
        let position = body.position.into();
        // After a fall it starts again elsewhere, and its trail must not cross the stage.
        let earlier = earlier.filter(|ball| ball.position.distance(position) < MAX_LEAP);
        let mut trail = earlier.map_or([position; TRAIL_POINTS], |ball| ball.trail);
        let seconds = (time - std::mem::replace(&mut self.time, time)).max(0.0);
        super::ball::drag_trail(&mut trail, position, seconds / (seconds + TRAIL_LAG));
        self.ball = Some(Ball {
            position,
            rotation: glam::Quat::from_array(body.rotation).normalize(),
            color: COLOR,
            power: 0.7 + 0.3 * (5.0 * time).sin(),
            is_ghost: true,
            rush: 0.8,
            trail,
            ..Ball::default()
        });
    }
}
