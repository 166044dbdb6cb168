//! The big words: GOAL, TIME IS UP and their like.

use egui::{Rect, vec2};

use super::pen::Pen;
use crate::Screen;
use crate::theme::{BLUE, GREEN, PINK, RED, TEAL, VIOLET, YELLOW, heavy, spring};
use crate::view::Sign;

const SIZE: f32 = 104.0;
const FADE_SECONDS: f32 = 0.2;

/// Draws a sign that appeared `age` seconds ago. Its letters spring up one after another.
pub(super) fn draw_sign(pen: &Pen, pane: Rect, sign: Sign, age: f32, screen: &Screen) {
    let (key, colours, seconds, size): (_, &[_], _, _) = match sign {
        Sign::Count(_) => ("sign-go", &[BLUE], 0.9, 1.3),
        Sign::Go => ("sign-go", &[GREEN], 0.9, 1.0),
        Sign::Hurry(_) => ("sign-hurry", &[RED], 1.6, 0.6),
        Sign::Fell => ("sign-fell", &[BLUE], 1.2, 0.7),
        Sign::ExtraBall => ("sign-extra-ball", &[TEAL], 1.6, 0.5),
        Sign::TimeUp => ("sign-time-up", &[RED], 2.0, 1.0),
        Sign::Goal => ("sign-goal", &[PINK, YELLOW, GREEN, TEAL, VIOLET], 3.3, 1.4),
        Sign::GameOver => ("sign-game-over", &[VIOLET], 2.0, 1.0),
    };
    if age > seconds {
        return;
    }
    let text = match sign {
        Sign::Count(count) => count.to_string(),
        Sign::Hurry(seconds) => screen.words.with(key, [("seconds", seconds.into())]),
        _ => screen.words.get(key),
    };
    let letters: Vec<_> =
        text.chars().map(|letter| pen.0.layout_no_wrap(letter.into(), heavy(SIZE), BLUE)).collect();
    let width: f32 = letters.iter().map(|letter| letter.size().x + 3.0).sum();
    let scale = (size * pane.height() / 680.0).min(0.85 * pane.width() / width);
    let pen = pen.faded((seconds - age) / FADE_SECONDS);
    let mut at = pane.lerp_inside(vec2(0.5, 0.3)) - vec2(width * scale / 2.0, 0.0);
    for (index, letter) in letters.iter().enumerate() {
        let (advance, own_age) =
            ((letter.size().x + 3.0) * scale, age - 0.3 * index as f32 / letters.len() as f32);
        let (growth, bob) = match screen.settings.reduced_motion {
            true => (1.0, 0.0),
            false => (spring(own_age / 0.3), (own_age * 7.0).sin() * 7.0 * f32::from(sign == Sign::Goal)),
        };
        if growth > 0.01 {
            pen.block_letters(
                letter,
                at + vec2(advance / 2.0, bob),
                scale * growth,
                colours[index % colours.len()],
            );
        }
        at.x += advance;
    }
}
