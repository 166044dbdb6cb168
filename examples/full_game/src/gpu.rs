//! Finding a graphics device.

use std::sync::Arc;

use anyhow::{Context, Result};

/// A device, and where it came from.
#[derive(Debug)]
pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Takes the fastest adapter that can draw to `surface`, or to a texture if there is none.
    pub(crate) fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).ok().context(
            "no graphics adapter was found; install a graphics driver (on Debian or Ubuntu, mesa-vulkan-drivers \
             also draws without a graphics card)",
        )?;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("wwm"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits()),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .context("the graphics adapter did not start")?;
        // A lost device makes an error of every call, and wgpu's own handler would panic at the first.
        device
            .on_uncaptured_error(Arc::new(|error| crate::terminal::note(format_args!("graphics: {error}"))));
        Ok(Self { adapter, device, queue })
    }

    pub(crate) fn without_window() -> Result<Self> {
        Self::new(&instance(wgpu::InstanceDescriptor::new_without_display_handle()), None)
    }
}

/// A plain `cargo run` is a debug build, in which wgpu would otherwise load the drivers' slow validation layers.
pub(crate) fn instance(descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    wgpu::Instance::new(
        wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..descriptor }.with_env(),
    )
}
