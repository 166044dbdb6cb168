//! Adding, changing and removing things.

use wwm_render::glam::{Mat4, Vec2, Vec3};
use wwm_render::*;

use crate::studio::*;

#[test]
#[ignore = "needs a graphics adapter"]
fn coins_and_labels_that_come_and_go_leave_draws_and_memory_flat() {
    let mut studio = Studio::new();
    let views = from_above(Color::WHITE);
    let shape = Mesh::cuboid(Vec3::ONE);
    let coin = Item::new(Vec3::ZERO, 0.3, RED);
    let growing = studio.scene.add_items(&shape, &[], ItemStyle::DEFAULT).unwrap();
    let mut history = Vec::new();
    for round in 0..200 {
        let (scene, time) = (&mut studio.scene, round as f32 * 0.1);
        let id = scene.items_mut(growing).unwrap().add(coin).unwrap();
        scene.items_mut(growing).unwrap().remove(id, time).unwrap();
        assert!(id.index() < 6);
        let set = scene.add_items(&shape, &[coin], ItemStyle::DEFAULT).unwrap();
        let texture = scene.add_texture([64, 64], &[200; 64 * 64 * 4]).unwrap();
        let material = scene.add_material(Material::picture(texture)).unwrap();
        let label = scene.add_model(&shape, material).unwrap();
        let placements = [Placement::new(label, Mat4::IDENTITY)];
        studio.shoot(
            Frame::new([16, 16], &views)
                .with_time(time)
                .with_placements(&placements)
                .with_quality(Quality::LOWEST),
        );

        studio.scene.remove_items(set).unwrap();
        studio.scene.remove_model(label).unwrap();
        studio.scene.remove_material(material).unwrap();
        studio.scene.remove_texture(texture).unwrap();
        studio.queue.submit([]);
        studio.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let hal = studio.device.get_internal_counters().hal;
        let counters =
            [hal.buffers, hal.texture_views, hal.bind_groups, hal.buffer_memory, hal.texture_memory];
        history.push((studio.stats.draw_calls, counters.map(|counter| counter.read())));
    }
    assert!(history[20].1[0] > 0, "the counters count");
    assert_eq!(history[20], history[199]);

    studio.shoot(Frame::new([16, 16], &views).with_time(30.0).with_quality(Quality::LOWEST));
    assert_eq!(studio.stats.draw_calls, 1, "a set whose items are all gone is not drawn");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_stale_handle_is_an_error_even_after_its_place_is_used_again() {
    let mut studio = Studio::new();
    let scene = &mut studio.scene;
    let texture = scene.add_texture([1, 1], &RED.0).unwrap();
    let material = scene.add_material(Material::picture(texture)).unwrap();
    let model = scene.add_model(&Mesh::default(), material).unwrap();
    assert_eq!(scene.remove_texture(texture), Err(Error::InUse { what: "texture", users: 1 }));
    assert_eq!(scene.remove_material(material), Err(Error::InUse { what: "material", users: 1 }));
    scene.remove_model(model).unwrap();
    scene.remove_material(material).unwrap();
    scene.remove_texture(texture).unwrap();
    let other = scene.add_material(Material::PLASTIC).unwrap();
    scene.add_model(&Mesh::default(), other).unwrap();
    assert_eq!(scene.update_texture(texture, [1, 1], &RED.0), Err(Error::StaleHandle("texture")));
    assert_eq!(scene.set_parameters(material, &[1.0]), Err(Error::StaleHandle("material")));
    assert_eq!(scene.remove_model(model), Err(Error::StaleHandle("model")));

    let coin = Item::new(Vec3::ZERO, 1.0, RED);
    let set = scene.add_items(&Mesh::cuboid(Vec3::ONE), &[coin], ItemStyle::DEFAULT).unwrap();
    let id = scene.items_mut(set).unwrap().id(0).unwrap();
    scene.items_mut(set).unwrap().remove(id, f32::NEG_INFINITY).unwrap();
    let views = from_above(Color::WHITE);
    studio.shoot(Frame::new(SIZE, &views));
    let items = studio.scene.items_mut(set).unwrap();
    assert_eq!(items.add(coin).unwrap().index(), 0);
    assert_eq!(items.update(id, coin), Err(Error::StaleHandle("item")));

    let (target, mut encoder) = (studio.target(SIZE), studio.encoder());
    let placements = [Placement::new(model, Mat4::IDENTITY)];
    let balls = [Ball::new(Vec3::ZERO, 1.0).with_finish(BallFinish::Textured(texture))];
    for frame in
        [Frame::new(SIZE, &views).with_placements(&placements), Frame::new(SIZE, &views).with_balls(&balls)]
    {
        let outcome = studio.renderer.render(&mut encoder, target.view(), &mut studio.scene, &frame);
        assert!(matches!(outcome, Err(Error::StaleHandle(_))));
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn updates_and_parameters_show_in_the_next_frame() {
    let mut studio = Studio::new();
    let views = from_above(Color::WHITE);
    let texture = studio.scene.add_texture([1, 1], &RED.0).unwrap();
    let material = studio.scene.add_material(Material::picture(texture)).unwrap();
    let model = studio.scene.add_model(&Mesh::plane(Vec2::splat(4.0)), material).unwrap();
    let placements = [Placement::new(model, Mat4::IDENTITY)];
    let middle = |studio: &mut Studio| {
        Color(studio.shoot(Frame::new(SIZE, &views).with_placements(&placements))[(96, 64)].0)
    };
    assert_eq!(middle(&mut studio), RED);
    studio.scene.update_texture(texture, [2, 2], &GREEN.0.repeat(4)).unwrap();
    assert_eq!(middle(&mut studio), GREEN);

    let custom = "fn surface(in: Fragment) -> Surface { return Surface(wwm_parameters[1].rgb, 1.0, vec3f(0.0), 1.0); }";
    studio.scene.update_material(material, Material::custom(custom)).unwrap();
    studio.scene.remove_texture(texture).unwrap();
    studio.scene.set_parameters(material, &[9.0, 9.0, 9.0, 9.0, 0.0, 0.0, 1.0]).unwrap();
    assert_eq!(middle(&mut studio), Color::hex(0x0000ff));
    studio.scene.update_model(model, &Mesh::default()).unwrap();
    assert_eq!(middle(&mut studio), Color::WHITE);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_texture_that_is_uploaded_in_steps_equals_one_uploaded_at_once() {
    let mut studio = Studio::new();
    let size = [2500, 300];
    let rgba: Vec<_> = (0..size[0] * size[1] * 4)
        .map(|index: u32| (index / 97) as u8 | if index % 4 == 3 { 255 } else { 0 })
        .collect();
    let (slow, mut upload) = studio.scene.begin_texture(size).unwrap();
    let steps = (1..).find(|_| upload.advance(&rgba, 50_000).unwrap()).unwrap();
    assert!(steps > 20);
    let quick = studio.scene.add_texture(size, &rgba).unwrap();
    let views = from_above(Color::WHITE);
    let [slow, quick] = [slow, quick].map(|texture| {
        studio.build(&[(Material::picture(texture), Mesh::plane(Vec2::splat(14.0)))]);
        studio.shoot(Frame::new(SIZE, &views))
    });
    assert_eq!(slow, quick);
}
