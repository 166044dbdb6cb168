//! The steps from a page to a stage. [`build`] runs them all; each can also be called alone.
//!
//! After the first they work on a [`Stage`] in the making, which [`draw_plan`](crate::draw_plan) can draw at any
//! point. Between them you are free to change it: add an island, remove a possible bridge, move the goal.
//!
//! ```
//! use wwm_maze_core::builder::*;
//! # use wwm_maze_core::{Page, Stage, image};
//! # let blocks = |x: u32, y: u32| x % 200 < 120 && y % 150 < 80 && (x / 3 + y / 3) % 2 == 0;
//! # let pixel = |x, y| image::Rgba(if blocks(x, y) { [0, 0, 0, 255] } else { [255; 4] });
//! # let page = Page::from_picture(image::RgbaImage::from_fn(1280, 800, pixel))?;
//!
//! let content = Content::find(&page);
//! let rows = content.slices().remove(0);
//! let mut stage = Stage::empty(rows.start, rows.end - rows.start);
//! shape_islands(&mut stage, &content, 1.0);
//! find_bridges(&mut stage);
//! carve_maze(&mut stage);
//! smooth_coasts(&mut stage);
//! raise_islands(&mut stage);
//! place_items(&mut stage);
//! run_rails(&mut stage)?;
//! stage.validate()?;
//! # Ok::<(), wwm_maze_core::Error>(())
//! ```

mod bridges;
mod content;
mod edges;
mod heights;
mod islands;
mod items;
mod maze;
mod outline;
mod pictures;
mod portals;
mod split;

use std::ops::Range;

pub use self::bridges::find_bridges;
pub use self::content::Content;
pub use self::heights::raise_islands;
pub use self::islands::{add_stepping_stones, shape_islands};
pub use self::items::{place_items, run_rails};
pub use self::maze::carve_maze;
pub use self::outline::smooth_coasts;
pub use self::portals::place_portals;
use crate::stage::way;
use crate::{Error, Island, Page, Stage};

/// The builder sees a page as square cells of this many pixels.
const CELL: usize = 4;
const COLUMNS: usize = Page::WIDTH as usize / CELL;

const FEWEST_ISLANDS: usize = 14;
const MOST_ISLANDS: usize = 160;

/// How to build. Start from [`BuildOptions::DEFAULT`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BuildOptions {
    /// Chooses bridges, heights and items. `None` takes [`Page::seed`].
    pub seed: Option<u64>,
}

impl BuildOptions {
    /// The page's own seed.
    pub const DEFAULT: Self = Self { seed: None };

    /// Sets the seed; takes a number or an `Option`.
    #[must_use]
    pub fn with_seed(self, seed: impl Into<Option<u64>>) -> Self {
        Self { seed: seed.into() }
    }
}

impl Default for BuildOptions {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Makes a page into stages, from its top to its bottom: at least one, each validated.
/// The same page and seed give the same stages, byte for byte, on every platform.
///
/// # Errors
/// [`Error::BlankPage`] or, for a strip too low to hold islands, [`Error::PictureSize`].
pub fn build(page: &Page, options: &BuildOptions) -> Result<Vec<Stage>, Error> {
    let (content, slices) = survey(page)?;
    let seed = options.seed.unwrap_or_else(|| page.seed());
    slices
        .into_iter()
        .enumerate()
        .map(|(index, rows)| build_slice(page, &content, index, rows, seed))
        .collect()
}

/// Makes only the stage with this index (from 0) of those that [`build`] would make with these options.
/// A page is cut into the same stages whatever the seed.
///
/// # Errors
/// Those of [`build`], and [`Error::NoSuchStage`].
pub fn build_stage(page: &Page, index: usize, options: &BuildOptions) -> Result<Stage, Error> {
    let (content, slices) = survey(page)?;
    let rows = slices.get(index).ok_or(Error::NoSuchStage { index, count: slices.len() })?;
    build_slice(page, &content, index, rows.clone(), options.seed.unwrap_or_else(|| page.seed()))
}

fn survey(page: &Page) -> Result<(Content, Vec<Range<u32>>), Error> {
    const LOWEST_PAGE: u32 = 48;
    if page.height() < LOWEST_PAGE {
        let (width, height) = page.picture().dimensions();
        let problem =
            format!("is too flat for a maze: it may be {} times as wide as tall", Page::WIDTH / LOWEST_PAGE);
        return Err(Error::PictureSize { width, height, problem });
    }
    let content = Content::find(page);
    let slices = content.slices();
    if slices.is_empty() { Err(Error::BlankPage) } else { Ok((content, slices)) }
}

fn build_slice(
    page: &Page,
    content: &Content,
    index: usize,
    rows: Range<u32>,
    seed: u64,
) -> Result<Stage, Error> {
    let empty = Stage {
        title: page.title().into(),
        url: page.url().into(),
        seed,
        image: format!("stage-{}.png", index + 1),
        ..Stage::empty(rows.start, rows.end - rows.start)
    };
    let mut stage = best_maze(&empty, content);
    place_items(&mut stage);
    place_portals(&mut stage, page);
    run_rails(&mut stage)?;
    stage.validate()?;
    Ok(stage)
}

/// Most pages make a good maze as they are. A crowded one is joined up;
/// a bare one is cut finer, and then given stepping stones.
fn best_maze(empty: &Stage, content: &Content) -> Stage {
    let mut best: Option<(usize, Stage)> = None;
    let mut land = empty.clone();
    let mut base = 1.0;
    shape_islands(&mut land, content, base);
    while land.islands.len() > MOST_ISLANDS && base > 0.05 {
        base /= 4.0;
        shape_islands(&mut land, content, base);
    }
    let mut shaped = 1.0;
    for (fineness, stones) in [(1.0, 0), (2.0, 0), (4.0, 0), (4.0, 4), (4.0, 8), (8.0, 12), (8.0, 20)] {
        if fineness != shaped {
            shape_islands(&mut land, content, base * fineness);
            shaped = fineness;
        }
        if land.islands.len() > MOST_ISLANDS && best.is_some() {
            break;
        }
        let mut stage = land.clone();
        if stones > 0 {
            add_stepping_stones(&mut stage, stones.max(FEWEST_ISLANDS.saturating_sub(land.islands.len())));
        }
        let area = |stage: &Stage| stage.islands.iter().map(Island::area).sum::<f32>();
        let whole = area(&stage);
        find_bridges(&mut stage);
        let lost = (20.0 * (1.0 - area(&stage) / whole)) as usize;
        carve_maze(&mut stage);
        smooth_coasts(&mut stage);
        raise_islands(&mut stage);

        let flaws = lost + flaws(&stage);
        if best.as_ref().is_none_or(|best| flaws < best.0) {
            best = Some((flaws, stage));
        }
        if flaws == 0 {
            break;
        }
    }
    best.map_or(land, |(_, stage)| stage)
}

/// How far a carved and raised stage falls short of a good maze.
fn flaws(stage: &Stage) -> usize {
    if stage.islands.len() < 2 {
        return 1000;
    }
    let exits = stage.exits();
    let is_dead_end = |&n: &usize| exits[n].len() == 1 && n != stage.start.island && n != stage.goal.island;
    let relief = stage.islands.iter().map(|island| island.height).fold(0.0, f32::max);
    FEWEST_ISLANDS.saturating_sub(stage.islands.len())
        + maze::FEWEST_HOPS.saturating_sub(way(&exits, stage.start.island, stage.goal.island).len())
        + 2_usize.saturating_sub((0..exits.len()).filter(is_dead_end).count())
        + usize::from(relief < 7.0 * stage.ball_radius)
}
