//! This machine's graphics device.

use anyhow::Result;
use wwm_game_screen::Gpu;

pub(crate) fn open(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<Gpu> {
    Ok(pollster::block_on(Gpu::open(instance, surface, |error| crate::terminal::note(error)))?)
}

pub(crate) fn without_window() -> Result<Gpu> {
    open(&instance(wgpu::InstanceDescriptor::new_without_display_handle()), None)
}

/// A plain `cargo run` is a debug build, in which wgpu would otherwise load the drivers' slow validation layers.
pub(crate) fn instance(descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    wgpu::Instance::new(
        wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..descriptor }.with_env(),
    )
}
