//! Ice, rough ground, conveyors, boosts and a fan's wind: patterns that leave the page readable, within a rim.

use glam::{Mat4, Quat, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use wwm_maze_core::{ElementKind, ElementPart};
use wwm_render::{Color, Mesh};

use super::super::palette;
use super::paint::{Pattern, painted};
use super::{Part, turned};

const CRYSTAL_SPACING: f32 = 6.0;

/// Four low strips round a level rectangle that is `size` along x and z.
pub(super) fn rim(center: Vec3, size: Vec2, width: f32, color: Color) -> Mesh {
    let mut mesh = Mesh::default();
    for side in [-0.5, 0.5] {
        let along_x =
            Mesh::cuboid(Vec3::new(size.x, 0.05, width)).translated(Vec3::Z * side * (size.y - width));
        let along_z = Mesh::cuboid(Vec3::new(width, 0.05, size.y - 2.0 * width))
            .translated(Vec3::X * side * (size.x - width));
        mesh.append(&along_x);
        mesh.append(&along_z);
    }
    mesh.translated(center).with_color(color)
}

pub(super) fn part(element: &ElementPart) -> Part {
    let ElementPart { center, size, .. } = *element;
    let (pattern, color) = match element.kind {
        ElementKind::Ice => (Pattern::Ice, palette::ICE),
        ElementKind::Boost => (Pattern::Boost, palette::BOOST),
        ElementKind::Conveyor => (Pattern::Conveyor, palette::CONVEYOR),
        ElementKind::Fan => (Pattern::Wind, palette::WIND),
        _ => (Pattern::Rough, palette::ROUGH),
    };
    // A file may give any direction, but the rectangle follows the page's axes.
    let is_along_x = element.direction.x.abs() >= element.direction.z.abs();
    let direction = if is_along_x {
        Vec3::X * element.direction.x.signum()
    } else {
        Vec3::Z * element.direction.z.signum()
    };
    let extent = if is_along_x { size } else { size.yx() };
    let mut plastic = match pattern {
        Pattern::Wind => Mesh::default(),
        Pattern::Boost => rim(center, size, 0.06, color).with_glow(0.5),
        _ => rim(center, size, 0.09, color),
    };
    match pattern {
        Pattern::Ice => add_crystals(&mut plastic, center, size),
        Pattern::Rough => add_pebbles(&mut plastic, center, size),
        Pattern::Conveyor => add_rollers(&mut plastic, center, direction, extent),
        _ => {}
    }
    Part { plastic, paint: painted(pattern, center, direction, extent, color), center, ..Part::default() }
}

/// Clusters round the rim, which tell ice from afar.
fn add_crystals(mesh: &mut Mesh, center: Vec3, size: Vec2) {
    let shard = turned(&[[0.07, 0.0], [0.12, 0.34], [0.0, 0.56]], 4)
        .faceted()
        .with_color(palette::ICE.mix(Color::WHITE, 0.45))
        .with_glow(0.15);
    let [across, down] = (size / CRYSTAL_SPACING).ceil().clamp(Vec2::ONE, Vec2::splat(8.0)).as_uvec2().into();
    let grid = (0..=across).flat_map(|x| (0..=down).map(move |z| [x, z]));
    for [x, z] in grid.filter(|&[x, z]| x % across == 0 || z % down == 0) {
        let share = Vec2::new(x as f32 / across as f32, z as f32 / down as f32);
        let foot = center + ((share - 0.5) * (size - 0.2)).extend(0.0).xzy();
        for (turn, scale) in [(0.0, 1.0), (2.1, 0.7), (4.2, 0.55)] {
            let lean = Quat::from_rotation_y(turn + (x + 2 * z) as f32) * Quat::from_rotation_x(1.15 - scale);
            mesh.append(&shard.clone().transformed(Mat4::from_scale_rotation_translation(
                Vec3::splat(scale),
                lean,
                foot,
            )));
        }
    }
}

fn add_pebbles(mesh: &mut Mesh, center: Vec3, size: Vec2) {
    let pebble = turned(&[[0.1, 0.0], [0.06, 0.05], [0.0, 0.065]], 5).faceted().with_color(palette::ROUGH);
    for index in 0..((size.element_product() * 1.2) as usize).min(160) {
        // The plastic number's steps scatter points evenly without a visible grid.
        let share = (Vec2::new(0.754_877_7, 0.569_840_3) * index as f32 + 0.5).fract();
        mesh.append(&pebble.clone().translated(center + ((share - 0.5) * (size - 0.3)).extend(0.0).xzy()));
    }
}

fn add_rollers(mesh: &mut Mesh, center: Vec3, direction: Vec3, extent: Vec2) {
    let half = extent.y / 2.0 + 0.08;
    let roller =
        turned(&[[0.0, -half], [0.2, -half], [0.2, -half], [0.2, half], [0.2, half], [0.0, half]], 12);
    let across = Quat::from_rotation_arc(Vec3::Y, direction.cross(Vec3::Y));
    for side in [-0.5, 0.5] {
        let place = center + direction * (side * extent.x) - Vec3::Y * 0.1;
        mesh.append(
            &roller
                .clone()
                .transformed(Mat4::from_rotation_translation(across, place))
                .with_color(palette::BOOST),
        );
    }
}
