use crate::setters::setters;

/// What a frame may spend. A [`Governor`](crate::Governor) picks one for you.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quality {
    /// Whether one face of the reflection is drawn again each frame. Otherwise balls keep the one they have.
    pub reflections: bool,
    /// The scene's resolution on each axis, as a share of the target's: from 0.1 to 2, which supersamples.
    pub scale: f32,
    /// Whether edges are smoothed.
    pub fxaa: bool,
    /// Whether emissive surfaces get a halo.
    pub glow: bool,
    /// The most samples for a texture seen at a slant, from 1 (off) to 16. Devices without it ignore it.
    pub anisotropy: u16,
    /// Whether textures seen from close up are sharpened by a bicubic filter.
    pub bicubic: bool,
}

impl Quality {
    /// Everything on.
    pub const FULL: Self =
        Self { reflections: true, scale: 1.0, fxaa: true, glow: true, anisotropy: 16, bicubic: true };
    /// Everything off, at half the resolution.
    pub const LOWEST: Self = Self::at_level(Self::LOWEST_LEVEL);
    /// The last level of [`Quality::at_level`].
    pub const LOWEST_LEVEL: usize = 6;

    /// The governor's ladder. Each level gives up one more thing:
    ///
    /// | level | gives up |
    /// |---|---|
    /// | 0 | nothing |
    /// | 1 | refreshing reflections |
    /// | 2 | resolution, to 70% |
    /// | 3 | FXAA |
    /// | 4 | glow |
    /// | 5 | anisotropic and bicubic filtering |
    /// | 6 | resolution, to 50% |
    pub const fn at_level(level: usize) -> Self {
        Self {
            reflections: level < 1,
            scale: match level {
                0..2 => 1.0,
                2..6 => 0.7,
                _ => 0.5,
            },
            fxaa: level < 3,
            glow: level < 4,
            anisotropy: if level < 5 { 16 } else { 1 },
            bicubic: level < 5,
        }
    }

    setters!(
        with_reflections => reflections: bool,
        with_scale => scale: f32,
        with_fxaa => fxaa: bool,
        with_glow => glow: bool,
        with_anisotropy => anisotropy: u16,
        with_bicubic => bicubic: bool,
    );
}

impl Default for Quality {
    fn default() -> Self {
        Self::FULL
    }
}
