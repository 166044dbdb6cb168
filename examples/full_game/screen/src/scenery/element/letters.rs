//! Letters: the page's own on top, and bright sides that show their shape from the floor.

use wwm_maze_core::ElementPart;
use wwm_render::Color;

use super::super::Theme;
use super::super::structures::convert;
use super::Part;

pub(super) fn part(element: &ElementPart, theme: &Theme) -> Part {
    let mut sides = convert(&element.sides);
    for vertex in &mut sides.vertices {
        let is_foot = vertex.position[1] <= element.center.y + 0.01;
        vertex.color = theme.island_side.mix(Color::WHITE, if is_foot { 0.0 } else { 0.45 });
    }
    Part { plastic: sides, page: convert(&element.top), center: element.center, ..Part::default() }
}
