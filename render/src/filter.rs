//! Passes that turn one whole picture into another.

use crate::gpu;

/// A shader built on `fullscreen.wgsl`, each of whose bind groups is one picture.
#[derive(Debug)]
pub(crate) struct Filters {
    pub(crate) device: wgpu::Device,
    module: wgpu::ShaderModule,
    picture: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    sampler: wgpu::Sampler,
}

impl Filters {
    pub(crate) fn new(device: &wgpu::Device, label: &str, source: &str, pictures: usize) -> Self {
        let texture = gpu::texture_binding(wgpu::TextureViewDimension::D2, true);
        let picture = gpu::group_layout(device, "picture", &[texture, gpu::SAMPLER]);
        Self {
            device: device.clone(),
            module: gpu::shader(device, label, source),
            layout: gpu::pipeline_layout(device, label, &vec![&picture; pictures]),
            picture,
            sampler: gpu::bilinear_sampler(device),
        }
    }

    pub(crate) fn pipeline(
        &self,
        entry: &str,
        constants: &[(&str, f64)],
        format: wgpu::TextureFormat,
        blend: Option<wgpu::BlendState>,
    ) -> wgpu::RenderPipeline {
        let compilation_options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some("vertex"),
                compilation_options: compilation_options.clone(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(entry),
                compilation_options,
                targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }

    pub(crate) fn picture(&self, view: wgpu::TextureView) -> Picture {
        let resources =
            [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&self.sampler)];
        Picture { group: gpu::group(&self.device, "picture", &self.picture, resources), view }
    }

    pub(crate) fn new_picture(&self, label: &str, size: [u32; 2], format: wgpu::TextureFormat) -> Picture {
        self.picture(gpu::attachment(&self.device, label, size, format))
    }
}

/// A texture, ready to be a filter's source.
#[derive(Debug)]
pub(crate) struct Picture {
    pub(crate) view: wgpu::TextureView,
    group: wgpu::BindGroup,
}

pub(crate) struct FilterPass<'a> {
    pub(crate) label: &'a str,
    pub(crate) pipeline: &'a wgpu::RenderPipeline,
    pub(crate) sources: &'a [&'a Picture],
    pub(crate) target: &'a wgpu::TextureView,
    /// Whether the pipeline blends with what the target holds.
    pub(crate) blends: bool,
}

impl FilterPass<'_> {
    pub(crate) fn encode(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites<'_>>,
    ) {
        let clear = (!self.blends).then_some(wgpu::Color::TRANSPARENT);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(self.label),
            color_attachments: &[gpu::color_attachment(self.target, clear)],
            timestamp_writes,
            ..Default::default()
        });
        pass.set_pipeline(self.pipeline);
        for (index, source) in (0..).zip(self.sources) {
            pass.set_bind_group(index, &source.group, &[]);
        }
        pass.draw(0..3, 0..1);
    }
}
