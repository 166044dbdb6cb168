//! The ribbon of light behind a fast ball.

use glam::{Mat4, Vec2, Vec3};
use wwm_render::{Blend, Error, Material, Mesh, ModelId, Placement, Scene};

use super::Ball;

/// How many earlier places of a ball the ribbon runs through.
pub(crate) const TRAIL_POINTS: usize = 10;
const WIDTH: f32 = 0.62;
/// It lies this far below the ball's centre, just clear of the floor.
const DROP: f32 = 0.42;

/// The model of one length, which runs from 0 to 1 along x.
pub(super) fn model(scene: &mut Scene) -> Result<ModelId, Error> {
    let material = Material::custom(include_str!("trail.wgsl")).with_blend(Blend::Translucent);
    let material = scene.add_material(material.with_receives_shadows(false))?;
    scene.set_parameters(material, &[1.0 / TRAIL_POINTS as f32])?;
    scene.add_model(&Mesh::plane(Vec2::new(1.0, WIDTH)).translated(Vec3::X / 2.0), material)
}

pub(super) fn placements(model: ModelId, ball: &Ball) -> impl Iterator<Item = Placement> {
    let heads = [ball.position].into_iter().chain(ball.trail);
    let lengths = heads.zip(ball.trail).enumerate().filter(|_| ball.rush > 0.02);
    lengths.filter_map(move |(index, (head, tail))| {
        let across = (tail - head).cross(Vec3::Y).try_normalize()?;
        let [x, y, z] = [tail - head, Vec3::Y, across].map(|axis| axis.extend(0.0));
        let length = Placement::new(model, Mat4::from_cols(x, y, z, (head - Vec3::Y * DROP).extend(1.0)));
        Some(
            length
                .with_tint(ball.color.with_alpha(ball.rush))
                .with_progress(index as f32 / TRAIL_POINTS as f32),
        )
    })
}
