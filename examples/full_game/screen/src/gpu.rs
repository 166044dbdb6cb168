//! Finding a graphics device.

use std::sync::Arc;

/// Why there is no picture.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GraphicsError {
    /// The system has nothing to draw with.
    #[error(
        "no graphics adapter was found; install a graphics driver (on Debian or Ubuntu, mesa-vulkan-drivers also \
         draws without a graphics card)"
    )]
    NoAdapter,
    /// The adapter refused, for this reason.
    #[error("the graphics adapter did not start: {0}")]
    Device(String),
    /// The adapter and the display do not go together.
    #[error("the graphics adapter cannot draw to this display")]
    Surface,
    /// The stage cannot be drawn, for this reason.
    #[error("{0}")]
    Scenery(String),
}

impl From<crate::scenery::Error> for GraphicsError {
    fn from(error: crate::scenery::Error) -> Self {
        Self::Scenery(error.to_string())
    }
}

/// A device, and where it came from.
#[derive(Debug)]
#[non_exhaustive]
pub struct Gpu {
    /// The graphics card or software rasteriser that was chosen.
    pub adapter: wgpu::Adapter,
    /// The adapter's device, with the limits of WebGL2.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Takes the fastest adapter that can draw to `surface`, or to a texture if there is none. `report` gets the
    /// device's errors.
    pub async fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        report: fn(&str),
    ) -> Result<Self, GraphicsError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await.map_err(|_| GraphicsError::NoAdapter)?;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("wwm"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits()),
            // The default reserves blocks of 128 MB, for a game that needs one large texture and little else.
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let opened = adapter.request_device(&descriptor).await;
        let (device, queue) = opened.map_err(|error| GraphicsError::Device(error.to_string()))?;
        // A lost device makes an error of every call, and wgpu's own handler would panic at the first.
        device.on_uncaptured_error(Arc::new(move |error| report(&format!("graphics: {error}"))));
        Ok(Self { adapter, device, queue })
    }
}
