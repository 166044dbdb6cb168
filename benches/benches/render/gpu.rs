//! The device, and the plain wgpu that the baselines are written in.

use wwm_render::Offscreen;

pub(crate) const SIZE: [u32; 2] = [1280, 720];

pub(crate) struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
}

/// One full-screen triangle that samples some pictures.
pub(crate) struct Filter {
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
    target: wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
}

impl Gpu {
    pub(crate) fn open() -> Result<Self, Box<dyn std::error::Error>> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        Ok(Self { device, queue })
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub(crate) fn target(&self, size: [u32; 2]) -> Offscreen {
        Offscreen::new(&self.device, &self.queue, size).unwrap()
    }

    pub(crate) fn wait_for(&self, commands: wgpu::CommandBuffer) {
        self.queue.submit([commands]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }

    /// Records, submits, and waits until the device is done.
    pub(crate) fn run<T>(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> T) -> T {
        let mut encoder = self.encoder();
        let result = record(&mut encoder);
        self.wait_for(encoder.finish());
        result
    }

    pub(crate) fn pipeline(
        &self,
        wgsl: &str,
        change: impl for<'a> FnOnce(wgpu::RenderPipelineDescriptor<'a>) -> wgpu::RenderPipeline,
    ) -> wgpu::RenderPipeline {
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        change(wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }

    /// `color` is a WGSL expression, in which `tap0(uv)`, `tap1(uv)` and so on read the sources.
    pub(crate) fn filter(
        &self,
        color: &str,
        sources: &[&wgpu::TextureView],
        target: &wgpu::TextureView,
        blend: Option<wgpu::BlendState>,
    ) -> Filter {
        let mut wgsl = format!(
            "@group(0) @binding(0) var bilinear: sampler;
            struct Point {{ @builtin(position) clip: vec4f, @location(0) uv: vec2f }}
            @vertex fn vertex(@builtin(vertex_index) i: u32) -> Point {{
                let uv = vec2f(f32(i & 1u), f32(i >> 1u)) * 2.0;
                return Point(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
            }}
            @fragment fn fragment(@location(0) uv: vec2f) -> @location(0) vec4f {{ return {color}; }}"
        );
        for i in 0..sources.len() {
            wgsl += &format!(
                "@group(0) @binding({i} + 1) var source{i}: texture_2d<f32>;
                fn tap{i}(uv: vec2f) -> vec4f {{ return textureSampleLevel(source{i}, bilinear, uv, 0.0); }}"
            );
        }
        let pipeline = self.pipeline(&wgsl, |base| {
            let targets = &[Some(wgpu::ColorTargetState { blend, ..Offscreen::FORMAT.into() })];
            let fragment = base.fragment.clone().map(|fragment| wgpu::FragmentState { targets, ..fragment });
            self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor { fragment, ..base })
        });
        let linear = wgpu::FilterMode::Linear;
        let sampler = self.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: linear,
            min_filter: linear,
            ..Default::default()
        });
        let resources = sources.iter().map(|view| wgpu::BindingResource::TextureView(view));
        let resources = [wgpu::BindingResource::Sampler(&sampler)].into_iter().chain(resources);
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &(0..)
                .zip(resources)
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
                .collect::<Vec<_>>(),
        });
        let load = if blend.is_some() { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(wgpu::Color::BLACK) };
        Filter { pipeline, group, target: target.clone(), load }
    }

    /// A picture painted by a WGSL expression of `uv`.
    pub(crate) fn paint(&self, color: &str) -> Offscreen {
        let (blank, picture) = (self.target([1, 1]), self.target(SIZE));
        let filter = self.filter(&format!("tap0(uv) + {color}"), &[blank.view()], picture.view(), None);
        self.run(|encoder| filter.encode(encoder));
        picture
    }
}

pub(crate) fn attachment(
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
}

impl Filter {
    pub(crate) fn encode(&self, encoder: &mut wgpu::CommandEncoder) {
        let color_attachments = &[attachment(&self.target, self.load)];
        let mut pass = encoder
            .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.draw(0..3, 0..1);
    }
}
