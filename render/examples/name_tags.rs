//! Painted balls on a tiled court under the sun, with their players' names drawn by egui.
//!
//! `cargo run -p wwm-render --features egui --example name_tags -- name_tags.png`

mod common;

use wwm_render::glam::{Mat4, Quat, Vec2, Vec3};
use wwm_render::{
    Ball, BallFinish, Camera, Color, EguiOverlay, Environment, Error, Frame, Item, ItemStyle, Material,
    Merger, Mesh, Offscreen, Quality, Renderer, Scene, SkyGradient, TextureId, View,
};

const PLAYERS: [(&str, u32, [f32; 3]); 4] = [
    ("Red", 0xff5340, [-3.4, 0.7, 4.2]),
    ("Blue", 0x2f8bff, [0.4, 2.3, 0.6]),
    ("Gold", 0xffb81f, [4.0, 0.7, 2.2]),
    ("Chequers", 0x63e08a, [0.9, 0.7, 4.4]),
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
    // A game keeps the overlay from frame to frame.
    EguiOverlay::new(&device, &queue, Offscreen::FORMAT).draw(&mut encoder, target.view(), 720.0, |ui| {
        for (name, _, position) in PLAYERS {
            if let Some(at) = camera.project(Vec3::from(position) + Vec3::Y * 1.15, Vec2::new(1280.0, 720.0))
            {
                EguiOverlay::label(ui, at, name, 20.0, Color::BLACK.with_alpha(0.75));
            }
        }
    });
    common::save("name_tags.png", target.size(), &target.finish(encoder)?)
}
