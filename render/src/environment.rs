use glam::Vec3;

use crate::Color;
use crate::setters::setters;

/// Haze in the sky's colour.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fog {
    /// The distance from the eye at which it begins.
    pub start: f32,
    /// The distance at which it hides everything.
    pub end: f32,
}

impl Fog {
    /// Fog that thickens between two distances from the eye.
    pub const fn new(start: f32, end: f32) -> Self {
        Self { start, end }
    }
}

/// An endless sea of coloured, rippling facets, drawn from no buffer in one call.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sea {
    /// Its mean height.
    pub level: f32,
    /// The length of a facet's edge. Default 6.
    pub facet: f32,
    /// How far crests rise above the level. Default 0.9.
    pub wave_height: f32,
    /// The radius of the disc that is drawn, at whose rim the sea has faded into the sky; fog does not
    /// touch it. Default 130; at most 110 facets. The number of triangles grows with its square.
    pub reach: f32,
    /// How far all of it has faded into the sky, from 0 (the default) to 1.
    pub haze: f32,
    palette: [Color; 8],
    colors: usize,
}

impl Sea {
    /// A sea whose facets drift through the first eight colours of the palette, in order. With none it is white.
    pub fn new(level: f32, palette: &[Color]) -> Self {
        let colors = palette.len().clamp(1, 8);
        let palette = std::array::from_fn(|i| palette.get(i).copied().unwrap_or(Color::WHITE));
        Self { level, facet: 6.0, wave_height: 0.9, reach: 130.0, haze: 0.0, palette, colors }
    }

    setters!(with_facet => facet: f32, with_wave_height => wave_height: f32, with_reach => reach: f32, with_haze => haze: f32);

    pub(crate) fn palette(&self) -> &[Color] {
        &self.palette[..self.colors]
    }

    /// Cells along a side of the lattice, whose rows are √3/2 facets apart.
    pub(crate) fn cells(&self) -> u32 {
        ((2.0 * self.reach / (self.facet * 0.866) + 3.0) as u32).clamp(4, 256)
    }
}

/// The colours that the sky turns to, from [`Environment::sky`] at the horizon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SkyGradient {
    /// The colour straight up.
    pub zenith: Color,
    /// The colour straight down.
    pub nadir: Color,
}

impl SkyGradient {
    /// A sky of these colours above and below the horizon.
    pub const fn new(zenith: Color, nadir: Color) -> Self {
        Self { zenith, nadir }
    }
}

/// What surrounds a scene in one view.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Environment {
    /// The background and the colour of the fog. With alpha below 1 the target gets premultiplied alpha. Default white.
    pub sky: Color,
    /// The direction toward the light.
    pub sun: Vec3,
    /// Haze in the distance. Default none.
    pub fog: Option<Fog>,
    /// A sea below the scene. Default none.
    pub sea: Option<Sea>,
    /// A gradient in place of the plain sky, for one more draw call. Default none.
    pub gradient: Option<SkyGradient>,
    /// How far from the camera's target the sun's shadows fade out, if [`Quality::shadow_size`](crate::Quality::shadow_size)
    /// asks for any. A shorter reach makes them sharper. Keep it constant, or their edges crawl. Default 30.
    pub shadow_reach: f32,
    /// What colours are multiplied by in the sun's shadow. Default a cool grey.
    pub shade: Color,
}

impl Environment {
    /// A white sky and nothing else.
    pub const DEFAULT: Self = Self {
        sky: Color::WHITE,
        sun: Vec3::new(-0.48, 0.76, 0.44),
        fog: None,
        sea: None,
        gradient: None,
        shadow_reach: 30.0,
        shade: Color::hex(0x8f9cc0),
    };

    setters!(
        with_sky => sky: Color,
        with_sun => sun: Vec3,
        with_fog => fog: Option<Fog>,
        with_sea => sea: Option<Sea>,
        with_gradient => gradient: Option<SkyGradient>,
        with_shadow_reach => shadow_reach: f32,
        with_shade => shade: Color,
    );
}

impl Default for Environment {
    fn default() -> Self {
        Self::DEFAULT
    }
}
