//! A bumper: a pinball's mushroom, which swells when it is hit.

use wwm_maze_core::ElementPart;
use wwm_render::{Color, PartPose};

use super::super::palette;
use super::{Movement, Part, jolt, ring, turned};

pub(super) fn part(index: usize, element: &ElementPart) -> Part {
    let radius = element.size.x / 2.0;
    let foot = [[radius, 0.0], [radius, 0.1], [radius * 0.8, 0.18]];
    let body = [[radius * 0.8, 0.18], [radius * 0.8, 0.66]];
    let cap =
        [[radius * 0.8, 0.64], [radius, 0.66], [radius, 0.76], [radius * 0.85, 0.86], [radius * 0.45, 0.93]];
    let mut mesh = turned(&body, 20).with_color(Color::WHITE);
    mesh.append(&turned(&foot, 20).with_color(palette::STEEL));
    mesh.append(&turned(&cap, 20).with_color(palette::BUMPER));
    mesh.append(&turned(&[[radius * 0.45, 0.93], [0.0, 0.96]], 20).with_color(Color::WHITE).with_glow(0.4));
    let band = ring(radius * 0.86, radius * 0.14).with_color(palette::BUMPER).with_glow(0.45);
    mesh.append(&band.translated(glam::Vec3::Y * 0.4));
    let center = element.center;
    Part { plastic: mesh.translated(center), center, movement: Movement::Bumper(index), ..Part::default() }
}

pub(super) fn pose(since_touch: f32) -> PartPose {
    PartPose::REST.with_scale(1.0 + 0.3 * jolt(since_touch))
}
