//! The steps from a page to a stage. [`build`] runs them all; each can also be called alone.
//!
//! After the first they work on a [`Stage`] in the making, which [`draw_plan`](crate::draw_plan) can draw at any
//! point. Between them you are free to change it: add an island, remove a possible bridge, move the goal.
//! Alone, they work with the default [`BuildOptions`], and so make classic stages.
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
mod course;
mod dropped;
mod edges;
mod features;
mod grain;
mod heights;
mod islands;
mod items;
mod land;
mod loops;
mod maze;
mod options;
mod outline;
mod pictures;
mod piers;
mod portals;
mod rails;
mod split;
mod view;
pub(crate) mod way;

use std::ops::Range;

use self::bridges::Network;
pub use self::bridges::{connect_islands, find_bridges};
pub use self::content::Content;
pub use self::dropped::{DropReason, Dropped};
use self::features::Feature;
pub use self::heights::raise_islands;
pub use self::islands::{add_stepping_stones, shape_islands};
pub use self::items::place_items;
pub use self::land::{Built, build_from_mask, build_from_polygons};
pub use self::maze::carve_maze;
pub use self::options::BuildOptions;
pub use self::outline::smooth_coasts;
pub use self::portals::place_portals;
pub use self::rails::run_rails;
use self::split::Cuts;
use self::view::View;
use crate::grid::Grid;
use crate::{Bridge, Difficulty, Error, Island, Page, Stage};

/// The builder sees a page as square cells of this many pixels.
const CELL: usize = 4;
const COLUMNS: usize = Page::WIDTH as usize / CELL;
/// The diameter of the ball that the steps work with, in pixels.
const DIAMETER: f32 = 2.0 * Stage::BALL_RADIUS;
/// The range of the ball's radius on a page.
const PAGE_RADII: [f32; 2] = [3.0, 18.0];

const FEWEST_ISLANDS: usize = 14;
const FEWEST_FOLDS: usize = 3;
const MOST_ISLANDS: usize = 160;
/// How finely the land is cut, and how many stepping stones it gets, until the maze is good.
const TRIES: [(f32, usize); 7] = [(1.0, 0), (2.0, 0), (4.0, 0), (4.0, 4), (4.0, 8), (8.0, 12), (8.0, 20)];
/// How many of those a normal or hard stage first makes without cutting through words.
const GENTLE_TRIES: usize = 4;

/// Makes a page into stages, from its top to its bottom: at least one, each checked.
/// The same page and options give the same stages, byte for byte, on every platform.
///
/// # Errors
/// [`Error::BadOption`], [`Error::BlankPage`] or, for a strip too low to hold islands, [`Error::PictureSize`].
pub fn build(page: &Page, options: &BuildOptions) -> Result<Vec<Stage>, Error> {
    let (survey, slices) = survey(page, options)?;
    let options = options.with_seed(options.seed.unwrap_or_else(|| page.seed()));
    slices.into_iter().enumerate().map(|(index, rows)| build_slice(&survey, index, rows, &options)).collect()
}

/// Makes only the stage with this index (from 0) of those that [`build`] would make with these options.
/// A page is cut into the same stages whatever the seed.
///
/// # Errors
/// Those of [`build`], and [`Error::NoSuchStage`].
pub fn build_stage(page: &Page, index: usize, options: &BuildOptions) -> Result<Stage, Error> {
    let (survey, slices) = survey(page, options)?;
    let rows = slices.get(index).ok_or(Error::NoSuchStage { index, count: slices.len() })?;
    build_slice(&survey, index, rows.clone(), options)
}

/// What all of a page's stages are made from.
struct Survey<'a> {
    view: View<'a>,
    content: Content,
}

fn survey<'a>(page: &'a Page, options: &BuildOptions) -> Result<(Survey<'a>, Vec<Range<u32>>), Error> {
    options.check(PAGE_RADII)?;
    let lowest_page = (8.0 * options.ball_radius) as u32;
    if page.height() < lowest_page {
        let (width, height) = page.picture().dimensions();
        let problem =
            format!("is too flat for a maze: it may be {} times as wide as tall", Page::WIDTH / lowest_page);
        return Err(Error::PictureSize { width, height, problem });
    }
    let view = View::new(page);
    let content = Content::of(&view);
    let slices = content.slices();
    if slices.is_empty() { Err(Error::BlankPage) } else { Ok((Survey { view, content }, slices)) }
}

fn build_slice(
    Survey { view, content }: &Survey<'_>,
    index: usize,
    rows: Range<u32>,
    options: &BuildOptions,
) -> Result<Stage, Error> {
    let page = view.page;
    let scale = options.scale();
    let size = [Page::WIDTH, rows.end - rows.start];
    let [width, height] = size.map(|side| (side as f32 / scale) as u32);
    let empty = Stage {
        title: page.title().into(),
        url: page.url().into(),
        seed: options.seed.unwrap_or_else(|| page.seed()),
        image: format!("stage-{}.png", index + 1),
        width,
        ..Stage::empty(rows.start, height)
    };
    let mut weights = content.under(rows.start, size[1]);
    let mut features = Vec::new();
    if options.difficulty != Difficulty::Classic {
        features = features::find(page, &view.around(rows.clone()), rows.start, &weights);
        for feature in &mut features {
            feature.claim_land(&mut weights);
            feature.shrink(scale);
        }
    }
    let Maze { mut stage, mut spare } =
        best_maze(&empty, &content::resampled(weights, scale), &features, options);
    if stage.islands.is_empty() {
        return Err(Error::NoLand);
    }
    loops::add(&mut stage, &mut spare, options.loops);
    if options.difficulty == Difficulty::Classic {
        smooth_coasts(&mut stage);
        place_items(&mut stage);
        portals::place(&mut stage, page, scale);
        rails::run(&mut stage, options.rails)?;
    } else {
        let savings = course::add_crossings(&mut stage, spare, &features, options.difficulty);
        smooth_coasts(&mut stage);
        let grounds = stage.grounds();
        course::furnish(&mut stage, grounds, &features, savings, |stage| portals::place(stage, page, scale))?;
    }
    let stage = stage.rescaled(options.ball_radius, size);
    stage.check(options.strictness())?;
    Ok(stage)
}

/// A carved and raised stage, and the possible bridges that it does not use.
struct Maze {
    stage: Stage,
    spare: Vec<Bridge>,
}

/// Most pages make a good maze as they are. A crowded one is joined up;
/// a bare one is cut finer, and then given stepping stones.
fn best_maze(empty: &Stage, weights: &Grid<u8>, features: &[Feature], options: &BuildOptions) -> Maze {
    let mut best: Option<(usize, Maze)> = None;
    let mut land = empty.clone();
    let mut base = 1.0;
    let spares_words = options.difficulty != Difficulty::Classic;
    let mut shaped = (1.0, if spares_words { Cuts::AroundWords } else { Cuts::Anywhere });
    land.islands = islands::shape(weights, base, shaped.1);
    while land.islands.len() > MOST_ISLANDS && base > 0.05 {
        base /= 4.0;
        land.islands = islands::shape(weights, base, shaped.1);
    }
    let gentle = TRIES[..GENTLE_TRIES].iter().filter(|_| spares_words).map(|&own| (own, Cuts::AroundWords));
    for ((fineness, stones), cuts) in gentle.chain(TRIES.map(|own| (own, Cuts::Anywhere))) {
        if (fineness, cuts) != shaped {
            land.islands = islands::shape(weights, base * fineness, cuts);
            shaped = (fineness, cuts);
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
        Network::between_straight_coasts(&stage, options).finish(&mut stage);
        let lost = (20.0 * (1.0 - area(&stage) / whole)) as usize;
        let spare = carve(&mut stage, features, options);
        heights::raise(&mut stage, options);

        let flaws = lost + flaws(&stage, options);
        if best.as_ref().is_none_or(|best| flaws < best.0) {
            best = Some((flaws, Maze { stage, spare }));
        }
        if flaws == 0 {
            break;
        }
    }
    best.map_or(Maze { stage: land, spare: Vec::new() }, |(_, maze)| maze)
}

/// Keeps a tree of the stage's bridges, and returns the others.
fn carve(stage: &mut Stage, features: &[Feature], options: &BuildOptions) -> Vec<Bridge> {
    if options.difficulty == Difficulty::Classic {
        return maze::carve(stage, options);
    }
    let interest = features::interest(features, &stage.islands);
    maze::carve_upward(stage, &interest, options)
}

/// How far a carved and raised stage falls short of a good maze, in what the options leave open.
fn flaws(stage: &Stage, options: &BuildOptions) -> usize {
    if stage.islands.len() < 2 {
        return 1000;
    }
    let exits = stage.exits();
    let is_dead_end = |&n: &usize| exits[n].len() == 1 && n != stage.start.island && n != stage.goal.island;
    let fewest_hops = if options.route_length.is_some() { 0 } else { maze::FEWEST_HOPS };
    let relief = stage.islands.iter().map(|island| island.height).fold(0.0, f32::max);
    let is_flat = relief < 7.0 * stage.ball_radius && options.lifts != Some(0);
    let needs_shortcuts = options.difficulty != Difficulty::Classic && options.route_length.is_none();
    let missing_folds =
        if needs_shortcuts { FEWEST_FOLDS - way::Way::of(stage).count_folds(FEWEST_FOLDS) } else { 0 };
    FEWEST_ISLANDS.saturating_sub(stage.islands.len())
        + fewest_hops.saturating_sub(crate::stage::way(&exits, stage.start.island, stage.goal.island).len())
        + 2_usize.saturating_sub((0..exits.len()).filter(is_dead_end).count())
        + usize::from(is_flat)
        + missing_folds
}
