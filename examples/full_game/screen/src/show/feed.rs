//! Where a show's effects and motion come from.

use std::time::Duration;

use wwm_game_sim::{MazeProtocol, Reel, State, TICK_RATE};
use wwm_netproto::{Client, ClientOptions, Cue, Effect, Motion};

use super::camera::ease;

#[derive(Debug)]
pub(super) enum News {
    Snapshot(State),
    Effect { effect: Effect, is_stale: bool },
}

#[derive(Debug)]
pub(super) enum Feed {
    Live {
        client: Box<Client<MazeProtocol>>,
        shown_tick: f32,
    },
    Recorded {
        reel: Box<Reel>,
        seconds: f32,
    },
    /// Filled by a room's client, which outlives the show.
    Remote {
        heard: Vec<News>,
        seen: Motion,
    },
}

impl Feed {
    /// A client for a match in this process.
    pub(super) fn local() -> Self {
        let mut client = Box::new(Client::new([0; 16], ClientOptions::LOCAL));
        client.connect();
        Self::Live { client, shown_tick: 0.0 }
    }

    /// Collects what happened in the last `seconds`, and writes the motion to show.
    pub(super) fn advance(&mut self, now: Duration, seconds: f32, news: &mut Vec<News>, motion: &mut Motion) {
        match self {
            Self::Live { client, shown_tick } => {
                while let Some(cue) = client.poll(now) {
                    match cue {
                        Cue::Snapshot(view) => news.extend(view.game.map(News::Snapshot)),
                        Cue::Start(playing) => {
                            news.push(News::Effect {
                                effect: *playing.effect(),
                                is_stale: playing.is_skipped(),
                            });
                        }
                        _ => {}
                    }
                }
                if let Some(newest) = client.motion(now) {
                    motion.clone_from(newest);
                    even_out(motion, shown_tick, seconds);
                }
            }
            Self::Remote { heard, seen } => {
                news.append(heard);
                motion.clone_from(seen);
            }
            Self::Recorded { reel, seconds: position } => {
                *position += seconds;
                while let Some((_, effects)) = reel.poll(*position) {
                    news.extend(effects.into_iter().map(|effect| News::Effect { effect, is_stale: false }));
                }
                motion.clone_from(reel.motion(*position));
            }
        }
    }
}

/// Frames and ticks do not line up, so the newest tick is up to a tick early or late. Sliding the balls along
/// their velocity to an evenly running clock hides that, without the delay of a buffer.
fn even_out(motion: &mut Motion, shown_tick: &mut f32, seconds: f32) {
    let (newest, rate) = (motion.tick as f32, TICK_RATE as f32);
    *shown_tick += seconds * rate;
    *shown_tick =
        (*shown_tick + (newest - *shown_tick) * ease(4.0, seconds)).clamp(newest - 1.0, newest + 1.0);
    for body in &mut motion.bodies {
        for axis in [0, 2] {
            body.position[axis] += body.velocity[axis] * (*shown_tick - newest) / rate;
        }
    }
}
