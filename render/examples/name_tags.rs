//! Painted balls on a tiled court under the sun, with their players' names drawn by egui.
//!
//! `cargo run -p wwm-render --example name_tags -- name_tags.png`

mod common;

use wwm_render::glam::{Mat4, Quat, Vec2, Vec3};
use wwm_render::{
    Ball, BallFinish, Camera, Color, Environment, Error, Frame, Item, ItemStyle, Material, Merger, Mesh,
    Offscreen, Quality, Renderer, Scene, SkyGradient, TextureId, View,
};

const PLAYERS: [(&str, u32, [f32; 3]); 4] = [
    ("Red", 0xff5340, [-2.6, 0.7, 2.2]),
    ("Blue", 0x2f8bff, [0.4, 2.3, 0.6]),
    ("Gold", 0xffb81f, [3.4, 0.7, 2.6]),
    ("Chequers", 0x63e08a, [-0.4, 0.7, 4.0]),
];

fn chequers(scene: &mut Scene, squares: [u32; 2], dark: Color) -> Result<TextureId, Error> {
    let size = squares.map(|count| count * 32);
    let is_dark = |pixel: u32| (pixel % size[0] / 32 + pixel / size[0] / 32) % 2 == 1;
    let pixels =
        (0..size[0] * size[1]).flat_map(|pixel| if is_dark(pixel) { dark.0 } else { Color::WHITE.0 });
    scene.add_texture(size, &pixels.collect::<Vec<_>>())
}

fn build_court(scene: &mut Scene) -> Result<(), Error> {
    let tiles = chequers(scene, [2, 2], Color::hex(0xe6dccb))?;
    let tiles = scene.add_material(Material::textured(tiles).with_repeats(true))?;
    let plastic = scene.add_material(Material::PLASTIC)?;
    let mut merger = Merger::new();
    let court = merger.new_part();
    let mut floor = Mesh::plane(Vec2::splat(12.0));
    for vertex in &mut floor.vertices {
        vertex.uv = vertex.uv.map(|share| share * 4.0);
    }
    merger.add(court, plastic, &floor.skirt(0.7)?.with_color(Color::hex(0xe0795a)))?;
    merger.add(court, tiles, &floor.with_color(Color::hex(0xfff6e6)))?;

    let fence = [[-5.8, 5.8], [-5.8, -5.8], [5.8, -5.8]].map(|[x, z]| Vec3::new(x, 1.0, z));
    let mut props = Mesh::rail(&fence, 0.08, 0.08)?;
    for side in fence.windows(2) {
        for post in 0..=12 {
            let foot = side[0].lerp(side[1], post as f32 / 12.0).with_y(0.5);
            props.append(&Mesh::cuboid(Vec3::new(0.06, 1.0, 0.06)).translated(foot));
        }
    }
    let arch = Mat4::from_rotation_translation(Quat::from_rotation_x(1.57), Vec3::new(-1.5, 0.0, -2.0));
    props.append(&Mesh::torus(2.4, 0.3).transformed(arch).with_color(Color::hex(0x35c2c9)));
    for step in 1..4 {
        let size = Vec3::new(1.2, 0.7 * step as f32, 2.0);
        let at = Vec3::new(1.4 + 1.2 * step as f32, size.y / 2.0, -3.0);
        props.append(&Mesh::cuboid(size).translated(at).with_color(Color::hex(0xb394f0)));
    }
    merger.add(court, plastic, &props)?;
    scene.set_static(&merger.finish())?;

    let gems = scene.add_items(&Mesh::sphere(1.0, 1).faceted(), &[], ItemStyle::DEFAULT.with_glow(0.3))?;
    for gem in 0..4 {
        let at = Vec3::new(-4.4, 0.7, 3.5 - 1.6 * gem as f32);
        scene.items_mut(gems)?.add(Item::new(at, 0.3, Color::hex(0xff5fa2)))?;
    }
    Ok(())
}

/// Draws a name over each ball, on top of what is in `target`.
fn draw_names(
    (device, queue): (&wgpu::Device, &wgpu::Queue),
    encoder: &mut wgpu::CommandEncoder,
    target: &Offscreen,
    camera: &Camera,
) {
    let size = Vec2::from(target.size().map(|side| side as f32));
    let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size.to_array().into()));
    let context = egui::Context::default();
    let mut output = context.run_ui(egui::RawInput { screen_rect, ..Default::default() }, |ui| {
        for (name, _, position) in PLAYERS {
            let Some(at) = camera.project(Vec3::from(position) + Vec3::Y * 1.15, size) else { continue };
            let text = ui.painter().layout_no_wrap(
                name.into(),
                egui::FontId::proportional(20.0),
                egui::Color32::WHITE,
            );
            let rect = egui::Rect::from_center_size(at.to_array().into(), text.size());
            ui.painter().rect_filled(
                rect.expand2(egui::vec2(10.0, 3.0)),
                14.0,
                egui::Color32::from_black_alpha(190),
            );
            ui.painter().galley(rect.min, text, egui::Color32::WHITE);
        }
    });

    // A game keeps egui's context and renderer from frame to frame.
    let mut renderer = egui_wgpu::Renderer::new(device, Offscreen::FORMAT, Default::default());
    for (id, deltas) in output.textures_delta.set.drain() {
        for delta in deltas {
            renderer.update_texture(device, queue, id, &delta);
        }
    }
    let screen = egui_wgpu::ScreenDescriptor { size_in_pixels: target.size(), pixels_per_point: 1.0 };
    let primitives = context.tessellate(std::mem::take(&mut output.shapes), 1.0);
    renderer.update_buffers(device, queue, encoder, &primitives, &screen);
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    let attachment =
        wgpu::RenderPassColorAttachment { view: target.view(), depth_slice: None, resolve_target: None, ops };
    let descriptor =
        wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
    renderer.render(&mut encoder.begin_render_pass(&descriptor).forget_lifetime(), &primitives, &screen);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (device, queue) = common::open_device()?;
    let mut renderer = Renderer::new(&device, &queue, Offscreen::FORMAT);
    let mut scene = Scene::new(&renderer);
    build_court(&mut scene)?;

    let mut balls = PLAYERS.map(|(_, color, at)| {
        Ball::painted(at.into(), 0.7, Color::hex(color)).with_rotation(Quat::from_scaled_axis(at.into()))
    });
    balls[3].finish = BallFinish::Textured(chequers(&mut scene, [8, 4], Color::hex(0x39506b))?);
    let environment = Environment::DEFAULT
        .with_sky(Color::hex(0xffe9d2))
        .with_gradient(Some(SkyGradient::new(Color::hex(0x3f86e8), Color::hex(0x5a86cf))))
        .with_sun(Vec3::new(-0.7, 0.75, 0.35))
        .with_shadow_reach(14.0);
    let camera = Camera::new(Vec3::new(6.5, 5.6, 13.0), Vec3::new(0.0, 0.7, 0.0)).with_fov_y(0.72);
    let views = [View::new(camera).with_environment(environment)];

    let target = Offscreen::new(&device, &queue, [1280, 720])?;
    let mut encoder = device.create_command_encoder(&Default::default());
    let frame =
        Frame::new(target.size(), &views).with_balls(&balls).with_quality(Quality::FINEST.with_fxaa(false));
    renderer.render(&mut encoder, target.view(), &mut scene, &frame)?;
    draw_names((&device, &queue), &mut encoder, &target, &camera);
    common::save("name_tags.png", target.size(), &target.finish(encoder)?)
}
