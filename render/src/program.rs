//! Pipelines of the scene pass, each built when it is first drawn with.

use std::sync::OnceLock;

use crate::Blend;
use crate::gpu::{COLOR_FORMAT, DEPTH_FORMAT, MSAA_SAMPLES};

/// What a pass asks of its pipelines.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Variant {
    pub(crate) emission: bool,
    pub(crate) bicubic: bool,
    pub(crate) msaa: bool,
    /// Whether it reads the shadow map.
    pub(crate) shadows: bool,
    /// Whether it draws the shadow map, and so has no colour. The other fields are then false.
    pub(crate) casting: bool,
}

impl Variant {
    pub(crate) fn samples(self) -> u32 {
        if self.msaa { MSAA_SAMPLES } else { 1 }
    }
}

/// How triangles meet the colour and depth that are there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Raster {
    pub(crate) blends: bool,
    pub(crate) culls: bool,
    pub(crate) tests_depth: bool,
    pub(crate) writes_depth: bool,
}

impl Raster {
    pub(crate) const OPAQUE: Self =
        Self { blends: false, culls: true, tests_depth: true, writes_depth: true };
    pub(crate) const SOFT_EDGED: Self = Self { blends: true, ..Self::OPAQUE };
    pub(crate) const TRANSLUCENT: Self =
        Self { blends: true, culls: false, tests_depth: true, writes_depth: false };
}

impl From<Blend> for Raster {
    fn from(blend: Blend) -> Self {
        match blend {
            Blend::Opaque => Self::OPAQUE,
            Blend::Translucent => Self::TRANSLUCENT,
            Blend::Overlay => Self { tests_depth: false, ..Self::TRANSLUCENT },
        }
    }
}

#[derive(Debug)]
pub(crate) struct Program {
    pub(crate) label: &'static str,
    pub(crate) module: wgpu::ShaderModule,
    pub(crate) layout: wgpu::PipelineLayout,
    pub(crate) vertex_entry: &'static str,
    pub(crate) buffers: Vec<Option<wgpu::VertexBufferLayout<'static>>>,
    pub(crate) raster: Raster,
    /// Whether the shader has a bicubic variant.
    pub(crate) samples_texture: bool,
    /// Whether its shadow needs the fragment shader, which decides its outline and depth.
    pub(crate) is_traced: bool,
    pub(crate) pipelines: [OnceLock<wgpu::RenderPipeline>; 17],
}

impl Program {
    pub(crate) fn pipeline(&self, device: &wgpu::Device, mut variant: Variant) -> &wgpu::RenderPipeline {
        variant.bicubic &= self.samples_texture;
        let Variant { emission, bicubic, msaa, shadows, casting } = variant;
        let index = [casting, shadows, msaa, bicubic, emission]
            .into_iter()
            .fold(0, |index, bit| 2 * index + usize::from(bit));
        self.pipelines[index].get_or_init(|| self.build(device, variant))
    }

    fn build(&self, device: &wgpu::Device, variant: Variant) -> wgpu::RenderPipeline {
        let _span = tracing::debug_span!("build pipeline", self.label).entered();
        let Raster { blends, culls, tests_depth, writes_depth } = self.raster;
        let constants = &[
            ("BICUBIC", variant.bicubic.into()),
            ("wwm_shadows", variant.shadows.into()),
            ("wwm_casting", variant.casting.into()),
        ];
        let compilation_options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let blend = blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let target = Some(wgpu::ColorTargetState { blend, ..COLOR_FORMAT.into() });
        let compare =
            if tests_depth { wgpu::CompareFunction::GreaterEqual } else { wgpu::CompareFunction::Always };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.label),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(self.vertex_entry),
                compilation_options: compilation_options.clone(),
                buffers: &self.buffers,
            },
            fragment: (self.is_traced || !variant.casting).then_some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some("fragment"),
                compilation_options,
                targets: &vec![target; usize::from(!variant.casting) + usize::from(variant.emission)],
            }),
            primitive: wgpu::PrimitiveState {
                // A single sheet casts a shadow whichever way it faces.
                cull_mode: (culls && !variant.casting).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(writes_depth),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: variant.samples(), ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}
