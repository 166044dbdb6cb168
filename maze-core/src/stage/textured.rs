//! Stage files and their textures.

use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use image::RgbaImage;

use crate::error::InFile;
use crate::files::{self, MAX_JSON_BYTES, MAX_PICTURE_BYTES};
use crate::folder::{self, Change};
use crate::page::{picture, scaling};
use crate::{Error, Page, Stage, StageFault};

// Of one folder. Both are more than the largest page makes.
const MAX_STAGES: usize = 100;
const MAX_TEXTURE_PIXELS: usize = 150_000_000;

/// A stage with the picture that lies on its islands.
#[derive(Clone, Debug, PartialEq)]
pub struct TexturedStage {
    /// The maze.
    pub stage: Stage,
    /// Covers the stage's whole width and height, at any density: opaque, sRGB.
    pub texture: RgbaImage,
}

impl TexturedStage {
    /// Pairs a stage with its part of the page that it was built from.
    pub fn new(stage: Stage, page: &Page) -> Self {
        Self { texture: page.texture(&stage), stage }
    }

    /// A validated stage and its texture from the bytes of their files.
    ///
    /// # Errors
    /// Those of [`Stage::from_json`], or if the texture is no usable picture.
    pub fn from_bytes(json: &[u8], texture: &[u8]) -> Result<Self, Error> {
        Ok(Self { stage: Stage::from_json(json)?, texture: decode_texture(texture)? })
    }

    /// Reads and validates a stage file, and reads the texture that it names.
    ///
    /// # Errors
    /// Those of [`TexturedStage::from_bytes`], or if a file cannot be read. The error names the file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let _lock = path.parent().map(folder::open_for_reading).transpose()?;
        Self::read(path)
    }

    fn read(path: &Path) -> Result<Self, Error> {
        let stage = Stage::from_json(&files::read(path, MAX_JSON_BYTES)?).in_file(path)?;
        let image = path.with_file_name(&stage.image);
        let texture = decode_texture(&files::read(&image, MAX_PICTURE_BYTES)?).in_file(&image)?;
        Ok(Self { stage, texture })
    }

    /// Reads `stage-1.json`, `stage-2.json` and so on from `folder`.
    ///
    /// # Errors
    /// Those of [`TexturedStage::load`], also if there is no stage; [`Error::MissingStage`] if their numbers have
    /// a gap; and [`Error::TooManyStages`].
    pub fn load_all(folder: impl AsRef<Path>) -> Result<Vec<Self>, Error> {
        let folder = folder.as_ref();
        let too_much = || Err(Error::TooManyStages).in_file(folder);
        let _lock = folder::open_for_reading(folder)?;
        let numbers = stage_numbers(folder);
        if let Some((number, _)) = (1..).zip(&numbers).find(|&(expected, &found)| expected != found) {
            return Err(Error::MissingStage { number }).in_file(folder);
        }
        if numbers.len() > MAX_STAGES {
            return too_much();
        }
        let mut stages = Vec::new();
        let mut pixels = 0;
        for number in 1..=numbers.len().max(1) {
            let textured = Self::read(&folder.join(stage_name(number)))?;
            pixels += textured.texture.pixels().len();
            if pixels > MAX_TEXTURE_PIXELS {
                return too_much();
            }
            stages.push(textured);
        }
        Ok(stages)
    }

    /// Writes the stage to `path`, and its texture beside it under the name in [`Stage::image`].
    ///
    /// # Errors
    /// If [`Stage::image`] is not a plain file name, or a file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        if !is_file_name(&self.stage.image) {
            return Err(StageFault::ImageName).in_file(path);
        }
        files::write(&path.with_file_name(&self.stage.image), &self.texture_png()?)?;
        files::write(path, self.stage.to_json().as_bytes())
    }

    /// Writes `stage-N.json`, its texture and `plan-N.png` into `folder` for N from 1, and returns the paths
    /// of the stage files. Those of an earlier, longer page are removed, so that they are not played with these.
    ///
    /// The stages are replaced all at once or not at all, even if the program dies or another writes there too.
    /// A texture whose name belongs to another stage is renamed `stage-N.png`.
    ///
    /// # Errors
    /// Those of [`TexturedStage::save`], or if an earlier stage cannot be removed.
    pub fn save_all(stages: &[Self], folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
        Self::save_each(stages, folder)
    }

    /// As [`TexturedStage::save_all`], for stages that are made one at a time. The textures of a whole page take as
    /// much memory again as the page.
    ///
    /// # Errors
    /// Those of [`TexturedStage::save_all`].
    pub fn save_each(
        stages: impl IntoIterator<Item: Borrow<Self>, IntoIter: ExactSizeIterator>,
        folder: impl AsRef<Path>,
    ) -> Result<Vec<PathBuf>, Error> {
        let stages = stages.into_iter();
        let folder = folder.as_ref();
        let change = Change::begin(folder)?;
        for number in stage_numbers(folder).into_iter().filter(|&number| number > stages.len()) {
            for name in [stage_name(number), texture_name(number), plan_name(number)] {
                change.remove(&name)?;
            }
        }
        let mut paths = Vec::new();
        let mut textures = BTreeSet::new();
        for (number, textured) in (1..).zip(stages) {
            let textured = textured.borrow();
            let path = folder.join(stage_name(number));
            let mut stage = textured.stage.clone();
            if !is_file_name(&stage.image) {
                return Err(StageFault::ImageName).in_file(&path);
            }
            let name = stage.image.to_lowercase();
            if ["stage-", "plan-", "page.", "."].iter().any(|start| name.starts_with(start))
                || !textures.insert(name)
            {
                stage.image = texture_name(number);
            }
            change.write(&stage.image, &textured.texture_png()?)?;
            change.write(&plan_name(number), &picture::encode_png(&textured.plan())?)?;
            change.write(&stage_name(number), stage.to_json().as_bytes())?;
            paths.push(path);
        }
        change.commit()?;
        Ok(paths)
    }

    /// The texture as a PNG file.
    ///
    /// # Errors
    /// If the texture has no pixels.
    pub fn texture_png(&self) -> Result<Vec<u8>, Error> {
        picture::encode_png(&self.texture)
    }

    /// Everything in the stage drawn over the page; see [`draw_plan`](crate::draw_plan).
    pub fn plan(&self) -> RgbaImage {
        crate::draw_plan(&self.stage, &self.texture)
    }
}

fn stage_name(number: usize) -> String {
    format!("stage-{number}.json")
}

fn texture_name(number: usize) -> String {
    format!("stage-{number}.png")
}

fn plan_name(number: usize) -> String {
    format!("plan-{number}.png")
}

/// The N of every `stage-N.json` in a folder.
pub(crate) fn stage_numbers(folder: &Path) -> BTreeSet<usize> {
    let number_of = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let number = name.strip_prefix("stage-")?.strip_suffix(".json")?.parse().ok()?;
        // No folder is built with a higher one, so that is a name such as `stage-2024.json`.
        ((1..=MAX_STAGES + 1).contains(&number) && name == stage_name(number)).then_some(number)
    };
    std::fs::read_dir(folder.join(".")).into_iter().flatten().flatten().filter_map(number_of).collect()
}

/// Oversized textures are scaled down, so that every texture fits a GPU's smallest limit of 4096 pixels.
fn decode_texture(bytes: &[u8]) -> Result<RgbaImage, Error> {
    let texture = picture::decode(bytes)?;
    let size = (texture.width().min(Page::MAX_PICTURE_WIDTH), texture.height().min(2 * Stage::MAX_HEIGHT));
    Ok(scaling::shrink(texture, size.0, size.1))
}

/// Whether `name` stays in its folder on every system.
pub(super) fn is_file_name(name: &str) -> bool {
    !name.trim_matches(['.', ' ']).is_empty() && !name.chars().any(|c| c.is_control() || "/\\:".contains(c))
}
