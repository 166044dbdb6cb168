//! `shot`.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use image::buffer::ConvertBuffer;
use image::{ImageFormat, RgbaImage};
use serde_json::json;
use wwm_game_screen::{Gpu, LoadedStage, MatchView, Painter, Settings};
use wwm_render::{Offscreen, Quality, Stats};

use super::open_stages;
use crate::cli::{Fidelity, Options, Shot, View};
use crate::pictures::{encode_jpeg, opaque_png};
use crate::storage::write_whole;
use crate::terminal::{say, say_json};

/// How long the fireworks are watched before the next stage follows.
const AFTERGLOW_SECONDS: f32 = 4.0;
const JPEG_QUALITY: u8 = 75;

pub(super) fn run(job: &Shot, options: &Options) -> Result<()> {
    let stages = open_stages(&job.page, options)?;
    let mut loaded = LoadedStage::new(stages.stage(0))?;
    let mut at = job.at;
    for index in 1..stages.count() {
        let length = wwm_game_sim::seconds(loaded.trial.take.ticks) + AFTERGLOW_SECONDS;
        if at <= length {
            break;
        }
        loaded = LoadedStage::new(stages.stage(index))?;
        at -= length;
    }
    let quality = if job.quality == Fidelity::Full { Quality::FINEST } else { Quality::LOWEST };
    let stats = render(
        &crate::gpu::without_window()?,
        &Arc::new(loaded),
        (at, job.view),
        (job.size, quality),
        &job.out,
    )?;
    if options.json {
        say_json(&json!({"draw_calls": stats.draw_calls, "triangles": stats.triangles}));
    } else {
        say(format_args!(
            "{}: {} draw calls, {} triangles",
            job.out.display(),
            stats.draw_calls,
            stats.triangles
        ));
    }
    Ok(())
}

/// Writes the picture of the autopilot's run at `seconds`.
pub(super) fn render(
    Gpu { device, queue, .. }: &Gpu,
    loaded: &Arc<LoadedStage>,
    (seconds, view): (f32, View),
    (size, quality): ([u32; 2], Quality),
    path: &Path,
) -> Result<Stats> {
    let settings = Settings::default();
    let mut match_view = MatchView::recorded(Arc::clone(loaded), &loaded.trial.take, &settings)?;
    match_view.fast_forward(seconds, &settings);
    match_view.set_map_view(view == View::Map);

    let target = Offscreen::new(device, queue, size)?;
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut painter = Painter::new(device, queue, Offscreen::FORMAT);
    let stats = painter.draw_match(&mut encoder, (target.view(), size), Some(&match_view), quality)?;
    let picture = RgbaImage::from_raw(size[0], size[1], target.finish(encoder)?)
        .context("the picture has the wrong size")?;

    let is_jpeg = ImageFormat::from_path(path).is_ok_and(|format| format == ImageFormat::Jpeg);
    let file = if is_jpeg { encode_jpeg(&picture.convert(), JPEG_QUALITY)? } else { opaque_png(&picture)? };
    write_whole(path, &file)?;
    Ok(stats)
}
