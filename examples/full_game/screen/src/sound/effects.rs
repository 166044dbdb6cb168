//! The notes of each sound.

use wwm_game_sim::{Obstacle, TILE_GONE};
use wwm_maze_core::ElementKind;
use wwm_maze_core::rules::Medal;

use super::Sound;
use super::voice::Timbre::{Bell, Mallet, Noise, Reed, Sine};
use super::voice::{Note, Timbre, key};

/// C major's pentatonic scale, so that any run of items fits the music.
const PENTATONIC: [i32; 5] = [0, 2, 4, 7, 9];

/// Keys one after another, `gap` seconds apart.
fn run(timbre: Timbre, keys: &[i32], gap: f32, length: f32, gain: f32) -> Vec<Note> {
    let note = |(index, &number): (usize, &i32)| {
        Note::new(timbre, key(number), length, gain).after(index as f32 * gap)
    };
    keys.iter().enumerate().map(note).collect()
}

pub(super) fn notes(sound: Sound) -> Vec<Note> {
    match sound {
        Sound::Move => run(Mallet, &[79], 0.0, 0.12, 0.22),
        Sound::Confirm => run(Mallet, &[76, 84], 0.06, 0.3, 0.3),
        Sound::Back => run(Mallet, &[76, 67], 0.06, 0.25, 0.28),
        Sound::Tally => run(Bell, &[91], 0.0, 0.09, 0.14),
        Sound::Element(kind) => element(kind),
        Sound::Ferry => [55, 62].map(|number| Note::new(Reed, key(number), 0.9, 0.11).swelling(0.08)).into(),
        Sound::Medal(medal) => {
            let count = match medal {
                Medal::Bronze => 2,
                Medal::Silver => 4,
                Medal::Gold => 6,
            };
            run(Bell, &[79, 84, 88, 91, 96, 100][..count], 0.11, 1.4, 0.24)
        }
        Sound::Lead(is_ahead) => {
            let (hertz, glide) = if is_ahead { (520.0, 2.0) } else { (1040.0, 0.5) };
            [1.0, 1.012]
                .map(|detune| Note::new(Sine, hertz * detune, 0.6, 0.11).swelling(0.15).gliding(glide))
                .into()
        }
        Sound::Jump => vec![Note::new(Reed, 240.0, 0.3, 0.26).gliding(5.0)],
        Sound::Knock(obstacle, speed) => knock(obstacle, (speed / 14.0).clamp(0.08, 1.0)),
        Sound::SmallItem(streak) => {
            let step = streak.min(9) as usize;
            run(Bell, &[72 + 12 * (step / 5) as i32 + PENTATONIC[step % 5]], 0.0, 0.45, 0.26)
        }
        Sound::LargeItem => run(Bell, &[72, 76, 79, 84, 88, 91], 0.055, 1.0, 0.24),
        Sound::ExtraBall => run(Reed, &[76, 79, 88, 84, 86, 91], 0.11, 0.4, 0.2),
        Sound::Lift(is_up) => {
            let (hertz, glide) = if is_up { (98.0, 1.5) } else { (160.0, 0.67) };
            let arrival = run(Bell, &[88, 84], 0.16, 0.9, 0.14)
                .into_iter()
                .zip([1.9, 2.06])
                .map(|(note, at)| note.after(at));
            arrival.chain([Note::new(Reed, hertz, 1.6, 0.16).swelling(0.9).gliding(glide)]).collect()
        }
        Sound::Fall => vec![Note::new(Sine, 1100.0, 1.1, 0.24).swelling(0.15).gliding(0.22)],
        Sound::Splash => {
            let bubble = |n: u8| {
                Note::new(Sine, 380.0 + 130.0 * f32::from(n % 3), 0.14, 0.14)
                    .gliding(2.6)
                    .after(0.12 + 0.07 * f32::from(n))
            };
            (0..5)
                .map(bubble)
                .chain([Note::new(Noise, 3800.0, 1.1, 0.7).swelling(0.02).gliding(0.12)])
                .collect()
        }
        Sound::Form => run(Sine, &[60, 67, 72, 76, 79, 84, 88, 91], 0.075, 0.5, 0.13),
        Sound::Portal => run(Bell, &[72, 74, 78, 80, 84, 86], 0.05, 0.9, 0.16),
        Sound::Countdown => run(Reed, &[72], 0.0, 0.5, 0.28),
        Sound::Go => run(Reed, &[72, 79, 84], 0.0, 1.1, 0.17),
        Sound::Warning => run(Reed, &[81, 77, 81, 77, 81, 77], 0.13, 0.25, 0.24),
        Sound::TimeUp => run(Reed, &[67, 66, 65, 52], 0.2, 0.8, 0.28),
        Sound::GameOver => run(Mallet, &[72, 67, 63, 60, 55, 48], 0.22, 1.3, 0.34),
        Sound::Goal => {
            let chord =
                run(Reed, &[60, 72, 76, 79, 84], 0.0, 2.6, 0.11).into_iter().map(|note| note.after(0.6));
            let shells =
                [(1.3, -0.6), (1.7, 0.5), (2.0, -0.2), (2.5, 0.7), (2.8, -0.5), (3.3, 0.1)].into_iter();
            let shells =
                shells.map(|(at, pan)| Note::new(Noise, 1500.0, 0.9, 0.5).gliding(0.1).after(at).panned(pan));
            run(Reed, &[67, 72, 76, 79, 76], 0.12, 0.3, 0.24).into_iter().chain(chord).chain(shells).collect()
        }
    }
}

fn element(kind: ElementKind) -> Vec<Note> {
    let hiss = |hertz, length, gain| Note::new(Noise, hertz, length, gain);
    // Even clicks of noise, as of gravel or of a ratchet.
    let rattle = |hertz, count: u8, gap: f32| {
        (0..count).map(move |n| hiss(hertz, 0.05, 0.4).after(f32::from(n) * gap))
    };
    match kind {
        ElementKind::Spring => {
            let bounce = |n: u8| {
                Note::new(Sine, 170.0 + 70.0 * f32::from(n), 0.22, 0.34 / f32::from(n + 1)).gliding(3.2)
            };
            (0..4).map(|n| bounce(n).after(0.09 * f32::from(n))).collect()
        }
        ElementKind::Bumper => {
            vec![Note::new(Bell, key(84), 0.5, 0.3), Note::new(Mallet, key(60), 0.16, 0.45).gliding(0.6)]
        }
        ElementKind::Boost => {
            vec![
                Note::new(Reed, 180.0, 0.6, 0.2).swelling(0.05).gliding(6.0),
                hiss(900.0, 0.6, 0.45).swelling(0.08).gliding(7.0),
            ]
        }
        ElementKind::Ice => run(Bell, &[100, 96, 103], 0.05, 0.7, 0.08)
            .into_iter()
            .chain([hiss(7000.0, 0.6, 0.12).swelling(0.1)])
            .collect(),
        ElementKind::Conveyor => {
            rattle(700.0, 6, 0.09).chain([Note::new(Reed, key(36), 0.7, 0.14).swelling(0.1)]).collect()
        }
        ElementKind::Fan => vec![hiss(500.0, 1.3, 0.7).swelling(0.3).gliding(2.2)],
        ElementKind::Sweeper => {
            vec![Note::new(Mallet, key(45), 0.25, 0.6).gliding(0.5), hiss(2200.0, 0.1, 0.5)]
        }
        ElementKind::Tiles => {
            let drop = Note::new(Sine, 420.0, 0.35, 0.08).gliding(0.3).after(TILE_GONE.start);
            vec![
                Note::new(Mallet, key(91), 0.06, 0.22),
                Note::new(Mallet, key(88), 0.06, 0.16).after(0.05),
                drop,
            ]
        }
        ElementKind::Letters => run(Mallet, &[64, 71], 0.0, 0.3, 0.2),
        _ => rattle(1800.0, 7, 0.037).collect(),
    }
}

/// Harder knocks are louder and brighter.
fn knock(obstacle: Obstacle, strength: f32) -> Vec<Note> {
    let body = match obstacle {
        Obstacle::Rail => Note::new(Bell, 330.0, 0.22, 0.45 * strength),
        Obstacle::Ball => Note::new(Mallet, 1250.0, 0.08, 0.6 * strength),
        _ => Note::new(Sine, 150.0, 0.18, 0.7 * strength).gliding(0.4),
    };
    vec![body, Note::new(Noise, 900.0 + 3000.0 * strength, 0.05, 0.5 * strength)]
}
