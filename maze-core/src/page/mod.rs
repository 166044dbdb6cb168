//! A picture of a page, and what is known about its layout.

mod format;
mod layout;
#[cfg(feature = "pdf")]
mod pdf;
pub(crate) mod picture;
pub(crate) mod scaling;

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use image::RgbaImage;

pub(crate) use self::format::Format;
use self::layout::Layout;
pub use self::layout::{BoxKind, PageBox};
use crate::error::InFile;
use crate::files::{self, MAX_JSON_BYTES, MAX_PICTURE_BYTES};
use crate::folder::{self, Change};
use crate::random::Hash;
use crate::text::printable;
use crate::{Error, Stage};

/// What becomes of a PDF that is longer than the highest page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overflow {
    Refuse,
    /// Its first pages are taken, for a caller who can say so.
    #[cfg_attr(not(feature = "capture"), expect(dead_code, reason = "only a capture has warnings"))]
    Cut,
}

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
        check_size(width, height)?;
        picture::flatten(&mut picture);
        if width > Self::MAX_PICTURE_WIDTH {
            let new_height = scaled_height(width, height, Self::MAX_PICTURE_WIDTH) as u32;
            picture = scaling::shrink(picture, Self::MAX_PICTURE_WIDTH, new_height);
        }
        Ok(Self { picture, title: String::new(), url: String::new(), seed: None, boxes: Vec::new() })
    }

    /// A page from the bytes of a PNG, JPEG, WebP or GIF file and, if there is one, of its `page.json`.
    /// The features `bmp`, `tiff` and `pdf` add those formats.
    ///
    /// # Errors
    /// Those of [`Page::from_picture`], or if either file is damaged, of another kind or of a newer format.
    pub fn from_bytes(picture: &[u8], json: Option<&[u8]>) -> Result<Self, Error> {
        let (page, _) = Self::decode(picture, Overflow::Refuse)?;
        match json {
            Some(json) => Layout::from_json(json)?.apply(page),
            None => Ok(page),
        }
    }

    /// Also returns whether the end of a PDF was left out.
    pub(crate) fn decode(bytes: &[u8], overflow: Overflow) -> Result<(Self, bool), Error> {
        let (picture, is_cut) = match (Format::of(bytes), overflow) {
            #[cfg(feature = "pdf")]
            (Some(Format::Pdf), overflow) => pdf::render(bytes, overflow)?,
            _ => (picture::decode_within(bytes, check_size)?, false),
        };
        Ok((Self::from_picture(picture)?, is_cut))
    }

    /// Reads a folder written by [`Page::save`], or a picture and the `.json` of the same name if it is there.
    /// A page without a title is named after its file.
    ///
    /// # Errors
    /// Those of [`Page::from_bytes`], or if a file cannot be read. The error names the file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read(path.as_ref(), Overflow::Refuse).map(|(page, _)| page)
    }

    /// Also returns whether the end of a PDF was left out.
    pub(crate) fn read(named: &Path, overflow: Overflow) -> Result<(Self, bool), Error> {
        let _lock = if named.is_dir() { folder::open_for_reading(named)? } else { None };
        let path = if named.is_dir() { &named.join("page.png") } else { named };
        let (mut page, is_cut) =
            Self::decode(&files::read(path, MAX_PICTURE_BYTES)?, overflow).in_file(path)?;
        let beside =
            [path.with_extension("json"), path.with_extension("JSON"), path.with_added_extension("json")];
        if let Some(json) = beside.iter().find(|json| *json != path && json.is_file()) {
            let layout = Layout::from_json(&files::read(json, MAX_JSON_BYTES)?);
            page = layout.and_then(|layout| layout.apply(page)).in_file(json)?;
        }
        if page.title.is_empty() {
            page = page.with_title(&named.file_stem().unwrap_or_default().to_string_lossy());
        }
        Ok((page, is_cut))
    }

    /// Writes `page.png` and `page.json` into `folder`, which is made if need be. Both are replaced, or neither.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let png = picture::encode_png(&self.picture)?;
        let change = Change::begin(folder.as_ref())?;
        change.write("page.png", &png)?;
        change.write("page.json", self.to_json().as_bytes())?;
        change.commit()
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
        scaled_height(width, height, Self::WIDTH) as u32
    }

    /// The seed that is used when none is given: the one in `page.json` if its author chose one,
    /// else a number below 1,000,000 that follows from the picture.
    pub fn seed(&self) -> u64 {
        if let Some(chosen) = self.seed {
            return chosen;
        }
        let mut hash = Hash::default();
        let rows = self.picture.chunks_exact(self.picture.width() as usize * 4);
        for row in rows.step_by(13) {
            hash.add_bytes(row);
        }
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

    /// Some rows of the page in RGBA, with one pixel for each page pixel.
    pub(crate) fn scaled_rows(&self, rows: Range<u32>) -> Cow<'_, [u8]> {
        scaling::resize_rows(&self.picture, Self::WIDTH, self.height(), rows)
    }
}

fn scaled_height(width: u32, height: u32, new_width: u32) -> u64 {
    (u64::from(height) * u64::from(new_width) / u64::from(width)).max(1)
}

fn check_size(width: u32, height: u32) -> Result<(), Error> {
    picture::check_pixels(width, height)?;
    if scaled_height(width, height, Page::WIDTH) > Page::MAX_HEIGHT.into() {
        let problem =
            format!("is more than {} times as tall as wide; crop it", Page::MAX_HEIGHT / Page::WIDTH);
        return Err(Error::PictureSize { width, height, problem });
    }
    Ok(())
}
