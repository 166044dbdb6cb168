//! The seconds on a stage's clock: about twice what a careful player needs.

use super::Leg;
use crate::{ElementKind, Ferry, Stage, Surface};

// Fitted to the game's careful pilot on real pages.
const SECONDS_A_PIXEL: f32 = 0.0078;
const SECONDS_A_RIGHT_ANGLE: f32 = 0.65;
const SECONDS_A_PIXEL_OF_ICE: f32 = 0.005;
const SECONDS_A_LIFT: f32 = 2.4;

pub(super) fn time_limit(stage: &Stage, legs: &[Leg]) -> u32 {
    let mut seconds = 2.0;
    for (index, Leg { line, over }) in legs.iter().enumerate() {
        let turn = legs.get(index + 1).map_or(0.0, |next| line.direction().distance(next.line.direction()));
        seconds += line.length() * SECONDS_A_PIXEL + turn / std::f32::consts::SQRT_2 * SECONDS_A_RIGHT_ANGLE;
        seconds += match *over {
            Surface::Lift(_) => SECONDS_A_LIFT,
            // On average the ball waits for half of a round trip.
            Surface::Ferry(bridge) => 2.0 * Ferry::new(stage, bridge).trip_seconds() + Ferry::DOCKED_SECONDS,
            Surface::Island(island) => {
                let ice = stage.elements.iter().filter(|e| e.island == island && e.kind == ElementKind::Ice);
                let is_on_ice = |step: &u8| {
                    let point = line.a.lerp(line.b, (f32::from(*step) + 0.5) / 4.0);
                    ice.clone().any(|sheet| sheet.area().contains(point))
                };
                (0..4).filter(is_on_ice).count() as f32 / 4.0 * line.length() * SECONDS_A_PIXEL_OF_ICE
            }
            _ => 0.0,
        };
    }
    let step = if seconds < 15.0 { 1 } else { 5 };
    ((2.0 * seconds / step as f32).round() as u32 * step).clamp(8, 3600)
}
