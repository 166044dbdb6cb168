//! What the game does where it cannot open a window.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::json;
use wwm_render::Quality;

use super::runs::Outcome;
use super::{open_stages, shot};
use crate::cli::{Options, View};
use crate::pages::BUNDLED;
use crate::pictures::opaque_png;
use crate::storage::{Home, write_whole};
use crate::terminal::{note, say, say_json};

const FOLDER: &str = "wwm-out";

pub(super) fn run(reason: &str, page: Option<&OsStr>, options: &Options) -> Result<()> {
    note(format_args!("There is no window, because {reason}. The autopilot plays instead."));
    let stages = open_stages(page.unwrap_or(BUNDLED[0].name.as_ref()), options)?;
    let folders = [Path::new(FOLDER).to_owned(), Home::find().folder().join(FOLDER)];
    let folder = folders.iter().find(|folder| std::fs::create_dir_all(folder).is_ok());
    let folder = folder
        .with_context(|| format!("cannot make the folder {FOLDER}; run the game where you may write"))?;
    let report = |kind: &str, path: &Path| match options.json {
        true => say_json(&json!({ kind: path.display().to_string() })),
        false => say(format_args!("{kind}: {}", path.display())),
    };
    let gpu = crate::gpu::without_window()
        .inspect_err(|error| note(format_args!("There is no picture, because {error:#}.")))
        .ok();

    for index in 0..stages.count() {
        let level = Arc::new(stages.load(index)?);
        Outcome::of(index, &level.trial.take).print(options);
        let plan = folder.join(format!("plan-{}.png", index + 1));
        write_whole(&plan, &opaque_png(&level.textured.plan())?)?;
        report("plan", &plan);
        if let Some(gpu) = gpu.as_ref().filter(|_| index == 0) {
            let picture = folder.join("shot.png");
            let seconds = wwm_game_sim::seconds(level.trial.take.ticks) * 0.3;
            shot::render(gpu, &level, (seconds, View::Chase), ([1280, 720], Quality::FINEST), &picture)?;
            report("picture", &picture);
        }
    }
    Ok(())
}
