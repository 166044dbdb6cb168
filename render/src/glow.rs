use crate::filter::{FilterPass, Filters, Picture};
use crate::setters::setters;
use crate::shaders;

/// Ten bits keep faint halos from banding, and WebGL2 renders to them without an extension.
const CHAIN_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgb10a2Unorm;

/// How a [`Glow`] meets the picture under it. Both ways add coverage to a transparent target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GlowBlend {
    /// Adds light. It cannot be seen against white.
    Add,
    /// Lays a veil of the glow's colour. Against black this is the same as adding; against white it tints.
    #[default]
    Veil,
}

/// The shape of a glow.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GlowOptions {
    /// The number of ever smaller pictures, from 2 to 8. Each doubles the radius; the default of 4 reaches about 64 pixels.
    pub levels: u32,
    /// From 0 to 1, how much light moves on from each level to the next wider one. Default 0.6.
    pub spread: f32,
    /// A factor on the blurred light. Default 1.5.
    pub strength: f32,
    /// Default [`GlowBlend::Veil`], which is also what a [`Renderer`](crate::Renderer) always uses.
    pub blend: GlowBlend,
}

impl GlowOptions {
    /// The defaults.
    pub const DEFAULT: Self = Self { levels: 4, spread: 0.6, strength: 1.5, blend: GlowBlend::Veil };

    setters!(with_levels => levels: u32, with_spread => spread: f32, with_strength => strength: f32, with_blend => blend: GlowBlend);

    /// NaN counts as 0.
    pub(crate) fn strength_constant(&self) -> f64 {
        if self.strength > 0.0 { self.strength.min(1e4).into() } else { 0.0 }
    }
}

impl Default for GlowOptions {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Blurs a picture of what glows and lays it over a target. It works with any wgpu renderer.
///
/// Write each surface's emission (black for most) to a second colour attachment of your scene pass,
/// so that depth hides it as it hides the surface. Then call [`Glow::encode`].
#[derive(Debug)]
pub struct Glow {
    blur: Blur,
    apply: wgpu::RenderPipeline,
}

impl Glow {
    /// Prepares a glow for targets of this format, which must be blendable.
    pub fn new(device: &wgpu::Device, target_format: wgpu::TextureFormat, options: GlowOptions) -> Self {
        let blur = Blur::new(device, options);
        let mut blend = wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING;
        if options.blend == GlowBlend::Add {
            blend.color.dst_factor = wgpu::BlendFactor::One;
        }
        let constants = [("STRENGTH", options.strength_constant())];
        Self { apply: blur.filters.pipeline("apply", &constants, target_format, Some(blend)), blur }
    }

    /// Records the passes and returns their number, which is twice the levels.
    ///
    /// `emission` must be filterable and have `TEXTURE_BINDING` usage. It may have any size, and may change
    /// between calls; textures are only made when it does.
    pub fn encode(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        emission: &wgpu::TextureView,
        target: &wgpu::TextureView,
    ) -> u32 {
        let (blurred, passes) = self.blur.encode(encoder, emission);
        FilterPass { label: "glow", pipeline: &self.apply, sources: &[blurred], target, blends: true }
            .encode(encoder, None);
        passes + 1
    }
}

#[derive(Debug)]
pub(crate) struct Blur {
    filters: Filters,
    levels: u32,
    gather: wgpu::RenderPipeline,
    down: wgpu::RenderPipeline,
    up: wgpu::RenderPipeline,
    finish: wgpu::RenderPipeline,
    /// The emission, followed by the levels from large to small.
    chain: Vec<Picture>,
}

impl Blur {
    pub(crate) fn new(device: &wgpu::Device, options: GlowOptions) -> Self {
        let filters = Filters::new(device, "glow", shaders::GLOW, 1);
        let spread = if options.spread > 0.0 { options.spread.min(1.0).into() } else { 0.0 };
        let pipeline = |entry, blend| filters.pipeline(entry, &[("SPREAD", spread)], CHAIN_FORMAT, blend);
        Self {
            levels: options.levels.clamp(2, 8),
            gather: pipeline("gather", None),
            down: pipeline("down", None),
            up: pipeline("up", Some(wgpu::BlendState::ALPHA_BLENDING)),
            finish: pipeline("finish", None),
            chain: Vec::new(),
            filters,
        }
    }

    /// Returns the blurred light, at a quarter of the size, and the number of passes.
    pub(crate) fn encode(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        emission: &wgpu::TextureView,
    ) -> (&Picture, u32) {
        let _span = tracing::trace_span!("glow").entered();
        self.fit(emission);
        let mut run = |label, pipeline, from: usize, to: usize, blends| {
            let (sources, target) = (&[&self.chain[from]], &self.chain[to].view);
            FilterPass { label, pipeline, sources, target, blends }.encode(encoder, None);
        };
        let last = self.levels as usize;
        run("glow gather", &self.gather, 0, 1, false);
        for level in 1..last {
            run("glow down", &self.down, level, level + 1, false);
        }
        for level in (2..last).rev() {
            run("glow up", &self.up, level + 1, level, true);
        }
        run("glow finish", &self.finish, 2, 1, false);
        (&self.chain[1], 2 * self.levels - 1)
    }

    fn fit(&mut self, emission: &wgpu::TextureView) {
        let size = emission.texture().size();
        match self.chain.first_mut() {
            Some(source) if source.view == *emission => {}
            Some(source) if source.view.texture().size() == size => {
                *source = self.filters.picture(emission.clone())
            }
            _ => {
                self.chain = vec![self.filters.picture(emission.clone())];
                for level in 0..self.levels {
                    let size = [size.width, size.height].map(|side| side.div_ceil(4 << level));
                    self.chain.push(self.filters.new_picture("glow level", size, CHAIN_FORMAT));
                }
            }
        }
    }
}
