use crate::Error;

/// A window's surface, kept configured through resizing and hiding.
#[derive(Debug)]
pub struct Onscreen {
    device: wgpu::Device,
    queue: wgpu::Queue,
    surface: wgpu::Surface<'static>,
    /// Its width is 0 while the surface needs configuring.
    configuration: wgpu::SurfaceConfiguration,
}

impl Onscreen {
    /// Takes over a surface, which then presents at the display's rate.
    ///
    /// # Errors
    /// If the adapter cannot draw to it.
    pub fn new(
        adapter: &wgpu::Adapter,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        surface: wgpu::Surface<'static>,
    ) -> Result<Self, Error> {
        let mut configuration = surface.get_default_config(adapter, 0, 0).ok_or(Error::Surface)?;
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        // Shading happens on sRGB-encoded values, so a format that stores them as they are saves a conversion.
        let plain = configuration.format.remove_srgb_suffix();
        if surface.get_capabilities(adapter).formats.contains(&plain) {
            configuration.format = plain;
        }
        Ok(Self { device: device.clone(), queue: queue.clone(), surface, configuration })
    }

    /// The format to give to [`Renderer::new`](crate::Renderer::new).
    pub fn format(&self) -> wgpu::TextureFormat {
        self.configuration.format
    }

    /// Calls `draw` for a window of `size` pixels, and presents what it drew. While the window is hidden or is being
    /// resized there may be nothing to draw to; then `draw` is not called, and the result is `None`.
    pub fn present<T>(
        &mut self,
        size: [u32; 2],
        draw: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::TextureView) -> T,
    ) -> Option<T> {
        if size.contains(&0) {
            return None;
        }
        let size = size.map(|side| side.min(self.device.limits().max_texture_dimension_2d));
        if size != [self.configuration.width, self.configuration.height] {
            [self.configuration.width, self.configuration.height] = size;
            self.surface.configure(&self.device, &self.configuration);
        }
        let (wgpu::CurrentSurfaceTexture::Success(target) | wgpu::CurrentSurfaceTexture::Suboptimal(target)) =
            self.surface.get_current_texture()
        else {
            self.configuration.width = 0;
            return None;
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let result = draw(&mut encoder, &target.texture.create_view(&Default::default()));
        self.queue.submit([encoder.finish()]);
        self.queue.present(target);
        Some(result)
    }
}
