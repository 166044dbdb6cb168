//! A newcomer's eyes and fingers: what they see is late, and they have only the arrow keys.

use std::collections::VecDeque;

use glam::{Vec2, Vec3};

use super::{ACCELERATION_PER_RADIAN, DAMPING, Sight};
use crate::{KEY_TILT, TICK_RATE, key_tilt, seconds};

/// The range of the delay, in ticks: 200 to 400 ms.
const DELAYS: [u32; 2] = [TICK_RATE / 5, TICK_RATE * 2 / 5];
/// The delay that the player allows for, whatever the true one is.
const EXPECTED_DELAY: u32 = TICK_RATE * 3 / 10;
/// A key stays as it is for at least this many ticks.
const SHORTEST_PRESS: u32 = TICK_RATE * 2 / 15;
/// The share of their own steering that the player foresees.
const FORESIGHT: f32 = 0.3;

#[derive(Debug, Default)]
pub(super) struct Novice {
    /// What was there to see, oldest first, with the tilt that the player then gave.
    past: VecDeque<(Sight, Vec2)>,
    /// The direction of the keys that are held, and since when.
    keys: (Option<Vec2>, u32),
}

impl Novice {
    /// Where the player believes the ball to be: where they saw it, moved on by the keys that they have pressed since.
    /// Whatever else has happened to it comes as a surprise.
    pub(super) fn perceive(&mut self, now: Sight, player: usize) -> Sight {
        while self.past.front().is_some_and(|(old, _)| old.tick + 2 * DELAYS[1] < now.tick) {
            self.past.pop_front();
        }
        self.past.push_back((now, Vec2::ZERO));
        // The delay drifts from one end of its range to the other and back, every few seconds.
        let range = DELAYS[1] - DELAYS[0];
        let delay = DELAYS[0] + ((now.tick / 9 + 7 * player as u32) % (2 * range)).abs_diff(range);
        let seen = self.past.iter().rposition(|(old, _)| old.tick + delay <= now.tick).unwrap_or(0);
        let mut believed = self.past[seen].0;
        let remembered = self.past.iter().zip(self.past.iter().skip(1)).skip(seen);
        let stretch = EXPECTED_DELAY as f32 / delay as f32;
        for ((then, tilt), (next, _)) in remembered {
            let step = seconds(next.tick.saturating_sub(then.tick)) * stretch;
            let push = Vec3::new(tilt.x, 0.0, tilt.y) * (ACCELERATION_PER_RADIAN * FORESIGHT);
            believed.velocity += (push - believed.velocity.with_y(0.0) * DAMPING) * step;
            believed.floor += believed.velocity.with_y(0.0) * step;
        }
        // Nobody is unsure whether the ball is in the air.
        Sight {
            tick: now.tick,
            floor: believed.floor.with_y(now.floor.y),
            velocity: believed.velocity.with_y(now.velocity.y),
        }
    }

    /// The tilt of the keys that come nearest to `wanted`.
    pub(super) fn press(&mut self, wanted: Option<Vec2>, now: &Sight) -> Option<Vec2> {
        if now.tick >= self.keys.1 + SHORTEST_PRESS {
            let wanted = wanted.filter(|tilt| tilt.length() > 0.3 * KEY_TILT);
            // An axis counts from 22.5° off the other.
            let keys = wanted.map(|tilt| {
                Vec2::select(tilt.abs().cmpgt(Vec2::splat(0.383 * tilt.length())), tilt.signum(), Vec2::ZERO)
            });
            if keys != self.keys.0 {
                self.keys = (keys, now.tick);
            }
        }
        let tilt = self
            .keys
            .0
            .map(|keys| key_tilt(keys.normalize() * KEY_TILT, Vec2::new(now.velocity.x, now.velocity.z)));
        if let Some((_, given)) = self.past.back_mut() {
            *given = tilt.unwrap_or_default();
        }
        tilt
    }
}
