//! What the examples need besides the library: a device, and a PNG file.

use std::error::Error;

pub(crate) fn open_device() -> Result<(wgpu::Device, wgpu::Queue), Box<dyn Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
    Ok(pollster::block_on(
        adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }),
    )?)
}

/// Saves to the file named on the command line, or else to `default`.
pub(crate) fn save(default: &str, [width, height]: [u32; 2], rgba: &[u8]) -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).unwrap_or_else(|| default.into());
    image::save_buffer(&path, rgba, width, height, image::ColorType::Rgba8)?;
    println!("wrote {path}");
    Ok(())
}
