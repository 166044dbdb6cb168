use crate::setters::setters;
use crate::{TextureId, shaders};

/// How a material meets what is already drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Hides what is behind it. Back faces are left out, and alpha should be 1.
    #[default]
    Opaque,
    /// Blended by its alpha after everything opaque, from both sides, in the order given and not by distance.
    /// It does not appear in reflections.
    Translucent,
    /// Like `Translucent`, but last of all and in front of everything: for markers.
    Overlay,
}

/// How a surface is coloured. [`Scene::add_material`](crate::Scene::add_material) puts it to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Material<'a> {
    /// WGSL that defines `surface`: see [`Material::custom`].
    pub wgsl: &'a str,
    /// What `sample_texture` reads; plain white if there is none.
    pub texture: Option<TextureId>,
    /// Default [`Blend::Opaque`].
    pub blend: Blend,
}

impl<'a> Material<'a> {
    /// Glossy plastic in the vertices' colours.
    pub const PLASTIC: Self = Self::custom(shaders::PLASTIC);

    /// A texture in its true colours, unlit, tinted by the vertices' colours.
    pub const fn picture(texture: TextureId) -> Self {
        Self::custom(shaders::PICTURE).with_texture(Some(texture))
    }

    /// A material of your own: WGSL that defines `fn surface(in: Fragment) -> Surface`.
    ///
    /// ```wgsl
    /// fn surface(in: Fragment) -> Surface {
    ///     let stripe = step(0.5, fract(in.world.y - view.time));
    ///     let color = lit(in.color.rgb, normalize(in.normal), in.world);
    ///     // Colour, alpha, emission, and how much the fog hides it.
    ///     return Surface(color, 1.0, in.color.rgb * stripe, 1.0);
    /// }
    /// ```
    ///
    /// Colours are sRGB-encoded. The source may use:
    ///
    /// | name | meaning |
    /// |---|---|
    /// | `in.world`, `in.normal`, `in.uv`, `in.color`, `in.glow` | the interpolated vertex, with a placement's tint and glow |
    /// | `in.progress` | [`Placement::progress`](crate::Placement::progress); 1 on static meshes |
    /// | `view.time`, `view.eye`, `view.sun`, `view.sky` | the frame |
    /// | `sample_texture(uv) -> vec4f` | the material's texture, clamped at its edges |
    /// | `lit(color, normal, world) -> vec3f` | the shading of [`Material::PLASTIC`] |
    /// | `ball_shadow(world) -> vec3f` | a factor for the shadows of the balls |
    pub const fn custom(wgsl: &'a str) -> Self {
        Self { wgsl, texture: None, blend: Blend::Opaque }
    }

    setters!(with_texture => texture: Option<TextureId>, with_blend => blend: Blend);
}
