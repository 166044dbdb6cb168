//! The stages of the player's latest pages, as they were played. Each page is a folder of `pages`.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use image::ImageFormat;
use serde::{Deserialize, Serialize};
use wwm_game_screen::{KeptPage, PageChoice};
use wwm_maze_core::TexturedStage;

use super::{Home, read_at_most, write_whole};

const FORMAT: u32 = 1;
/// It is written last, so a folder without it is unfinished.
const ABOUT: &str = "about.json";
const THUMBNAIL: &str = "thumbnail.png";

#[derive(Debug, Serialize, Deserialize)]
struct About {
    format: u32,
    title: String,
    source: String,
    /// Whether the source came from a page or a guest, and so may only be a public address.
    is_linked: bool,
    stages: Vec<u64>,
    played_at: SystemTime,
}

#[derive(Debug)]
pub(crate) struct KeptPages(PathBuf);

impl KeptPages {
    pub(crate) fn new(home: &Home) -> Self {
        Self(home.folder().join("pages"))
    }

    fn folder(&self, id: u64) -> PathBuf {
        self.0.join(format!("{id:016x}"))
    }

    /// The latest first. Whatever cannot be read, or is of a later format, is passed over and left alone.
    fn entries(&self) -> Vec<(u64, About)> {
        let entry = |folder: std::fs::DirEntry| {
            let id = u64::from_str_radix(folder.file_name().to_str()?, 16).ok()?;
            Some((id, read_about(&folder.path()).ok().filter(|about| about.format == FORMAT)?))
        };
        let mut entries: Vec<_> =
            self.0.read_dir().into_iter().flatten().flatten().filter_map(entry).collect();
        entries.sort_by_key(|(_, about)| std::cmp::Reverse(about.played_at));
        entries
    }

    pub(crate) fn list(&self) -> Vec<KeptPage> {
        let page = |(id, about): (u64, About)| {
            let picture = image::open(self.folder(id).join(THUMBNAIL)).unwrap_or_default();
            let mut page = KeptPage::new(id, &picture.into_rgba8());
            page.title = about.title;
            page.source = about.source;
            page.stages = about.stages;
            page
        };
        self.entries().into_iter().map(page).collect()
    }

    /// Keeps the stages in place of any from the same source, and forgets the oldest pages.
    pub(crate) fn keep(&self, choice: &PageChoice, stages: &[&TexturedStage]) -> Result<()> {
        let source = match choice {
            PageChoice::Typed(text) | PageChoice::Linked(text) => text.clone(),
            PageChoice::File(path) => path.display().to_string(),
            _ => return Ok(()),
        };
        let Some(first) = stages.first() else { return Ok(()) };
        let id = first.stage.identity();
        let folder = self.folder(id);
        TexturedStage::save_each(stages.iter().copied(), &folder)?;
        KeptPage::new(id, &first.texture)
            .thumbnail
            .picture()
            .save_with_format(folder.join(THUMBNAIL), ImageFormat::Png)?;
        let name = source.trim_end_matches('/').rsplit(['/', '\\']).next().unwrap_or_default();
        let about = About {
            format: FORMAT,
            title: if first.stage.title.is_empty() { name.into() } else { first.stage.title.clone() },
            is_linked: matches!(choice, PageChoice::Linked(_)),
            stages: stages.iter().map(|textured| textured.stage.identity()).collect(),
            played_at: SystemTime::now(),
            source,
        };
        write_whole(&folder.join(ABOUT), &serde_json::to_vec(&about)?)?;

        let others = self.entries().into_iter().filter(|(other, _)| *other != id);
        let (replaced, kept): (Vec<_>, Vec<_>) = others.partition(|(_, other)| other.source == about.source);
        for (old, _) in replaced.iter().chain(kept.iter().skip(KeptPage::MOST - 1)) {
            std::fs::remove_dir_all(self.folder(*old))?;
        }
        Ok(())
    }

    /// Also makes the page the latest.
    pub(crate) fn load(&self, id: u64) -> Result<Vec<TexturedStage>> {
        let folder = self.folder(id);
        let about = About { played_at: SystemTime::now(), ..read_about(&folder)? };
        // The stages can be played even if the order cannot be saved.
        _ = write_whole(&folder.join(ABOUT), &serde_json::to_vec(&about)?);
        Ok(TexturedStage::load_all(&folder)?)
    }

    pub(crate) fn source(&self, id: u64) -> Result<PageChoice> {
        let About { source, is_linked, .. } = read_about(&self.folder(id))?;
        Ok(if is_linked { PageChoice::Linked(source) } else { PageChoice::Typed(source) })
    }
}

fn read_about(folder: &Path) -> Result<About> {
    let path = folder.join(ABOUT);
    serde_json::from_slice(&read_at_most(&path, 1 << 20)?)
        .with_context(|| format!("cannot read {}", path.display()))
}

#[cfg(test)]
mod tests {
    use wwm_maze_core::Stage;

    use super::*;

    #[test]
    fn the_latest_pages_keep_their_stages_until_they_are_taken_afresh() {
        let folder = tempfile::tempdir().unwrap();
        let kept = KeptPages::new(&Home::at(folder.path()));
        let stages = |variant: usize| {
            let mut stage = Stage::from_json(include_bytes!("../../tests/samples/stage-1.json")).unwrap();
            stage.restarts.extend(vec![stage.start; variant]);
            [TexturedStage {
                stage,
                texture: image::RgbaImage::from_pixel(128, 20, image::Rgba([9, 9, 9, 255])),
            }]
        };
        for page in 0..8 {
            kept.keep(&PageChoice::Linked(format!("example.org/{page}")), &stages(page).each_ref()).unwrap();
        }
        let listed = kept.list();
        assert_eq!((listed.len(), listed[5].source.as_str()), (6, "example.org/2"));
        assert!(kept.load(listed[5].id).unwrap() == stages(2));
        assert_eq!(kept.list()[0].id, listed[5].id);

        let source = kept.source(listed[1].id).unwrap();
        assert_eq!(source, PageChoice::Linked("example.org/6".into()));
        kept.keep(&source, &stages(9).each_ref()).unwrap();
        assert!(kept.list().len() == 6 && kept.load(listed[1].id).is_err());
    }
}
