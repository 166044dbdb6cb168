//! What a page is made of: from its boxes where a capture has recorded them, and otherwise from shape and colour.

mod glyphs;
mod panels;

use glam::Vec2;

use super::CELL;
use super::content::PICTURE_WEIGHT;
use super::view::{STRIDE, Strip};
use crate::grid::{Grid, Window};
use crate::plane::Bounds;
use crate::{BoxKind, Island, Page};

/// The most features of one kind in a stage.
const MOST: usize = 120;
const MOST_HEADLINES: usize = 10;
/// The sizes in which adverts are sold.
const ADVERTS: [[f32; 2]; 7] = [
    [728.0, 90.0],
    [300.0, 250.0],
    [336.0, 280.0],
    [160.0, 600.0],
    [300.0, 600.0],
    [970.0, 250.0],
    [468.0, 60.0],
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FeatureKind {
    Button,
    /// A text field or a menu bar.
    Field,
    Photo,
    /// A video, a frame or an advert.
    Embed,
    /// Code or a quotation.
    Code,
    /// A table, or one of a grid of cards.
    Table,
    Headline,
    Icon,
    Rule,
}

#[derive(Clone, Debug)]
pub(crate) struct Feature {
    pub(crate) kind: FeatureKind,
    /// In the stage's pixels.
    pub(crate) area: Bounds,
    /// The outlines of a headline's letters.
    pub(crate) rings: Vec<Vec<Vec2>>,
}

/// The rows of a page that one stage covers.
#[derive(Clone, Copy)]
struct Slice<'a> {
    pixels: &'a [[u8; 4]],
    weights: &'a Grid<u8>,
}

impl Slice<'_> {
    fn pixel(&self, x: usize, y: usize) -> [u8; 4] {
        self.pixels[y * Page::WIDTH as usize + x]
    }

    fn cells_of(&self, area: Bounds) -> Window {
        self.weights.clip(&cells_of(area))
    }

    /// The share of an area's cells whose weight passes a test.
    fn share(&self, area: Bounds, passes: impl Fn(u8) -> bool) -> f32 {
        let Window { x, y } = self.cells_of(area);
        let in_row =
            |y: usize| self.weights.row(y)[x.clone()].iter().filter(|&&weight| passes(weight)).count();
        y.clone().map(in_row).sum::<usize>() as f32 / (x.len() * y.len()).max(1) as f32
    }
}

fn cells_of(area: Bounds) -> Window {
    let first = (area.min / CELL as f32).round().as_uvec2();
    let end = (area.max / CELL as f32).round().as_uvec2();
    Window { x: first.x as usize..end.x as usize, y: first.y as usize..end.y as usize }
}

fn area_of(window: &Window) -> Bounds {
    let corner = |x: usize, y: usize| Vec2::new(x as f32, y as f32) * CELL as f32;
    Bounds { min: corner(window.x.start, window.y.start), max: corner(window.x.end, window.y.end) }
}

/// The greatest difference in any channel.
fn difference(a: [u8; 4], b: [u8; 4]) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

fn has_detail(weight: u8) -> bool {
    !weight.is_multiple_of(PICTURE_WEIGHT)
}

/// The features in the rows of `page` from `top` that `weights` cover. `strip` holds those rows.
pub(super) fn find(page: &Page, strip: &Strip<'_>, top: u32, weights: &Grid<u8>) -> Vec<Feature> {
    let first_row = (top - strip.top) as usize / CELL * CELL;
    let slice = Slice { pixels: strip.bytes[first_row * STRIDE..].as_chunks().0, weights };
    let whole = area_of(&Window { x: 0..weights.width, y: 0..weights.height });
    let mut found = Vec::new();
    for area in page.boxes() {
        let min = Vec2::new(area.x, area.y - top as f32);
        let full = Bounds { min, max: min + Vec2::new(area.width, area.height) };
        let shown = Bounds { min: full.min.max(whole.min), max: full.max.min(whole.max) };
        if shown.size().min_element() > 0.0 {
            found.extend(kind_of_box(area.kind, full.size()).map(|kind| (kind, shown)));
        }
    }
    // Only a capture that knows these kinds can be trusted to have found them all.
    let is_known = |kind| {
        !matches!(kind, BoxKind::Image | BoxKind::Block | BoxKind::Text | BoxKind::Link | BoxKind::Other)
    };
    let is_complete = page.boxes().iter().any(|area| is_known(area.kind));
    // No box says that a link looks like a button, or that blocks are a grid of cards.
    let guessed = panels::find(slice).into_iter().chain(guess_pictures(slice));
    let guessed = guessed.chain(glyphs::guess_headlines(slice).map(|area| (FeatureKind::Headline, area)));
    let boxed = found.len();
    for (kind, area) in guessed {
        let is_wanted =
            !is_complete || !matches!(kind, FeatureKind::Photo | FeatureKind::Embed | FeatureKind::Icon);
        let repeats = |&(_, other): &(_, Bounds)| {
            other.contains(area.centre())
                && other.size().element_product() < 4.0 * area.size().element_product()
        };
        if is_wanted && !found[..boxed.min(2000)].iter().any(repeats) {
            found.push((kind, area));
        }
    }

    let mut features: Vec<Feature> = Vec::new();
    let mut counts = [0; FeatureKind::Rule as usize + 1];
    for (kind, area) in found {
        counts[kind as usize] += 1;
        let headlines = || features.iter().filter(|feature| feature.kind == FeatureKind::Headline).count();
        if counts[kind as usize] > MOST || kind == FeatureKind::Headline && headlines() >= MOST_HEADLINES {
            continue;
        }
        if kind != FeatureKind::Headline {
            features.push(Feature { kind, area, rings: Vec::new() });
        } else if let Some(rings) = glyphs::trace(slice, area) {
            features.push(Feature { kind, area: Bounds::of(&rings.concat()), rings });
        }
    }
    features
}

fn kind_of_box(kind: BoxKind, size: Vec2) -> Option<FeatureKind> {
    match kind {
        BoxKind::Image => kind_of_picture(size),
        BoxKind::Button => Some(FeatureKind::Button),
        BoxKind::Field if size.x < 60.0 => Some(FeatureKind::Icon),
        BoxKind::Field => Some(FeatureKind::Field),
        BoxKind::Heading => Some(FeatureKind::Headline),
        BoxKind::Code if size.y >= 28.0 => Some(FeatureKind::Code),
        BoxKind::Table => Some(FeatureKind::Table),
        BoxKind::Rule => Some(FeatureKind::Rule),
        BoxKind::Frame | BoxKind::Video => Some(FeatureKind::Embed),
        _ => None,
    }
}

fn kind_of_picture(size: Vec2) -> Option<FeatureKind> {
    let is_advert = ADVERTS.iter().any(|&advert| size.abs_diff_eq(advert.into(), 5.0));
    let is_video = (300.0..1000.0).contains(&size.x) && (size.x / size.y - 16.0 / 9.0).abs() < 0.04;
    match (size.min_element(), size.max_element()) {
        (14.0.., ..=72.0) => Some(FeatureKind::Icon),
        _ if is_advert || is_video => Some(FeatureKind::Embed),
        (44.0.., _) => Some(FeatureKind::Photo),
        _ => None,
    }
}

/// Solid patches of picture, and small compact marks that stand alone.
fn guess_pictures(slice: Slice<'_>) -> Vec<(FeatureKind, Bounds)> {
    let mut found = Vec::new();
    for blob in slice.weights.map(|weight| weight >= PICTURE_WEIGHT).opened(11, 11).blobs() {
        let area = area_of(&blob.window);
        found.extend(kind_of_picture(area.size()).map(|kind| (kind, area)));
    }
    for blob in slice.weights.map(|weight| weight > 0).closed(2, 2).blobs() {
        let area = area_of(&blob.window);
        let [short, long] = [area.size().min_element(), area.size().max_element()];
        if short >= 20.0 && long <= 68.0 && long <= 1.3 * short && blob.area * 10 >= blob.window.area() * 6 {
            found.push((FeatureKind::Icon, area));
        }
    }
    found
}

impl Feature {
    /// Makes land of a feature that is mostly blank, and leaves room to roll round a headline.
    pub(super) fn claim_land(&self, weights: &mut Grid<u8>) {
        let mut raise = |area: Bounds, least: u8| {
            let Window { x, y } = weights.clip(&cells_of(area));
            for y in y {
                for weight in &mut weights.row_mut(y)[x.clone()] {
                    *weight = least.max(*weight);
                }
            }
        };
        let size = self.area.size();
        match self.kind {
            FeatureKind::Headline => {
                raise(self.area.grown(16.0), 1);
                raise(self.area, 9);
            }
            FeatureKind::Button => raise(self.area.grown(4.0), 4),
            FeatureKind::Field if size.x <= 480.0 && size.y <= 80.0 => raise(self.area, 4),
            FeatureKind::Embed if size.x <= 800.0 => raise(self.area, 4),
            _ => {}
        }
    }

    /// Converts to pixels that are `scale` times as large.
    pub(super) fn shrink(&mut self, scale: f32) {
        for point in self.rings.iter_mut().flatten().chain([&mut self.area.min, &mut self.area.max]) {
            *point /= scale;
        }
    }
}

/// For each island, from 0 to 1, how much the way gains by crossing it. A rare kind is worth more than a common one.
pub(super) fn interest(features: &[Feature], islands: &[Island]) -> Vec<f32> {
    let mut counts = [0.0_f32; FeatureKind::Rule as usize + 1];
    for feature in features {
        counts[feature.kind as usize] += 1.0;
    }
    let of_island = |island: &Island| {
        let bounds = Bounds::of(&island.outline).grown(-8.0);
        let own = features
            .iter()
            .filter(|feature| feature.kind != FeatureKind::Rule && feature.area.overlaps(bounds));
        own.map(|feature| 0.4 + 0.6 / counts[feature.kind as usize]).fold(0.0, f32::max)
    };
    islands.iter().map(of_island).collect()
}
