use bytemuck::{Pod, Zeroable};

/// Red, green, blue and alpha as CSS has them: sRGB-encoded and not premultiplied.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// Opaque white, which tints nothing.
    pub const WHITE: Self = Self([255; 4]);
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0);
    /// No colour at all.
    pub const TRANSPARENT: Self = Self([0; 4]);

    /// The opaque colour `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, 255])
    }

    /// The same colour with an opacity from 0 to 1.
    #[must_use]
    pub const fn with_alpha(mut self, alpha: f32) -> Self {
        self.0[3] = (alpha * 255.0 + 0.5) as u8;
        self
    }

    /// The colour that lies `share` of the way, from 0 to 1, toward `other`.
    #[must_use]
    pub fn mix(self, other: Self, share: f32) -> Self {
        let mixed = glam::Vec4::from(self.to_floats()).lerp(other.to_floats().into(), share.clamp(0.0, 1.0));
        Self(mixed.to_array().map(|channel| (channel * 255.0 + 0.5) as u8))
    }

    pub(crate) fn to_floats(self) -> [f32; 4] {
        self.0.map(|channel| f32::from(channel) / 255.0)
    }
}
