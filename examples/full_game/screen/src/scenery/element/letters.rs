//! Letters: the page's own on top, and bright sides that show their shape from the floor.

use wwm_maze_core::ElementPart;

use super::super::palette;
use super::super::structures::convert;
use super::Part;

pub(super) fn part(element: &ElementPart) -> Part {
    let mut sides = convert(&element.sides);
    for vertex in &mut sides.vertices {
        let is_foot = vertex.position[1] <= element.center.y + 0.01;
        vertex.color = palette::LETTERS[usize::from(is_foot)];
    }
    Part { plastic: sides, page: convert(&element.top), center: element.center, ..Part::default() }
}
