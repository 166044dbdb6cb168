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
    /// The side of the sun's shadow map in texels, which all views share; 0 for none. With one, everything opaque
    /// casts a shadow on everything. Without, the first eight balls cast one straight down.
    pub shadow_size: u32,
    /// Whether each pixel has four samples, which keeps thin things whole.
    pub msaa: bool,
}

impl Quality {
    /// Everything on but the sun's shadows and MSAA.
    pub const FULL: Self = Self {
        reflections: true,
        scale: 1.0,
        fxaa: true,
        glow: true,
        anisotropy: 16,
        bicubic: true,
        shadow_size: 0,
        msaa: false,
    };
    /// Everything on.
    pub const FINEST: Self = Self::FULL.with_shadow_size(2048).with_msaa(true);
    /// Everything off, at half the resolution.
    pub const LOWEST: Self = Self::at_level(Self::LOWEST_LEVEL);
    /// The last level of [`Quality::at_level`].
    pub const LOWEST_LEVEL: usize = 6;

    /// [`Quality::FULL`], [`lowered`](Self::lowered) to `level`.
    pub const fn at_level(level: usize) -> Self {
        Self::FULL.lowered(level)
    }

    /// The governor's ladder, from this quality down. Each level gives up more:
    ///
    /// | level | gives up |
    /// |---|---|
    /// | 0 | nothing |
    /// | 1 | refreshing reflections, and MSAA |
    /// | 2 | resolution, to 70%, and half of the shadow map's side |
    /// | 3 | FXAA |
    /// | 4 | glow |
    /// | 5 | anisotropic and bicubic filtering |
    /// | 6 | resolution, to 50%, and the sun's shadows |
    #[must_use]
    pub const fn lowered(self, level: usize) -> Self {
        let (scale, shadow_size) = match level {
            0..2 => (1.0, self.shadow_size),
            2..6 => (0.7, self.shadow_size / 2),
            _ => (0.5, 0),
        };
        Self {
            reflections: self.reflections && level < 1,
            msaa: self.msaa && level < 1,
            scale: self.scale * scale,
            shadow_size,
            fxaa: self.fxaa && level < 3,
            glow: self.glow && level < 4,
            anisotropy: if level < 5 { self.anisotropy } else { 1 },
            bicubic: self.bicubic && level < 5,
        }
    }

    setters!(
        with_reflections => reflections: bool,
        with_scale => scale: f32,
        with_fxaa => fxaa: bool,
        with_glow => glow: bool,
        with_anisotropy => anisotropy: u16,
        with_bicubic => bicubic: bool,
        with_shadow_size => shadow_size: u32,
        with_msaa => msaa: bool,
    );
}

impl Default for Quality {
    fn default() -> Self {
        Self::FULL
    }
}
