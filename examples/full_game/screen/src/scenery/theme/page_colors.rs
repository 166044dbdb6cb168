//! What a page's picture says about its colours.

use color::{Oklch, OpaqueColor};
use wwm_maze_core::image::RgbaImage;
use wwm_render::Color;

const SAMPLES: u32 = 4096;
const HUES: usize = 24;
/// Less chroma than this is grey.
const GREY: f32 = 0.025;
/// The summed chroma that makes a hue count: about three samples of a link's blue.
const NOTICED: f32 = 0.35;
/// For pages without colour: sky blue, lagoon, lavender, peach and mint.
const SPARE_HUES: [f32; 5] = [240.0, 200.0, 295.0, 45.0, 170.0];

pub(super) struct PageColors {
    /// The colour of median lightness, which on most pages is the background.
    pub ground: Color,
    /// The ground's Oklab lightness.
    pub lightness: f32,
    /// The hue that there is most of, in degrees.
    pub hue: f32,
    /// The next that is clearly another, or else one that goes with the first.
    pub second_hue: f32,
}

impl PageColors {
    /// `seed` chooses the hue of a page that has none.
    pub(super) fn of(texture: &RgbaImage, seed: u64) -> Self {
        let sample = |index: u32| {
            // The plastic number's steps cover the page evenly, and fall into step with no grid or line of text.
            let along = |step: f64, side: u32| ((step * f64::from(index)).fract() * f64::from(side)) as u32;
            let x = along(0.754_877_666, texture.width());
            let y = along(0.569_840_291, texture.height());
            let [r, g, b, _] = texture.get_pixel_checked(x, y).map_or([255; 4], |pixel| pixel.0);
            (Color([r, g, b, 255]), OpaqueColor::from_rgb8(r, g, b).convert::<Oklch>().components)
        };
        let mut samples: Vec<_> = (0..SAMPLES).map(sample).collect();

        let mut amounts = [0.0; HUES];
        for (_, [_, chroma, hue]) in &samples {
            amounts[(hue / 360.0 * HUES as f32) as usize % HUES] += (chroma - GREY).max(0.0);
        }
        let first = strongest(&amounts, |_| true);
        let is_other = |bin: usize| first.is_some_and(|first| (5..=HUES - 5).contains(&bin.abs_diff(first)));
        let degrees = |bin: usize| (bin as f32 + 0.5) * 360.0 / HUES as f32;
        let hue = first.map_or(SPARE_HUES[(seed % SPARE_HUES.len() as u64) as usize], degrees);
        let second_hue = strongest(&amounts, is_other).map_or((hue + 100.0) % 360.0, degrees);

        let (_, &mut (ground, [lightness, ..]), _) =
            samples.select_nth_unstable_by(SAMPLES as usize / 2, |a, b| a.1[0].total_cmp(&b.1[0]));
        Self { ground, lightness, hue, second_hue }
    }
}

fn strongest(amounts: &[f32; HUES], is_eligible: impl Fn(usize) -> bool) -> Option<usize> {
    let around =
        |bin: usize| amounts[bin] + (amounts[(bin + 1) % HUES] + amounts[(bin + HUES - 1) % HUES]) / 2.0;
    let noticed = (0..HUES).filter(|&bin| is_eligible(bin) && around(bin) >= NOTICED);
    noticed.max_by(|&a, &b| around(a).total_cmp(&around(b)))
}
