//! Colours that stand out, whichever way the player sees colour.

use color::{LinearSrgb, Oklab, Oklch, OpaqueColor, Srgb};
use glam::Vec3;
use wwm_render::Color;

/// The least distance in Oklab between a thing and what lies behind it. About 0.02 is just noticeable.
pub(super) const DISTINCT: f32 = 0.17;

/// Rows that take linear sRGB to what is seen with full colour vision, protanopia, deuteranopia and tritanopia.
/// The last three are Machado, Oliveira and Fernandes's (2009), at full severity.
const VISIONS: [[[f32; 3]; 3]; 4] = [
    [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
    [[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.052]],
    [[0.3673, 0.8606, -0.228], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]],
    [[1.2555, -0.0767, -0.1788], [-0.0784, 0.9308, 0.1476], [0.0047, 0.6914, 0.3039]],
];

/// A colour in Oklab, once for each of [`VISIONS`].
#[derive(Clone, Copy)]
pub(super) struct Seen([Vec3; 4]);

impl Seen {
    pub(super) fn of(Color([r, g, b, _]): Color) -> Self {
        let light = Vec3::from(OpaqueColor::from_rgb8(r, g, b).convert::<LinearSrgb>().components);
        Self(VISIONS.map(|rows| {
            let seen = rows.map(|row| Vec3::from(row).dot(light).clamp(0.0, 1.0));
            OpaqueColor::<LinearSrgb>::new(seen).convert::<Oklab>().components.into()
        }))
    }

    /// The distance for whoever sees the two as most alike.
    pub(super) fn contrast(&self, other: &Self) -> f32 {
        self.0.iter().zip(other.0).map(|(own, other)| own.distance(other)).fold(f32::MAX, f32::min)
    }
}

/// From lightness, chroma and hue in degrees. What sRGB cannot show loses chroma, and keeps the other two.
pub(super) fn oklch([lightness, chroma, hue]: [f32; 3]) -> Color {
    let at = |step: u8| {
        OpaqueColor::<Oklch>::new([lightness, chroma * f32::from(step) / 20.0, hue]).convert::<Srgb>()
    };
    let is_shown = |color: &OpaqueColor<Srgb>| color.components.iter().all(|part| (0.0..=1.0).contains(part));
    Color((1..=20).rev().map(at).find(is_shown).unwrap_or_else(|| at(0)).to_rgba8().to_u8_array())
}

/// The colour of the `wanted` Oklch, made just as much lighter or darker as it takes to be [`DISTINCT`] from every
/// backdrop. Lightness is what every kind of vision shares.
pub(super) fn standing_out([lightness, chroma, hue]: [f32; 3], backdrops: &[Color]) -> Color {
    let backdrops: Vec<_> = backdrops.iter().copied().map(Seen::of).collect();
    let nearest_first = (0..50_u8).flat_map(|step| [-0.02, 0.02].map(|by| lightness + by * f32::from(step)));
    nearest_first
        .filter(|lightness| (0.0..=1.0).contains(lightness))
        .map(|lightness| oklch([lightness, chroma, hue]))
        .find(|&color| {
            let seen = Seen::of(color);
            backdrops.iter().all(|backdrop| seen.contrast(backdrop) >= DISTINCT)
        })
        .unwrap_or_else(|| oklch([lightness, chroma, hue]))
}
