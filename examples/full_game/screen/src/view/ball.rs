//! How one player's ball looks, beyond where it is.

use glam::{Quat, Vec3};
use wwm_game_sim::{Obstacle, Phase, Player};
use wwm_netproto::Body;

use crate::scenery::{Ball, PLAYER_COLORS, TRAIL_POINTS};

/// How long the goal takes to draw a ball in, before it shoots up.
pub(crate) const DRAW_IN_SECONDS: f32 = 0.6;

/// Speed begins to show at the first of these, in diameters a second, and shows fully at the second.
const RUSH_SPEEDS: [f32; 2] = [6.0, 12.5];
/// How much wider the lens is at full speed.
const WIDENING: f32 = 0.14;
/// How far each point of the trail lags behind the one before, in seconds.
const TRAIL_LAG: f32 = 0.03;
/// Slower knocks than this neither squash the ball nor strike sparks.
const HARD_KNOCK: f32 = 3.5;

/// What a ball's look depends on in its stage.
pub(super) struct Surroundings {
    pub goal: Vec3,
    /// The height of the sea.
    pub sea: f32,
    pub forming_seconds: f32,
    pub reduced_motion: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BallView {
    pub position: Vec3,
    pub velocity: Vec3,
    rotation: Quat,
    power: f32,
    formed: f32,
    /// When it reached the goal, on the view's clock.
    pub finished_at: Option<f32>,
    /// Where and when it met the sea, until it is back above it.
    pub splash: Option<(Vec3, f32)>,
    /// How many small items it took in quick succession, and when the last.
    pub streak: (u32, f32),
    /// When it last took a large item.
    pub large_item_at: Option<f32>,
    /// Where and when it last struck sparks from a rail.
    pub sparks: Option<(Vec3, f32)>,
    rush: f32,
    trail: [Vec3; TRAIL_POINTS],
    squash: f32,
    /// What it has hit since the last update, and how fast.
    knock: Option<(Obstacle, f32)>,
}

impl BallView {
    pub(super) fn formed() -> Self {
        Self { formed: 1.0, ..Self::default() }
    }

    pub(super) fn restart(&mut self) {
        self.formed = 0.0;
        self.rush = 0.0;
    }

    pub(super) fn knock(&mut self, obstacle: Obstacle, speed: f32) {
        self.knock = (speed > HARD_KNOCK).then_some((obstacle, speed)).or(self.knock);
    }

    /// The factor by which its speed widens the field of view.
    pub(super) fn lens(&self) -> f32 {
        1.0 + WIDENING * self.rush
    }

    /// Returns whether the ball has just met the sea.
    pub(super) fn update(
        &mut self,
        player: &Player,
        body: &Body,
        (time, seconds): (f32, f32),
        &Surroundings { goal, sea, forming_seconds, reduced_motion }: &Surroundings,
    ) -> bool {
        let rebound = Vec3::from(body.velocity) - self.velocity;
        self.position = body.position.into();
        self.velocity = body.velocity.into();
        self.rotation = Quat::from_array(body.rotation).normalize();
        self.power += (f32::from(player.power || self.finished_at.is_some()) - self.power)
            * (1.0 - (-14.0 * seconds).exp());
        let is_leaving =
            player.phase() == Phase::Out || player.phase() == Phase::Lost && self.velocity == Vec3::ZERO;
        self.formed =
            (self.formed + if is_leaving { -seconds } else { seconds } / forming_seconds).clamp(0.0, 1.0);
        if let Some(since) = self.finished_at.map(|then| time - then) {
            let drawn_in = 1.0 - (1.0 - (since / DRAW_IN_SECONDS).min(1.0)).powi(2);
            let swirl = Quat::from_rotation_y(5.0 * drawn_in) * (self.position - goal) * (1.0 - drawn_in);
            let flight = (since - DRAW_IN_SECONDS).clamp(0.0, 3.0);
            self.position = goal + swirl + Vec3::Y * (0.5 * drawn_in + flight * (3.0 + 4.0 * flight));
            self.rotation = Quat::from_rotation_y(since * 12.0) * self.rotation;
            self.formed = self.formed.min(3.0 - flight);
        }
        if self.position.y > sea && player.phase() != Phase::Lost {
            self.splash = None;
        }
        let splashes = self.position.y < sea && self.splash.is_none();
        if splashes {
            self.splash = Some((self.position.with_y(sea), time));
        }
        self.show_speed(rebound, (time, seconds), reduced_motion);
        splashes
    }

    /// `rebound` is the change in velocity since the last update.
    fn show_speed(&mut self, rebound: Vec3, (time, seconds): (f32, f32), reduced_motion: bool) {
        let [slow, fast] = RUSH_SPEEDS;
        let is_shown = !reduced_motion && self.finished_at.is_none() && self.formed == 1.0;
        let speed = if is_shown { self.velocity.with_y(0.0).length() } else { 0.0 };
        let rush = ((speed - slow) / (fast - slow)).clamp(0.0, 1.0);
        self.rush += (rush - self.rush) * (1.0 - (-4.0 * seconds).exp());

        let pull = if self.formed < 1.0 { 1.0 } else { seconds / (seconds + TRAIL_LAG) };
        drag_trail(&mut self.trail, self.position, pull);

        self.squash *= (-13.0 * seconds).exp();
        match self.knock.take().filter(|_| is_shown) {
            Some((Obstacle::Floor, speed)) => self.squash = (speed * 0.016).min(0.28),
            Some((Obstacle::Rail, _)) => {
                self.sparks = Some((self.position - rebound.with_y(0.0).clamp_length_max(0.5), time));
            }
            _ => {}
        }
    }

    pub(super) fn look(&self, player: usize) -> Ball {
        Ball {
            position: self.position,
            rotation: self.rotation,
            color: PLAYER_COLORS[player % PLAYER_COLORS.len()],
            power: self.power,
            formed: if self.splash.is_some() { 0.0 } else { self.formed },
            rush: self.rush,
            trail: self.trail,
            squash: self.squash,
            ..Ball::default()
        }
    }
}

/// Moves each point this share of the way to the one before it, and the first toward the ball.
pub(super) fn drag_trail(trail: &mut [Vec3], ball: Vec3, pull: f32) {
    let mut ahead = ball;
    for point in trail {
        *point = point.lerp(ahead, pull);
        ahead = *point;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dash(reduced_motion: bool) -> BallView {
        let mut ball = BallView { velocity: Vec3::X * 16.0, ..BallView::formed() };
        for frame in 0..60 {
            ball.position += ball.velocity / 60.0;
            ball.knock([Obstacle::Rail, Obstacle::Floor][frame % 2], 12.0);
            ball.show_speed(Vec3::Z, (frame as f32 / 60.0, 1.0 / 60.0), reduced_motion);
        }
        ball
    }

    #[test]
    fn speed_shows_unless_motion_is_reduced() {
        let ball = dash(false);
        assert!(ball.lens() > 1.1 && ball.squash > 0.1 && ball.sparks.is_some());
        assert!((4.0..6.0).contains(&ball.position.distance(ball.trail[TRAIL_POINTS - 1])));
        let ball = dash(true);
        assert_eq!((ball.lens(), ball.rush, ball.squash, ball.sparks), (1.0, 0.0, 0.0, None));
    }
}
