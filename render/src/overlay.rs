use std::fmt;

/// Draws text and shapes with [egui](https://docs.rs/egui) over a finished frame.
///
/// It passes no input on. For menus that take clicks, use `egui-winit` and `egui-wgpu` directly.
pub struct EguiOverlay {
    device: wgpu::Device,
    queue: wgpu::Queue,
    context: egui::Context,
    renderer: egui_wgpu::Renderer,
}

impl EguiOverlay {
    /// An overlay for targets of this format. Its font is Inter, which covers Latin, Greek and Cyrillic.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let renderer = egui_wgpu::Renderer::new(device, format, Default::default());
        let context = egui::Context::default();
        let mut fonts = egui::FontDefinitions::default();
        fonts.font_data.insert(
            "Inter".into(),
            egui::FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).into(),
        );
        for family in [egui::FontFamily::Proportional, egui::FontFamily::Monospace] {
            fonts.families.entry(family).or_default().insert(0, "Inter".into());
        }
        context.set_fonts(fonts);
        Self { device: device.clone(), queue: queue.clone(), context, renderer }
    }

    /// For setting fonts and loading textures.
    pub fn context(&self) -> &egui::Context {
        &self.context
    }

    /// Draws what `paint` adds. The target is `height` points high whatever its pixels, so a layout fits any size.
    /// Submit the encoder before the next call.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        height: f32,
        paint: impl FnMut(&mut egui::Ui),
    ) {
        let size_in_pixels = [target.texture().width(), target.texture().height()];
        let pixels = egui::Vec2::from(size_in_pixels.map(|side| side as f32));
        let pixels_per_point = if height > 0.0 { (pixels.y / height).clamp(0.05, 20.0) } else { 1.0 };
        let mut input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, pixels / pixels_per_point)),
            max_texture_side: Some(self.device.limits().max_texture_dimension_2d as usize),
            ..Default::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(pixels_per_point);
        let mut output = self.context.run_ui(input, paint);
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in deltas {
                self.renderer.update_texture(&self.device, &self.queue, id, &delta);
            }
        }
        let primitives = self.context.tessellate(std::mem::take(&mut output.shapes), pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
        self.renderer.update_buffers(&self.device, &self.queue, encoder, &primitives, &screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let color =
            wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
        let descriptor =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
        self.renderer.render(
            &mut encoder.begin_render_pass(&descriptor).forget_lifetime(),
            &primitives,
            &screen,
        );
        for id in std::mem::take(&mut output.textures_delta.free) {
            self.renderer.free_texture(&id);
        }
    }

    /// Adds white text of `size` points, centred on `at`, on a rounded plate of `color`.
    pub fn label(ui: &egui::Ui, at: glam::Vec2, text: &str, size: f32, color: crate::Color) {
        let [red, green, blue, alpha] = color.0;
        let text =
            ui.painter().layout_no_wrap(text.into(), egui::FontId::proportional(size), egui::Color32::WHITE);
        let rect = egui::Rect::from_center_size(at.to_array().into(), text.size());
        let fill = egui::Color32::from_rgba_unmultiplied(red, green, blue, alpha);
        ui.painter().rect_filled(rect.expand2(egui::vec2(0.6, 0.2) * size), size, fill);
        ui.painter().galley(rect.min, text, egui::Color32::WHITE);
    }

    /// Adds a small picture with sharp pixels, such as a QR code, centred on `at` and `width` points wide. `rgba` is its
    /// rows from the top, `columns` pixels each. It is drawn as rectangles, so give a large one to egui as a texture.
    pub fn pixels(ui: &egui::Ui, at: glam::Vec2, width: f32, columns: usize, rgba: &[u8]) {
        let columns = columns.max(1);
        let side = width / columns as f32;
        let corner = at - glam::Vec2::new(width, side * (rgba.len() / 4 / columns) as f32) / 2.0;
        let mut mesh = egui::Mesh::default();
        for (index, &[red, green, blue, alpha]) in rgba.as_chunks().0.iter().enumerate() {
            let min = corner + glam::Vec2::new((index % columns) as f32, (index / columns) as f32) * side;
            let rect = egui::Rect::from_min_size(min.to_array().into(), egui::Vec2::splat(side));
            mesh.add_colored_rect(rect, egui::Color32::from_rgba_unmultiplied(red, green, blue, alpha));
        }
        ui.painter().add(mesh);
    }
}

impl fmt::Debug for EguiOverlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EguiOverlay").finish_non_exhaustive()
    }
}
