use glam::{Vec2, Vec3};
use wwm_physics::Control;

use crate::{ClientMessage, Command, Role, RoomRequest};

/// The greatest tilt, in radians: a phone's, held fully forward.
pub const MAX_TILT: f32 = 45_f32.to_radians();
/// The tilt of a key or a stick, in radians.
pub const KEY_TILT: f32 = 25_f32.to_radians();

/// The sideways speed, in diameters a second, against which the tilt is as great as the push itself.
const FULL_DRIFT: f32 = 4.0;
const TILT_STEP: f32 = 0.25_f32.to_radians();

/// The tilt for keys or a stick that ask for `tilt`, and a ball that moves at `velocity`. Keys cannot lean a little
/// against a sideways drift, as a hand on a phone does, so that is done for them, within their own range.
pub fn key_tilt(tilt: Vec2, velocity: Vec2) -> Vec2 {
    let Some(wanted) = tilt.try_normalize() else { return tilt };
    let drift = velocity.reject_from_normalized(wanted);
    (tilt - drift * (tilt.length() / FULL_DRIFT)).clamp_length_max(KEY_TILT)
}

impl Command {
    /// Steers `player` at once: with POWER and a tilt in radians toward the world's x and z, or without either.
    pub fn steer(player: usize, tilt: Option<Vec2>) -> Self {
        let steps = (tilt.unwrap_or_default().clamp_length_max(MAX_TILT) / TILT_STEP).round().as_ivec2();
        Self {
            player: player as u32,
            tilt_x: steps.x,
            tilt_z: steps.y,
            power: tilt.is_some(),
            ..Self::default()
        }
    }

    /// Also jumps, or does not.
    #[must_use]
    pub fn with_jump(self, jump: bool) -> Self {
        Self { jump, ..self }
    }

    /// Also gives up the match, or does not.
    #[must_use]
    pub fn with_retire(self, retire: bool) -> Self {
        Self { retire, ..self }
    }

    /// The tilt that acts on the ball, in radians toward the world's x and z. No command can exceed [`MAX_TILT`].
    pub fn tilt(&self) -> Vec2 {
        let asked = Vec2::new(self.tilt_x as f32, self.tilt_z as f32) * TILT_STEP;
        if self.power { asked.clamp_length_max(MAX_TILT) } else { Vec2::ZERO }
    }

    /// Whether sending this after `earlier` would change anything.
    pub fn differs_from(&self, earlier: &Self) -> bool {
        self.jump
            || self.retire
            || (self.tilt_x, self.tilt_z, self.power) != (earlier.tilt_x, earlier.tilt_z, earlier.power)
    }

    pub(crate) fn control(&self) -> Control {
        let tilt = self.tilt();
        Control::DEFAULT.with_tilt(Vec3::new(tilt.x, 0.0, tilt.y)).with_brake(f32::from(!self.power))
    }
}

impl RoomRequest {
    /// Asks for this role in the next race.
    pub fn role(role: Role) -> Self {
        Self::Stance(role.into())
    }
}

impl From<RoomRequest> for ClientMessage {
    fn from(request: RoomRequest) -> Self {
        Self { wish: Some(request) }
    }
}
