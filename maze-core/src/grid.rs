//! Rasters of cells, and morphology with rectangles.

use std::ops::{Index, IndexMut, Range};

/// A raster, stored row by row.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Grid<T> {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) cells: Vec<T>,
}

pub(crate) type Mask = Grid<bool>;

/// A block of cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub(crate) x: Range<usize>,
    pub(crate) y: Range<usize>,
}

impl Window {
    pub(crate) fn grown(&self, by: usize) -> Self {
        let grow = |range: &Range<usize>| range.start.saturating_sub(by)..range.end + by;
        Self { x: grow(&self.x), y: grow(&self.y) }
    }

    pub(crate) fn area(&self) -> usize {
        self.x.len() * self.y.len()
    }
}

impl<T: Copy> Grid<T> {
    pub(crate) fn new(width: usize, height: usize, value: T) -> Self {
        Self { width, height, cells: vec![value; width * height] }
    }

    pub(crate) fn row(&self, y: usize) -> &[T] {
        &self.cells[y * self.width..][..self.width]
    }

    pub(crate) fn row_mut(&mut self, y: usize) -> &mut [T] {
        &mut self.cells[y * self.width..][..self.width]
    }

    /// The cell, or `None` outside the grid. Coordinates that wrapped below zero are outside.
    pub(crate) fn get(&self, x: usize, y: usize) -> Option<T> {
        (x < self.width && y < self.height).then(|| self[(x, y)])
    }

    pub(crate) fn map<U>(&self, f: impl Fn(T) -> U) -> Grid<U> {
        Grid { width: self.width, height: self.height, cells: self.cells.iter().map(|&c| f(c)).collect() }
    }

    pub(crate) fn combine<U: Copy>(&mut self, other: &Grid<U>, f: impl Fn(T, U) -> T) {
        for (cell, &other) in self.cells.iter_mut().zip(&other.cells) {
            *cell = f(*cell, other);
        }
    }

    /// The part of `window` that lies in the grid.
    pub(crate) fn clip(&self, window: &Window) -> Window {
        let clip =
            |range: &Range<usize>, end: usize| range.start.min(end)..range.end.max(range.start).min(end);
        Window { x: clip(&window.x, self.width), y: clip(&window.y, self.height) }
    }

    pub(crate) fn crop(&self, window: &Window) -> Self {
        let Window { x, y } = self.clip(window);
        let mut cells = Vec::with_capacity(x.len() * y.len());
        for y in y.clone() {
            cells.extend_from_slice(&self.row(y)[x.clone()]);
        }
        Self { width: x.len(), height: y.len(), cells }
    }

    pub(crate) fn fill(&mut self, window: &Window, value: T) {
        let Window { x, y } = self.clip(window);
        for y in y {
            self.row_mut(y)[x.clone()].fill(value);
        }
    }
}

impl<T> Index<(usize, usize)> for Grid<T> {
    type Output = T;

    fn index(&self, (x, y): (usize, usize)) -> &T {
        &self.cells[y * self.width + x]
    }
}

impl<T> IndexMut<(usize, usize)> for Grid<T> {
    fn index_mut(&mut self, (x, y): (usize, usize)) -> &mut T {
        &mut self.cells[y * self.width + x]
    }
}

/// A connected part of a mask, cropped to its bounds.
#[derive(Clone, Debug)]
pub(crate) struct Blob {
    pub(crate) window: Window,
    pub(crate) mask: Mask,
    pub(crate) area: usize,
}

impl Blob {
    /// The parts of `mask`, which covers the same window as this blob.
    pub(crate) fn parts_of(&self, mask: &Mask) -> Vec<Blob> {
        let shift = |range: &Range<usize>, by: usize| range.start + by..range.end + by;
        let mut parts = mask.blobs();
        for Blob { window, .. } in &mut parts {
            *window =
                Window { x: shift(&window.x, self.window.x.start), y: shift(&window.y, self.window.y.start) };
        }
        parts
    }

    /// Writes `value` into the blob's cells of `grid`.
    pub(crate) fn paint<T: Copy>(&self, grid: &mut Grid<T>, value: T) {
        for (row, y) in self.window.y.clone().enumerate() {
            for (cell, &inside) in grid.row_mut(y)[self.window.x.clone()].iter_mut().zip(self.mask.row(row)) {
                *cell = if inside { value } else { *cell };
            }
        }
    }

    /// The sum of `grid` over the blob's cells.
    pub(crate) fn sum(&self, grid: &Grid<u8>) -> usize {
        let row_sum = |(row, y)| -> usize {
            let cells = grid.row(y)[self.window.x.clone()].iter().zip(self.mask.row(row));
            cells.map(|(&value, &inside)| usize::from(value * u8::from(inside))).sum()
        };
        self.window.y.clone().enumerate().map(row_sum).sum()
    }
}

impl Mask {
    pub(crate) fn count(&self) -> usize {
        self.cells.iter().filter(|&&cell| cell).count()
    }

    /// A copy with `x` more columns on both sides and `y` more rows above and below, all clear.
    pub(crate) fn padded(&self, x: usize, y: usize) -> Mask {
        let mut padded = Mask::new(self.width + 2 * x, self.height + 2 * y, false);
        for row in 0..self.height {
            padded.row_mut(row + y)[x..][..self.width].copy_from_slice(self.row(row));
        }
        padded
    }

    /// Marks the top left cell of every `width` × `height` rectangle that fits into the mask.
    pub(crate) fn fits(&self, width: usize, height: usize) -> Mask {
        let mut fits = self.clone();
        let mut before = self.cells.clone();
        for shift in doubling(width).chain(doubling(height).map(|rows| rows * self.width)) {
            std::mem::swap(&mut before, &mut fits.cells);
            let shift = shift.min(before.len());
            let (head, tail) = fits.cells.split_at_mut(before.len() - shift);
            for (out, (a, b)) in head.iter_mut().zip(before.iter().zip(&before[shift..])) {
                *out = a & b;
            }
            tail.fill(false);
        }
        // Rectangles that wrapped round the right edge.
        fits.fill(
            &Window { x: (self.width + 1).saturating_sub(width)..self.width, y: 0..self.height },
            false,
        );
        fits
    }

    /// Hangs a `width` × `height` rectangle by its top left cell from every set cell.
    /// The last `width - 1` columns must be clear.
    pub(crate) fn stamped(mut self, width: usize, height: usize) -> Mask {
        let mut before = self.cells.clone();
        for shift in doubling(width).chain(doubling(height).map(|rows| rows * self.width)) {
            std::mem::swap(&mut before, &mut self.cells);
            let shift = shift.min(before.len());
            let (head, tail) = self.cells.split_at_mut(shift);
            head.copy_from_slice(&before[..shift]);
            for (out, (a, b)) in tail.iter_mut().zip(before.iter().zip(&before[shift..])) {
                *out = a | b;
            }
        }
        self
    }

    /// Keeps what a `width` × `height` rectangle can cover from inside.
    pub(crate) fn opened(&self, width: usize, height: usize) -> Mask {
        self.fits(width, height).stamped(width, height)
    }

    /// Fills the gaps that a `width` × `height` rectangle does not fit into.
    pub(crate) fn closed(&self, width: usize, height: usize) -> Mask {
        let closed = self.padded(width - 1, height - 1).stamped(width, height).fits(width, height);
        closed.crop(&Window { x: width - 1..width - 1 + self.width, y: height - 1..height - 1 + self.height })
    }

    /// Grows by `by` cells in every direction.
    pub(crate) fn dilated(&self, by: usize) -> Mask {
        let dilated = self.padded(2 * by, by).stamped(2 * by + 1, 2 * by + 1);
        dilated.crop(&Window { x: 3 * by..3 * by + self.width, y: 2 * by..2 * by + self.height })
    }

    /// The largest block of set cells that is at least two cells on each side.
    pub(crate) fn largest_rectangle(&self) -> Option<Window> {
        let mut best: Option<Window> = None;
        // How many set cells end on the current row, in each column and in one beyond the last.
        let mut heights = vec![0; self.width + 1];
        for y in 0..self.height {
            for (height, &is_set) in heights.iter_mut().zip(self.row(y)) {
                *height = if is_set { *height + 1 } else { 0 };
            }
            // The blocks that are still growing to the right: their first column and their height.
            let mut open: Vec<(usize, usize)> = Vec::new();
            for (x, &height) in heights.iter().enumerate() {
                let mut first = x;
                while let Some((start, rows)) = open.pop_if(|&mut (_, rows)| rows >= height) {
                    first = start;
                    let block = Window { x: start..x, y: y + 1 - rows..y + 1 };
                    if rows.min(x - start) > 1 && best.as_ref().is_none_or(|best| block.area() > best.area())
                    {
                        best = Some(block);
                    }
                }
                open.push((first, height));
            }
        }
        best
    }

    /// The 4-connected parts, ordered by their first cell.
    pub(crate) fn blobs(&self) -> Vec<Blob> {
        let mut runs: Vec<(usize, Range<usize>)> = Vec::new();
        let mut sets = DisjointSets::default();
        let mut above = 0..0;
        for y in 0..self.height {
            let first = runs.len();
            for run in runs_of(self.row(y)) {
                let id = sets.add();
                while !above.is_empty() && runs[above.start].1.end <= run.start {
                    above.start += 1;
                }
                for other in above.clone().take_while(|&other| runs[other].1.start < run.end) {
                    sets.join(id, other);
                }
                runs.push((y, run));
            }
            above = first..runs.len();
        }

        let mut windows: Vec<Window> = Vec::new();
        let mut blob_of = vec![0; runs.len()];
        for (id, (y, run)) in runs.iter().enumerate() {
            let root = sets.find(id);
            if root == id {
                blob_of[id] = windows.len();
                windows.push(Window { x: run.clone(), y: *y..y + 1 });
            }
            blob_of[id] = blob_of[root];
            let window = &mut windows[blob_of[id]];
            window.x = window.x.start.min(run.start)..window.x.end.max(run.end);
            window.y.end = y + 1;
        }
        let empty =
            |window: Window| Blob { mask: Mask::new(window.x.len(), window.y.len(), false), window, area: 0 };
        let mut blobs: Vec<Blob> = windows.into_iter().map(empty).collect();
        for ((y, run), blob) in runs.into_iter().zip(blob_of) {
            let Blob { window, mask, area } = &mut blobs[blob];
            mask.row_mut(y - window.y.start)[run.start - window.x.start..][..run.len()].fill(true);
            *area += run.len();
        }
        blobs
    }
}

/// Shifts whose repeated application covers `length` cells.
pub(crate) fn doubling(length: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(1), |covered| Some(covered * 2))
        .take_while(move |&covered| covered < length)
        .map(move |covered| covered.min(length - covered))
}

/// The stretches of `row` that are set.
pub(crate) fn runs_of(row: &[bool]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + row[at..].iter().position(|&cell| cell)?;
        at = row[start..].iter().position(|&cell| !cell).map_or(row.len(), |length| start + length);
        Some(start..at)
    })
}

/// Union-find; a set is named by its lowest member.
#[derive(Debug, Default)]
pub(crate) struct DisjointSets {
    parents: Vec<usize>,
}

impl DisjointSets {
    pub(crate) fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    pub(crate) fn len(&self) -> usize {
        self.parents.len()
    }

    pub(crate) fn add(&mut self) -> usize {
        self.parents.push(self.parents.len());
        self.parents.len() - 1
    }

    pub(crate) fn find(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    /// Returns whether the two were apart.
    pub(crate) fn join(&mut self, a: usize, b: usize) -> bool {
        let a = self.find(a);
        let b = self.find(b);
        self.parents[a.max(b)] = a.min(b);
        a != b
    }
}
