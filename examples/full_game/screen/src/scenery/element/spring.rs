//! A spring: a pad on a coil, with arrows that fly to a target where the ball comes down.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use wwm_maze_core::{ElementPart, Flight, Stage};
use wwm_render::{Color, Mesh, PartPose};

use super::super::palette;
use super::paint::{self, Pattern, painted};
use super::{Movement, Part, jolt, ring, turned};

/// The height of the pad at rest. The ball is thrown before it would touch it.
const PAD: f32 = 0.46;

pub(super) fn parts(stage: &Stage, index: usize, element: &ElementPart) -> Vec<Part> {
    let ElementPart { center, direction, .. } = *element;
    let radius = element.size.x / 2.0;
    let base =
        turned(&[[radius * 1.1, 0.0], [radius * 1.05, 0.05], [0.0, 0.05]], 24).with_color(palette::STEEL);

    let pad = [
        [0.0, PAD - 0.07],
        [radius * 0.95, PAD - 0.07],
        [radius, PAD - 0.03],
        [radius * 0.92, PAD],
        [0.0, PAD],
    ];
    let mut moving = turned(&pad, 24).with_color(palette::SHORTCUT).with_glow(0.35);
    let [ahead, right] = [direction, direction.cross(Vec3::Y)].map(|axis| axis * radius * 0.62);
    let mut arrow = Mesh::default();
    arrow.push_triangle([ahead * -0.25, -ahead * 0.7 + right * 0.8, ahead]);
    arrow.push_triangle([ahead * -0.25, ahead, -ahead * 0.7 - right * 0.8]);
    moving.append(&arrow.translated(Vec3::Y * (PAD + 0.01)).with_color(Color::WHITE).with_glow(0.5));
    // The rest of the coil lies within the island, and shows when the pad shoots up.
    for turn in 0..6 {
        let coil = ring(radius * 0.62, 0.04).with_color(palette::STEEL);
        let wobble = glam::Mat4::from_rotation_y(turn as f32 * TAU / 2.0) * glam::Mat4::from_rotation_x(0.16);
        moving.append(&coil.transformed(wobble).translated(Vec3::Y * (PAD - 0.14 - 0.15 * turn as f32)));
    }
    let mut parts = vec![
        Part { plastic: base.translated(center), center, ..Part::default() },
        Part {
            plastic: moving.translated(center),
            center,
            movement: Movement::Spring(index),
            ..Part::default()
        },
    ];
    if let Some(target) = stage.elements[index].target {
        let center = stage.floor_at(target);
        let mut paint = painted(Pattern::Target, center, Vec3::X, Vec2::splat(1.8), palette::SHORTCUT);
        paint.append(&paint::flight(&Flight::of(stage, &stage.elements[index])));
        parts.push(Part { paint, center, ..Part::default() });
    }
    parts
}

/// It bobs a little, so that it catches the eye.
pub(super) fn pose(since_touch: f32, time: f32) -> PartPose {
    PartPose::raised(0.07 * (1.0 + (time * 5.0).sin()) + 0.45 * jolt(since_touch).max(-0.3))
}
