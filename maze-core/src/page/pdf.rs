//! A PDF as one picture of its pages, one under another.

use std::panic::{AssertUnwindSafe, catch_unwind};

use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_syntax::{LoadPdfError, Pdf};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::RgbaImage;

use super::{Overflow, Page};
use crate::Error;

/// A long document is drawn at a lower density, to stay near this.
const PIXEL_BUDGET: f32 = 48e6;

/// Also returns whether pages were left out.
pub(super) fn render(bytes: &[u8], overflow: Overflow) -> Result<(RgbaImage, bool), Error> {
    // The reader makes do with a file that is cut short, and draws what is missing blank.
    if !bytes[bytes.len().saturating_sub(2048)..].windows(5).any(|word| word == b"%%EOF") {
        return Err(Error::DamagedPicture("the PDF ends early".into()));
    }
    // The reader does not promise to survive every damaged file.
    catch_unwind(AssertUnwindSafe(|| render_pages(bytes, overflow)))
        .unwrap_or_else(|_| Err(Error::DamagedPicture("the PDF cannot be drawn".into())))
}

fn render_pages(bytes: &[u8], overflow: Overflow) -> Result<(RgbaImage, bool), Error> {
    let pdf = Pdf::new(bytes.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(_) => {
            Error::Unsupported { kind: "a PDF with a password", cure: "print it to a PDF without one" }
        }
        LoadPdfError::Invalid => Error::DamagedPicture("the PDF cannot be read".into()),
    })?;
    let pages = pdf.pages();
    // Every page is drawn to the full width, so only its shape matters.
    let aspects: Vec<f32> = pages.iter().map(|page| page.render_dimensions()).map(|(w, h)| h / w).collect();
    let most = (Page::MAX_HEIGHT / Page::WIDTH) as f32;
    let mut total = 0.0;
    let mut count = 0;
    for &aspect in &aspects {
        if !aspect.is_finite() || total + aspect > most {
            break;
        }
        total += aspect;
        count += 1;
    }
    if aspects.is_empty() {
        return Err(Error::DamagedPicture("the PDF has no pages".into()));
    }
    if count == 0 || (count < aspects.len() && overflow == Overflow::Refuse) {
        return Err(Error::TooManyPages { found: aspects.len(), limit: count });
    }

    let tallest = aspects[..count].iter().copied().fold(0.0, f32::max);
    let width = (PIXEL_BUDGET / total).sqrt().clamp(Page::WIDTH as f32, Page::MAX_PICTURE_WIDTH as f32);
    let width = width.min(f32::from(u16::MAX) / tallest).floor();
    let cache = RenderCache::new();
    let mut pixels = Vec::with_capacity((4.0 * width * width * total) as usize);
    for page in pages.iter().take(count) {
        let page_width = page.render_dimensions().0;
        // The reader rounds the size down, so the scale aims at the middle of the last pixel.
        let settings = PixmapSettings {
            x_scale: (width + 0.5) / page_width,
            y_scale: width / page_width,
            bg_color: WHITE,
        };
        let drawn = hayro::render(
            page,
            &cache,
            &InterpreterSettings::default(),
            &RenderSettings::default(),
            &settings,
        );
        pixels.extend_from_slice(drawn.data_as_u8_slice());
    }
    let height = pixels.len() / 4 / width as usize;
    let picture =
        RgbaImage::from_raw(width as u32, height as u32, pixels).expect("the pages are equally wide");
    Ok((picture, count < aspects.len()))
}
