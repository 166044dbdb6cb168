//! Element boxes, and `page.json`.

use serde::{Deserialize, Serialize};

use super::Page;
use crate::{Error, text};

const FORMAT: u32 = 1;
const MAX_BOXES: usize = 100_000;

/// What a [`PageBox`] surrounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum BoxKind {
    /// A picture, drawing or video. It stays land.
    #[serde(rename = "img", alias = "IMG")]
    Image = 0,
    /// A block of the layout.
    #[serde(rename = "div", alias = "DIV")]
    Block = 1,
    /// A run of text.
    Text = 2,
    /// A link; see [`PageBox::url`].
    Link = 3,
    /// A button; see [`PageBox::text`].
    Button = 5,
    /// A text field, a menu, a check box or another input.
    Field = 6,
    /// A heading; see [`PageBox::text`].
    Heading = 7,
    /// Source code or other preformatted text.
    Code = 8,
    /// A table. A `<table>` has a [`BoxKind::Block`] too.
    Table = 9,
    /// A line that divides.
    Rule = 10,
    /// A frame or an embedded object.
    Frame = 11,
    /// A video. It has a [`BoxKind::Image`] too.
    Video = 12,
    /// A kind that this version does not know.
    #[serde(other)]
    Other = 4,
}

/// The rectangle of one element, in page pixels: x right, y down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PageBox {
    /// What it surrounds.
    pub kind: BoxKind,
    /// The left edge.
    #[serde(serialize_with = "crate::stage::json::number")]
    pub x: f32,
    /// The top edge.
    #[serde(serialize_with = "crate::stage::json::number")]
    pub y: f32,
    /// The width.
    #[serde(serialize_with = "crate::stage::json::number")]
    pub width: f32,
    /// The height.
    #[serde(serialize_with = "crate::stage::json::number")]
    pub height: f32,
    /// Where a link leads: an absolute `http` or `https` address.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// What a link, a button or a heading says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl PageBox {
    /// A box without an address.
    pub fn new(kind: BoxKind, x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { kind, x, y, width, height, url: None, text: None }
    }

    pub(crate) fn scaled(self, scale: f32) -> Self {
        Self {
            x: self.x * scale,
            y: self.y * scale,
            width: self.width * scale,
            height: self.height * scale,
            ..self
        }
    }

    pub(super) fn clipped(self, page_width: f32, page_height: f32) -> Option<Self> {
        let finite = [self.x, self.y, self.width, self.height].iter().all(|value| value.is_finite());
        let x = self.x.max(0.0);
        let y = self.y.max(0.0);
        let width = (self.width - (x - self.x)).min(page_width - x);
        let height = (self.height - (y - self.y)).min(page_height - y);
        let url = self.url.filter(|url| text::is_web_address(url));
        let text = self.text.map(|label| text::printable(&label));
        (finite && width > 0.0 && height > 0.0).then_some(Self {
            kind: self.kind,
            x,
            y,
            width,
            height,
            url,
            text,
        })
    }
}

/// The content of `page.json`.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Layout {
    format: Option<u32>,
    title: Option<String>,
    url: Option<String>,
    /// The size that the boxes are measured in; the picture's own if it is missing.
    width: Option<serde_json::Number>,
    height: Option<serde_json::Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    boxes: Option<Vec<PageBox>>,
}

impl Layout {
    pub(super) fn of(page: &Page) -> Self {
        Self {
            format: Some(FORMAT),
            title: Some(page.title.clone()),
            url: Some(page.url.clone()),
            width: Some(Page::WIDTH.into()),
            height: Some(page.height().into()),
            seed: page.seed,
            boxes: Some(page.boxes.clone()),
        }
    }

    pub(super) fn from_json(bytes: &[u8]) -> Result<Self, Error> {
        text::from_json(bytes, "file of page boxes", FORMAT)
    }

    pub(super) fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a layout is plain data") + "\n"
    }

    pub(super) fn apply(self, page: Page) -> Result<Page, Error> {
        let invalid = |problem| Err(Error::Json { expected: "file of page boxes", problem });
        let width = self.width.and_then(|width| width.as_f64()).unwrap_or(page.picture.width().into());
        if !(1.0..=1e6).contains(&width) {
            return invalid(format!("its width is {width}"));
        }
        let boxes = self.boxes.unwrap_or_default();
        if boxes.len() > MAX_BOXES {
            return invalid(format!("it has {} boxes, and the limit is {MAX_BOXES}", boxes.len()));
        }
        let scale = Page::WIDTH as f32 / width as f32;
        let page = page.with_title(&self.title.unwrap_or_default()).with_url(&self.url.unwrap_or_default());
        Ok(Page { seed: self.seed, ..page.with_boxes(boxes.into_iter().map(|area| area.scaled(scale))) })
    }
}
