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
    /// How it meets what is already drawn. Default [`Blend::Opaque`].
    pub blend: Blend,
    /// Whether the texture repeats beyond 0 and 1, and is not clamped. Default false.
    pub repeats: bool,
    /// Whether the sun's shadows darken it, unless it is an overlay. Default true.
    pub receives_shadows: bool,
}

impl<'a> Material<'a> {
    /// How many numbers [`Scene::set_parameters`](crate::Scene::set_parameters) takes.
    pub const PARAMETERS: usize = 16;

    /// Glossy plastic in the vertices' colours.
    pub const PLASTIC: Self = Self::custom(shaders::PLASTIC);

    /// A texture in its true colours, unlit, tinted by the vertices' colours.
    pub const fn picture(texture: TextureId) -> Self {
        Self::custom(shaders::PICTURE).with_texture(Some(texture))
    }

    /// A texture that is lit as [`Material::PLASTIC`] is, tinted by the vertices' colours.
    pub const fn textured(texture: TextureId) -> Self {
        Self::custom(shaders::TEXTURED).with_texture(Some(texture))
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
    /// | `sample_texture(uv) -> vec4f` | the material's texture |
    /// | `lit(color, normal, world) -> vec3f` | the shading of [`Material::PLASTIC`] |
    /// | `ball_shadow(world) -> vec3f` | a factor for the balls' shadows where there are none from the sun, which are added for you |
    /// | `wwm_parameters[0]` to `[3]` | four `vec4f`s from [`Scene::set_parameters`](crate::Scene::set_parameters) |
    /// | `random3(a: u32, b: u32) -> vec3f`, `TAU` | a hash from 0 to 1, and 2π |
    ///
    /// The source shares a module with the library's, so it must not declare these names, nor any that begins
    /// with `wwm_` or `Wwm`, which is how every name that a later version adds will begin:
    ///
    /// `BICUBIC`, `Fragment`, `MeshVertex`, `Output`, `Placement`, `Surface`, `TAU`, `View`, `b_spline`,
    /// `ball_shadow`, `catmull_rom`, `fog_at`, `fragment`, `greatest`, `least`, `lit`, `magnified`,
    /// `material_sampler`, `material_texture`, `moving`, `output`, `part_poses`, `place`, `quad_corner`, `random3`,
    /// `sample_texture`, `still`, `texel_row`, `to_clip`, `view`.
    pub const fn custom(wgsl: &'a str) -> Self {
        Self { wgsl, texture: None, blend: Blend::Opaque, repeats: false, receives_shadows: true }
    }

    setters!(
        with_texture => texture: Option<TextureId>,
        with_blend => blend: Blend,
        with_repeats => repeats: bool,
        with_receives_shadows => receives_shadows: bool,
    );
}
