//! How one player's ball looks, beyond where it is.

use glam::{Quat, Vec3};
use wwm_game_sim::{Phase, Player};
use wwm_netproto::Body;

use crate::scenery::{Ball, PLAYER_COLORS};

/// How long the goal takes to draw a ball in, before it shoots up.
pub(crate) const DRAW_IN_SECONDS: f32 = 0.6;

/// What a ball's look depends on in its stage.
pub(super) struct Surroundings {
    pub goal: Vec3,
    /// The height of the sea.
    pub sea: f32,
    pub forming_seconds: f32,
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
}

impl BallView {
    pub(super) fn formed() -> Self {
        Self { formed: 1.0, ..Self::default() }
    }

    pub(super) fn restart(&mut self) {
        self.formed = 0.0;
    }

    /// Returns whether the ball has just met the sea.
    pub(super) fn update(
        &mut self,
        player: &Player,
        body: &Body,
        (time, seconds): (f32, f32),
        &Surroundings { goal, sea, forming_seconds }: &Surroundings,
    ) -> bool {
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
        splashes
    }

    pub(super) fn look(&self, player: usize) -> Ball {
        Ball {
            position: self.position,
            rotation: self.rotation,
            color: PLAYER_COLORS[player % PLAYER_COLORS.len()],
            power: self.power,
            formed: if self.splash.is_some() { 0.0 } else { self.formed },
            ..Ball::default()
        }
    }
}
