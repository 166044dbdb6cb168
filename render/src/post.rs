//! The pictures that the scene is drawn into, and the way from them to the caller's target.

use std::collections::HashMap;

use crate::filter::{FilterPass, Filters, Picture};
use crate::glow::Blur;
use crate::gpu::{self, COLOR_FORMAT, DEPTH_FORMAT};
use crate::{GlowOptions, Quality, shaders};

#[derive(Debug)]
pub(crate) struct Attachments {
    size: [u32; 2],
    /// With MSAA, the colour and the emission are drawn into these and then resolved. The depth has four samples too.
    pub(crate) multisampled: Option<[Option<wgpu::TextureView>; 2]>,
    pub(crate) color: Picture,
    pub(crate) depth: wgpu::TextureView,
    pub(crate) emission: Option<wgpu::TextureView>,
    /// FXAA needs whole pixels, so a scaled scene is smoothed into this before it is stretched.
    smoothed: Option<Picture>,
}

impl Attachments {
    /// The picture, cleared to `sky`, and the emission if there is glow.
    pub(crate) fn colors(&self, sky: wgpu::Color) -> [Option<wgpu::RenderPassColorAttachment<'_>>; 2] {
        let targets = [(Some(&self.color.view), sky), (self.emission.as_ref(), wgpu::Color::TRANSPARENT)];
        std::array::from_fn(|index| {
            let (view, clear) = targets[index];
            let mut attachment = gpu::color_attachment(view?, Some(clear))?;
            if let Some(samples) = self.multisampled.as_ref().and_then(|views| views[index].as_ref()) {
                attachment.resolve_target = Some(std::mem::replace(&mut attachment.view, samples));
                attachment.ops.store = wgpu::StoreOp::Discard;
            }
            Some(attachment)
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Composite {
    fxaa: bool,
    glow: bool,
    to_target: bool,
}

#[derive(Debug)]
pub(crate) struct Post {
    filters: Filters,
    target_format: wgpu::TextureFormat,
    is_linear: bool,
    glow: GlowOptions,
    blur: Option<Blur>,
    pipelines: HashMap<Composite, wgpu::RenderPipeline>,
    pub(crate) attachments: Option<Attachments>,
}

impl Post {
    pub(crate) fn new(
        device: &wgpu::Device,
        target_format: wgpu::TextureFormat,
        is_linear: bool,
        glow: GlowOptions,
    ) -> Self {
        let filters = Filters::new(device, "composite", shaders::COMPOSITE, 2);
        Self {
            filters,
            target_format,
            is_linear,
            glow,
            blur: None,
            pipelines: HashMap::new(),
            attachments: None,
        }
    }

    /// Makes the attachments fit the frame.
    pub(crate) fn prepare(&mut self, size: [u32; 2], is_scaled: bool, quality: Quality) -> &Attachments {
        let Self { filters, attachments, .. } = self;
        attachments.take_if(|old| old.size != size || old.multisampled.is_some() != quality.msaa);
        let new_depth = if quality.msaa { gpu::multisampled } else { gpu::attachment };
        let attachments = attachments.get_or_insert_with(|| Attachments {
            size,
            color: filters.new_picture("scene colour", size, COLOR_FORMAT),
            multisampled: quality.msaa.then(Default::default),
            depth: new_depth(&filters.device, "scene depth", size, DEPTH_FORMAT),
            emission: None,
            smoothed: None,
        });
        keep_if(&mut attachments.emission, quality.glow, || {
            gpu::attachment(&filters.device, "scene emission", size, COLOR_FORMAT)
        });
        for (slot, is_wanted) in attachments.multisampled.iter_mut().flatten().zip([true, quality.glow]) {
            keep_if(slot, is_wanted, || {
                gpu::multisampled(&filters.device, "scene samples", size, COLOR_FORMAT)
            });
        }
        keep_if(&mut attachments.smoothed, quality.fxaa && is_scaled, || {
            filters.new_picture("smoothed scene", size, COLOR_FORMAT)
        });
        attachments
    }

    /// Returns the number of passes, each of which is one triangle.
    pub(crate) fn encode(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        fxaa: bool,
        timestamps: Option<wgpu::RenderPassTimestampWrites<'_>>,
    ) -> u32 {
        let _span = tracing::trace_span!("post").entered();
        let Some(attachments) = &self.attachments else { return 0 };
        let (blurred, mut passes) = match &attachments.emission {
            Some(emission) => self
                .blur
                .get_or_insert_with(|| Blur::new(&self.filters.device, self.glow))
                .encode(encoder, emission),
            None => (&attachments.color, 0),
        };
        let mut run = |label, kind: Composite, source, target, timestamps| {
            let pipeline = self.pipelines.entry(kind).or_insert_with(|| {
                let constants = [
                    ("FXAA", kind.fxaa.into()),
                    ("GLOW", if kind.glow { self.glow.strength_constant() } else { 0.0 }),
                    ("LINEAR", (kind.to_target && self.is_linear).into()),
                ];
                let format = if kind.to_target { self.target_format } else { COLOR_FORMAT };
                self.filters.pipeline("fragment", &constants, format, None)
            });
            FilterPass { label, pipeline, sources: &[source, blurred], target, blends: false }
                .encode(encoder, timestamps);
            passes += 1;
        };
        let glow = attachments.emission.is_some();
        if let Some(smoothed) = &attachments.smoothed {
            run("fxaa", Composite { fxaa, glow, to_target: false }, &attachments.color, &smoothed.view, None);
            run(
                "stretch",
                Composite { fxaa: false, glow: false, to_target: true },
                smoothed,
                target,
                timestamps,
            );
        } else {
            run(
                "composite",
                Composite { fxaa, glow, to_target: true },
                &attachments.color,
                target,
                timestamps,
            );
        }
        passes
    }
}

fn keep_if<T>(slot: &mut Option<T>, is_wanted: bool, make: impl FnOnce() -> T) {
    *slot = is_wanted.then(|| slot.take().unwrap_or_else(make));
}
