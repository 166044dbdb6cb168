//! Stage files and their textures.

use std::path::{Path, PathBuf};

use image::RgbaImage;

use crate::error::InFile;
use crate::files::{self, MAX_JSON_BYTES, MAX_PICTURE_BYTES};
use crate::page::picture;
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
        let stage = Stage::from_json(&files::read(path, MAX_JSON_BYTES)?).in_file(path)?;
        let image = path.with_file_name(&stage.image);
        let texture = decode_texture(&files::read(&image, MAX_PICTURE_BYTES)?).in_file(&image)?;
        Ok(Self { stage, texture })
    }

    /// Reads `stage-1.json`, `stage-2.json` and so on from `folder`, up to the first that is missing.
    ///
    /// # Errors
    /// Those of [`TexturedStage::load`], also if there is no `stage-1.json`; and [`Error::TooManyStages`].
    pub fn load_all(folder: impl AsRef<Path>) -> Result<Vec<Self>, Error> {
        let folder = folder.as_ref();
        let too_much = || Err(Error::TooManyStages).in_file(folder);
        let count =
            (2..=MAX_STAGES + 1).take_while(|&number| stage_path(folder, number).exists()).count() + 1;
        if count > MAX_STAGES {
            return too_much();
        }
        let (mut stages, mut pixels) = (Vec::new(), 0);
        for number in 1..=count {
            let textured = Self::load(stage_path(folder, number))?;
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
    /// # Errors
    /// Those of [`TexturedStage::save`], or if an earlier stage cannot be removed.
    pub fn save_all(stages: &[Self], folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
        let folder = folder.as_ref();
        let plan_path = |number: usize| folder.join(format!("plan-{number}.png"));
        let paths: Vec<_> = (1..=stages.len()).map(|number| stage_path(folder, number)).collect();
        for (index, (textured, path)) in stages.iter().zip(&paths).enumerate() {
            textured.save(path)?;
            files::write(&plan_path(index + 1), &picture::encode_png(&textured.plan())?)?;
        }
        for number in (stages.len() + 1..).take_while(|&number| stage_path(folder, number).is_file()) {
            let stale = stage_path(folder, number);
            std::fs::remove_file(&stale).in_file(&stale)?;
            let _ = [stale.with_extension("png"), plan_path(number)].map(std::fs::remove_file);
        }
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

fn stage_path(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("stage-{number}.json"))
}

/// Oversized textures are scaled down, so that every texture fits a GPU's smallest limit of 4096 pixels.
fn decode_texture(bytes: &[u8]) -> Result<RgbaImage, Error> {
    let texture = picture::decode(bytes)?;
    let size = (texture.width().min(Page::MAX_PICTURE_WIDTH), texture.height().min(2 * Stage::MAX_HEIGHT));
    Ok(if size == texture.dimensions() { texture } else { picture::resize(&texture, size.0, size.1) })
}

/// Whether `name` stays in its folder on every system.
pub(super) fn is_file_name(name: &str) -> bool {
    !name.trim_matches(['.', ' ']).is_empty() && !name.chars().any(|c| c.is_control() || "/\\:".contains(c))
}
