//! Scripts that the game's font lacks are drawn by the browser, which has the system's fonts.

use egui::{ColorImage, FontFamily, GlyphBitmap, GlyphRasterizer, RasterizedGlyph, vec2};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./glyphs.js")]
extern "C" {
    type Glyph;

    #[wasm_bindgen(js_name = drawGlyph)]
    fn draw_glyph(cluster: &str, size: f32, is_heavy: bool) -> Option<Glyph>;
    #[wasm_bindgen(method, getter)]
    fn width(this: &Glyph) -> usize;
    #[wasm_bindgen(method, getter)]
    fn left(this: &Glyph) -> f32;
    #[wasm_bindgen(method, getter)]
    fn top(this: &Glyph) -> f32;
    #[wasm_bindgen(method, getter)]
    fn advance(this: &Glyph) -> f32;
    #[wasm_bindgen(method, getter)]
    fn pixels(this: &Glyph) -> Vec<u8>;
}

pub(crate) fn rasterizer() -> GlyphRasterizer {
    GlyphRasterizer::new("browser", |request| {
        let glyph =
            draw_glyph(request.cluster, request.font_size_px, *request.family != FontFamily::Proportional)?;
        let pixels = glyph.pixels();
        let width = glyph.width();
        let image =
            ColorImage::from_rgba_unmultiplied([width, pixels.len().checked_div(4 * width)?], &pixels);
        let is_color = egui::has_emoji_presentation(request.cluster);
        let bitmap = GlyphBitmap { image, offset_px: vec2(glyph.left(), glyph.top()), is_color };
        Some(RasterizedGlyph { bitmap, advance_px: glyph.advance() })
    })
}
