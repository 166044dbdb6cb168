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
/// In Oklch.
const GOLD: [f32; 3] = [0.86, 0.18, 92.0];
/// The planks by day, in Oklch, and what darkens every other one.
const MAPLE: [f32; 3] = [0.89, 0.085, 84.0];
const GRAIN: Color = Color::hex(0xc8862c);

/// All that changes its colour from page to page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Theme {
    pub is_night: bool,
    /// The sky at the horizon, and the fog.
    pub(super) haze: Color,
    pub(super) zenith: Color,
    /// In the order in which the bands follow each other.
    pub(super) sea: [Color; 7],
    /// How far the sea has faded into the haze, even close by.
    pub(super) sea_haze: f32,
    pub(super) island_side: Color,
    pub(super) rail: Color,
    /// Alternating planks, and the kerbs.
    pub(super) deck: [Color; 3],
    pub(super) gem: Color,
    /// Gems over a jump or a beam, which are seen against the sea.
    pub(super) air_gem: Color,
    pub(super) goal: Color,
}

impl Theme {
    /// The 2013 game's colours.
    pub(super) const CLASSIC: Self = Self {
        is_night: false,
        haze: Color::WHITE,
        zenith: Color::hex(0x9ccdf5),
        sea: colors([0xc2e1bf, 0x8ac487, 0xacc4d0, 0xcabcc3, 0xdcaeb0, 0xedc9b4, 0xf7e29c]),
        sea_haze: 0.3,
        island_side: Color::hex(0x4fb0ff),
        rail: Color::hex(0xffd21f),
        deck: colors([0x58cf6e, 0x49c161, 0x2a9447]),
        gem: Color::hex(0x31a4ae),
        air_gem: Color::hex(0x31a4ae),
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
        let tones = Tones::of(page, is_night);
        let haze = oklch([pick(0.955, 0.33), pick(0.035, 0.085), tones.haze]);
        let sea: [Color; 7] = std::array::from_fn(|band| {
            let (sin, cos) = (band as f32 / 7.0 * TAU).sin_cos();
            oklch([pick(0.715, 0.235) + 0.012 * cos, pick(0.105, 0.075), tones.sea + 8.0 * sin])
        });
        let all_round = [&[page.ground][..], &sea].concat();
        let rail = standing_out([pick(0.58, 0.84), 0.19, tones.rail], &all_round);
        let planks = standing_out(if is_night { [0.52, 0.09, tones.sea] } else { MAPLE }, &sea);
        Self {
            is_night,
            haze,
            zenith: oklch([pick(0.7, 0.12), pick(0.13, 0.05), tones.sea.max(235.0)]),
            sea,
            sea_haze: 0.03,
            island_side: oklch([0.6 + 0.22 * yellowness(tones.side), 0.16, tones.side]),
            rail,
            deck: [planks, planks.mix(if is_night { Color::WHITE } else { GRAIN }, 0.2), rail],
            gem: standing_out([pick(0.66, 0.86), 0.14, GEM_HUE], &[page.ground]),
            air_gem: standing_out(GOLD, &sea),
            goal: standing_out([pick(0.64, 0.72), 0.24, GOAL_HUE], &[&all_round[..], &[haze]].concat()),
        }
    }

    /// How brightly rails and kerbs shine, from 0 to 1.
    pub(super) fn glow(&self) -> f32 {
        if self.is_night { 0.8 } else { 0.0 }
    }
}

/// The hues of a world, in degrees.
struct Tones {
    sea: f32,
    haze: f32,
    side: f32,
    rail: f32,
}

impl Tones {
    /// A sea of any hue but water's looks like mud. A page that has none gives its own to the haze, as a sunset does.
    fn of(page: &PageColors, is_night: bool) -> Self {
        let [sea, haze] = match (page.hue, is_night) {
            (hue @ 200.0..310.0, _) => [hue, hue - 10.0],
            (hue @ 15.0..110.0, false) => [215.0, hue.max(45.0)],
            (15.0..110.0, true) => [265.0, 345.0],
            (110.0..200.0, false) => [200.0, 175.0],
            (110.0..200.0, true) => [235.0, 205.0],
            (hue, _) => [290.0, hue],
        };
        // By day rails are dark, which makes yellows and greens drab; and orange is kept for shortcuts.
        let rail = match page.second_hue {
            10.0..90.0 if !is_night => 350.0,
            90.0..235.0 if !is_night => 255.0,
            hue => hue,
        };
        // Between yellow and green lies olive.
        let side = match page.hue {
            90.0..115.0 => 90.0,
            115.0..150.0 => 150.0,
            hue => hue,
        };
        Self { sea, haze, side, rail }
    }
}

/// From 0 to 1. Yellow and its neighbours are themselves only when they are light.
fn yellowness(hue: f32) -> f32 {
    (1.0 - (hue - 100.0).abs() / 95.0).max(0.0)
}
