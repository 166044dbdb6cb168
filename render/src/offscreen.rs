use std::sync::mpsc;

use crate::error::check_limit;
use crate::{Error, gpu};

/// A target without a window, whose pixels can be read back.
#[derive(Debug)]
pub struct Offscreen {
    device: wgpu::Device,
    queue: wgpu::Queue,
    view: wgpu::TextureView,
}

impl Offscreen {
    /// The format that [`Offscreen::new`] uses.
    pub const FORMAT: wgpu::TextureFormat = gpu::COLOR_FORMAT;

    /// A target of this width and height.
    ///
    /// # Errors
    /// If a side is 0, or longer than the device allows.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, size: [u32; 2]) -> Result<Self, Error> {
        Self::with_format(device, queue, size, Self::FORMAT)
    }

    /// A target of another colour format that can be rendered to.
    ///
    /// # Errors
    /// Those of [`Offscreen::new`].
    pub fn with_format(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        size @ [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
    ) -> Result<Self, Error> {
        if size.contains(&0) {
            return Err(Error::ImageSize { width, height, bytes: 0 });
        }
        check_limit(
            "pixels on a side",
            width.max(height) as usize,
            device.limits().max_texture_dimension_2d.into(),
        )?;
        let usage = gpu::DRAW_AND_SAMPLE | wgpu::TextureUsages::COPY_SRC;
        let texture = device.create_texture(&gpu::texture_descriptor("offscreen", size, format, usage));
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            view: texture.create_view(&Default::default()),
        })
    }

    /// What to render into.
    pub fn view(&self) -> &wgpu::TextureView {
        &self.view
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        [self.view.texture().width(), self.view.texture().height()]
    }

    /// Submits the encoder, waits for the device, and returns the pixels as tight rows from the top.
    ///
    /// # Errors
    /// If the device is lost or cannot hold the copy. A browser cannot wait, so there it always fails.
    pub fn finish(&self, mut encoder: wgpu::CommandEncoder) -> Result<Vec<u8>, Error> {
        let failed = |error: &dyn std::fmt::Display| Error::Readback(error.to_string());
        let texture = self.view.texture();
        let pixel =
            texture.format().block_copy_size(None).ok_or_else(|| failed(&"its format has no plain bytes"))?;
        let row = texture.width() * pixel;
        let padded_row = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = padded_row as usize * texture.height() as usize;
        check_limit("bytes in one buffer", bytes, self.device.limits().max_buffer_size)?;
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = gpu::empty_buffer(&self.device, "readback", bytes as u64, usage);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_row), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        self.queue.submit([encoder.finish()]);

        let (sender, receiver) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| failed(&error))?;
        // Another thread's poll may be the one that runs the callback.
        let mapped =
            if cfg!(target_family = "wasm") { receiver.try_recv().ok() } else { receiver.recv().ok() };
        mapped.ok_or_else(|| failed(&"the device has not finished"))?.map_err(|error| failed(&error))?;
        let padded = buffer.get_mapped_range(..).map_err(|error| failed(&error))?;
        Ok(padded.chunks(padded_row as usize).map(|line| &line[..row as usize]).collect::<Vec<_>>().concat())
    }
}
