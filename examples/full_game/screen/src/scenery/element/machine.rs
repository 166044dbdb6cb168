//! What turns: a sweeper's striped bar, and a fan's rotor.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles};
use wwm_game_sim::sweeper_rotation;
use wwm_maze_core::{ElementKind, ElementPart};
use wwm_render::{Color, Error, MaterialId, Mesh, ModelId, Placement, Scene};

use super::super::{Frame, palette};
use super::paint::{Pattern, painted};
use super::{Part, ring, turned};

const ROTOR_RADIUS: f32 = 0.85;
const ROTOR_SPACING: f32 = 4.5;

pub(super) fn sweeper_base(element: &ElementPart) -> Part {
    let center = element.center;
    let hub = turned(&[[0.26, 0.0], [0.26, 0.72], [0.18, 0.82], [0.0, 0.85]], 16).with_color(palette::STEEL);
    let paint =
        painted(Pattern::Hazard, center, Vec3::X, Vec2::splat(element.size.x + 0.1), palette::SWEEPER);
    Part { plastic: hub.translated(center), paint, center, ..Part::default() }
}

/// From the own space of each of a fan's rotors, in which it blows along y. They hang in a row over the upwind edge,
/// where the ball passes under them.
fn rotor_poses(element: &ElementPart) -> impl Iterator<Item = Mat4> {
    let right = element.direction.cross(Vec3::Y);
    let reach = (element.size / 2.0).dot(element.direction.xz().abs());
    let width = element.size.dot(right.xz().abs());
    let count = (width / ROTOR_SPACING).clamp(1.0, 6.0) as u8;
    let aim = Quat::from_rotation_arc(Vec3::Y, (element.direction - Vec3::Y * 0.35).normalize());
    let middle = element.center - element.direction * (reach + 0.3) + Vec3::Y * (1.15 + ROTOR_RADIUS);
    (0..count).map(move |rotor| {
        let aside = (f32::from(rotor) + 0.5) / f32::from(count) - 0.5;
        Mat4::from_rotation_translation(aim, middle + right * aside * width)
    })
}

pub(super) fn fan_stands(element: &ElementPart) -> Part {
    let mut mesh = Mesh::default();
    for pose in rotor_poses(element) {
        let cowl = ring(ROTOR_RADIUS + 0.1, 0.12).with_color(palette::WIND).with_glow(0.25);
        mesh.append(&cowl.transformed(pose));
        for side in [-1.0, 1.0] {
            let top =
                pose.w_axis.truncate() + element.direction.cross(Vec3::Y) * (side * (ROTOR_RADIUS + 0.14));
            let leg =
                turned(&[[0.035, element.center.y - top.y], [0.035, 0.0]], 6).with_color(palette::STEEL);
            mesh.append(&leg.translated(top));
        }
    }
    Part { plastic: mesh, center: element.center, ..Part::default() }
}

#[derive(Debug)]
pub(in crate::scenery) struct Machines {
    sweepers: Vec<ElementPart>,
    rotors: Vec<Mat4>,
    bar: ModelId,
    rotor: ModelId,
}

impl Machines {
    pub(in crate::scenery) fn new(
        scene: &mut Scene,
        plastic: MaterialId,
        all: &[ElementPart],
    ) -> Result<Self, Error> {
        const STRIPES: usize = 9;
        let mut bar = Mesh::default();
        for stripe in 0..STRIPES {
            let block = Mesh::cuboid(Vec3::new(1.0 / STRIPES as f32, 0.55, 0.3));
            let place = Vec3::new((stripe as f32 + 0.5) / STRIPES as f32 - 0.5, 0.35, 0.0);
            bar.append(&block.translated(place).with_color([palette::SWEEPER, palette::BOOST][stripe % 2]));
        }
        let mut rotor = Mesh::sphere(0.16, 2).with_color(palette::WIND);
        for blade in 0..4 {
            let pitched = Mat4::from_translation(Vec3::X * ROTOR_RADIUS * 0.55) * Mat4::from_rotation_x(0.5);
            let shape = Mesh::cuboid(Vec3::new(ROTOR_RADIUS * 0.8, 0.03, 0.36))
                .with_color(palette::WIND.mix(Color::WHITE, 0.5));
            rotor.append(&shape.transformed(Mat4::from_rotation_y(blade as f32 * FRAC_PI_2) * pitched));
        }
        let of_kind = |kind| all.iter().filter(move |element| element.kind == kind);
        Ok(Self {
            sweepers: of_kind(ElementKind::Sweeper).cloned().collect(),
            rotors: of_kind(ElementKind::Fan).flat_map(rotor_poses).collect(),
            bar: scene.add_model(&bar, plastic)?,
            rotor: scene.add_model(&rotor, plastic)?,
        })
    }

    /// `size` runs from 0 to 1 as they appear.
    pub(in crate::scenery) fn place(&self, placements: &mut Vec<Placement>, frame: &Frame<'_>, size: f32) {
        if size <= 0.0 {
            return;
        }
        // Neighbours of one model share a draw call.
        for sweeper in &self.sweepers {
            let scale = Vec3::new(sweeper.size.x, 1.0, 1.0) * size;
            let turn = sweeper_rotation(sweeper, frame.clock);
            let transform = Mat4::from_scale_rotation_translation(scale, turn, sweeper.center);
            placements.push(Placement::new(self.bar, transform).with_reflected(false));
        }
        let spin = Mat4::from_rotation_y(frame.time * 1.7 * TAU) * Mat4::from_scale(Vec3::splat(size));
        placements.extend(
            self.rotors.iter().map(|&pose| Placement::new(self.rotor, pose * spin).with_reflected(false)),
        );
    }
}
