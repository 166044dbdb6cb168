//! Solid letters: the words of headlines, traced from the page.

use glam::Vec2;

use super::placer::Placer;
use crate::plane::{self, Bounds};
use crate::{Element, ElementKind};

const MOST_WORDS: usize = 24;
/// A word with more points than this is a picture or a whole line of small text.
const MOST_POINTS: usize = 700;
/// Lower words would be mere bumps, in pixels.
const LEAST_HEIGHT: f32 = 11.0;

/// Raises each word in `rings` that lies on the island and leaves a way round.
pub(crate) fn place(placer: &mut Placer<'_>, island: usize, rings: &[Vec<Vec2>]) -> bool {
    let mut has_placed = false;
    for (area, rings) in words(rings) {
        let is_taken =
            |other: &Element| other.kind != ElementKind::Letters && other.area().overlaps(area.grown(6.0));
        let fits = placer.count(ElementKind::Letters) < MOST_WORDS
            && area.size().y >= LEAST_HEIGHT
            && area.size().x >= 3.0
            && rings.iter().map(Vec::len).sum::<usize>() <= MOST_POINTS
            && placer.bounds[island].contains(area.centre())
            && placer.stage.islands[island].contains(area.centre())
            && !placer.stage.islands[island].coast().any(|edge| edge.bounds().overlaps(area))
            && !placer.elements_on(island).any(is_taken);
        has_placed |= fits
            && placer.try_add(Element { rings, ..Element::covering(ElementKind::Letters, island, area) });
    }
    has_placed
}

/// Groups rings into words, from left to right.
fn words(rings: &[Vec<Vec2>]) -> Vec<(Bounds, Vec<Vec<Vec2>>)> {
    let mut glyphs: Vec<(Bounds, &Vec<Vec2>)> = rings.iter().map(|ring| (Bounds::of(ring), ring)).collect();
    let mut heights: Vec<f32> = glyphs.iter().map(|(bounds, _)| bounds.size().y).collect();
    heights.sort_by(f32::total_cmp);
    let Some(&tall) = heights.get(heights.len() * 3 / 4) else { return Vec::new() };
    // Letters of a word are closer than this, and so are a letter and its dot.
    let reach = Vec2::new(0.24, 0.16) * tall;
    glyphs.sort_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x));
    let mut words: Vec<(Bounds, Vec<Vec<Vec2>>)> = Vec::new();
    for (bounds, ring) in glyphs {
        let near = Bounds { min: bounds.min - reach, max: bounds.max + reach };
        let mut word = (bounds, vec![ring.clone()]);
        for (other, rings) in words.extract_if(.., |(other, _)| other.overlaps(near)) {
            word.0 = word.0.union(other);
            word.1.extend(rings);
        }
        words.push(word);
    }
    words
}

/// The rings of an element, each with its solid side toward `perp`.
pub(crate) fn oriented_rings(element: &Element) -> Vec<Vec<Vec2>> {
    if element.rings.is_empty() {
        return vec![element.area().corners().into()];
    }
    let orient = |(index, ring): (usize, &Vec<Vec2>)| {
        let others = element.rings.iter().enumerate().filter(|&(other, _)| other != index);
        let is_hole = others.filter(|(_, other)| plane::encloses(other, ring[0])).count() % 2 == 1;
        let mut ring = ring.clone();
        if (plane::signed_area(&ring) > 0.0) == is_hole {
            ring.reverse();
        }
        ring
    };
    element.rings.iter().enumerate().map(orient).collect()
}
