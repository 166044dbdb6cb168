//! Local contrast, without the long straight lines of borders and table rules.

use super::{CELL, COLUMNS};
use crate::Page;
use crate::grid::{Grid, doubling};

/// Neighbouring pixels that differ by this much in any channel are an edge. It is above JPEG's ringing
/// and below pale grey text.
const CONTRAST: u8 = 26;
/// Straight edges this long are rules. The stems of large letters are shorter, or are found by their ends.
const ROW_RULE: usize = 40;
const COLUMN_RULE: usize = 76;
/// A rule goes on across gaps narrower than this: other rules that cross it, or its own dashes.
const RULE_GAP: usize = 5;

const WIDTH: usize = Page::WIDTH as usize;
const WORDS: usize = WIDTH / 64;

/// One bit for each pixel of a row, the leftmost lowest.
type Bits = [u64; WORDS];

/// For each cell of RGBA rows that are [`Page::WIDTH`] wide, how many of its pixels are on an edge.
pub(super) fn count(picture: &[u8]) -> Grid<u8> {
    let rows = picture.as_chunks::<{ WIDTH * 4 }>().0;
    let mut upright: Vec<Bits> = rows.iter().map(|row| differing(&row[4..], &row[..WIDTH * 4 - 4])).collect();
    remove_column_rules(&mut upright);

    let mut counts = Grid::new(COLUMNS, rows.len().div_ceil(CELL), 0);
    for (y, row) in rows.iter().enumerate() {
        let level = without_row_rules(differing(row, &rows[(y + 1).min(rows.len() - 1)]));
        let cells = counts.row_mut(y / CELL).as_chunks_mut::<{ 64 / CELL }>().0;
        for (cells, word) in cells.iter_mut().zip(zip(level, upright[y], |a, b| a | b)) {
            if word != 0 {
                let pairs = word - ((word >> 1) & 0x5555_5555_5555_5555);
                let fours = (pairs & 0x3333_3333_3333_3333) + ((pairs >> 2) & 0x3333_3333_3333_3333);
                for (cells, byte) in cells.as_chunks_mut::<2>().0.iter_mut().zip(fours.to_le_bytes()) {
                    *cells = [cells[0] + (byte & 15), cells[1] + (byte >> 4)];
                }
            }
        }
    }
    counts
}

/// The pixels at which two stretches of RGBA differ. The loops are shaped for the vectoriser.
fn differing(a: &[u8], b: &[u8]) -> Bits {
    let mut bits = [0; WORDS];
    for (word, (a, b)) in bits.iter_mut().zip(a.chunks(256).zip(b.chunks(256))) {
        if a == b {
            continue;
        }
        let mut excess = [0_u8; 256];
        for (excess, (a, b)) in excess.iter_mut().zip(a.iter().zip(b)) {
            *excess = a.abs_diff(*b).saturating_sub(CONTRAST - 1);
        }
        let mut flags = [0_u8; 64];
        for (flag, pixel) in flags.iter_mut().zip(excess.as_chunks::<4>().0) {
            *flag = u8::from(u32::from_ne_bytes(*pixel) != 0);
        }
        // The multiplication gathers the lowest bit of eight bytes into the top byte.
        let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        *word = flags.as_chunks::<8>().0.iter().rev().fold(0, |word, eight| word << 8 | gather(eight));
    }
    bits
}

fn zip(mut a: Bits, b: Bits, f: impl Fn(u64, u64) -> u64) -> Bits {
    for (a, b) in a.iter_mut().zip(b) {
        *a = f(*a, b);
    }
    a
}

fn without_row_rules(edges: Bits) -> Bits {
    if edges == [0; WORDS] {
        return edges;
    }
    let spread = |mut bits: Bits, length| {
        for by in doubling(length) {
            for n in (1..WORDS).rev() {
                bits[n] |= bits[n] << by | bits[n - 1] >> (64 - by);
            }
            bits[0] |= bits[0] << by;
        }
        bits
    };
    let mut starts = spread(edges, RULE_GAP);
    for by in doubling(ROW_RULE + RULE_GAP) {
        for n in 0..WORDS - 1 {
            starts[n] &= starts[n] >> by | starts[n + 1] << (64 - by);
        }
        starts[WORDS - 1] &= starts[WORDS - 1] >> by;
    }
    zip(edges, spread(starts, ROW_RULE + RULE_GAP), |edge, rule| edge & !rule)
}

fn remove_column_rules(edges: &mut [Bits]) {
    let spread = |rows: &mut [Bits], length| {
        for by in doubling(length) {
            for y in (by..rows.len()).rev() {
                rows[y] = zip(rows[y], rows[y - by], |a, b| a | b);
            }
        }
    };
    let mut rules = edges.to_vec();
    spread(&mut rules, RULE_GAP);
    for by in doubling(COLUMN_RULE + RULE_GAP) {
        for y in 0..rules.len() {
            rules[y] = zip(rules[y], rules.get(y + by).copied().unwrap_or_default(), |a, b| a & b);
        }
    }
    spread(&mut rules, COLUMN_RULE + RULE_GAP);
    for (edges, rules) in edges.iter_mut().zip(rules) {
        *edges = zip(*edges, rules, |edge, rule| edge & !rule);
    }
}
