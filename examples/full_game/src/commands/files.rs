//! `capture` and `build`.

use anyhow::{Result, bail};
use serde_json::json;
use wwm_maze_core::TexturedStage;
use wwm_maze_core::capture::Cancel;

use super::{StderrProgress, open_stages};
use crate::cli::{Options, ToFolder};
use crate::pages::{Opened, Opener};
use crate::terminal::{say, say_json};

/// Always takes a new picture: whoever asks for a capture wants the page as it is now.
pub(super) fn capture(job: &ToFolder, options: &Options) -> Result<()> {
    let (Opened::Page(page) | Opened::Both(page, _)) =
        Opener::new(&Cancel::default()).open(&job.page, &StderrProgress)?
    else {
        bail!(
            "{} holds stages, which are past capturing; name the page that they were built from",
            job.page.display()
        );
    };
    page.save(&job.out)?;
    let [picture, boxes] = ["page.png", "page.json"].map(|name| job.out.join(name).display().to_string());
    if options.json {
        say_json(
            &json!({"picture": picture, "boxes": boxes, "title": page.title(), "height": page.height()}),
        );
    } else {
        say(picture);
        say(boxes);
    }
    Ok(())
}

pub(super) fn build(job: &ToFolder, options: &Options) -> Result<()> {
    let stages = open_stages(&job.page, options)?;
    let mut saved = Vec::new();
    let textured = (0..stages.count()).map(|index| {
        let textured = stages.stage(index);
        saved.push(textured.stage.clone());
        textured
    });
    let files = TexturedStage::save_each(textured, &job.out)?;
    for (number, (file, stage)) in (1..).zip(files.iter().zip(&saved)) {
        let file = file.display().to_string();
        let islands = stage.islands.len();
        let items = stage.small_items.len() + stage.large_items.len();
        if options.json {
            say_json(
                &json!({"stage": number, "file": file, "seed": stage.seed, "islands": islands, "items": items}),
            );
        } else {
            say(format_args!("{file}: {islands} islands, {items} items, seed {}", stage.seed));
        }
    }
    Ok(())
}
