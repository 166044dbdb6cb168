//! A picture of a page, and what is known about its layout.

mod layout;
pub(crate) mod picture;

use std::borrow::Cow;
use std::path::Path;

use image::RgbaImage;

use self::layout::Layout;
pub use self::layout::{BoxKind, PageBox};
use crate::error::InFile;
use crate::files::{self, MAX_JSON_BYTES, MAX_PICTURE_BYTES};
use crate::random::Hash;
use crate::text::printable;
use crate::{Error, Stage};

/// A picture of a web page, or of anything else, with optional boxes around its elements.
///
/// Whatever the picture's size, the page is [`Page::WIDTH`] *page pixels* wide. Boxes and stages are
/// measured in those.
#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    picture: RgbaImage,
    title: String,
    url: String,
    seed: Option<u64>,
    boxes: Vec<PageBox>,
}

impl Page {
    /// The width of every page and stage, in page pixels.
    pub const WIDTH: u32 = 1280;
    /// The greatest height, in page pixels.
    pub const MAX_HEIGHT: u32 = 64_000;
    /// The most pixels that a picture may have.
    pub const MAX_PIXELS: u64 = 128_000_000;
    /// Wider pictures are scaled down to this, twice the page's density.
    pub const MAX_PICTURE_WIDTH: u32 = 2 * Self::WIDTH;

    /// A page that shows `picture`. Transparent parts get a plain backdrop.
    ///
    /// # Errors
    /// If it is empty, has more than [`Page::MAX_PIXELS`], or makes a page higher than [`Page::MAX_HEIGHT`].
    pub fn from_picture(mut picture: RgbaImage) -> Result<Self, Error> {
        let (width, height) = picture.dimensions();
        picture::check_pixels(width, height)?;
        let height_at = |new_width: u32| (u64::from(height) * u64::from(new_width) / u64::from(width)).max(1);
        if height_at(Self::WIDTH) > Self::MAX_HEIGHT.into() {
            let problem =
                format!("is more than {} times as tall as wide; crop it", Self::MAX_HEIGHT / Self::WIDTH);
            return Err(Error::PictureSize { width, height, problem });
        }
        picture::flatten(&mut picture);
        if width > Self::MAX_PICTURE_WIDTH {
            picture =
                picture::resize(&picture, Self::MAX_PICTURE_WIDTH, height_at(Self::MAX_PICTURE_WIDTH) as u32);
        }
        Ok(Self { picture, title: String::new(), url: String::new(), seed: None, boxes: Vec::new() })
    }

    /// A page from the bytes of a PNG, JPEG, WebP or GIF file and, if there is one, of its `page.json`.
    ///
    /// # Errors
    /// Those of [`Page::from_picture`], or if either file is damaged, of another kind or of a newer format.
    pub fn from_bytes(picture: &[u8], json: Option<&[u8]>) -> Result<Self, Error> {
        let page = Self::from_picture(picture::decode(picture)?)?;
        match json {
            Some(json) => Layout::from_json(json)?.apply(page),
            None => Ok(page),
        }
    }

    /// Reads a folder written by [`Page::save`], or a picture and the `.json` of the same name if it is there.
    /// A page without a title is named after its file.
    ///
    /// # Errors
    /// Those of [`Page::from_bytes`], or if a file cannot be read. The error names the file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let named = path.as_ref();
        let path = if named.is_dir() { &named.join("page.png") } else { named };
        let mut page = Self::from_bytes(&files::read(path, MAX_PICTURE_BYTES)?, None).in_file(path)?;
        let beside =
            [path.with_extension("json"), path.with_extension("JSON"), path.with_added_extension("json")];
        if let Some(json) = beside.iter().find(|json| *json != path && json.is_file()) {
            let layout = Layout::from_json(&files::read(json, MAX_JSON_BYTES)?);
            page = layout.and_then(|layout| layout.apply(page)).in_file(json)?;
        }
        if page.title.is_empty() {
            page = page.with_title(&named.file_stem().unwrap_or_default().to_string_lossy());
        }
        Ok(page)
    }

    /// Writes `page.png` and `page.json` into `folder`, which is made if need be.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        files::write(&folder.as_ref().join("page.png"), &picture::encode_png(&self.picture)?)?;
        files::write(&folder.as_ref().join("page.json"), self.to_json().as_bytes())
    }

    /// The text of `page.json`.
    pub fn to_json(&self) -> String {
        Layout::of(self).to_json()
    }

    /// Sets the title. Control characters become spaces.
    #[must_use]
    pub fn with_title(self, title: &str) -> Self {
        Self { title: printable(title), ..self }
    }

    /// Sets the address. Control characters become spaces.
    #[must_use]
    pub fn with_url(self, url: &str) -> Self {
        Self { url: printable(url), ..self }
    }

    /// Sets the boxes, in page pixels. They are clipped to the page, and empty ones are dropped.
    #[must_use]
    pub fn with_boxes(self, boxes: impl IntoIterator<Item = PageBox>) -> Self {
        let height = self.height() as f32;
        Self {
            boxes: boxes.into_iter().filter_map(|b| b.clipped(Self::WIDTH as f32, height)).collect(),
            ..self
        }
    }

    /// The title; may be empty.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The address; empty if it is not known.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The boxes of the page's elements, in page pixels.
    pub fn boxes(&self) -> &[PageBox] {
        &self.boxes
    }

    /// The picture at its own density: opaque, sRGB.
    pub fn picture(&self) -> &RgbaImage {
        &self.picture
    }

    /// The height in page pixels.
    pub fn height(&self) -> u32 {
        let (width, height) = self.picture.dimensions();
        (u64::from(height) * u64::from(Self::WIDTH) / u64::from(width)).max(1) as u32
    }

    /// The seed that is used when none is given: the one in `page.json` if its author chose one,
    /// else a number below 1,000,000 that follows from the picture.
    pub fn seed(&self) -> u64 {
        if let Some(chosen) = self.seed {
            return chosen;
        }
        let mut hash = Hash::default();
        let rows = self.picture.chunks_exact(self.picture.width() as usize * 4);
        rows.step_by(13).for_each(|row| hash.add_bytes(row));
        hash.finish() % 1_000_000
    }

    /// The part of the picture that `stage` covers, at full density. It is at most 2560 × 3400 pixels.
    pub fn texture(&self, stage: &Stage) -> RgbaImage {
        let (width, height) = self.picture.dimensions();
        let row = |y: u32| (u64::from(y) * u64::from(width) / u64::from(Self::WIDTH)) as u32;
        let top = row(stage.top).min(height - 1);
        let bottom = row(stage.top.saturating_add(stage.height)).clamp(top + 1, height);
        let stride = width as usize * 4;
        let bytes = self.picture.as_raw()[top as usize * stride..bottom as usize * stride].to_vec();
        RgbaImage::from_raw(width, bottom - top, bytes).expect("whole rows were copied")
    }

    /// The picture with one pixel for each page pixel.
    pub(crate) fn scaled(&self) -> Cow<'_, RgbaImage> {
        match self.picture.width() {
            Self::WIDTH => Cow::Borrowed(&self.picture),
            _ => Cow::Owned(picture::resize(&self.picture, Self::WIDTH, self.height())),
        }
    }
}
