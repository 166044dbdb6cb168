//! Whole pictures beside stored ones. `WWM_BLESS=1` stores them anew; look at them before you commit.

use std::path::Path;

use image::{Rgba, RgbaImage};
use wwm_render::glam::{Mat4, Quat, Vec2, Vec3};
use wwm_render::*;

use crate::studio::*;

/// Rasterisers differ along edges and in their filters, so this share of the pixels may be off by more than `NOTICEABLE`.
const TOLERATED_SHARE: f32 = 0.01;
const NOTICEABLE: u8 = 16;

fn compare(name: &str, image: &RgbaImage) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/render/references/{name}.png"));
    if std::env::var_os("WWM_BLESS").is_some() {
        image.save(&path).unwrap();
    }
    let reference = image::open(&path).unwrap().into_rgba8();
    assert_eq!(image.dimensions(), reference.dimensions());
    let off =
        image.pixels().zip(reference.pixels()).filter(|(a, b)| largest_difference(&a.0, &b.0) > NOTICEABLE);
    let share = off.count() as f32 / image.pixels().len() as f32;
    if share > TOLERATED_SHARE {
        let actual = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
        image.save(&actual).unwrap();
        panic!("{:.1}% of {} differs from {}", share * 100.0, actual.display(), path.display());
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_scene_with_one_of_everything_matches_its_references() {
    let mut studio = Studio::new();
    let squares = RgbaImage::from_fn(32, 32, |x, y| {
        Rgba(if (x / 4 + y / 4) % 2 == 0 { [255; 4] } else { [60, 70, 110, 255] })
    });
    let (page, floor) = (studio.page(&squares), Mesh::plane(Vec2::splat(8.0)));
    let fence = [[-4.0, 4.0], [-4.0, -4.0], [4.0, -4.0], [4.0, 4.0]].map(|[x, z]| Vec3::new(x, 0.6, z));
    let pane = Mesh::cuboid(Vec3::splat(1.4))
        .translated(Vec3::new(2.8, 0.71, 2.4))
        .with_color(GREEN.with_alpha(0.3));
    studio.build(&[
        (Material::PLASTIC, floor.skirt(0.5).unwrap().with_color(Color::hex(0x4090ff))),
        (page, floor),
        (Material::PLASTIC, Mesh::rail(&fence, 0.3, 0.3).unwrap().with_color(Color::hex(0xffcc00))),
        (
            Material::PLASTIC,
            Mesh::torus(0.8, 0.2).translated(Vec3::new(2.4, 0.3, -1.5)).with_color(RED).with_glow(1.0),
        ),
        (Material::PLASTIC.with_blend(Blend::Translucent), pane),
    ]);
    let items: Vec<_> = (0..5)
        .map(|i| Item::new(Vec3::new(-3.0, 0.6, i as f32 * 1.4 - 2.4), 0.35, Color::hex(0x20b0b0)))
        .collect();
    let style = ItemStyle::DEFAULT.with_pool_below(Some(0.55));
    studio.scene.add_items(&Mesh::sphere(1.0, 1).faceted(), &items, style).unwrap();
    studio.scene.add_burst(
        Burst::firework(Vec3::new(12.0, 0.0, -12.0), 0.5, [RED, Color::hex(0x8000ff)]).with_size(0.2),
    );
    let cage = studio.scene.add_wire_model(&Mesh::sphere(1.2, 2)).unwrap();

    let sea = Sea::new(-8.0, &[0x8ac487, 0xacc4d0, 0xdcaeb0].map(Color::hex));
    let environment = Environment::DEFAULT.with_sea(Some(sea)).with_fog(Some(Fog::new(8.0, 60.0)));
    let views = [View::new(Camera::new(Vec3::new(0.0, 4.0, 8.0), Vec3::ZERO)).with_environment(environment)];
    let balls =
        [Ball::new(Vec3::new(0.0, 1.2, 1.0), 1.2).with_rotation(Quat::from_rotation_z(0.4)).with_glow(1.0)];
    let placements = [Placement::new(cage, Mat4::from_translation(Vec3::new(-6.0, 1.5, -1.0)))
        .with_tint(RED)
        .with_progress(0.8)];
    let frame = Frame::new([320, 180], &views).with_time(1.0).with_balls(&balls).with_placements(&placements);
    // Anisotropic filters differ too much between devices to be stored.
    compare("full", &studio.shoot(frame.with_quality(Quality::FULL.with_anisotropy(1))));
    compare("lowest", &studio.shoot(frame.with_quality(Quality::LOWEST)));
}
