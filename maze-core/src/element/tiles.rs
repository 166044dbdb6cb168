//! Tiles that drop away: on tables and grids of cards.

use glam::{Vec2, Vec3};

use super::placer::Placer;
use crate::plane::Bounds;
use crate::{Element, ElementKind, Stage};

const MOST_FLOORS: usize = 5;
/// The side of a tile, in radii of the ball.
const SIDE: f32 = 4.0;
/// The most tiles along the longer and the shorter side of a floor.
const MOST_ACROSS: [f32; 2] = [8.0, 4.0];

pub(crate) fn place(placer: &mut Placer<'_>, island: usize, area: Bounds) -> bool {
    let Some(room) = placer.largest_rectangle(island, area, 3.0, 24.0) else { return false };
    let side = SIDE * Stage::BALL_RADIUS;
    let most = if room.size().x >= room.size().y {
        Vec2::from(MOST_ACROSS)
    } else {
        Vec2::new(MOST_ACROSS[1], MOST_ACROSS[0])
    };
    let counts = (room.size() / side + 0.2).floor().min(most);
    let floor = Bounds::around(room.centre(), (counts * side * 1.1).round().min(room.size()));
    counts.element_product() >= 3.0
        && placer.count(ElementKind::Tiles) < MOST_FLOORS
        && placer.try_add(Element::covering(ElementKind::Tiles, island, floor))
}

/// The areas of an element's tiles, row by row; none unless it is of that kind.
pub(crate) fn cells(element: &Element, ball_radius: f32) -> impl ExactSizeIterator<Item = Bounds> {
    let counts = (element.size / (SIDE * ball_radius)).round().max(Vec2::ONE);
    let columns = counts.x as usize;
    let count = if element.kind == ElementKind::Tiles { columns * counts.y as usize } else { 0 };
    let size = element.size / counts;
    let first = element.area().min;
    (0..count).map(move |index| {
        let place = Vec2::new((index % columns) as f32, (index / columns) as f32);
        Bounds { min: first + place * size, max: first + (place + 1.0) * size }
    })
}

/// One level rectangle of an [`ElementKind::Tiles`], in world units. The floor has a hole under it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    /// The index of its element in [`Stage::elements`].
    pub element: usize,
    /// The middle of its top.
    pub center: Vec3,
    /// Its extent along x and z.
    pub size: Vec2,
}

impl Tile {
    pub(crate) fn all_of(stage: &Stage) -> Vec<Self> {
        let mut tiles = Vec::new();
        for (index, element) in stage.elements.iter().enumerate() {
            let height = stage.islands[element.island].height;
            tiles.extend(cells(element, stage.ball_radius).map(|cell| Self {
                element: index,
                center: stage.to_world(cell.centre(), height),
                size: cell.size() / (2.0 * stage.ball_radius),
            }));
        }
        tiles
    }
}
