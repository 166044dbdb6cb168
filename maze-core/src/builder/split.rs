//! Cutting large pieces of land along their natural gaps.

use std::ops::Range;

use super::content::PICTURE_WEIGHT;
use super::islands::{GAP, THICKNESS};
use crate::grid::{Blob, Grid, Window};

/// At this many cells, or this many across, a piece is cut even through running text.
/// Smaller pieces are cut only at gaps, and the smaller they are, the cleaner the gap must be.
const FULL_AREA: f32 = 7000.0;
const FULL_EXTENT: f32 = 190.0;
/// The mean weight of a cell of running text.
const TEXT_WEIGHT: f32 = 4.5;
/// A channel this wide takes a lift.
const WIDE_CHANNEL: usize = 5;

/// The text that a channel between two lines may graze, as a mean weight of its cells: the tips of tall letters.
const GRAZED: f32 = 0.5;

/// Where a channel may run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cuts {
    /// Through running text too, if the piece is large.
    Anywhere,
    /// Between lines and columns of text, and through pictures.
    AroundWords,
}

/// What a piece holds on each of its rows, or each of its columns.
struct Profile {
    land: Vec<u32>,
    ink: Vec<u32>,
    /// The part of `ink` that is no picture and no faint margin.
    text: Vec<u32>,
}

/// Cuts `piece` again and again. `fineness` multiplies how large pieces seem.
pub(super) fn split(piece: Blob, weights: &Grid<u8>, fineness: f32, cuts: Cuts) -> Vec<Blob> {
    let mut pending = vec![piece];
    let mut done = Vec::new();
    while let Some(piece) = pending.pop() {
        match best_channel(&piece, weights, fineness, cuts) {
            Some(channel) => {
                let mut mask = piece.mask.clone();
                mask.fill(&channel, false);
                pending.extend(piece.parts_of(&mask));
            }
            None => done.push(piece),
        }
    }
    done
}

fn best_channel(piece: &Blob, weights: &Grid<u8>, fineness: f32, cuts: Cuts) -> Option<Window> {
    let width = piece.mask.width;
    let height = piece.mask.height;
    let mut columns = Profile { land: vec![0; width], ink: vec![0; width], text: vec![0; width] };
    let mut rows = Profile { land: Vec::new(), ink: Vec::new(), text: Vec::new() };
    for y in 0..height {
        let cells =
            piece.mask.row(y).iter().zip(&weights.row(piece.window.y.start + y)[piece.window.x.clone()]);
        let mut row_land = 0;
        let mut row_ink = 0;
        let mut row_text = 0;
        let sums = columns.land.iter_mut().zip(&mut columns.ink).zip(&mut columns.text);
        for ((&inside, &weight), ((land, ink), text)) in cells.zip(sums) {
            let lettering = u32::from(weight * u8::from(inside && (2..PICTURE_WEIGHT).contains(&weight)));
            let weight = u32::from(weight * u8::from(inside));
            let inside = u32::from(inside);
            *land += inside;
            *ink += weight;
            *text += lettering;
            row_land += inside;
            row_text += lettering;
            row_ink += weight;
        }
        rows.land.push(row_land);
        rows.ink.push(row_ink);
        rows.text.push(row_text);
    }
    let grazed = |most: f32| (cuts == Cuts::AroundWords).then_some(most);
    let level = rows
        .best_cut(piece.area, fineness, grazed(GRAZED))
        .map(|(harm, y)| (harm, Window { x: 0..width, y }));
    let upright = columns
        .best_cut(piece.area, fineness, grazed(0.0))
        .map(|(harm, x)| (harm, Window { x, y: 0..height }));
    level.into_iter().chain(upright).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, channel)| channel)
}

impl Profile {
    /// The best channel across this axis and its harm, if that is below 1. With `grazed`, none of its rows has a
    /// greater mean weight of text.
    fn best_cut(&self, area: usize, fineness: f32, grazed: Option<f32>) -> Option<(f32, Range<usize>)> {
        const KEPT: usize = THICKNESS + 1;
        let extent = self.land.len();
        let size = (area as f32 * fineness / FULL_AREA).max(extent as f32 * fineness.sqrt() / FULL_EXTENT);
        let tolerance = size * size;

        let mut before = self.land.iter().take(KEPT).sum::<u32>() as f32;
        let candidates = (KEPT..(extent + 1).saturating_sub(KEPT + GAP)).map(|at| {
            let lopsided = (2.0 * before / area as f32 - 1.0).abs();
            before += self.land[at] as f32;
            (
                (self.ink_share(at) + 0.02) * (1.0 + 2.5 * lopsided * lopsided)
                    + 0.25 * lopsided * lopsided * lopsided,
                at,
            )
        });
        let is_free =
            |at: usize| grazed.is_none_or(|most| self.text[at] as f32 <= most * self.land[at] as f32);
        let candidates = candidates.filter(|&(_, at)| (at..at + GAP).all(is_free));
        let (cost, at) = candidates.min_by(|a, b| a.0.total_cmp(&b.0))?;
        if cost >= tolerance {
            return None;
        }

        // Take all of a clean gap but a margin. A long piece of text gives up a little more, for a real bridge.
        let mut channel = at..at + GAP;
        let spend = extent as f32 > FULL_EXTENT * 0.7 && self.ink_share(at) > 0.5;
        for turn in 0..2 * WIDE_CHANNEL {
            let wanted = |a: usize, b: usize| {
                self.ink[a] + self.ink[b] == 0 || (spend && channel.len() < WIDE_CHANNEL && is_free(a))
            };
            if turn % 2 == 0 && channel.start > KEPT && wanted(channel.start - 1, channel.start - 2) {
                channel.start -= 1;
            } else if turn % 2 == 1 && channel.end + KEPT < extent && wanted(channel.end, channel.end + 1) {
                channel.end += 1;
            }
        }
        Some((cost / tolerance, channel))
    }

    /// How much a channel at `at` cuts into or grazes content: 0 in a wide gap, about 1 in running text.
    fn ink_share(&self, at: usize) -> f32 {
        let weighted = |values: &[u32]| -> f32 {
            [0.03, 0.12, 0.35, 0.35, 0.12, 0.03]
                .iter()
                .zip(&values[at - 2..])
                .map(|(share, &v)| share * v as f32)
                .sum()
        };
        weighted(&self.ink) / (weighted(&self.land) * TEXT_WEIGHT)
    }
}
