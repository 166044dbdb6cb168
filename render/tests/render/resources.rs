//! Budgets, lifetimes, and what happens when things go wrong.

use std::time::Duration;

use image::RgbaImage;
use wwm_render::glam::{Mat4, Vec3};
use wwm_render::*;

use crate::studio::*;

fn load_level(studio: &mut Studio, objects: usize) {
    studio.scene = Scene::new(&studio.renderer);
    let page = studio.page(&RgbaImage::new(256, 256));
    let materials = [page, Material::PLASTIC].map(|material| studio.scene.add_material(material).unwrap());
    let place = |i: usize| Vec3::new((i % 50) as f32, 0.0, (i / 50) as f32);
    let mut merger = Merger::new();
    for i in 0..objects {
        let part = merger.new_part();
        merger.add(part, materials[i % 2], &Mesh::cuboid(Vec3::ONE).translated(place(i))).unwrap();
    }
    studio.scene.set_static(&merger.finish()).unwrap();
    let items: Vec<_> = (0..objects).map(|i| Item::new(place(i), 0.2, RED)).collect();
    studio.scene.add_items(&Mesh::cuboid(Vec3::ONE), &items, ItemStyle::DEFAULT).unwrap();
    studio.scene.add_model(&Mesh::torus(1.0, 0.2), materials[1]).unwrap();
    studio.scene.add_wire_model(&Mesh::sphere(1.0, 2)).unwrap();
    for i in 0..objects {
        studio.scene.add_burst(Burst::splash(place(i), 0.0, [RED; 2]).with_sparks(4));
    }
}

const BALLS: [Ball; 1] = [Ball::new(Vec3::Y, 0.5)];

#[test]
#[ignore = "needs a graphics adapter"]
fn draw_calls_do_not_grow_with_the_level() {
    let mut studio = Studio::new();
    let views = from_above(Color::WHITE);
    for objects in [2, 3000] {
        load_level(&mut studio, objects);
        let calls = [Quality::FULL, Quality::FULL, Quality::LOWEST].map(|quality| {
            studio.shoot(Frame::new([32, 32], &views).with_balls(&BALLS).with_quality(quality));
            studio.stats.draw_calls
        });
        // Five in the scene pass, three for each face of the reflection, and eight or one after.
        assert_eq!(calls, [5 + 18 + 8, 5 + 3 + 8, 5 + 1]);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_hundred_loads_leave_resources_and_memory_flat() {
    let mut studio = Studio::new();
    let views = from_above(Color::WHITE);
    let usage = |device: &wgpu::Device| {
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let hal = device.get_internal_counters().hal;
        // Vulkan's count of textures only ever falls in wgpu 30; their views and their memory stand in for it.
        let counters = [
            hal.buffers,
            hal.texture_views,
            hal.bind_groups,
            hal.samplers,
            hal.render_pipelines,
            hal.shader_modules,
            hal.buffer_memory,
            hal.texture_memory,
        ];
        counters.map(|counter| counter.read())
    };
    let mut history = Vec::new();
    for load in 0..102 {
        load_level(&mut studio, 50);
        let (size, quality) = [([32, 32], Quality::LOWEST), ([48, 20], Quality::FULL)][load % 2];
        studio.shoot(Frame::new(size, &views).with_balls(&BALLS).with_quality(quality));
        history.push(usage(&studio.device));
    }
    assert!(history[3].iter().any(|&count| count > 0), "the counters count");
    assert_eq!(history[3], history[101]);

    studio.scene = Scene::new(&studio.renderer);
    studio.queue.submit([]);
    assert!(usage(&studio.device)[0] <= history[101][0] - 9, "a dropped scene frees its nine buffers");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn any_size_and_a_lost_device_are_survived() {
    let mut studio = Studio::new();
    load_level(&mut studio, 4);
    let views = from_above(Color::WHITE);
    for (size, scale, expected) in
        [([1, 1], 0.5, [1, 1]), ([2048, 3], 2.0, [2048, 6]), ([33, 77], 0.7, [24, 54])]
    {
        studio
            .shoot(Frame::new(size, &views).with_balls(&BALLS).with_quality(Quality::FULL.with_scale(scale)));
        assert_eq!(studio.stats.scene_size, expected);
    }
    let (target, mut encoder) = (studio.target(SIZE), studio.encoder());
    let stats =
        studio.renderer.render(&mut encoder, target.view(), &mut studio.scene, &Frame::new([0, 600], &views));
    assert_eq!(stats, Ok(Stats::default()));

    // wgpu reports each use of a dead resource, and its default handler panics.
    studio.device.on_uncaptured_error(std::sync::Arc::new(drop));
    studio.device.destroy();
    let _ = studio.device.poll(wgpu::PollType::wait_indefinitely());
    load_level(&mut studio, 4);
    let frame = Frame::new(SIZE, &views).with_balls(&BALLS);
    studio.renderer.render(&mut encoder, target.view(), &mut studio.scene, &frame).unwrap();
    assert!(matches!(target.finish(encoder), Err(Error::Readback(_))));

    let mut next = Studio::new();
    let (target, mut encoder) = (next.target(SIZE), next.encoder());
    assert_eq!(
        next.renderer.render(&mut encoder, target.view(), &mut studio.scene, &frame),
        Err(Error::ForeignScene)
    );
    assert_eq!(next.shoot(frame)[(0, 0)].0, [255; 4]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn gpu_timings_arrive_where_the_device_has_timestamps() {
    let mut studio = Studio::new();
    load_level(&mut studio, 100);
    let views = from_above(Color::WHITE);
    let frame = Frame::new(SIZE, &views).with_balls(&BALLS);
    // A frame that is never submitted must not stop the timer.
    let (target, mut dropped) = (studio.target(SIZE), studio.encoder());
    studio.renderer.render(&mut dropped, target.view(), &mut studio.scene, &frame).unwrap();
    drop(dropped);
    for _ in 0..3 {
        drop(studio.shoot(frame));
    }
    let is_measured = studio.stats.gpu.is_some_and(|timings| timings.total() > Duration::ZERO);
    assert_eq!(is_measured, studio.device.features().contains(wgpu::Features::TIMESTAMP_QUERY));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn mistakes_are_named_and_leave_the_scene_usable() {
    let mut studio = Studio::new();
    let parts = studio.build(&[tile(4.0, Vec3::ZERO, RED)]);
    let (scene, mut other) = (&mut studio.scene, Scene::new(&studio.renderer));
    let foreign = other.add_material(Material::PLASTIC).unwrap();
    let set = scene.add_items(&Mesh::default(), &[], ItemStyle::DEFAULT).unwrap();
    let errors = [
        (
            scene
                .add_material(Material::custom("\n\nfn surface(in: Fragment) -> Surface { return 1 +; }"))
                .err(),
            "wgsl:3:",
        ),
        (scene.add_material(Material::custom("fn other() {}")).err(), "surface"),
        (scene.add_texture([2, 2], &[0; 15]).err(), "15 bytes"),
        (scene.add_texture([0, 0], &[]).err(), "0×0"),
        (scene.add_model(&Mesh::torus(1.0, 0.1), foreign).err(), "another scene"),
        (
            scene.add_items(&Mesh::default(), &[Item::new(Vec3::NAN, 1.0, RED)], ItemStyle::DEFAULT).err(),
            "item 0",
        ),
        (scene.items_mut(set).unwrap().take(0, 0.0).err(), "no item 0"),
        (scene.set_part(parts[0], PartPose::raised(f32::NAN)).err(), "not finite"),
        (Offscreen::new(&studio.device, &studio.queue, [4096, 1]).err(), "the limit is 2048"),
    ];
    for (error, expected) in errors {
        let message = error.expect(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }

    let views = from_above(Color::WHITE);
    let (target, mut encoder, frame) = (studio.target(SIZE), studio.encoder(), Frame::new(SIZE, &views));
    let placements = [Placement::new(other.add_wire_model(&Mesh::default()).unwrap(), Mat4::IDENTITY)];
    let (lost, many) = ([Ball::new(Vec3::NAN, 1.0)], [views[0]; 17]);
    for bad in [frame.with_placements(&placements), frame.with_balls(&lost), Frame::new(SIZE, &many)] {
        studio.renderer.render(&mut encoder, target.view(), &mut studio.scene, &bad).unwrap_err();
    }
    assert_eq!(studio.shoot(frame)[(96, 64)].0, RED.0);
}
