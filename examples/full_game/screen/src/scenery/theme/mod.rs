//! The colours of a stage's world: classic's own, or a palette that is taken from the page.

mod contrast;
mod page_colors;
#[cfg(test)]
mod tests;

use std::f32::consts::TAU;

use wwm_maze_core::image::RgbaImage;
use wwm_maze_core::{Difficulty, Stage};
use wwm_render::Color;

use self::contrast::{oklch, standing_out};
use self::page_colors::PageColors;
use super::palette::colors;

/// A page whose ground has less Oklab lightness than this plays at night.
const DUSK: f32 = 0.5;
const GEM_HUE: f32 = 200.0;
const GOAL_HUE: f32 = 2.0;

/// All that changes its colour from page to page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Theme {
    pub is_night: bool,
    /// The sky at the horizon, and the fog.
    pub(super) haze: Color,
    pub(super) zenith: Color,
    /// What a shadow multiplies colours by.
    pub(super) shade: Color,
    /// In the order in which the bands follow each other.
    pub(super) sea: [Color; 7],
    /// How far the sea has faded into the haze, even close by.
    pub(super) sea_haze: f32,
    pub(super) island_side: Color,
    pub(super) rail: Color,
    /// Alternating planks, and the kerbs and sides.
    pub(super) deck: [Color; 3],
    pub(super) gem: Color,
    pub(super) goal: Color,
}

impl Theme {
    /// The 2013 game's colours.
    pub(super) const CLASSIC: Self = Self {
        is_night: false,
        haze: Color::WHITE,
        zenith: Color::hex(0x9ccdf5),
        shade: Color::hex(0xaab4d2),
        sea: colors([0xc2e1bf, 0x8ac487, 0xacc4d0, 0xcabcc3, 0xdcaeb0, 0xedc9b4, 0xf7e29c]),
        sea_haze: 0.24,
        island_side: Color::hex(0x4fb0ff),
        rail: Color::hex(0xffd21f),
        deck: colors([0x58cf6e, 0x49c161, 0x2a9447]),
        gem: Color::hex(0x31a4ae),
        goal: Color::hex(0xff3d8b),
    };

    pub(crate) fn of(stage: &Stage, texture: &RgbaImage) -> Self {
        match stage.difficulty {
            Difficulty::Classic => Self::CLASSIC,
            _ => Self::from_page(&PageColors::of(texture, stage.seed)),
        }
    }

    fn from_page(page: &PageColors) -> Self {
        let is_night = page.lightness < DUSK;
        let pick = |day: f32, night: f32| if is_night { night } else { day };
        let hue = scenic(page.hue, is_night);
        let haze = oklch([pick(0.94, 0.31), pick(0.035, 0.075), hue + pick(-12.0, 18.0)]);
        let sea: [Color; 7] = std::array::from_fn(|band| {
            let (sin, cos) = (band as f32 / 7.0 * TAU).sin_cos();
            oklch([pick(0.79, 0.2) + 0.018 * cos, pick(0.085, 0.055), hue + 13.0 * sin])
        });
        let ground = [page.ground];
        let all_round = [&ground[..], &sea].concat();
        let deck = standing_out([pick(0.56, 0.6), 0.12, hue], &all_round);
        Self {
            is_night,
            haze,
            zenith: oklch([pick(0.72, 0.13), pick(0.12, 0.05), hue]),
            shade: oklch([pick(0.78, 0.7), 0.04, hue]),
            sea,
            sea_haze: 0.04,
            island_side: oklch([pick(0.62, 0.47), 0.14, hue]),
            rail: standing_out([pick(0.62, 0.84), 0.19, vivid(page.second_hue, is_night)], &all_round),
            deck: [deck, deck.mix(Color::WHITE, 0.13), deck.mix(Color::WHITE, pick(0.85, 0.6))],
            gem: standing_out([pick(0.66, 0.86), 0.14, GEM_HUE], &all_round[..1]),
            goal: standing_out([pick(0.64, 0.72), 0.24, GOAL_HUE], &[&all_round[..], &[haze]].concat()),
        }
    }

    /// How brightly rails and kerbs shine, from 0 to 1.
    pub(super) fn glow(&self) -> f32 {
        if self.is_night { 0.8 } else { 0.0 }
    }
}

/// The nearest hue that makes a pleasant sea. Yellows turn to mud when they are darkened, and so do oranges at night.
fn scenic(hue: f32, is_night: bool) -> f32 {
    leaving_out(hue, if is_night { [15.0, 165.0] } else { [58.0, 160.0] })
}

/// The same for a rail, which is dark by day.
fn vivid(hue: f32, is_night: bool) -> f32 {
    if is_night { hue } else { leaving_out(hue, [45.0, 150.0]) }
}

fn leaving_out(hue: f32, [from, to]: [f32; 2]) -> f32 {
    match hue.rem_euclid(360.0) {
        hue if !(from..to).contains(&hue) => hue,
        hue if hue < from.midpoint(to) => from,
        _ => to,
    }
}
