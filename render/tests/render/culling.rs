use wwm_render::glam::Vec3;
use wwm_render::*;

use crate::studio::*;

/// A square of `side` × `side` blocks, merged in an order that has nothing to do with their places.
fn city(studio: &mut Studio, side: u32) -> (Merged<MaterialId>, Vec<PartId>) {
    let plastic = studio.scene.add_material(Material::PLASTIC).unwrap();
    let mut merger = Merger::new();
    let parts = (0..side * side).map(|turn| {
        let block = turn * 7919 % (side * side);
        let at = (Vec3::new((block % side) as f32, 0.0, (block / side) as f32) - side as f32 / 2.0)
            .with_y(0.0)
            * 2.0;
        let part = merger.new_part();
        let color = Color::hex(block.wrapping_mul(0x9e37_79b9));
        merger.add(part, plastic, &Mesh::cuboid(Vec3::ONE).translated(at).with_color(color)).unwrap();
        part
    });
    let parts = parts.collect();
    (merger.finish(), parts)
}

#[test]
#[ignore = "needs a graphics adapter"]
fn culling_changes_no_pixel_and_a_level_ten_times_as_large_costs_little_more() {
    let mut studio = Studio::new();
    let fog = Environment::DEFAULT.with_fog(Some(Fog::new(10.0, 30.0)));
    let mut triangles = Vec::new();
    for side in [40, 127] {
        let (merged, parts) = city(&mut studio, side);
        let mut total = 0;
        for turn in 0..6 {
            let eye = Vec3::new((turn as f32).cos() * 9.0, 5.0, (turn as f32).sin() * 9.0);
            let camera = Camera::new(eye, Vec3::ZERO).with_orthographic((turn == 5).then_some(8.0));
            let views = [View::new(camera).with_environment(fog.with_shadow_reach(15.0)).with_reach(30.0)];
            let frame = Frame::new(SIZE, &views).with_quality(Quality::FULL.with_shadow_size(256));
            let [whole, culled] = [Scene::set_static, Scene::set_static_culled].map(|set| {
                set(&mut studio.scene, &merged).unwrap();
                // The block in the far corner moves into the middle of the picture.
                let pose =
                    PartPose::REST.with_offset(Vec3::new(side as f32, 2.0, side as f32)).with_scale(2.0);
                studio.scene.set_part(parts[0], pose).unwrap();
                studio.shoot(frame)
            });
            assert_eq!(largest_difference(&whole, &culled), 0, "{side} blocks, turn {turn}");
            assert!(studio.stats.draw_calls <= 2 * 8 + 8);
            total += studio.stats.triangles;
        }
        triangles.push(total);
    }
    assert!(triangles[1] < triangles[0] * 3 / 2, "{triangles:?}");
}
